/* A snake's head or a creature: where it was seen, and where it is drawn. Each has a time of its
   own, from the field's when it is far from the player's head to that head's when it is near. */
#pragma once

#include "client/core/course.h"
#include "client/core/point.h"

typedef struct Sighting {
    Tick tick;
    Pose pose;
    uint8_t state;         /* a creature's */
    uint32_t trail_newest; /* a snake's */
    Fixed body_length;     /* likewise */
} Sighting;

enum { SIGHTINGS_MAX = 16 };

typedef struct Mover {
    Sighting sightings[SIGHTINGS_MAX];
    uint32_t sighting_count; /* ever */

    bool drawn;
    bool guessed;   /* it was last drawn past its newest sighting, where news can move it */
    float nearness; /* 0 at the field's time, 1 at the own head's */
    Instant time;
    Pose exact; /* the best guess for that time */
    Pose shown; /* that, plus what is left of the errors of earlier guesses */
    Point error;
    float angle_error;
} Mover;

/* The two sightings around a time. They are the same one before the first and after the last. */
typedef struct SightingSpan {
    const Sighting *before, *after;
    float share;
} SightingSpan;

/* False, keeping nothing, unless it is newer than the last. */
bool mover_add_sighting(Mover *mover, Sighting sighting);

/* 0 is the newest, and there must be one. Past the oldest, it gives the oldest. */
const Sighting *mover_sighting(const Mover *mover, uint32_t back);

SightingSpan mover_span(const Mover *mover, Instant time);

/* Moves it on to `time`, `elapsed` ticks after the last frame. The course says what follows the
   newest sighting, and may be NULL. News that changes a guess makes no jump. */
void mover_advance(Mover *mover, const Arena *arena, const Course *course, Instant time,
                   float elapsed);
