/* A point of a body never moves, so a snake costs only the points that the receiver lacks. */
#include "base/memory.h"
#include "proto/snapshot/entity.h"

enum { BODY_GRAIN = GRAIN_HALF, ANGLE_SHIFT = 8, TURN_SHIFT = 7, REMOTENESS_STRIDE = 4 };

/* Two neighbouring points of a trail, from which the one beyond `last` is expected. */
typedef struct Stride {
    Vec before, last;
} Stride;

static Vec point_numbered(const Trail *trail, uint32_t number) {
    return grain_round_vec(trail->ring[number & trail->mask], BODY_GRAIN);
}

/* So many quarter strides beyond the last point. */
static Vec extend(Stride stride, uint32_t quarters) {
    int64_t x = stride.last.x + ((int64_t)stride.last.x - stride.before.x) * quarters / 4;
    int64_t y = stride.last.y + ((int64_t)stride.last.y - stride.before.y) * quarters / 4;
    return (Vec){grain_round(x, BODY_GRAIN), grain_round(y, BODY_GRAIN)};
}

static Vec code_point(Coding *coding, const Trail *trail, uint32_t number, Vec expected,
                      uint32_t order) {
    StagedPoints *staged = coding->staged;
    Vec point = staged == NULL ? point_numbered(trail, number) : expected;
    code_vec(&coding->stream, &point, expected, BODY_GRAIN, order);
    if (staged != NULL) {
        staged->items = memory_reserve(staged->items, &staged->capacity, staged->count + 1,
                                       sizeof(StagedPoint));
        staged->items[staged->count++] = (StagedPoint){staged->snake, number, point};
    }
    return point;
}

/* The `count` points that follow point `from`: newer ones if `direction` is 1, older if -1. */
static Stride code_run(Coding *coding, const Trail *trail, Stride stride, uint32_t from,
                       int32_t direction, uint32_t count) {
    for (uint32_t i = 0; i < count && (coding->staged == NULL || stream_ok(&coding->stream)); i++) {
        from += (uint32_t)direction;
        stride = (Stride){stride.last, code_point(coding, trail, from, extend(stride, 4), 1)};
    }
    return stride;
}

static Stride stride_ending_at(const Trail *trail, uint32_t number, int32_t direction) {
    return (Stride){point_numbered(trail, number - (uint32_t)direction),
                    point_numbered(trail, number)};
}

static bool is_legal_count(BitStream *stream, uint32_t count) {
    bool legal = count >= 2 && count <= TRAIL_POINTS_MAX;
    stream_require(stream, legal);
    return legal;
}

/* Returns the stride that leads to the head. */
static Stride code_trail_update(Coding *coding, Trail *trail, const Trail *base, uint32_t age) {
    BitStream *stream = &coding->stream;
    uint32_t added = trail->newest - base->newest;
    stream_delta(stream, &added, (age + 3) / 4, 0);
    uint32_t known = base->count + added;
    if (stream_flag(stream, trail->count != base->count)) {
        stream_delta(stream, &trail->count, known, 0);
    }
    stream_require(stream, added <= trail->count - 2);
    if (!is_legal_count(stream, trail->count)) {
        return (Stride){0};
    }
    trail->newest = base->newest + added;
    Stride front = stride_ending_at(trail, base->newest, 1);
    front = code_run(coding, trail, front, base->newest, 1, added);
    if (trail->count > known) {
        uint32_t oldest = base->newest - (base->count - 1);
        code_run(coding, trail, stride_ending_at(trail, oldest, -1), oldest, -1,
                 trail->count - known);
    }
    return front;
}

static Stride code_new_trail(Coding *coding, Trail *trail) {
    stream_unsigned(&coding->stream, &trail->newest, 8);
    stream_unsigned(&coding->stream, &trail->count, 4);
    if (!is_legal_count(&coding->stream, trail->count)) {
        return (Stride){0};
    }
    Vec newest = code_point(coding, trail, trail->newest, (Vec){0}, POSITION_ORDER);
    Vec second = code_point(coding, trail, trail->newest - 1, newest, 5);
    code_run(coding, trail, (Stride){newest, second}, trail->newest - 1, -1, trail->count - 2);
    return (Stride){second, newest};
}

/* How far the head has gone toward its next point, in quarter strides. */
static uint32_t quarters_ahead(Vec head, Stride front) {
    Vec stride = vec_sub(front.last, front.before);
    int64_t whole = vec_length_squared(stride) / 8;
    int64_t along = vec_dot(vec_sub(head, front.last), stride);
    return (uint32_t)(along > whole) + (along > 3 * whole) + (along > 5 * whole);
}

static void code_head_position(BitStream *stream, Vec *head, Stride front) {
    uint32_t quarters = stream_is_reading(stream) ? 0 : quarters_ahead(*head, front);
    stream_bits(stream, &quarters, 2);
    code_vec(stream, head, extend(front, quarters), BODY_GRAIN, 0);
}

/* The turn is expected to be as it was, and to have changed evenly if not. */
static void code_heading(BitStream *stream, ViewSnake *snake, const ViewSnake *base, uint32_t age) {
    code_fixed(stream, &snake->turn, base->turn, TURN_SHIFT, 0);
    stream_require(stream, abs_i32(snake->turn) <= ANGLE_HALF);
    int64_t turned = ((int64_t)base->turn + snake->turn) * min_u32(age, UINT8_MAX) / 2;
    Angle expected = angle_add(base->head.angle, grain_round(turned, ANGLE_SHIFT));
    int32_t offset = angle_offset(expected, snake->head.angle);
    code_fixed(stream, &offset, 0, ANGLE_SHIFT, age > 4 ? 2 : 0);
    snake->head.angle = angle_add(expected, offset);
}

static bool details_differ(const ViewSnake *snake, const ViewSnake *base) {
    return snake->length != base->length || snake->growth != base->growth ||
           snake->meals != base->meals || snake->shielded != base->shielded;
}

static void code_details(BitStream *stream, ViewSnake *snake, const ViewSnake *base) {
    code_size(stream, &snake->length, base->length, 0);
    code_size(stream, &snake->growth, 0, 5);
    stream_delta(stream, &snake->meals, base->meals, 0);
    snake->shielded = stream_flag(stream, snake->shielded);
}

void snake_wire_update(Coding *coding, void *entity, const void *baseline) {
    ViewSnake *snake = entity;
    const ViewSnake *base = baseline;
    uint32_t age = coding->tick - base->tick;
    snake->tick = coding->tick;
    Stride front = code_trail_update(coding, &snake->trail, &base->trail, age);
    code_head_position(&coding->stream, &snake->head.position, front);
    code_heading(&coding->stream, snake, base, age);
    if (stream_flag(&coding->stream, details_differ(snake, base))) {
        code_details(&coding->stream, snake, base);
    }
}

void snake_wire_new(Coding *coding, void *entity) {
    ViewSnake *snake = entity;
    snake->tick = coding->tick;
    stream_unsigned(&coding->stream, &snake->id, ID_ORDER);
    stream_unsigned(&coding->stream, &snake->player, 5);
    Stride front = code_new_trail(coding, &snake->trail);
    code_head_position(&coding->stream, &snake->head.position, front);
    code_heading(&coding->stream, snake, &(ViewSnake){0}, 0);
    code_details(&coding->stream, snake, &(ViewSnake){0});
}

/* The trail's points are rounded as they are read from the world's ring. */
void snake_wire_round(void *entity, const void *offered, Tick tick) {
    ViewSnake *snake = entity;
    *snake = *(const ViewSnake *)offered;
    snake->tick = tick;
    snake->head.position = grain_round_vec(snake->head.position, BODY_GRAIN);
    snake->head.angle = (Angle)grain_round(snake->head.angle, ANGLE_SHIFT);
    snake->turn = grain_round(snake->turn, TURN_SHIFT);
    snake->length = grain_round(snake->length, GRAIN_WHOLE);
    snake->growth = grain_round(snake->growth, GRAIN_WHOLE);
    snake->trail.count = min_u32(snake->trail.count, TRAIL_POINTS_MAX);
}

Fate snake_wire_compare(const void *entity, const void *baseline) {
    const ViewSnake *snake = entity;
    const ViewSnake *base = baseline;
    bool trails_join = snake->trail.newest - base->trail.newest <= snake->trail.count - 2;
    return trails_join && snake->player == base->player ? FATE_UPDATED : FATE_GONE;
}

int64_t snake_wire_remoteness(const void *entity, const Arena *arena, Vec centre) {
    const ViewSnake *snake = entity;
    int64_t nearest = arena_distance_squared(arena, centre, snake->head.position);
    for (uint32_t back = 0; back < snake->trail.count; back += REMOTENESS_STRIDE) {
        int64_t distance = arena_distance_squared(arena, centre, trail_point(&snake->trail, back));
        nearest = distance < nearest ? distance : nearest;
    }
    return square_root((uint64_t)nearest);
}
