/* The linker sends every allocation of this program through the functions here. */
#include "tests/sim/scene.h"

static struct {
    uint32_t count;
    size_t bytes;
    uint32_t failing; /* the allocation with this number fails */
} allocations;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

static bool may_allocate(size_t bytes) {
    allocations.bytes += bytes;
    return ++allocations.count != allocations.failing;
}

void *__wrap_malloc(size_t size) {
    return may_allocate(size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate(count * size) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return may_allocate(size) ? __real_realloc(memory, size) : NULL;
}

TEST(stepping_looking_and_hashing_allocate_nothing) {
    static const char *const settings[] = {
        "seats=16 obstacle_seconds=2",
        "mode=waves wave_quota=1 wave_quota_step=0 weasel_first_wave=1 wave_lives=99",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        allocations.count = 0;
        World *world = live_world(1, settings[i]);
        uint32_t at_creation = allocations.count;
        assert_true(at_creation > 0);
        join_all(world);
        for (int tick = 0; tick < 2000; tick++) {
            step_chasing(world);
            world_view_all(world);
            world_hash(world);
        }
        assert_true(count_props(world, PROP_HEADSTONE) > 0);
        assert_int_equal(allocations.count, at_creation);
        world_destroy(world);
    }
}

TEST(a_world_of_sixteen_seats_takes_under_400_kilobytes) {
    allocations.bytes = 0;
    world_destroy(live_world(1, "seats=16"));
    assert_in_range(allocations.bytes, 1, 400000);
}

TEST(creating_a_world_gives_null_whichever_allocation_fails) {
    allocations.count = 0;
    world_destroy(live_world(1, ""));
    uint32_t needed = allocations.count;
    for (allocations.failing = 1; allocations.failing <= needed; allocations.failing++) {
        allocations.count = 0;
        assert_null(live_world(1, ""));
    }
    allocations.failing = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_looking_and_hashing_allocate_nothing),
        cmocka_unit_test(a_world_of_sixteen_seats_takes_under_400_kilobytes),
        cmocka_unit_test(creating_a_world_gives_null_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
