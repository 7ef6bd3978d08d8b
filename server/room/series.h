/* The table of a series of rounds, in which places earn points. */
#pragma once

#include "server/room/results.h"

enum { SERIES_ROWS_MAX = 64 };

typedef struct SeriesRow {
    PlayerInfo info;
    Identity identity;
    uint32_t rank; /* from 1; equals share one */
    uint32_t points, wins;
    uint64_t score; /* of all its rounds, which settles ties */
} SeriesRow;

/* All zero is one that has not begun. The table stays until the next begins. */
typedef struct SeriesTable {
    bool under_way;
    bool is_cut_short; /* the round under way is its last */
    uint32_t rounds_played;
    SeriesRow *rows; /* best first */
    uint32_t row_count;
} SeriesTable;

void series_begin(SeriesTable *series);
void series_free(SeriesTable *series);

/* `results` are best first. Somebody who left and came back keeps their points. */
void series_add_round(SeriesTable *series, const PlayerResult *results, uint32_t count);
