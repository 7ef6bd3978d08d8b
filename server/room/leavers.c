#include "server/room/leavers.h"

#include "base/memory.h"
#include "server/room/member.h"

enum { LEAVERS_MAX = 1024 };

static Leaver *find(const Room *room, const Identity *identity) {
    for (uint32_t i = 0; i < room->leaver_count; i++) {
        if (identity_equal(&room->leavers[i].result.identity, identity)) {
            return &room->leavers[i];
        }
    }
    return NULL;
}

bool room_remembers(const Room *room, const Identity *identity) {
    return !room->over && find(room, identity) != NULL;
}

void room_forget(Room *room, bool (*is_meant)(const Identity *identity, const void *context),
                 const void *context) {
    for (uint32_t i = room->leaver_count; i-- > 0;) {
        if (is_meant(&room->leavers[i].result.identity, context)) {
            room->leavers[i] = room->leavers[--room->leaver_count];
        }
    }
}

/* An empty entry, or the lowest of a full list. */
static Leaver *find_place(Room *room) {
    if (room->leaver_count < LEAVERS_MAX) {
        room->leavers = memory_reserve(room->leavers, &room->leaver_capacity,
                                       room->leaver_count + 1, sizeof(Leaver));
        room->leavers[room->leaver_count] = (Leaver){0};
        return &room->leavers[room->leaver_count++];
    }
    Leaver *lowest = room->leavers;
    for (Leaver *leaver = lowest; leaver < room->leavers + LEAVERS_MAX; leaver++) {
        lowest = leaver->result.standing.score < lowest->result.standing.score ? leaver : lowest;
    }
    return lowest;
}

void leavers_keep(const Member *member) {
    Room *room = member->room;
    if (member->info.is_bot || room_warms_up(room)) {
        return;
    }
    Leaver leaver = {.result = member_result(member, 0), .wave = world_round(room->world).wave};
    Standing *standing = &leaver.result.standing;
    leaver.owes_death = standing->alive;
    leaver.life_was_due = member_self(member).respawn_ticks > 0;

    /* Nobody chose to leave a room that is closing. */
    standing->deaths += standing->alive && !room->closing;

    /* Two windows may share an identity, and then the better score stays. */
    Leaver *place = find(room, &member->identity);
    place = place != NULL ? place : find_place(room);
    if (standing->score >= place->result.standing.score) {
        *place = leaver;
    }
}

void leavers_take_back(Member *member) {
    Room *room = member->room;
    Leaver *leaver = member->info.is_bot ? NULL : find(room, &member->identity);
    if (leaver == NULL) {
        return;
    }
    uint32_t waves_since = world_round(room->world).wave - leaver->wave;
    member->waves_missed = leaver->wave - leaver->result.waves + max_u32(waves_since, 1) - 1;
    member->earlier = leaver->result.standing;
    if (member->earlier.score > 0) {
        room_queue_command(room, (Command){.type = COMMAND_CREDIT,
                                           .seat = member->seat,
                                           .player = member->earlier.score});
    }
    if (member->earlier.deaths > 0) {
        /* A new wave brings back whoever was out. */
        bool paid = !leaver->owes_death && (leaver->life_was_due || waves_since > 0);
        room_queue_command(
            room, (Command){.type = paid ? COMMAND_AWAIT : COMMAND_FORFEIT, .seat = member->seat});
        member->earlier.deaths--; /* the world counts that one */
    }
    *leaver = room->leavers[--room->leaver_count];
}

PlayerResult *leavers_results(const Room *room, uint32_t *count) {
    PlayerResult *results = memory_new(room->leaver_count, sizeof(PlayerResult));
    *count = 0;
    for (uint32_t i = 0; i < room->leaver_count; i++) {
        if (room->leavers[i].result.standing.score > 0) {
            results[(*count)++] = room->leavers[i].result;
        }
    }
    return results;
}
