/* One match of a tournament. It depends on nothing but the tournament and its seed, so any thread
   may play it. */
#pragma once

#include "tools/bots/offline.h"

typedef struct TournamentDef {
    NamedBots bots;
    Rules rules;
    double bot_timeout;
    const char *record_folder; /* may be NULL */
} TournamentDef;

/* How one bot fared. */
typedef struct Showing {
    uint32_t score, meals, deaths;
    bool won;
    BotFault fault;
} Showing;

/* Fills in a showing for each bot, in the order of the list, and gives the ticks played. They mean
   nothing if an interruption is pending. False if the match could not be played or recorded. */
bool tournament_play_match(const TournamentDef *def, uint64_t seed, Showing *showings,
                           uint32_t *ticks, Error *error);
