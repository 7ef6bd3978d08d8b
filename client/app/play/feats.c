#include "client/app/play/feats.h"

/* A pen is drawn before the server has confirmed it, and is taken back within this time. */
#define PEN_SURE_SECONDS 0.5F

static void raise_tally(FeatTally *tally, Feat feat, uint32_t amount) {
    tally->amounts[feat] = max_u32(tally->amounts[feat], amount);
}

void feats_follow(FeatTally *tally, const Scene *scene) {
    for (uint32_t i = 0; i < scene->cue_count; i++) {
        const Cue *cue = &scene->cues[i];
        if (cue->type == CUE_ROUND_START) {
            *tally = (FeatTally){0};
        }
        tally->amounts[FEAT_BOUNTIES] += cue->type == CUE_KILL && cue->amount > 0;
        tally->amounts[FEAT_STEALS] += cue->type == CUE_SCORE && cue->style == STYLE_STEAL;
    }
    for (uint32_t i = 0; i < scene->pen_count; i++) {
        const ScenePen *pen = &scene->pens[i];
        if (pen->is_own && pen->presence >= 1 && pen->seconds_since_closed > PEN_SURE_SECONDS) {
            raise_tally(tally, FEAT_PEN, pen->size);
        }
    }
    if (scene->own) {
        raise_tally(tally, FEAT_WAVE, scene->round.wave);
    }
    /* The results also have what was done before a run was saved, or during an outage. */
    const Feats *feats = &scene->results.own.feats;
    raise_tally(tally, FEAT_PEN, feats->best_pen);
    raise_tally(tally, FEAT_BOUNTIES, feats->bounties);
    raise_tally(tally, FEAT_STEALS, feats->catches[STYLE_STEAL]);
}
