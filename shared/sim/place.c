#include "sim/place.h"

#include "sim/creatures.h"
#include "sim/culling.h"
#include "sim/lifecycle.h"
#include "sim/mode.h"
#include "sim/nests.h"
#include "sim/population.h"
#include "sim/props.h"

enum { SPAWN_ROUNDS = 16 };

static bool check_range(const char *name, Fixed value, Fixed low, Fixed high, Error *error) {
    char texts[3][FIXED_TEXT_MAX];
    return (value >= low && value <= high) ||
           error_set(error, "%s must be from %s to %s, not %s", name, fixed_format(low, texts[0]),
                     fixed_format(high, texts[1]), fixed_format(value, texts[2]));
}

static bool check_position(const World *world, Vec position, Error *error) {
    Vec half = {world->motion.arena.width / 2, world->motion.arena.height / 2};
    return (check_range("x", position.x, -half.x, half.x, error) &&
            check_range("y", position.y, -half.y, half.y, error)) ||
           error_prefix(error, "position lies outside the arena: ");
}

static bool check_snake(const World *world, Seat seat, const SnakeDef *def, Error *error) {
    if (seat >= world->seat_count) {
        return error_set(error, "there are seats for only %u snakes", (unsigned)world->seat_count);
    }
    if (world->snakes[seat].player != 0) {
        return error_set(error, "seat %u is taken", (unsigned)seat);
    }
    char most[FIXED_TEXT_MAX];
    if (def->length < 0 || def->length > world->rules.max_length) {
        return error_set(error, "length must be above 0 and at most max_length (%s)",
                         fixed_format(world->rules.max_length, most));
    }
    return check_position(world, def->head.position, error) &&
           check_range("hunger", def->hunger, 0, FIXED_ONE, error);
}

bool world_reserve_snake(World *world, Seat seat, const SnakeDef *def, Error *error) {
    if (!check_snake(world, seat, def, error)) {
        return false;
    }
    Snake *snake = &world->snakes[seat];
    snake->reserved = true;
    snake->reservation = *def;
    snake->reservation.head.position = arena_wrap(&world->motion.arena, def->head.position);
    return true;
}

bool world_place_snake(World *world, Seat seat, PlayerId player, const SnakeDef *def,
                       Error *error) {
    if (player == 0) {
        return error_set(error, "player 0 is nobody");
    }
    if (!world_reserve_snake(world, seat, def, error)) {
        return false;
    }
    Snake *snake = &world->snakes[seat];
    snake->player = player;
    snake->reserved = false;
    lifecycle_begin(world, seat, &snake->reservation);
    world_forget_views(world);
    return true;
}

CreatureDef creature_def(CreatureKind kind, Vec position) {
    return (CreatureDef){
        kind,
        position,
        {TRAIT_DRAWN, TRAIT_DRAWN, TRAIT_DRAWN, TRAIT_DRAWN, TRAIT_DRAWN, TRAIT_DRAWN}};
}

static bool check_trait(const char *name, Fixed value, Fixed low, Fixed high, Error *error) {
    return value == TRAIT_DRAWN || check_range(name, value, low, high, error);
}

static bool check_traits(const Traits *traits, Error *error) {
    return check_trait("speed", traits->speed, 0, FIXED(CREATURE_SPEED_MAX), error) &&
           check_trait("run_multiplier", traits->run_multiplier, FIXED_ONE, TRAIT_LIMIT, error) &&
           check_trait("awareness", traits->awareness, 0, NOTICE_LIMIT, error) &&
           check_trait("awareness_drop", traits->awareness_drop, FIXED_ONE, TRAIT_LIMIT, error) &&
           check_trait("walk_time", traits->walk_time, 0, TRAIT_LIMIT, error) &&
           check_trait("pause_time", traits->pause_time, 0, TRAIT_LIMIT, error);
}

static Fixed given_or(Fixed given, Fixed drawn) {
    return given == TRAIT_DRAWN ? drawn : given;
}

static Traits complete_traits(World *world, const CreatureDef *def) {
    const Traits *given = &def->traits;
    Traits drawn = creature_draw_traits(world, def->kind, FIXED_ONE);
    return (Traits){given_or(given->speed, drawn.speed),
                    given_or(given->run_multiplier, drawn.run_multiplier),
                    given_or(given->awareness, drawn.awareness),
                    given_or(given->awareness_drop, drawn.awareness_drop),
                    given_or(given->walk_time, drawn.walk_time),
                    given_or(given->pause_time, drawn.pause_time)};
}

/* Its speed over that of its own kind at tier 1. */
static Fixed tier_of_placed(const World *world, CreatureKind kind, Fixed speed) {
    int64_t tier = divide_rounded((int64_t)speed * FIXED_ONE,
                                  fixed_mul(world->rules.tier_speed, species_of(kind)->speed));
    return tier < TIER_LIMIT ? (Fixed)tier : TIER_LIMIT;
}

static bool check_creature(const World *world, const CreatureDef *def, Error *error) {
    if ((size_t)def->kind >= CREATURE_KIND_COUNT) {
        return error_set(error, "there is no such kind of creature");
    }
    if (!species_of(def->kind)->is_prey && world->mode->place_creature == NULL) {
        return error_set(error, "a %s needs mode = waves", creature_kind_name(def->kind));
    }
    if (world->creature_count == world->capacity.creatures) {
        return error_set(error, "this world holds at most %u creatures",
                         (unsigned)world->capacity.creatures);
    }
    return check_position(world, def->position, error) && check_traits(&def->traits, error);
}

EntityId world_place_creature(World *world, const CreatureDef *def, Error *error) {
    if (!check_creature(world, def, error)) {
        return 0;
    }
    world_forget_views(world);
    Vec position = arena_wrap(&world->motion.arena, def->position);
    if (!species_of(def->kind)->is_prey) {
        return world->mode->place_creature(world, position, error);
    }
    Traits traits = complete_traits(world, def);
    return creature_add(world, def->kind, position, &traits,
                        tier_of_placed(world, def->kind, traits.speed))
        ->id;
}

EntityId world_place_mouse_for(World *world, Seat seat, Error *error) {
    if (seat >= world->seat_count || !world->snakes[seat].alive) {
        error_set(error, "seat %u has no living snake", (unsigned)seat);
        return 0;
    }
    world_forget_views(world);
    Random before = world->random;
    for (int i = 0; i < SPAWN_ROUNDS; i++) {
        const Creature *creature = population_spawn_near(world, seat);
        if (creature != NULL) {
            return creature->id;
        }
    }
    world->random = before;
    error_set(error, "there is no place for a mouse near seat %u", (unsigned)seat);
    return 0;
}

static Fixed usual_radius(const Rules *rules, PropKind kind) {
    const Fixed radii[PROP_KIND_COUNT] = {[PROP_MUSHROOM] = rules->mushroom_radius,
                                          [PROP_GRASS] = rules->grass_radius,
                                          [PROP_JELLY] = rules->jelly_radius,
                                          [PROP_HEADSTONE] = HEADSTONE_RADIUS,
                                          [PROP_BURROW] = BURROW_RADIUS};
    return radii[kind] != 0 ? radii[kind]
                            : (rules->obstacle_radius_min + rules->obstacle_radius_max) / 2;
}

EntityId world_place_prop(World *world, const PropDef *def, Error *error) {
    if ((size_t)def->kind >= PROP_KIND_COUNT) {
        error_set(error, "there is no such kind of prop");
        return 0;
    }
    if (def->kind == PROP_BURROW && world->rules.nest_mice == 0) {
        error_set(error, "a burrow needs edition = 2, or nest_mice above 0");
        return 0;
    }
    if (!check_position(world, def->position, error) ||
        !check_range("radius", def->radius, 0, PROP_RADIUS_LIMIT, error)) {
        return 0;
    }
    Fixed radius = def->radius != 0 ? def->radius : usual_radius(&world->rules, def->kind);
    uint32_t ticks =
        def->kind == PROP_JELLY ? motion_ticks_of(&world->motion, world->rules.jelly_seconds) : 0;
    Vec position = arena_wrap(&world->motion.arena, def->position);
    const ViewProp *prop = def->kind == PROP_BURROW
                               ? nests_add_burrow(world, position, radius)
                               : props_add(world, def->kind, position, radius, ticks);
    if (prop == NULL) {
        error_set(error, "this world holds at most %u props", (unsigned)world->prop_count);
        return 0;
    }
    culling_disturb(world, prop->position, radius);
    world_forget_views(world);
    return prop->id;
}

bool world_place_wave(World *world, uint32_t wave, Error *error) {
    if (world->mode->skip_to_wave == NULL) {
        return error_set(error, "wave needs mode = waves");
    }
    if (wave < 1 || wave > WAVE_MAX) {
        return error_set(error, "wave must be from 1 to %d", WAVE_MAX);
    }
    world->mode->skip_to_wave(world, wave);
    world_forget_views(world);
    return true;
}
