#include "tools/swarm/player.h"

#include <stdio.h>

#include "os/clock.h"

/* Long enough for a fleet to bring a server that is ready. */
#define SEAT_PATIENCE SECONDS(10)

static void send_packet(void *context, Channel channel, const uint8_t *packet, size_t size) {
    SwarmPlayer *player = context;
    player->link->send(player->dial, channel, packet, size);
    player->has_sent = true;
}

static void close_link(void *context) {
    SwarmPlayer *player = context;
    if (player->dial != NULL) {
        player->link->close(player->dial);
    }
}

static void link_opened(void *context) {
    SwarmPlayer *player = context;
    client_link_opened(player->client, player->now);
}

static void link_received(void *context, Channel channel, const uint8_t *packet, size_t size) {
    SwarmPlayer *player = context;
    player->has_snapshot |= channel == CHANNEL_STATE;
    client_link_received(player->client, channel, packet, size, player->now);
}

static void link_lost(void *context, const char *why) {
    SwarmPlayer *player = context;
    client_link_lost(player->client, why, player->now);
}

static void dial(SwarmPlayer *player, NetAddress address, const WebSite *site) {
    char server[INVITE_TEXT_SIZE], query[sizeof "?server=" + INVITE_TEXT_SIZE] = "";
    if (site->is_hub) {
        snprintf(query, sizeof query, "?server=%s",
                 invite_format_address(&player->finder.server, server));
    }
    player->address = address;
    player->site = site;
    player->was_opened = false;
    player->dial = player->link->create(&(SwarmTarget){address, site->url, query},
                                        (DialHooks){player, link_opened, link_received, link_lost});
}

static void hang_up(SwarmPlayer *player) {
    player->earlier = swarm_player_traffic(player);
    if (player->dial != NULL) {
        player->link->destroy(player->dial);
    }
    lookup_release(player->lookup);
    player->dial = player->lookup = NULL;
}

/* A browser's dial opens only once, so another try takes a new one. */
static void open_link(void *context) {
    SwarmPlayer *player = context;
    if (player->dial != NULL && player->was_opened) {
        hang_up(player);
        dial(player, player->address, player->site);
    }
    if (player->dial != NULL) {
        player->link->open(player->dial);
        player->was_opened = true;
    }
}

void swarm_player_init(SwarmPlayer *player, const SwarmEntrance *entrance, ClientDef def) {
    *player = (SwarmPlayer){.link = entrance->link};
    const WebSite *site = &entrance->site;
    def.link = (ClientLink){player, open_link, send_packet, close_link};
    seat_finder_init(&player->finder, &entrance->server, site->is_hub ? site : &(WebSite){0}, &def);
    player->finder.patience = SEAT_PATIENCE;
    player->finder.is_browser = entrance->link->needs_web_port;
    def.opens_slowly = entrance->link->needs_web_port;
    player->client = client_create(&def);
    if (!site->is_hub) {
        dial(player, entrance->address, site);
    }
}

void swarm_player_release(SwarmPlayer *player) {
    seat_finder_release(&player->finder);
    client_destroy(player->client);
    hang_up(player);
}

/* An address in figures needs no thread. */
static void head_for_server(SwarmPlayer *player) {
    const SeatFinder *finder = &player->finder;
    Invite next =
        player->link->goes_to_site ? site_url_split(finder->site.url).server : finder->server;
    NetAddress address = {.port = next.port};
    hang_up(player);
    if (net_ip_parse(next.host, &address.ip)) {
        dial(player, address, &finder->site);
    } else {
        player->lookup = lookup_start(&next);
    }
}

static void await_lookup(SwarmPlayer *player) {
    NetAddress address;
    LookupState state = lookup_poll(player->lookup, &address, &player->unknown);
    if (state != LOOKUP_PENDING) {
        hang_up(player);
    }
    if (state == LOOKUP_FOUND) {
        dial(player, address, &player->finder.site);
    }
}

bool swarm_player_run(SwarmPlayer *player) {
    player->has_snapshot = false;
    player->now = clock_now();
    if (seat_finder_update(&player->finder, player->client, player->now)) {
        head_for_server(player);
    }
    if (player->lookup != NULL) {
        await_lookup(player);
    }
    if (player->lookup != NULL) {
        return false;
    }
    if (player->dial != NULL) {
        player->link->service(player->dial);
    }
    client_update(player->client, player->now);
    if (player->dial == NULL) {
        client_link_lost(player->client, player->unknown.text, player->now);
    } else if (player->has_sent) {
        player->link->flush(player->dial);
        player->has_sent = false;
    }
    return player->has_snapshot;
}

bool swarm_player_is_closed(const SwarmPlayer *player) {
    return player->dial == NULL || player->link->is_closed(player->dial);
}

DialTraffic swarm_player_traffic(const SwarmPlayer *player) {
    DialTraffic now = player->dial != NULL ? player->link->traffic(player->dial) : (DialTraffic){0};
    return (DialTraffic){player->earlier.bytes_down + now.bytes_down,
                         player->earlier.bytes_up + now.bytes_up};
}
