#include "tools/sim/seed_totals.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

static SnakeTotal *total_of(SeedTotals *totals, const PlayerInfo *player) {
    for (uint32_t i = 0; i < totals->count; i++) {
        if (totals->items[i].player.id == player->id) {
            return &totals->items[i];
        }
    }
    totals->items =
        memory_reserve(totals->items, &totals->capacity, totals->count + 1, sizeof(SnakeTotal));
    totals->items[totals->count] = (SnakeTotal){.player = *player};
    return &totals->items[totals->count++];
}

void seed_totals_add(SeedTotals *totals, Placings placings) {
    for (uint32_t i = 0; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        SnakeTotal *total = total_of(totals, &placing->player);
        total->runs++;
        total->wins += i == 0 && placings_have_winner(placings);
        total->score += placing->standing.score;
        total->meals += placing->standing.meals;
        total->deaths += placing->standing.deaths;
    }
}

static double mean(uint64_t sum, const SnakeTotal *total) {
    return (double)sum / total->runs;
}

static int score_first(const void *first, const void *second) {
    const SnakeTotal *a = first;
    const SnakeTotal *b = second;
    double lead = mean(a->score, a) - mean(b->score, b);
    if (lead != 0) {
        return lead > 0 ? -1 : 1;
    }
    return (a->player.id > b->player.id) - (a->player.id < b->player.id);
}

static int wins_first(const void *first, const void *second) {
    const SnakeTotal *a = first;
    const SnakeTotal *b = second;
    return a->wins != b->wins ? (a->wins < b->wins) - (a->wins > b->wins) : score_first(a, b);
}

void seed_totals_print(SeedTotals *totals, RankBy by) {
    if (totals->count == 0) {
        return;
    }
    qsort(totals->items, totals->count, sizeof(SnakeTotal),
          by == RANK_BY_SCORE ? score_first : wins_first);
    printf("%6s %11s %11s %12s  %s\n", "wins", "mean score", "mean meals", "mean deaths", "name");
    for (const SnakeTotal *total = totals->items; total < totals->items + totals->count; total++) {
        printf("%6u %11.1f %11.1f %12.1f  %s\n", total->wins, mean(total->score, total),
               mean(total->meals, total), mean(total->deaths, total), total->player.name);
    }
}
