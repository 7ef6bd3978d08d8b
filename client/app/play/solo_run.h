/* What a solo run has that an online match has not: a score to list, a save, and a pause. */
#pragma once

#include "client/app/play/lessons.h"
#include "client/app/store/runs.h"
#include "client/link/memory_uplink.h"

typedef struct SoloRun {
    RunSummary summary; /* as it stands */
    bool counts;        /* it may be saved, and is listed among the past runs */
    bool has_own_level; /* it began at the player's level, so its results may move that */
    bool resumed, finished;
    bool save_failed;
    uint64_t resumed_from;    /* the save's hash, since another window may replace the file */
    uint32_t high_score_rank; /* once it is finished and listed */
    float countdown;          /* it holds still for this many seconds, while the player aims */
    float ready_seconds;      /* and after a pause this long, or until the player steers */
    uint32_t day;             /* of a daily run, in days since 1970; else 0 */
    uint32_t day_best_before; /* the player's best of that day when it began */
    LessonRun lesson;
} SoloRun;

enum { COUNTDOWN_BEATS = 3, DAILY_BOTS = 7, DAILY_SECONDS = 180 };
#define COUNTDOWN_BEAT_SECONDS 0.7F

/* Today's number in UTC, which is all that a daily run depends on. */
uint32_t daily_today(void);

/* The rules for one person among that many bots. */
Rules solo_rules(Mode mode, Difficulty difficulty, uint32_t bots);

/* Keeps the summary up with the scene, and finishes the run when its results are in. */
void solo_run_follow(SoloRun *run, const Scene *scene, Notices *notices);

/* Lists it among the past runs, and then removes the save that it came from. */
void solo_run_finish(SoloRun *run, bool given_up, Notices *notices);

bool solo_run_save(const SoloRun *run, const Uplink *link, Notices *notices);
