/* The named numbers of the game. One table gives their parsing, ranges, defaults and help. */
#pragma once

#include "base/error.h"
#include "sim/arena.h"
#include "sim/kinds.h"

/* Rises whenever the same seed, rules and commands would give another match. */
enum { RULES_REVISION = 1 };

/* Every field is 32 bits and has a row in the table. Lengths are in units, times in seconds. */
typedef struct Rules {
    int32_t mode;       /* a Mode */
    int32_t difficulty; /* a Difficulty */
    int32_t rivals;     /* a Rivals */
    int32_t seats;
    int32_t bots;
    int32_t round_seconds;
    Fixed arena_width; /* 0 sizes it by the seats */
    Fixed arena_height;

    Fixed snake_speed;
    Fixed snake_turn_rate;
    Fixed body_radius;
    Fixed snout_radius;
    Fixed eat_distance;
    Fixed start_length;
    Fixed max_length;
    Fixed hunger_seconds;

    Fixed mouse_radius;
    Fixed mouse_awareness_min;
    Fixed mouse_awareness_max;
} Rules;

typedef enum RuleType { RULE_WHOLE, RULE_DECIMAL, RULE_CHOICE } RuleType;

typedef struct RuleInfo {
    const char *name;
    const char *help;
    RuleType type;
    size_t offset;
    int32_t initial, min, max;
    const char *const *choices; /* for RULE_CHOICE: the words for 0 to max */
} RuleInfo;

enum { RULE_TEXT_MAX = 32 };

size_t rule_count(void);
const RuleInfo *rule_at(size_t index);

/* Ignores letter case. NULL if there is no such rule. */
const RuleInfo *rule_find(const char *name);

int32_t rule_get(const Rules *rules, const RuleInfo *rule);

/* False, changing nothing, if the value is out of the rule's range. */
bool rule_set(Rules *rules, const RuleInfo *rule, int32_t value);

const char *rule_format(const RuleInfo *rule, int32_t value, char text[RULE_TEXT_MAX]);

Rules rules_default(void);

/* Sets a rule from text. The error names the key, with the nearest real one or the range. */
bool rules_parse(Rules *rules, const char *name, const char *value, Error *error);

/* Checks every range, and the limits that rules put on each other. */
bool rules_check(const Rules *rules, Error *error);

Arena rules_arena(const Rules *rules);

/* The seats that a world really has: a mode may allow fewer than the `seats` rule asks for. */
uint32_t rules_seats(const Rules *rules);
