#include "sim/kinds.h"

#include "base/check.h"
#include "sim/command.h"

#define NAME_IN(names, value) name_in(names, COUNT_OF(names), (size_t)(value))
#define MODE_NAME(id, name) name,
#define SPECIES_NAME(id, name, ...) name,

const char *const MODE_NAMES[MODE_COUNT + 1] = {EACH_MODE(MODE_NAME)};
const char *const DIFFICULTY_NAMES[DIFFICULTY_COUNT + 1] = {"easy", "normal", "hard", "frenzy"};
const char *const RIVALS_NAMES[RIVALS_COUNT + 1] = {"deadly", "ghost"};
const char *const BOT_SKILL_NAMES[BOT_SKILL_COUNT + 1] = {"mixed", "gentle", "fair", "sharp",
                                                          "auto"};

static const char *name_in(const char *const *names, size_t count, size_t value) {
    return value < count && names[value] != NULL ? names[value] : "unknown";
}

DeathCause prop_death_cause(PropKind kind) {
    static const DeathCause causes[PROP_KIND_COUNT] = {
        [PROP_ROCK] = DEATH_ROCK, [PROP_BUSH] = DEATH_BUSH, [PROP_MUSHROOM] = DEATH_MUSHROOM};
    return (size_t)kind < COUNT_OF(causes) ? causes[kind] : DEATH_NONE;
}

const char *mode_name(Mode mode) {
    return NAME_IN(MODE_NAMES, mode);
}

const char *difficulty_name(Difficulty difficulty) {
    return NAME_IN(DIFFICULTY_NAMES, difficulty);
}

const char *creature_kind_name(CreatureKind kind) {
    static const char *const names[CREATURE_KIND_COUNT] = {EACH_SPECIES(SPECIES_NAME)};
    return NAME_IN(names, kind);
}

const char *creature_state_name(CreatureState state) {
    static const char *const names[CREATURE_STATE_COUNT] = {"pause", "walk",   "flee", "dazed",
                                                            "stalk", "signal", "rush"};
    return NAME_IN(names, state);
}

const char *catch_style_name(CatchStyle style) {
    static const char *const names[STYLE_COUNT] = {"none",   "chase", "coil",
                                                   "corner", "steal", "pen"};
    return NAME_IN(names, style);
}

const char *prop_kind_name(PropKind kind) {
    static const char *const names[PROP_KIND_COUNT] = {"rock",  "bush",  "headstone", "mushroom",
                                                       "grass", "jelly", "burrow"};
    return NAME_IN(names, kind);
}

const char *death_cause_name(DeathCause cause) {
    static const char *const names[DEATH_CAUSE_COUNT] = {"none",  "wall",   "rock",    "bush",
                                                         "rival", "hunger", "mushroom"};
    return NAME_IN(names, cause);
}

const char *event_type_name(EventType type) {
    static const char *const names[EVENT_TYPE_COUNT] = {
        "spawn", "eat",   "escape",      "death",  "startle", "obstacle", "round_over",
        "wave",  "jelly", "tail_bitten", "signal", "pen",     "bounty",   "nest"};
    return NAME_IN(names, type);
}
