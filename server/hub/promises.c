#include "server/hub/promises.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

enum { ACCOUNTS = 1 << 16, RING_MIN = 1 << 10, RING_MAX = 1 << 20 };

/* A promise that lapses goes on counting against its address. One is forgiven this often. */
#define LAPSE_COSTS SECONDS(4)

/* Nonces begin anywhere, so that a member takes none of a restarted hub's for one that it has seen.
   They stay within what JSON holds exactly. */
void promises_init(Promises *promises, Directory *directory) {
    *promises = (Promises){.directory = directory,
                           .accounts = memory_new(ACCOUNTS, sizeof(AddressAccount)),
                           .ring = memory_new(RING_MIN, sizeof(Promise)),
                           .capacity = RING_MIN};
    randombytes_buf(&promises->account_key, sizeof promises->account_key);
    promises->first_nonce = promises->next_nonce = (uint64_t)randombytes_random() << 16;
}

void promises_free(Promises *promises) {
    free(promises->accounts);
    free(promises->ring);
}

AddressAccount *promises_account(const Promises *promises, PeerAddress address) {
    uint64_t hash = random_mix(peer_address_limit_key(address) ^ promises->account_key);
    return &promises->accounts[hash % ACCOUNTS];
}

bool promises_allow(const Promises *promises, const AddressAccount *account, uint32_t limit,
                    Microseconds now) {
    uint64_t lapses = (time_since(account->lapses.settled_at, now) + LAPSE_COSTS - 1) / LAPSE_COSTS;
    return promises->next_nonce - promises->first_nonce < RING_MAX &&
           (limit == 0 || account->held + lapses < limit);
}

static Promise *promise_at(const Promises *promises, uint64_t nonce) {
    return &promises->ring[nonce & (promises->capacity - 1)];
}

static void grow_ring(Promises *promises) {
    Promises old = *promises;
    promises->capacity *= 2;
    promises->ring = memory_new(promises->capacity, sizeof(Promise));
    for (uint64_t nonce = old.first_nonce; nonce < old.next_nonce; nonce++) {
        *promise_at(promises, nonce) = *promise_at(&old, nonce);
    }
    free(old.ring);
}

Ticket promises_make(Promises *promises, ServerEntry *server, AddressAccount *account,
                     Microseconds now) {
    if (promises->next_nonce - promises->first_nonce == promises->capacity) {
        grow_ring(promises);
    }
    *promise_at(promises, promises->next_nonce) =
        (Promise){directory_ref(promises->directory, server),
                  (uint32_t)(account - promises->accounts), true, now + PROMISE_LASTS};
    account->held++;
    server->promised++;
    return (Ticket){promises->next_nonce++, server_clock(server, now) + TICKET_SECONDS};
}

/* Gives the server, if that is still running. */
static ServerEntry *close_promise(Promises *promises, Promise *promise) {
    ServerEntry *server = directory_get(promises->directory, promise->server);
    promise->is_open = false;
    promises->accounts[promise->account].held--;
    if (server != NULL) {
        server->promised -= server->promised > 0;
    }
    return server;
}

void promises_settle(Promises *promises, const ServerEntry *server, uint64_t nonce) {
    Promise *promise = promise_at(promises, nonce);
    if (nonce >= promises->first_nonce && nonce < promises->next_nonce && promise->is_open &&
        run_id_equal(promise->server.run, server->told.run)) {
        close_promise(promises, promise);
    }
}

/* It is not the player's fault if the server has gone. */
static void lapse(Promises *promises, Promise *promise, Microseconds now) {
    promises->lapsed++;
    const ServerEntry *server = close_promise(promises, promise);
    if (server != NULL && server_takes_players(promises->directory, server, now)) {
        limiter_take(&promises->accounts[promise->account].lapses,
                     (Rate){LAPSE_COSTS, SERVER_PLAYERS_MAX}, now);
    }
}

void promises_expire(Promises *promises, Microseconds now) {
    for (; promises->first_nonce < promises->next_nonce; promises->first_nonce++) {
        Promise *promise = promise_at(promises, promises->first_nonce);
        if (promise->is_open && now < promise->lapses_at) {
            return;
        }
        if (promise->is_open) {
            lapse(promises, promise, now);
        }
    }
}
