#include "client/core/mover.h"

/* An error falls to about a third in this many ticks. */
#define SMOOTHING_TICKS 2.0F

/* Sliding further than this would look worse than a jump. */
#define ERROR_MAX 200.0F

/* A time that runs faster than this has jumped. */
#define PACE_MAX 2.5F

const Sighting *mover_sighting(const Mover *mover, uint32_t back) {
    uint32_t kept = min_u32(mover->sighting_count, SIGHTINGS_MAX);
    return &mover->sightings[(mover->sighting_count - 1 - min_u32(back, kept - 1)) % SIGHTINGS_MAX];
}

bool mover_add_sighting(Mover *mover, Sighting sighting) {
    if (mover->sighting_count > 0 &&
        tick_since(sighting.tick, mover_sighting(mover, 0)->tick) <= 0) {
        return false;
    }
    mover->sightings[mover->sighting_count++ % SIGHTINGS_MAX] = sighting;
    return true;
}

SightingSpan mover_span(const Mover *mover, Instant time) {
    const Sighting *after = mover_sighting(mover, 0);
    if (tick_since(time.tick, after->tick) >= 0) {
        return (SightingSpan){after, after, 0};
    }
    for (uint32_t back = 1; back < min_u32(mover->sighting_count, SIGHTINGS_MAX); back++) {
        const Sighting *before = mover_sighting(mover, back);
        if (tick_since(time.tick, before->tick) >= 0) {
            float gap = (float)tick_since(after->tick, before->tick);
            float share = instant_since_tick(time, before->tick) / gap;
            return (SightingSpan){before, after, clamp_float(share, 0, 1)};
        }
        after = before;
    }
    return (SightingSpan){after, after, 0};
}

static Pose pose_between(const Arena *arena, Pose from, Pose to, float share) {
    Point way = point_between(arena, from.position, to.position);
    int32_t turn = (int32_t)((float)angle_offset(from.angle, to.angle) * share);
    return (Pose){vec_moved(arena, from.position, point_times(way, share)),
                  angle_add(from.angle, turn)};
}

static Pose pose_at(const Mover *mover, const Arena *arena, const Course *course, Instant time) {
    if (course != NULL && tick_since(time.tick, course->first_tick) >= 0) {
        return pose_between(arena, course_at_tick(course, time.tick),
                            course_at_tick(course, time.tick + 1), time.fraction);
    }
    SightingSpan span = mover_span(mover, time);
    return pose_between(arena, span.before->pose, span.after->pose, span.share);
}

/* Compares what the last frame guessed with what is now believed of that frame. */
static void absorb_error(Mover *mover, const Arena *arena, const Course *course, Instant time,
                         float elapsed) {
    float advance = instant_since(time, mover->time);
    bool steady = advance >= 0 && advance <= PACE_MAX * elapsed;
    Instant then = steady ? mover->time : instant_add(time, -elapsed);
    Pose was = steady && !mover->guessed ? mover->exact : pose_at(mover, arena, course, then);
    Point moved = point_between(arena, was.position, mover->exact.position);
    float turned = (float)angle_offset(was.angle, mover->shown.angle);
    float kept = expf(-elapsed / SMOOTHING_TICKS);
    mover->error = point_times(point_plus(mover->error, moved), kept);
    mover->angle_error = turned * kept;
    float size = point_norm(mover->error);
    if (size > ERROR_MAX || size < 1.0F / FIXED_ONE) {
        mover->error = (Point){0, 0};
    }
}

void mover_advance(Mover *mover, const Arena *arena, const Course *course, Instant time,
                   float elapsed) {
    if (mover->drawn) {
        absorb_error(mover, arena, course, time, elapsed);
    }
    mover->drawn = true;
    mover->guessed = tick_since(time.tick, mover_sighting(mover, 0)->tick) >= 0;
    mover->time = time;
    mover->exact = pose_at(mover, arena, course, time);
    mover->shown = (Pose){vec_moved(arena, mover->exact.position, mover->error),
                          angle_add(mover->exact.angle, (int32_t)mover->angle_error)};
}
