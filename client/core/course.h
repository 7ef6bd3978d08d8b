/* Where something is expected to be, tick by tick, from the last time that it was seen. */
#pragma once

#include "client/core/instant.h"
#include "sim/motion.h"

/* Nothing is carried further than this past what is known: it stops, and waits for news. */
enum { COURSE_TICKS_MAX = 60 };

typedef struct Course {
    Tick first_tick;
    uint32_t count; /* poses[0] is what was seen */
    Pose poses[COURSE_TICKS_MAX + 1];
} Course;

static inline void course_start(Course *course, Tick tick, Pose pose) {
    course->first_tick = tick;
    course->count = 1;
    course->poses[0] = pose;
}

static inline Tick course_last_tick(const Course *course) {
    return course->first_tick + course->count - 1;
}

static inline Pose course_last(const Course *course) {
    return course->poses[course->count - 1];
}

/* Whether it ends before that tick, and has room for another pose. */
static inline bool course_falls_short(const Course *course, Tick tick) {
    return course->count <= COURSE_TICKS_MAX && tick_since(tick, course_last_tick(course)) > 0;
}

static inline void course_append(Course *course, Pose pose) {
    course->poses[course->count++] = pose;
}

/* Outside the course, the pose at its nearer end. */
static inline Pose course_at_tick(const Course *course, Tick tick) {
    int32_t index = tick_since(tick, course->first_tick);
    return course->poses[clamp_i32(index, 0, (int32_t)course->count - 1)];
}
