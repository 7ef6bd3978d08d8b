#include <math.h>

#include "client/app/audio/audio.h"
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
    case PROP_BURROW:
        return SOUND_LITTER;
    default:
        return SOUND_NONE;
    }
}

static Sound bite_sound(const Cue *cue) {
    static const Sound BY_STYLE[STYLE_COUNT] = {
        [STYLE_NONE] = SOUND_EAT,         [STYLE_CHASE] = SOUND_EAT,
        [STYLE_COIL] = SOUND_EAT_COILED,  [STYLE_CORNER] = SOUND_EAT_CORNERED,
        [STYLE_STEAL] = SOUND_EAT_STOLEN, [STYLE_PEN] = SOUND_EAT_PENNED};
    return species_is_toxic(cue->kind) ? SOUND_EAT_TOXIC : BY_STYLE[cue->style];
}

/* What is heard in full wherever it happens: the round's news, and the player's own doings. */
static Sound personal_sound(const Cue *cue) {
    Sound own = SOUND_NONE;
    switch (cue->type) {
    case CUE_WAVE:
    case CUE_ROUND_START:
        return SOUND_FANFARE;
    case CUE_FINALE:
        return SOUND_FINALE;
    case CUE_PROP_ANNOUNCED:
        return cue->kind == PROP_BURROW ? SOUND_BURROW : SOUND_NONE;
    case CUE_CHAT:
        return SOUND_CHAT;
    case CUE_BITE:
        own = bite_sound(cue);
        break;
    case CUE_PEN:
        own = (Sound)(SOUND_STING + min_u32(max_u32(cue->amount, 1), STING_STEPS) - 1);
        break;
    case CUE_KILL:
        own = SOUND_KILL;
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
    case CUE_PEN:
        return SOUND_RIVAL_PENS;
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

Sound sound_for_worth(uint32_t *pen_bites, const Cue *cue) {
    enum { LEAST_POINTS = 10, FIRST_PEN_STEP = 5 };
    if (cue->is_own && cue->type == CUE_PEN) {
        *pen_bites = 0;
    }
    if (!cue->is_own || cue->type != CUE_BITE || species_is_toxic(cue->kind)) {
        return SOUND_NONE;
    }
    uint32_t step = cue->style == STYLE_PEN
                        ? FIRST_PEN_STEP + (*pen_bites)++
                        : (uint32_t)(1.5F * log2f(fmaxf((float)cue->amount / LEAST_POINTS, 1)));
    return (Sound)(SOUND_CHIME + min_u32(step, CHIME_STEPS - 1));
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

/* It waits for the results, which may come after the round's end. Without rivals nobody loses. */
Sound sound_for_results(Warnings *warnings, const Scene *scene) {
    enum { PODIUM = 3 };
    const SceneResults *results = &scene->results;
    bool had_results = warnings->had_results;
    warnings->had_results = results->top_count > 0;
    if (had_results || results->top_count == 0) {
        return SOUND_NONE;
    }
    uint32_t rank = results->own.rank;
    if (rank == 0 || results->top_count == 1 || rules_mode(scene->rules)->is_team) {
        return SOUND_ROUND_OVER;
    }
    if (rank == 1) {
        return SOUND_WIN;
    }
    return rank <= PODIUM && rank < results->top_count ? SOUND_PLACED : SOUND_LOSS;
}

Track track_for_scene(const Scene *scene) {
    if (scene->results.top_count > 0) {
        return TRACK_NONE;
    }
    if (scene->finale) {
        return TRACK_FINALE;
    }
    return scene->rules->mode == MODE_SURVIVAL ? TRACK_SURVIVAL
           : scene->rules->mode == MODE_WAVES  ? TRACK_WAVES
                                               : TRACK_HUNT;
}
