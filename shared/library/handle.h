/* What the library's files share: the world behind a handle, what it may see, and its refusals. */
#pragma once

#include <ratsnake.h>

#include "sim/world.h"

/* A whole world, or one seat's view of one. */
struct RatsnakeWorld {
    World *world;

    /* For a view. */
    RatsnakeWorld *whole; /* which owns it; NULL for a whole world */
    Seat viewer;

    /* For a whole world. */
    Command *commands;
    size_t command_capacity;
    RatsnakeWorld *views; /* by seat, made when the first is asked for */
    const View *screen;   /* a world keeps one screen at a time, and this is `screen_seat`'s */
    Seat screen_seat;     /* SEAT_NONE if nobody has looked since the last step */
};

/* Says why a call failed, if the caller wants to know. Returns false. */
__attribute__((format(printf, 2, 3))) bool handle_refuse(RatsnakeError *error, const char *format,
                                                         ...);

/* Whether the handle, which may be NULL, has that seat and may look through its eyes. */
bool handle_check_seat(const RatsnakeWorld *handle, int32_t seat, RatsnakeError *error);

/* What a handle may see: everything for a whole world, one screen for a seat's view, and nothing
   for NULL. It lasts until the next step, or until another seat looks. */
const View *handle_view(RatsnakeWorld *handle);

/* What is on the screen of a seat that is taken. It lasts as long. */
const View *handle_view_of_seat(RatsnakeWorld *handle, Seat seat);

/* Counts only the events that the handle may see. NULL past the last. */
const Event *handle_event(const RatsnakeWorld *handle, size_t index);

static inline bool is_whole_world(const RatsnakeWorld *handle) {
    return handle != NULL && handle->whole == NULL;
}

static inline bool is_seat(const RatsnakeWorld *handle, int32_t seat) {
    return seat >= 0 && (uint32_t)seat < rules_seats(world_rules(handle->world));
}

static inline bool knows_all_of(const RatsnakeWorld *handle, int32_t seat) {
    return is_whole_world(handle) || seat == handle->viewer;
}

/* Halves round away from zero. The value must be within the range of the result. */
static inline int64_t round_to_whole(double value) {
    return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* Exact, so that an angle that comes back in a command is the same one. */
static inline double degrees_of(Angle angle) {
    return (double)angle_offset(0, angle) * 360 / ANGLE_FULL;
}
