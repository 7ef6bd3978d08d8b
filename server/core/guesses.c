#include "server/core/guesses.h"

#include <string.h>

/* Identities are free, so it is the address's allowance that keeps guessing slow. That has room for
   everybody there to mistype once, and this one keeps any of them from using it all up. */
static const Rate GUESSES_PER_IDENTITY = {SECONDS(10), 5};
enum { GUESSES_PER_ADDRESS_MAX = 64 };

/* Where addresses say nothing, as behind some gateways, the whole server shares one allowance. */
static const Rate GUESSES_IN_ALL = {SECONDS(1) / 2, 30};

static Limiter *shared_guesses(Server *server, const Caller *caller) {
    bool by_address = server->settings.max_per_address > 0;
    return &server->guesses[by_address ? address_bucket(caller->address) : 0];
}

static Rate shared_rate(const Server *server) {
    uint32_t per_address = server->settings.max_per_address;
    Rate rate = GUESSES_PER_IDENTITY;
    rate.burst = max_u32(rate.burst, min_u32(per_address, GUESSES_PER_ADDRESS_MAX));
    return per_address > 0 ? rate : GUESSES_IN_ALL;
}

static Guesser *guesser_of(Server *server, const Identity *identity) {
    uint64_t start;
    memcpy(&start, identity, sizeof start);
    return &server->guessers[random_mix(start) % ADDRESS_BUCKETS];
}

static Limiter own_guesses(Server *server, const Identity *identity) {
    const Guesser *guesser = guesser_of(server, identity);
    return identity_equal(&guesser->identity, identity) ? guesser->guesses : (Limiter){0};
}

bool guesses_remain(Server *server, const Caller *caller) {
    Limiter own = own_guesses(server, &caller->session.identity);
    return limiter_has_room(shared_guesses(server, caller), shared_rate(server), server->now) &&
           limiter_has_room(&own, GUESSES_PER_IDENTITY, server->now);
}

void guesses_note_wrong(Server *server, const Caller *caller) {
    const Identity *identity = &caller->session.identity;
    Limiter own = own_guesses(server, identity);
    limiter_take(shared_guesses(server, caller), shared_rate(server), server->now);
    limiter_take(&own, GUESSES_PER_IDENTITY, server->now);
    *guesser_of(server, identity) = (Guesser){*identity, own};
}
