/* A match that the player is in, solo or online. */
#pragma once

#include "client/app/play/online.h"
#include "client/app/play/plans.h"
#include "client/app/play/solo.h"
#include "client/app/store/runs.h"

enum { MUTED_MAX = 64 };

typedef struct Match {
    Solo *solo; /* one of these two */
    Online *online;
    Client *client;
    const Scene *scene; /* NULL until the first one is there */
    Microseconds now;

    JoinPlan joined;
    bool from_command_line;
    bool reconnecting;           /* and the player has been told */
    PlayerInfo muted[MUTED_MAX]; /* when it is full, the oldest makes room */
    uint32_t muted_count;

    RunSummary run; /* a solo run, as it stands */
    bool resumed, finished;
    uint32_t high_score_rank; /* once it is finished and listed */
    float ready_seconds;      /* a solo run holds still this long, or until the player steers */
} Match;

Match *match_create_solo(const SoloDef *def, RunSummary run, Error *error);
Match *match_create_online(const JoinPlan *plan, ClientDef player);
void match_destroy(Match *match);

/* A solo run goes on by `elapsed`, and an online match keeps up with `now`. */
void match_advance(Match *match, Microseconds now, Microseconds elapsed);

/* By the clock of its client. */
Microseconds match_time(const Match *match);

/* Why it has broken off, or NULL. */
const char *match_failure(const Match *match);

/* The player has no snake to steer, and none is coming by itself. */
bool match_is_watching(const Match *match);

/* By name, so that joining again does not lift it. Nobody else learns of it. */
bool match_has_muted(const Match *match, const PlayerInfo *player);
void match_set_muted(Match *match, const PlayerInfo *player, bool muted);
