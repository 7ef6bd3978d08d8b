#include "server/room/ranking.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/room/member.h"
#include "sim/rank.h"

enum { FRESH_TICKS = TICKS_PER_SECOND / 4 };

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

void ranking_make_results(Room *room) {
    RankedSeat *entries = rank_seats(room, rules_mode(&room->rules)->ranks_by, &room->result_count);
    room->results = memory_new(room->result_count, sizeof(PlayerResult));
    for (uint32_t i = 0; i < room->result_count; i++) {
        room->results[i] = member_result(room->seats[entries[i].seat], entries[i].rank);
    }
    free(entries);
    room->ranking.valid = false;
}
