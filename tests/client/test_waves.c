#include "tests/client/puppet.h"

#define WAVES "mode=waves arena_width=2000 arena_height=1250 hunger_seconds=300"

TEST(the_camera_and_the_body_run_on_across_seams) {
    Puppet *puppet = puppet_playing(WAVES, 100);
    steering_set_target(client_steering(puppet->client), angle_from_degrees(FIXED(-140)));
    Point last = puppet_run(puppet, 2)->camera;
    for (uint32_t frame = 0; frame < 1200; frame++) {
        const Scene *scene = puppet_frame(puppet);
        assert_near(apart(scene->camera, last), 3, 0.2);
        assert_near(apart(scene->own->points[0], scene->camera), 0, 0.01);
        assert_near(apart(scene->own->points[scene->own->point_count - 1], scene->camera), 120, 1);
        last = scene->camera;
    }
    assert_true(last.x < -2000 && last.y < -1250);
    Point true_dot = arena_dot(&(Arena){FIXED(2000), FIXED(1250), true},
                               world_standing(puppet->world, 0).position);
    assert_near(apart(puppet->scene->camera_dot, true_dot), 0, 0.02);
    puppet_destroy(puppet);
}

TEST(a_mouse_is_chased_over_a_seam_and_bitten_there) {
    for (int start = 900; start <= 1020; start += 20) {
        Puppet *puppet = puppet_playing(WAVES, 200);
        float head = fixed_to_float(world_standing(puppet->world, 0).position.x);
        EntityId mouse = puppet_put_mouse(puppet, (float)start - head, 0, 80);
        float last = drawn_creature(puppet_run(puppet, 0.5), mouse)->position.x;
        assert_near(last, start, 0.3);
        while (puppet_count_cues(puppet, CUE_BITE) == 0) {
            float x = drawn_creature(puppet_frame(puppet), mouse)->position.x;
            assert_near(x - last, 1.5, 3.5);
            last = x;
        }
        assert_near(last, start + 60, 4);
        puppet_run(puppet, 1);
        assert_int_equal(world_standing(puppet->world, 0).meals, 1);
        assert_int_equal(puppet_count_cues(puppet, CUE_BITE_TAKEN_BACK), 0);
        puppet_destroy(puppet);
    }
}

TEST(jelly_is_cued_when_it_is_eaten_and_not_when_it_melts) {
    Puppet *puppet = puppet_playing(WAVES " jelly_seconds=2", 100);
    EntityId eaten = puppet_put_prop(puppet, PROP_JELLY, 200, 0);
    puppet_put_prop(puppet, PROP_JELLY, 200, 200);
    Cue cue = puppet_run_until(puppet, CUE_JELLY);
    assert_true(cue.is_own && cue.entity == eaten);
    assert_int_equal(puppet_run(puppet, 2)->prop_count, 0);
    assert_int_equal(puppet_count_cues(puppet, CUE_JELLY), 1);
    assert_int_equal(puppet->scene->round.combo, 2);
    puppet_destroy(puppet);
}

TEST(a_new_wave_is_cued_and_goes_into_the_feed) {
    Puppet *puppet = puppet_playing(WAVES " wave_quota=1", 100);
    puppet_put_mouse(puppet, 200, 0, 50);
    assert_int_equal(puppet_run_until(puppet, CUE_WAVE).amount, 2);
    const Scene *scene = puppet->scene;
    assert_true(scene->feed_count == 1 && scene->feed[0].type == FEED_WAVE);
    assert_true(scene->feed[0].wave == 2 && scene->round.night);
    puppet_destroy(puppet);
}

/* A weasel stalks, signals from tick 120, and at tick 180 has 50 units off the tail. */
static void stage_a_weasel_attack(Snapshot *snapshot) {
    static ViewCreature weasel = {.id = 900, .position = {FIXED(400), FIXED(200)}};
    static ViewSnake own;
    View *view = &snapshot->view;
    weasel.kind = CREATURE_WEASEL;
    weasel.state = view->tick < 120 ? CREATURE_STALK : CREATURE_SIGNAL;
    own = view->snakes[0];
    own.length -= view->tick < 180 ? 0 : FIXED(50);
    view->creatures = &weasel;
    view->creature_count = 1;
    view->snakes = &own;
}

TEST(weasels_are_heard_to_signal_and_to_bite_the_tail) {
    Puppet *puppet = puppet_playing(WAVES " start_length=300", 100);
    puppet->tamper = stage_a_weasel_attack;
    assert_int_equal(puppet_run_until(puppet, CUE_WEASEL_SIGNAL).entity, 900);
    Cue bite = puppet_run_until(puppet, CUE_TAIL_BITTEN);
    assert_true(bite.is_own);
    assert_near(bite.position.x, 3 * 180 - 250, 25);
    assert_near(puppet_run(puppet, 0.2)->own->body_length, 250, 0.5);
    assert_int_equal(puppet_count_cues(puppet, CUE_WEASEL_SIGNAL), 1);
    assert_int_equal(puppet_count_cues(puppet, CUE_TAIL_BITTEN), 1);
    puppet_destroy(puppet);
}

static void add_kinds_of_a_newer_server(Snapshot *snapshot) {
    static const ViewCreature creatures[] = {
        {.id = 900, .position = {FIXED(400), FIXED(200)}, .kind = CREATURE_KIND_COUNT},
        {.id = 901, .position = {FIXED(400), FIXED(250)}, .state = CREATURE_STATE_COUNT}};
    static const ViewProp props[] = {
        {.id = 902, .position = {FIXED(400), FIXED(300)}, .kind = PROP_KIND_COUNT},
        {.id = 903, .position = {FIXED(400), FIXED(350)}, .kind = PROP_BUSH}};
    View *view = &snapshot->view;
    view->creatures = creatures;
    view->props = props;
    view->creature_count = view->prop_count = 2;
}

TEST(a_kind_from_a_newer_server_is_left_out_and_the_rest_is_shown) {
    Puppet *puppet = puppet_playing(WAVES, 100);
    puppet->tamper = add_kinds_of_a_newer_server;
    const Scene *scene = puppet_run(puppet, 1);
    const View *view = &client_newest_snapshot(puppet->client)->view;
    assert_true(view->creature_count == 2 && view->prop_count == 2);
    assert_true(scene->creature_count == 1 && scene->creatures[0].id == 901);
    assert_int_equal(scene->creatures[0].state, CREATURE_WALK);
    assert_true(scene->prop_count == 1 && scene->props[0].id == 903);
    assert_int_equal(client_counters(puppet->client).decode_errors, 0);
    puppet_destroy(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_and_the_body_run_on_across_seams),
        cmocka_unit_test(a_mouse_is_chased_over_a_seam_and_bitten_there),
        cmocka_unit_test(jelly_is_cued_when_it_is_eaten_and_not_when_it_melts),
        cmocka_unit_test(a_new_wave_is_cued_and_goes_into_the_feed),
        cmocka_unit_test(weasels_are_heard_to_signal_and_to_bite_the_tail),
        cmocka_unit_test(a_kind_from_a_newer_server_is_left_out_and_the_rest_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
