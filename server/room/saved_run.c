#include "server/room/saved_run.h"

#include <stdlib.h>

#include "base/memory.h"
#include "proto/snapshot/bits.h"
#include "server/room/member.h"
#include "server/room/round.h"
#include "server/room/seating.h"

enum { RUN_FORMAT = 1 };

typedef struct SavedMember {
    uint32_t seat;
    PlayerInfo info;
    uint8_t bot[BOT_SAVE_SIZE]; /* a person has only a level here, plus one, in the first byte */
} SavedMember;

typedef struct SavedRun {
    uint32_t format;
    uint32_t member_count;
    SavedMember *members;
} SavedRun;

static void code_bytes(BitStream *stream, void *field, size_t size) {
    uint8_t *bytes = field;
    for (size_t i = 0; i < size; i++) {
        uint32_t byte = bytes[i];
        stream_bits(stream, &byte, 8);
        bytes[i] = (uint8_t)byte;
    }
}

static void code_member(BitStream *stream, SavedMember *member) {
    stream_bits(stream, &member->seat, 16);
    stream_bits(stream, &member->info.id, 32);
    code_bytes(stream, &member->info.skin, 1);
    code_bytes(stream, &member->info.is_bot, 1);
    code_bytes(stream, member->info.name, NAME_SIZE);
    code_bytes(stream, member->bot, BOT_SAVE_SIZE);
    stream_require(stream, member->info.name[NAME_SIZE - 1] == '\0' && member->info.is_bot <= 1);
}

static void code_run(BitStream *stream, SavedRun *run) {
    stream_bits(stream, &run->format, 16);
    stream_bits(stream, &run->member_count, 16);
    bool readable = run->format == RUN_FORMAT && run->member_count <= SEATS_MAX;
    stream_require(stream, readable);
    if (readable && run->members == NULL) {
        run->members = memory_new(run->member_count, sizeof(SavedMember));
    }
    for (uint32_t i = 0; readable && i < run->member_count; i++) {
        code_member(stream, &run->members[i]);
    }
}

/* A run is worth saving while its one person is in it, and the world knows every seat's owner. */
static bool is_run_in_progress(const Room *room) {
    bool in_progress = !room->over && room->people == 1 && room->script == NULL;
    for (uint32_t i = 0; in_progress && i < room->member_count; i++) {
        const Member *member = room->members[i];
        in_progress = member_self(member).player != 0 &&
                      (member->info.is_bot || member_is_in_the_running(member));
    }
    return in_progress;
}

uint8_t *room_save_run(const Room *room, size_t *size) {
    if (!is_run_in_progress(room)) {
        return NULL;
    }
    SavedRun run = {RUN_FORMAT, room->member_count,
                    memory_new(room->member_count, sizeof(SavedMember))};
    for (uint32_t i = 0; i < room->member_count; i++) {
        run.members[i].seat = room->members[i]->seat;
        run.members[i].info = room->members[i]->info;
        if (run.members[i].info.is_bot) {
            bot_save(&room->members[i]->bot, run.members[i].bot);
        } else if (room->rules.bot_skill == BOT_SKILL_AUTO) {
            run.members[i].bot[0] = (uint8_t)(room->members[i]->level + 1);
        }
    }
    BitStream measure = stream_writer(NULL, 0);
    code_run(&measure, &run);
    size_t head_size = measure.position / 8;
    size_t world_size = world_save(room->world, NULL, 0);
    *size = head_size + world_size;
    uint8_t *bytes = memory_new(*size, 1);
    BitStream stream = stream_writer(bytes, head_size);
    code_run(&stream, &run);
    stream_finish(&stream);
    world_save(room->world, bytes + head_size, world_size);
    free(run.members);
    return bytes;
}

static bool members_match_world(const SavedRun *run, const World *world) {
    uint32_t seats = rules_seats(world_rules(world));
    uint32_t seated = 0;
    for (uint32_t seat = 0; seat < seats; seat++) {
        seated += world_standing(world, (Seat)seat).player != 0;
    }
    bool taken[SEATS_MAX] = {false};
    uint32_t people = 0;
    for (uint32_t i = 0; i < run->member_count; i++) {
        const SavedMember *member = &run->members[i];
        Bot bot;
        if (member->seat >= seats || taken[member->seat] || member->info.id == 0 ||
            world_standing(world, (Seat)member->seat).player != member->info.id ||
            (member->info.is_bot && !bot_load(&bot, member->bot))) {
            return false;
        }
        taken[member->seat] = true;
        people += !member->info.is_bot;
    }
    return people == 1 && seated == run->member_count;
}

static void seat_saved_member(Room *room, const SavedMember *saved, void *owner) {
    PlayerInfo wish = saved->info;
    wish.skin++;
    Member *member = member_add(room, wish);
    if (member->info.is_bot) {
        bot_load(&member->bot, saved->bot);
    } else {
        seating_want_seat(member, true);
        member->owner = owner;
        member->level = saved->bot[0] > 0 ? min_i32(saved->bot[0] - 1, LEVEL_MAX) : LEVEL_NEW;
    }
    member->seat = (Seat)saved->seat;
    member->camera.centre = world_standing(room->world, member->seat).position;
    room->seats[member->seat] = member;
}

static bool restore(Room *room, void *owner, const SavedRun *run, BitStream *stream, Error *error) {
    if (run->format > RUN_FORMAT) {
        return error_set(error, "the run was saved by a newer version (format %u)", run->format);
    }
    if (!stream_ok(stream)) {
        return error_set(error, "the saved run's list of players is damaged");
    }
    BitStream rest = stream_take(stream, stream_bytes_left(stream));
    World *world = world_load(rest.source, rest.size, error);
    if (world == NULL) {
        return false;
    }
    if (!members_match_world(run, world)) {
        world_destroy(world);
        return error_set(error, "the saved run's players do not match its world");
    }
    if (!round_has_memory(world)) {
        world_destroy(world);
        return error_set(error, "there is not enough memory for the saved run");
    }
    round_adopt_world(room, world);
    room->budget.bots_max = max_u32(room->budget.bots_max, run->member_count);
    for (uint32_t i = 0; i < run->member_count; i++) {
        seat_saved_member(room, &run->members[i], owner);
    }
    round_begin_recording(room, 0);
    return true;
}

bool saved_run_load(Room *room, void *owner, const uint8_t *bytes, size_t size, Error *error) {
    BitStream stream = stream_reader(bytes, size);
    SavedRun run = {0};
    code_run(&stream, &run);
    bool restored = restore(room, owner, &run, &stream, error);
    free(run.members);
    return restored;
}
