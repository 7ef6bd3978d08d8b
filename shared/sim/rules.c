#include "sim/rules.h"

#include <stdio.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "sim/motion.h"

enum {
    CHOICES_TEXT_MAX = 128,
    WRAPPING_SIZE_MIN = 800,
    /* With their index and slack, this many points take under 100 MB. */
    WORLD_TRAIL_POINTS_MAX = 4000000
};

const RuleInfo *rule_find(const char *name) {
    for (size_t i = 0; i < rule_count(); i++) {
        if (text_equal_folded(name, rule_at(i)->name)) {
            return rule_at(i);
        }
    }
    return NULL;
}

int32_t rule_get(const Rules *rules, const RuleInfo *rule) {
    int32_t value;
    memcpy(&value, (const char *)rules + rule->offset, sizeof value);
    return value;
}

static bool in_range(const RuleInfo *rule, int32_t value) {
    return value >= rule->min && value <= rule->max;
}

bool rule_set(Rules *rules, const RuleInfo *rule, int32_t value) {
    if (!in_range(rule, value)) {
        return false;
    }
    memcpy((char *)rules + rule->offset, &value, sizeof value);
    return true;
}

const char *rule_format(const RuleInfo *rule, int32_t value, char text[RULE_TEXT_MAX]) {
    if (rule->type == RULE_DECIMAL) {
        return fixed_format(value, text);
    }
    if (rule->type == RULE_CHOICE && in_range(rule, value)) {
        text_copy(text, RULE_TEXT_MAX, rule->choices[value]);
    } else {
        snprintf(text, RULE_TEXT_MAX, "%d", (int)value);
    }
    return text;
}

Rules rules_default(void) {
    Rules rules = {0};
    for (size_t i = 0; i < rule_count(); i++) {
        CHECK(rule_set(&rules, rule_at(i), rule_at(i)->initial));
    }
    return rules;
}

static const char *nearest_rule_name(const char *name) {
    const char *nearest = rule_at(0)->name;
    for (size_t i = 1; i < rule_count(); i++) {
        if (text_edit_distance(name, rule_at(i)->name) < text_edit_distance(name, nearest)) {
            nearest = rule_at(i)->name;
        }
    }
    return nearest;
}

static bool parse_whole(const char *text, int32_t *value) {
    text += *text == '+';
    int64_t whole = 0;
    const char *digit = text;
    for (; *digit >= '0' && *digit <= '9' && whole <= INT32_MAX; digit++) {
        whole = whole * 10 + (*digit - '0');
    }
    *value = (int32_t)whole;
    return digit != text && *digit == '\0' && whole <= INT32_MAX;
}

static bool parse_choice(const RuleInfo *rule, const char *text, int32_t *value) {
    for (*value = 0; *value <= rule->max; (*value)++) {
        if (text_equal_folded(text, rule->choices[*value])) {
            return true;
        }
    }
    return false;
}

static bool parse_value(const RuleInfo *rule, const char *text, int32_t *value) {
    if (rule->type == RULE_CHOICE) {
        return parse_choice(rule, text, value);
    }
    return rule->type == RULE_WHOLE ? parse_whole(text, value) : fixed_parse(text, value);
}

static bool refuse_choice(const RuleInfo *rule, const char *value, Error *error) {
    char words[CHOICES_TEXT_MAX] = "";
    for (int32_t i = 0; i <= rule->max; i++) {
        size_t used = strlen(words);
        const char *joint = i == rule->max ? " or " : ", ";
        snprintf(words + used, sizeof words - used, "%s%s", i == 0 ? "" : joint, rule->choices[i]);
    }
    return error_set(error, "%s must be %s, not \"%s\"", rule->name, words, value);
}

static bool refuse_value(const RuleInfo *rule, const char *value, Error *error) {
    if (rule->type == RULE_CHOICE) {
        return refuse_choice(rule, value, error);
    }
    char low[RULE_TEXT_MAX];
    char high[RULE_TEXT_MAX];
    return error_set(error, "%s must be a %s from %s to %s, not \"%s\"", rule->name,
                     rule->type == RULE_WHOLE ? "whole number" : "number",
                     rule_format(rule, rule->min, low), rule_format(rule, rule->max, high), value);
}

bool rules_parse(Rules *rules, const char *name, const char *value, Error *error) {
    const RuleInfo *rule = rule_find(name);
    if (rule == NULL) {
        return error_set(error, "unknown rule \"%s\"; did you mean \"%s\"?", name,
                         nearest_rule_name(name));
    }
    int32_t number = 0;
    if (!parse_value(rule, value, &number) || !rule_set(rules, rule, number)) {
        return refuse_value(rule, value, error);
    }
    return true;
}

static bool check_ranges(const Rules *rules, Error *error) {
    for (size_t i = 0; i < rule_count(); i++) {
        const RuleInfo *rule = rule_at(i);
        if (!in_range(rule, rule_get(rules, rule))) {
            char text[RULE_TEXT_MAX];
            return refuse_value(rule, rule_format(rule, rule_get(rules, rule), text), error);
        }
    }
    return true;
}

static bool check_order(const Rules *rules, Error *error) {
    static const char *const pairs[][2] = {
        {"start_length", "max_length"},
        {"mouse_speed_min", "mouse_speed_max"},
        {"mouse_run_multiplier_min", "mouse_run_multiplier_max"},
        {"mouse_awareness_min", "mouse_awareness_max"},
        {"mouse_awareness_drop_min", "mouse_awareness_drop_max"},
        {"mouse_walk_time_min", "mouse_walk_time_max"},
        {"mouse_pause_time_min", "mouse_pause_time_max"},
        {"mouse_spawn_distance_min", "mouse_spawn_distance_max"},
        {"mouse_spawn_distance_max", "stray_distance"},
        {"obstacle_radius_min", "obstacle_radius_max"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Fixed low = rule_get(rules, rule_find(pairs[i][0]));
        Fixed high = rule_get(rules, rule_find(pairs[i][1]));
        if (low > high) {
            char low_text[FIXED_TEXT_MAX];
            char high_text[FIXED_TEXT_MAX];
            return error_set(error, "%s (%s) must not be above %s (%s)", pairs[i][0],
                             fixed_format(low, low_text), pairs[i][1],
                             fixed_format(high, high_text));
        }
    }
    return true;
}

static bool check_side(const Rules *rules, const char *name, Fixed side, Error *error) {
    int least = rules_wrap(rules) ? WRAPPING_SIZE_MIN : ARENA_SIZE_MIN;
    if (side != 0 && side < FIXED(least)) {
        return error_set(error, "%s must be at least %d in %s, or 0 to size it by the seats", name,
                         least, mode_name((Mode)rules->mode));
    }
    return true;
}

static bool check_memory(const Rules *rules, Error *error) {
    Motion motion = motion_from_rules(rules);
    uint32_t points = motion_trail_points(&motion, rules->max_length);
    if (points * rules_seats(rules) > WORLD_TRAIL_POINTS_MAX) {
        return error_set(error, "seats must be at most %u with this max_length, to fit in memory",
                         (unsigned)(WORLD_TRAIL_POINTS_MAX / points));
    }
    return true;
}

bool rules_check(const Rules *rules, Error *error) {
    return check_ranges(rules, error) && check_order(rules, error) &&
           check_side(rules, "arena_width", rules->arena_width, error) &&
           check_side(rules, "arena_height", rules->arena_height, error) &&
           check_memory(rules, error);
}
