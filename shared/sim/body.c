/* Piece n joins point n to the next newer one, and the newest piece ends at the head. */
#include "sim/body.h"

static Vec point_numbered(const World *world, const Body *body, uint32_t number) {
    return body->ring[number & (world->capacity.ring - 1)];
}

static uint32_t oldest_number(const Body *body) {
    return body->newest - body->count + 1;
}

/* A body's hash is the sum of these, so a point is added or dropped without reading the others. */
static uint64_t point_hash(const World *world, const Body *body, uint32_t number) {
    Vec point = point_numbered(world, body, number);
    return random_mix(((uint64_t)(uint32_t)point.x << 32 | (uint32_t)point.y) ^ random_mix(number));
}

static uint32_t run_item(const World *world, Seat seat, uint32_t number) {
    return (seat * body_ring_stride(world) + (number & (world->capacity.ring - 1))) / RUN_PIECES;
}

static bool starts_run(uint32_t number) {
    return number % RUN_PIECES == 0;
}

/* Files the run of a piece, from that piece on. An unfinished run has room for the head's piece. */
static void file_run(World *world, Seat seat, uint32_t first) {
    const Arena *arena = &world->motion.arena;
    const Body *body = &world->snakes[seat].body;
    Vec at = point_numbered(world, body, first);
    Vec low = at;
    Vec high = at;
    bool finished = false;
    for (uint32_t number = first; number != body->newest && !finished; number++) {
        at = vec_add(at, arena_delta(arena, at, point_numbered(world, body, number + 1)));
        low = (Vec){min_i32(low.x, at.x), min_i32(low.y, at.y)};
        high = (Vec){max_i32(high.x, at.x), max_i32(high.y, at.y)};
        finished = starts_run(number + 1);
    }
    Fixed margin = world->rules.body_radius + FIXED_ONE + (finished ? 0 : world->motion.spacing);
    Vec half = {(high.x - low.x) / 2, (high.y - low.y) / 2};
    grid_add(&world->bodies, run_item(world, seat, first), arena_wrap(arena, vec_add(low, half)),
             vec_add(half, (Vec){margin, margin}));
}

static bool opens_run(const Body *body, uint32_t number) {
    return starts_run(number) || number == oldest_number(body);
}

void body_restore(World *world, Seat seat) {
    Body *body = &world->snakes[seat].body;
    body->hash = 0;
    for (uint32_t back = 0; back < body->count; back++) {
        uint32_t number = body->newest - back;
        body->hash += point_hash(world, body, number);
        if (opens_run(body, number)) {
            file_run(world, seat, number);
        }
    }
}

void body_lay_straight(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    Body *body = &snake->body;
    body->count = motion_trail_points(&world->motion, snake->length);
    body->newest = body->count - 1;
    body->lay_phase = 0;
    for (uint32_t back = 0; back < body->count; back++) {
        Vec behind = vec_from_angle(snake->head.angle, (Fixed)back * world->motion.spacing);
        body->ring[body->newest - back] =
            arena_wrap(&world->motion.arena, vec_sub(snake->head.position, behind));
    }
    body_restore(world, seat);
}

static void lay_point(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    Body *body = &snake->body;
    uint32_t first = body->newest - min_u32(body->newest % RUN_PIECES, body->count - 1);
    body->newest++;
    body->count++;
    body->ring[body->newest & (world->capacity.ring - 1)] = snake->head.position;
    body->hash += point_hash(world, body, body->newest);

    grid_remove(&world->bodies, run_item(world, seat, first));
    file_run(world, seat, first);
    if (starts_run(body->newest)) {
        file_run(world, seat, body->newest);
    }
}

static void drop_oldest_point(World *world, Seat seat) {
    Body *body = &world->snakes[seat].body;
    uint32_t oldest = oldest_number(body);
    body->hash -= point_hash(world, body, oldest);
    body->count--;
    if (body->count == 0 || starts_run(oldest + 1)) {
        grid_remove(&world->bodies, run_item(world, seat, oldest));
    }
}

void body_prepare_to_follow(const World *world, Seat seat) {
    const Body *body = &world->snakes[seat].body;
    if (body->lay_phase + 1 == (uint32_t)world->motion.lay_ticks) {
        uint32_t mask = world->capacity.ring - 1;
        __builtin_prefetch(&body->ring[oldest_number(body) & mask]);
        __builtin_prefetch(&body->ring[body->newest & mask]);
        __builtin_prefetch(&world->bodies.items[run_item(world, seat, body->newest)]);
    }
}

void body_follow_head(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    snake->growth = max_i32(0, snake->growth - world->motion.step);
    if (++snake->body.lay_phase < (uint32_t)world->motion.lay_ticks) {
        return;
    }
    snake->body.lay_phase = 0;
    lay_point(world, seat);
    while (snake->body.count > motion_trail_points(&world->motion, body_length(snake))) {
        drop_oldest_point(world, seat);
    }
}

void body_remove(World *world, Seat seat) {
    Body *body = &world->snakes[seat].body;
    while (body->count > 0) {
        drop_oldest_point(world, seat);
    }
    *body = (Body){.ring = body->ring};
}

Trail body_trail(const World *world, Seat seat) {
    const Body *body = &world->snakes[seat].body;
    return (Trail){body->ring, world->capacity.ring - 1, body->newest, body->count};
}

/* A piece in the arena's coordinates, and the stretch of the body's length that it stands for. */
typedef struct Piece {
    Vec front, rear;
    Fixed front_at, rear_at;
} Piece;

static inline Piece piece_behind(const World *world, const Snake *snake, uint32_t back) {
    const Body *body = &snake->body;
    Fixed rear_at =
        (Fixed)body->lay_phase * world->motion.step + (Fixed)back * world->motion.spacing;
    uint32_t number = body->newest - back;
    return (Piece){.front =
                       back == 0 ? snake->head.position : point_numbered(world, body, number + 1),
                   .rear = point_numbered(world, body, number),
                   .front_at = back == 0 ? 0 : rear_at - world->motion.spacing,
                   .rear_at = rear_at};
}

/* The way from the piece's front to the place that is this far from the head. */
static inline Vec along_piece(const World *world, const Piece *piece, Fixed from_head) {
    Vec whole = arena_delta(&world->motion.arena, piece->front, piece->rear);
    if (from_head >= piece->rear_at) {
        return whole;
    }
    return vec_scale(whole, from_head - piece->front_at, piece->rear_at - piece->front_at);
}

Vec body_point_at(const World *world, Seat seat, Fixed from_head) {
    const Snake *snake = &world->snakes[seat];
    from_head = clamp_i32(from_head, 0, body_length(snake));
    Fixed past_newest = from_head - (Fixed)snake->body.lay_phase * world->motion.step;
    uint32_t back = past_newest < 0 ? 0 : 1 + (uint32_t)(past_newest / world->motion.spacing);
    Piece piece = piece_behind(world, snake, min_u32(back, snake->body.count - 1));
    return arena_wrap(&world->motion.arena,
                      vec_add(piece.front, along_piece(world, &piece, from_head)));
}

static Seat seat_of_run(const World *world, uint32_t item) {
    return (Seat)(item * RUN_PIECES / body_ring_stride(world));
}

/* From a place to the box of a run whose centre is this far off. */
static Fixed run_gap(const GridItem *run, Vec offset) {
    return max_i32(abs_i32(offset.x) - FIXED(run->half_width),
                   abs_i32(offset.y) - FIXED(run->half_height));
}

Fixed body_rival_gap(const World *world, Seat seat, Fixed reach) {
    Fixed gap = reach;
    for (GridWalk walk = grid_walk(&world->bodies, world->snakes[seat].head.position, reach);
         grid_next(&walk);) {
        if (seat_of_run(world, walk.item) != seat) {
            gap = min_i32(gap, run_gap(&world->bodies.items[walk.item], walk.offset));
        }
    }
    return gap;
}

/* Places in the run that hold no point of the body can only make the gap less. */
static Fixed gap_to_points(const Arena *arena, Vec from, const Vec run[RUN_PIECES]) {
    Fixed gap = INT32_MAX;
    for (uint32_t i = 0; i < RUN_PIECES; i++) {
        Vec offset = arena_delta(arena, from, run[i]);
        gap = min_i32(gap, max_i32(abs_i32(offset.x), abs_i32(offset.y)));
    }
    return gap;
}

/* It goes by the runs' boxes where it can: they are fewer than the points, and mostly cached. */
uint32_t body_points_clear_of_itself(const World *world, Seat seat, Fixed reach, uint32_t behind) {
    const Arena arena = world->motion.arena;
    const Body *body = &world->snakes[seat].body;
    const GridItem *runs = &world->bodies.items[run_item(world, seat, 0)];
    Vec newest = point_numbered(world, body, body->newest);
    Fixed stride = world->motion.spacing + FIXED_ONE;
    int64_t way = INT32_MAX; /* that the head must go before it is within reach */
    uint32_t end = body->count + RUN_PIECES - 1; /* the oldest run may have lost its first points */
    for (uint32_t back = body->newest % RUN_PIECES; back < end && way > 0; back += RUN_PIECES) {
        uint32_t slot = (body->newest - back) & (world->capacity.ring - 1);
        const GridItem *run = &runs[slot / RUN_PIECES];
        Fixed gap =
            run_gap(run, arena_delta(&arena, newest, run->centre)) + world->rules.body_radius;
        int64_t until_behind = ((int64_t)behind - back) * stride;
        if (gap <= reach && until_behind <= 0) {
            gap = gap_to_points(&arena, newest, &body->ring[slot]);
        }
        int64_t needed = gap - reach > until_behind ? gap - reach : until_behind;
        way = needed < way ? needed : way;
    }
    return way > 0 ? (uint32_t)(way - 1) / (uint32_t)stride + 1 : 0;
}

bool body_next_run(PieceWalk *walk) {
    while (grid_next(&walk->runs)) {
        walk->seat = seat_of_run(walk->world, walk->runs.item);
        if (walk->seat != walk->skipped) {
            walk->next = walk->runs.item * RUN_PIECES;
            walk->end = walk->next + RUN_PIECES;
            return true;
        }
    }
    return false;
}

/* Moves on to the next piece of the run whose rear end is near enough to be worth a closer look. */
static bool skip_far_pieces(PieceWalk *walk) {
    const World *world = walk->world;
    Fixed margin = world->rules.body_radius + world->motion.spacing + 2 * FIXED_ONE;
    Vec reach = vec_add(walk->runs.reach, (Vec){margin, margin});
    for (; walk->next != walk->end; walk->next++) {
        Vec offset = arena_delta(&world->motion.arena, walk->runs.centre, world->rings[walk->next]);
        if (max_i32(abs_i32(offset.x) - reach.x, abs_i32(offset.y) - reach.y) <= 0) {
            return true;
        }
    }
    return false;
}

static bool take_piece(PieceWalk *walk, uint32_t place) {
    const World *world = walk->world;
    const Snake *snake = &world->snakes[walk->seat];
    uint32_t slot = place - walk->seat * body_ring_stride(world);
    uint32_t back = (snake->body.newest - slot) & (world->capacity.ring - 1);
    if (back >= snake->body.count) {
        return false;
    }
    Piece piece = piece_behind(world, snake, back);
    if (piece.front_at >= body_length(snake)) {
        return false;
    }
    Vec a = arena_delta(&world->motion.arena, walk->runs.centre, piece.front);
    Vec b = vec_add(a, along_piece(world, &piece, body_length(snake)));
    walk->piece = (Capsule){a, b, world->rules.body_radius};
    walk->from_head = piece.front_at;
    return capsule_may_meet_box(&walk->piece, (Vec){0}, walk->runs.reach);
}

bool body_next_piece_of_run(PieceWalk *walk) {
    while (skip_far_pieces(walk)) {
        if (take_piece(walk, walk->next++)) {
            return true;
        }
    }
    return false;
}

bool body_next_piece(PieceWalk *walk) {
    do {
        if (body_next_piece_of_run(walk)) {
            return true;
        }
    } while (body_next_run(walk));
    return false;
}
