/* Does the game have its stages: chasing while short, and trapping once long? */
#include "base/check.h"
#include "sim/place.h"
#include "tools/balance/study.h"

enum { TRIALS = 400, CHANCE_TICKS = 15 * TICKS_PER_SECOND };

static const BotKind HUNTERS[] = {BOT_CHASER, BOT_TRAPPER};
static const int32_t LENGTHS[] = {120, 320, 520, 720, 1000, 1400};

static const struct {
    BotKind bot;
    int32_t length;
    const char *name, *label;
    Goal goal;
} GOALS[] = {
    {BOT_CHASER,
     120,
     "chaser_catches_120",
     "A chaser's catches at length 120",
     {GOAL_AT_LEAST, .low = 0.9}},
    {BOT_CHASER,
     1400,
     "chaser_catches_1400",
     "A chaser's catches at length 1,400",
     {GOAL_AT_MOST, .high = 0.1}},
    {BOT_TRAPPER,
     1400,
     "trapper_catches_1400",
     "A trapper's catches at length 1,400",
     {GOAL_AT_LEAST, .low = 0.7}},
};

/* False if the rules allow no such scene, as when the length is above max_length. */
static bool set_scene(BotMatch *match, Fixed length) {
    Angle facing = (Angle)random_below(&match->random, ANGLE_FULL);
    SnakeDef snake = {.head.angle = facing, .length = length};
    Error error;
    return world_place_snake(match->world, 0, 1, &snake, &error) &&
           world_place_mouse_for(match->world, 0, &error) != 0;
}

static bool catches_in_time(BotMatch *match) {
    for (uint32_t tick = 0; tick < CHANCE_TICKS; tick++) {
        Events events = match_step(match);
        for (uint32_t i = 0; i < events.count; i++) {
            EventType type = events.items[i].type;
            if (type == EVENT_EAT || type == EVENT_ESCAPE || type == EVENT_DEATH) {
                return type == EVENT_EAT;
            }
        }
    }
    return false;
}

static void play_trial(const WorldDef *def, BotKind kind, int32_t length, Share *caught) {
    BotMatch match = match_open(def);
    if (set_scene(&match, FIXED(length))) {
        match_take_over(&match, 0, kind, BOT_SKILL_MAX);
        share_count(caught, catches_in_time(&match));
    }
    match_close(&match);
}

static void report_rate(Report *report, BotKind kind, int32_t length, Share caught) {
    if (caught.chances > 0) {
        report_add_catch_rate(report, (CatchRate){kind, length, share_value(caught)});
    }
    for (size_t i = 0; i < COUNT_OF(GOALS); i++) {
        if (GOALS[i].bot == kind && GOALS[i].length == length) {
            report_add_share(report, GOALS[i].name, GOALS[i].label, caught, GOALS[i].goal);
        }
    }
}

/* One seat, in the arena of a full room. */
static Rules trial_rules(const Study *study) {
    Rules room = study_rules(study, MODE_HUNT, MATCH_SEATS);
    Arena arena = rules_arena(&room);
    Rules rules = study_rules(study, MODE_HUNT, 1);
    rules.arena_width = arena.width;
    rules.arena_height = arena.height;
    rules.round_seconds = CHANCE_TICKS / TICKS_PER_SECOND;
    return rules;
}

void study_catch_rates(const Study *study, Report *report) {
    WorldDef def = {.rules = trial_rules(study), .spawns_off = true};
    uint32_t trials = study_matches(study, TRIALS);
    uint32_t total = trials * (uint32_t)(COUNT_OF(HUNTERS) * COUNT_OF(LENGTHS));
    uint32_t done = 0;
    for (size_t hunter = 0; hunter < COUNT_OF(HUNTERS); hunter++) {
        for (size_t length = 0; length < COUNT_OF(LENGTHS); length++) {
            Share caught = {0};
            for (uint32_t i = 0; i < trials; i++) {
                def.seed = study_begin_match(study, done++, total);
                play_trial(&def, HUNTERS[hunter], LENGTHS[length], &caught);
            }
            report_rate(report, HUNTERS[hunter], LENGTHS[length], caught);
        }
    }
}
