#include "sim/kinds.h"

#include "base/check.h"
#include "sim/command.h"

#define NAME_IN(names, value) ((size_t)(value) < COUNT_OF(names) ? (names)[value] : "unknown")

const char *const MODE_NAMES[MODE_COUNT] = {"hunt", "survival", "waves"};
const char *const DIFFICULTY_NAMES[DIFFICULTY_COUNT] = {"easy", "normal", "hard", "frenzy"};
const char *const RIVALS_NAMES[RIVALS_COUNT] = {"deadly", "ghost"};

const char *mode_name(Mode mode) {
    return NAME_IN(MODE_NAMES, mode);
}

const char *difficulty_name(Difficulty difficulty) {
    return NAME_IN(DIFFICULTY_NAMES, difficulty);
}

const char *creature_kind_name(CreatureKind kind) {
    static const char *const names[CREATURE_KIND_COUNT] = {"mouse", "vole", "toad", "weasel"};
    return NAME_IN(names, kind);
}

const char *creature_state_name(CreatureState state) {
    static const char *const names[CREATURE_STATE_COUNT] = {"pause", "walk",   "flee", "dazed",
                                                            "stalk", "signal", "rush"};
    return NAME_IN(names, state);
}

const char *prop_kind_name(PropKind kind) {
    static const char *const names[PROP_KIND_COUNT] = {"rock",     "bush",  "headstone",
                                                       "mushroom", "grass", "jelly"};
    return NAME_IN(names, kind);
}

const char *death_cause_name(DeathCause cause) {
    static const char *const names[DEATH_CAUSE_COUNT] = {"none",  "wall",   "rock",    "bush",
                                                         "rival", "hunger", "mushroom"};
    return NAME_IN(names, cause);
}

const char *event_type_name(EventType type) {
    static const char *const names[EVENT_TYPE_COUNT] = {
        "spawn",      "eat",  "escape", "death",       "startle", "obstacle",
        "round_over", "wave", "jelly",  "tail_bitten", "signal"};
    return NAME_IN(names, type);
}
