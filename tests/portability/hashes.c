/* Bots play long matches of every mode. Each tick gives a line: the match, the tick, the world's
   hash, and a digest of the commands, events and saves so far. Every platform must print the same.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "scenario/scripted_match.h"

enum { SNAKES_MAX = 16, TICKS_PER_RELOAD = 500 };

#define HAS(event) (1U << EVENT_##event)
#define USUAL_EVENTS (HAS(SPAWN) | HAS(EAT) | HAS(DEATH) | HAS(STARTLE))

typedef struct Trial {
    const char *name;
    Mode mode;
    Difficulty difficulty;
    uint32_t snakes, seconds, wave;
    Tick first_tick;
    int32_t edition;     /* 0 for the first */
    uint32_t events_due; /* a match without all of these would prove too little */
} Trial;

static const Trial TRIALS[] = {
    {"hunt", MODE_HUNT, DIFFICULTY_NORMAL, SNAKES_MAX, 300,
     .events_due = USUAL_EVENTS | HAS(ESCAPE) | HAS(OBSTACLE) | HAS(ROUND_OVER)},
    {"hunt-past-the-last-tick", MODE_HUNT, DIFFICULTY_HARD, 6, 60, .first_tick = UINT32_MAX - 1000,
     .events_due = USUAL_EVENTS},
    {"survival", MODE_SURVIVAL, DIFFICULTY_FRENZY, 8, 90, .events_due = USUAL_EVENTS},
    {"waves", MODE_WAVES, DIFFICULTY_NORMAL, 5, 240, .wave = 3,
     .events_due = USUAL_EVENTS | HAS(WAVE) | HAS(JELLY) | HAS(SIGNAL) | HAS(TAIL_BITTEN)},
    {"hunt-2", MODE_HUNT, DIFFICULTY_NORMAL, 12, 150, .edition = 2,
     .events_due = USUAL_EVENTS | HAS(PEN) | HAS(BOUNTY) | HAS(NEST) | HAS(ROUND_OVER)},
    {"waves-2", MODE_WAVES, DIFFICULTY_NORMAL, 8, 120, .edition = 2,
     .events_due = HAS(EAT) | HAS(PEN) | HAS(NEST) | HAS(JELLY)},
};

typedef struct Tally {
    uint64_t digest;
    uint32_t events_seen;
} Tally;

static void fold(Tally *tally, uint32_t value) {
    tally->digest = random_mix(tally->digest + value + 1);
}

static void fold_step(Tally *tally, Step step) {
    for (uint32_t i = 0; i < step.command_count; i++) {
        fold(tally, (uint32_t)step.commands[i].seat << 16 | step.commands[i].target);
    }
    for (uint32_t i = 0; i < step.events.count; i++) {
        const Event *event = &step.events.items[i];
        const uint32_t fields[] = {event->type,       event->seat,
                                   event->other_seat, event->entity,
                                   event->cause,      (uint32_t)event->position.x,
                                   event->amount,     (uint32_t)event->position.y,
                                   event->style};
        for (size_t field = 0; field < COUNT_OF(fields); field++) {
            fold(tally, fields[field]);
        }
        tally->events_seen |= 1U << event->type;
    }
}

static void fold_save_and_reload(Tally *tally, ScriptedMatch *match) {
    size_t size = world_save(scripted_match_world(match), NULL, 0);
    uint8_t *bytes = memory_new(size, 1);
    world_save(scripted_match_world(match), bytes, size);
    for (size_t i = 0; i < size; i++) {
        fold(tally, bytes[i]);
    }
    Error error;
    World *loaded = world_load(bytes, size, &error);
    CHECK(loaded != NULL);
    world_destroy(scripted_match_swap_world(match, loaded));
    free(bytes);
}

/* One bot of each kind, of which one comes late and one goes early, and fillers for the rest. */
static MatchScript define(const Trial *trial, ScriptedSnake snakes[BOT_KIND_COUNT]) {
    for (int kind = 0; kind < BOT_KIND_COUNT; kind++) {
        snakes[kind] = (ScriptedSnake){
            .is_bot = true, .bot = (BotKind)kind, .skill = 100 - 20 * (kind % BOT_PENNER)};
    }
    snakes[BOT_CHASER].join = 100;
    snakes[BOT_CIRCLER].leave = 2500;
    MatchScript def = {
        .world = {rules_of_edition(max_i32(trial->edition, EDITION_FIRST), trial->mode),
                  .seed = 2026, .first_tick = trial->first_tick},
        .wave = trial->wave,
        .snakes = snakes,
        .snake_count = trial->edition > EDITION_FIRST ? BOT_KIND_COUNT : BOT_PENNER};
    def.world.rules.difficulty = (int32_t)trial->difficulty;
    def.world.rules.seats = (int32_t)trial->snakes;
    def.world.rules.bots = (int32_t)trial->snakes;
    def.world.rules.round_seconds = (int32_t)trial->seconds;
    def.world.rules.wave_lives = rule_find("wave_lives")->max;
    return def;
}

static bool is_eventful(const Trial *trial, const Tally *tally) {
    uint32_t missing = trial->events_due & ~tally->events_seen;
    for (int type = 0; type < EVENT_TYPE_COUNT; type++) {
        if ((missing >> type & 1) != 0) {
            fprintf(stderr, "%s has no %s event\n", trial->name, event_type_name((EventType)type));
        }
    }
    return missing == 0;
}

static bool play(const Trial *trial, bool quiet) {
    ScriptedSnake snakes[BOT_KIND_COUNT];
    MatchScript def = define(trial, snakes);
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(&def, &refusal);
    CHECK(match != NULL);
    Tally tally = {0};
    for (uint32_t tick = 1; tick <= trial->seconds * TICKS_PER_SECOND; tick++) {
        fold_step(&tally, scripted_match_step(match));
        if (tick % TICKS_PER_RELOAD == 0) {
            fold_save_and_reload(&tally, match);
        }
        if (!quiet) {
            printf("%s %" PRIu32 " %016" PRIx64 " %016" PRIx64 "\n", trial->name, tick,
                   world_hash(scripted_match_world(match)), tally.digest);
        }
    }
    scripted_match_destroy(match);
    return is_eventful(trial, &tally);
}

int main(int argc, char **argv) {
    bool quiet = argc > 1 && strcmp(argv[1], "--quiet") == 0;
    bool eventful = true;
    for (size_t i = 0; i < COUNT_OF(TRIALS); i++) {
        eventful &= play(&TRIALS[i], quiet);
    }
    return eventful ? EXIT_OK : EXIT_FAILED;
}
