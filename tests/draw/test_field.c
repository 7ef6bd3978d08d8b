#include <stdlib.h>

#include "base/check.h"
#include "client/app/draw/mesh.h"
#include "client/app/draw/props.h"
#include "client/app/draw/sprites.h"
#include "tests/draw/crowd.h"
#include "tests/draw/easel.h"
#include "tests/unit.h"

enum { WIDTH = 640, HEIGHT = 400 };

static const FieldOptions LIVELY = {0};
static const FieldOptions CALM = {.reduced_motion = true};
static const SDL_Point WINDOWS[] = {{640, 400}, {960, 540}, {512, 384},
                                    {844, 390}, {390, 844}, {568, 320}};

static Crowd *empty_meadow(void) {
    Crowd *crowd = crowd_create(600);
    Scene *scene = &crowd->scene;
    scene->own = NULL;
    scene->snake_count = scene->creature_count = scene->prop_count = 0;
    return crowd;
}

/* What changes in the picture when one count of a scene goes from 0 to 1. */
static Change change_from_adding(Easel *easel, Scene *scene, uint32_t *count) {
    const FieldOptions options = {.reduced_motion = true, .hide_names = true};
    *count = 0;
    easel_draw(easel, scene, options, NULL);
    SDL_Surface *without = easel_photo(easel);
    *count = 1;
    easel_draw(easel, scene, options, NULL);
    Change change = easel_change(easel, without);
    SDL_FreeSurface(without);
    return change;
}

static Point clicked_offset(SDL_Point window, Point pixel) {
    return viewport_offset(viewport_fit(canvas_size_for(window.x, window.y)),
                           canvas_from_window(pixel, window.x, window.y));
}

TEST(the_field_fills_every_window_with_no_more_than_the_view) {
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        Point size = canvas_size_for(WINDOWS[i].x, WINDOWS[i].y);
        Viewport viewport = viewport_fit(size);
        assert_true(viewport.frame.w == size.x && viewport.frame.h == size.y);
        Point corner = viewport_offset(viewport, (Point){0, 0});
        assert_true(-corner.x < VIEW_WIDTH / 2.0 + 0.01 && corner.y < VIEW_HEIGHT / 2.0 + 0.01);
    }
    Point corner = clicked_offset((SDL_Point){1280, 800}, (Point){1280, 0});
    assert_near(corner.x, 800, 0.01);
    assert_near(corner.y, 500, 0.01);
}

TEST(a_click_on_a_thing_gives_its_place_in_any_window_and_at_any_display_scale) {
    Crowd *crowd = empty_meadow();
    crowd->scene.camera = (Point){100, -50};
    crowd->props[0] =
        (SceneProp){.position = {250, 100}, .radius = 40, .announced = true, .seconds_in_state = 1};
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        for (int density = 1; density <= 2; density++) {
            Easel easel = easel_for_window(WINDOWS[i], density);
            Point pixel = rect_center(
                change_from_adding(&easel, &crowd->scene, &crowd->scene.prop_count).box);
            Point offset = clicked_offset(WINDOWS[i], point_times(pixel, 1 / (float)density));
            assert_near(offset.x, 150, 5);
            assert_near(offset.y, 150, 5);
            easel_destroy(&easel);
        }
    }
    free(crowd);
}

TEST(a_mouse_is_at_least_14_points_long_in_every_window) {
    Crowd *crowd = empty_meadow();
    crowd->creatures[0] =
        (SceneCreature){.heading = HALF_TURN, .presence = 1, .seconds_in_state = 9};
    crowd->creatures[0].position = crowd->scene.camera;
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        Easel easel = easel_for_window(WINDOWS[i], 1);
        Change mouse = change_from_adding(&easel, &crowd->scene, &crowd->scene.creature_count);
        assert_true(mouse.box.w >= 14);
        easel_destroy(&easel);
    }
    free(crowd);
}

static Change change_from_creature(SDL_Point window, CreatureKind kind, Point offset) {
    Crowd *crowd = empty_meadow();
    Scene *scene = &crowd->scene;
    scene->own = crowd->snakes;
    crowd->creatures[0] =
        (SceneCreature){.kind = kind, .position = point_plus(scene->camera, offset), .presence = 1};
    Easel easel = easel_for_window(window, 1);
    easel_draw(&easel, scene, CALM, NULL);
    SDL_Surface *without = easel_photo(&easel);
    scene->creature_count = 1;
    easel_draw(&easel, scene, CALM, NULL);
    Change change = easel_change(&easel, without);
    SDL_FreeSurface(without);
    easel_destroy(&easel);
    free(crowd);
    return change;
}

TEST(a_phone_marks_what_is_near_and_hidden_but_nothing_beyond_the_view) {
    const SDL_Point upright = {390, 844}, sideways = {844, 390};
    Change prey = change_from_creature(upright, CREATURE_MOUSE, (Point){400, 0});
    assert_true(prey.count > 300 && prey.box.x > 340);
    assert_near(rect_center(prey.box).y, 422, 3);
    Change danger = change_from_creature(upright, CREATURE_WEASEL, (Point){-400, 0});
    assert_true(danger.count > 300 && rect_right(danger.box) < 50);
    assert_true(change_from_creature(sideways, CREATURE_MOUSE, (Point){0, 490}).count > 300);
    assert_int_equal(change_from_creature(sideways, CREATURE_MOUSE, (Point){0, 510}).count, 0);
}

TEST(a_deadly_sprite_matches_its_collision_circle) {
    enum { SIZE = 200 };
    static const Sprite DEADLY[] = {SPRITE_ROCK, SPRITE_ROCK_MOSSY, SPRITE_BUSH,
                                    SPRITE_BUSH_FLOWERING, SPRITE_MUSHROOM};
    for (size_t i = 0; i < COUNT_OF(DEADLY); i++) {
        SDL_Surface *picture = sprite_surface(DEADLY[i], SIZE);
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                Point offset = {(float)(2 * x + 1 - SIZE), (float)(2 * y + 1 - SIZE)};
                float radii = point_norm(offset) / (SIZE * PROP_SPRITE_FILL);
                bool is_solid = picture_pixel(picture, x, y)->a > 128;
                assert_true(is_solid ? radii < 1.08F : radii > 0.9F);
            }
        }
        SDL_FreeSurface(picture);
    }
}

/* Lays the first snake straight to the left of the origin. */
static void straighten(Crowd *crowd) {
    for (uint32_t i = 0; i < crowd->snakes[0].point_count; i++) {
        crowd->points[0][i] = (Point){-12 * (float)i, 0};
    }
    crowd->snakes[0].heading = 0;
    crowd->snakes[0].bulge_count = 0;
}

TEST(a_body_is_as_long_as_its_points_and_swells_where_it_swallowed) {
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    Crowd *crowd = empty_meadow();
    straighten(crowd);
    Change body = change_from_adding(&easel, &crowd->scene, &crowd->scene.snake_count);
    assert_near(body.box.x, 640 - 0.8 * 600, 4);
    assert_near(body.box.x + body.box.w, 640 + 0.8 * 15, 8);

    crowd->bulges[0] = 250;
    Change bulge = change_from_adding(&easel, &crowd->scene, &crowd->snakes[0].bulge_count);
    assert_near(rect_center(bulge.box).x, 640 - 0.8 * 250, 5);
    assert_true(bulge.box.h > 0.8 * 28);
    free(crowd);
    easel_destroy(&easel);
}

TEST(what_lies_beyond_a_seam_shows_as_if_it_were_near) {
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = empty_meadow();
    Scene *scene = &crowd->scene;
    scene->wraps = true;
    scene->arena_size = (Point){2000, 1250};
    uint32_t *counts[] = {&scene->snake_count, &scene->creature_count, &scene->prop_count};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        scene->camera = (Point){0, 0};
        Change near = change_from_adding(&easel, scene, counts[i]);
        scene->camera = (Point){-6000, 2500};
        Change far = change_from_adding(&easel, scene, counts[i]);
        assert_true(near.count > 20);
        assert_near(far.count, near.count, near.count / 5.0);
        assert_near(rect_center(far.box).x, rect_center(near.box).x, 2);
        assert_near(rect_center(far.box).y, rect_center(near.box).y, 2);
    }
    free(crowd);
    easel_destroy(&easel);
}

TEST(an_arena_smaller_than_the_view_repeats) {
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = empty_meadow();
    crowd->scene.wraps = true;
    crowd->scene.arena_size = (Point){1000, 1250};
    crowd->props[0] = (SceneProp){.position = {500, 0}, .radius = 50, .seconds_in_state = 9};
    Change rocks = change_from_adding(&easel, &crowd->scene, &crowd->scene.prop_count);
    assert_near(rocks.box.w, 0.4 * 1100, 12);
    free(crowd);
    easel_destroy(&easel);
}

TEST(night_is_dim_but_for_the_surroundings_of_the_head) {
    const SDL_Rect far = {20, 20, 60, 60};
    const SDL_Rect near = {WIDTH / 2 - 30, HEIGHT / 2 - 30, 60, 60};
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = empty_meadow();
    easel_draw(&easel, &crowd->scene, CALM, NULL);
    float far_by_day = easel_brightness(&easel, far);
    float near_by_day = easel_brightness(&easel, near);
    crowd->scene.round.night = 1;
    easel_draw(&easel, &crowd->scene, CALM, NULL);
    assert_true(easel_brightness(&easel, far) < 0.6F * far_by_day);
    assert_true(easel_brightness(&easel, near) > 0.8F * near_by_day);
    free(crowd);
    easel_destroy(&easel);
}

static int pixels_moved_by_time(FieldOptions options) {
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = crowd_create(300);
    crowd->scene.hunger = 0.1F;
    crowd->scene.round = (ViewRound){.wave = 2, .quota = 5, .combo = 2, .night = 1};
    crowd->scene.link.quality = LINK_WEAK;
    crowd->snakes[1].shielded = true;
    crowd->props[1].kind = PROP_JELLY;
    crowd->props[2].kind = PROP_GRASS;
    crowd->props[0].kind = PROP_BURROW;
    crowd->creatures[0].prize = crowd->creatures[1].penned = true;
    crowd->scene.burrow_dot_count = 1;
    crowd_close_pens(crowd);
    HudOptions hud = {.reduced_motion = options.reduced_motion};
    easel_draw(&easel, &crowd->scene, options, &hud);
    SDL_Surface *before = easel_photo(&easel);
    crowd->scene.seconds += 0.7;
    easel_draw(&easel, &crowd->scene, options, &hud);
    int moved = easel_change(&easel, before).count;
    SDL_FreeSurface(before);
    free(crowd);
    easel_destroy(&easel);
    return moved;
}

TEST(under_reduced_motion_only_the_game_itself_moves) {
    assert_true(pixels_moved_by_time(LIVELY) > 100);
    assert_int_equal(pixels_moved_by_time(CALM), 0);
}

TEST(every_kind_of_creature_and_prop_shows) {
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = empty_meadow();
    Scene *scene = &crowd->scene;
    for (CreatureKind kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        crowd->creatures[0].kind = kind;
        crowd->creatures[0].state = (CreatureState)(CREATURE_RUSH - kind % CREATURE_STATE_COUNT);
        assert_true(change_from_adding(&easel, scene, &scene->creature_count).count > 40);
    }
    for (PropKind kind = 0; kind < PROP_KIND_COUNT; kind++) {
        crowd->props[0].kind = kind;
        crowd->props[0].announced = false;
        assert_true(change_from_adding(&easel, scene, &scene->prop_count).count > 40);
    }
    assert_string_equal(death_cause_phrase((DeathCause)200), "Died");
    free(crowd);
    easel_destroy(&easel);
}

TEST(near_a_wall_the_frame_keeps_to_the_arena_and_within_the_snapshot) {
    Scene scene = {.arena_size = {3400, 2100}};
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        Point size = canvas_size_for(WINDOWS[i].x, WINDOWS[i].y);
        Point before = viewport_offset(viewport_fit(size), (Point){size.x, 0});
        const Point plain = before;
        for (int step = 0; step <= 1000; step++) {
            scene.camera = (Point){1.7F * (float)step, 1.05F * (float)step};
            Viewport viewport = viewport_for_scene(size, &scene, LIVELY);
            Point near = viewport_offset(viewport, (Point){size.x, 0});
            Point far = viewport_offset(viewport, (Point){0, size.y});
            assert_true(fmaxf(near.x, -far.x) < VIEW_WIDTH / 2.0 + 0.01);
            assert_true(fmaxf(near.y, -far.y) < VIEW_HEIGHT / 2.0 + 0.01);
            assert_true(near.x > 100 && near.y > 100);
            assert_true(point_norm(point_minus(near, before)) < 10);
            before = near;
        }
        assert_true(before.x < 0.6F * plain.x && before.y < 0.6F * plain.y);
        assert_true(viewport_for_scene(size, &scene, CALM).scale == viewport_fit(size).scale);
    }
}

TEST(a_click_near_a_wall_gives_the_place_that_is_shown_there) {
    Crowd *crowd = empty_meadow();
    Scene *scene = &crowd->scene;
    scene->camera = (Point){1620, -980};
    crowd->props[0] = (SceneProp){
        .position = {1500, -880}, .radius = 40, .announced = true, .seconds_in_state = 1};
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        SDL_Point window = WINDOWS[i];
        Easel easel = easel_for_window(window, 1);
        scene->prop_count = 0;
        easel_draw(&easel, scene, LIVELY, NULL);
        SDL_Surface *without = easel_photo(&easel);
        scene->prop_count = 1;
        easel_draw(&easel, scene, LIVELY, NULL);
        Point pixel = rect_center(easel_change(&easel, without).box);
        Point offset =
            viewport_offset(viewport_for_scene(canvas_size_for(window.x, window.y), scene, LIVELY),
                            canvas_from_window(pixel, window.x, window.y));
        assert_near(offset.x, -120, 5);
        assert_near(offset.y, 100, 5);
        SDL_FreeSurface(without);
        easel_destroy(&easel);
    }
    free(crowd);
}

TEST(on_a_phone_a_mouse_that_cannot_be_run_down_has_another_outline) {
    Crowd *crowd = empty_meadow();
    Easel easel = easel_for_window((SDL_Point){390, 844}, 1);
    float lengths[2];
    for (int swift = 0; swift < 2; swift++) {
        crowd->creatures[0] = (SceneCreature){.swiftness = swift ? 1.01F : 0.99F, .presence = 1};
        Rect box = change_from_adding(&easel, &crowd->scene, &crowd->scene.creature_count).box;
        lengths[swift] = box.w / box.h;
    }
    assert_true(lengths[1] > 1.2F * lengths[0]);
    easel_destroy(&easel);
    free(crowd);
}

TEST(every_screen_points_to_a_burrow_and_counts_it_down) {
    Crowd *crowd = empty_meadow();
    Scene *scene = &crowd->scene;
    crowd->rules = rules_of_edition(EDITION_NEWEST, MODE_HUNT);
    scene->own = crowd->snakes;
    Easel easel = easel_create(CANVAS_WIDTH, CANVAS_HEIGHT);
    for (int far = 0; far < 2; far++) {
        crowd->props[0] = (SceneProp){.kind = PROP_BURROW,
                                      .position = {far ? -1100 : -400, 0},
                                      .radius = 34,
                                      .announced = true,
                                      .seconds_in_state = 1.5F};
        scene->prop_count = 1;
        easel_draw(&easel, scene, CALM, NULL);
        SDL_Surface *before = easel_photo(&easel);
        crowd->props[0].seconds_in_state++;
        easel_draw(&easel, scene, CALM, NULL);
        Change second = easel_change(&easel, before);
        assert_true(second.count > 15);
        assert_near(rect_center(second.box).x, far ? 25 : 320, 50);
        SDL_FreeSurface(before);
    }
    crowd->rules.difficulty = DIFFICULTY_HARD;
    assert_near(burrow_seconds_left(&crowd->rules, crowd->props),
                5 / fixed_to_float(crowd->rules.pace_hard) - 2.5, 0.01);
    easel_destroy(&easel);
    free(crowd);
}

TEST(a_person_wears_a_tag_and_a_bot_does_not) {
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = empty_meadow();
    straighten(crowd);
    crowd->scene.snake_count = 1;
    crowd->snakes[0].is_own = false;
    const SDL_Rect above_head = {WIDTH / 2 - 25, HEIGHT / 2 - 21, 50, 8};
    crowd->players[0].is_bot = true;
    easel_draw(&easel, &crowd->scene, CALM, NULL);
    float of_bot = easel_brightness(&easel, above_head);
    crowd->players[0].is_bot = false;
    easel_draw(&easel, &crowd->scene, CALM, NULL);
    assert_true(easel_brightness(&easel, above_head) > 1.25F * of_bot);
    free(crowd);
    easel_destroy(&easel);
}

TEST(closing_in_on_a_wall_keeps_the_ground_that_is_painted) {
    Easel easel = easel_create(WIDTH, HEIGHT);
    Crowd *crowd = empty_meadow();
    Scene *scene = &crowd->scene;
    scene->wraps = false;
    scene->arena_size = (Point){6000, 6000};
    scene->camera = (Point){0, 0};
    Lens far = field_lens(easel.canvas, scene, LIVELY);
    scene->camera.x = 2990;
    Lens near = field_lens(easel.canvas, scene, LIVELY);
    assert_true(near.scale > 1.1F * far.scale);
    assert_near(near.ground_scale, far.scale, 0.0001);
    free(crowd);
    easel_destroy(&easel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_fills_every_window_with_no_more_than_the_view),
        cmocka_unit_test(a_mouse_is_at_least_14_points_long_in_every_window),
        cmocka_unit_test(a_phone_marks_what_is_near_and_hidden_but_nothing_beyond_the_view),
        cmocka_unit_test(a_click_on_a_thing_gives_its_place_in_any_window_and_at_any_display_scale),
        cmocka_unit_test(a_deadly_sprite_matches_its_collision_circle),
        cmocka_unit_test(a_body_is_as_long_as_its_points_and_swells_where_it_swallowed),
        cmocka_unit_test(what_lies_beyond_a_seam_shows_as_if_it_were_near),
        cmocka_unit_test(an_arena_smaller_than_the_view_repeats),
        cmocka_unit_test(night_is_dim_but_for_the_surroundings_of_the_head),
        cmocka_unit_test(under_reduced_motion_only_the_game_itself_moves),
        cmocka_unit_test(every_kind_of_creature_and_prop_shows),
        cmocka_unit_test(near_a_wall_the_frame_keeps_to_the_arena_and_within_the_snapshot),
        cmocka_unit_test(a_click_near_a_wall_gives_the_place_that_is_shown_there),
        cmocka_unit_test(on_a_phone_a_mouse_that_cannot_be_run_down_has_another_outline),
        cmocka_unit_test(every_screen_points_to_a_burrow_and_counts_it_down),
        cmocka_unit_test(a_person_wears_a_tag_and_a_bot_does_not),
        cmocka_unit_test(closing_in_on_a_wall_keeps_the_ground_that_is_painted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
