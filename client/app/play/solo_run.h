/* What a solo run has that an online match has not: a score to list, a save, and a pause. */
#pragma once

#include "client/app/store/runs.h"
#include "client/link/memory_uplink.h"

typedef struct SoloRun {
    RunSummary summary; /* as it stands */
    bool counts;        /* a bot's or a script's run leaves no trace among the player's own */
    bool has_own_level; /* it began at the player's level, so its results may move that */
    bool resumed, finished;
    bool save_failed;
    uint64_t resumed_from;    /* the save's hash, since another window may replace the file */
    uint32_t high_score_rank; /* once it is finished and listed */
    float ready_seconds;      /* it holds still this long, or until the player steers */
} SoloRun;

/* The rules for one person among that many bots. */
Rules solo_rules(Mode mode, Difficulty difficulty, uint32_t bots);

/* Keeps the summary up with the scene, and finishes the run when its results are in. */
void solo_run_follow(SoloRun *run, const Scene *scene, Notices *notices);

/* Lists it among the past runs, and then removes the save that it came from. */
void solo_run_finish(SoloRun *run, bool given_up, Notices *notices);

bool solo_run_save(const SoloRun *run, const Uplink *link, Notices *notices);
