#include <math.h>

#include "base/random.h"
#include "tests/sim/scene.h"

#define WAVES                                                                                      \
    "mode=waves hunger_seconds=100000 snake_speed=180 weasel_speed=0.85 weasel_pack_max=4 "

enum { PACK = 7 };

/* The same scene, with the weasels made in an order that begins at `first`. */
static World *ambush(uint64_t seed, int first, int direction, EntityId ids[PACK]) {
    World *world =
        stage(WAVES "arena_width=2000 arena_height=1250 rivals=ghost snake_turn_rate=60");
    Seat seat = direction > 0;
    put_snake(world, seat, at(900, 0), 0, 900);
    put_snake(world, 1 - seat, at(0, 500), 90, 1200);
    Random random = random_seeded(seed, 0);
    Vec places[PACK];
    for (int i = 0; i < PACK; i++) {
        places[i].x = random_between(&random, FIXED(-500), FIXED(500));
        places[i].y = random_between(&random, FIXED(-500), FIXED(-100));
    }
    for (int i = 0; i < PACK; i++) {
        int which = (PACK + first + direction * i) % PACK;
        ids[which] = put_creature(world, CREATURE_WEASEL, places[which]);
    }
    return world;
}

TEST(the_order_of_weasels_and_of_seats_changes_nothing) {
    uint32_t bites = 0;
    for (uint64_t seed = 0; seed < 3; seed++) {
        EntityId ids[2][PACK];
        World *world = ambush(seed, 0, 1, ids[0]);
        World *twin = ambush(seed, 3, -1, ids[1]);
        for (int tick = 0; tick < 900; tick++) {
            bites += find_event(step_circling(world), EVENT_TAIL_BITTEN) != NULL;
            step_circling(twin);
            for (int i = 0; i < PACK; i++) {
                assert_true(vec_equal(creature_with_id(world, ids[0][i]).position,
                                      creature_with_id(twin, ids[1][i]).position));
            }
        }
        world_destroy(world);
        world_destroy(twin);
    }
    assert_true(bites > 5);
}

TEST(no_two_weasels_hold_one_spot_and_no_pack_is_too_large) {
    EntityId ids[PACK];
    World *world = ambush(1, 0, 1, ids);
    uint32_t pairs = 0;
    for (int tick = 0; tick < 900; tick++) {
        step_circling(world);
        for (int i = 0; i < PACK; i++) {
            CreatureInfo one = creature_with_id(world, ids[i]);
            int pack_size = 0;
            for (int j = 0; j < PACK && one.id != 0; j++) {
                CreatureInfo other = creature_with_id(world, ids[j]);
                pack_size += other.pack == one.pack;
                if (i != j && other.id != 0 && one.quarry != SEAT_NONE &&
                    other.quarry == one.quarry) {
                    assert_int_not_equal(one.spot, other.spot);
                    pairs++;
                }
            }
            assert_true(pack_size <= 4);
        }
    }
    assert_true(pairs > 1000);
    world_destroy(world);
}

static void expect_to_meet(World *world, EntityId one, EntityId other, int ticks) {
    while (creature_with_id(world, one).pack != creature_with_id(world, other).pack) {
        step(world);
        assert_true(ticks-- > 0);
    }
    world_destroy(world);
}

TEST(weasels_find_each_other_through_any_field_of_rocks) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        World *world = stage(WAVES);
        Random random = random_seeded(seed, 0);
        for (int i = 0; i < 24; i++) {
            Vec place = {random_between(&random, FIXED(-350), FIXED(350)), 0};
            place.y = random_between(&random, FIXED(-250), FIXED(250));
            put_prop(world, PROP_ROCK, place, random_between(&random, 25, 70));
        }
        EntityId left = put_creature(world, CREATURE_WEASEL, at(-500, 0));
        EntityId right = put_creature(world, CREATURE_WEASEL, at(500, 0));
        expect_to_meet(world, left, right, 15 * TICKS_PER_SECOND);
    }
}

TEST(a_pack_gets_through_a_narrow_gate_without_jamming) {
    World *world = stage(WAVES "snake_turn_rate=120 weasel_sight=1500 weasel_bite_length=10");
    for (int y = 90; y < 1000; y += 80) {
        put_prop(world, PROP_ROCK, at(0, y), 50);
        put_prop(world, PROP_ROCK, at(0, -y), 50);
    }
    put_snake(world, 0, at(700, 200), 180, 400);
    EntityId ids[4];
    for (int i = 0; i < 4; i++) {
        ids[i] = put_creature(world, CREATURE_WEASEL, at(-200, 200 + 10 * i));
    }
    for (int tick = 0; tick < 4 * TICKS_PER_SECOND; tick++) {
        step_circling(world);
    }
    for (int i = 0; i < 4; i++) {
        assert_true(creature_with_id(world, ids[i]).position.x > FIXED(50));
    }
    world_destroy(world);
}

TEST(a_weasel_is_never_as_fast_as_a_snake) {
    EntityId ids[PACK];
    World *world = ambush(2, 0, 1, ids);
    double fastest = 0;
    for (int tick = 0; tick < 900; tick++) {
        step_circling(world);
        const View *view = world_view_all(world);
        for (uint32_t i = 0; i < view->creature_count; i++) {
            fastest = fmax(fastest, units(vec_length(view->creatures[i].velocity)));
        }
    }
    assert_near(fastest, 3 * 0.85, 0.01);
    world_destroy(world);
}

TEST(a_weasel_whose_id_is_retired_leaves_its_pack) {
    EntityId ids[PACK];
    World *world = ambush(2, 0, 1, ids);
    step_circling(world);
    world = reload_with(world, "world", "next_id", ids[2] + UINT32_MAX / 2 + 1);
    step_circling(world);
    world = reload(world);
    for (int i = 0; i < PACK; i++) {
        assert_int_equal(creature_with_id(world, ids[i]).id, i <= 2 ? 0 : ids[i]);
    }
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_weasels_and_of_seats_changes_nothing),
        cmocka_unit_test(no_two_weasels_hold_one_spot_and_no_pack_is_too_large),
        cmocka_unit_test(weasels_find_each_other_through_any_field_of_rocks),
        cmocka_unit_test(a_pack_gets_through_a_narrow_gate_without_jamming),
        cmocka_unit_test(a_weasel_is_never_as_fast_as_a_snake),
        cmocka_unit_test(a_weasel_whose_id_is_retired_leaves_its_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
