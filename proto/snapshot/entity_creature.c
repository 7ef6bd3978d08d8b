/* A creature is expected to keep its course, so one that pauses or walks costs a few bits. */
#include "proto/snapshot/entity.h"

enum {
    PLACE_GRAIN = GRAIN_QUARTER,
    VELOCITY_GRAIN = GRAIN_EIGHTH,
    IMPLIED_ERROR_MAX = FIXED_ONE / 2,
};

static int32_t age_of(const ViewCreature *base, Tick tick) {
    return clamp_i32(tick_since(tick, base->tick), 1, UINT16_MAX);
}

/* Where it is if its velocity changed evenly from the base's to this one. */
static Vec expected_position(const ViewCreature *base, Vec velocity, Tick tick) {
    int64_t age = age_of(base, tick);
    int64_t x = base->position.x + ((int64_t)base->velocity.x + velocity.x) * age / 2;
    int64_t y = base->position.y + ((int64_t)base->velocity.y + velocity.y) * age / 2;
    return (Vec){grain_round(x, PLACE_GRAIN), grain_round(y, PLACE_GRAIN)};
}

static bool keeps_course(const ViewCreature *creature, const ViewCreature *base) {
    return creature->state == base->state && vec_equal(creature->velocity, base->velocity);
}

void creature_wire_round(void *entity, const void *offered, Tick tick) {
    ViewCreature *creature = entity;
    *creature = *(const ViewCreature *)offered;
    creature->tick = tick;
    creature->position = grain_round_vec(creature->position, PLACE_GRAIN);
    creature->velocity = grain_round_vec(creature->velocity, VELOCITY_GRAIN);
    creature->speed = grain_round(creature->speed, GRAIN_WHOLE);
    creature->run_speed = grain_round(creature->run_speed, GRAIN_WHOLE);
}

Fate creature_wire_compare(const void *entity, const void *baseline) {
    const ViewCreature *creature = entity;
    const ViewCreature *base = baseline;
    if (creature->kind != base->kind || creature->speed != base->speed ||
        creature->run_speed != base->run_speed) {
        return FATE_GONE;
    }

    /* Whether it has moved as expected cannot be guessed, so this is written without branches. */
    Vec expected = expected_position(base, base->velocity, creature->tick);
    int32_t differences = (creature->state ^ base->state) |
                          (creature->velocity.x ^ base->velocity.x) |
                          (creature->velocity.y ^ base->velocity.y) |
                          (creature->position.x ^ expected.x) | (creature->position.y ^ expected.y);
    return differences == 0 ? FATE_SAME : FATE_UPDATED;
}

void creature_wire_carry(void *entity, const void *baseline, Tick tick) {
    ViewCreature *creature = entity;
    const ViewCreature *base = baseline;
    *creature = *base;
    creature->position = expected_position(base, base->velocity, tick);
    creature->tick = tick;
}

static Vec implied_velocity(const ViewCreature *base, Vec position, Tick tick) {
    int32_t age = age_of(base, tick);
    Vec moved = vec_sub(position, base->position);
    return grain_round_vec((Vec){moved.x / age, moved.y / age}, VELOCITY_GRAIN);
}

/* A fleeing creature aims afresh on every tick, so its exact velocity is not worth its bits. */
static bool position_implies_velocity(const ViewCreature *creature, const ViewCreature *base) {
    if (creature->state != CREATURE_FLEE || base->state != CREATURE_FLEE) {
        return false;
    }
    Vec implied = implied_velocity(base, creature->position, creature->tick);
    return abs_i32(implied.x - creature->velocity.x) <= IMPLIED_ERROR_MAX &&
           abs_i32(implied.y - creature->velocity.y) <= IMPLIED_ERROR_MAX;
}

static void code_new_course(BitStream *stream, ViewCreature *creature, const ViewCreature *base) {
    if (stream_flag(stream, creature->state != base->state)) {
        code_word(stream, &creature->state, 1);
    }
    bool stopped = creature->state == CREATURE_PAUSE;
    code_vec(stream, &creature->velocity, stopped ? (Vec){0} : base->velocity, VELOCITY_GRAIN,
             stopped ? 0 : 2);
    Vec expected = expected_position(base, creature->velocity, creature->tick);
    code_vec(stream, &creature->position, expected, PLACE_GRAIN, 1);
}

void creature_wire_update(Coding *coding, void *entity, const void *baseline) {
    BitStream *stream = &coding->stream;
    ViewCreature *creature = entity;
    const ViewCreature *base = baseline;
    creature->tick = coding->tick;
    Vec straight_on = expected_position(base, base->velocity, creature->tick);
    if (stream_flag(stream, keeps_course(creature, base))) {
        code_vec(stream, &creature->position, straight_on, PLACE_GRAIN, 0);
    } else if (stream_flag(stream, !stream_is_reading(stream) &&
                                       position_implies_velocity(creature, base))) {
        code_vec(stream, &creature->position, straight_on, PLACE_GRAIN, 2);
        creature->velocity = implied_velocity(base, creature->position, creature->tick);
    } else {
        code_new_course(stream, creature, base);
    }
}

void creature_wire_new(Coding *coding, void *entity) {
    BitStream *stream = &coding->stream;
    ViewCreature *creature = entity;
    creature->tick = coding->tick;
    stream_unsigned(stream, &creature->id, ID_ORDER);
    code_word(stream, &creature->kind, 0);
    code_word(stream, &creature->state, 1);
    code_size(stream, &creature->speed, 0, 7);
    code_size(stream, &creature->run_speed, creature->speed, 7);
    code_vec(stream, &creature->position, (Vec){0}, PLACE_GRAIN, POSITION_ORDER);
    code_vec(stream, &creature->velocity, (Vec){0}, VELOCITY_GRAIN, 1);
}

int64_t creature_wire_remoteness(const void *entity, const Arena *arena, Vec centre) {
    const ViewCreature *creature = entity;
    return 2 * (int64_t)vec_length(arena_delta(arena, centre, creature->position));
}
