/* What makes a scenario a lesson: a goal for its first snake, some words, and three medals. */
#pragma once

#include "scenario/scripted_match.h"

enum {
    LESSON_SEAT = 0, /* the player's */
    LESSON_NAME_SIZE = 24,
    LESSON_TEXT_SIZE = 128,
    LESSON_AMOUNT_MAX = 1000000,
};

typedef enum Medal { MEDAL_NONE, MEDAL_BRONZE, MEDAL_SILVER, MEDAL_GOLD, MEDAL_COUNT } Medal;

/* What is counted. */
typedef enum LessonGoal {
    GOAL_CATCHES,
    GOAL_COILS, /* a coil that happens to close, and so becomes a pen, counts too */
    GOAL_CORNERS,
    GOAL_STEALS,
    GOAL_PENNED, /* catches in a pen */
    GOAL_BIGGEST_PEN,
    GOAL_BOUNTIES,
    GOAL_POINTS,
    GOAL_SECONDS,
    GOAL_COUNT
} LessonGoal;

/* Both end with NULL. */
extern const char *const MEDAL_NAMES[MEDAL_COUNT + 1];
extern const char *const GOAL_NAMES[GOAL_COUNT + 1];

/* With a target it is a race, and a medal's mark is the most seconds that reaching it may take.
   Without one, a mark is the least amount. */
typedef struct LessonDef {
    char name[LESSON_NAME_SIZE]; /* a player's medals are kept under it */
    char title[LESSON_NAME_SIZE], unit[LESSON_NAME_SIZE];
    char text[LESSON_TEXT_SIZE];
    char tip[LESSON_TEXT_SIZE]; /* for whoever has missed gold */
    uint32_t goal;
    uint32_t target;
    uint32_t marks[MEDAL_COUNT];

    /* From the rest of the scenario. */
    uint32_t limit_ticks;
    bool prey_runs_out;
} LessonDef;

/* Fills in the rest, and checks the whole. The error names the key at fault. */
bool lesson_complete(LessonDef *lesson, const MatchScript *match, Error *error);

typedef enum AttemptEnd {
    ATTEMPT_UNDER_WAY,
    ATTEMPT_REACHED_TARGET,
    ATTEMPT_DIED,
    ATTEMPT_OUT_OF_TIME,
    ATTEMPT_OUT_OF_PREY,
} AttemptEnd;

/* One try at a lesson. It starts zeroed, and stays as it is once it has ended. */
typedef struct Attempt {
    uint32_t amount, ticks;
    AttemptEnd end;
    DeathCause cause;
} Attempt;

/* Call it after every step. */
void attempt_follow(Attempt *attempt, const LessonDef *lesson, World *world);

Medal attempt_medal(const Attempt *attempt, const LessonDef *lesson);
