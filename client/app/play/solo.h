/* The real server core and a client core, joined in memory. There is no socket, and time is their
   own: it passes only in solo_advance, so not calling that is a pause. */
#pragma once

#include "client/core/client.h"
#include "proto/io/replay_folder.h"

typedef struct Solo Solo;

typedef struct SoloDef {
    Rules rules;
    uint64_t seed;
    ClientDef client;      /* its link is filled in here */
    bool endless;          /* round follows round */
    ReplayFolder *replays; /* NULL to record nothing */

    const uint8_t *saved; /* from solo_save, or NULL for a new run */
    size_t saved_size;
} SoloDef;

/* The rules for one person among that many bots. */
Rules solo_rules(Mode mode, Difficulty difficulty, uint32_t bots);

/* NULL if the rules or the saved run cannot be used. */
Solo *solo_create(const SoloDef *def, Error *error);

/* Takes NULL. */
void solo_destroy(Solo *solo);

/* After a stall of the machine the game slows down, rather than run on unseen. */
void solo_advance(Solo *solo, Microseconds elapsed);

Microseconds solo_time(const Solo *solo);
Client *solo_client(const Solo *solo);

/* For the caller to free(). NULL if no run is under way. */
uint8_t *solo_save(const Solo *solo, size_t *size);
