#include "server/room/interest.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sim/arena.h"

/* Points sorted by the cell that they lie in, so that a row of cells is one run of memory. */

typedef struct Spot {
    Vec position;
    uint32_t index; /* these two mean nothing to the grid */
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

static inline void spot_grid_add(SpotGrid *grid, Spot spot) {
    grid->added[grid->count++] = spot;
}

typedef void SpotVisitor(void *context, const Spot *spots, uint32_t count);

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

static void spot_grid_init(SpotGrid *grid, Arena arena) {
    *grid = (SpotGrid){.arena = arena,
                       .across = axis_for(arena.width, CELL_WIDTH),
                       .up = axis_for(arena.height, CELL_HEIGHT)};
    grid->cell_starts = memory_new(cell_count(grid) + 1, sizeof(uint32_t));
}

static void spot_grid_free(SpotGrid *grid) {
    free(grid->cell_starts);
    free(grid->added);
    free(grid->sorted);
}

/* Empties the grid, and makes room to add so many. */
static void spot_grid_begin(SpotGrid *grid, uint32_t count) {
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
static void spot_grid_sort(SpotGrid *grid) {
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

/* Visits every spot within `reach` of the centre on both axes, and some beyond, once each. */
static void spot_grid_visit(const SpotGrid *grid, Vec centre, Vec reach, SpotVisitor *visit,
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

enum {
    /* Without a fringe, a circling viewer would be sent the same bodies again on every lap. */
    FRINGE = FIXED(40),

    /* One point stands for this many of a body. */
    SAMPLE_STRIDE = 8,

    /* Pens never wait for room in a snapshot, so only a few are offered. */
    PENS_OFFERED_MAX = 12,
};

/* A spot's index is into the view's list. Its `extra` is how much of the trail it takes to reach
   past a spot of a body, or a prop's radius. */
typedef enum Group { GROUP_BODIES, GROUP_CREATURES, GROUP_PROPS, GROUP_COUNT } Group;

typedef struct Found {
    const Spot **spots;
    uint32_t count, capacity;
} Found;

typedef struct Search {
    Arena arena;
    Vec centre, half;
    uint32_t radius_mask; /* all ones where `extra` is a radius */
    Found near, fringe;
} Search;

typedef struct Copies {
    void *items;
    uint32_t capacity;
} Copies;

struct Interest {
    RoundedView all;
    Fixed sample_radius, largest_prop_radius;
    SpotGrid grids[GROUP_COUNT];
    Search search;
    Copies copies[GROUP_COUNT];
    uint32_t *places; /* by a snake's index in the view: its place in the offer, plus one */
    uint32_t *points_needed;
    uint32_t *first_pens; /* likewise: the index of its first pen, if it has any */
    ViewPen pens[PENS_OFFERED_MAX];
};

Interest *interest_create(const Rules *rules) {
    Interest *interest = memory_new(1, sizeof(Interest));
    Motion motion = motion_from_rules(rules);
    interest->search.arena = motion.arena;
    interest->sample_radius = motion.spacing * (SAMPLE_STRIDE / 2 + 1) + rules->body_radius;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        spot_grid_init(&interest->grids[group], motion.arena);
    }
    interest->places = memory_new(rules_seats(rules), sizeof(uint32_t));
    interest->points_needed = memory_new(rules_seats(rules), sizeof(uint32_t));
    interest->first_pens = memory_new(rules_seats(rules), sizeof(uint32_t));
    return interest;
}

void interest_destroy(Interest *interest) {
    if (interest == NULL) {
        return;
    }
    for (Group group = 0; group < GROUP_COUNT; group++) {
        spot_grid_free(&interest->grids[group]);
        free(interest->copies[group].items);
    }
    free(interest->search.near.spots);
    free(interest->search.fringe.spots);
    free(interest->all.entities);
    free(interest->places);
    free(interest->points_needed);
    free(interest->first_pens);
    free(interest);
}

static void index_bodies(SpotGrid *grid, const View *view) {
    uint32_t samples = 0;
    for (uint32_t i = 0; i < view->snake_count; i++) {
        samples += view->snakes[i].trail.count / SAMPLE_STRIDE + 1;
    }
    spot_grid_begin(grid, samples);
    for (uint32_t i = 0; i < view->snake_count; i++) {
        const Trail trail = view->snakes[i].trail;
        for (uint32_t first = 0; first < trail.count; first += SAMPLE_STRIDE) {
            Vec middle = trail_point(&trail, min_u32(first + SAMPLE_STRIDE / 2, trail.count - 1));
            spot_grid_add(grid, (Spot){middle, i, first + SAMPLE_STRIDE + 1});
        }
    }
}

static void index_pens(Interest *interest, const View *view) {
    uint32_t pen = 0;
    for (uint32_t i = 0; i < view->snake_count && view->pen_count > 0; i++) {
        interest->first_pens[i] = pen;
        while (pen < view->pen_count && view->pens[pen].snake == view->snakes[i].id) {
            pen++;
        }
    }
}

void interest_index(Interest *interest, const View *exact, Tick tick) {
    SpotGrid *grids = interest->grids;
    snapshot_round(&interest->all, exact, tick);
    const View *everything = &interest->all.view;
    index_bodies(&grids[GROUP_BODIES], everything);
    index_pens(interest, everything);
    spot_grid_begin(&grids[GROUP_CREATURES], everything->creature_count);
    for (uint32_t i = 0; i < everything->creature_count; i++) {
        spot_grid_add(&grids[GROUP_CREATURES], (Spot){everything->creatures[i].position, i, 0});
    }
    spot_grid_begin(&grids[GROUP_PROPS], everything->prop_count);
    for (uint32_t i = 0; i < everything->prop_count; i++) {
        const ViewProp *prop = &everything->props[i];
        interest->largest_prop_radius = max_i32(interest->largest_prop_radius, prop->radius);
        spot_grid_add(&grids[GROUP_PROPS], (Spot){prop->position, i, (uint32_t)prop->radius});
    }
    for (Group group = 0; group < GROUP_COUNT; group++) {
        spot_grid_sort(&grids[group]);
    }
}

/* Which list a spot belongs in cannot be predicted, so it is written to both and counted in one. */
static void sift(void *context, const Spot *spots, uint32_t count) {
    Search search = *(Search *)context;
    for (const Spot *spot = spots; spot < spots + count; spot++) {
        Vec offset = arena_delta(&search.arena, search.centre, spot->position);
        Fixed outside =
            max_i32(abs_i32(offset.x) - search.half.x, abs_i32(offset.y) - search.half.y) -
            (Fixed)(spot->extra & search.radius_mask);
        search.near.spots[search.near.count] = search.fringe.spots[search.fringe.count] = spot;
        search.near.count += outside <= 0;
        search.fringe.count += (uint32_t)(outside - 1) < FRINGE;
    }
    *(Search *)context = search;
}

static void clear_found(Found *found, uint32_t needed) {
    found->spots = memory_reserve(found->spots, &found->capacity, needed + 1, sizeof(Spot *));
    found->count = 0;
}

/* Finds a group's spots, and returns room for as many copies of `size` bytes. */
static void *find(Interest *interest, Group group, Vec half, size_t size) {
    Search *search = &interest->search;
    const SpotGrid *grid = &interest->grids[group];
    Fixed beyond = FRINGE + (group == GROUP_PROPS ? interest->largest_prop_radius : 0);
    search->half = half;
    search->radius_mask = group == GROUP_PROPS ? UINT32_MAX : 0;
    clear_found(&search->near, grid->count);
    clear_found(&search->fringe, grid->count);
    spot_grid_visit(grid, search->centre, vec_add(half, (Vec){beyond, beyond}), sift, search);

    Copies *copies = &interest->copies[group];
    uint32_t count = search->near.count + search->fringe.count;
    copies->items = memory_reserve(copies->items, &copies->capacity, count, size);
    return copies->items;
}

static const Spot *found_at(const Search *search, uint32_t i) {
    uint32_t near = search->near.count;
    return i < near ? search->near.spots[i] : search->fringe.spots[i - near];
}

/* The near come first, then the fringe. */
static inline uint32_t copy_found(const Search *search, void *copies, const void *items,
                                  size_t size) {
    uint32_t count = search->near.count + search->fringe.count;
    for (uint32_t i = 0; i < count; i++) {
        memcpy((char *)copies + i * size, (const char *)items + found_at(search, i)->index * size,
               size);
    }
    return count;
}

/* The offer's pens keep one order whatever the search found first, or they would seem to change.
   In a full list the viewer's own push others out. */
static void offer_pen(Interest *interest, View *view, const ViewPen *pen) {
    ViewPen *pens = interest->pens;
    if (view->pen_count == PENS_OFFERED_MAX && pen->snake != view->self.snake) {
        return;
    }
    if (view->pen_count == PENS_OFFERED_MAX) {
        uint32_t dropped = PENS_OFFERED_MAX - 1;
        while (pens[dropped].snake == view->self.snake) {
            dropped--;
        }
        memmove(&pens[dropped], &pens[dropped + 1], (--view->pen_count - dropped) * sizeof *pens);
    }
    uint32_t place = view->pen_count++;
    for (; place > 0 && pens[place - 1].snake > pen->snake; place--) {
        pens[place] = pens[place - 1];
    }
    pens[place] = *pen;
}

/* Returns how much of the snake's trail it takes to draw them. */
static uint32_t offer_pens(Interest *interest, View *view, uint32_t index) {
    const View *all = &interest->all.view;
    const ViewSnake *snake = &all->snakes[index];
    uint32_t points = 0;
    for (uint32_t i = interest->first_pens[index];
         i < all->pen_count && all->pens[i].snake == snake->id; i++) {
        offer_pen(interest, view, &all->pens[i]);
        points = max_u32(points, snake->trail.newest - all->pens[i].oldest + 1);
    }
    return points;
}

/* A body is found at many spots, and is offered once, as far as the last near one. */
static void select_snakes(Interest *interest, Vec half, SnapshotOffer *offer) {
    const Search *search = &interest->search;
    Vec wider = vec_add(half, (Vec){interest->sample_radius, interest->sample_radius});
    ViewSnake *snakes = find(interest, GROUP_BODIES, wider, sizeof(ViewSnake));
    uint32_t *needed = interest->points_needed;
    uint32_t spots = search->near.count + search->fringe.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < spots; i++) {
        const Spot *spot = found_at(search, i);
        bool near = i < search->near.count;
        uint32_t *place = &interest->places[spot->index];
        if (*place == 0) {
            const ViewSnake *snake = &interest->all.view.snakes[spot->index];
            memory_prefetch(&snake->trail.ring[(snake->trail.newest - 1) & snake->trail.mask], 1);
            snakes[count] = *snake;
            needed[count] = snake->id == offer->snapshot.view.self.snake ? TRAIL_POINTS_MAX : 0;
            if (near && interest->all.view.pen_count > 0) {
                needed[count] = max_u32(needed[count],
                                        offer_pens(interest, &offer->snapshot.view, spot->index));
            }
            offer->fringe_snakes += !near;
            *place = ++count;
        }
        needed[*place - 1] = max_u32(needed[*place - 1], near ? spot->extra : 0);
    }
    for (uint32_t i = 0; i < spots; i++) {
        interest->places[found_at(search, i)->index] = 0;
    }
    offer->snapshot.view.snakes = snakes;
    offer->snapshot.view.snake_count = count;
    offer->points_needed = needed;
}

void interest_select(Interest *interest, Vec centre, Fixed margin, SnapshotOffer *offer) {
    Search *search = &interest->search;
    View *view = &offer->snapshot.view;
    Vec half = {FIXED(VIEW_WIDTH / 2) + margin, FIXED(VIEW_HEIGHT / 2) + margin};
    search->centre = centre;
    offer->arena = search->arena;
    offer->is_rounded = true;
    offer->fringe_snakes = 0;
    view->pens = interest->pens;
    view->pen_count = 0;
    select_snakes(interest, half, offer);

    ViewCreature *creatures = find(interest, GROUP_CREATURES, half, sizeof(ViewCreature));
    view->creature_count =
        copy_found(search, creatures, interest->all.view.creatures, sizeof(ViewCreature));
    view->creatures = creatures;
    offer->fringe_creatures = search->fringe.count;

    ViewProp *props = find(interest, GROUP_PROPS, half, sizeof(ViewProp));
    view->prop_count = copy_found(search, props, interest->all.view.props, sizeof(ViewProp));
    view->props = props;
    offer->fringe_props = search->fringe.count;
}

ViewCreature *interest_creatures(Interest *interest) {
    return interest->copies[GROUP_CREATURES].items;
}
