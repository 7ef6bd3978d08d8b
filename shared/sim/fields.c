/* The ranges here hold in every real world, and a world within them steps safely. */
#include "sim/fields.h"

#include "sim/body.h"
#include "sim/mode.h"

enum {
    /* A move may come out longer than a step by this much. */
    ROUNDING = 2,
    /* More than a creature moves in a tick, even out of the largest rock. */
    MOVE_LIMIT = FIXED(2 * ARENA_SIZE_MAX),
    HEAD_OVERSHOOT = FIXED(200),
    TRAIL_OVERHANG = FIXED(ARENA_SIZE_MAX),
    STRIDE_LIMIT = FIXED(1000),
    RULES_SAVED_MAX = 4096
};

static void code_wide(Codec *codec, const char *low_name, const char *high_name, uint64_t *wide) {
    uint32_t low = (uint32_t)*wide;
    uint32_t high = (uint32_t)(*wide >> 32);
    code_count(codec, low_name, &low, UINT32_MAX);
    code_count(codec, high_name, &high, UINT32_MAX);
    if (codec->job == CODEC_LOAD) {
        *wide = (uint64_t)high << 32 | low;
    }
}

/* A save names its rules, so it still loads once others have been added. */
static uint32_t rule_key(const RuleInfo *rule) {
    uint64_t key = 0;
    for (const char *letter = rule->name; *letter != '\0'; letter++) {
        key = random_mix(key + (uint8_t)*letter);
    }
    return (uint32_t)key;
}

static const RuleInfo *rule_with_key(uint32_t key, size_t likely_index) {
    for (size_t i = 0; i < rule_count(); i++) {
        const RuleInfo *rule = rule_at((likely_index + i) % rule_count());
        if (rule_key(rule) == key) {
            return rule;
        }
    }
    return NULL;
}

static void code_rule(Codec *codec, Rules *rules, size_t likely_index) {
    uint32_t key = codec->job == CODEC_LOAD ? 0 : rule_key(rule_at(likely_index));
    code_count(codec, "key", &key, UINT32_MAX);
    const RuleInfo *rule =
        codec->job == CODEC_LOAD ? rule_with_key(key, likely_index) : rule_at(likely_index);
    code_require(codec, rule != NULL, "key");
    if (rule == NULL) {
        return;
    }
    int64_t value = rule_get(rules, rule);
    FieldType type = rule->type == RULE_DECIMAL ? FIELD_DECIMAL : FIELD_WHOLE;
    if (code_value(codec, rule->name, type, &value, rule->min, rule->max)) {
        rule_set(rules, rule, (int32_t)value);
    }
}

void fields_code_rules(Codec *codec, Rules *rules) {
    code_entity(codec, "rules", 0);
    uint32_t count = 0;
    for (size_t i = 0; i < rule_count(); i++) {
        count += rule_is_stated(rules, rule_at(i));
    }
    code_count(codec, "count", &count, RULES_SAVED_MAX);
    for (uint32_t i = 0; count > 0 && !codec->failed; i++) {
        if (codec->job == CODEC_LOAD || rule_is_stated(rules, rule_at(i))) {
            code_rule(codec, rules, i);
            count--;
        }
    }
}

void fields_code_origin(Codec *codec, uint64_t *seed, bool *spawns_off) {
    code_entity(codec, "world", 0);
    code_wide(codec, "seed_low", "seed_high", seed);
    code_flag(codec, "spawns_off", spawns_off);
}

static Vec arena_limit(const World *world, Fixed overhang) {
    const Arena *arena = &world->motion.arena;
    return (Vec){arena->width / 2 + overhang, arena->height / 2 + overhang};
}

static void code_clock(Codec *codec, World *world) {
    code_entity(codec, "world", 0);
    code_count(codec, "tick", &world->tick, UINT32_MAX);
    code_count(codec, "phase", &world->round.phase, ROUND_OVER);
    code_count(codec, "elapsed_ticks", &world->round.elapsed_ticks, UINT32_MAX);
    code_wide(codec, "random_low", "random_high", &world->random.state);
    code_count(codec, "next_id", &world->next_id, UINT32_MAX);
    code_require(codec, world->next_id != 0, "next_id");
    code_count(codec, "obstacle_ticks", &world->obstacle_ticks, UINT32_MAX);
    if (world->rules.nest_mice > 0) {
        code_count(codec, "nest_ticks", &world->nest_ticks, UINT32_MAX);
    }
}

static void code_trail_points(Codec *codec, const World *world, Snake *snake) {
    Vec ahead = snake->head.position;
    int64_t longest = fixed_squared((Fixed)snake->body.lay_phase * (world->motion.step + ROUNDING));
    for (uint32_t back = 0; back < snake->body.count; back++) {
        Vec *point = &snake->body.ring[(snake->body.newest - back) & (world->capacity.ring - 1)];
        codec->field.index = (int32_t)back;
        code_vec(codec, "trail_x", "trail_y", point, arena_limit(world, TRAIL_OVERHANG));
        code_require(codec, arena_distance_squared(&world->motion.arena, ahead, *point) <= longest,
                     "trail");
        ahead = *point;
        longest = fixed_squared(world->motion.spacing + FIXED_ONE);
    }
    codec->field.index = -1;
}

static void code_body(Codec *codec, const World *world, Snake *snake) {
    Body *body = &snake->body;
    code_count(codec, "lay_phase", &body->lay_phase, (uint32_t)world->motion.lay_ticks - 1);
    code_count(codec, "trail_newest", &body->newest, UINT32_MAX);
    code_count(codec, "trail_count", &body->count,
               motion_trail_points(&world->motion, world->rules.max_length));
    if (codec->job == CODEC_HASH) {
        code_hash(codec, body->hash);
        return;
    }
    /* Between two points a growing body may gain one piece on its trail. */
    uint32_t least = motion_trail_points(&world->motion, max_i32(0, body_length(snake))) - 1;
    code_require(codec, body->count >= least, "trail_count");
    code_trail_points(codec, world, snake);
}

static void code_quota(Codec *codec, Quota *quota) {
    code_count(codec, "mice_due", &quota->due_count, MOUSE_QUOTA_LIMIT);
    for (uint32_t i = 0; i < quota->due_count; i++) {
        codec->field.index = (int32_t)i;
        code_count(codec, "mouse_due_ticks", &quota->due_ticks[i], UINT32_MAX);
    }
    codec->field.index = -1;
}

static void code_life(Codec *codec, const World *world, Snake *snake) {
    code_count(codec, "id", &snake->id, UINT32_MAX);
    code_flag(codec, "alive", &snake->alive);
    code_vec(codec, "x", "y", &snake->head.position,
             arena_limit(world, snake->alive ? 0 : HEAD_OVERSHOOT));
    code_short(codec, "angle", FIELD_ANGLE, &snake->head.angle);
    code_short(codec, "target", FIELD_ANGLE, &snake->target);
    code_signed(codec, "turn", FIELD_WHOLE, &snake->turn, -world->motion.max_turn,
                world->motion.max_turn);
    code_fixed(codec, "length", &snake->length, snake->alive, world->rules.max_length);
    code_fixed(codec, "growth", &snake->growth, 0, snake->length - snake->alive);
    code_signed(codec, "hunger", FIELD_WHOLE, &snake->hunger, 0, HUNGER_FULL);
    code_count(codec, "meals", &snake->meals, UINT32_MAX);
    code_count(codec, "shield_ticks", &snake->shield_ticks, snake->alive ? UINT32_MAX : 0);
    code_count(codec, "respawn_ticks", &snake->respawn_ticks, snake->alive ? 0 : UINT32_MAX);
    code_require(codec, !snake->alive || snake->id != 0, "id");
}

static void code_record(Codec *codec, const World *world, Snake *snake) {
    code_count(codec, "score", &snake->score, UINT32_MAX);
    code_count(codec, "all_meals", &snake->all_meals, UINT32_MAX);
    code_count(codec, "deaths", &snake->deaths, UINT32_MAX);
    code_count(codec, "alive_ticks", &snake->alive_ticks, UINT32_MAX);
    code_fixed(codec, "best_length", &snake->best_length, 0, world->rules.max_length);
    code_choice(codec, "last_cause", &snake->last_cause, DEATH_CAUSE_COUNT);
}

/* What belongs to a rule that is off is no part of a save or a hash. */
static void code_feats(Codec *codec, const Rules *rules, Snake *snake) {
    if (rules_have_styles(rules)) {
        code_choice(codec, "last_style", &snake->last_style, STYLE_COUNT);
        for (int32_t style = STYLE_CHASE; style < STYLE_COUNT; style++) {
            codec->field.index = style;
            code_count(codec, "catches", &snake->feats.catches[style], UINT32_MAX);
        }
        codec->field.index = -1;
    }
    if (rules_have_pens(rules)) {
        code_count(codec, "pens_closed", &snake->feats.pens, INT32_MAX);
        code_count(codec, "best_pen", &snake->feats.best_pen, UINT32_MAX);
    }
    if (rules->bounty_points > 0) {
        code_count(codec, "bounties", &snake->feats.bounties, UINT32_MAX);
        code_count(codec, "full_bounty_at", &snake->full_bounty_at, UINT32_MAX);
    }
}

static void code_pens(Codec *codec, const World *world, Snake *snake, Pen *pens) {
    code_choice(codec, "pens", &snake->pen_count, PENS_PER_SNAKE + 1);
    for (Pen *pen = pens; pen < pens + snake->pen_count; pen++) {
        codec->field.index = (int32_t)(pen - pens);
        code_count(codec, "pen_number", &pen->number, snake->feats.pens);
        code_count(codec, "pen_oldest", &pen->oldest, UINT32_MAX);
        /* A wall is part of the trail, or was until weasels bit it off in this step. */
        uint32_t behind = snake->body.newest - pen->oldest;
        code_require(codec, behind < motion_trail_points(&world->motion, world->rules.max_length),
                     "pen_oldest");
        code_count(codec, "pen_newest", &pen->newest, UINT32_MAX);
        code_require(codec, pen->newest - pen->oldest <= behind, "pen_newest");
        code_count(codec, "pen_size", &pen->size, world->capacity.creatures);
    }
    codec->field.index = -1;
}

static void code_reservation(Codec *codec, const World *world, Snake *snake) {
    code_flag(codec, "reserved", &snake->reserved);
    if (snake->reserved) {
        SnakeDef *def = &snake->reservation;
        code_vec(codec, "reserved_x", "reserved_y", &def->head.position, arena_limit(world, 0));
        code_short(codec, "reserved_angle", FIELD_ANGLE, &def->head.angle);
        code_fixed(codec, "reserved_length", &def->length, 0, world->rules.max_length);
        code_fixed(codec, "reserved_hunger", &def->hunger, 0, FIXED_ONE);
    }
}

static void code_snake(Codec *codec, World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    code_entity(codec, "snake", seat);
    code_count(codec, "player", &snake->player, UINT32_MAX);
    if (snake->player == 0) {
        code_reservation(codec, world, snake);
        return;
    }
    code_life(codec, world, snake);
    code_record(codec, world, snake);
    code_feats(codec, &world->rules, snake);
    if (snake->alive) {
        code_body(codec, world, snake);
        code_quota(codec, &world->quotas[seat]);
    }
    if (snake->alive && rules_have_pens(&world->rules)) {
        code_pens(codec, world, snake, world->pens[seat]);
    }
}

/* Lists run from the oldest id to the newest, also once ids have wrapped. */
static void code_listed_id(Codec *codec, const World *world, EntityId *id, uint32_t *age_before) {
    code_count(codec, "id", id, UINT32_MAX);
    uint32_t age = world->next_id - *id;
    code_require(codec, *id != 0 && age > 0 && age < *age_before, "id");
    *age_before = age;
}

static void code_traits(Codec *codec, Traits *traits) {
    code_fixed(codec, "speed", &traits->speed, 0, FIXED(CREATURE_SPEED_MAX));
    code_fixed(codec, "run_multiplier", &traits->run_multiplier, FIXED_ONE, INT32_MAX);
    code_fixed(codec, "awareness", &traits->awareness, 0, NOTICE_LIMIT);
    code_fixed(codec, "awareness_drop", &traits->awareness_drop, FIXED_ONE, INT32_MAX);
    code_fixed(codec, "walk_time", &traits->walk_time, 0, INT32_MAX);
    code_fixed(codec, "pause_time", &traits->pause_time, 0, INT32_MAX);
}

static void code_blockings(Codec *codec, const World *world, Blockings *blocked) {
    code_count(codec, "blocked_by_solid_at", &blocked->by_solid_at, UINT32_MAX);
    code_count(codec, "blocked_by_body_at", &blocked->by_body_at, UINT32_MAX);
    if (blocked->by_body_at != 0) {
        code_count(codec, "blocked_by_other_at", &blocked->by_other_body_at, UINT32_MAX);
        code_seat(codec, world, "blocked_by", &blocked->body);
    }
}

static void code_claims(Codec *codec, const World *world, Creature *creature) {
    code_flag(codec, "freed", &creature->freed);
    code_count(codec, "born_at", &creature->born_at, UINT32_MAX);
    for (int32_t i = 0; i < PENS_PER_CREATURE; i++) {
        PenClaim *claim = &creature->claims[i];
        codec->field.index = i;
        code_count(codec, "pen", &claim->number, UINT32_MAX);
        if (claim->number != 0) {
            code_seat(codec, world, "penned_by", &claim->seat);
            code_require(codec, claim->seat != SEAT_NONE, "penned_by");
            code_require(codec,
                         codec->failed || claim->number <= world->snakes[claim->seat].feats.pens,
                         "pen");
        }
    }
    codec->field.index = -1;
}

static void code_creature(Codec *codec, const World *world, Creature *creature) {
    code_choice(codec, "kind", &creature->kind, CREATURE_KIND_COUNT);
    code_vec(codec, "x", "y", &creature->position, arena_limit(world, 0));
    code_vec(codec, "velocity_x", "velocity_y", &creature->velocity, (Vec){MOVE_LIMIT, MOVE_LIMIT});
    code_vec(codec, "stride_x", "stride_y", &creature->stride, (Vec){STRIDE_LIMIT, STRIDE_LIMIT});
    code_choice(codec, "state", &creature->state, CREATURE_STATE_COUNT);
    code_count(codec, "state_ticks", &creature->state_ticks,
               creature->state == CREATURE_FLEE ? 0 : UINT32_MAX);
    code_traits(codec, &creature->traits);
    code_fixed(codec, "tier", &creature->tier, 0, TIER_LIMIT);
    code_seat(codec, world, "owner", &creature->owner);
    code_require(codec, creature->owner == SEAT_NONE || world->snakes[creature->owner].alive,
                 "owner");
    code_flag(codec, "stray", &creature->stray);
    code_count(codec, "stray_ticks", &creature->stray_ticks, UINT32_MAX);
    if (world->rules.style_seconds > 0) {
        code_blockings(codec, world, &creature->blocked);
    }
    if (rules_have_pens(&world->rules)) {
        code_claims(codec, world, creature);
    }
    if (world->rules.nest_mice > 0) {
        code_flag(codec, "prize", &creature->prize);
    }
}

static void code_creatures(Codec *codec, World *world) {
    code_entity(codec, "world", 0);
    code_count(codec, "creatures", &world->creature_count, world->capacity.creatures);
    uint32_t age = UINT32_MAX;
    for (uint32_t i = 0; i < world->creature_count; i++) {
        Creature *creature = &world->creatures[i];
        code_entity(codec,
                    codec->job == CODEC_VISIT ? creature_kind_name(creature->kind) : "creature",
                    creature->id);
        code_listed_id(codec, world, &creature->id, &age);
        code_creature(codec, world, creature);
    }
}

static void code_props(Codec *codec, World *world) {
    code_entity(codec, "world", 0);
    code_count(codec, "props", &world->prop_count, world->capacity.props);
    uint32_t age = UINT32_MAX;
    for (uint32_t i = 0; i < world->prop_count; i++) {
        ViewProp *prop = &world->props[i];
        code_entity(codec, codec->job == CODEC_VISIT ? prop_kind_name(prop->kind) : "prop",
                    prop->id);
        code_listed_id(codec, world, &prop->id, &age);
        code_choice(codec, "kind", &prop->kind, PROP_KIND_COUNT);
        code_vec(codec, "x", "y", &prop->position, arena_limit(world, 0));
        code_fixed(codec, "radius", &prop->radius, 1, PROP_RADIUS_LIMIT);
        code_count(codec, "player", &prop->player, UINT32_MAX);
        code_choice(codec, "cause", &prop->cause, DEATH_CAUSE_COUNT);
        code_flag(codec, "announced", &prop->announced);
        code_count(codec, "ticks", &world->prop_ticks[i], UINT32_MAX);
    }
}

void fields_code_state(Codec *codec, World *world) {
    code_clock(codec, world);
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        code_snake(codec, world, seat);
    }
    code_creatures(codec, world);
    code_props(codec, world);
    if (world->mode->code != NULL) {
        code_entity(codec, "world", 0);
        world->mode->code(codec, world);
    }
}
