#include "server/room/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "server/room/member.h"
#include "sim/rank.h"

enum { FRESH_TICKS = TICKS_PER_SECOND / 4, LEAVERS_MAX = 1024 };

/* Best first, with each member's rank set. The caller frees the result. */
static RankedSeat *rank_seats(Room *room, RankBy by, uint32_t *count) {
    RankedSeat *entries = memory_new(room->seat_count, sizeof(RankedSeat));
    *count = 0;
    for (uint32_t seat = 0; seat < room->seat_count; seat++) {
        if (room->seats[seat] != NULL) {
            entries[(*count)++] =
                (RankedSeat){.seat = (Seat)seat, .standing = member_standing(room->seats[seat])};
        }
    }
    rank_sort(entries, *count, by);
    for (uint32_t i = 0; i < *count; i++) {
        room->seats[entries[i].seat]->rank = entries[i].rank;
    }
    return entries;
}

static uint8_t dot_coordinate(Fixed coordinate, Fixed size) {
    return (uint8_t)clamp_i32((int32_t)(((int64_t)coordinate + size / 2) * 256 / size), 0, 255);
}

static void add_dot(RoomRanking *ranking, const Arena *arena, Vec head) {
    ranking->dots[ranking->dot_bytes++] = dot_coordinate(head.x, arena->width);
    ranking->dots[ranking->dot_bytes++] = dot_coordinate(head.y, arena->height);
}

const RoomRanking *ranking_current(Room *room) {
    RoomRanking *ranking = &room->ranking;
    if (ranking->valid && room->tick - ranking->made_at < FRESH_TICKS) {
        return ranking;
    }
    *ranking = (RoomRanking){.valid = true, .made_at = room->tick};
    RankedSeat *entries = rank_seats(room, RANK_BY_SCORE, &ranking->count);
    for (uint32_t i = 0; i < ranking->count; i++) {
        if (i < TOP_PLAYERS_MAX) {
            ranking->players[i] = room->seats[entries[i].seat]->info.id;
            ranking->scores[i] = entries[i].standing.score;
        }
        if (entries[i].standing.alive && ranking->dot_bytes < sizeof ranking->dots) {
            add_dot(ranking, &room->motion.arena, entries[i].standing.position);
        }
    }
    free(entries);
    return ranking;
}

static PlayerResult result_of(const Member *member, uint32_t rank) {
    uint32_t waves = world_round(member->room->world).wave - member->waves_missed;
    return (PlayerResult){member->info, member->identity, rank, waves, member_standing(member)};
}

void ranking_make_results(Room *room) {
    RankedSeat *entries = rank_seats(room, rules_mode(&room->rules)->ranks_by, &room->result_count);
    room->results = memory_new(room->result_count, sizeof(PlayerResult));
    for (uint32_t i = 0; i < room->result_count; i++) {
        room->results[i] = result_of(room->seats[entries[i].seat], entries[i].rank);
    }
    free(entries);
    room->ranking.valid = false;
}

/* That identity's earlier entry, else an empty one, else the lowest of a full list. */
static PlayerResult *place_for_leaver(Room *room, const Identity *identity) {
    uint32_t lowest = 0;
    for (uint32_t i = 0; i < room->leaver_count; i++) {
        PlayerResult *leaver = &room->leavers[i];
        if (memcmp(&leaver->identity, identity, sizeof *identity) == 0) {
            return leaver;
        }
        lowest = leaver->standing.score < room->leavers[lowest].standing.score ? i : lowest;
    }
    if (room->leaver_count == LEAVERS_MAX) {
        return &room->leavers[lowest];
    }
    room->leavers = memory_reserve(room->leavers, &room->leaver_capacity, room->leaver_count + 1,
                                   sizeof(PlayerResult));
    room->leavers[room->leaver_count] = (PlayerResult){0};
    return &room->leavers[room->leaver_count++];
}

void ranking_keep_leaver(const Member *member) {
    PlayerResult result = result_of(member, 0);
    if (member->info.is_bot || result.standing.score == 0) {
        return;
    }
    PlayerResult *place = place_for_leaver(member->room, &member->identity);
    if (result.standing.score > place->standing.score) {
        *place = result;
    }
}
