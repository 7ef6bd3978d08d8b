/* The sound effects, and which of them a cue calls for. */
#pragma once

#include "client/app/audio/synth.h"
#include "client/core/scene.h"

typedef enum Sound {
    SOUND_MENU_MOVE,
    SOUND_MENU_ACCEPT,
    SOUND_MENU_BACK,
    SOUND_MENU_REFUSE,
    SOUND_EAT,
    SOUND_EAT_TOXIC,
    SOUND_RIVAL_EATS,
    SOUND_SQUEAK,
    SOUND_CROAK,
    SOUND_HUNGRY,
    SOUND_HEARTBEAT,
    SOUND_ANNOUNCE,
    SOUND_THUD,
    SOUND_RUSTLE,
    SOUND_SPAWN,
    SOUND_CRASH,
    SOUND_STARVE,
    SOUND_RIVAL_DIES,
    SOUND_JELLY,
    SOUND_WEASEL,
    SOUND_TAIL_BITTEN,
    SOUND_FANFARE,
    SOUND_ROUND_OVER,
    SOUND_TICK,
    SOUND_CHAT,
    SOUND_COUNT,
    SOUND_NONE = SOUND_COUNT
} Sound;

Tape sound_render(Sound sound);

/* A sound as the player hears it. */
typedef struct Heard {
    Sound sound;
    float gain; /* from 0 to 1 */
    float pan;  /* from -1, left, to 1 */
} Heard;

Heard sound_for_cue(const Scene *scene, const Cue *cue);

/* What has been warned of already. Starts zeroed. */
typedef struct Warnings {
    bool was_hungry;
    double last_heartbeat;
    uint32_t seconds_left;
} Warnings;

Sound sound_for_hunger(Warnings *warnings, const Scene *scene);
Sound sound_for_clock(Warnings *warnings, const Scene *scene);
