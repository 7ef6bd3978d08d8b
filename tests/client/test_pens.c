/* What a player sees of pens, at a round trip of 200 ms. */
#include "tests/client/puppet.h"

#define PENS "pen_points_max=6 style_seconds=0.5 start_length=900 meal_fit=0 "

static EntityId put_still_mouse(Puppet *puppet, float x, float y) {
    Error error;
    Vec head = world_standing(puppet->world, 0).position;
    Arena arena = rules_arena(world_rules(puppet->world));
    CreatureDef def = creature_def(CREATURE_MOUSE, vec_moved(&arena, head, (Point){x, y}));
    def.traits = (Traits){FIXED(45), FIXED(2), 0, FIXED(1), FIXED(1), FIXED(1000)};
    return world_place_creature(puppet->world, &def, &error);
}

/* Three left turns make a square of about 200 units, which starts ahead of the true head. */
static void draw_square(Puppet *puppet) {
    for (int side = 1; side < 4; side++) {
        steering_set_target(client_steering(puppet->client), (Angle)(side * ANGLE_QUARTER));
        puppet_run(puppet, side < 3 ? 1 : 0.5);
    }
}

static void expect_pen_before_the_server_knows(Puppet *puppet) {
    EntityId mouse = put_still_mouse(puppet, -20, 100);
    put_still_mouse(puppet, 20, 140);
    EntityId outside = put_still_mouse(puppet, 200, 100);
    draw_square(puppet);
    Cue closed = puppet_run_until(puppet, CUE_PEN);
    const Scene *scene = puppet->scene;
    assert_true(closed.is_own && closed.amount == 2);
    assert_int_equal(world_standing(puppet->world, 0).feats.pens, 0);
    assert_true(scene->pen_count == 1 && scene->pens[0].is_own && scene->pens[0].size == 2);
    assert_true(apart(scene->pens[0].points[0], scene->own->points[0]) < 4);
    assert_true(apart(scene->pens[0].centre, drawn_creature(scene, mouse)->position) < 30);
    assert_true(drawn_creature(scene, mouse)->penned && !drawn_creature(scene, outside)->penned);

    /* The server's word changes nothing that is seen, and the tail then opens it. */
    for (int frame = 0; frame < 50; frame++) {
        scene = puppet_frame(puppet);
        assert_true(scene->pen_count == 1 && scene->pens[0].presence == 1);
        assert_true(drawn_creature(scene, mouse)->penned);
    }
    assert_int_equal(world_standing(puppet->world, 0).feats.pens, 1);
    scene = puppet_run(puppet, 1.5);
    assert_int_equal(scene->pen_count, 0);
    assert_true(!drawn_creature(scene, mouse)->penned && drawn_creature(scene, mouse)->spent);
    assert_int_equal(puppet_count_cues(puppet, CUE_PEN), 1);
    puppet_destroy(puppet);
}

TEST(a_pen_is_shown_as_the_drawn_head_closes_it_and_only_once) {
    expect_pen_before_the_server_knows(puppet_playing(PENS, 200));
}

TEST(a_pen_across_a_seam_is_drawn_in_one_piece) {
    Puppet *puppet = puppet_playing(PENS "mode=waves arena_width=2000 arena_height=2000", 200);
    while (world_standing(puppet->world, 0).position.x < FIXED(990)) {
        puppet_frame(puppet);
    }
    expect_pen_before_the_server_knows(puppet);
}

static void hide_pens(Snapshot *snapshot) {
    snapshot->view.pen_count = 0;
}

TEST(a_pen_that_the_server_does_not_bear_out_fades) {
    Puppet *puppet = puppet_playing(PENS, 200);
    puppet->tamper = hide_pens;
    put_still_mouse(puppet, -20, 100);
    draw_square(puppet);
    puppet_run_until(puppet, CUE_PEN);
    assert_int_equal(puppet_run(puppet, 0.9)->pen_count, 0);
    puppet_destroy(puppet);
}

TEST(a_bite_in_a_pen_is_heard_with_the_style_and_points_that_the_server_then_gives) {
    Puppet *puppet = puppet_playing(PENS "start_length=1400", 200);
    put_still_mouse(puppet, -20, 100);
    draw_square(puppet);
    puppet_run_until(puppet, CUE_PEN);
    Bot bot = bot_make(BOT_CHASER, BOT_SKILL_MAX, 1);
    client_set_autopilot(puppet->client, &bot);
    Cue bite = puppet_run_until(puppet, CUE_BITE);
    Cue score = puppet_run_until(puppet, CUE_SCORE);
    assert_true(bite.style == STYLE_PEN && bite.amount == 20);
    assert_true(score.style == STYLE_PEN && score.amount == 20);
    puppet_destroy(puppet);
}

TEST(a_pen_counts_down_to_when_the_drawn_tail_opens_it) {
    Puppet *puppet = puppet_playing(PENS "start_length=1200", 200);
    put_still_mouse(puppet, -20, 100);
    draw_square(puppet);
    puppet_run_until(puppet, CUE_PEN);
    const Scene *scene = puppet->scene;
    double opens_at = scene->seconds + scene->pens[0].seconds_left;
    assert_true(scene->pens[0].seconds_left > 2);
    while (scene->pens[0].seconds_left > 0) {
        assert_near(scene->seconds + scene->pens[0].seconds_left, opens_at, 0.1);
        scene = puppet_frame(puppet);
    }
    assert_near(scene->seconds, opens_at, 0.1);
    assert_true(apart(scene->own->points[scene->own->point_count - 1], scene->pens[0].points[0]) <
                45);
    puppet_destroy(puppet);
}

TEST(a_burrow_beyond_the_screen_is_heard_and_timed) {
    Puppet *puppet = puppet_playing(PENS "nest_mice=8 arena_width=4000 arena_height=4000", 200);
    Vec site = vec_add(world_standing(puppet->world, 0).position, (Vec){0, FIXED(900)});
    assert_true(world_place_prop(puppet->world, &(PropDef){.kind = PROP_BURROW, .position = site},
                                 &(Error){0}));
    assert_int_equal(puppet_run_until(puppet, CUE_PROP_ANNOUNCED).kind, PROP_BURROW);
    assert_near(puppet_run(puppet, 1)->props[0].seconds_in_state, 1, 0.1);
    puppet_destroy(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pen_is_shown_as_the_drawn_head_closes_it_and_only_once),
        cmocka_unit_test(a_pen_across_a_seam_is_drawn_in_one_piece),
        cmocka_unit_test(a_pen_that_the_server_does_not_bear_out_fades),
        cmocka_unit_test(
            a_bite_in_a_pen_is_heard_with_the_style_and_points_that_the_server_then_gives),
        cmocka_unit_test(a_pen_counts_down_to_when_the_drawn_tail_opens_it),
        cmocka_unit_test(a_burrow_beyond_the_screen_is_heard_and_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
