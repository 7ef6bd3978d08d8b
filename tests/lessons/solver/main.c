/* For whoever writes a lesson: how bots fare in it, and the best of their runs as a solution. */
#include <stdio.h>

#include "tests/lessons/pupil.h"
#include "tools/sim/scenario.h"

enum { TRIES = 20 };

typedef struct Solution {
    Bot bot;
    Attempt attempt;
} Solution;

static bool is_better(const Attempt *attempt, const Attempt *than) {
    return attempt->amount != than->amount ? attempt->amount > than->amount
                                           : attempt->ticks < than->ticks;
}

static void try_kind(const Scenario *scenario, BotKind kind, Solution *best) {
    uint32_t beginner[MEDAL_COUNT] = {0}, skilled[MEDAL_COUNT] = {0};
    pupil_try_as_beginner(scenario, kind, TRIES, beginner);
    for (uint32_t seed = 0; seed < TRIES; seed++) {
        Bot bot = bot_make(kind, BOT_SKILL_MAX - 2 * (int32_t)seed, seed), playing = bot;
        Attempt attempt = pupil_attempt(scenario, &playing, NULL, NULL);
        skilled[attempt_medal(&attempt, &scenario->lesson)]++;
        *best = is_better(&attempt, &best->attempt) ? (Solution){bot, attempt} : *best;
    }
    printf("; %-8s beginner %2u %2u %2u %2u   skilled %2u %2u %2u %2u\n", bot_kind_name(kind),
           beginner[0], beginner[1], beginner[2], beginner[3], skilled[0], skilled[1], skilled[2],
           skilled[3]);
}

static void print_turn(void *context, Tick tick, int32_t degrees) {
    (void)context;
    printf(" %u:%d", tick, degrees);
}

int main(int argc, char **argv) {
    Scenario scenario;
    Error error = {"give one lesson's file"};
    if (argc != 2 || !scenario_read_file(argv[1], NULL, &scenario, &error) ||
        scenario.lesson.name[0] == '\0') {
        fprintf(stderr, "solve-lesson: %s\n", error.text);
        return 2;
    }
    Solution best = {.attempt.ticks = UINT32_MAX};
    printf("; Of %d tries, those that earn no medal, bronze, silver and gold:\n", TRIES);
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++) {
        try_kind(&scenario, kind, &best);
    }
    printf("; The best has %u %s: %s\nticks = %u\nsteer =", best.attempt.amount,
           scenario.lesson.unit, MEDAL_NAMES[attempt_medal(&best.attempt, &scenario.lesson)],
           best.attempt.ticks);
    pupil_attempt(&scenario, &best.bot, print_turn, NULL);
    printf("\n");
    scenario_free(&scenario);
    return 0;
}
