#include "client/app/play/online.h"

#include <SDL_timer.h>
#include <stdlib.h>

#include "base/memory.h"
#include "client/link/dial.h"

enum { GOODBYE_MS = 250 };

struct Online {
    Client *client;
    Lookup *lookup;
    LookupState lookup_state;
    Error lookup_error;
    Dial *dial; /* NULL until the host is found; the client is not run before then */
    Microseconds now;
};

static void open_link(void *context) {
    dial_open(((Online *)context)->dial);
}

static void send_to_server(void *context, Channel channel, const uint8_t *packet, size_t size) {
    dial_send(((Online *)context)->dial, channel, packet, size);
}

static void close_link(void *context) {
    dial_close(((Online *)context)->dial);
}

static void on_opened(void *context) {
    Online *online = context;
    client_link_opened(online->client, online->now);
}

static void on_received(void *context, Channel channel, const uint8_t *packet, size_t size) {
    Online *online = context;
    client_link_received(online->client, channel, packet, size, online->now);
}

static void on_lost(void *context, const char *why) {
    Online *online = context;
    client_link_lost(online->client, why, online->now);
}

Online *online_create(const Invite *invite, ClientDef def) {
    Online *online = memory_new(1, sizeof *online);
    def.link = (ClientLink){online, open_link, send_to_server, close_link};
    def.server_fingerprint = invite->fingerprint[0] != '\0' ? invite->fingerprint : NULL;
    online->client = client_create(&def);
    online->lookup = lookup_start(invite);
    return online;
}

/* The server holds the seat of a player who just falls silent, so the goodbye is worth a moment. */
static void say_goodbye(Online *online) {
    client_leave(online->client);
    dial_flush(online->dial);
    for (int waited = 0; waited < GOODBYE_MS && !dial_is_closed(online->dial); waited++) {
        SDL_Delay(1);
        dial_service(online->dial);
    }
}

void online_destroy(Online *online) {
    if (!online) {
        return;
    }
    if (online->dial) {
        say_goodbye(online);
        dial_destroy(online->dial);
    }
    client_destroy(online->client);
    lookup_release(online->lookup);
    free(online);
}

static void await_lookup(Online *online) {
    NetAddress address;
    online->lookup_state = lookup_poll(online->lookup, &address, &online->lookup_error);
    if (online->lookup_state == LOOKUP_FOUND) {
        online->dial = dial_create(address, (DialHooks){online, on_opened, on_received, on_lost});
    }
}

void online_update(Online *online, Microseconds now) {
    online->now = now;
    if (online->lookup_state == LOOKUP_PENDING) {
        await_lookup(online);
    }
    if (online->dial) {
        dial_service(online->dial);
        client_update(online->client, now);
        dial_flush(online->dial);
    }
}

Client *online_client(const Online *online) {
    return online->client;
}

const char *online_failure(const Online *online) {
    if (online->lookup_state == LOOKUP_FAILED) {
        return online->lookup_error.text;
    }
    return client_state(online->client) == CLIENT_ENDED ? client_end(online->client).text : NULL;
}

bool online_is_over(const Online *online) {
    return online_failure(online) && (!online->dial || dial_is_closed(online->dial));
}
