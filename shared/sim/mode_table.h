/* A mode's row: all that servers, clients and menus need to know of it. None of it needs a World.
   How the mode is played is in its module, behind mode.h. */
#pragma once

#include <stdbool.h>

#include "sim/kinds.h"

typedef enum RankBy {
    RANK_BY_SCORE,
    RANK_BY_SURVIVAL /* the living, then those who lasted longest; the score breaks ties */
} RankBy;

typedef struct ModeInfo {
    const char *label; /* for players; mode_name gives the word of config files */
    const char *blurb; /* one line under the label in a menu */
    bool wraps;        /* the arena has no walls, and its edges meet */
    uint32_t seats_max;
    uint32_t solo_bots; /* how many bots a solo game has until the player chooses */
    bool is_team;       /* the other snakes are team-mates, not rivals */
    bool timed;         /* a round lasts round_seconds, and the HUD counts down */
    bool respawns;      /* the dead always come back, so no death ends a player's round */
    bool has_waves;     /* the HUD and the records show the wave reached */
    RankBy ranks_by;    /* for the results; the scoreboard of a round in play goes by score */
} ModeInfo;

/* Never NULL. A mode that only a newer server knows gets a plain row labelled "Other". */
const ModeInfo *mode_info(uint32_t mode);
