#include "server/room/spot_grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Cells along a row cost nothing more to visit, so they can be narrow. */
enum { CELL_WIDTH = FIXED(192), CELL_HEIGHT = FIXED(320) };

/* Cells along one axis, which in a wrapping arena may go on from the other end. */
typedef struct Span {
    int32_t first, count;
} Span;

static SpotAxis axis_for(Fixed size, Fixed cell_size) {
    int32_t cells = max_i32(size / cell_size, 1);
    return (SpotAxis){size, cells, ((int64_t)cells << 32) / size};
}

static uint32_t cell_count(const SpotGrid *grid) {
    return (uint32_t)(grid->across.cells * grid->up.cells);
}

void spot_grid_init(SpotGrid *grid, Arena arena) {
    *grid = (SpotGrid){.arena = arena,
                       .across = axis_for(arena.width, CELL_WIDTH),
                       .up = axis_for(arena.height, CELL_HEIGHT)};
    grid->cell_starts = memory_new(cell_count(grid) + 1, sizeof(uint32_t));
}

void spot_grid_free(SpotGrid *grid) {
    free(grid->cell_starts);
    free(grid->added);
    free(grid->sorted);
}

void spot_grid_begin(SpotGrid *grid, uint32_t count) {
    grid->added = memory_reserve(grid->added, &grid->added_capacity, count, sizeof(Spot));
    grid->sorted = memory_reserve(grid->sorted, &grid->sorted_capacity, count, sizeof(Spot));
    grid->count = 0;
}

/* What lies outside the arena counts as being in the cells along its edge. */
static inline int32_t cell_along(const SpotAxis *axis, int64_t coordinate) {
    return clamp_i32((int32_t)((coordinate + axis->size / 2) * axis->scale >> 32), 0,
                     axis->cells - 1);
}

static inline int32_t cell_of(const SpotGrid *grid, Vec position) {
    Vec inside = arena_wrap(&grid->arena, position);
    return cell_along(&grid->up, inside.y) * grid->across.cells +
           cell_along(&grid->across, inside.x);
}

/* A counting sort. Each cell's entry is first its end, and is counted down to its start. */
void spot_grid_sort(SpotGrid *grid) {
    const SpotGrid fixed = *grid; /* so that the compiler knows that no store changes it */
    uint32_t cells = cell_count(grid);
    uint32_t *starts = memset(grid->cell_starts, 0, (cells + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < fixed.count; i++) {
        starts[cell_of(&fixed, fixed.added[i].position)]++;
    }
    uint32_t total = 0;
    for (uint32_t cell = 0; cell <= cells; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    for (uint32_t i = 0; i < fixed.count; i++) {
        fixed.sorted[--starts[cell_of(&fixed, fixed.added[i].position)]] = fixed.added[i];
    }
}

static Span span_around(const SpotAxis *axis, bool wraps, Fixed centre, Fixed reach) {
    if (!wraps) {
        int32_t first = cell_along(axis, (int64_t)centre - reach);
        return (Span){first, cell_along(axis, (int64_t)centre + reach) - first + 1};
    }
    int32_t count = (int32_t)(2 * (int64_t)reach * axis->scale >> 32) + 3;
    return (Span){cell_along(axis, arena_wrap_axis(centre - reach, axis->size)),
                  min_i32(count, axis->cells)};
}

void spot_grid_visit(const SpotGrid *grid, Vec centre, Vec reach, SpotVisitor *visit,
                     void *context) {
    Span columns = span_around(&grid->across, grid->arena.wraps, centre.x, reach.x);
    Span rows = span_around(&grid->up, grid->arena.wraps, centre.y, reach.y);
    int32_t end = min_i32(columns.first + columns.count, grid->across.cells);
    int32_t past_seam = columns.first + columns.count - end;
    for (int32_t y = rows.first; y < rows.first + rows.count; y++) {
        int32_t row = y < grid->up.cells ? y : y - grid->up.cells;
        const uint32_t *starts = &grid->cell_starts[row * grid->across.cells];
        visit(context, &grid->sorted[starts[columns.first]], starts[end] - starts[columns.first]);
        if (past_seam > 0) {
            visit(context, &grid->sorted[starts[0]], starts[past_seam] - starts[0]);
        }
    }
}
