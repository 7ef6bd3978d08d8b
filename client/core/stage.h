/* Turns snapshots into the field of a Scene, for a live match or a replay. */
#pragma once

#include "client/core/course.h"
#include "client/core/news.h"
#include "proto/snapshot/snapshot.h"

typedef struct Stage Stage;

/* The times that one frame shows. */
typedef struct Shot {
    double seconds; /* for animation */
    Instant field_time;
    bool extrapolate; /* through a gap in the snapshots, for a while */

    /* With no course, the own snake is drawn like any other. */
    const Course *own_course;
    Instant own_time;
    Angle own_target;
    bool carry_forward; /* draw what is near the own head at that head's time */

    PlayerId watched; /* whom the camera follows when there is no own snake */
} Shot;

/* For one round. The news must outlast it. */
Stage *stage_create(const Rules *rules, const Motion *motion, News *news);
void stage_destroy(Stage *stage);

/* Oldest first. It copies what it needs, and ignores a snapshot that is not the newest yet. */
void stage_observe(Stage *stage, const Snapshot *snapshot);

/* Its cue comes when that snake is seen to die. */
void stage_note_death(Stage *stage, const DeathReport *death);

/* Fills all but what only a live client knows. Something must have been observed. */
void stage_draw(Stage *stage, const Shot *shot, Scene *scene);

/* Where the camera was in the last frame, and where a place in the arena was drawn in it. */
Vec stage_camera(const Stage *stage);
Point stage_place(const Stage *stage, Vec place);
