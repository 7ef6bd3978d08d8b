/* What a fleet's counter should say, when its sidecar is late, forgetful or contradicted. */
#include "server/host/fleet/claims.h"
#include "tests/unit.h"

#define PATIENCE SECONDS(60)

typedef struct CounterRig {
    Claims claims;
    ClaimsReading sidecar;
    bool loses_answers;
} CounterRig;

/* Looks every 200 ms, and writes the difference after each look, as a server does. */
static uint32_t count_after(CounterRig *rig, Microseconds time) {
    for (Microseconds end = rig->sidecar.began_at + time; rig->sidecar.began_at < end;) {
        rig->sidecar.began_at += MILLISECONDS(200);
        rig->sidecar.has_count = true;
        claims_update(&rig->claims, &rig->sidecar, PATIENCE);
        rig->sidecar.has_new_stamp = false;
        uint32_t taken = claims_places_taken(&rig->claims);
        rig->sidecar.count += taken - rig->claims.count;
        rig->claims.count = rig->loses_answers ? rig->claims.count : taken;
    }
    return rig->sidecar.count;
}

static void allocate(CounterRig *rig, uint32_t increment) {
    rig->sidecar.count += increment;
    rig->sidecar.has_new_stamp = true;
}

static void join(CounterRig *rig) {
    rig->sidecar.headcount.people++;
    rig->sidecar.headcount.joins++;
}

TEST(a_player_who_is_quicker_than_the_sidecar_is_counted_once) {
    CounterRig rig = {0};
    count_after(&rig, SECONDS(5));
    join(&rig);
    assert_int_equal(count_after(&rig, MILLISECONDS(600)), 0);
    allocate(&rig, 1);
    assert_int_equal(count_after(&rig, SECONDS(2)), 1);
    assert_int_equal(claims_open(&rig.claims), 0);
    claims_free(&rig.claims);
}

TEST(each_promise_lapses_in_its_own_time) {
    CounterRig rig = {0};
    allocate(&rig, 2);
    assert_int_equal(count_after(&rig, SECONDS(30)), 2);
    allocate(&rig, 1);
    assert_int_equal(count_after(&rig, SECONDS(29)), 3);
    assert_int_equal(count_after(&rig, SECONDS(2)), 1);
    assert_int_equal(count_after(&rig, SECONDS(30)), 0);
    claims_free(&rig.claims);
}

TEST(a_visit_between_two_looks_takes_its_promise) {
    CounterRig rig = {0};
    allocate(&rig, 2);
    count_after(&rig, SECONDS(1));
    join(&rig);
    rig.sidecar.headcount.people--;
    assert_int_equal(count_after(&rig, SECONDS(1)), 1);
    claims_free(&rig.claims);
}

TEST(a_promise_is_not_hidden_by_somebody_who_leaves_at_that_moment) {
    CounterRig rig = {0};
    join(&rig);
    assert_int_equal(count_after(&rig, SECONDS(1)), 1);
    rig.sidecar.headcount.people--;
    allocate(&rig, 3);
    assert_int_equal(count_after(&rig, SECONDS(1)), 3);
    claims_free(&rig.claims);
}

TEST(an_allocation_with_no_action_on_the_counter_holds_a_place_too) {
    CounterRig rig = {0};
    for (uint32_t i = 1; i <= 3; i++) {
        allocate(&rig, 0);
        assert_int_equal(count_after(&rig, MILLISECONDS(400)), i);
    }
    join(&rig);
    assert_int_equal(count_after(&rig, SECONDS(1)), 3);
    assert_int_equal(count_after(&rig, PATIENCE), 1);
    claims_free(&rig.claims);
}

TEST(a_write_whose_answer_is_lost_is_no_promise_and_cancels_none) {
    CounterRig rig = {.loses_answers = true};
    join(&rig);
    assert_int_equal(count_after(&rig, SECONDS(2)), 1);
    allocate(&rig, 3);
    count_after(&rig, SECONDS(1));
    rig.sidecar.headcount.people--;
    assert_int_equal(count_after(&rig, SECONDS(2)), 3);
    claims_free(&rig.claims);
}

TEST(a_matchmaker_may_take_promises_back_but_not_people) {
    CounterRig rig = {0};
    allocate(&rig, 4);
    join(&rig);
    count_after(&rig, SECONDS(1));
    rig.sidecar.count -= 2;
    assert_int_equal(count_after(&rig, SECONDS(1)), 2);
    rig.sidecar.count = 0;
    assert_int_equal(count_after(&rig, SECONDS(1)), 1);
    claims_free(&rig.claims);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_who_is_quicker_than_the_sidecar_is_counted_once),
        cmocka_unit_test(each_promise_lapses_in_its_own_time),
        cmocka_unit_test(a_visit_between_two_looks_takes_its_promise),
        cmocka_unit_test(a_promise_is_not_hidden_by_somebody_who_leaves_at_that_moment),
        cmocka_unit_test(an_allocation_with_no_action_on_the_counter_holds_a_place_too),
        cmocka_unit_test(a_write_whose_answer_is_lost_is_no_promise_and_cancels_none),
        cmocka_unit_test(a_matchmaker_may_take_promises_back_but_not_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
