#include "client/link/enet_uplink.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/link/dial.h"
#include "client/link/lookup.h"

typedef struct EnetUplink {
    Uplink base;
    Lookup *lookup; /* NULL once it has answered */
    Dial *dial;     /* NULL unless the host has been found */
    Error unknown;  /* why it has not */
} EnetUplink;

static void open_link(void *context) {
    EnetUplink *link = context;
    if (link->dial) {
        dial_open(link->dial);
    }
}

static void send_to_server(void *context, Channel channel, const uint8_t *packet, size_t size) {
    dial_send(((EnetUplink *)context)->dial, channel, packet, size);
}

static void close_link(void *context) {
    EnetUplink *link = context;
    if (link->dial) {
        dial_close(link->dial);
    }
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
    LookupState state = lookup_poll(link->lookup, &address, &link->unknown);
    if (state == LOOKUP_FOUND) {
        link->dial = dial_create(address, (DialHooks){link, on_opened, on_received, on_lost});
    }
    if (state != LOOKUP_PENDING) {
        lookup_release(link->lookup);
        link->lookup = NULL;
    }
}

static void head_for_server(EnetUplink *link) {
    dial_destroy(link->dial);
    lookup_release(link->lookup);
    link->dial = NULL;
    link->lookup = lookup_start(&link->base.finder.server);
}

static void advance(Uplink *base, Microseconds elapsed) {
    EnetUplink *link = (EnetUplink *)base;
    base->now += elapsed;
    if (seat_finder_update(&base->finder, base->client, base->now)) {
        head_for_server(link);
    }
    if (link->lookup) {
        await_lookup(link);
    }
    /* The client's patience is not spent on DNS. */
    if (link->lookup) {
        return;
    }
    if (link->dial) {
        dial_service(link->dial);
        client_update(base->client, base->now);
        dial_flush(link->dial);
    } else {
        client_update(base->client, base->now);
        client_link_lost(base->client, link->unknown.text, base->now);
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

Uplink *enet_uplink_create(const WebSite *site, const Invite *invite, ClientDef def) {
    static const UplinkKind KIND = {advance, is_closed, destroy};
    EnetUplink *link = memory_new(1, sizeof *link);
    def.link = (ClientLink){link, open_link, send_to_server, close_link};
    uplink_init(&link->base, &KIND, invite, site, def);
    link->base.carrier = "ENet";
    if (client_state(link->base.client) != CLIENT_SEEKING) {
        head_for_server(link);
    }
    return &link->base;
}
