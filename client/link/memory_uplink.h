/* The link to a real server core in this process, for solo play. There is no socket, and the
   server's time is the link's, so not advancing it is a pause. After a stall of the machine the
   game slows down, rather than run on unseen. */
#pragma once

#include "client/link/uplink.h"
#include "proto/replay/replay.h"
#include "scenario/reader.h"

typedef struct SoloDef {
    Rules rules;
    uint64_t seed;
    ClientDef client; /* its link is filled in here */
    bool endless;     /* round follows round */

    /* Gives the sink for a round's replay. NULL to record nothing. */
    ReplaySink (*begin_replay)(void *context);
    void *replay_context;

    const uint8_t *saved; /* from memory_uplink_save, or NULL for a new run */
    size_t saved_size;

    const Scenario *lesson; /* NULL, or what to play instead. It has to outlast the link. */
} SoloDef;

/* NULL if the rules or the saved run cannot be used. */
Uplink *memory_uplink_create(const SoloDef *def, Error *error);

/* For the caller to free(). NULL if no run is under way. */
uint8_t *memory_uplink_save(const Uplink *link, size_t *size);

/* How a lesson stands, as the server has it. */
Attempt memory_uplink_attempt(const Uplink *link);
