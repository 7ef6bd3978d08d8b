#include "tests/client/puppet.h"

#define STEP 3.0F

static Point head_of(const Scene *scene) {
    return scene->own->points[0];
}

static float drawn_length(const SceneSnake *snake) {
    float length = 0;
    for (uint32_t i = 1; i < snake->point_count; i++) {
        length += apart(snake->points[i - 1], snake->points[i]);
    }
    return length;
}

TEST(steering_shows_on_the_very_next_frame_at_any_rate_and_lag) {
    const uint32_t rates[] = {30, 60, 144, 360};
    for (uint32_t trial = 0; trial < 24; trial++) {
        Puppet *puppet = puppet_playing("", trial % 3 * 150);
        puppet->frames_per_second = rates[trial % 4];
        puppet_run(puppet, 1); /* for the lead to follow the new rate */
        assert_near(puppet_run(puppet, 0.2 + trial * 0.003)->own->heading, 0, 0);
        steering_key(client_steering(puppet->client), STEER_UP, true, puppet->now);
        float full_turn = 4.19F / (float)puppet->frames_per_second;
        assert_true(puppet_frame(puppet)->own->heading > 0.9F * full_turn);
        puppet_destroy(puppet);
    }
}

TEST(the_head_keeps_its_pace_and_the_body_its_length_through_turns) {
    Puppet *puppet = puppet_playing("", 100);
    puppet->frames_per_second = 144;
    Point last = head_of(puppet_run(puppet, 2));
    for (uint32_t frame = 0; frame < 600; frame++) {
        SteerKey key = frame / 70 % 2 == 0 ? STEER_TURN_LEFT : STEER_TURN_RIGHT;
        steering_key(client_steering(puppet->client), key, frame % 70 < 50, puppet->now);
        const Scene *scene = puppet_frame(puppet);
        assert_near(apart(head_of(scene), last), 180 / 144.0, 0.08);
        assert_near(apart(head_of(scene), scene->camera), 0, 0.01);
        assert_near(drawn_length(scene->own), 120, 1);
        last = head_of(scene);
    }
    puppet_destroy(puppet);
}

TEST(a_clock_that_stands_still_pauses_the_scene) {
    Puppet *puppet = puppet_playing("", 0);
    Scene before = *puppet->scene;
    Point head = head_of(&before);
    for (int frame = 0; frame < 1000; frame++) {
        client_update(puppet->client, puppet->now);
        const Scene *scene = client_scene(puppet->client);
        assert_true(scene->seconds == before.seconds && apart(head_of(scene), head) == 0);
    }
    assert_near(apart(head_of(puppet_frame(puppet)), head), STEP, 0.3);
    assert_int_equal(puppet->scene->link.quality, LINK_GOOD);
    puppet_destroy(puppet);
}

TEST(a_bite_is_shown_as_the_head_meets_the_mouse_and_before_the_server_knows) {
    Puppet *puppet = puppet_playing("", 200);
    EntityId mouse = puppet_put_mouse(puppet, 400, 0, 80);
    Cue bite = puppet_run_until(puppet, CUE_BITE);
    Instant shown = puppet->scene->time;
    assert_true(bite.is_own && bite.entity == mouse);
    assert_near(apart(bite.position, head_of(puppet->scene)), 19, 1);
    while (world_standing(puppet->world, 0).meals == 0) {
        puppet_frame(puppet);
    }
    assert_true(instant_since(puppet->scene->time, shown) > 6);
    assert_near(instant_since_tick(shown, world_tick(puppet->world)), 0, 1.5);
    assert_true(puppet_run_until(puppet, CUE_SCORE).amount > 0);
    assert_null(drawn_creature(puppet_run(puppet, 0.5), mouse));
    assert_int_equal(puppet_count_cues(puppet, CUE_STARTLE), 1);
    assert_int_equal(puppet_count_cues(puppet, CUE_BITE), 1);
    assert_int_equal(puppet_count_cues(puppet, CUE_BITE_TAKEN_BACK), 0);
    assert_int_equal(client_counters(puppet->client).meals, 1);
    puppet_destroy(puppet);
}

TEST(a_bulge_stays_where_it_was_eaten_until_the_tail_passes) {
    Puppet *puppet = puppet_playing("", 100);
    puppet_put_mouse(puppet, 300, 0, 80);
    puppet_run_until(puppet, CUE_BITE);
    float eaten_at = head_of(puppet->scene).x;
    const Scene *scene = puppet_run(puppet, 0.6);
    assert_int_equal(scene->own->bulge_count, 1);
    assert_near(head_of(scene).x - scene->own->bulges[0], eaten_at, 0.5);
    assert_near(scene->own->seconds_since_meal, 0.6, 0.02);
    assert_int_equal(puppet_run(puppet, 0.6)->own->bulge_count, 0);
    assert_near(drawn_length(puppet->scene->own), 180, 1);
    puppet_destroy(puppet);
}

static void show_a_mouse_that_is_not_there(Snapshot *snapshot) {
    static ViewCreature mouse = {.id = 900, .position = {FIXED(600), 0}, .state = CREATURE_DAZED};
    snapshot->view.creatures = &mouse;
    snapshot->view.creature_count = 1;
}

TEST(a_bite_that_the_server_denies_is_taken_back_gently) {
    Puppet *puppet = puppet_playing("", 100);
    puppet->tamper = show_a_mouse_that_is_not_there;
    puppet_run_until(puppet, CUE_BITE);
    assert_null(drawn_creature(puppet_run(puppet, 0.12), 900));
    assert_true(puppet_run_until(puppet, CUE_BITE_TAKEN_BACK).is_own);
    assert_int_equal(puppet->scene->own->bulge_count, 0);
    assert_true(drawn_creature(puppet_frame(puppet), 900)->presence < 0.3F);
    assert_near(drawn_creature(puppet_run(puppet, 0.3), 900)->presence, 1, 0);
    puppet_destroy(puppet);
}

static void show_a_mouse_under_a_shield(Snapshot *snapshot) {
    static ViewSnake shielded;
    shielded = snapshot->view.snakes[0];
    shielded.shielded = true;
    snapshot->view.snakes = &shielded;
    show_a_mouse_that_is_not_there(snapshot);
}

TEST(a_shielded_head_runs_over_a_mouse_without_biting) {
    Puppet *puppet = puppet_playing("", 100);
    puppet->tamper = show_a_mouse_under_a_shield;
    const Scene *scene = puppet_run(puppet, 3);
    assert_true(scene->own->shielded);
    assert_true(head_of(scene).x > drawn_creature(scene, 900)->position.x + 50);
    assert_int_equal(puppet_count_cues(puppet, CUE_BITE), 0);
    puppet_destroy(puppet);
}

TEST(a_rivals_bite_is_cued_once) {
    Puppet *puppet = puppet_playing("", 100);
    puppet_put_rival(puppet, 0, 490, 0, 120);
    EntityId mouse = puppet_put_mouse(puppet, 200, 490, 60);
    Cue bite = puppet_run_until(puppet, CUE_BITE);
    assert_true(!bite.is_own && bite.entity == mouse);
    assert_int_equal(drawn_rival(puppet_run(puppet, 0.5))->bulge_count, 1);
    assert_int_equal(puppet_count_cues(puppet, CUE_BITE), 1);
    puppet_destroy(puppet);
}

TEST(a_rival_passes_from_the_past_to_the_heads_time_with_no_jump) {
    Puppet *puppet = puppet_playing("", 200);
    puppet_put_rival(puppet, 1300, 60, 180, 300);
    Point start = point_from_vec(world_standing(puppet->world, 1).position);
    Tick placed = world_tick(puppet->world);
    Point last = drawn_rival(puppet_run(puppet, 0.5))->points[0];
    for (uint32_t frame = 0; frame < 360; frame++) {
        const Scene *scene = puppet_frame(puppet);
        Point head = drawn_rival(scene)->points[0];
        assert_near(apart(head, last), 1.15 * STEP, 0.65 * STEP);
        assert_near(drawn_length(drawn_rival(scene)), 300, 1);
        float behind = head.x - (start.x - STEP * instant_since_tick(scene->time, placed));
        if (apart(head, head_of(scene)) < 150) {
            assert_near(behind, 0, 0.6);
        } else if (apart(head, head_of(scene)) > 700) {
            assert_true(behind > 12 * STEP);
        }
        last = head;
    }
    puppet_destroy(puppet);
}

static void shift_the_head(Snapshot *snapshot) {
    snapshot->view.self.head.position.y += FIXED(20);
}

TEST(a_correction_is_smoothed_on_screen_only) {
    Puppet *puppet = puppet_playing("", 100);
    puppet->tamper = shift_the_head;
    while (client_predicted_head(puppet->client).pose.position.y == 0) {
        puppet_frame(puppet);
    }
    assert_int_equal(client_predicted_head(puppet->client).pose.position.y, FIXED(20));
    assert_near(head_of(puppet->scene).y, 5, 4);
    assert_near(head_of(puppet_run(puppet, 0.4)).y, 20, 0.1);
    puppet_destroy(puppet);
}

TEST(things_move_on_through_a_short_gap_and_stop_in_a_long_one) {
    Puppet *puppet = puppet_playing("", 40);
    puppet_put_rival(puppet, 0, 900, 0, 120);
    float start = drawn_rival(puppet_run(puppet, 0.5))->points[0].x;
    puppet->mute = true;
    assert_near(drawn_rival(puppet_run(puppet, 0.2))->points[0].x - start, 37, 3);
    assert_int_equal(puppet->scene->link.quality, LINK_GOOD);
    assert_true(drawn_rival(puppet_run(puppet, 1.5))->points[0].x - start < 70);
    assert_int_equal(puppet->scene->link.quality, LINK_WEAK);
    puppet->mute = false;
    assert_near(drawn_rival(puppet_run(puppet, 1.3))->points[0].x - start, 540, 15);
    puppet_destroy(puppet);
}

TEST(a_head_stops_at_a_rock_and_its_last_seconds_can_be_seen_again) {
    Puppet *puppet = puppet_playing("", 200);
    puppet_put_prop(puppet, PROP_ROCK, 800, 0);
    const SceneProp rock = puppet_run(puppet, 0.5)->props[0];
    assert_null(client_death_scene(puppet->client, 1));
    while (puppet_frame(puppet)->own != NULL) {
        assert_true(apart(head_of(puppet->scene), rock.position) > rock.radius + 2);
    }
    const Scene *scene = puppet_run(puppet, 0.5);
    assert_int_equal(scene->death.cause, DEATH_ROCK);
    assert_near(scene->death.contact.x, rock.position.x - rock.radius, 1);
    assert_int_equal(puppet_count_cues(puppet, CUE_DEATH), 1);
    assert_string_equal(scene->feed[scene->feed_count - 1].player.name, "Ada");
    float end = head_of(client_death_scene(puppet->client, 0)).x;
    assert_near(end, rock.position.x - rock.radius - 7, 4);
    assert_near(end - head_of(client_death_scene(puppet->client, DEATH_REPLAY_SECONDS)).x, 510, 40);
    puppet_destroy(puppet);
}

static void show_kinds_of_a_later_release(Snapshot *snapshot) {
    static const ViewCreature CREATURES[] = {{.id = 901, .kind = 200}, {.id = 902, .state = 200}};
    static const ViewProp PROPS[] = {{.id = 903, .kind = 200}, {.id = 904, .kind = PROP_GRASS}};
    snapshot->view.creatures = CREATURES;
    snapshot->view.props = PROPS;
    snapshot->view.creature_count = snapshot->view.prop_count = 2;
}

TEST(unknown_kinds_are_not_drawn) {
    Puppet *puppet = puppet_playing("", 0);
    puppet->tamper = show_kinds_of_a_later_release;
    const Scene *scene = puppet_run(puppet, 0.5);
    assert_true(scene->creature_count == 1 && scene->creatures[0].id == 902);
    assert_true(scene->creatures[0].state < CREATURE_STATE_COUNT);
    assert_true(scene->prop_count == 1 && scene->props[0].id == 904);
    assert_int_equal(client_counters(puppet->client).decode_errors, 0);
    puppet_destroy(puppet);
}

TEST(under_another_motion_revision_the_own_snake_is_interpolated_and_still_steers) {
    Puppet *puppet = puppet_create("", (ClientDef){0});
    puppet->motion_revision = MOTION_REVISION + 1;
    const Scene *scene = puppet_run(puppet, 1);
    assert_true(head_of(scene).x < fixed_to_float(world_standing(puppet->world, 0).position.x));
    steering_set_target(client_steering(puppet->client), ANGLE_QUARTER);
    assert_near(puppet_frame(puppet)->own->heading, 0, 0);
    assert_near(puppet_run(puppet, 1)->own->heading, 1.571, 0.01);
    puppet_destroy(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steering_shows_on_the_very_next_frame_at_any_rate_and_lag),
        cmocka_unit_test(the_head_keeps_its_pace_and_the_body_its_length_through_turns),
        cmocka_unit_test(a_clock_that_stands_still_pauses_the_scene),
        cmocka_unit_test(a_bite_is_shown_as_the_head_meets_the_mouse_and_before_the_server_knows),
        cmocka_unit_test(a_bulge_stays_where_it_was_eaten_until_the_tail_passes),
        cmocka_unit_test(a_bite_that_the_server_denies_is_taken_back_gently),
        cmocka_unit_test(a_shielded_head_runs_over_a_mouse_without_biting),
        cmocka_unit_test(a_rivals_bite_is_cued_once),
        cmocka_unit_test(a_rival_passes_from_the_past_to_the_heads_time_with_no_jump),
        cmocka_unit_test(a_correction_is_smoothed_on_screen_only),
        cmocka_unit_test(things_move_on_through_a_short_gap_and_stop_in_a_long_one),
        cmocka_unit_test(a_head_stops_at_a_rock_and_its_last_seconds_can_be_seen_again),
        cmocka_unit_test(unknown_kinds_are_not_drawn),
        cmocka_unit_test(
            under_another_motion_revision_the_own_snake_is_interpolated_and_still_steers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
