/* The server's life and its tick. */
#include <sodium.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "server/core/admission.h"
#include "server/core/notice.h"
#include "server/core/room.h"
#include "server/core/session.h"

enum {
    /* Shedding halves the snapshots, so it ends only once there is room for them again. */
    OVERLOADED_PERCENT = 90,
    RECOVERED_PERCENT = 50,
    OVERLOAD_MAX = 2,
    OVERLOAD_STEADY_TICKS = 2 * TICKS_PER_SECOND,
};

Server *server_create(const ServerDef *def) {
    Server *server = memory_new(1, sizeof(Server));
    server->settings = *def->settings;
    server->hooks = def->hooks;
    server->identity = def->identity;
    server->random = random_seeded(def->seed, 0);
    server->single_round = def->single_round;
    server->tick = def->first_tick;
    server->overload_changed_at = def->first_tick - OVERLOAD_STEADY_TICKS;
    return server;
}

void server_destroy(Server *server) {
    if (server == NULL) {
        return;
    }

    /* The host may be half gone already, so nothing is sent or logged from here. */
    server->hooks.notice = NULL;
    server->hooks.round_ended = NULL;
    while (server->session_count > 0) {
        session_forget(server->sessions[0]);
    }
    server_shut_down(server, NULL);
    free(server->rooms);
    sodium_memzero(&server->identity, sizeof server->identity);
    free(server);
}

static Session *session_of(Server *server, PeerId peer, Microseconds now) {
    CHECK(peer < PEERS_MAX);
    server->now = now;
    return server->by_peer[peer];
}

void server_peer_connected(Server *server, PeerId peer, PeerAddress address, Microseconds now) {
    server_peer_lost(server, peer, now);
    bool crowded = admission_address_is_crowded(server, address);
    session_open(server, peer, address);
    if (crowded) {
        session_refuse(server->by_peer[peer], RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS,
                       CROWDED_ADDRESS_TEXT);
    }
}

void server_peer_received(Server *server, PeerId peer, Channel channel, const uint8_t *packet,
                          size_t size, Microseconds now) {
    Session *session = session_of(server, peer, now);
    if (session != NULL) {
        session_receive(session, channel, packet, size);
    }
}

void server_peer_lost(Server *server, PeerId peer, Microseconds now) {
    Session *session = session_of(server, peer, now);
    if (session == NULL) {
        return;
    }
    if (session->member != NULL) {
        notice_member(session->member, NOTICE_LOST, "connection lost");
    }
    session_forget(session);
}

/* A drain waits only for rounds that people are playing, and only until its deadline. */
static void continue_drain(Room *room) {
    bool overdue = room->server->now >= room->server->drain_deadline;
    if (overdue && !room->over && room->people_wanting_seats > 0) {
        room_end_round(room);
    }
    if (overdue || room->people_wanting_seats == 0) {
        room_dismiss_all(room, RS__FAREWELL__REASON__SHUTTING_DOWN, DRAINED_TEXT);
    }
}

void server_tick(Server *server, Microseconds now) {
    server->now = now;
    server->tick++;
    server->counters.ticks++;
    if (server->tick % TICKS_PER_SECOND == 0) {
        for (uint32_t i = server->session_count; i-- > 0;) {
            session_check_time(server->sessions[i]);
        }
    }
    for (uint32_t i = 0; i < server->room_count && server->unclaimed == NULL; i++) {
        if (server->draining) {
            continue_drain(server->rooms[i]);
        }
        room_tick(server->rooms[i]);
    }
    room_close_empty(server);
    if (server->people == 0) {
        server->overload = 0; /* an idle host reports no load, so nothing else would end it */
    }
}

bool server_is_idle(const Server *server) {
    return server->session_count == 0 && server->room_count == 0;
}

void server_report_load(Server *server, uint32_t percent) {
    if (server->tick - server->overload_changed_at < OVERLOAD_STEADY_TICKS) {
        return;
    }
    uint32_t before = server->overload;
    if (percent >= OVERLOADED_PERCENT && before < OVERLOAD_MAX) {
        server->overload++;
    } else if (percent <= RECOVERED_PERCENT && before > 0) {
        server->overload--;
    }
    if (server->overload != before) {
        server->overload_changed_at = server->tick;
    }
}
