#include <stdlib.h>

#include "client/app/draw/mesh.h"
#include "tests/draw/crowd.h"
#include "tests/draw/easel.h"
#include "tests/unit.h"

enum { WIDTH = 640, HEIGHT = 400, WALL_POINTS = 120 };

static const FieldOptions LIVELY = {0};
static const FieldOptions CALM = {.reduced_motion = true};

static Crowd *crowd;
static Easel easel;
static SDL_Surface *meadow;
static Point wall[WALL_POINTS];

static void lay_wall(Point (*curve)(float angle)) {
    for (int i = 0; i < WALL_POINTS; i++) {
        wall[i] = curve(FULL_TURN * (float)i / WALL_POINTS);
    }
}

static Point circle(float angle) {
    return point_polar(angle, 200);
}

/* An empty meadow but for one red pen of the player's, which closed a while ago. */
static int set_up(void **state) {
    (void)state;
    crowd = crowd_create(600);
    crowd_close_pens(crowd);
    Scene *scene = &crowd->scene;
    scene->own = NULL;
    scene->snake_count = scene->creature_count = scene->prop_count = scene->pen_count = 0;
    easel = easel_create(WIDTH, HEIGHT);
    easel_draw(&easel, scene, CALM, NULL);
    meadow = easel_photo(&easel);
    lay_wall(circle);
    crowd->pens[0] = (ScenePen){1,
                                &crowd->players[2],
                                true,
                                wall,
                                WALL_POINTS,
                                .size = 5,
                                .seconds_since_closed = 3,
                                .seconds_left = 3,
                                .presence = 1};
    scene->pen_count = 1;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    SDL_FreeSurface(meadow);
    easel_destroy(&easel);
    free(crowd);
    return 0;
}

#define PEN_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* How much redder than the meadow a place in the world is drawn. */
static int redness(FieldOptions options, float x, float y) {
    easel_draw(&easel, &crowd->scene, options, NULL);
    SDL_RenderFlush(easel.renderer);
    int column = WIDTH / 2 + (int)(0.4F * x), row = HEIGHT / 2 - (int)(0.4F * y);
    Color now = *picture_pixel(easel.surface, column, row);
    Color before = *picture_pixel(meadow, column, row);
    return (now.r - now.g) - (before.r - before.g);
}

static Point figure_of_eight(float angle) {
    return (Point){500 * sinf(angle), 200 * sinf(2 * angle)};
}

/* Its notch reaches past its centre. */
static Point horseshoe(float angle) {
    return point_polar(HALF_TURN + 2.4F * sinf(angle), 280 + 130 * cosf(angle));
}

static Point twice_round(float angle) {
    return point_polar(2 * angle, 270 + 130 * cosf(angle));
}

TEST(the_ground_takes_the_colour_wherever_the_rules_say_inside) {
    lay_wall(figure_of_eight);
    assert_true(redness(CALM, 400, 100) > 60 && redness(CALM, -400, -100) > 60);
    assert_true(redness(CALM, 0, 130) == 0 && redness(CALM, 560, 0) == 0);
    lay_wall(horseshoe);
    assert_true(redness(CALM, 0, 280) > 60 && redness(CALM, 0, -280) > 60);
    assert_true(redness(CALM, 0, 0) == 0 && redness(CALM, 280, 0) == 0);
    lay_wall(twice_round);
    assert_true(redness(CALM, 80, 80) > 60 && redness(CALM, 340, 0) > 60);
}

TEST(a_pen_shows_across_a_seam) {
    crowd->scene.wraps = true;
    crowd->scene.camera = (Point){3400, -2100};
    assert_true(redness(CALM, 120, 0) > 60);
}

TEST(the_colour_floods_in_from_the_head_unless_motion_is_reduced) {
    crowd->pens[0].seconds_since_closed = 0.2F;
    assert_true(redness(LIVELY, 170, 0) > 60 && redness(LIVELY, -170, 0) < 15);
    assert_true(redness(CALM, -170, 0) > 60);
}

TEST(a_rivals_pen_is_paler_and_so_is_one_about_to_open) {
    int own = redness(CALM, -120, 0);
    crowd->pens[0].is_own = false;
    assert_in_range(redness(CALM, -120, 0), 30, own * 3 / 4);
    crowd->pens[0].is_own = true;
    crowd->pens[0].seconds_left = 0.2F;
    assert_in_range(redness(CALM, -120, 0), 15, own * 3 / 4);
    crowd->pens[0].presence = 0;
    assert_int_equal(redness(CALM, -120, 0), 0);
}

static int pixels_of_closing(uint32_t size, bool is_own, FieldOptions options, double seconds) {
    crowd->pens[0].size = size;
    crowd->pens[0].is_own = is_own;
    crowd->scene.cues = &(Cue){CUE_PEN, is_own, .snake = 1, .amount = size};
    crowd->scene.cue_count = 0;
    easel_draw_after(&easel, &crowd->scene, options, seconds);
    SDL_Surface *without = easel_photo(&easel);
    crowd->scene.cue_count = 1;
    easel_draw_after(&easel, &crowd->scene, options, seconds);
    int count = easel_change(&easel, without).count;
    SDL_FreeSurface(without);
    crowd->scene.cue_count = 0;
    return count;
}

TEST(the_burst_grows_with_the_pen_and_is_soon_over) {
    int one = pixels_of_closing(1, true, LIVELY, 0.4);
    int three = pixels_of_closing(3, true, LIVELY, 0.4);
    int five = pixels_of_closing(5, true, LIVELY, 0.4);
    assert_true(one > 500 && three > 2 * one && five > three * 3 / 2);
    assert_true(pixels_of_closing(5, false, LIVELY, 0.4) < one / 4);
    assert_in_range(pixels_of_closing(5, true, CALM, 0.4), 500, five / 4);
    assert_int_equal(pixels_of_closing(5, true, LIVELY, 2), 0);
}

TEST(the_points_of_each_style_look_different) {
    crowd->scene.cue_count = 1;
    static Cue cue = {CUE_SCORE, true, .amount = 40};
    crowd->scene.cues = &cue;
    for (cue.style = STYLE_NONE; cue.style + 1 < STYLE_COUNT;) {
        easel_draw_after(&easel, &crowd->scene, CALM, 0.3);
        SDL_Surface *before = easel_photo(&easel);
        cue.style++;
        easel_draw_after(&easel, &crowd->scene, CALM, 0.3);
        assert_true(easel_change(&easel, before).count > 60);
        SDL_FreeSurface(before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PEN_TEST(the_ground_takes_the_colour_wherever_the_rules_say_inside),
        PEN_TEST(a_pen_shows_across_a_seam),
        PEN_TEST(the_colour_floods_in_from_the_head_unless_motion_is_reduced),
        PEN_TEST(a_rivals_pen_is_paler_and_so_is_one_about_to_open),
        PEN_TEST(the_burst_grows_with_the_pen_and_is_soon_over),
        PEN_TEST(the_points_of_each_style_look_different),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
