#include "client/link/enet_uplink.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/link/dial.h"
#include "client/link/lookup.h"

typedef struct EnetUplink {
    Uplink base;
    Lookup *lookup; /* NULL once it has answered */
    Dial *dial;     /* NULL until the host is found; the client is not run before then */
} EnetUplink;

static void open_link(void *context) {
    dial_open(((EnetUplink *)context)->dial);
}

static void send_to_server(void *context, Channel channel, const uint8_t *packet, size_t size) {
    dial_send(((EnetUplink *)context)->dial, channel, packet, size);
}

static void close_link(void *context) {
    dial_close(((EnetUplink *)context)->dial);
}

static void on_opened(void *context) {
    Uplink *link = context;
    client_link_opened(link->client, link->now);
}

static void on_received(void *context, Channel channel, const uint8_t *packet, size_t size) {
    Uplink *link = context;
    client_link_received(link->client, channel, packet, size, link->now);
}

static void on_lost(void *context, const char *why) {
    Uplink *link = context;
    client_link_lost(link->client, why, link->now);
}

static void await_lookup(EnetUplink *link) {
    NetAddress address;
    LookupState state = lookup_poll(link->lookup, &address, &link->base.failure);
    if (state == LOOKUP_FOUND) {
        link->dial = dial_create(address, (DialHooks){link, on_opened, on_received, on_lost});
    }
    if (state != LOOKUP_PENDING) {
        lookup_release(link->lookup);
        link->lookup = NULL;
    }
}

static void advance(Uplink *base, Microseconds elapsed) {
    EnetUplink *link = (EnetUplink *)base;
    base->now += elapsed;
    if (link->lookup) {
        await_lookup(link);
    }
    if (link->dial) {
        dial_service(link->dial);
        client_update(base->client, base->now);
        dial_flush(link->dial);
    }
}

static bool is_closed(const Uplink *base) {
    const EnetUplink *link = (const EnetUplink *)base;
    return !link->dial || dial_is_closed(link->dial);
}

static void destroy(Uplink *base) {
    EnetUplink *link = (EnetUplink *)base;
    dial_destroy(link->dial);
    lookup_release(link->lookup);
    free(link);
}

Uplink *enet_uplink_create(const Invite *invite, ClientDef def) {
    static const UplinkKind KIND = {advance, is_closed, destroy};
    EnetUplink *link = memory_new(1, sizeof *link);
    def.link = (ClientLink){link, open_link, send_to_server, close_link};
    def.server_fingerprint = invite->fingerprint[0] != '\0' ? invite->fingerprint : NULL;
    link->base = (Uplink){.kind = &KIND, .client = client_create(&def), .now = SECONDS(1)};
    link->base.carrier = "ENet";
    link->lookup = lookup_start(invite);
    return &link->base;
}
