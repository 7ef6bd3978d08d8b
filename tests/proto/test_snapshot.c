#include <string.h>

#include "tests/proto/field.h"
#include "tests/unit.h"

static void stir(Field *field) {
    Random *random = &field->random;
    View *view = &field->offer.snapshot.view;
    field_renew_creature(field, random_below(random, view->creature_count));
    uint32_t snake = random_below(random, 100);
    if (snake < view->snake_count) {
        field_renew_snake(field, snake, 12);
    } else if (snake < 2 * view->snake_count) {
        field->snakes[snake - view->snake_count].meals++;
        field->props[0].announced ^= true;
        view->round.quota_eaten++;
    }
}

static void exchange_under_loss(bool keeps_history) {
    Field *field = field_create(5, 30, 20, 5);
    Tick in_flight[6] = {0};
    for (uint32_t i = 0; i < 3000; i++) {
        stir(field);
        field_advance(field);
        bool outage = i % 500 > 400;
        if (!outage && random_below(&field->random, 5) != 0) {
            field_expect_all(field, field_deliver(field));
            in_flight[i % 6] = field->offer.snapshot.view.tick;
        }
        if (!keeps_history) {
            snapshot_decoder_keep_only_baselines(field->decoder);
        }
        if (!outage && random_below(&field->random, 5) != 0) {
            snapshot_encoder_acknowledge(field->encoder, in_flight[(i + 1) % 6]);
        }
    }
    field_destroy(field);
}

TEST(every_snapshot_that_arrives_is_the_truth_whatever_was_lost) {
    exchange_under_loss(true);
}

TEST(a_decoder_needs_nothing_older_than_the_last_baseline) {
    exchange_under_loss(false);
    Field *field = field_create(5, 30, 20, 5);
    for (int i = 0; i < 10; i++) {
        field_exchange(field);
    }
    snapshot_decoder_keep_only_baselines(field->decoder);
    assert_non_null(snapshot_decoder_at(field->decoder, 1));
    assert_null(snapshot_decoder_at(field->decoder, 2));
    field_destroy(field);
}

TEST(older_snapshots_keep_their_bodies_while_newer_ones_arrive) {
    Field *field = field_create(3, 200, 0, 0);
    uint64_t digests[400];
    for (uint32_t i = 0; i < 400; i++) {
        digests[i] = snapshot_digest(field_exchange(field));
        uint32_t back = min_u32(i, SNAPSHOT_HISTORY - 1);
        assert_int_equal(snapshot_digest(snapshot_decoder_at(field->decoder, back)),
                         digests[i - back]);
    }
    assert_null(snapshot_decoder_at(field->decoder, SNAPSHOT_HISTORY));
    field_destroy(field);
}

static size_t steady_bytes(uint32_t points) {
    Field *field = field_create(1, points, 0, 0);
    size_t total = 0;
    for (int i = 0; i < 110; i++) {
        field_exchange(field);
        total += i < 10 ? 0 : field->size;
    }
    field_destroy(field);
    return total;
}

TEST(a_snake_costs_the_same_whatever_its_length) {
    assert_near(steady_bytes(1000), steady_bytes(10), 60);
    assert_true(steady_bytes(1000) < 1400);
}

TEST(long_bodies_stream_in_while_their_heads_move) {
    Field *field = field_create(6, 900, 30, 10);
    const Snapshot *first = field_exchange(field);
    assert_int_equal(first->view.snake_count, 6);
    assert_int_equal(first->view.creature_count, 30);
    assert_true(first->view.snakes[5].trail.count < 900);
    for (int i = 0; i < 20; i++) {
        field_exchange(field);
    }
    field_expect_all(field, field_exchange(field));
    field_destroy(field);
}

TEST(only_the_part_of_a_body_that_matters_is_sent) {
    Field *field = field_create(2, 300, 0, 0);
    uint32_t needed[] = {300, 20};
    field->offer.points_needed = needed;
    assert_int_equal(field_exchange(field)->view.snakes[1].trail.count, 20);
    needed[1] = 300;
    field_expect_all(field, field_exchange(field));
    needed[1] = 2;
    field_expect_all(field, field_exchange(field));
    field_destroy(field);
}

TEST(the_fringe_keeps_what_is_known_and_introduces_nothing) {
    Field *field = field_create(0, 0, 3, 0);
    field->offer.fringe_creatures = 1;
    assert_int_equal(field_exchange(field)->view.creature_count, 2);
    field->offer.fringe_creatures = 3;
    assert_int_equal(field_exchange(field)->view.creature_count, 2);
    field_destroy(field);
}

TEST(the_most_crowded_view_fits_one_packet_with_the_nearest_fresh) {
    Field *field = field_create(FIELD_SNAKES, 330, FIELD_CREATURES, FIELD_PROPS);
    for (int i = 0; i < 120; i++) {
        field->creatures[FIELD_CREATURES - 1].position = field->snakes[0].head.position;
        const View *view = &field_exchange(field)->view;
        assert_true(field->size <= SNAPSHOT_MAX);
        assert_int_equal(view_find_snake(view, view->self.snake)->tick, view->tick);
        bool nearest_is_fresh = false;
        for (uint32_t c = 0; c < view->creature_count; c++) {
            nearest_is_fresh |= view->creatures[c].id == field->creatures[FIELD_CREATURES - 1].id &&
                                view->creatures[c].tick == view->tick;
        }
        assert_true(nearest_is_fresh);
    }
    field_destroy(field);
}

static size_t bytes_in_a_crowd(bool thin) {
    Field *field = field_create(40, 10, 200, 0);
    field->offer.thin_crowds = thin;
    size_t total = 0;
    for (int i = 0; i < 100; i++) {
        const View *view = &field_exchange(field)->view;
        for (uint32_t c = 0; c < view->creature_count && i >= 10; c++) {
            Vec offset = vec_sub(view->creatures[c].position, view->self.head.position);
            bool may_lag = thin && vec_length(offset) > FIXED(150);
            assert_in_range(view->tick - view->creatures[c].tick, 0, may_lag ? 4 : 0);
        }
        total += field->size;
    }
    field_destroy(field);
    return total;
}

TEST(in_a_crowd_only_what_is_far_lags_and_by_four_ticks_at_most) {
    assert_true(bytes_in_a_crowd(true) < bytes_in_a_crowd(false) * 9 / 10);
}

TEST(a_damaged_snapshot_changes_nothing) {
    Field *field = field_create(4, 40, 10, 3);
    uint64_t before = snapshot_digest(field_exchange(field));
    stir(field);
    field_advance(field);
    for (size_t size = 0; size < field->size; size++) {
        assert_int_equal(snapshot_decode(field->decoder, field->bytes, size), SNAPSHOT_MALFORMED);
        assert_int_equal(snapshot_digest(snapshot_decoder_at(field->decoder, 0)), before);
    }
    field_expect_all(field, field_deliver(field));
    field_destroy(field);
}

TEST(a_repeated_snapshot_or_one_of_another_round_is_set_aside) {
    Field *field = field_create(1, 10, 1, 0);
    field_exchange(field);
    assert_int_equal(snapshot_decode(field->decoder, field->bytes, field->size), SNAPSHOT_UNUSABLE);
    field->offer.snapshot.round = 1;
    field_advance(field);
    assert_int_equal(snapshot_decode(field->decoder, field->bytes, field->size), SNAPSHOT_UNUSABLE);
    snapshot_decoder_reset(field->decoder, 257);
    field_expect_all(field, field_deliver(field));
    field_destroy(field);
}

TEST(sections_and_kinds_of_a_newer_server_are_passed_over) {
    Field *field = field_create(2, 10, 3, 2);
    field->creatures[1].kind = 200;
    field->props[0].kind = 99;
    field_advance(field);

    /* Section 9 with three bytes, then the Waves section saying wave 5 with a byte to spare. */
    const uint8_t sections[] = {0x13, 0x07, 1, 2, 3, 0x03, 0x09, 0x1B, 0x11, 0x11, 0xFF};
    memcpy(field->bytes + field->size, sections, sizeof sections);
    assert_int_equal(snapshot_decode(field->decoder, field->bytes, field->size + sizeof sections),
                     SNAPSHOT_OK);
    field->offer.snapshot.view.round.wave = 5;
    field_expect_all(field, snapshot_decoder_at(field->decoder, 0));
    field_destroy(field);
}

static void expect_same_extras(const View *got, const View *truth) {
    assert_int_equal(got->pen_count, truth->pen_count);
    assert_memory_equal(got->pens, truth->pens, truth->pen_count * sizeof(ViewPen));
    assert_int_equal(got->self.catches, truth->self.catches);
    for (uint32_t i = 0; i < got->creature_count; i++) {
        for (uint32_t j = 0; j < truth->creature_count; j++) {
            assert_true(got->creatures[i].id != truth->creatures[j].id ||
                        got->creatures[i].marks == truth->creatures[j].marks);
        }
    }
}

TEST(pens_marks_and_catches_arrive_whatever_was_lost) {
    Field *field = field_create(3, 30, 20, 1);
    Random *random = &field->random;
    View *view = &field->offer.snapshot.view;
    ViewPen pens[4] = {0};
    Tick delivered = 0;
    view->pens = pens;
    field->offer.has_marks = true;
    for (uint32_t i = 1; i < 1000; i++) {
        stir(field);
        field->creatures[random_below(random, 20)].marks = (uint8_t)random_below(random, 8);
        if (i % 7 == 1) {
            view->pen_count = 1 + random_below(random, 4);
            pens[i % 4] = (ViewPen){i, i / 7, i * 99999, i * 99999 + 60, i % 9};
            view->self.catches++;
        }
        field_advance(field);
        if (random_below(random, 3) != 0) {
            expect_same_extras(&field_deliver(field)->view, view);
            snapshot_encoder_acknowledge(field->encoder, delivered);
            delivered = view->tick;
        }
    }
    field_destroy(field);
}

TEST(marks_that_do_not_fit_come_later) {
    Field *field = field_create(1, 30, 400, 0);
    field->offer.has_marks = true;
    for (uint32_t i = 0; i < 400; i++) {
        field->creatures[i].marks = MARK_SPENT;
    }
    const Snapshot *snapshot = NULL;
    for (int i = 0; i < 40; i++) {
        snapshot = field_exchange(field);
    }
    assert_int_equal(snapshot->view.creature_count, 400);
    for (uint32_t i = 0; i < 400; i++) {
        assert_int_equal(snapshot->view.creatures[i].marks, MARK_SPENT);
    }
    field_destroy(field);
}

TEST(marks_arrive_in_a_crowd_that_never_fits) {
    Field *field = field_create(1, 30, FIELD_CREATURES, 0);
    field->offer.has_marks = true;
    field->creatures[0].marks = MARK_SPENT;
    uint32_t marked = 0;
    for (int i = 0; i < 10; i++) {
        field->creatures[0].position = field->snakes[0].head.position;
        const View *view = &field_exchange(field)->view;
        assert_in_range(view->creature_count, 1, FIELD_CREATURES - 1);
        marked += view->creatures[0].marks == MARK_SPENT;
    }
    assert_true(marked > 0);
    field_destroy(field);
}

TEST(an_id_that_is_offered_twice_does_not_multiply) {
    Field *field = field_create(0, 0, 2, 0);
    field->creatures[1].id = field->creatures[0].id;
    for (int i = 0; i < 30; i++) {
        assert_in_range(field_exchange(field)->view.creature_count, 1, 2);
    }
    field_destroy(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_snapshot_that_arrives_is_the_truth_whatever_was_lost),
        cmocka_unit_test(a_decoder_needs_nothing_older_than_the_last_baseline),
        cmocka_unit_test(older_snapshots_keep_their_bodies_while_newer_ones_arrive),
        cmocka_unit_test(a_snake_costs_the_same_whatever_its_length),
        cmocka_unit_test(long_bodies_stream_in_while_their_heads_move),
        cmocka_unit_test(only_the_part_of_a_body_that_matters_is_sent),
        cmocka_unit_test(the_fringe_keeps_what_is_known_and_introduces_nothing),
        cmocka_unit_test(the_most_crowded_view_fits_one_packet_with_the_nearest_fresh),
        cmocka_unit_test(in_a_crowd_only_what_is_far_lags_and_by_four_ticks_at_most),
        cmocka_unit_test(a_damaged_snapshot_changes_nothing),
        cmocka_unit_test(a_repeated_snapshot_or_one_of_another_round_is_set_aside),
        cmocka_unit_test(sections_and_kinds_of_a_newer_server_are_passed_over),
        cmocka_unit_test(pens_marks_and_catches_arrive_whatever_was_lost),
        cmocka_unit_test(marks_that_do_not_fit_come_later),
        cmocka_unit_test(marks_arrive_in_a_crowd_that_never_fits),
        cmocka_unit_test(an_id_that_is_offered_twice_does_not_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
