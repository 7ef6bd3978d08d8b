#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tests/sim/scene.h"

static const char *const SETTINGS[] = {
    "seats=8 obstacle_seconds=3",
    "seats=6 mode=survival rivals=ghost difficulty=frenzy start_length=900",
    "seats=4 snake_speed=3000 snake_turn_rate=3600 respawn_seconds=0.2 shield_seconds=0.1",
    "seats=4 mode=waves wave_quota=1 wave_quota_step=0 weasel_first_wave=1 wave_lives=20",
    "seats=12 start_length=1500 shield_seconds=5 mouse_awareness_min=0 obstacle_seconds=1",
    ("seats=8 start_length=1500 style_seconds=0.5 pen_points_max=6 bounty_points=400 nest_mice=8 "
     "nest_seconds=1 nest_warning_seconds=0.5"),
};

static World *match_under_way(size_t setting, uint32_t ticks) {
    World *world = live_world(setting + 1, SETTINGS[setting]);
    join_all(world);
    while (ticks-- > 0) {
        step_chasing(world);
    }
    return world;
}

TEST(reloading_every_tick_changes_nothing) {
    for (size_t setting = 0; setting < COUNT_OF(SETTINGS); setting++) {
        World *kept = match_under_way(setting, 0);
        World *reloaded = match_under_way(setting, 0);
        uint32_t meals = 0;
        for (int tick = 0; tick < 1500; tick++) {
            reloaded = reload(reloaded);
            Events events = step_chasing(kept);
            meals += find_event(events, EVENT_EAT) != NULL;
            assert_int_equal(step_chasing(reloaded).count, events.count);
            assert_int_equal(world_hash(reloaded), world_hash(kept));
        }
        assert_true(meals > 0);
        world_destroy(kept);
        world_destroy(reloaded);
    }
}

typedef struct Flipping {
    uint8_t *bytes;
    size_t size;
    uint64_t hash;
    size_t next_offset;
    uint32_t loaded;
} Flipping;

static void flip_field(const WorldField *field, void *context) {
    Flipping *flipping = context;
    assert_int_equal(field->offset, flipping->next_offset);
    assert_int_equal(flipping->bytes[field->offset], (uint8_t)field->value);
    flipping->next_offset += 4;

    flipping->bytes[field->offset] ^= 1;
    Error error;
    World *world = world_load(flipping->bytes, flipping->size, &error);
    if (world != NULL && world_hash(world) == flipping->hash) {
        fail_msg("the hash misses %s.%s", field->entity, field->name);
    }
    flipping->loaded += world != NULL;
    world_destroy(world);
    flipping->bytes[field->offset] ^= 1;
}

TEST(the_hash_and_the_walk_cover_every_saved_field) {
    for (size_t setting = 1; setting < COUNT_OF(SETTINGS); setting += 2) {
        World *world = match_under_way(setting, 400);
        Flipping flipping = {.hash = world_hash(world), .next_offset = 8};
        flipping.bytes = save_of(world, &flipping.size);
        world_visit_fields(world, flip_field, &flipping);
        assert_int_equal(flipping.next_offset, flipping.size);
        assert_true(flipping.loaded > flipping.size / 4 / 2);
        free(flipping.bytes);
        world_destroy(world);
    }
}

static void expect_refusal(const uint8_t *bytes, size_t size, const char *reason) {
    Error error;
    assert_null(world_load(bytes, size, &error));
    assert_non_null(strstr(error.text, reason));
}

TEST(a_bad_save_is_refused_with_the_reason) {
    World *world = match_under_way(0, 100);
    size_t size = 0;
    uint8_t *bytes = save_of(world, &size);
    expect_refusal(bytes, 0, "not a saved world");
    expect_refusal(bytes + 1, size - 1, "not a saved world");
    for (size_t cut = 8; cut < size; cut += 97) {
        expect_refusal(bytes, cut, "cut short");
    }
    uint8_t *longer = calloc(size + 1, 1);
    expect_refusal(memcpy(longer, bytes, size), size + 1, "damaged");
    assert_int_equal(bytes[4], 1);
    bytes[4] = 3;
    expect_refusal(bytes, size, "format 3");
    free(longer);
    free(bytes);
    world_destroy(world);
}

TEST(a_save_that_does_not_fit_writes_nothing) {
    World *world = match_under_way(0, 1);
    uint8_t bytes[64] = {0};
    assert_true(world_save(world, bytes, sizeof bytes) > sizeof bytes);
    assert_memory_equal(bytes, (uint8_t[64]){0}, sizeof bytes);
    world_destroy(world);
}

TEST(a_damaged_save_is_refused_or_plays_on_and_saves_again) {
    Random random = random_seeded(1, 0);
    for (size_t setting = 0; setting < COUNT_OF(SETTINGS); setting++) {
        World *original = match_under_way(setting, 400);
        for (int round = 0; round < 150; round++) {
            size_t size = 0;
            uint8_t *bytes = save_of(original, &size);
            uint32_t place = random_below(&random, (uint32_t)size);
            bytes[place] = (uint8_t)random_u64(&random);
            Error error;
            World *world = world_load(bytes, size, &error);
            for (int tick = 0; world != NULL && tick < 20; tick++) {
                step_chasing(world);
            }
            world_destroy(world == NULL ? NULL : reload(world));
            free(bytes);
        }
        world_destroy(original);
    }
}

/* The sample is never made again. It holds its own rules, so retuning them changes nothing here. */
TEST(a_save_of_format_1_still_loads_and_plays) {
    static uint8_t bytes[8192];
    FILE *file = fopen(TESTS_DIR "/formats/world-v1.bin", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    Error error;
    World *world = world_load(bytes, size, &error);
    assert_non_null(world);
    assert_int_equal(world_tick(world), 1984);
    assert_int_equal(world_rules(world)->wave_lives, 20);
    assert_int_equal(world_round(world).wave, 8);
    assert_int_equal(world_round(world).lives, 15);
    assert_int_equal(world_creature_count(world), 18);
    assert_int_equal(count_props(world, PROP_MUSHROOM), 57);
    assert_int_equal(snake_in(world, 1).score, 2303);
    assert_true(vec_equal(snake_in(world, 1).head.position, (Vec){-2370603, -2016058}));
    run(world, 60, EVENT_EAT);
    world_destroy(reload(world));
}

TEST(a_save_of_format_2_still_loads_and_plays) {
    static uint8_t bytes[16384];
    FILE *file = fopen(TESTS_DIR "/formats/world-v2.bin", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    Error error;
    World *world = world_load(bytes, size, &error);
    assert_non_null(world);
    assert_int_equal(world_rules(world)->edition, 2);
    const View *view = world_view_all(world);
    assert_int_equal(view->pen_count, 1);
    assert_int_equal(view->pens[0].size, 8);
    assert_int_equal(view->creatures[0].marks, MARK_PRIZE | MARK_PENNED | MARK_SPENT);
    assert_int_equal(world_standing(world, 0).feats.best_pen, 8);
    run(world, 60, EVENT_EAT);
    world_destroy(reload(world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reloading_every_tick_changes_nothing),
        cmocka_unit_test(the_hash_and_the_walk_cover_every_saved_field),
        cmocka_unit_test(a_bad_save_is_refused_with_the_reason),
        cmocka_unit_test(a_save_that_does_not_fit_writes_nothing),
        cmocka_unit_test(a_damaged_save_is_refused_or_plays_on_and_saves_again),
        cmocka_unit_test(a_save_of_format_1_still_loads_and_plays),
        cmocka_unit_test(a_save_of_format_2_still_loads_and_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
