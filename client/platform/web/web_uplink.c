#include "client/platform/web/web_uplink.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/web/browser.h"
#include "proto/control/words.h"

/* One more than the client takes, so that it refuses a packet that had to be cut. */
enum { EVENT_SIZE_MAX = SERVER_CONTROL_MAX + SEAL_RESERVE + 1 };

typedef struct WebUplink {
    Uplink base;
    uint32_t attempt; /* the page's number for it; 0 between attempts */
} WebUplink;

static void close_link(void *context) {
    WebUplink *link = context;
    browser_link_close(link->attempt);
    link->attempt = 0;
}

static void open_link(void *context) {
    close_link(context);
    ((WebUplink *)context)->attempt = browser_link_open();
}

static void send_to_server(void *context, Channel channel, const uint8_t *packet, size_t size) {
    browser_link_send(((WebUplink *)context)->attempt, channel, packet, size);
}

static void report_loss(WebUplink *link, const char *reason) {
    Error why;
    words_clean_line(why.text, sizeof why.text, reason);
    close_link(link);
    client_link_lost(link->base.client, why.text[0] != '\0' ? why.text : NULL, link->base.now);
}

/* False if nothing was waiting. */
static bool take_event(WebUplink *link) {
    Uplink *base = &link->base;
    uint8_t bytes[EVENT_SIZE_MAX + 1];
    size_t size = EVENT_SIZE_MAX;
    BrowserLinkEvent event = browser_link_next(link->attempt, bytes, &size);
    switch (event) {
    case BROWSER_LINK_NOTHING:
        return false;
    case BROWSER_LINK_CONTROL:
    case BROWSER_LINK_STATE:
        client_link_received(base->client,
                             event == BROWSER_LINK_CONTROL ? CHANNEL_CONTROL : CHANNEL_STATE, bytes,
                             size, base->now);
        break;
    case BROWSER_LINK_OPENED_WEBRTC:
    case BROWSER_LINK_OPENED_WEBSOCKET:
        base->carrier = event == BROWSER_LINK_OPENED_WEBRTC ? "WebRTC" : "WebSocket";
        client_link_opened(base->client, base->now);
        break;
    case BROWSER_LINK_LOST:
        bytes[size] = '\0';
        report_loss(link, (const char *)bytes);
        break;
    }
    return true;
}

static void advance(Uplink *base, Microseconds elapsed) {
    base->now += elapsed;
    while (take_event((WebUplink *)base)) {
    }
    ClientState state = client_state(base->client);
    ClientDestination to = client_destination(base->client);
    if (state != CLIENT_PLAYING && state != CLIENT_ENDED && !to.browse) {
        browser_note_destination(to.room, to.party, to.opens_party, to.spectate);
    }
    client_update(base->client, base->now);
}

/* The browser delivers a goodbye by itself once it has been handed over. */
static bool is_closed(const Uplink *base) {
    return ((const WebUplink *)base)->attempt == 0;
}

static void destroy(Uplink *base) {
    close_link(base);
    free(base);
}

Uplink *web_uplink_create(ClientDef def) {
    static const UplinkKind KIND = {advance, is_closed, destroy};
    WebUplink *link = memory_new(1, sizeof *link);
    def.link = (ClientLink){link, open_link, send_to_server, close_link};
    link->base = (Uplink){.kind = &KIND, .client = client_create(&def), .now = SECONDS(1)};
    return &link->base;
}
