#include <math.h>

#include "client/app/audio/sounds.h"
#include "client/app/draw/hunger.h"

/* In world units from the camera. */
static const float FULL_VOLUME_WITHIN = 220;
static const float SILENT_BEYOND = 1000;

static Sound landing_sound(PropKind kind) {
    switch (kind) {
    case PROP_ROCK:
        return SOUND_THUD;
    case PROP_BUSH:
    case PROP_MUSHROOM:
        return SOUND_RUSTLE;
    case PROP_JELLY:
        return SOUND_SPAWN;
    default:
        return SOUND_NONE;
    }
}

/* What is heard in full wherever it happens: the round's news, and the player's own doings. */
static Sound personal_sound(const Cue *cue) {
    Sound own = SOUND_NONE;
    switch (cue->type) {
    case CUE_WAVE:
    case CUE_ROUND_START:
        return SOUND_FANFARE;
    case CUE_ROUND_OVER:
        return SOUND_ROUND_OVER;
    case CUE_CHAT:
        return SOUND_CHAT;
    case CUE_BITE:
        own = species_is_toxic(cue->kind) ? SOUND_EAT_TOXIC : SOUND_EAT;
        break;
    case CUE_DEATH:
        own = cue->kind == DEATH_HUNGER ? SOUND_STARVE : SOUND_CRASH;
        break;
    case CUE_SPAWN:
        own = SOUND_SPAWN;
        break;
    default:
        break;
    }
    return cue->is_own ? own : SOUND_NONE;
}

static Sound field_sound(const Cue *cue) {
    switch (cue->type) {
    case CUE_BITE:
        return SOUND_RIVAL_EATS;
    case CUE_STARTLE:
        return cue->kind == CREATURE_TOAD ? SOUND_CROAK : SOUND_SQUEAK;
    case CUE_DEATH:
        return SOUND_RIVAL_DIES;
    case CUE_PROP_ANNOUNCED:
        return SOUND_ANNOUNCE;
    case CUE_PROP_SOLID:
        return landing_sound((PropKind)cue->kind);
    case CUE_JELLY:
        return SOUND_JELLY;
    case CUE_WEASEL_SIGNAL:
        return SOUND_WEASEL;
    case CUE_TAIL_BITTEN:
        return SOUND_TAIL_BITTEN;
    default:
        return SOUND_NONE;
    }
}

Heard sound_for_cue(const Scene *scene, const Cue *cue) {
    if (personal_sound(cue) != SOUND_NONE) {
        return (Heard){personal_sound(cue), 1, 0};
    }
    Point offset = {cue->position.x - scene->camera.x, cue->position.y - scene->camera.y};
    float near =
        (SILENT_BEYOND - hypotf(offset.x, offset.y)) / (SILENT_BEYOND - FULL_VOLUME_WITHIN);
    near = cue->is_own ? 1 : fminf(near, 1);
    if (near <= 0) {
        return (Heard){.sound = SOUND_NONE};
    }
    return (Heard){field_sound(cue), near * near, 0.8F * tanhf(offset.x / (VIEW_WIDTH / 3.0F))};
}

/* The stomach growls once, and then the heart beats ever faster. */
Sound sound_for_hunger(Warnings *warnings, const Scene *scene) {
    bool was_hungry = warnings->was_hungry;
    warnings->was_hungry =
        hunger_reserve(scene) < RESERVE_LOW && scene->round.phase == ROUND_PLAYING;
    if (!warnings->was_hungry) {
        return SOUND_NONE;
    }
    if (!was_hungry) {
        warnings->last_heartbeat = scene->seconds;
        return SOUND_HUNGRY;
    }
    double interval = 0.45 + 0.9 * hunger_reserve(scene);
    if (fabs(scene->seconds - warnings->last_heartbeat) < interval) {
        return SOUND_NONE;
    }
    warnings->last_heartbeat = scene->seconds;
    return SOUND_HEARTBEAT;
}

Sound sound_for_clock(Warnings *warnings, const Scene *scene) {
    enum { TICKING_SECONDS = 5 };
    const ViewRound *round = &scene->round;
    uint32_t before = warnings->seconds_left;
    bool runs = round->phase == ROUND_PLAYING && round->elapsed_ticks < round->limit_ticks;
    uint32_t left =
        runs ? (round->limit_ticks - round->elapsed_ticks - 1) / TICKS_PER_SECOND + 1 : 0;
    warnings->seconds_left = left;
    return left > 0 && left <= TICKING_SECONDS && left + 1 == before ? SOUND_TICK : SOUND_NONE;
}
