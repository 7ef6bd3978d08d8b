#include "client/app/play/match.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "proto/control/words.h"

Match *match_create_solo(const SoloDef *def, RunSummary run, Error *error) {
    Solo *solo = solo_create(def, error);
    if (!solo) {
        return NULL;
    }
    Match *match = memory_new(1, sizeof *match);
    match->solo = solo;
    match->client = solo_client(solo);
    match->run = run;
    match->resumed = def->saved != NULL;
    return match;
}

Match *match_create_online(const JoinPlan *plan, ClientDef player) {
    Match *match = memory_new(1, sizeof *match);
    player.room = plan->room;
    player.password = plan->password;
    player.spectate = plan->spectate;
    match->joined = *plan;
    match->online = online_create(&plan->invite, player);
    match->client = online_client(match->online);
    return match;
}

void match_destroy(Match *match) {
    solo_destroy(match->solo);
    online_destroy(match->online);
    free(match);
}

static void follow_run(RunSummary *run, const Scene *scene) {
    const SceneResult *result = &scene->results.own;
    run->score = max_u32(run->score, result->rank > 0 ? result->score : scene->score);
    run->length = max_u32(run->length, result->best_length);
    if (scene->own) {
        run->length = max_u32(run->length, (uint32_t)scene->own->length);
        run->seconds = scene->round.elapsed_ticks / TICKS_PER_SECOND;
    }
    run->wave = max_u32(run->wave, scene->round.wave);
    if (result->rank > 0 && !scene->own) {
        run->cause = result->last_cause;
    } else if (scene->own || scene->death.cause != DEATH_NONE) {
        run->cause = scene->death.cause;
    }
    run->cause = run->cause < DEATH_CAUSE_COUNT ? run->cause : DEATH_NONE;
}

void match_advance(Match *match, Microseconds now, Microseconds elapsed) {
    match->now = now;
    if (match->online) {
        online_update(match->online, now);
    } else {
        solo_advance(match->solo, elapsed);
    }
    match->scene = client_scene(match->client);
    if (match->solo && match->scene) {
        follow_run(&match->run, match->scene);
    }
}

Microseconds match_time(const Match *match) {
    return match->solo ? solo_time(match->solo) : match->now;
}

const char *match_failure(const Match *match) {
    if (match->online) {
        return online_failure(match->online);
    }
    return client_state(match->client) == CLIENT_ENDED ? client_end(match->client).text : NULL;
}

bool match_is_watching(const Match *match) {
    const Scene *scene = match->scene;
    return !scene || match->finished || scene->spectating ||
           (!scene->own && scene->watched && scene->death.respawn_seconds == 0);
}

static uint32_t find_muted(const Match *match, const PlayerInfo *player) {
    uint32_t index = 0;
    while (index < match->muted_count &&
           !words_names_clash(match->muted[index].name, player->name)) {
        index++;
    }
    return index;
}

bool match_has_muted(const Match *match, const PlayerInfo *player) {
    return find_muted(match, player) < match->muted_count;
}

static void unmute(Match *match, uint32_t index) {
    match->muted_count--;
    memmove(&match->muted[index], &match->muted[index + 1],
            (match->muted_count - index) * sizeof match->muted[0]);
}

void match_set_muted(Match *match, const PlayerInfo *player, bool muted) {
    if (match_has_muted(match, player)) {
        unmute(match, find_muted(match, player));
    }
    if (muted) {
        if (match->muted_count == MUTED_MAX) {
            unmute(match, 0);
        }
        match->muted[match->muted_count++] = *player;
    }
}
