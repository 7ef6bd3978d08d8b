/* A tournament's standings. They come out the same in whatever order its matches are added. */
#pragma once

#include "tools/bots/offline.h"

typedef struct TournamentDef {
    NamedBots bots;
    Rules rules;
    double bot_timeout;
    const char *record_folder; /* may be NULL */
} TournamentDef;

/* How one bot fared in one match. */
typedef struct BotOutcome {
    uint32_t score, meals, deaths;
    bool won;
    BotFault fault;
} BotOutcome;

typedef struct TournamentTable TournamentTable;

/* `def` must outlast it. */
TournamentTable *tournament_table_create(const TournamentDef *def);
void tournament_table_destroy(TournamentTable *table);

void tournament_table_add(TournamentTable *table, uint64_t seed, const BotOutcome *outcomes,
                          uint32_t ticks);

uint32_t tournament_table_matches(const TournamentTable *table);
uint32_t tournament_table_faults(const TournamentTable *table, uint32_t bot);

/* To standard output. Call it once, when there is at least one match. */
void tournament_table_print(TournamentTable *table, bool as_json);
