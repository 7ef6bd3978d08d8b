#include "server/core/interest.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    CELL_SIZE = FIXED(384),

    /* Without a fringe, a circling viewer would be sent the same bodies again on every lap. */
    FRINGE = FIXED(40),

    /* One point stands for this many of a body. */
    SAMPLE_STRIDE = 8,
};

typedef enum SpotGroup { SPOT_BODY, SPOT_CREATURE, SPOT_PROP, SPOT_GROUP_COUNT } SpotGroup;

typedef struct Spot {
    Vec position;
    Fixed radius;
    uint32_t index;  /* into the view's list */
    uint16_t points; /* of a body: how much of the trail it takes to reach past this spot */
    uint16_t group;
    uint32_t cell;
} Spot;

typedef struct Spots {
    Spot *items;
    uint32_t count, capacity;
} Spots;

/* Indices into one of the view's lists: the near from the front, the fringe from the back. */
typedef struct Picks {
    uint32_t *indices;
    uint32_t capacity, near, fringe;
    void *copies;
    uint32_t copy_capacity;
} Picks;

typedef struct Axis {
    Fixed size;
    int32_t cells;
    int64_t scale; /* cells for each 2^32 of a coordinate */
} Axis;

struct Interest {
    Arena arena;
    Fixed sample_radius;
    Axis across, up;
    const View *view;
    Fixed largest_radius;
    Spots unsorted, sorted;
    uint32_t *cell_ends;

    Picks picks[SPOT_GROUP_COUNT];
    uint32_t *snake_reach; /* by index: 0 unseen, 1 on the fringe, else the points needed */
    uint32_t *snakes_seen;
    uint32_t *points_needed;
    uint32_t seen_count;
};

static Axis axis_for(Fixed size) {
    int32_t cells = max_i32(size / CELL_SIZE, 1);
    return (Axis){size, cells, ((int64_t)cells << 32) / size};
}

Interest *interest_create(const Rules *rules) {
    Interest *interest = memory_new(1, sizeof(Interest));
    Motion motion = motion_from_rules(rules);
    interest->arena = motion.arena;
    interest->sample_radius = motion.spacing * (SAMPLE_STRIDE / 2 + 1) + rules->body_radius;
    interest->across = axis_for(motion.arena.width);
    interest->up = axis_for(motion.arena.height);
    size_t cells = (size_t)interest->across.cells * (size_t)interest->up.cells;
    interest->cell_ends = memory_new(cells + 1, sizeof(uint32_t));
    interest->snake_reach = memory_new(rules_seats(rules), sizeof(uint32_t));
    interest->snakes_seen = memory_new(rules_seats(rules), sizeof(uint32_t));
    interest->points_needed = memory_new(rules_seats(rules), sizeof(uint32_t));
    return interest;
}

void interest_destroy(Interest *interest) {
    if (interest == NULL) {
        return;
    }
    for (SpotGroup group = 0; group < SPOT_GROUP_COUNT; group++) {
        free(interest->picks[group].indices);
        free(interest->picks[group].copies);
    }
    free(interest->unsorted.items);
    free(interest->sorted.items);
    free(interest->cell_ends);
    free(interest->snake_reach);
    free(interest->snakes_seen);
    free(interest->points_needed);
    free(interest);
}

/* What lies outside the arena counts as being in the cells along its edge. */
static int32_t cell_along(const Axis *axis, int64_t coordinate) {
    int64_t cell = (coordinate + axis->size / 2) * axis->scale >> 32;
    return cell < 0 ? 0 : cell >= axis->cells ? axis->cells - 1 : (int32_t)cell;
}

static void add_spot(Interest *interest, Spot spot) {
    Vec inside = arena_wrap(&interest->arena, spot.position);
    spot.cell = (uint32_t)(cell_along(&interest->up, inside.y) * interest->across.cells +
                           cell_along(&interest->across, inside.x));
    interest->cell_ends[spot.cell + 1]++;
    interest->largest_radius = max_i32(interest->largest_radius, spot.radius);
    interest->unsorted.items[interest->unsorted.count++] = spot;
}

static void add_body(Interest *interest, const Trail *trail, uint32_t index) {
    for (uint32_t first = 0; first < trail->count; first += SAMPLE_STRIDE) {
        Vec middle = trail_point(trail, min_u32(first + SAMPLE_STRIDE / 2, trail->count - 1));
        uint16_t points = (uint16_t)(first + SAMPLE_STRIDE + 1);
        add_spot(interest, (Spot){middle, interest->sample_radius, index, points, SPOT_BODY, 0});
    }
}

static void reserve(Interest *interest, const View *view) {
    uint32_t needed = view->creature_count + view->prop_count;
    for (uint32_t i = 0; i < view->snake_count; i++) {
        needed += view->snakes[i].trail.count / SAMPLE_STRIDE + 1;
    }
    Spots *lists[] = {&interest->unsorted, &interest->sorted};
    for (size_t i = 0; i < 2; i++) {
        lists[i]->items =
            memory_reserve(lists[i]->items, &lists[i]->capacity, needed, sizeof(Spot));
        lists[i]->count = 0;
    }
    uint32_t counts[] = {view->snake_count, view->creature_count, view->prop_count};
    for (SpotGroup group = 0; group < SPOT_GROUP_COUNT; group++) {
        Picks *picks = &interest->picks[group];
        picks->indices =
            memory_reserve(picks->indices, &picks->capacity, counts[group], sizeof(uint32_t));
    }
}

void interest_index(Interest *interest, const View *everything) {
    uint32_t cells = (uint32_t)(interest->across.cells * interest->up.cells);
    uint32_t *ends = memset(interest->cell_ends, 0, (cells + 1) * sizeof(uint32_t));
    interest->view = everything;
    interest->largest_radius = 0;
    reserve(interest, everything);
    for (uint32_t i = 0; i < everything->snake_count; i++) {
        add_body(interest, &everything->snakes[i].trail, i);
    }
    for (uint32_t i = 0; i < everything->creature_count; i++) {
        add_spot(interest, (Spot){everything->creatures[i].position, 0, i, 0, SPOT_CREATURE, 0});
    }
    for (uint32_t i = 0; i < everything->prop_count; i++) {
        const ViewProp *prop = &everything->props[i];
        add_spot(interest, (Spot){prop->position, prop->radius, i, 0, SPOT_PROP, 0});
    }

    /* A counting sort: each cell's entry runs from where the cell starts up to where it ends. */
    for (uint32_t cell = 0; cell < cells; cell++) {
        ends[cell + 1] += ends[cell];
    }
    for (uint32_t i = 0; i < interest->unsorted.count; i++) {
        const Spot *spot = &interest->unsorted.items[i];
        interest->sorted.items[ends[spot->cell]++] = *spot;
    }
}

static void pick(Picks *picks, uint32_t index, bool near) {
    picks->indices[near ? picks->near++ : picks->capacity - ++picks->fringe] = index;
}

static void notice_body(Interest *interest, const Spot *spot, bool near) {
    uint32_t *reach = &interest->snake_reach[spot->index];
    if (*reach == 0) {
        interest->snakes_seen[interest->seen_count++] = spot->index;
    }
    *reach = max_u32(*reach, near ? spot->points : 1);
}

static void scan_cell(Interest *interest, int32_t cell, Vec centre, Vec half) {
    uint32_t end = interest->cell_ends[cell];
    for (uint32_t i = cell > 0 ? interest->cell_ends[cell - 1] : 0; i < end; i++) {
        const Spot *spot = &interest->sorted.items[i];
        Vec offset = arena_delta(&interest->arena, centre, spot->position);
        Fixed outside =
            max_i32(abs_i32(offset.x) - half.x, abs_i32(offset.y) - half.y) - spot->radius;
        if (outside > FRINGE) {
            continue;
        }
        if (spot->group == SPOT_BODY) {
            notice_body(interest, spot, outside <= 0);
        } else {
            pick(&interest->picks[spot->group], spot->index, outside <= 0);
        }
    }
}

/* A run of cells along one axis, which in a wrapping arena may go on from the other end. */
typedef struct Span {
    int32_t first, count;
} Span;

static Span span_around(const Axis *axis, bool wraps, Fixed centre, Fixed reach) {
    if (!wraps) {
        int32_t first = cell_along(axis, (int64_t)centre - reach);
        return (Span){first, cell_along(axis, (int64_t)centre + reach) - first + 1};
    }
    int32_t count = (int32_t)(2 * (int64_t)reach * axis->scale >> 32) + 3;
    return (Span){cell_along(axis, arena_wrap_axis(centre - reach, axis->size)),
                  min_i32(count, axis->cells)};
}

static void scan(Interest *interest, Vec centre, Vec half) {
    Fixed beyond = FRINGE + interest->largest_radius;
    bool wraps = interest->arena.wraps;
    Span columns = span_around(&interest->across, wraps, centre.x, half.x + beyond);
    Span rows = span_around(&interest->up, wraps, centre.y, half.y + beyond);
    for (int32_t y = rows.first; y < rows.first + rows.count; y++) {
        int32_t row = y < interest->up.cells ? y : y - interest->up.cells;
        for (int32_t x = columns.first; x < columns.first + columns.count; x++) {
            int32_t column = x < interest->across.cells ? x : x - interest->across.cells;
            scan_cell(interest, row * interest->across.cells + column, centre, half);
        }
    }
}

static uint32_t picked(const Picks *picks, uint32_t i) {
    return picks->indices[i < picks->near ? i : picks->capacity - 1 - (i - picks->near)];
}

static inline const void *copy_picked(Picks *picks, const void *items, size_t size) {
    uint32_t count = picks->near + picks->fringe;
    picks->copies = memory_reserve(picks->copies, &picks->copy_capacity, count, size);
    for (uint32_t i = 0; i < count; i++) {
        memcpy((uint8_t *)picks->copies + i * size,
               (const uint8_t *)items + picked(picks, i) * size, size);
    }
    return picks->copies;
}

static void pick_snakes(Interest *interest, EntityId own) {
    Picks *picks = &interest->picks[SPOT_BODY];
    for (uint32_t i = 0; i < interest->seen_count; i++) {
        pick(picks, interest->snakes_seen[i], interest->snake_reach[interest->snakes_seen[i]] > 1);
    }
    for (uint32_t i = 0; i < interest->seen_count; i++) {
        uint32_t index = picked(picks, i);
        bool whole = interest->view->snakes[index].id == own;
        interest->points_needed[i] = whole ? TRAIL_POINTS_MAX : interest->snake_reach[index];
        interest->snake_reach[index] = 0;
    }
    interest->seen_count = 0;
}

void interest_select(Interest *interest, Vec centre, Fixed margin, SnapshotOffer *offer) {
    Picks *snakes = &interest->picks[SPOT_BODY];
    Picks *creatures = &interest->picks[SPOT_CREATURE];
    Picks *props = &interest->picks[SPOT_PROP];
    snakes->near = snakes->fringe = creatures->near = creatures->fringe = 0;
    props->near = props->fringe = 0;
    View *view = &offer->snapshot.view;
    scan(interest, centre, (Vec){FIXED(VIEW_WIDTH / 2) + margin, FIXED(VIEW_HEIGHT / 2) + margin});
    pick_snakes(interest, view->self.snake);

    view->snakes = copy_picked(snakes, interest->view->snakes, sizeof(ViewSnake));
    view->creatures = copy_picked(creatures, interest->view->creatures, sizeof(ViewCreature));
    view->props = copy_picked(props, interest->view->props, sizeof(ViewProp));
    view->snake_count = snakes->near + snakes->fringe;
    view->creature_count = creatures->near + creatures->fringe;
    view->prop_count = props->near + props->fringe;
    offer->fringe_snakes = snakes->fringe;
    offer->fringe_creatures = creatures->fringe;
    offer->fringe_props = props->fringe;
    offer->points_needed = interest->points_needed;
    offer->arena = interest->arena;
}
