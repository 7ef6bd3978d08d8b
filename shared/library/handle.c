#include "library/handle.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool handle_refuse(RatsnakeError *error, const char *format, ...) {
    if (error != NULL) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool handle_check_seat(const RatsnakeWorld *handle, int32_t seat, RatsnakeError *error) {
    if (handle == NULL) {
        return handle_refuse(error, "the world is NULL");
    }
    if (!is_seat(handle, seat)) {
        return handle_refuse(error, "there is no seat %d: this world has seats 0 to %d", (int)seat,
                             (int)rules_seats(world_rules(handle->world)) - 1);
    }
    if (!knows_all_of(handle, seat)) {
        return handle_refuse(error, "this is the view of seat %d, which cannot see for seat %d",
                             (int)handle->viewer, (int)seat);
    }
    return true;
}

/* Views. */

static const View NOTHING = {0};

RatsnakeWorld *ratsnake_view(RatsnakeWorld *world, int32_t seat, RatsnakeError *error) {
    if (!handle_check_seat(world, seat, error)) {
        return NULL;
    }
    if (!is_whole_world(world)) {
        return world;
    }
    if (world->views == NULL) {
        world->views = calloc(rules_seats(world_rules(world->world)), sizeof *world->views);
    }
    if (world->views == NULL) {
        handle_refuse(error, "there is not enough memory");
        return NULL;
    }
    world->views[seat] =
        (RatsnakeWorld){.world = world->world, .whole = world, .viewer = (Seat)seat};
    return &world->views[seat];
}

/* Callers ask for one thing at a time, so the screen is kept from one call to the next. */
const View *handle_view_of_seat(RatsnakeWorld *handle, Seat seat) {
    RatsnakeWorld *whole = is_whole_world(handle) ? handle : handle->whole;
    if (whole->screen_seat != seat) {
        whole->screen = world_view_from(whole->world, seat);
        whole->screen_seat = seat;
    }
    return whole->screen;
}

const View *handle_view(RatsnakeWorld *handle) {
    if (is_whole_world(handle)) {
        return world_view_all(handle->world);
    }
    bool is_seated = handle != NULL && world_standing(handle->world, handle->viewer).player != 0;
    return is_seated ? handle_view_of_seat(handle, handle->viewer) : &NOTHING;
}

static bool is_witnessed(const World *world, Seat viewer, const Event *event) {
    if (event->type == EVENT_WAVE || event->type == EVENT_ROUND_OVER || event->seat == viewer ||
        event->other_seat == viewer) {
        return true;
    }
    Standing self = world_standing(world, viewer);
    Arena arena = rules_arena(world_rules(world));
    Vec offset = arena_delta(&arena, self.position, event->position);
    return self.player != 0 && abs_i32(offset.x) <= FIXED(VIEW_WIDTH / 2) &&
           abs_i32(offset.y) <= FIXED(VIEW_HEIGHT / 2);
}

const Event *handle_event(const RatsnakeWorld *handle, size_t index) {
    Events events = handle != NULL ? world_events(handle->world) : (Events){0};
    if (is_whole_world(handle)) {
        return index < events.count ? &events.items[index] : NULL;
    }
    for (uint32_t i = 0; i < events.count; i++) {
        if (is_witnessed(handle->world, handle->viewer, &events.items[i]) && index-- == 0) {
            return &events.items[i];
        }
    }
    return NULL;
}
