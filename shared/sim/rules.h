/* The named numbers of the game. One table gives their parsing, ranges, defaults and help. */
#pragma once

#include "base/error.h"
#include "sim/arena.h"
#include "sim/mode_table.h"

/* An edition is a set of defaults. The simulation itself knows only rules. */
enum { EDITION_FIRST = 1, EDITION_NEWEST = 2 };

enum { MOUSE_QUOTA_LIMIT = 24, WAVES_SEATS_MAX = 8, ARENA_SIZE_MIN = 200, ARENA_SIZE_MAX = 64000 };

/* No creature walks or runs faster, in units a second at normal pace. */
enum { CREATURE_SPEED_MAX = 20000 };

/* Every field is 32 bits and has a row in the table. Lengths are in units, times in seconds. */
typedef struct Rules {
    int32_t mode;       /* a Mode */
    int32_t difficulty; /* a Difficulty */
    int32_t rivals;     /* a Rivals */
    int32_t seats;
    int32_t bots;
    int32_t round_seconds;
    Fixed join_seconds;
    Fixed arena_width;
    Fixed arena_height;
    int32_t area_per_seat;
    Fixed pace_easy;
    Fixed pace_normal;
    Fixed pace_hard;
    Fixed pace_frenzy;

    Fixed snake_speed;
    Fixed snake_turn_rate;
    Fixed body_radius;
    Fixed snout_radius;
    Fixed eat_distance;
    Fixed start_length;
    Fixed max_length;
    Fixed base_length;
    Fixed hunger_seconds;
    Fixed hunger_growth;
    Fixed respawn_hunger;
    Fixed respawn_seconds;
    Fixed shield_seconds;
    Fixed lane_seconds;

    Fixed meal_length;
    Fixed meal_hunger;
    Fixed meal_points;
    Fixed meal_fit;
    Fixed tier_growth;
    Fixed tier_max;
    Fixed tier_speed;
    Fixed freed_share;
    int32_t freed_max;
    Fixed dazed_seconds;

    Fixed mouse_radius;
    Fixed mouse_speed_min;
    Fixed mouse_speed_max;
    Fixed mouse_run_multiplier_min;
    Fixed mouse_run_multiplier_max;
    Fixed mouse_awareness_min;
    Fixed mouse_awareness_max;
    Fixed mouse_awareness_drop_min;
    Fixed mouse_awareness_drop_max;
    Fixed mouse_walk_time_min;
    Fixed mouse_walk_time_max;
    Fixed mouse_pause_time_min;
    Fixed mouse_pause_time_max;
    Fixed mouse_slide;

    int32_t mouse_quota;
    Fixed mouse_quota_growth;
    int32_t mouse_quota_max;
    Fixed mouse_respawn_seconds;
    Fixed mouse_spawn_distance_min;
    Fixed mouse_spawn_distance_max;
    Fixed mouse_wall_clearance;
    Fixed stray_distance;
    Fixed stray_seconds;
    Fixed stray_clearance;

    Fixed obstacle_seconds;
    Fixed obstacle_warning_seconds;
    Fixed obstacle_radius_min;
    Fixed obstacle_radius_max;
    Fixed obstacle_clearance;
    Fixed obstacle_cover_percent;

    int32_t wave_lives;
    int32_t wave_quota;
    int32_t wave_quota_step;
    Fixed wave_tier_step;
    int32_t wave_mushrooms;
    Fixed mushroom_radius;
    int32_t mushroom_bonus;
    Fixed night_awareness;
    int32_t jelly_catches;
    Fixed jelly_seconds;
    Fixed jelly_radius;
    Fixed combo_seconds;
    int32_t combo_max;
    int32_t grass_patches;
    Fixed grass_radius;

    int32_t weasel_first_wave;
    int32_t weasel_pack_max;
    Fixed weasel_seconds;
    Fixed weasel_speed;
    Fixed weasel_sight;
    Fixed weasel_distance;
    Fixed weasel_signal_seconds;
    Fixed weasel_rest_seconds;
    Fixed weasel_bite_length;

    /* Release 1.0 has none from here on. Their values in edition 1 turn them off. */
    int32_t edition;
    int32_t bot_skill; /* a BotSkill */

    Fixed style_seconds;
    Fixed coil_points;
    Fixed corner_points;
    Fixed steal_points;
    int32_t pen_points_max;
    Fixed pen_hunger;

    int32_t nest_mice;
    Fixed nest_seconds;
    Fixed nest_warning_seconds;
    Fixed nest_prize_tier;
    Fixed finale_seconds;
    int32_t finale_nests;

    Fixed bounty_points;
    Fixed bounty_hunger;
    Fixed bounty_length;
    Fixed bounty_leader;
    Fixed bounty_seconds;

    Fixed combo_top_seconds;
    int32_t arena_wraps;
} Rules;

enum { RULE_COUNT = sizeof(Rules) / sizeof(int32_t) };

typedef enum RuleType { RULE_WHOLE, RULE_DECIMAL, RULE_CHOICE } RuleType;

typedef struct RuleInfo {
    const char *name;
    const char *help;
    RuleType type;
    size_t offset;
    int32_t initial, min, max;  /* the first is its default in edition 1 */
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

/* Edition 1, which is what anything stored that names no edition was played by. */
Rules rules_default(void);

Rules rules_of_edition(int32_t edition, Mode mode);

/* Whether saves, hashes and messages hold this rule. They leave out a later one that is off, so
   that they are what release 1.0 made, bit for bit. */
bool rule_is_stated(const Rules *rules, const RuleInfo *rule);

/* An edition's revision rises whenever the same seed, rules and commands would give another match.
   Rules have the revision of the earliest edition that knows all that they state. */
uint32_t edition_revision(int32_t edition);
uint32_t rules_revision(const Rules *rules);

/* Sets a rule from text. The error names the key, with the nearest real one or the range. */
bool rules_parse(Rules *rules, const char *name, const char *value, Error *error);

/* The rules that somebody has named. The defaults of the others depend on `edition` and `mode`,
   wherever those come among them. All zero names none. */
typedef struct RuleChanges {
    Rules values;
    bool is_named[RULE_COUNT];
} RuleChanges;

/* As rules_parse. */
bool rule_changes_parse(RuleChanges *changes, const char *name, const char *value, Error *error);

bool rule_changes_name(const RuleChanges *changes, const RuleInfo *rule);

/* The value must be in the rule's range. */
void rule_changes_set(RuleChanges *changes, const char *name, int32_t value);

/* Takes from `others` each rule that is not named yet. */
void rule_changes_inherit(RuleChanges *changes, const RuleChanges *others);

/* Rules that came from those changes, for another mode: what was not named follows the mode. */
Rules rules_in_mode(const Rules *rules, const RuleChanges *changes, Mode mode);

/* `edition` applies unless the changes name one. */
Rules rule_changes_apply(const RuleChanges *changes, int32_t edition);

/* Checks every range, and the limits that rules put on each other. */
bool rules_check(const Rules *rules, Error *error);

static inline const ModeInfo *rules_mode(const Rules *rules) {
    return mode_info((uint32_t)rules->mode);
}

static inline bool rules_wrap(const Rules *rules) {
    return rules_mode(rules)->wraps || rules->arena_wraps != 0;
}

static inline bool rules_have_pens(const Rules *rules) {
    return rules->pen_points_max > 0;
}

static inline bool rules_have_marks(const Rules *rules) {
    return rules_have_pens(rules) || rules->nest_mice > 0;
}

static inline bool rules_have_styles(const Rules *rules) {
    return rules->style_seconds > 0 || rules_have_pens(rules);
}

/* Whether a round is in its last stretch, when nests come more often. */
bool rules_is_finale(const Rules *rules, uint32_t elapsed_ticks, uint32_t limit_ticks);

Arena rules_arena(const Rules *rules);

/* The seats that a world really has: a mode may allow fewer than the `seats` rule asks for. */
uint32_t rules_seats(const Rules *rules);

/* The factor by which the difficulty speeds the game up. */
Fixed rules_pace(const Rules *rules);
