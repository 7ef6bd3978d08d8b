/* Points sorted by the cell that they lie in, so that a row of cells is one run of memory. */
#pragma once

#include "sim/arena.h"

typedef struct Spot {
    Vec position;
    uint32_t index; /* these two are the caller's */
    uint32_t extra;
} Spot;

typedef struct SpotAxis {
    Fixed size;
    int32_t cells;
    int64_t scale; /* cells for each 2^32 of a coordinate */
} SpotAxis;

typedef struct SpotGrid {
    Arena arena;
    SpotAxis across, up;
    uint32_t *cell_starts;
    Spot *added, *sorted;
    uint32_t count, added_capacity, sorted_capacity;
} SpotGrid;

void spot_grid_init(SpotGrid *grid, Arena arena);
void spot_grid_free(SpotGrid *grid);

/* Empties the grid, and makes room to add so many. */
void spot_grid_begin(SpotGrid *grid, uint32_t count);

static inline void spot_grid_add(SpotGrid *grid, Spot spot) {
    grid->added[grid->count++] = spot;
}

void spot_grid_sort(SpotGrid *grid);

typedef void SpotVisitor(void *context, const Spot *spots, uint32_t count);

/* Visits every spot within `reach` of the centre on both axes, and some beyond, once each. */
void spot_grid_visit(const SpotGrid *grid, Vec centre, Vec reach, SpotVisitor *visit,
                     void *context);
