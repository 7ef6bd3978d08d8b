/* What each edition sets differently from the table's defaults, and what people set on top. */
#include "sim/rules.h"

#include "base/check.h"

/* docs/balance.md says what these were tuned for. */
static void apply_edition_2(Rules *rules) {
    rules->bot_skill = BOT_SKILL_AUTO;
    rules->rivals = rules_mode(rules)->is_team ? RIVALS_GHOST : RIVALS_DEADLY;

    /* Longer snakes have the body for a pen, and a bar of nearly three meals forgives a miss. */
    rules->meal_length = FIXED(70);
    rules->max_length = FIXED(5800);
    rules->tier_growth = FIXED(900);
    rules->mouse_quota_growth = FIXED(550);
    rules->mouse_quota_max = 8;
    rules->hunger_seconds = FIXED(48);
    rules->hunger_growth = FIXED(1700);
    rules->respawn_hunger = FIXED_MILLI(450);
    rules->meal_hunger = FIXED_MILLI(360);

    rules->style_seconds = FIXED_MILLI(500);
    rules->coil_points = FIXED_MILLI(1250);
    rules->corner_points = FIXED(2);
    rules->steal_points = FIXED(2);
    rules->pen_points_max = 6;
    rules->pen_hunger = FIXED(2);

    rules->nest_mice = 8;
    rules->nest_seconds = FIXED(42);
    rules->finale_nests = 6;
    rules->finale_seconds = FIXED(60);

    rules->bounty_points = FIXED(450);
    rules->bounty_hunger = FIXED_MILLI(500);

    rules->wave_quota_step = 2;
    rules->combo_top_seconds = FIXED(6);
}

Rules rules_of_edition(int32_t edition, Mode mode) {
    Rules rules = rules_default();
    rules.edition = edition;
    rules.mode = (int32_t)mode;
    if (edition >= 2) {
        apply_edition_2(&rules);
    }
    return rules;
}

static bool is_later_rule(const RuleInfo *rule) {
    return rule->offset >= offsetof(Rules, edition);
}

bool rule_is_stated(const Rules *rules, const RuleInfo *rule) {
    return !is_later_rule(rule) || rule_get(rules, rule) != rule->initial;
}

uint32_t edition_revision(int32_t edition) {
    static const uint32_t revisions[EDITION_NEWEST + 1] = {[1] = 1, [2] = 2};
    return edition >= EDITION_FIRST && edition <= EDITION_NEWEST ? revisions[edition] : 0;
}

uint32_t rules_revision(const Rules *rules) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (is_later_rule(rule_at(i)) && rule_is_stated(rules, rule_at(i))) {
            return edition_revision(2);
        }
    }
    return edition_revision(EDITION_FIRST);
}

static size_t place_of(const RuleInfo *rule) {
    return rule->offset / sizeof(int32_t);
}

bool rule_changes_parse(RuleChanges *changes, const char *name, const char *value, Error *error) {
    if (!rules_parse(&changes->values, name, value, error)) {
        return false;
    }
    changes->is_named[place_of(rule_find(name))] = true;
    return true;
}

bool rule_changes_name(const RuleChanges *changes, const RuleInfo *rule) {
    return changes->is_named[place_of(rule)];
}

void rule_changes_set(RuleChanges *changes, const char *name, int32_t value) {
    const RuleInfo *rule = rule_find(name);
    CHECK(rule != NULL && rule_set(&changes->values, rule, value));
    changes->is_named[place_of(rule)] = true;
}

void rule_changes_inherit(RuleChanges *changes, const RuleChanges *others) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (others->is_named[i] && !changes->is_named[i]) {
            rule_set(&changes->values, rule_at(i), rule_get(&others->values, rule_at(i)));
            changes->is_named[i] = true;
        }
    }
}

static Rules apply_to(Rules rules, const RuleChanges *changes) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (changes->is_named[i]) {
            rule_set(&rules, rule_at(i), rule_get(&changes->values, rule_at(i)));
        }
    }
    return rules;
}

Rules rule_changes_apply(const RuleChanges *changes, int32_t edition) {
    Rules chosen = apply_to(rules_of_edition(edition, (Mode)rules_default().mode), changes);
    return apply_to(rules_of_edition(chosen.edition, (Mode)chosen.mode), changes);
}

Rules rules_in_mode(const Rules *rules, const RuleChanges *changes, Mode mode) {
    Rules before = rules_of_edition(rules->edition, (Mode)rules->mode);
    Rules after = rules_of_edition(rules->edition, mode);
    Rules switched = *rules;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        int32_t value = rule_get(&after, rule_at(i));
        if (value != rule_get(&before, rule_at(i)) && !changes->is_named[i]) {
            rule_set(&switched, rule_at(i), value);
        }
    }
    switched.mode = (int32_t)mode;
    return switched;
}
