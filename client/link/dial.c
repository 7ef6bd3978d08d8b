#include "client/link/dial.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "proto/io/enet_host.h"

#define KNOCK_INTERVAL MILLISECONDS(250)
#define OPENING_MAX SECONDS(4) /* for the cookie, and again for the connection */
#define CLOSING_MAX SECONDS(1)

/* After a longer stall the cookie may be stale, or the server may have freed the half-open slot. */
#define OPENING_STALL_MAX SECONDS(3)

enum { SERVICE_PASSES_MAX = 8 };

/* Snapshots show that the server lives, so pings are rare until it has been quiet for a moment. */
#define QUIET_MIN MILLISECONDS(500)
enum { PLAYING_PING_INTERVAL_MS = 3000 };

typedef enum DialStage { STAGE_CLOSED, STAGE_KNOCKING, STAGE_CONNECTING, STAGE_OPEN } DialStage;

struct Dial {
    NetAddress server;
    DialHooks hooks;
    DialTraffic traffic;
    bool unfiltered;

    DialStage stage;
    ENetHost *host; /* with one peer */
    Microseconds opened_at, knocked_at, heard_at, serviced_at;
    uint32_t echo; /* what a knock from the server must repeat */
    Error failure; /* set where no hook may be called, and reported by dial_service */

    ENetHost *closing; /* the last connection, while what was sent on it leaves */
    Microseconds closed_at;
};

Dial *dial_create(NetAddress server, DialHooks hooks) {
    Dial *dial = memory_new(1, sizeof *dial);
    dial->server = server;
    dial->hooks = hooks;
    return dial;
}

void dial_leave_unfiltered(Dial *dial) {
    dial->unfiltered = true;
}

static void count_traffic(Dial *dial, ENetHost *host) {
    dial->traffic.bytes_up += host->totalSentData + host->totalSentPackets * DATAGRAM_HEADERS;
    dial->traffic.bytes_down +=
        host->totalReceivedData + host->totalReceivedPackets * DATAGRAM_HEADERS;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
}

static void discard(Dial *dial, ENetHost **host) {
    if (*host != NULL) {
        count_traffic(dial, *host);
        enet_host_destroy(*host);
        *host = NULL;
    }
}

void dial_destroy(Dial *dial) {
    if (dial != NULL) {
        dial_close(dial);
        discard(dial, &dial->closing);
        free(dial);
    }
}

static void connect_with(Dial *dial, uint32_t cookie) {
    const ENetAddress address = net_enet_address(dial->server);
    dial->host->mtu = dial->host->peers->mtu = LINK_MTU; /* ENet's versions read one or the other */
    enet_host_connect(dial->host, &address, CHANNEL_COUNT, cookie);
    dial->stage = STAGE_CONNECTING;
    dial->echo = cookie;
    dial->opened_at = dial->serviced_at;
}

static void take_knock(Dial *dial, Knock knock) {
    if (knock.kind == KNOCK_COOKIE && dial->stage == STAGE_KNOCKING) {
        if (knock.version == LINK_VERSION) {
            connect_with(dial, knock.value);
        } else {
            error_set(&dial->failure, "The server runs an incompatible version of Ratsnake.");
        }
    } else if (knock.kind == KNOCK_BUSY && dial->stage == STAGE_CONNECTING) {
        error_set(&dial->failure, "%s",
                  knock.value == BUSY_ADDRESS
                      ? "The server has too many connections from your address."
                      : "The server is full.");
    }
}

static int intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    Dial *dial = net_host_owner(host);
    if (!net_address_equal(net_host_sender(host), dial->server)) {
        return 1;
    }
    Knock knock;
    if (knock_read(host->receivedData, host->receivedDataLength, &knock) && host == dial->host &&
        knock.echo == dial->echo) {
        take_knock(dial, knock);
    }
    DatagramSummary datagram = datagram_from_server(host->receivedData, host->receivedDataLength);
    return datagram.kind == DATAGRAM_BAD || net_peer_is_clogged(host->peers);
}

static void knock(Dial *dial, Microseconds now) {
    net_send_knock(dial->host->socket, dial->server,
                   (Knock){.kind = KNOCK_ASK, .echo = dial->echo});
    dial->traffic.bytes_up += KNOCK_SIZE + DATAGRAM_HEADERS;
    dial->knocked_at = now;
}

static void begin_attempt(Dial *dial, Microseconds now) {
    dial_close(dial);
    dial->stage = STAGE_KNOCKING;
    dial->host = net_host_create(NULL, 1, intercept, dial);
    if (dial->host == NULL) {
        error_set(&dial->failure, "Cannot open a socket: %s.", strerror(errno));
        return;
    }
    if (!dial->unfiltered) {
        net_filter_datagrams(dial->host->socket);
    }
    dial->echo = randombytes_random();
    knock(dial, now);
}

void dial_open(Dial *dial) {
    dial->opened_at = dial->serviced_at = clock_now();
    begin_attempt(dial, dial->opened_at);
}

void dial_send(Dial *dial, Channel channel, const uint8_t *packet, size_t size) {
    if (dial->stage == STAGE_OPEN) {
        net_peer_send(dial->host->peers, channel, packet, size);
    }
}

/* With enet_peer_disconnect_later, a server that closes at the same time would get no answer, and
   would hold the slot until it timed out. */
static void disconnect_once_delivered(ENetPeer *peer) {
    if (enet_list_empty(&peer->outgoingCommands) && enet_list_empty(&peer->sentReliableCommands)) {
        enet_peer_disconnect_now(peer, 0);
    }
}

void dial_close(Dial *dial) {
    if (dial->stage == STAGE_OPEN) {
        discard(dial, &dial->closing);
        dial_flush(dial);
        disconnect_once_delivered(dial->host->peers);
        dial->closing = dial->host;
        dial->closed_at = clock_now();
        dial->host = NULL;
    }
    discard(dial, &dial->host);
    dial->stage = STAGE_CLOSED;
    dial->failure.text[0] = '\0';
}

static void finish_closing(Dial *dial, Microseconds now) {
    ENetEvent event;
    net_peer_limit_backoff(dial->closing->peers);
    if (enet_host_service(dial->closing, &event, 0) > 0 && event.packet != NULL) {
        enet_packet_destroy(event.packet);
    }
    disconnect_once_delivered(dial->closing->peers);
    if (dial->closing->peers->state == ENET_PEER_STATE_DISCONNECTED ||
        now > dial->closed_at + CLOSING_MAX) {
        discard(dial, &dial->closing);
    }
}

static void take_event(Dial *dial, const ENetEvent *event, Microseconds now) {
    dial->heard_at = now;
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        net_peer_tune(event->peer);
        dial->stage = STAGE_OPEN;
        dial->hooks.opened(dial->hooks.context);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        dial->hooks.received(dial->hooks.context, (Channel)event->channelID, event->packet->data,
                             event->packet->dataLength);
        enet_packet_destroy(event->packet);
    } else {
        error_set(&dial->failure, "The connection to the server ended.");
    }
}

/* A hook may close or replace the host, so it is looked up anew for each event. */
static void take_events(Dial *dial, Microseconds now) {
    for (int pass = 0; pass < SERVICE_PASSES_MAX && dial->host != NULL; pass++) {
        ENetEvent event;
        int result = enet_host_service(dial->host, &event, 0);
        bool read_everything = result == 0 || event.type == ENET_EVENT_TYPE_RECEIVE;
        while (result > 0) {
            take_event(dial, &event, now);
            result = dial->host != NULL ? enet_host_check_events(dial->host, &event) : 0;
        }
        if (read_everything) {
            return;
        }
    }
}

static void watch_the_time(Dial *dial, Microseconds now) {
    if (dial->stage == STAGE_OPEN) {
        bool is_quiet = now > dial->heard_at + QUIET_MIN;
        enet_peer_ping_interval(dial->host->peers,
                                is_quiet ? LINK_PING_INTERVAL_MS : PLAYING_PING_INTERVAL_MS);
        if (net_peer_is_silent(dial->host->peers, dial->heard_at, now)) {
            error_set(&dial->failure, "The server has stopped answering.");
        }
    } else if (now > dial->opened_at + OPENING_MAX) {
        char address[ADDRESS_TEXT_SIZE];
        error_set(&dial->failure, "No server answers at %s.",
                  net_address_format(dial->server, address));
    } else if (dial->stage == STAGE_KNOCKING && now > dial->knocked_at + KNOCK_INTERVAL) {
        knock(dial, now);
    }
}

static void excuse_stall(Dial *dial, Microseconds now) {
    Microseconds stall = net_stall(dial->serviced_at, now);
    dial->serviced_at = now;
    dial->opened_at += stall;
    dial->heard_at += stall;
    bool opening = dial->stage == STAGE_KNOCKING || dial->stage == STAGE_CONNECTING;
    if (opening && stall > OPENING_STALL_MAX && now <= dial->opened_at + OPENING_MAX) {
        begin_attempt(dial, now);
    }
}

void dial_service(Dial *dial) {
    Microseconds now = clock_now();
    net_set_enet_clock();
    excuse_stall(dial, now);
    if (dial->closing != NULL) {
        finish_closing(dial, now);
    }
    take_events(dial, now);
    if (dial->host != NULL && dial->failure.text[0] == '\0') {
        count_traffic(dial, dial->host);
        net_peer_limit_backoff(dial->host->peers);
        watch_the_time(dial, now);
    }
    if (dial->failure.text[0] != '\0') {
        Error why = dial->failure;
        dial->stage = STAGE_CLOSED;
        dial_close(dial);
        dial->hooks.lost(dial->hooks.context, why.text);
    }
}

void dial_flush(Dial *dial) {
    if (dial->host != NULL) {
        net_set_enet_clock();
        enet_host_flush(dial->host);
    }
}

bool dial_is_closed(const Dial *dial) {
    return dial->stage == STAGE_CLOSED && dial->closing == NULL;
}

DialTraffic dial_traffic(const Dial *dial) {
    return dial->traffic;
}
