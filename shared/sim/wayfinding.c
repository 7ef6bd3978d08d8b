/* A breadth-first search over a small map that is drawn round the creature each time. */
#include "sim/wayfinding.h"

#include "sim/creatures.h"

enum {
    CELL = FIXED(24),
    MAP_RADIUS = 22,
    MAP_SIDE = 2 * MAP_RADIUS + 1,
    MAP_CELLS = MAP_SIDE * MAP_SIDE,
    START = MAP_CELLS / 2,
    /* With this margin, a line through open cells clears whatever closed the others. */
    MARGIN = CELL * 2 / 3,
    /* A goal may lie on a body, so getting this near is arriving. */
    ARRIVAL = 2 * CELL
};

typedef struct Map {
    bool closed[MAP_CELLS];
    bool seen[MAP_CELLS];
    int16_t came_from[MAP_CELLS];
    int16_t queue[MAP_CELLS];
    int queued;
} Map;

static Vec centre_of(int cell) {
    return (Vec){(cell % MAP_SIDE - MAP_RADIUS) * CELL, (cell / MAP_SIDE - MAP_RADIUS) * CELL};
}

static int line_at(Fixed coordinate) {
    return clamp_i32((int32_t)divide_rounded(coordinate, CELL), -MAP_RADIUS, MAP_RADIUS) +
           MAP_RADIUS;
}

static bool is_on_edge(int cell) {
    Vec centre = centre_of(cell);
    return max_i32(abs_i32(centre.x), abs_i32(centre.y)) == MAP_RADIUS * CELL;
}

static void close_cells_under(Map *map, const Capsule *blocker, Fixed clearance) {
    Fixed reach = blocker->radius + clearance;
    int left = line_at(min_i32(blocker->a.x, blocker->b.x) - reach);
    int right = line_at(max_i32(blocker->a.x, blocker->b.x) + reach);
    int bottom = line_at(min_i32(blocker->a.y, blocker->b.y) - reach);
    int top = line_at(max_i32(blocker->a.y, blocker->b.y) + reach);
    for (int row = bottom; row <= top; row++) {
        for (int cell = row * MAP_SIDE + left; cell <= row * MAP_SIDE + right; cell++) {
            map->closed[cell] = map->closed[cell] ||
                                segment_distance_squared(blocker->a, blocker->b, centre_of(cell)) <
                                    fixed_squared(reach);
        }
    }
}

static void enqueue(Map *map, int cell, int from) {
    if (!map->seen[cell] && !map->closed[cell]) {
        map->seen[cell] = true;
        map->came_from[cell] = (int16_t)from;
        map->queue[map->queued++] = (int16_t)cell;
    }
}

/* The cell to make for. Beyond the map all ground is taken to be open, so any edge leads on. */
static int search(Map *map, Vec goal) {
    static const int neighbours[] = {1, -1, MAP_SIDE, -MAP_SIDE};
    bool beyond = max_i32(abs_i32(goal.x), abs_i32(goal.y)) >= MAP_RADIUS * CELL;
    int best = START;
    int64_t best_distance = INT64_MAX;
    map->closed[START] = false;
    enqueue(map, START, START);
    for (int next = 0; next < map->queued && best_distance > fixed_squared(ARRIVAL); next++) {
        int cell = map->queue[next];
        int64_t distance = vec_length_squared(vec_sub(goal, centre_of(cell)));
        if (distance < best_distance && (!beyond || is_on_edge(cell))) {
            best = cell;
            best_distance = distance;
        }
        for (int i = 0; i < 4 && !is_on_edge(cell); i++) {
            enqueue(map, cell + neighbours[i], cell);
        }
    }
    return best;
}

static bool is_in_sight(const Map *map, int cell) {
    Vec target = centre_of(cell);
    int32_t samples = 2 * max_i32(abs_i32(target.x), abs_i32(target.y)) / CELL;
    for (int32_t i = 1; i < samples; i++) {
        Vec point = vec_scale(target, i, samples);
        if (map->closed[line_at(point.y) * MAP_SIDE + line_at(point.x)]) {
            return false;
        }
    }
    return true;
}

static bool is_way_open(World *world, Vec from, Vec goal) {
    Fixed length = clamp_i32(vec_length(goal) - ARRIVAL, 0, MAP_RADIUS * CELL);
    /* Thinner than the creature, which may already be touching something beside it. */
    Capsule way = {{0}, vec_with_length(goal, length), world->rules.mouse_radius / 2};
    Vec half = vec_scale(way.b, 1, 2);
    uint32_t count = creature_gather_blockers(world, from, length);
    for (uint32_t i = 0; i < min_u32(count, BLOCKERS_MAX); i++) {
        const Capsule *blocker = &world->blockers[i];
        if (capsule_may_meet_box(blocker, half, reach_of(half, way.radius + 1)) &&
            capsules_overlap(&way, blocker)) {
            return false;
        }
    }
    return true;
}

bool wayfinding_detour(World *world, Vec from, Vec goal, Vec *waypoint) {
    if (is_way_open(world, from, goal)) {
        return false;
    }
    uint32_t count = creature_gather_blockers(world, from, MAP_RADIUS * CELL);
    if (count > BLOCKERS_MAX) {
        return false;
    }
    Map map = {0};
    for (uint32_t i = 0; i < count; i++) {
        close_cells_under(&map, &world->blockers[i], world->rules.mouse_radius + MARGIN);
    }
    /* The last cell of the path that is in plain sight gives a straight way, not a staircase. */
    int cell = search(&map, goal);
    while (!is_in_sight(&map, cell)) {
        cell = map.came_from[cell];
    }
    *waypoint = centre_of(cell);
    return cell != START;
}
