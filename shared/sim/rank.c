#include "sim/rank.h"

#include <stdlib.h>

static uint64_t merit_of(const RankedSeat *entry, RankBy by) {
    const Standing *standing = &entry->standing;
    uint64_t lasted = (uint64_t)standing->alive << 31 | min_u32(standing->alive_ticks, INT32_MAX);
    return (by == RANK_BY_SURVIVAL ? lasted << 32 : 0) | standing->score;
}

static int compare(const RankedSeat *a, const RankedSeat *b, RankBy by) {
    if (merit_of(a, by) != merit_of(b, by)) {
        return merit_of(a, by) > merit_of(b, by) ? -1 : 1;
    }
    return a->seat - b->seat;
}

static int by_score(const void *a, const void *b) {
    return compare(a, b, RANK_BY_SCORE);
}

static int by_survival(const void *a, const void *b) {
    return compare(a, b, RANK_BY_SURVIVAL);
}

void rank_sort(RankedSeat *seats, uint32_t count, RankBy by) {
    qsort(seats, count, sizeof *seats, by == RANK_BY_SURVIVAL ? by_survival : by_score);
    for (uint32_t i = 0; i < count; i++) {
        bool tied = i > 0 && merit_of(&seats[i], by) == merit_of(&seats[i - 1], by);
        seats[i].rank = tied ? seats[i - 1].rank : i + 1;
    }
}

void honours_consider(Honours *honours, const Standing *standing) {
    const uint32_t amounts[AWARD_COUNT] = {
        [AWARD_BIGGEST_PEN] = standing->feats.best_pen,
        [AWARD_MOST_BOUNTIES] = standing->feats.bounties,
        [AWARD_LONGEST] = (uint32_t)fixed_round(standing->best_length),
    };
    for (AwardKind kind = 0; kind < AWARD_COUNT; kind++) {
        if (amounts[kind] > honours->awards[kind].amount) {
            honours->awards[kind] = (Award){standing->player, amounts[kind]};
        }
    }
    honours->total_score += min_u32(standing->score, UINT32_MAX - honours->total_score);
}
