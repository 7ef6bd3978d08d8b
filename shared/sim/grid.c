#include "sim/grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"

static size_t cell_count(const Grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

bool grid_init(Grid *grid, const Arena *arena, Fixed cell_size, uint32_t cells_max,
               uint32_t items) {
    *grid = (Grid){.arena = *arena, .item_capacity = items};
    do {
        grid->cell_bits++;
        grid->columns = ((arena->width - 1) >> grid->cell_bits) + 1;
        grid->rows = ((arena->height - 1) >> grid->cell_bits) + 1;
    } while (1 << grid->cell_bits < cell_size || cell_count(grid) > cells_max);

    grid->cells = calloc(cell_count(grid), sizeof *grid->cells);
    grid->items = calloc(items, sizeof *grid->items);
    if (grid->cells == NULL || grid->items == NULL) {
        return false;
    }
    grid_clear(grid);
    return true;
}

bool grid_detach(Grid *grid, uint32_t items_used) {
    const Grid original = *grid;
    grid->cells = malloc(cell_count(grid) * sizeof *grid->cells);
    grid->items = malloc(grid->item_capacity * sizeof *grid->items);
    if (grid->cells == NULL || grid->items == NULL) {
        return false;
    }
    memcpy(grid->cells, original.cells, cell_count(grid) * sizeof *grid->cells);
    memcpy(grid->items, original.items, items_used * sizeof *grid->items);
    return true;
}

void grid_release(Grid *grid) {
    free(grid->cells);
    free(grid->items);
}

void grid_clear(Grid *grid) {
    memset(grid->cells, UINT8_MAX, cell_count(grid) * sizeof *grid->cells);
    grid->overhang = 0;
}

void grid_reverse(Grid *grid) {
    uint32_t loose = GRID_NONE;
    for (uint32_t *cell = grid->cells; cell < grid->cells + cell_count(grid); cell++) {
        while (*cell != GRID_NONE) {
            uint32_t item = *cell;
            *cell = grid->items[item].next;
            grid->items[item].next = loose;
            loose = item;
        }
    }
    grid->backward = true;
    while (loose != GRID_NONE) {
        uint32_t item = loose;
        loose = grid->items[item].next;
        grid->items[item].next = GRID_NONE;
        *grid_entry_at(grid, grid->items[item].centre) = item;
    }
}

static uint16_t units_rounded_up(Fixed length) {
    return (uint16_t)((length + FIXED_ONE - 1) / FIXED_ONE);
}

void grid_add(Grid *grid, uint32_t item, Vec centre, Vec half_size) {
    uint32_t *cell = grid_entry_at(grid, centre);
    GridItem filed = {centre, units_rounded_up(half_size.x), units_rounded_up(half_size.y), *cell};
    grid->overhang = max_i32(grid->overhang, FIXED(max_i32(filed.half_width, filed.half_height)));
    grid->items[item] = filed;
    *cell = item;
}

void grid_remove(Grid *grid, uint32_t item) {
    uint32_t *link = grid_cell_at(grid, grid->items[item].centre);
    while (*link != item) {
        CHECK(*link != GRID_NONE);
        link = &grid->items[*link].next;
    }
    *link = grid->items[item].next;
}
