#include "server/room/pilot.h"

#include "server/room/announce.h"
#include "server/room/member.h"
#include "server/room/seating.h"

enum { GUARD_AFTER_MS = 500, GUARD_EVERY_TICKS = 3 };

/* Only changes become commands, which keeps replays small. */
static void set_target(Member *member, Angle target) {
    if (!member->has_steered || target != member->target) {
        room_queue_command(
            member->room, (Command){.type = COMMAND_STEER, .seat = member->seat, .target = target});
    }
    member->has_steered = true;
    member->target = target;
}

static void steer_bot(Member *member) {
    Room *room = member->room;
    if (bot_wants_view(&member->bot, world_tick(room->world)) && member_self(member).snake != 0) {
        const View *view = world_view_from(room->world, member->seat);
        set_target(member, bot_steer(&member->bot, &room->rules, view));
    }
}

static bool is_silent(const Member *member) {
    return !member_is_connected(member) ||
           time_since(member->room->now, member->recipient.heard_at) > MILLISECONDS(GUARD_AFTER_MS);
}

/* Keeps a silent player's snake out of danger until they are back. It never hunts for them. */
static void guard(Member *member) {
    Room *room = member->room;
    if ((room->tick + member->seat) % GUARD_EVERY_TICKS == 0) {
        const View *view = world_view_from(room->world, member->seat);
        set_target(member, bot_avoid_hazards(&room->rules, view, view->self.head.angle));
    }
}

static void count_idle_tick(Member *member) {
    const Room *room = member->room;
    uint64_t limit = (uint64_t)room->policy->idle_seconds * TICKS_PER_SECOND;
    if (!room_warms_up(room) && room->terms.spectators && ++member->idle_ticks > limit &&
        limit > 0) {
        seating_want_seat(member, false);
        member->idled_out = true;
        announce_role(member);
    }
}

static void steer_person(Member *member, bool has_input, Angle target) {
    if (member_self(member).snake == 0) {
        return;
    }
    if (has_input) {
        /* A life's first target is only the way that it happened to be facing. */
        if (member->has_steered && target != member->target) {
            member->idle_ticks = 0;
        }
        set_target(member, target);
    }
    if (!is_silent(member)) {
        count_idle_tick(member);
    } else if (!has_input) {
        guard(member);
    }
}

void pilot_steer(Member *member) {
    Angle target = 0;
    bool has_input = input_queue_take(&member->inputs, member->room->tick, &target);
    if (member->seat == SEAT_NONE || member->room->over) {
        return;
    }
    if (!member->info.is_bot) {
        steer_person(member, has_input, target);
    } else if (member->room->script == NULL) {
        steer_bot(member);
    }
}
