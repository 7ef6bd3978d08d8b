#include "server/core/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "server/core/member.h"

enum { FRESH_TICKS = TICKS_PER_SECOND / 4, LEAVERS_MAX = 1024 };

typedef struct Entry {
    uint64_t merit;
    Member *member;
    Standing standing;
} Entry;

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    if (a->merit != b->merit) {
        return a->merit > b->merit ? -1 : 1;
    }
    return a->member->seat < b->member->seat ? -1 : 1;
}

/* Survival is won by outliving the others; the score only separates those who fell together. */
static uint64_t merit_of(const Standing *standing, bool by_survival) {
    uint64_t survival = (uint64_t)standing->alive << 31 | min_u32(standing->alive_ticks, INT32_MAX);
    return (by_survival ? survival << 32 : 0) | standing->score;
}

/* Best first, with each member's rank set. The caller frees the result. */
static Entry *rank_seats(Room *room, bool by_survival, uint32_t *count) {
    Entry *entries = memory_new(room->seat_count, sizeof(Entry));
    *count = 0;
    for (uint32_t seat = 0; seat < room->seat_count; seat++) {
        if (room->seats[seat] != NULL) {
            Standing standing = member_standing(room->seats[seat]);
            entries[(*count)++] =
                (Entry){merit_of(&standing, by_survival), room->seats[seat], standing};
        }
    }
    qsort(entries, *count, sizeof(Entry), compare_entries);
    for (uint32_t i = 0; i < *count; i++) {
        bool tied = i > 0 && entries[i].merit == entries[i - 1].merit;
        entries[i].member->rank = tied ? entries[i - 1].member->rank : i + 1;
    }
    return entries;
}

static uint8_t dot_coordinate(Fixed coordinate, Fixed size) {
    return (uint8_t)clamp_i32((int32_t)(((int64_t)coordinate + size / 2) * 256 / size), 0, 255);
}

static void add_dot(Ranking *ranking, const Arena *arena, Vec head) {
    ranking->dots[ranking->dot_bytes++] = dot_coordinate(head.x, arena->width);
    ranking->dots[ranking->dot_bytes++] = dot_coordinate(head.y, arena->height);
}

const Ranking *ranking_current(Room *room) {
    Ranking *ranking = &room->ranking;
    if (ranking->valid && room->server->tick - ranking->made_at < FRESH_TICKS) {
        return ranking;
    }
    *ranking = (Ranking){.valid = true, .made_at = room->server->tick};
    Entry *entries = rank_seats(room, false, &ranking->count);
    for (uint32_t i = 0; i < ranking->count; i++) {
        if (i < TOP_PLAYERS_MAX) {
            ranking->players[i] = entries[i].member->info.id;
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
    Entry *entries = rank_seats(room, room->rules.mode == MODE_SURVIVAL, &room->result_count);
    room->results = memory_new(room->result_count, sizeof(PlayerResult));
    for (uint32_t i = 0; i < room->result_count; i++) {
        room->results[i] = result_of(entries[i].member, entries[i].member->rank);
    }
    free(entries);
    room->ranking.valid = false;
}

/* That identity's earlier entry, else an empty one, else the lowest of a full list. */
static PlayerResult *place_for_leaver(Room *room, const PublicKey *identity) {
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
