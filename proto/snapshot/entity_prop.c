/* A prop is described once. All that can change is whether it is still only announced. */
#include "proto/snapshot/entity.h"

enum { PROP_GRAIN = GRAIN_HALF, HEADSTONE_WEIGHT = 16 };

void prop_wire_round(void *entity, const void *offered, Tick tick) {
    (void)tick;
    ViewProp *prop = entity;
    *prop = *(const ViewProp *)offered;
    prop->position = grain_round_vec(prop->position, PROP_GRAIN);
    prop->radius = grain_round(prop->radius, PROP_GRAIN);
}

Fate prop_wire_compare(const void *entity, const void *baseline) {
    const ViewProp *prop = entity;
    const ViewProp *base = baseline;
    if (prop->kind != base->kind || prop->radius != base->radius || prop->cause != base->cause ||
        prop->player != base->player || !vec_equal(prop->position, base->position)) {
        return FATE_GONE;
    }
    return prop->announced == base->announced ? FATE_SAME : FATE_UPDATED;
}

void prop_wire_carry(void *entity, const void *base, Tick tick) {
    (void)tick;
    *(ViewProp *)entity = *(const ViewProp *)base;
}

void prop_wire_update(Coding *coding, void *entity, const void *base) {
    (void)base;
    ViewProp *prop = entity;
    prop->announced = stream_flag(&coding->stream, prop->announced);
}

void prop_wire_new(Coding *coding, void *entity) {
    BitStream *stream = &coding->stream;
    ViewProp *prop = entity;
    stream_unsigned(stream, &prop->id, ID_ORDER);
    code_word(stream, &prop->kind, 2);
    code_vec(stream, &prop->position, (Vec){0}, PROP_GRAIN, POSITION_ORDER);
    code_fixed(stream, &prop->radius, 0, PROP_GRAIN, 6);
    stream_require(stream, prop->radius >= 0);
    prop->announced = stream_flag(stream, prop->announced);
    stream_unsigned(stream, &prop->player, 3);
    code_word(stream, &prop->cause, 1);
}

int64_t prop_wire_remoteness(const void *entity, const Arena *arena, Vec centre) {
    const ViewProp *prop = entity;
    Fixed distance = vec_length(arena_delta(arena, centre, prop->position));
    if (prop->kind == PROP_HEADSTONE) {
        return (int64_t)distance * HEADSTONE_WEIGHT;
    }
    return max_i32(distance - prop->radius, 0);
}
