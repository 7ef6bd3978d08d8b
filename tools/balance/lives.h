/* How long snakes lived and what killed them, from the events of hunting rounds. */
#pragma once

#include "tools/balance/match.h"
#include "tools/balance/report.h"

typedef struct Lives {
    Tick born[MATCH_SEATS];
    uint32_t *ticks; /* of each life that ended in a death */
    uint32_t count, capacity;
    uint32_t causes[DEATH_CAUSE_COUNT];
} Lives;

void lives_note(Lives *lives, const BotMatch *match, const Event *event);
void lives_free(Lives *lives);

/* The deaths that came within 4 s of spawning, out of all deaths. */
Share lives_cut_short(const Lives *lives);

Share lives_ended_by(const Lives *lives, DeathCause cause);

double lives_median_seconds(Lives *lives);
