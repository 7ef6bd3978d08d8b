/* Waves: a team with shared lives eats its quota, wave after wave, in an arena that wraps. */
#include "sim/mode.h"

#include "sim/contacts.h"
#include "sim/lifecycle.h"
#include "sim/props.h"
#include "sim/snakes.h"
#include "sim/weasels.h"

/* Green jelly and the team's score multiplier, `world->round.combo`. */

typedef struct Combo {
    uint32_t run;       /* quick catches since the last jelly appeared */
    uint32_t ticks;     /* until the run and the multiplier lapse */
    uint32_t top_ticks; /* for which the multiplier has been at its highest */
} Combo;

enum {
    JELLY_TRIES = 16,
    JELLY_NEAREST = FIXED(150),
    JELLY_FURTHEST = FIXED(350),
    JELLY_CLEARANCE = FIXED(50)
};

static void keep_going(const World *world, Combo *combo) {
    combo->ticks = motion_ticks_of(&world->motion, world->rules.combo_seconds);
}

/* In front of the snake, where its player is looking. */
static bool bring_out_jelly(World *world, Pose head) {
    const Rules *rules = &world->rules;
    for (int i = 0; i < JELLY_TRIES; i++) {
        Angle direction =
            angle_add(head.angle, random_between(&world->random, -ANGLE_QUARTER, ANGLE_QUARTER));
        Fixed distance = random_between(&world->random, JELLY_NEAREST, JELLY_FURTHEST);
        Vec place = arena_wrap(&world->motion.arena,
                               vec_add(head.position, vec_from_angle(direction, distance)));
        if (!props_solid_meets(world, place,
                               &(Capsule){.radius = rules->jelly_radius + JELLY_CLEARANCE})) {
            uint32_t ticks = motion_ticks_of(&world->motion, rules->jelly_seconds);
            return props_add(world, PROP_JELLY, place, rules->jelly_radius, ticks) != NULL;
        }
    }
    return false;
}

static void combo_count_catch(World *world, Combo *combo, Seat seat) {
    keep_going(world, combo);
    combo->run = min_u32(combo->run + 1, (uint32_t)world->rules.jelly_catches);
    bool due = combo->run == (uint32_t)world->rules.jelly_catches && !world->spawns_off;
    if (due && world->props_of_kind[PROP_JELLY] == 0 &&
        bring_out_jelly(world, world->snakes[seat].head)) {
        combo->run = 0;
    }
}

static bool eat_jelly(World *world, Combo *combo, uint32_t index) {
    ViewProp jelly = world->props[index];
    Seat seat = contacts_nearest_mouth(world, jelly.id, jelly.position, (Vec){0},
                                       jelly.radius + world->rules.body_radius);
    if (seat == SEAT_NONE) {
        return false;
    }
    props_remove(world, index);
    keep_going(world, combo);
    world->round.combo = min_u32(world->round.combo + 1, (uint32_t)world->rules.combo_max);
    Event *event = world_emit(world, EVENT_JELLY, jelly.id, jelly.position);
    event->seat = seat;
    event->amount = world->round.combo;
    return true;
}

/* A team catches so often that its multiplier would never lapse, so the highest has a time limit.
 */
static bool top_combo_has_lapsed(const World *world, Combo *combo) {
    const Rules *rules = &world->rules;
    bool at_top = rules->combo_top_seconds > 0 && world->round.combo == (uint32_t)rules->combo_max;
    combo->top_ticks = at_top ? combo->top_ticks + 1 : 0;
    return combo->top_ticks > motion_ticks_of(&world->motion, rules->combo_top_seconds);
}

/* Lets heads eat jelly, and the multiplier lapse. */
static void combo_advance(World *world, Combo *combo) {
    for (uint32_t i = 0; i < world->prop_count && world->props_of_kind[PROP_JELLY] > 0; i++) {
        if (world->props[i].kind == PROP_JELLY && eat_jelly(world, combo, i)) {
            break;
        }
    }
    if (top_combo_has_lapsed(world, combo) || combo->ticks == 0) {
        combo->run = 0;
        world->round.combo = 1;
    }
    count_down(&combo->ticks);
}

static void combo_code(Codec *codec, World *world, Combo *combo) {
    code_count(codec, "combo", &world->round.combo, (uint32_t)world->rules.combo_max);
    code_count(codec, "combo_run", &combo->run, (uint32_t)world->rules.jelly_catches);
    code_count(codec, "combo_ticks", &combo->ticks, UINT32_MAX);
    if (world->rules.combo_top_seconds > 0) {
        code_count(codec, "combo_top_ticks", &combo->top_ticks, UINT32_MAX);
    }
}

/* The waves. */

enum {
    PATCHES_MAX = 128,
    MUSHROOMS_MAX = 384,
    MUSHROOM_TICKS = 10,
    WAVE_TIER_MAX = FIXED(10),
    SPAWNED_WEASELS_MAX = 16,
    DEN_TRIES = 24,
    DEN_RADIUS = FIXED(30)
};

typedef struct Waves {
    bool begun; /* the first snake has appeared */
    uint32_t mushrooms_due;
    uint32_t weasel_ticks;
    Combo combo;
    Weasels weasels;
} Waves;

static uint32_t team_size(const World *world) {
    uint32_t size = 0;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        size += world->snakes[seat].player != 0;
    }
    return max_u32(1, size);
}

static bool is_anybody_in(const World *world) {
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].alive || world->snakes[seat].respawn_ticks > 0) {
            return true;
        }
    }
    return false;
}

/* Scales a number for one view's worth of ground to the whole arena. */
static uint32_t for_the_arena(const World *world, int32_t for_one_view) {
    int64_t scaled = divide_rounded(world_area(world) * for_one_view, VIEW_WIDTH * VIEW_HEIGHT);
    return max_u32((uint32_t)scaled, for_one_view > 0);
}

static void update_quota(World *world) {
    uint32_t each = (uint32_t)world->rules.wave_quota +
                    (uint32_t)world->rules.wave_quota_step * (world->round.wave - 1);
    world->round.quota = each * team_size(world);
}

static void begin_wave(World *world, uint32_t wave) {
    Waves *waves = world->mode_state;
    world->round.wave = wave;
    world->round.night = wave % 2 == 0;
    world->round.quota_eaten = 0;
    update_quota(world);
    waves->mushrooms_due = for_the_arena(world, world->rules.wave_mushrooms);
    waves->weasel_ticks = 0;
}

static void begin(World *world) {
    world->round.lives = (uint32_t)world->rules.wave_lives;
    world->round.combo = 1;
    begin_wave(world, 1);
    uint32_t patches = world->spawns_off
                           ? 0
                           : min_u32(for_the_arena(world, world->rules.grass_patches), PATCHES_MAX);
    for (uint32_t i = 0; i < patches; i++) {
        props_add(world, PROP_GRASS, world_random_point(world, 0), world->rules.grass_radius, 0);
    }
}

/* With no life to spare a newcomer waits for the next wave, or rejoining would be a free life. */
static bool admits(const World *world) {
    const Waves *waves = world->mode_state;
    return !waves->begun || world->round.lives > 0;
}

static CreatureKind draw_kind(World *world) {
    uint32_t shares = 0;
    for (int kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        shares += species_of((CreatureKind)kind)->share;
    }
    uint32_t lot = random_below(&world->random, shares);
    CreatureKind kind = CREATURE_MOUSE;
    for (; lot >= species_of(kind)->share; kind++) {
        lot -= species_of(kind)->share;
    }
    return kind;
}

static Prey vary_prey(World *world, Prey usual) {
    Fixed tier = usual.tier + world->rules.wave_tier_step * (Fixed)(world->round.wave - 1);
    return (Prey){draw_kind(world), min_i32(tier, WAVE_TIER_MAX)};
}

/* Those who die together with one life left all come back: no seat goes before another. */
static void spend_lives(World *world) {
    bool to_spare = world->round.lives > 0;
    for (uint32_t i = 0; i < world->event_count && to_spare; i++) {
        if (world->events[i].type == EVENT_DEATH) {
            count_down(&world->round.lives);
            lifecycle_await_respawn(world, world->events[i].seat);
        }
    }
}

static void forfeit(World *world, Seat seat) {
    if (world->round.lives > 0) {
        world->round.lives--;
        lifecycle_await_respawn(world, seat);
    }
}

static void count_catches(World *world, Waves *waves) {
    for (uint32_t i = 0; i < world->bite_count; i++) {
        const Bite *bite = &world->bites[i];
        if (species_of(world->creatures[bite->creature].kind)->is_prey) {
            world->round.quota_eaten++;
            combo_count_catch(world, &waves->combo, bite->seat);
        }
    }
}

static void clear_wave(World *world) {
    uint64_t bonus = 0;
    for (uint32_t i = 0; i < world->prop_count; i++) {
        bool standing = world->props[i].kind == PROP_MUSHROOM && !world->props[i].announced;
        bonus += standing ? (uint64_t)world->rules.mushroom_bonus : 0;
    }
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        Snake *snake = &world->snakes[seat];
        if (snake->player == 0) {
            continue;
        }
        snake_add_score(snake, bonus);
        if (!snake->alive && snake->respawn_ticks == 0) {
            lifecycle_await_respawn(world, seat);
        }
    }
    begin_wave(world, min_u32(world->round.wave + 1, WAVE_MAX));
    world_emit(world, EVENT_WAVE, 0, (Vec){0})->amount = world->round.wave;
}

static void grow_mushrooms(World *world, Waves *waves) {
    bool due = waves->mushrooms_due > 0 && world->round.elapsed_ticks % MUSHROOM_TICKS == 0;
    if (due && world->props_of_kind[PROP_MUSHROOM] < MUSHROOMS_MAX &&
        props_announce(world, PROP_MUSHROOM, world->rules.mushroom_radius)) {
        waves->mushrooms_due--;
    }
}

/* The open ground, of a few tried, that is furthest from every head. */
static bool find_den(World *world, Vec *den) {
    int64_t furthest = 0;
    for (int i = 0; i < DEN_TRIES; i++) {
        Vec place = world_random_point(world, 0);
        int64_t distance = snakes_nearest_head(world, place, NOTICE_LIMIT).distance_squared;
        if (distance > furthest &&
            !props_solid_meets(world, place, &(Capsule){.radius = 2 * DEN_RADIUS})) {
            furthest = distance;
            *den = place;
        }
    }
    return furthest > 0;
}

/* A pair at first, one more each wave, and one more for every two further snakes. */
static uint32_t weasels_wanted(const World *world) {
    uint32_t first = (uint32_t)world->rules.weasel_first_wave;
    if (world->round.wave < first) {
        return 0;
    }
    return min_u32(2 + world->round.wave - first + (team_size(world) - 1) / 2, SPAWNED_WEASELS_MAX);
}

/* One pack at a time, so that each comes from its own direction. */
static void release_weasels(World *world, Waves *waves) {
    uint32_t wanted = weasels_wanted(world);
    uint32_t missing = wanted - min_u32(wanted, waves->weasels.count);
    if (missing == 0) {
        waves->weasel_ticks = motion_ticks_of(&world->motion, world->rules.weasel_seconds);
    }
    count_down(&waves->weasel_ticks);
    Vec den = {0};
    if (missing == 0 || waves->weasel_ticks > 0 || !find_den(world, &den)) {
        return;
    }
    int32_t size = min_i32((int32_t)missing, world->rules.weasel_pack_max);
    for (int32_t i = 0; i < size; i++) {
        Vec place = vec_add(den, vec_from_angle((Angle)(ANGLE_FULL / size * i), DEN_RADIUS));
        weasels_add(world, &waves->weasels, arena_wrap(&world->motion.arena, place));
    }
}

static void advance(World *world) {
    Waves *waves = world->mode_state;
    waves->begun = waves->begun || is_anybody_in(world) || world->crash_count > 0;
    weasels_bite(world, &waves->weasels);
    spend_lives(world);
    count_catches(world, waves);
    combo_advance(world, &waves->combo);
    update_quota(world);
    if (world->round.quota_eaten >= world->round.quota) {
        clear_wave(world);
    }
    if (!world->spawns_off) {
        grow_mushrooms(world, waves);
        release_weasels(world, waves);
    }
}

static bool is_over(const World *world, Seat *winner) {
    const Waves *waves = world->mode_state;
    if (world->spawns_off || !waves->begun || is_anybody_in(world)) {
        return false;
    }
    *winner = mode_top_scorer(world);
    return true;
}

static void move(World *world) {
    Waves *waves = world->mode_state;
    weasels_move(world, &waves->weasels);
}

static EntityId place_weasel(World *world, Vec position, Error *error) {
    Waves *waves = world->mode_state;
    EntityId id = weasels_add(world, &waves->weasels, position);
    if (id == 0) {
        error_set(error, "a world holds at most %d weasels", WEASELS_MAX);
    }
    return id;
}

static void inspect(const World *world, CreatureInfo *info) {
    const Waves *waves = world->mode_state;
    weasels_inspect(world, &waves->weasels, info);
}

static void code(Codec *codec, World *world) {
    Waves *waves = world->mode_state;
    ViewRound *round = &world->round;
    code_flag(codec, "begun", &waves->begun);
    code_count(codec, "wave", &round->wave, WAVE_MAX);
    code_require(codec, round->wave > 0, "wave");
    code_count(codec, "night", &round->night, 1);
    code_count(codec, "quota", &round->quota, UINT32_MAX);
    code_count(codec, "quota_eaten", &round->quota_eaten, UINT32_MAX);
    code_count(codec, "lives", &round->lives, (uint32_t)world->rules.wave_lives);
    code_count(codec, "mushrooms_due", &waves->mushrooms_due, UINT32_MAX);
    code_count(codec, "weasel_ticks", &waves->weasel_ticks, UINT32_MAX);
    combo_code(codec, world, &waves->combo);
    weasels_code(codec, world, &waves->weasels);
}

const ModeModule MODE_WAVES_MODULE = {
    .state_size = sizeof(Waves),
    .extra_creatures = WEASELS_MAX,
    .extra_props = PATCHES_MAX + MUSHROOMS_MAX,
    .begin = begin,
    .skip_to_wave = begin_wave,
    .admits = admits,
    .forfeit = forfeit,
    .vary_prey = vary_prey,
    .place_creature = place_weasel,
    .inspect = inspect,
    .move = move,
    .advance = advance,
    .is_over = is_over,
    .code = code,
};
