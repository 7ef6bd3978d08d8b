/* The lines that a bot reads, the same offline and on a server. See docs/bots.md.
   Each function gives an object for the caller to cJSON_Delete. */
#pragma once

#include "tools/json/put.h"

enum { TICKS_PER_VIEW = 3 };

/* What stays the same for a round. */
typedef struct BotRound {
    const Rules *rules;
    Arena arena;
    PlayerId own;
    const char *(*name_of)(const void *context, PlayerId player); /* never gives NULL */
    const void *context;
} BotRound;

cJSON *bot_line_start(const BotRound *round);

/* Leaves out what is off the screen, of which a world and a server each give a different amount.
   The view must hold the viewer's snake. */
cJSON *bot_line_view(const BotRound *round, const View *view);

/* `rival` is 0 if there was none. */
cJSON *bot_line_death(const BotRound *round, Tick tick, DeathCause cause, PlayerId rival);

cJSON *bot_line_end(Tick tick, uint32_t rank, uint32_t score);
