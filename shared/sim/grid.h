/* Finds boxes near a point. Each is filed in the one cell of its centre, so filing is cheap.
 * The order of a walk depends on the grid's history: never let it decide a result. */
#pragma once

#include "sim/arena.h"

#define GRID_NONE UINT32_MAX

typedef struct GridItem {
    Vec centre;
    uint16_t half_width, half_height; /* in whole units, rounded up */
    uint32_t next;
} GridItem;

typedef struct Grid {
    Arena arena;
    int cell_bits;
    int32_t columns, rows;
    uint32_t item_capacity;
    Fixed overhang; /* the furthest that any box has reached from its centre */
    bool backward;  /* see grid_reverse */
    uint32_t *cells;
    GridItem *items;
} Grid;

typedef struct GridWalk {
    const Grid *grid;
    Vec centre, reach;
    int32_t first_column, column_count;
    int32_t column, columns_left;
    int32_t row, rows_left;
    uint32_t next;

    /* What grid_next found: its number, and the way to its centre. */
    uint32_t item;
    Vec offset;
} GridWalk;

/* Cells grow past `cell_size` if there would be over `cells_max`. False if memory runs out. */
bool grid_init(Grid *grid, const Arena *arena, Fixed cell_size, uint32_t cells_max, uint32_t items);
void grid_release(Grid *grid);

/* Gives a grid that was copied by assignment memory of its own. Only items below `items_used` may
 * be filed. False if memory runs out, and it must still be released. */
bool grid_detach(Grid *grid, uint32_t items_used);

/* From now on a walk finds the same items in the opposite order, as nearly as cells allow: they are
 * filed by their mirror image, and last in their cell. That is slower, and only for checks. */
void grid_reverse(Grid *grid);

void grid_clear(Grid *grid);
void grid_add(Grid *grid, uint32_t item, Vec centre, Vec half_size);
void grid_remove(Grid *grid, uint32_t item);

/* Whatever lies outside a walled arena belongs to the cells along its edge. */
static inline int32_t grid_cell_on_axis(const Grid *grid, Fixed value, Fixed size) {
    Fixed inside = grid->arena.wraps ? arena_wrap_axis(value, size) : value;
    return clamp_i32(inside + size / 2, 0, size - 1) >> grid->cell_bits;
}

static inline Vec grid_filed_at(const Grid *grid, Vec point) {
    return grid->backward ? (Vec){-point.x, -point.y} : point;
}

static inline uint32_t *grid_cell_at(const Grid *grid, Vec point) {
    point = grid_filed_at(grid, point);
    int32_t column = grid_cell_on_axis(grid, point.x, grid->arena.width);
    int32_t row = grid_cell_on_axis(grid, point.y, grid->arena.height);
    return &grid->cells[row * grid->columns + column];
}

/* The link at which a new item goes in. */
static inline uint32_t *grid_entry_at(const Grid *grid, Vec point) {
    uint32_t *link = grid_cell_at(grid, point);
    while (grid->backward && *link != GRID_NONE) {
        link = &grid->items[*link].next;
    }
    return link;
}

/* grid_add for a box of no size. */
static inline void grid_add_point(const Grid *grid, uint32_t item, Vec point) {
    uint32_t *cell = grid_entry_at(grid, point);
    grid->items[item] = (GridItem){.centre = point, .next = *cell};
    *cell = item;
}

/* Returns how many cells, from `first` on and round the seam, lie within reach of a value. */
static inline int32_t grid_span(const Grid *grid, Fixed value, Fixed reach, Fixed size,
                                int32_t cells, int32_t *first) {
    *first = grid_cell_on_axis(grid, value - reach, size);
    if (grid->arena.wraps && 2 * reach + (1 << grid->cell_bits) >= size) {
        return cells;
    }
    int32_t beyond = grid_cell_on_axis(grid, value + reach, size) - *first;
    return 1 + (beyond < 0 ? beyond + cells : beyond);
}

static inline GridWalk grid_walk_box(const Grid *grid, Vec centre, Vec reach) {
    GridWalk walk = {.grid = grid, .centre = centre, .reach = reach};
    centre = grid_filed_at(grid, centre);
    walk.column_count = grid_span(grid, centre.x, reach.x + grid->overhang, grid->arena.width,
                                  grid->columns, &walk.first_column);
    walk.rows_left = grid_span(grid, centre.y, reach.y + grid->overhang, grid->arena.height,
                               grid->rows, &walk.row) -
                     1;
    walk.column = walk.first_column;
    walk.columns_left = walk.column_count - 1;
    walk.next = grid->cells[walk.row * grid->columns + walk.column];
    return walk;
}

static inline GridWalk grid_walk(const Grid *grid, Vec centre, Fixed reach) {
    return grid_walk_box(grid, centre, (Vec){reach, reach});
}

static inline bool grid_next_cell(GridWalk *walk) {
    const Grid *grid = walk->grid;
    if (walk->columns_left > 0) {
        walk->columns_left--;
        walk->column = walk->column + 1 == grid->columns ? 0 : walk->column + 1;
    } else if (walk->rows_left > 0) {
        walk->rows_left--;
        walk->row = walk->row + 1 == grid->rows ? 0 : walk->row + 1;
        walk->column = walk->first_column;
        walk->columns_left = walk->column_count - 1;
    } else {
        return false;
    }
    walk->next = grid->cells[walk->row * grid->columns + walk->column];
    return true;
}

/* Moves on to the next item whose box meets the walk's. False when there is none. */
static inline bool grid_next(GridWalk *walk) {
    do {
        while (walk->next != GRID_NONE) {
            const GridItem *item = &walk->grid->items[walk->next];
            walk->item = walk->next;
            walk->next = item->next;
            walk->offset = arena_delta(&walk->grid->arena, walk->centre, item->centre);
            Fixed gap_x = abs_i32(walk->offset.x) - FIXED(item->half_width) - walk->reach.x;
            Fixed gap_y = abs_i32(walk->offset.y) - FIXED(item->half_height) - walk->reach.y;
            if (max_i32(gap_x, gap_y) <= 0) {
                return true;
            }
        }
    } while (grid_next_cell(walk));
    return false;
}
