#include <malloc.h>

#include "tests/library/bot_match.h"
#include "tests/unit.h"

static const char *const RULES[] = {
    "seats=6 obstacle_seconds=2",
    "edition=2 seats=8 start_length=700 nest_seconds=3 obstacle_seconds=2",
    "edition=2 seats=4 mode=survival",
    "edition=2 seats=3 mode=waves weasel_first_wave=1 wave_quota=2",
};

static BotMatch copy_of(const BotMatch *match) {
    BotMatch copy = *match;
    copy.world = ratsnake_copy(match->world, NULL);
    assert_non_null(copy.world);
    return copy;
}

/* Each copy outlives its original, so under ASan whatever they shared is a use after free. */
TEST(copy_of_a_copy_on_every_tick_goes_on_to_the_same_hashes) {
    for (size_t i = 0; i < sizeof RULES / sizeof RULES[0]; i++) {
        BotMatch plain = bot_match_begin(i, RULES[i]);
        BotMatch copied = copy_of(&plain);
        for (int tick = 0; tick < 1500; tick++) {
            bot_match_play(&plain, 1);
            bot_match_play(&copied, 1);
            RatsnakeWorld *original = copied.world;
            copied = copy_of(&copied);
            ratsnake_destroy(original);
            assert_int_equal(ratsnake_hash(copied.world), ratsnake_hash(plain.world));
        }
        ratsnake_destroy(plain.world);
        ratsnake_destroy(copied.world);
    }
}

TEST(what_happens_in_a_copy_leaves_the_original_alone) {
    for (size_t i = 0; i < sizeof RULES / sizeof RULES[0]; i++) {
        BotMatch plain = bot_match_begin(i, RULES[i]);
        BotMatch original = bot_match_begin(i, RULES[i]);
        for (int round = 0; round < 10; round++) {
            BotMatch ahead = copy_of(&original);
            ratsnake_step(ahead.world, &(RatsnakeCommand){RATSNAKE_LEAVE, 0, 0}, 1);
            bot_match_play(&ahead, 119);
            uint64_t reached = ratsnake_hash(ahead.world);

            bot_match_play(&plain, 120);
            bot_match_play(&original, 120);
            assert_int_equal(ratsnake_hash(original.world), ratsnake_hash(plain.world));
            assert_int_not_equal(ratsnake_hash(original.world), reached);
            assert_int_equal(ratsnake_hash(ahead.world), reached);
            ratsnake_destroy(ahead.world);
        }
        ratsnake_destroy(plain.world);
        ratsnake_destroy(original.world);
    }
}

TEST(copy_has_the_last_steps_events_and_things_of_its_own_to_look_at) {
    BotMatch match = bot_match_begin(1, RULES[0]);
    RatsnakeEvent spawn, copied_spawn;
    RatsnakePoint body[2], copied_body[2];
    assert_true(ratsnake_event(match.world, 1, &spawn, sizeof spawn));
    assert_true(ratsnake_body(match.world, 1, body, 2) >= 2);
    RatsnakeWorld *copy = ratsnake_copy(match.world, NULL);
    bot_match_play(&match, 600);
    ratsnake_destroy(match.world);

    assert_true(ratsnake_event(copy, 1, &copied_spawn, sizeof copied_spawn));
    assert_int_equal(copied_spawn.id, spawn.id);
    assert_true(ratsnake_body(copy, 1, copied_body, 2) >= 2);
    assert_memory_equal(copied_body, body, sizeof body);
    ratsnake_destroy(copy);
}

int main(void) {
#ifdef M_PERTURB
    /* A copy does not clear its memory, so fill it with rubbish, and freed memory too. */
    mallopt(M_PERTURB, 0x5A);
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copy_of_a_copy_on_every_tick_goes_on_to_the_same_hashes),
        cmocka_unit_test(what_happens_in_a_copy_leaves_the_original_alone),
        cmocka_unit_test(copy_has_the_last_steps_events_and_things_of_its_own_to_look_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
