/* Bots that take over snakes of a scripted match. The match waits for each of their answers. */
#pragma once

#include "scenario/scripted_match.h"
#include "tools/bots/command.h"

typedef struct OfflineBots OfflineBots;

/* Gives each bot of the list the snake of its name, and starts the programs. `seed` is the match's.
   The match and the list must outlast the result, which is NULL if a name is no snake's. */
OfflineBots *offline_start(ScriptedMatch *match, const NamedBots *list, uint64_t seed,
                           double timeout_seconds, Error *error);

/* Takes NULL. */
void offline_destroy(OfflineBots *bots);

/* Call after every step. */
void offline_follow(OfflineBots *bots, Events events);

/* Tells the programs the result, unless the round's end has done so. They are then gone. */
void offline_finish(OfflineBots *bots);

/* A snake whose program has had one is steered no more. */
typedef struct BotFault {
    bool happened;
    Tick tick;
    Error cause; /* reads on from the bot's name */
} BotFault;

/* `index` is into the list. */
const BotFault *offline_fault(const OfflineBots *bots, uint32_t index);
