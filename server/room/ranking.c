#include "server/room/ranking.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/room/member.h"
#include "sim/rank.h"

enum { FRESH_TICKS = TICKS_PER_SECOND / 4, LEVEL_SWING = 30 };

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

/* Once for everybody, since both the props and the people grow with the room. */
static void list_burrows(Room *room) {
    const View *view = room->rules.nest_mice > 0 ? world_view_all(room->world) : &(View){0};
    room->burrow_count = 0;
    for (uint32_t i = 0; i < view->prop_count; i++) {
        if (view->props[i].kind == PROP_BURROW) {
            room->burrows = memory_reserve(room->burrows, &room->burrow_capacity,
                                           room->burrow_count + 1, sizeof(Vec));
            room->burrows[room->burrow_count++] = view->props[i].position;
        }
    }
}

uint32_t ranking_burrows_near(Room *room, Vec place, uint8_t dots[OVERVIEW_BURROWS_MAX * 2]) {
    ranking_current(room);
    const Arena *arena = &room->motion.arena;
    Vec nearest[OVERVIEW_BURROWS_MAX + 1];
    uint32_t count = 0;
    for (uint32_t burrow = 0; burrow < room->burrow_count; burrow++) {
        int64_t distance = arena_distance_squared(arena, place, room->burrows[burrow]);
        uint32_t i = count;
        for (; i > 0 && distance < arena_distance_squared(arena, place, nearest[i - 1]); i--) {
            nearest[i] = nearest[i - 1];
        }
        nearest[i] = room->burrows[burrow];
        count = min_u32(count + 1, OVERVIEW_BURROWS_MAX);
    }
    for (size_t i = 0; i < count; i++) {
        dots[2 * i] = dot_coordinate(nearest[i].x, arena->width);
        dots[2 * i + 1] = dot_coordinate(nearest[i].y, arena->height);
    }
    return 2 * count;
}

static void add_dot(RoomRanking *ranking, const Arena *arena, Vec head, bool is_person) {
    ranking->people |= (uint64_t)is_person << ranking->dot_bytes / 2;
    ranking->dots[ranking->dot_bytes++] = dot_coordinate(head.x, arena->width);
    ranking->dots[ranking->dot_bytes++] = dot_coordinate(head.y, arena->height);
}

const RoomRanking *ranking_current(Room *room) {
    RoomRanking *ranking = &room->ranking;
    if (ranking->valid && room->tick - ranking->made_at < FRESH_TICKS) {
        return ranking;
    }
    *ranking = (RoomRanking){.valid = true, .made_at = room->tick};
    list_burrows(room);
    RankedSeat *entries = rank_seats(room, RANK_BY_SCORE, &ranking->count);
    for (uint32_t i = 0; i < ranking->count; i++) {
        if (i < TOP_PLAYERS_MAX) {
            ranking->players[i] = room->seats[entries[i].seat]->info.id;
            ranking->scores[i] = entries[i].standing.score;
        }
        if (entries[i].standing.alive && ranking->dot_bytes < sizeof ranking->dots) {
            const PlayerInfo *player = &room->seats[entries[i].seat]->info;
            add_dot(ranking, &room->motion.arena, entries[i].standing.position,
                    !player->is_bot && !player->is_guest_bot);
        }
    }
    free(entries);
    return ranking;
}

/* Beating every bot raises a person's level by half of LEVEL_SWING, and losing to all lowers it as
   much, so it settles where they beat about half. */
static void move_levels(const Room *room, const RankedSeat *entries, uint32_t count) {
    int32_t bots = 0;
    for (uint32_t i = 0; i < count; i++) {
        bots += room->seats[entries[i].seat]->info.is_bot;
    }
    int32_t beaten = bots;
    for (uint32_t i = 0; i < count && bots > 0; i++) {
        Member *member = room->seats[entries[i].seat];
        beaten -= member->info.is_bot;
        bool played_most = entries[i].standing.alive_ticks >= room_round(room).elapsed_ticks / 2;
        int32_t change = LEVEL_SWING * beaten / bots - LEVEL_SWING / 2;
        if (change > 0 || played_most || !rules_mode(&room->rules)->respawns) {
            member->level = clamp_i32(member->level + change, 0, LEVEL_MAX);
        }
    }
}

void ranking_make_results(Room *room) {
    RankedSeat *entries = rank_seats(room, rules_mode(&room->rules)->ranks_by, &room->result_count);
    room->results = memory_new(room->result_count, sizeof(PlayerResult));
    room->honours = (Honours){0};
    for (uint32_t i = 0; i < room->result_count; i++) {
        room->results[i] = member_result(room->seats[entries[i].seat], entries[i].rank);
        honours_consider(&room->honours, &entries[i].standing);
    }
    if (room->rules.bot_skill == BOT_SKILL_AUTO) {
        move_levels(room, entries, room->result_count);
    }
    free(entries);
    room->ranking.valid = false;
}
