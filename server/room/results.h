/* How a round ended. */
#pragma once

#include <string.h>

#include "proto/wire.h"
#include "sim/world.h"

/* Results, and all else that outlasts a connection, go by a person's identity. */
static inline bool identity_equal(const Identity *a, const Identity *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

typedef struct PlayerResult {
    PlayerInfo info;
    Identity identity; /* zero for a bot */
    uint32_t rank;     /* from 1; equal results share one; 0 for somebody who left early */
    uint32_t waves;    /* those that they took part in */
    Standing standing;
} PlayerResult;

typedef struct RoundResult {
    const char *room;
    const Rules *rules;
    ViewRound round;
    const PlayerResult *players; /* best first; none if everybody left before the end */
    uint32_t player_count;
    const PlayerResult *leavers; /* people who scored and then gave up their seat, once each */
    uint32_t leaver_count;
    bool unranked; /* it counts for no leaderboard */
} RoundResult;
