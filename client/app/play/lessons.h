/* The lessons that are built into the game, and a try at one. */
#pragma once

#include "client/app/store/profile.h"
#include "client/link/memory_uplink.h"
#include "scenario/reader.h"

/* In the order in which they are offered. All zero is one that has not been read yet. */
typedef struct LessonBook {
    Scenario *lessons;
    uint32_t count;
} LessonBook;

/* Reads them the first time. */
const LessonBook *lesson_book_open(LessonBook *book);
void lesson_book_close(LessonBook *book);

/* What a lesson has that a solo run has not: a goal, a verdict and a medal. */
typedef struct LessonRun {
    const LessonDef *def; /* NULL if the run is no lesson */
    uint32_t index;       /* in the book */
    Attempt attempt;
    LessonRecord before; /* the player's best when it began */
    float seconds_ended;
    Scene scene;
} LessonRun;

/* The field moves on this long after the verdict, so that the last move is seen out. */
#define LESSON_AFTERMATH_SECONDS 1.1F

static inline bool lesson_run_has_ended(const LessonRun *run) {
    return run->attempt.end != ATTEMPT_UNDER_WAY;
}

LessonRecord lesson_run_record(const LessonRun *run);

/* Keeps up with the server, and gives the profile the record once there is a verdict. */
void lesson_run_follow(LessonRun *run, const Uplink *link, Profile *profile, Notices *notices);

/* The scene with the lesson's own clock, and without the mode's waves and results, which are not
   what the player is after. Takes NULL. */
const Scene *lesson_run_present(LessonRun *run, const Scene *scene);
