#include <stdlib.h>

#include "tests/server/venue.h"
#include "tests/unit.h"

static const char ROOMY[] = "arena_width=20000 arena_height=20000 seats=1";

static Angle heading(const Venue *venue) {
    return world_self(venue->world, 0).head.angle;
}

static void send_target(Guest *guest, int32_t ticks_ahead, Angle target) {
    Tick tick = guest->venue->tick + (Tick)ticks_ahead;
    guest_send_input(guest, &(InputPacket){.newest_tick = tick, .count = 1, .targets = {target}});
}

static void run_to_a_snapshot(Venue *venue, const Guest *guest) {
    for (uint32_t before = guest->snapshots; guest->snapshots == before;) {
        venue_run(venue, 1);
    }
}

TEST(an_input_steers_its_own_tick_and_then_holds) {
    Venue *venue = venue_create(ROOMY);
    Guest *guest = guest_join(venue, (Knock){0});
    venue_run(venue, 98);
    Angle start = heading(venue);
    send_target(guest, 5, angle_add(start, 100));
    venue_run(venue, 4);
    assert_int_equal(heading(venue), start);
    assert_int_equal(guest_snapshot(guest)->input.newest_tick, venue->tick + 1);
    venue_run(venue, 1);
    assert_int_equal(heading(venue), angle_add(start, 100));
    venue_run(venue, 10);
    assert_int_equal(heading(venue), angle_add(start, 100));
    venue_destroy(venue);
}

TEST(a_late_input_is_used_at_once_unless_a_newer_one_was) {
    Venue *venue = venue_create(ROOMY);
    Guest *guest = guest_join(venue, (Knock){0});
    venue_run(venue, 10);
    Angle start = heading(venue);
    send_target(guest, -3, angle_add(start, 100));
    venue_run(venue, 1);
    assert_int_equal(heading(venue), angle_add(start, 100));
    send_target(guest, -6, start);
    send_target(guest, 1000, start);
    venue_run(venue, 80);
    assert_int_equal(heading(venue), angle_add(start, 100));
    assert_int_equal(server_counters(venue->server).inputs_late, 1);
    venue_destroy(venue);
}

TEST(the_ticks_between_two_inputs_are_late_only_if_the_target_changed_in_them) {
    Venue *venue = venue_create(ROOMY);
    Guest *guest = guest_join(venue, (Knock){0});
    venue_run(venue, 10);
    run_to_a_snapshot(venue, guest);
    send_target(guest, 1, 100);
    for (Angle changed = 0; changed <= 1; changed++) {
        venue_run(venue, 4);
        Angle target = 100 + changed;
        guest_send_input(guest, &(InputPacket){.newest_tick = venue->tick + 1,
                                               .count = 3,
                                               .targets = {target, target, 100}});
        assert_int_equal(server_counters(venue->server).inputs_late, changed);
    }
    venue_destroy(venue);
}

TEST(a_tick_with_no_snapshot_waits_for_the_next_and_so_for_its_inputs) {
    for (int solo = 0; solo <= 1; solo++) {
        Venue *venue = solo ? venue_create_solo(ROOMY) : venue_create(ROOMY);
        Guest *guest = guest_join(venue, (Knock){0});
        venue_run(venue, 10);
        run_to_a_snapshot(venue, guest);
        Angle start = heading(venue);
        Tick began = world_tick(venue->world);
        venue_run(venue, 1);
        assert_int_equal(world_tick(venue->world), began + (Tick)solo);
        send_target(guest, 0, angle_add(start, ANGLE_QUARTER));
        venue_run(venue, 1);
        assert_int_equal(world_tick(venue->world), began + 2);
        assert_int_equal(guest_view(guest)->tick, venue->tick);
        assert_int_equal(server_counters(venue->server).inputs_late, solo);
        int32_t turn = motion_from_rules(world_rules(venue->world)).max_turn;
        assert_int_equal(heading(venue), angle_add(start, (2 - solo) * turn));
        venue_destroy(venue);
    }
}

TEST(each_client_gets_thirty_snapshots_a_second_and_rooms_take_turns) {
    Venue *venue = venue_create("seats=1");
    Guest *one = guest_join(venue, (Knock){0});
    Guest *other = guest_join(venue, (Knock){0});
    for (uint32_t tick = 1; tick <= 120; tick++) {
        venue_run(venue, 1);
        assert_int_equal(one->snapshots + other->snapshots, tick);
    }
    assert_int_equal(one->snapshots, 60);
    assert_int_equal(COUNT(one, OVERVIEW), 2);
    assert_int_equal(LAST(one, OVERVIEW)->overview->seated, 1);
    venue_destroy(venue);
}

TEST(a_large_room_is_spread_over_both_ticks) {
    Venue *venue = venue_create("seats=80");
    for (uint32_t i = 0; i < 80; i++) {
        guest_join(venue, (Knock){.address = i});
    }
    venue_run(venue, 1);
    assert_in_range(server_counters(venue->server).snapshots, 16, 64);
    venue_run(venue, 1);
    assert_int_equal(server_counters(venue->server).snapshots, 80);
    venue_destroy(venue);
}

TEST(bots_fill_empty_seats_and_give_way_to_people) {
    Venue *venue = venue_create("seats=4 bots=3");
    for (uint32_t people = 1; people <= 4; people++) {
        Guest *guest = guest_join(venue, (Knock){0});
        venue_run(venue, 4);
        assert_int_not_equal(guest_view(guest)->self.player, 0);
        assert_int_equal(server_counters(venue->server).bots, 3 - min_u32(people, 3));
    }
    guest_leave(&venue->guests[0]);
    guest_set_role(&venue->guests[1], true);
    venue_run(venue, 1);
    assert_int_equal(server_counters(venue->server).bots, 1);
    venue_destroy(venue);
}

static bool on_screen(const Arena *arena, Vec centre, Vec point) {
    Vec offset = arena_delta(arena, centre, point);
    return abs_i32(offset.x) <= FIXED(VIEW_WIDTH / 2) &&
           abs_i32(offset.y) <= FIXED(VIEW_HEIGHT / 2);
}

static void expect_body_known(const Guest *guest, const Arena *arena, const ViewSnake *snake) {
    const ViewSnake *known = view_find_snake(guest_view(guest), snake->id);
    for (uint32_t back = 0; back < snake->trail.count; back++) {
        if (on_screen(arena, guest_snapshot(guest)->centre, trail_point(&snake->trail, back))) {
            assert_true(known != NULL && back < known->trail.count);
            assert_int_equal(guest_times_told(guest, snake->player), 1);
        }
    }
}

static void expect_screen_known(const Guest *guest, World *world) {
    const View *truth = world_view_all(world);
    const View *view = guest_view(guest);
    Arena arena = rules_arena(world_rules(world));
    for (uint32_t i = 0; i < truth->snake_count; i++) {
        expect_body_known(guest, &arena, &truth->snakes[i]);
    }
    for (uint32_t i = 0; i < truth->creature_count; i++) {
        uint32_t copies = 0;
        for (uint32_t k = 0; k < view->creature_count; k++) {
            copies += view->creatures[k].id == truth->creatures[i].id;
        }
        Vec offset =
            arena_delta(&arena, guest_snapshot(guest)->centre, truth->creatures[i].position);
        assert_in_range(copies, on_screen(&arena, (Vec){0}, offset),
                        vec_length(offset) < FIXED(1200));
    }
}

static void watch_a_match(const char *rules) {
    Venue *venue = venue_create(rules);
    Guest *guest = guest_join(venue, (Knock){.spectate = true});
    venue_run(venue, 60);
    uint32_t streaming = 0;
    for (int i = 0; i < 1200; i++) {
        venue_run(venue, 1);
        if (guest_view(guest)->tick != venue->tick) {
            continue;
        }

        /* When the camera cuts to a crowd, its bodies take more than one packet. */
        streaming = guest->snapshot_size > SNAPSHOT_MAX / 2 ? streaming + 1 : 0;
        assert_in_range(streaming, 0, 3);
        if (streaming == 0) {
            expect_screen_known(guest, venue->world);
        }
    }
    venue_destroy(venue);
}

TEST(all_that_is_on_screen_is_sent_by_body_and_nothing_far_away) {
    watch_a_match("seats=30 bots=30 start_length=1500");
}

TEST(interest_reaches_across_the_seams_of_a_wrapping_arena) {
    watch_a_match("mode=waves seats=8 bots=8 start_length=900 arena_width=3000 arena_height=2500");
}

TEST(a_spectator_follows_a_living_snake_and_can_move_on) {
    Venue *venue = venue_create("bots=3");
    Guest *guest = guest_join(venue, (Knock){.spectate = true});
    venue_run(venue, 10);
    PlayerId first = guest_snapshot(guest)->watched;
    Rs__Watch watch = RS__WATCH__INIT;
    for (watch.step = 1; watch.step >= -1; watch.step -= 2) {
        GUEST_SEND(guest, WATCH, watch, &watch);
        venue_run(venue, 2);
        assert_int_not_equal(guest_snapshot(guest)->watched, 0);
        assert_int_equal(guest_snapshot(guest)->watched == first, watch.step < 0);
    }
    venue_destroy(venue);
}

TEST(the_dead_are_told_why) {
    Venue *venue = venue_create("seats=1");
    Guest *guest = guest_join(venue, (Knock){0});
    for (int i = 0; i < 900 && COUNT(guest, DEATH) == 0; i++) {
        venue_run(venue, 1);
    }
    const Rs__Death *death = LAST(guest, DEATH)->death;
    assert_int_equal(death->player, guest_player(guest)->id);
    assert_int_equal(death->cause, DEATH_WALL);
    assert_int_equal(death->tick, venue->tick);
    venue_destroy(venue);
}

TEST(a_round_ends_with_results_and_the_next_takes_up_new_rules) {
    Venue *venue = venue_create("round_seconds=10 bots=4 bot_skill=sharp");
    Guest *guest = guest_join(venue, (Knock){0});
    venue->settings.rules.snake_speed = FIXED(200);
    venue_reconfigure(venue);
    venue_run(venue, 11 * TICKS_PER_SECOND);
    const Rs__Results *results = LAST(guest, RESULTS)->results;
    assert_int_equal(results->n_top, 4);
    assert_true(results->top[0]->score > 0 && results->top[0]->score >= results->top[1]->score);
    assert_int_equal(results->top[0]->player->id, venue->winner.info.id);
    assert_int_equal(results->yours->player->id, guest_player(guest)->id);
    assert_int_equal(guest_view(guest)->round.phase, ROUND_OVER);
    assert_int_equal(world_rules(venue->world)->snake_speed, rules_default().snake_speed);

    venue_run(venue, venue->settings.results_seconds * TICKS_PER_SECOND);
    Rules rules;
    Arena arena;
    assert_true(control_to_rules(LAST(guest, ROUND_START)->round_start, &rules, &arena));
    assert_memory_equal(&rules, &venue->settings.rules, sizeof rules);
    assert_int_not_equal(guest_view(guest)->self.snake, 0);
    venue_destroy(venue);
}

TEST(nobody_has_to_watch_bots_finish_a_survival_round) {
    Venue *venue = venue_create("mode=survival seats=8 bots=8");
    Guest *guest = guest_join(venue, (Knock){0});
    do {
        venue_run(venue, 2);
    } while (guest_view(guest)->self.snake != 0);
    venue_run(venue, 5 * TICKS_PER_SECOND);
    assert_int_equal(venue->rounds_ended, 1);
    assert_true(venue->winner.standing.alive && venue->winner.info.is_bot);
    venue_destroy(venue);
}

TEST(an_idle_player_spectates_and_goes_only_when_the_place_is_needed) {
    Venue *venue = venue_create("");
    venue->settings.idle_seconds = 3;
    venue->settings.max_players = 2;
    venue_reconfigure(venue);
    Guest *idler = guest_join(venue, (Knock){0});
    Guest *player = guest_join(venue, (Knock){0});
    idler->steers = player->steers = true;
    player->turn = 500;
    venue_run(venue, 20 * TICKS_PER_SECOND);
    assert_false(LAST(player, ROLE)->role->spectating);
    assert_true(LAST(idler, ROLE)->role->spectating);
    assert_int_equal(LAST(idler, ROLE)->role->why, RS__ROLE__WHY__IDLE);
    assert_false(idler->closed);
    assert_false(guest_join(venue, (Knock){0})->closed);
    assert_dismissed(idler, IDLE);
    venue_destroy(venue);
}

TEST(a_spectator_who_wants_to_play_gets_the_next_free_seat) {
    Venue *venue = venue_create("seats=1");
    Guest *player = guest_join(venue, (Knock){0});
    Guest *hopeful = guest_join(venue, (Knock){.spectate = true});
    venue_run(venue, 2);
    guest_set_role(hopeful, false);
    venue_run(venue, 2);
    assert_int_equal(LAST(hopeful, ROLE)->role->why, RS__ROLE__WHY__NO_SEAT);
    guest_leave(player);
    venue_run(venue, 4);
    assert_false(LAST(hopeful, ROLE)->role->spectating);
    assert_int_equal(guest_view(hopeful)->self.player, guest_player(hopeful)->id);
    venue_destroy(venue);
}

static void expect_exact_resume(const char *rules) {
    Venue *first = venue_create_solo(rules);
    Guest *before = guest_join(first, (Knock){0});
    before->steers = true;
    before->turn = 600;
    venue_run(first, 200);
    size_t size = 0;
    uint8_t *saved = server_save_run(first->server, &size);
    assert_non_null(saved);

    Venue *second = venue_create_solo("");
    Error error;
    for (size_t cut = 0; cut < size; cut += 37) {
        assert_false(server_restore_run(second->server, saved, cut, &error));
    }
    assert_true(server_restore_run(second->server, saved, size, &error));
    venue_run(second, 30);
    Guest *after = guest_join(second, (Knock){0});
    after->steers = true;
    after->turn = before->turn;
    after->target = before->target;
    for (int tick = 0; tick < 300; tick++) {
        venue_run(first, 1);
        venue_run(second, 1);
        assert_int_equal(world_hash(second->world), world_hash(first->world));
    }
    free(saved);
    venue_destroy(first);
    venue_destroy(second);
}

TEST(a_saved_run_of_any_mode_goes_on_exactly_bots_and_all) {
    expect_exact_resume("mode=hunt bots=6");
    expect_exact_resume("mode=survival bots=6");
    expect_exact_resume("mode=waves bots=3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_steers_its_own_tick_and_then_holds),
        cmocka_unit_test(a_late_input_is_used_at_once_unless_a_newer_one_was),
        cmocka_unit_test(the_ticks_between_two_inputs_are_late_only_if_the_target_changed_in_them),
        cmocka_unit_test(a_tick_with_no_snapshot_waits_for_the_next_and_so_for_its_inputs),
        cmocka_unit_test(each_client_gets_thirty_snapshots_a_second_and_rooms_take_turns),
        cmocka_unit_test(a_large_room_is_spread_over_both_ticks),
        cmocka_unit_test(bots_fill_empty_seats_and_give_way_to_people),
        cmocka_unit_test(all_that_is_on_screen_is_sent_by_body_and_nothing_far_away),
        cmocka_unit_test(interest_reaches_across_the_seams_of_a_wrapping_arena),
        cmocka_unit_test(a_spectator_follows_a_living_snake_and_can_move_on),
        cmocka_unit_test(the_dead_are_told_why),
        cmocka_unit_test(a_round_ends_with_results_and_the_next_takes_up_new_rules),
        cmocka_unit_test(nobody_has_to_watch_bots_finish_a_survival_round),
        cmocka_unit_test(an_idle_player_spectates_and_goes_only_when_the_place_is_needed),
        cmocka_unit_test(a_spectator_who_wants_to_play_gets_the_next_free_seat),
        cmocka_unit_test(a_saved_run_of_any_mode_goes_on_exactly_bots_and_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
