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
