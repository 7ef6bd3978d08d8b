#include "server/core/viewer.h"

#include "base/memory.h"
#include "server/core/announce.h"
#include "server/core/camera.h"
#include "server/core/member.h"
#include "server/core/room.h"
#include "server/core/session.h"

enum {
    /* A camera runs ahead of the snapshots by the link's lag, and things are drawn a bit wider
       than their centres. */
    MARGIN = FIXED(20),
    MARGIN_TICKS = 6,

    /* A silent client gets only enough to pick up from when it is back. */
    SILENT_AFTER_MS = 1000,
    SILENT_INTERVAL_TICKS = 6,

    ONE_TURN_PEOPLE_MAX = 64,

    /* The start of an encoder holds the few frames that a good link uses. */
    ENCODER_HOT_BYTES = 768,
};

static uint32_t quieter_turn(Server *server) {
    uint32_t sessions[TICKS_PER_SNAPSHOT] = {0};
    for (uint32_t i = 0; i < server->session_count; i++) {
        const Session *session = server->sessions[i];
        sessions[session->turn % TICKS_PER_SNAPSHOT] += session->encoder != NULL;
    }
    return server->next_turn++ * TICKS_PER_SNAPSHOT + (sessions[1] < sessions[0]);
}

/* A room of modest size is served all on one tick, and so is indexed half as often. */
uint32_t viewer_choose_turn(const Room *room) {
    for (uint32_t i = 0; i < room->member_count && room->people <= ONE_TURN_PEOPLE_MAX; i++) {
        const Session *session = room->members[i]->session;
        if (session != NULL && session->encoder != NULL) {
            return session->turn;
        }
    }
    return quieter_turn(room->server);
}

static bool is_due(const Session *session) {
    Server *server = session->server;
    uint32_t turn = server->tick + session->turn;
    if (time_since(server->now, session->heard_at) > MILLISECONDS(SILENT_AFTER_MS)) {
        return turn % SILENT_INTERVAL_TICKS == 0;
    }
    if (server->overload == 0) {
        return turn % TICKS_PER_SNAPSHOT == 0;
    }

    /* Of the usual snapshots, one in every so many is sent. */
    bool usual = turn % TICKS_PER_SNAPSHOT == 0;
    bool sent = usual && turn / TICKS_PER_SNAPSHOT % (server->overload + 1) == 0;
    server->counters.snapshots_shed += usual && !sent;
    return sent;
}

static SnapshotOffer make_offer(Member *member, ViewRound round) {
    const Room *room = member->room;
    const Server *server = room->server;
    SnapshotOffer offer = {.thin_crowds = true};
    Snapshot *snapshot = &offer.snapshot;
    snapshot->round = (uint8_t)room->round_number;
    snapshot->input = input_queue_report(&member->inputs, server->now);
    snapshot->view = (View){.tick = server->tick, .round = round, .self = member_self(member)};
    snapshot->watched = camera_update(member, &snapshot->view.self);
    snapshot->centre = member->camera.centre;

    /* The drawn head is somewhere ahead of this one: around the midpoint, whichever way it turns.
     */
    const ViewSelf *self = &snapshot->view.self;
    Fixed lead = room->motion.step * (Fixed)(member->session->lag_ticks + MARGIN_TICKS);
    Vec ahead = vec_from_angle(self->head.angle, self->snake != 0 ? lead / 2 : 0);
    interest_select(room->interest, vec_add(snapshot->centre, ahead), MARGIN + lead * 5 / 8,
                    &offer);
    return offer;
}

static void name_newcomers(Member *member) {
    View newcomers = snapshot_encoder_newcomers(member->session->encoder);
    Introductions names = {.to = member};
    for (uint32_t i = 0; i < newcomers.snake_count; i++) {
        introduce(&names, newcomers.snakes[i].player);
    }
    for (uint32_t i = 0; i < newcomers.prop_count; i++) {
        introduce(&names, newcomers.props[i].player);
    }
    introductions_send(&names);
}

static void send_snapshot(Member *member, ViewRound round) {
    Session *session = member->session;
    Server *server = session->server;
    if (session->has_acknowledged) {
        snapshot_encoder_acknowledge(session->encoder, session->acknowledged);
    }
    snapshot_encoder_prefetch(session->encoder);
    SnapshotOffer offer = make_offer(member, round);
    uint8_t bytes[SNAPSHOT_MAX];
    size_t size = snapshot_encode(session->encoder, &offer, bytes, sizeof bytes);
    name_newcomers(member);

    /* It goes out with a snapshot, so that the two can share a datagram. */
    if (tick_since(server->tick, session->overview_due) >= 0) {
        session->overview_due = server->tick + TICKS_PER_SECOND;
        announce_overview(member);
    }
    if (server->hooks.encoded != NULL) {
        server->hooks.encoded(server->hooks.context, session->peer,
                              snapshot_encoder_last(session->encoder));
    }
    session_send_state(session, bytes, size);
    server->counters.snapshots++;
}

/* Returns how many, in the room's `due` list. */
static uint32_t list_due(Room *room) {
    room->due = memory_reserve(room->due, &room->due_capacity, room->people, sizeof(Member *));
    uint32_t count = 0;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        if (member->session != NULL && is_due(member->session)) {
            room->due[count++] = member;
        }
    }
    return count;
}

void viewer_send_due(Room *room) {
    uint32_t count = list_due(room);
    if (count == 0) {
        return;
    }
    ViewRound round = room_round(room);
    interest_index(room->interest, world_view_all(room->world));
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count) {
            const Session *next = room->due[i + 1]->session;
            memory_prefetch(next, offsetof(Session, names_told));
            memory_prefetch(next->encoder, ENCODER_HOT_BYTES);
        }
        send_snapshot(room->due[i], round);
    }
}
