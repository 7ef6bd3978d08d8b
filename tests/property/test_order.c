/* The same crowded scene, with its snakes placed in another order and in other seats. */
#include "sim/inspect.h"
#include "tests/property/plane.h"
#include "tests/unit.h"

enum { SEEDS = 150, SNAKES = WAVES_SEATS_MAX, CREATURES = 40, ROCKS = 4, TICKS = 240 };

typedef struct Scene {
    World *world;
    Seat seats[SNAKES]; /* by player, less one */
} Scene;

/* Half of the snakes are mirror images of the others, which makes for exact ties. */
static void draw_snakes(Random *random, const Arena *arena, Fixed longest,
                        SnakeDef snakes[SNAKES]) {
    for (int i = 0; i < SNAKES; i += 2) {
        Vec place = any_place(random, arena, FIXED(60));
        Angle angle = any_angle(random);
        Fixed length = random_between(random, FIXED(120), longest);
        snakes[i] = (SnakeDef){{place, angle}, length, 0};
        snakes[i + 1] = (SnakeDef){{{-place.x, place.y}, (Angle)(ANGLE_HALF - angle)}, length, 0};
    }
}

static void place_the_rest(Random *random, const Arena *arena, World *world) {
    Error error;
    for (int i = 0; i < CREATURES; i++) {
        CreatureKind kind = arena->wraps ? (CreatureKind)(i % CREATURE_KIND_COUNT) : CREATURE_MOUSE;
        CreatureDef def = creature_def(kind, any_place(random, arena, FIXED(20)));
        def.position.x *= i % 3 != 0; /* some sit on the mirror */
        assert_true(world_place_creature(world, &def, &error));
    }
    for (int i = 0; i < ROCKS; i++) {
        PropDef def = {PROP_ROCK, any_place(random, arena, FIXED(50)), FIXED(30)};
        assert_true(world_place_prop(world, &def, &error));
    }
}

static Scene set_scene(int32_t edition, uint64_t seed, const int order[SNAKES]) {
    Random random = random_seeded(seed, 0);
    WorldDef def = {.rules = rules_of_edition(edition, (Mode)(seed % MODE_COUNT)),
                    .seed = seed,
                    .spawns_off = true};
    def.rules.rivals = (int32_t)random_below(&random, RIVALS_COUNT);
    def.rules.seats = SNAKES;
    def.rules.arena_width = def.rules.arena_height = FIXED(900);
    Arena arena = rules_arena(&def.rules);
    Scene scene = {.world = world_create(&def)};
    place_the_rest(&random, &arena, scene.world);
    SnakeDef snakes[SNAKES];
    draw_snakes(&random, &arena, rules_have_pens(&def.rules) ? FIXED(800) : FIXED(400), snakes);
    for (int seat = 0; seat < SNAKES; seat++) {
        Error error;
        scene.seats[order[seat]] = (Seat)seat;
        assert_true(world_place_snake(scene.world, (Seat)seat, (PlayerId)order[seat] + 1,
                                      &snakes[order[seat]], &error));
    }
    return scene;
}

static Events step(const Scene *scene, Random steering) {
    Command commands[SNAKES];
    for (int i = 0; i < SNAKES; i += 2) {
        Angle target = any_angle(&steering);
        Seat seat = scene->seats[i];
        Seat mirror = scene->seats[i + 1];
        commands[seat] = (Command){COMMAND_STEER, seat, target, 0};
        commands[mirror] = (Command){COMMAND_STEER, mirror, (Angle)(ANGLE_HALF - target), 0};
    }
    return world_step(scene->world, commands, SNAKES);
}

static bool same_snakes(const Scene *a, const Scene *b) {
    bool same = true;
    for (int i = 0; i < SNAKES; i++) {
        SnakeInfo ours = world_inspect_snake(a->world, a->seats[i]);
        SnakeInfo theirs = world_inspect_snake(b->world, b->seats[i]);
        same &= ours.alive == theirs.alive && vec_equal(ours.head.position, theirs.head.position) &&
                ours.length == theirs.length && ours.hunger == theirs.hunger &&
                ours.score == theirs.score &&
                world_standing(a->world, a->seats[i]).last_cause ==
                    world_standing(b->world, b->seats[i]).last_cause;
    }
    return same;
}

static bool same_creatures(const World *a, const World *b) {
    bool same = world_creature_count(a) == world_creature_count(b);
    for (uint32_t i = 0; same && i < world_creature_count(a); i++) {
        CreatureInfo ours = world_inspect_creature(a, i);
        CreatureInfo theirs = world_inspect_creature(b, i);
        same = ours.id == theirs.id && ours.state == theirs.state &&
               vec_equal(ours.position, theirs.position);
    }
    return same;
}

static void shuffle(int order[SNAKES], uint64_t seed) {
    Random random = random_seeded(seed, 1);
    for (uint32_t i = 0; i < SNAKES; i++) {
        uint32_t other = random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = (int)i;
    }
}

static void compare_orders(int32_t edition, uint64_t seed,
                           uint32_t event_counts[EVENT_TYPE_COUNT]) {
    int order[SNAKES] = {0, 1, 2, 3, 4, 5, 6, 7};
    Scene plain = set_scene(edition, seed, order);
    shuffle(order, seed);
    Scene shuffled = set_scene(edition, seed, order);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        Random steering = random_seeded(seed, 2 + tick / 30);
        step(&shuffled, steering);
        Events events = step(&plain, steering);
        for (uint32_t i = 0; i < events.count; i++) {
            event_counts[events.items[i].type]++;
        }
        if (!same_snakes(&plain, &shuffled) || !same_creatures(plain.world, shuffled.world)) {
            fail_msg("seed %u differs at tick %u", (unsigned)seed, tick + 1);
        }
    }
    world_destroy(plain.world);
    world_destroy(shuffled.world);
}

TEST(order_of_placing_snakes_changes_no_outcome) {
    uint32_t event_counts[EVENT_TYPE_COUNT] = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        compare_orders(EDITION_FIRST, seed, event_counts);
    }
    assert_true(event_counts[EVENT_EAT] > SEEDS);
    assert_true(event_counts[EVENT_DEATH] > SEEDS);
    assert_true(event_counts[EVENT_SIGNAL] > 0);
}

TEST(nor_does_it_change_any_style_pen_or_bounty) {
    uint32_t event_counts[EVENT_TYPE_COUNT] = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        compare_orders(2, seed, event_counts);
    }
    assert_true(event_counts[EVENT_PEN] > SEEDS / 10);
    assert_true(event_counts[EVENT_BOUNTY] > SEEDS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_of_placing_snakes_changes_no_outcome),
        cmocka_unit_test(nor_does_it_change_any_style_pen_or_bounty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
