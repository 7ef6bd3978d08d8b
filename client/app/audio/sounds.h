/* The sound effects, and which of them a cue calls for. */
#pragma once

#include "client/app/audio/synth.h"
#include "client/core/scene.h"

/* Sounds that come in steps, from the least to the greatest. */
enum { STING_STEPS = 5, CHIME_STEPS = 12 };

typedef enum Sound {
    SOUND_MENU_MOVE,
    SOUND_MENU_ACCEPT,
    SOUND_MENU_BACK,
    SOUND_MENU_REFUSE,
    SOUND_EAT,
    SOUND_EAT_COILED,
    SOUND_EAT_CORNERED,
    SOUND_EAT_STOLEN,
    SOUND_EAT_PENNED,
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
    SOUND_RIVAL_PENS,
    SOUND_KILL,
    SOUND_BURROW,
    SOUND_LITTER,
    SOUND_FINALE,
    SOUND_WIN,
    SOUND_PLACED,
    SOUND_LOSS,
    SOUND_STING,                             /* of a pen on one mouse; the next is for two */
    SOUND_CHIME = SOUND_STING + STING_STEPS, /* over the least of bites */
    SOUND_COUNT = SOUND_CHIME + CHIME_STEPS,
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

/* The chime over one of the player's bites: higher for more points, and a step higher with each
   bite from a pen. `pen_bites` starts at 0 and is this function's to keep. */
Sound sound_for_worth(uint32_t *pen_bites, const Cue *cue);

/* What has been warned of already. Starts zeroed. */
typedef struct Warnings {
    bool was_hungry, had_results;
    double last_heartbeat;
    uint32_t seconds_left;
} Warnings;

Sound sound_for_hunger(Warnings *warnings, const Scene *scene);
Sound sound_for_clock(Warnings *warnings, const Scene *scene);
Sound sound_for_results(Warnings *warnings, const Scene *scene);
