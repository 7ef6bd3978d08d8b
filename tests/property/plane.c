#include "tests/property/plane.h"

#include <math.h>

typedef struct Offset {
    double x, y;
} Offset;

double units(Fixed value) {
    return (double)value / FIXED_ONE;
}

static Offset offset_between(const Arena *arena, Vec from, Vec to) {
    Offset offset = {units(to.x) - units(from.x), units(to.y) - units(from.y)};
    if (!arena->wraps) {
        return offset;
    }
    return (Offset){remainder(offset.x, units(arena->width)),
                    remainder(offset.y, units(arena->height))};
}

double gap_between(const Arena *arena, Vec a, Vec b) {
    Offset offset = offset_between(arena, a, b);
    return hypot(offset.x, offset.y);
}

Angle any_angle(Random *random) {
    return (Angle)random_below(random, ANGLE_FULL);
}

Vec any_place(Random *random, const Arena *arena, Fixed margin) {
    Fixed x = random_between(random, margin - arena->width / 2, arena->width / 2 - margin);
    Fixed y = random_between(random, margin - arena->height / 2, arena->height / 2 - margin);
    return (Vec){x, y};
}

Rules any_rules(Random *random) {
    Mode mode = (Mode)random_below(random, MODE_COUNT);
    Rules rules = rules_of_edition(random_between(random, EDITION_FIRST, EDITION_NEWEST), mode);
    rules.bot_skill = rules.edition > EDITION_FIRST ? BOT_SKILL_SHARP : BOT_SKILL_MIXED;
    rules.nest_seconds /= 10;
    rules.difficulty = (int32_t)random_below(random, DIFFICULTY_COUNT);
    rules.seats = WAVES_SEATS_MAX;
    rules.bots = WAVES_SEATS_MAX;
    rules.start_length = random_between(random, FIXED(120), FIXED(1500));
    rules.obstacle_seconds = FIXED(1);
    rules.obstacle_cover_percent = FIXED(10);
    rules.wave_quota = 2;
    rules.wave_lives = 50;
    rules.weasel_first_wave = 1;
    if (random_below(random, 3) == 0) {
        rules.snake_speed = random_between(random, FIXED(60), rule_find("snake_speed")->max);
        rules.snake_turn_rate = min_i32(2 * rules.snake_speed, rule_find("snake_turn_rate")->max);
        rules.lane_seconds = FIXED_MILLI(200);
    }
    return rules;
}
