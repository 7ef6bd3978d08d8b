/* What the library's files share: the world behind the handle, and numbers in and out. */
#pragma once

#include <ratsnake.h>

#include "sim/world.h"

struct RatsnakeWorld {
    World *world;
    Events events;
    Command *commands;
    size_t command_capacity;
};

/* Halves round away from zero. The value must be within the range of the result. */
static inline int64_t round_to_whole(double value) {
    return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

static inline bool is_seat(const RatsnakeWorld *handle, int32_t seat) {
    return seat >= 0 && (uint32_t)seat < rules_seats(world_rules(handle->world));
}
