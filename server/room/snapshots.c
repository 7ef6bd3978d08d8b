#include "server/room/snapshots.h"

#include "base/memory.h"
#include "server/room/announce.h"
#include "server/room/camera.h"
#include "server/room/member.h"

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
    ENCODER_HOT_BYTES = 1280,

    /* The owner will look there to send the snapshot. */
    DESTINATION_HOT_BYTES = 256,
};

void room_count_turns(const Room *room, uint32_t counts[SNAPSHOT_TURNS]) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        const Member *member = room->members[i];
        counts[member->recipient.turn % SNAPSHOT_TURNS] += member_is_connected(member);
    }
}

/* A room of modest size is served all on one tick, and so is indexed half as often. */
uint32_t snapshots_choose_turn(const Room *room, uint32_t offered) {
    for (uint32_t i = 0; i < room->member_count && room->people <= ONE_TURN_PEOPLE_MAX; i++) {
        if (member_is_connected(room->members[i])) {
            return room->members[i]->recipient.turn;
        }
    }
    return offered;
}

bool snapshots_wait_for_next(const Room *room, Tick tick) {
    _Static_assert(TICKS_PER_SNAPSHOT == 2, "a turn is on this tick or the next");
    uint32_t now = (tick - room->ticks_rested) % TICKS_PER_SNAPSHOT;
    return room->recipients[now] == 0 && room->recipients[1 - now] > 0;
}

/* One in how many of their usual snapshots a person gets. Each gets them at a steady rate, since
   a client takes an odd gap for loss. */
static uint32_t thinning(const Member *member) {
    uint32_t overload = member->room->policy->overload;
    uint32_t group = (uint32_t)(random_mix(member->info.id) % OVERLOAD_GROUPS);
    return 1U + (overload > group) + (overload > OVERLOAD_GROUPS + group);
}

static bool is_due(const Room *room, const Member *member) {
    const Recipient *recipient = &member->recipient;

    /* Rests are not counted, or a room that rests on every other tick would serve only half. */
    uint32_t turn = room->tick - room->ticks_rested + recipient->turn;
    if (time_since(room->now, recipient->heard_at) > MILLISECONDS(SILENT_AFTER_MS)) {
        return turn % SILENT_INTERVAL_TICKS == 0;
    }

    bool usual = turn % TICKS_PER_SNAPSHOT == 0;
    bool sent = usual && turn / TICKS_PER_SNAPSHOT % thinning(member) == 0;
    room->counters->snapshots_shed += usual && !sent;
    return sent;
}

static SnapshotOffer make_offer(Member *member, ViewRound round) {
    const Room *room = member->room;
    SnapshotOffer offer = {.thin_crowds = true, .has_marks = rules_have_marks(&room->rules)};
    Snapshot *snapshot = &offer.snapshot;
    snapshot->round = (uint8_t)(room->round_number + member->round_shift);
    snapshot->input = input_queue_report(&member->inputs, room->now);
    snapshot->view = (View){.tick = room->tick, .round = round, .self = member_self(member)};
    snapshot->watched = camera_update(member, &snapshot->view.self);
    snapshot->centre = member->camera.centre;

    /* The drawn head is somewhere ahead of this one: around the midpoint, whichever way it turns.
     */
    const ViewSelf *self = &snapshot->view.self;
    Fixed lead = room->motion.step * (Fixed)(member->recipient.lag_ticks + MARGIN_TICKS);
    Vec ahead = vec_from_angle(self->head.angle, self->snake != 0 ? lead / 2 : 0);
    interest_select(room->interest, vec_add(snapshot->centre, ahead), MARGIN + lead * 5 / 8,
                    &offer);
    if (offer.has_marks && snapshot->view.creature_count > 0) {
        world_mark_for(room->world, member->seat, interest_creatures(room->interest),
                       snapshot->view.creature_count);
    }
    return offer;
}

static void name_newcomers(Member *member) {
    View newcomers = snapshot_encoder_newcomers(member->recipient.encoder);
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
    const Room *room = member->room;
    Recipient *recipient = &member->recipient;
    if (recipient->has_acknowledged) {
        snapshot_encoder_acknowledge(recipient->encoder, recipient->acknowledged);
    }
    snapshot_encoder_prefetch(recipient->encoder);
    SnapshotOffer offer = make_offer(member, round);
    uint8_t bytes[SNAPSHOT_MAX];
    size_t size = snapshot_encode(recipient->encoder, &offer, bytes, sizeof bytes);
    name_newcomers(member);

    /* It goes out with a snapshot, so that the two can share a datagram. */
    if (tick_since(room->tick, recipient->overview_due) >= 0) {
        recipient->overview_due = room->tick + TICKS_PER_SECOND;
        announce_overview(member);
    }
    room->hooks.send_snapshot(room->hooks.context, recipient->to, recipient->encoder, bytes, size);
    room->counters->snapshots++;
}

/* Returns how many, in the room's `due` list. */
static uint32_t list_due(Room *room) {
    room->due = memory_reserve(room->due, &room->due_capacity, room->people, sizeof(Member *));
    uint32_t count = 0;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        if (member_is_connected(member) && is_due(room, member)) {
            room->due[count++] = member;
        }
    }
    return count;
}

void snapshots_send_due(Room *room) {
    uint32_t count = list_due(room);
    if (count == 0) {
        return;
    }
    ViewRound round = room_round(room);
    interest_index(room->interest, world_view_all(room->world), room->tick);
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count) {
            const Recipient *next = &room->due[i + 1]->recipient;
            memory_prefetch(next->to, DESTINATION_HOT_BYTES);
            memory_prefetch(next->encoder, ENCODER_HOT_BYTES);
        }
        send_snapshot(room->due[i], round);
    }
}
