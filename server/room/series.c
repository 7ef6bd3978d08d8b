#include "server/room/series.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"

static const uint32_t POINTS_OF_PLACES[] = {10, 8, 6, 5, 4, 3, 2, 1};

void series_begin(SeriesTable *series) {
    SeriesRow *rows = series->rows ? series->rows : memory_new(SERIES_ROWS_MAX, sizeof(SeriesRow));
    *series = (SeriesTable){.under_way = true, .rows = rows};
}

void series_free(SeriesTable *series) {
    free(series->rows);
}

static bool took_part(PlayerId player, const PlayerResult *results, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (results[i].info.id == player) {
            return true;
        }
    }
    return false;
}

/* Two windows may share an identity, so that leads only to the row of an id that has gone. */
static SeriesRow *row_of(SeriesTable *series, const PlayerResult *player,
                         const PlayerResult *results, uint32_t count) {
    SeriesRow *earlier = NULL;
    for (SeriesRow *row = series->rows; row < series->rows + series->row_count; row++) {
        if (row->info.id == player->info.id) {
            return row;
        }
        if (!row->info.is_bot && identity_equal(&row->identity, &player->identity) &&
            !took_part(row->info.id, results, count)) {
            earlier = row;
        }
    }
    if (earlier != NULL || series->row_count == SERIES_ROWS_MAX) {
        return earlier;
    }
    series->rows[series->row_count] = (SeriesRow){0};
    return &series->rows[series->row_count++];
}

static int compare_merit(const SeriesRow *a, const SeriesRow *b) {
    if (a->points != b->points) {
        return a->points > b->points ? -1 : 1;
    }
    return (a->score < b->score) - (a->score > b->score);
}

static int compare_rows(const void *first, const void *second) {
    const SeriesRow *a = first, *b = second;
    int order = compare_merit(a, b);
    return order != 0 ? order : (a->info.id > b->info.id) - (a->info.id < b->info.id);
}

void series_add_round(SeriesTable *series, const PlayerResult *results, uint32_t count) {
    for (const PlayerResult *player = results; player < results + count; player++) {
        SeriesRow *row = row_of(series, player, results, count);
        if (row != NULL) {
            row->info = player->info;
            row->identity = player->identity;
            row->points +=
                player->rank <= COUNT_OF(POINTS_OF_PLACES) ? POINTS_OF_PLACES[player->rank - 1] : 0;
            row->wins += player->rank == 1;
            row->score += player->standing.score;
        }
    }
    SeriesRow *rows = series->rows;
    qsort(rows, series->row_count, sizeof *rows, compare_rows);
    for (uint32_t i = 0; i < series->row_count; i++) {
        bool ties = i > 0 && compare_merit(&rows[i - 1], &rows[i]) == 0;
        rows[i].rank = ties ? rows[i - 1].rank : i + 1;
    }
    series->rounds_played++;
}
