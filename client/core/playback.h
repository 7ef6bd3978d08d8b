/* Plays a replay file as the same Scene that a live match gives. */
#pragma once

#include "client/core/scene.h"
#include "proto/replay/replay.h"

typedef struct Playback Playback;

#define PLAYBACK_SPEED_MIN 0.125F
#define PLAYBACK_SPEED_MAX 16.0F

typedef enum MomentKind { MOMENT_DEATH, MOMENT_PEN } MomentKind;

/* Something to mark on the time line. */
typedef struct Moment {
    MomentKind kind;
    PlayerId player;
    float seconds;
} Moment;

typedef struct PlaybackStatus {
    const ReplayInfo *info;
    float seconds, duration; /* of the match, up to its last whole chunk */
    float speed;
    bool paused;
    bool at_end;
    const char *problem; /* a sentence for the viewer if the file is cut or damaged, else NULL */

    /* In order. They are found a few seconds' worth at a time, and last until the next scene. */
    const Moment *moments;
    uint32_t moment_count;
} PlaybackStatus;

/* NULL, with the reason in words that follow a file's name, if there is nothing to watch.
   What the source reads from must outlast the playback. */
Playback *playback_open(ReplaySource source, Error *error);
void playback_close(Playback *playback);

/* Plays on for the time since the last call, unless paused, and gives that frame. Never NULL.
   The followed player is `watched`, and has the `score` and `rank`; there is no own snake. */
const Scene *playback_scene(Playback *playback, Microseconds now);

void playback_set_paused(Playback *playback, bool paused);

/* Both keep to their ranges. */
void playback_set_speed(Playback *playback, float speed);
void playback_seek(Playback *playback, float seconds);

/* Moves on to the next (1) or previous (-1) living snake. The camera starts on the first person,
   and stays with a player through their deaths. */
void playback_follow_next(Playback *playback, int32_t step);

PlaybackStatus playback_status(const Playback *playback);
