/* What holds on every tick of any match that bots play, in every mode. */
#include <math.h>
#include <stdlib.h>

#include "tests/property/plane.h"
#include "tests/unit.h"
#include "tools/sim/saves.h"

enum { SEEDS = 36, TICKS = 20 * TICKS_PER_SECOND, TICKS_PER_RELOAD = 37 };

/* Positions are rounded to 1/4096, and a blocked creature may rest 1/64 deep. */
static const double ROUNDING = 0.05;

static MatchScript any_match(uint64_t seed) {
    Random random = random_seeded(seed, 0);
    return (MatchScript){.world = {.rules = any_rules(&random), .seed = seed}};
}

static ScriptedMatch *start(const MatchScript *def) {
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(def, &refusal);
    assert_non_null(match);
    return match;
}

static bool is_solid(const ViewProp *prop) {
    return !prop->announced &&
           (prop->kind == PROP_ROCK || prop->kind == PROP_BUSH || prop->kind == PROP_MUSHROOM);
}

typedef struct Watch {
    uint64_t seed;
    Arena arena;
    EntityId solid_before[4096]; /* by the low bits of the id */
    uint32_t near_misses;
} Watch;

static void check_outside(Watch *watch, const View *view, const ViewProp *prop, EntityId id,
                          Vec position, Fixed radius) {
    double gap =
        gap_between(&watch->arena, position, prop->position) - units(prop->radius + radius);
    if (gap < -ROUNDING) {
        fail_msg("seed %u, tick %u: entity %u is %g deep in %s %u", (unsigned)watch->seed,
                 view->tick, id, -gap, prop_kind_name(prop->kind), prop->id);
    }
    watch->near_misses += gap < 1;
}

static void check_solids(Watch *watch, const Rules *rules, const View *view) {
    for (const ViewProp *prop = view->props; prop < view->props + view->prop_count; prop++) {
        /* A prop turns solid at the end of a tick, and acts on what is in it in the next. */
        EntityId *known = &watch->solid_before[prop->id % 4096];
        bool has_acted = *known == prop->id;
        *known = is_solid(prop) ? prop->id : *known;
        for (uint32_t i = 0; has_acted && i < view->snake_count; i++) {
            const ViewSnake *snake = &view->snakes[i];
            check_outside(watch, view, prop, snake->id, snake->head.position, rules->snout_radius);
        }
        for (uint32_t i = 0; has_acted && i < view->creature_count; i++) {
            const ViewCreature *mouse = &view->creatures[i];
            check_outside(watch, view, prop, mouse->id, mouse->position, rules->mouse_radius);
        }
    }
}

static void check_in_arena(const Arena *arena, Vec position, Fixed radius) {
    Fixed margin = arena->wraps ? 0 : radius;
    assert_true(abs_i32(position.x) <= arena->width / 2 - margin);
    assert_true(abs_i32(position.y) <= arena->height / 2 - margin);
}

static void check_walls(const Arena *arena, const Rules *rules, const View *view) {
    for (uint32_t i = 0; i < view->snake_count; i++) {
        check_in_arena(arena, view->snakes[i].head.position, rules->snout_radius);
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        check_in_arena(arena, view->creatures[i].position, 0);
    }
}

TEST(no_head_or_creature_is_inside_a_solid) {
    uint32_t near_misses = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        MatchScript def = any_match(seed);
        ScriptedMatch *match = start(&def);
        Watch watch = {.seed = seed, .arena = rules_arena(&def.world.rules)};
        for (int tick = 0;
             tick < TICKS && world_round(scripted_match_world(match)).phase != ROUND_OVER; tick++) {
            scripted_match_step(match);
            check_solids(&watch, &def.world.rules, world_view_all(scripted_match_world(match)));
            check_walls(&watch.arena, &def.world.rules,
                        world_view_all(scripted_match_world(match)));
        }
        near_misses += watch.near_misses;
        scripted_match_destroy(match);
    }
    assert_true(near_misses > 1000);
}

static void assert_same_saves(const World *a, const World *b) {
    size_t sizes[2];
    uint8_t *bytes[] = {save_world(a, &sizes[0]), save_world(b, &sizes[1])};
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    free(bytes[0]);
    free(bytes[1]);
}

static void reload(ScriptedMatch *match) {
    Error error;
    World *copy = reload_world(scripted_match_world(match), &error);
    if (copy == NULL) {
        fail_msg("tick %u: %s", world_tick(scripted_match_world(match)), error.text);
    }
    world_destroy(scripted_match_swap_world(match, copy));
}

/* The second match has bots of its own, so a loaded world must also look the same to them. */
TEST(save_then_load_changes_nothing) {
    for (uint64_t seed = 1; seed <= SEEDS / 2; seed++) {
        MatchScript def = any_match(seed);
        ScriptedMatch *steady = start(&def);
        ScriptedMatch *reloaded = start(&def);
        for (int tick = 0; tick < TICKS; tick++) {
            if (tick % TICKS_PER_RELOAD == 0) {
                reload(reloaded);
                assert_same_saves(scripted_match_world(steady), scripted_match_world(reloaded));
            }
            scripted_match_step(steady);
            scripted_match_step(reloaded);
            if (world_hash(scripted_match_world(steady)) !=
                world_hash(scripted_match_world(reloaded))) {
                fail_msg("seed %u differs at tick %d", (unsigned)seed, tick + 1);
            }
        }
        scripted_match_destroy(steady);
        scripted_match_destroy(reloaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_head_or_creature_is_inside_a_solid),
        cmocka_unit_test(save_then_load_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
