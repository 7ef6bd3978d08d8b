/* Turns one round into the chunks of a replay. It touches no file: the sink does. */
#pragma once

#include "proto/replay/replay.h"
#include "proto/wire.h"
#include "sim/world.h"

typedef struct Recorder Recorder;

typedef struct RecorderDef {
    ReplaySink sink;
    const char *title; /* the room or the scenario */
    uint64_t seed;
    bool save_every_tick;

    /* Who and what a scenario has placed before the first step. */
    const PlayerInfo *players;
    const ReplayLabel *labels;
    uint32_t player_count, label_count;
} RecorderDef;

/* Records the world as it stands, before its first step. */
Recorder *recorder_create(const RecorderDef *def, World *world);

/* Call before the step in which the player joins. */
void recorder_add_player(Recorder *recorder, const PlayerInfo *player);

/* Call after every step, with what went into it and what came out. */
void recorder_add_tick(Recorder *recorder, World *world, const Command *commands,
                       uint32_t command_count, Events events);

/* Ends the replay, closes the sink and frees the recorder. */
void recorder_finish(Recorder *recorder, World *world);
