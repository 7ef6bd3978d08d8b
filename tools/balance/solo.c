/* Does a run come to an end, however well it is played, and neither too soon nor too late? */
#include <stdlib.h>

#include "base/memory.h"
#include "tools/balance/study.h"

enum {
    SURVIVAL_RUNS = 101,
    WAVES_RUNS = 61, /* at each difficulty */
    /* A run that lasts an hour is taken to be endless. */
    RUN_TICKS_MAX = 3600 * TICKS_PER_SECOND,
};

static const struct {
    const char *name, *label;
} WAVE_MEASURES[DIFFICULTY_COUNT] = {
    {"wave_easy", "A lone trapper's median wave on easy"},
    {"wave_normal", "A lone trapper's median wave on normal"},
    {"wave_hard", "A lone trapper's median wave on hard"},
    {"wave_frenzy", "A lone trapper's median wave on frenzy"},
};

static ViewRound play_alone(const WorldDef *def) {
    BotMatch match = match_open(def);
    match_join(&match, 0, BOT_TRAPPER, BOT_SKILL_MAX);
    for (uint32_t i = 0; i < RUN_TICKS_MAX && !match_is_over(&match); i++) {
        match_step(&match);
    }
    ViewRound round = world_round(match.world);
    match_close(&match);
    return round;
}

void study_survival(const Study *study, Report *report) {
    WorldDef def = {.rules = study_rules(study, MODE_SURVIVAL, 1)};
    uint32_t runs = study_matches(study, SURVIVAL_RUNS);
    uint32_t *ticks = memory_new(runs, sizeof *ticks);
    uint32_t longest = 0;
    Share ended = {0};
    for (uint32_t i = 0; i < runs; i++) {
        def.seed = study_begin_match(study, i, runs);
        ViewRound round = play_alone(&def);
        ticks[i] = round.elapsed_ticks;
        longest = max_u32(longest, ticks[i]);
        share_count(&ended, round.phase == ROUND_OVER);
    }
    report_add_share(report, "survival_ended", "Solo survival runs that end within an hour", ended,
                     goal_at_least(1));
    report_add(report, (Measure){"survival_median", "The median run", UNIT_SECONDS,
                                 median_of(ticks, runs) / TICKS_PER_SECOND, runs,
                                 goal_between(3 * 60, 10 * 60)});
    report_add(report, (Measure){"survival_longest", "The longest run", UNIT_SECONDS,
                                 (double)longest / TICKS_PER_SECOND, .samples = runs});
    free(ticks);
}

static Goal wave_goal(Difficulty difficulty, double on_easier_level) {
    if (difficulty == DIFFICULTY_EASY) {
        return (Goal){0};
    }
    return difficulty == DIFFICULTY_NORMAL ? goal_between(4, 9) : goal_under(on_easier_level);
}

void study_waves(const Study *study, Report *report) {
    WorldDef def = {.rules = study_rules(study, MODE_WAVES, 1)};
    uint32_t runs = study_matches(study, WAVES_RUNS);
    uint32_t *waves = memory_new(runs, sizeof *waves);
    double on_easier_level = 0;
    for (uint32_t level = 0; level < DIFFICULTY_COUNT; level++) {
        def.rules.difficulty = (int32_t)level;
        for (uint32_t i = 0; i < runs; i++) {
            def.seed = study_begin_match(study, level * runs + i, DIFFICULTY_COUNT * runs);
            waves[i] = play_alone(&def).wave;
        }
        double median = median_of(waves, runs);
        report_add(report,
                   (Measure){WAVE_MEASURES[level].name, WAVE_MEASURES[level].label, UNIT_NUMBER,
                             median, runs, wave_goal((Difficulty)level, on_easier_level)});
        on_easier_level = median;
    }
    free(waves);
}
