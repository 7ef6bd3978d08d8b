#include "tools/netsim/draws.h"

#include "base/check.h"
#include "base/text.h"

const char *const ROOM_NAMES[2] = {"arena", "cup"};

uint32_t draw_between(Random *random, uint32_t low, uint32_t high) {
    return (uint32_t)random_between(random, (int32_t)low, (int32_t)high);
}

bool draw_chance(Random *random, uint32_t percent) {
    return random_below(random, 100) < percent;
}

KeyPair draw_identity(Random *random) {
    uint8_t secret[KEY_SIZE];
    for (uint32_t i = 0; i < KEY_SIZE; i++) {
        secret[i] = (uint8_t)random_u64(random);
    }
    return key_pair_from_secret(secret);
}

static RuleChanges draw_rules(Random *random) {
    const struct {
        const char *name;
        uint32_t value;
    } rules[] = {
        {"mouse_awareness_min", FIXED(1)},
        {"mouse_awareness_max", FIXED(1)},
        {"mouse_spawn_distance_min", FIXED(50)},
        {"mouse_spawn_distance_max", FIXED(200)},
        {"respawn_seconds", FIXED(1) / 2},
        {"join_seconds", FIXED(2)},
        {"wave_quota", 4},
        {"eat_distance", FIXED(50)},
        {"shield_seconds", 0},
        {"mouse_quota", 4},
        {"mouse_respawn_seconds", 0},
        {"meal_hunger", 0},
        {"nest_seconds", FIXED(3)},
        {"wave_lives", 1},
    };
    RuleChanges changes = {0};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        rule_changes_set(&changes, rules[i].name, (int32_t)rules[i].value);
    }
    rule_changes_set(&changes, "edition",
                     (int32_t)draw_between(random, EDITION_FIRST, EDITION_NEWEST));
    rule_changes_set(&changes, "mode", (int32_t)draw_between(random, 0, MODE_COUNT - 1));
    rule_changes_set(&changes, "seats", (int32_t)draw_between(random, 2, 5));
    rule_changes_set(&changes, "bots", (int32_t)draw_between(random, 0, 3));
    rule_changes_set(&changes, "round_seconds", (int32_t)draw_between(random, 2, 7));
    rule_changes_set(&changes, "hunger_seconds", (int32_t)draw_between(random, FIXED(1), FIXED(3)));
    return changes;
}

static RoomTerms draw_terms(Random *random) {
    RoomTerms terms = room_terms_default();
    terms.rotation.count = draw_chance(random, 60) ? MODE_COUNT : 0;
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        terms.rotation.modes[mode] = mode;
    }
    return terms;
}

void draw_settings(Random *random, uint32_t visitors, ServerSettings *settings) {
    server_settings_default(settings);
    settings->changes = draw_rules(random);
    settings->rules = rule_changes_apply(&settings->changes, EDITION_NEWEST);
    settings->terms = draw_terms(random);
    settings->results_seconds = draw_between(random, 1, 2);
    settings->drain_seconds = draw_between(random, 0, 5);
    settings->idle_seconds = draw_chance(random, 30) ? 2 : 0;
    if (draw_chance(random, 20)) {
        settings->max_players = draw_between(random, 1, visitors);
    }
    settings->max_per_address =
        draw_chance(random, 30) ? draw_between(random, 0, 2) : settings->max_per_address;
    for (size_t i = 0; i < COUNT_OF(ROOM_NAMES); i++) {
        RoomSettings room = {
            .terms = draw_terms(random), .rules = settings->rules, .changes = settings->changes};
        text_copy(room.name, sizeof room.name, ROOM_NAMES[i]);
        room.terms.start = draw_between(random, START_NOW, START_OPERATOR);
        room.terms.spectators = draw_chance(random, 80);
        if (draw_chance(random, 75)) {
            settings->rooms[settings->room_count++] = room;
        }
    }
}

Conditions draw_conditions(Random *random) {
    Conditions conditions = {.rtt_ms = draw_between(random, 0, 250)};
    if (draw_chance(random, 60)) {
        conditions.jitter_ms = draw_between(random, 0, 40);
        conditions.loss = draw_between(random, 0, 20) / 100.0;
        conditions.burst = draw_between(random, 1, 3);
        conditions.stall_ms = draw_chance(random, 25) ? draw_between(random, 100, 700) : 0;
    }
    return conditions;
}
