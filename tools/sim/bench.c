/* The cost of the simulation alone. Bots play a match once, and their commands are then run again
   from a saved world, so that neither their thinking nor its effect on the caches is timed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/check.h"
#include "base/memory.h"
#include "sim/inspect.h"
#include "tools/json/put.h"
#include "tools/sim/commands.h"
#include "tools/sim/progress.h"
#include "tools/sim/saves.h"

enum {
    FEW_SNAKES = 100,
    MANY_SNAKES = 1000,
    WARM_UP_TICKS = 10 * TICKS_PER_SECOND, /* shields are off, quotas full and bodies bent */
    ROUNDS = 5,
    SAMPLES = 2 * EDITION_NEWEST, /* few snakes and many, in each edition */
};

typedef struct BenchSettings {
    uint64_t seed;
    uint32_t ticks, length;
    bool json;
} BenchSettings;

typedef struct Sample {
    int32_t edition;
    uint32_t snakes;
    World *start;
    Command *commands;
    uint32_t command_count, command_capacity;
    uint32_t *counts; /* of commands, by tick */
    uint64_t last_hash;

    double alive, length, mice;  /* means over the ticks */
    double microseconds[ROUNDS]; /* a tick */
} Sample;

static void note_step(Sample *sample, Step step, uint32_t tick) {
    sample->commands = memory_reserve(sample->commands, &sample->command_capacity,
                                      sample->command_count + step.command_count, sizeof(Command));
    memcpy(sample->commands + sample->command_count, step.commands,
           step.command_count * sizeof(Command));
    sample->command_count += step.command_count;
    sample->counts[tick] = step.command_count;
}

static void note_population(Sample *sample, const World *world) {
    for (uint32_t seat = 0; seat < sample->snakes; seat++) {
        Standing standing = world_standing(world, (Seat)seat);
        sample->alive += standing.alive;
        sample->length += standing.alive ? (double)standing.length / FIXED_ONE : 0;
    }
    sample->mice += world_creature_count(world);
}

static void play(Sample *sample, ScriptedMatch *match, uint32_t ticks) {
    Error error;
    Progress progress = progress_begin("bots are playing", WARM_UP_TICKS + ticks);
    for (uint32_t tick = 0; tick < WARM_UP_TICKS; tick++) {
        scripted_match_step(match);
        progress_update(&progress, tick);
    }
    sample->start = reload_world(scripted_match_world(match), &error);
    sample->counts = memory_new(ticks, sizeof *sample->counts);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        note_step(sample, scripted_match_step(match), tick);
        note_population(sample, scripted_match_world(match));
        progress_update(&progress, WARM_UP_TICKS + tick);
    }
    progress_end(&progress);
    sample->last_hash = world_hash(scripted_match_world(match));
    sample->length /= fmax(sample->alive, 1);
    sample->alive /= ticks;
    sample->mice /= ticks;
}

static Sample prepare(const BenchSettings *settings, int32_t edition, uint32_t snakes) {
    MatchScript def = {
        .world = {.rules = rules_of_edition(edition, MODE_HUNT), .seed = settings->seed}};

    /* These close the most loops, and so cost the most. */
    def.world.rules.bot_skill = edition > EDITION_FIRST ? BOT_SKILL_SHARP : BOT_SKILL_MIXED;
    def.world.rules.seats = (int32_t)snakes;
    def.world.rules.bots = (int32_t)snakes;
    def.world.rules.start_length = FIXED((int32_t)settings->length);
    def.world.rules.round_seconds = rule_find("round_seconds")->max;
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(&def, &refusal);
    CHECK(match != NULL);
    Sample sample = {.edition = edition, .snakes = snakes};
    play(&sample, match, settings->ticks);
    scripted_match_destroy(match);
    CHECK(sample.start != NULL);
    return sample;
}

static double cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double time_a_tick(const Sample *sample, uint32_t ticks) {
    Error error;
    World *world = reload_world(sample->start, &error);
    CHECK(world != NULL);
    const Command *commands = sample->commands;
    double began = cpu_microseconds();
    for (uint32_t tick = 0; tick < ticks; tick++) {
        world_step(world, commands, sample->counts[tick]);
        commands += sample->counts[tick];
    }
    double spent = cpu_microseconds() - began;
    CHECK(world_hash(world) == sample->last_hash);
    world_destroy(world);
    return spent / ticks;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* They take turns, so that a busy spell of the machine slows all. */
static void measure(Sample samples[SAMPLES], uint32_t ticks) {
    for (int round = 0; round < ROUNDS; round++) {
        for (Sample *sample = samples; sample < samples + SAMPLES; sample++) {
            sample->microseconds[round] = time_a_tick(sample, ticks);
        }
    }
    for (Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        qsort(sample->microseconds, ROUNDS, sizeof(double), compare_doubles);
    }
}

static double median(const Sample *sample) {
    return sample->microseconds[ROUNDS / 2];
}

static void print_table(const Sample samples[SAMPLES], uint32_t ticks) {
    printf("%7s %7s %7s %7s %7s %13s\n", "edition", "snakes", "alive", "length", "mice",
           "us a tick");
    for (const Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        printf("%7d %7u %7.0f %7.0f %7.0f %13.1f  (%.1f to %.1f)\n", sample->edition,
               sample->snakes, sample->alive, sample->length, sample->mice, median(sample),
               sample->microseconds[0], sample->microseconds[ROUNDS - 1]);
    }
    for (const Sample *few = samples; few < samples + SAMPLES; few += 2) {
        printf("In edition %d, %u snakes cost %.1f times what %u do", few->edition, few[1].snakes,
               median(&few[1]) / median(few), few->snakes);
        printf(few > samples ? ", and %.2f times what they do in edition 1.\n" : ".\n",
               median(&few[1]) / median(&samples[1]));
    }
    printf("CPU time; the median of %d runs of %u ticks.\n", ROUNDS, ticks);
}

static void add_rounded(cJSON *object, const char *key, double value) {
    cJSON_AddNumberToObject(object, key, round(value * 100) / 100);
}

static void print_json(const Sample samples[SAMPLES], uint32_t ticks) {
    cJSON *report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "ticks", ticks);
    cJSON *runs = cJSON_AddArrayToObject(report, "runs");
    for (const Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        cJSON *run = json_push_object(runs);
        cJSON_AddNumberToObject(run, "edition", sample->edition);
        cJSON_AddNumberToObject(run, "snakes", sample->snakes);
        add_rounded(run, "alive", sample->alive);
        add_rounded(run, "length", sample->length);
        add_rounded(run, "mice", sample->mice);
        add_rounded(run, "tick_microseconds", median(sample));
    }
    add_rounded(report, "ratio", median(&samples[1]) / median(&samples[0]));
    json_print_line(report);
    cJSON_Delete(report);
}

int bench_command(int argc, char **argv) {
    BenchSettings settings = {.seed = 1, .ticks = 10 * TICKS_PER_SECOND, .length = 1000};
    const Rules usual = rules_default();
    const Flag flags[] = {
        {"seed", "N", "The matches' seed (1).", .whole64 = &settings.seed},
        {"ticks", "N", "How many ticks to time (600).", .whole = &settings.ticks, .min = 1,
         .max = 600 * TICKS_PER_SECOND},
        {"length", "N", "The length that snakes start with (1000).", .whole = &settings.length,
         .min = fixed_round(usual.start_length), .max = fixed_round(usual.max_length)},
        {"json", NULL, "Print JSON.", .on = &settings.json},
    };
    const Usage usage = {.name = "ratsnake-sim bench",
                         .summary = "Times the simulation alone, with 100 and with 1,000 long "
                                    "snakes and their mice, in each edition.",
                         .flags = flags,
                         .flag_count = COUNT_OF(flags)};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    Sample samples[SAMPLES];
    for (int32_t i = 0; i < SAMPLES; i++) {
        samples[i] =
            prepare(&settings, EDITION_FIRST + i / 2, i % 2 == 0 ? FEW_SNAKES : MANY_SNAKES);
    }
    measure(samples, settings.ticks);
    (settings.json ? print_json : print_table)(samples, settings.ticks);
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        world_destroy(samples[i].start);
        free(samples[i].commands);
        free(samples[i].counts);
    }
    return EXIT_OK;
}
