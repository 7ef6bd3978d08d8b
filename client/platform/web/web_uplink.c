/* The link to the page's own server or to a member of its hub, over WebRTC or WebSocket as
   page/link.js finds. */
#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/platform.h"
#include "client/platform/web/browser.h"
#include "proto/control/words.h"

/* One more than the client takes, so that it refuses a packet that had to be cut. */
enum { EVENT_SIZE_MAX = SERVER_CONTROL_MAX + SEAL_RESERVE + 1 };

/* Whoever opens a party leads it, and the leader needs time to load the hub's page. */
#define LEADERS_START SECONDS(3)

typedef struct WebUplink {
    Uplink base;
    uint32_t attempt;       /* the page's number for it; 0 between attempts */
    Microseconds leaves_at; /* for the hub's page, if it follows a leader */
    bool has_left_page;
} WebUplink;

static const char *member_of(const Uplink *link, char text[INVITE_TEXT_SIZE]) {
    return browser_server_is_hub() ? invite_format_address(&link->finder.server, text) : "";
}

static void close_link(void *context) {
    WebUplink *link = context;
    browser_link_close(link->attempt);
    link->attempt = 0;
}

static void open_link(void *context) {
    close_link(context);
    char member[INVITE_TEXT_SIZE];
    ((WebUplink *)context)->attempt = browser_link_open(member_of(context, member));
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

/* Only a room is tied to one member. The hub finds a party or quick play again. */
static void note_destination(const Uplink *link, ClientDestination to) {
    char member[INVITE_TEXT_SIZE], plan[SERIES_PLAN_TEXT_SIZE];
    bool is_tied = to.room[0] != '\0' && link->finder.server.host[0] != '\0';
    browser_note_destination(is_tied ? member_of(link, member) : "", to.room, to.party,
                             to.opens_party, to.spectate,
                             to.plan ? series_plan_format(to.plan, plan) : "");
}

/* A server's own page may not call the hub, so the player goes to the hub's page. */
static void follow_to_hub(WebUplink *link) {
    ClientSearch search = client_search(link->base.client);
    Microseconds now = link->base.now;
    if (!search.is_wanted) {
        link->leaves_at = now + LEADERS_START;
    } else if (!link->has_left_page && (!search.follows_leader || now >= link->leaves_at)) {
        link->has_left_page = true;
        browser_go_to_hub(search.hub);
    }
}

static void advance(Uplink *base, Microseconds elapsed) {
    base->now += elapsed;
    while (take_event((WebUplink *)base)) {
    }
    ClientState state = client_state(base->client);
    ClientDestination to = client_destination(base->client);
    if (state != CLIENT_PLAYING && state != CLIENT_ENDED && !to.browse) {
        note_destination(base, to);
    }
    if (browser_server_is_hub()) {
        seat_finder_update(&base->finder, base->client, base->now);
    } else {
        follow_to_hub((WebUplink *)base);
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

Uplink *platform_connect(const WebSite *site, const Invite *invite, ClientDef def) {
    static const UplinkKind KIND = {advance, is_closed, destroy};
    WebUplink *link = memory_new(1, sizeof *link);
    def.link = (ClientLink){link, open_link, send_to_server, close_link};
    def.opens_slowly = true;
    uplink_init(&link->base, &KIND, invite, site, def);
    link->base.finder.is_browser = true;
    return &link->base;
}
