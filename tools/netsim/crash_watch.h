/* Holds the crashes that one player was shown against those that happened. */
#pragma once

#include "client/core/point.h"
#include "sim/world.h"
#include "tools/netsim/tally.h"

typedef struct CrashWatch CrashWatch;

CrashWatch *crash_watch_create(Tally *tally);
void crash_watch_destroy(CrashWatch *watch);

/* What begins while `counting` is false is not counted, but can still settle what came before. */
void crash_watch_step(CrashWatch *watch, Tick tick, World *world, Seat seat, Events events,
                      bool counting);

/* The scene must have an own snake. */
void crash_watch_frame(CrashWatch *watch, const Scene *scene, bool counting);

/* Settles what is still open. Call it once, at the end. */
void crash_watch_finish(CrashWatch *watch);

/* The short way, since whoever draws a wrapping arena repeats each thing beyond the seams. */
static inline Point scene_offset(const Scene *scene, Point from, Point to) {
    Point way = point_minus(to, from);
    Point size = scene->arena_size;
    if (scene->wraps && (fabsf(way.x) > size.x / 2 || fabsf(way.y) > size.y / 2)) {
        return (Point){remainderf(way.x, size.x), remainderf(way.y, size.y)};
    }
    return way;
}
