#include "client/app/play/solo_run.h"

#include <stdlib.h>
#include <time.h>

#include "client/app/store/saves.h"

uint32_t daily_today(void) {
    return (uint32_t)(time(NULL) / (24L * 60 * 60));
}

Rules solo_rules(Mode mode, Difficulty difficulty, uint32_t bots) {
    Rules rules = rules_of_edition(EDITION_NEWEST, mode);
    rules.difficulty = (int32_t)difficulty;
    rules.seats = (int32_t)bots + 1;
    rules.bots = rules.seats;
    return rules;
}

static void summarise(RunSummary *run, const Scene *scene) {
    const SceneResult *result = &scene->results.own;
    run->edition = (uint32_t)scene->rules->edition;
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

void solo_run_follow(SoloRun *run, const Scene *scene, Notices *notices) {
    summarise(&run->summary, scene);
    if (!run->finished && scene->results.top_count > 0) {
        solo_run_finish(run, false, notices);
    }
}

/* Returns its rank, or 0 if the list could not be written. */
static uint32_t list_run(const RunSummary *run, Notices *notices) {
    Runs runs;
    return runs_add(notices, &runs, run) ? runs_rank(&runs, &runs.items[runs.count - 1]) : 0;
}

static bool came_from(const SoloRun *run, const Save *save) {
    return run->resumed && save->bytes && save_hash(save->bytes, save->size) == run->resumed_from;
}

static void remove_own_save(const SoloRun *run, Notices *notices) {
    Save stored = save_read(notices, run->summary.mode);
    if (came_from(run, &stored)) {
        save_remove(notices, run->summary.mode);
    }
    free(stored.bytes);
}

void solo_run_finish(SoloRun *run, bool given_up, Notices *notices) {
    run->finished = true;
    run->summary.given_up = given_up;
    run->summary.time = (uint32_t)time(NULL);
    if (!run->counts) {
        return;
    }
    bool worth_listing = !given_up || run->summary.score > 0;
    if (worth_listing) {
        run->high_score_rank = list_run(&run->summary, notices);
    }
    if (run->resumed && (!worth_listing || run->high_score_rank > 0)) {
        remove_own_save(run, notices);
    }
}

/* Another run's save has to make way, but its score stays in the list. */
bool solo_run_save(const SoloRun *run, const Uplink *link, Notices *notices) {
    Save older = save_read(notices, run->summary.mode);
    Save save = {.summary = run->summary};
    save.summary.time = (uint32_t)time(NULL);
    save.bytes = memory_uplink_save(link, &save.size);
    bool saved = save.bytes && save_write(notices, &save);
    if (saved && older.summary.score > 0 && !came_from(run, &older)) {
        older.summary.given_up = true;
        list_run(&older.summary, notices);
    }
    free(save.bytes);
    free(older.bytes);
    return saved;
}
