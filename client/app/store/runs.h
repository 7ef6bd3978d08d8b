/* Past solo runs, in runs.ini. */
#pragma once

#include "client/app/store/store.h"
#include "sim/rules.h"

enum { RUNS_MAX = 300, HIGH_SCORES_MAX = 10 };

typedef struct RunSummary {
    uint32_t mode, difficulty, bots, edition;
    uint32_t score, length, wave, seconds;
    uint32_t cause; /* the DeathCause that ended it, or DEATH_NONE */
    bool given_up;
    uint32_t time; /* when it ended or was saved, in seconds since 1970 */
} RunSummary;

typedef struct Runs {
    RunSummary items[RUNS_MAX]; /* oldest first */
    uint32_t count;
} Runs;

void runs_load(Notices *notices, Runs *runs);

/* Adds to the file as it is now, since another window may have added too. A full list loses its
   oldest run that is no high score. False if the file could not be written. */
bool runs_add(Notices *notices, Runs *runs, const RunSummary *run);

/* From 1, among the listed runs of its edition, mode and difficulty. The earlier of two equals is
 * ahead. */
uint32_t runs_rank(const Runs *runs, const RunSummary *listed);

/* In the newest edition. NULL if no run has that rank. */
const RunSummary *runs_ranked(const Runs *runs, uint32_t mode, uint32_t difficulty, uint32_t rank);
