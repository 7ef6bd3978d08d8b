/* From SDL's events to the server's snake. */
#include "tests/app/hands.h"

static const Point CENTER = {CANVAS_WIDTH / 2.0F, CANVAS_HEIGHT / 2.0F};

/* A slow snake with nothing to hit. Nobody is at the window, so it never pauses by itself. */
static void enter_open_field(void) {
    rig_start("--screenshot never.png --after 86400");
    SoloDef def = {.rules = solo_rules(MODE_HUNT, DIFFICULTY_NORMAL, 0),
                   .seed = 1,
                   .client = {.identity = app->profile.identity}};
    def.rules.arena_width = def.rules.arena_height = FIXED(20000);
    def.rules.obstacle_cover_percent = 0;
    def.rules.snake_speed = FIXED(40);
    assert_true(play_start_solo_from(&app->play, &def, (RunSummary){0}, &(Error){0}));
    stack_push(&app->stack, &MATCH_SCREEN);
    rig_until(app->play.scene && app->play.scene->own);
    tap_key(SDL_SCANCODE_RIGHT);
    rig_pass(1);
}

#define assert_heads(degrees) (rig_pass(1), assert_near(rig_server_angle(), degrees, 0.5))

static void assert_goes_straight(void) {
    rig_pass(1);
    double before = rig_server_angle();
    assert_heads(before);
}

static Point destination_from_head(void) {
    assert_true(app->play.scene->has_destination);
    return point_minus(app->play.scene->destination, app->play.scene->camera);
}

TEST(a_key_changes_the_very_next_frame) {
    enter_open_field();
    send_key(SDL_SCANCODE_W, true);
    rig_frames(1);
    assert_near(app->play.scene->own->gaze, HALF_TURN / 2, 0.01);
    assert_true(app->play.scene->own->heading > 0.01F);
    assert_heads(90);
}

TEST(keys_go_by_their_place_and_not_their_letter) {
    enter_open_field();
    SDL_Keysym french = {.scancode = SDL_SCANCODE_W, .sym = SDLK_z};
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = french}});
    assert_heads(90);
}

TEST(letting_go_of_two_keys_a_moment_apart_keeps_the_diagonal) {
    enter_open_field();
    send_key(SDL_SCANCODE_UP, true);
    send_key(SDL_SCANCODE_LEFT, true);
    assert_heads(135);
    send_key(SDL_SCANCODE_UP, false);
    rig_frames(3);
    send_key(SDL_SCANCODE_LEFT, false);
    assert_heads(135);
}

TEST(a_direction_is_held_while_either_of_its_keys_is) {
    enter_open_field();
    send_key(SDL_SCANCODE_UP, true);
    send_key(SDL_SCANCODE_W, true);
    send_key(SDL_SCANCODE_D, true);
    send_key(SDL_SCANCODE_UP, false);
    assert_heads(45);
    send_key(SDL_SCANCODE_W, false);
    assert_heads(0);
}

TEST(losing_focus_releases_a_held_key) {
    enter_open_field();
    send_key(SDL_SCANCODE_Q, true);
    rig_pass(0.5F);
    assert_true(rig_server_angle() > 60);
    send_window_event(SDL_WINDOWEVENT_FOCUS_LOST);
    assert_goes_straight();
}

TEST(losing_focus_releases_a_drag) {
    enter_open_field();
    send_mouse(SDL_MOUSEBUTTONDOWN, (Point){1100, CENTER.y});
    send_mouse(SDL_MOUSEMOTION, (Point){CENTER.x, 100});
    assert_heads(90);
    send_window_event(SDL_WINDOWEVENT_FOCUS_LOST);
    send_mouse(SDL_MOUSEMOTION, (Point){CENTER.x, 700});
    rig_pass(1);
    assert_near(rig_server_angle(), 90, 3);
}

TEST(a_key_let_go_in_the_menu_is_not_held_afterward) {
    enter_open_field();
    send_key(SDL_SCANCODE_Q, true);
    open_match_menu(DEVICE_KEYBOARD);
    send_key(SDL_SCANCODE_Q, false);
    choose(DEVICE_KEYBOARD, "Resume");
    rig_pass(1);
    assert_goes_straight();
}

/* Straight above the head by a quarter of the window's height, and `right` of its width. */
static Point click_in_window(int width, int height, float right) {
    rig_resize(width, height);
    SDL_MouseButtonEvent click = {.type = SDL_MOUSEBUTTONDOWN,
                                  .button = SDL_BUTTON_LEFT,
                                  .x = (Sint32)((0.5F + right) * (float)width),
                                  .y = height / 4};
    SDL_PushEvent(&(SDL_Event){.button = click});
    click.type = SDL_MOUSEBUTTONUP;
    SDL_PushEvent(&(SDL_Event){.button = click});
    rig_frames(1);
    return destination_from_head();
}

TEST(a_click_maps_to_the_same_world_point_after_a_resize) {
    enter_open_field();
    const int widths[] = {320, 800, 1280};
    for (size_t i = 0; i < 3; i++) {
        Point offset = click_in_window(widths[i], widths[i] * 5 / 8, 0.25F);
        assert_near(offset.x, VIEW_WIDTH * 0.25, 2);
        assert_near(offset.y, VIEW_HEIGHT * 0.25, 2);
    }
}

TEST(a_click_lands_under_the_pointer_in_any_shape_of_window) {
    enter_open_field();
    const int sizes[][2] = {{400, 400}, {800, 200}, {480, 272}};
    for (size_t i = 0; i < 3; i++) {
        Point offset = click_in_window(sizes[i][0], sizes[i][1], 0.125F);
        Rect canvas = canvas_bounds(app->window.canvas);
        float scale = viewport_fit((Point){canvas.w, canvas.h}).scale;
        assert_near(offset.x * scale, canvas.w / 8, 2);
        assert_near(offset.y * scale, canvas.h / 4, 2);
    }
}

/* On a HiDPI display the renderer has more pixels than the window, whose events are in points. */
TEST(a_click_maps_to_the_same_world_point_after_a_change_of_display_scale) {
    enter_open_field();
    Point before = click_in_window(320, 200, 0.25F);
    float density = canvas_pixels_per_unit(app->window.canvas);
    SDL_Renderer *renderer = app->window.renderer;
    SDL_SetRenderTarget(renderer, SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                                    SDL_TEXTUREACCESS_TARGET, 640, 400));
    Point after = click_in_window(320, 200, 0.25F);
    assert_near(canvas_pixels_per_unit(app->window.canvas), 2 * density, 0.001);
    assert_near(point_norm(point_minus(after, before)), 0, 2);
    SDL_SetRenderTarget(renderer, NULL);
}

TEST(one_touch_gives_one_command) {
    enter_open_field();
    uint32_t before = app->input.steers;
    point_at(DEVICE_TOUCH, (Point){CENTER.x, 100});
    assert_int_equal(app->input.steers, before + 1);
    assert_near(destination_from_head().y, 375, 3);

    choose(DEVICE_TOUCH, "Event log");
    assert_true(app->hud_options.show_log);
    assert_int_equal(app->input.steers, before + 1);
}

TEST(a_drag_anywhere_is_a_stick_and_leaves_no_destination) {
    enter_open_field();
    send_finger(SDL_FINGERDOWN, 1, (Point){200, 700});
    send_finger(SDL_FINGERMOTION, 1, (Point){200, 400});
    assert_heads(90);
    assert_true(app->input.thumb.dragged);

    /* The stick has followed the thumb, which need not go all the way back. */
    send_finger(SDL_FINGERMOTION, 1, (Point){240, 496});
    assert_heads(-45);
    send_finger(SDL_FINGERUP, 1, (Point){240, 496});
    assert_heads(-45);
    assert_false(app->input.thumb.dragged || app->play.scene->has_destination);
}

TEST(a_second_finger_takes_over_and_the_first_is_ignored) {
    enter_open_field();
    send_finger(SDL_FINGERDOWN, 1, (Point){1100, CENTER.y});
    send_finger(SDL_FINGERDOWN, 2, (Point){CENTER.x, 600});
    send_finger(SDL_FINGERMOTION, 2, (Point){CENTER.x, 640});
    send_finger(SDL_FINGERMOTION, 1, (Point){200, CENTER.y});
    send_finger(SDL_FINGERUP, 1, (Point){200, CENTER.y});
    assert_heads(-90);
    send_finger(SDL_FINGERMOTION, 2, (Point){CENTER.x + 30, 570});
    assert_heads(45);
}

TEST(a_stick_wobbling_inside_the_dead_zone_changes_nothing) {
    enter_open_field();
    pad_plug_in();
    pad_stick(0.6F, 0.6F);
    assert_heads(45);
    for (int i = 0; i < 12; i++) {
        Point wobble = point_polar((float)i * 2.4F, 0.22F);
        pad_stick(wobble.x, wobble.y);
        rig_frames(2);
        assert_near(rig_server_angle(), 45, 0.5);
    }
    app->profile.settings.dead_zone = 10;
    pad_stick(0, -0.22F);
    assert_heads(-90);
}

TEST(a_gamepad_unplugged_and_plugged_in_again_twice_still_steers) {
    enter_open_field();
    const Point sticks[] = {{0, 1}, {0.7F, -0.7F}, {-0.7F, -0.7F}};
    const double angles[] = {90, -45, -135};
    for (size_t i = 0; i < 3; i++) {
        pad_plug_in();
        pad_stick(sticks[i].x, sticks[i].y);
        assert_heads(angles[i]);
        pad_unplug();
        assert_heads(angles[i]);
    }
}

TEST(a_gamepad_that_is_unplugged_lets_go_of_its_buttons) {
    enter_open_field();
    pad_plug_in();
    pad_hold(SDL_CONTROLLER_BUTTON_LEFTSHOULDER, true);
    rig_pass(0.5F);
    assert_true(rig_server_angle() > 60);
    pad_unplug();
    assert_goes_straight();
}

TEST(a_rebound_key_steers_and_the_old_one_does_not) {
    enter_open_field();
    open_match_menu(DEVICE_KEYBOARD);
    choose(DEVICE_KEYBOARD, "Settings");
    choose(DEVICE_KEYBOARD, "Key bindings");
    choose(DEVICE_KEYBOARD, "Head up 1");
    tap_key(SDL_SCANCODE_I);
    for (int i = 0; i < 3; i++) {
        tap_key(SDL_SCANCODE_ESCAPE);
    }
    assert_on("Match");
    rig_pass(1);
    tap_key(SDL_SCANCODE_W);
    assert_heads(0);
    tap_key(SDL_SCANCODE_I);
    assert_heads(90);
}

static void move_mouse(float right, float up) {
    send_mouse(SDL_MOUSEMOTION, (Point){CENTER.x + right, CENTER.y - up});
}

static void follow_upward(void) {
    enter_open_field();
    move_mouse(-200, 0);
    assert_heads(0); /* a window that opens under the pointer is told where it is */
    move_mouse(0, 200);
    assert_heads(90);
}

TEST(the_snake_follows_the_pointer_until_another_device_steers) {
    follow_upward();
    assert_false(app->play.scene->has_destination);
    move_mouse(12, 200);
    assert_heads(86.6);
    for (int nudges = 1; nudges <= 4; nudges++) {
        tap_key(SDL_SCANCODE_RIGHT);
        move_mouse(12, 200 + 12 * (float)nudges);
        assert_heads(0);
    }
    move_mouse(200, -200);
    assert_heads(-45);

    send_key(SDL_SCANCODE_UP, true);
    move_mouse(-200, -200);
    assert_heads(90);
}

TEST(a_click_sets_a_destination_until_the_mouse_really_moves) {
    follow_upward();
    point_at(DEVICE_MOUSE, (Point){CENTER.x, CENTER.y - 200});
    move_mouse(8, 204);
    rig_frames(2);
    assert_near(destination_from_head().y, 250, 5);
    move_mouse(200, 0);
    assert_heads(0);
    assert_false(app->play.scene->has_destination);
}

TEST(a_pointer_on_the_head_or_out_of_the_window_leaves_the_heading_alone) {
    follow_upward();
    move_mouse(-8, -8);
    assert_heads(90);
    move_mouse(200, 200);
    send_window_event(SDL_WINDOWEVENT_LEAVE);
    assert_heads(45);
    assert_false(steering_is_following(client_steering(app->play.link->client)));
}

TEST(a_pointer_that_has_pressed_a_button_steers_only_once_it_moves_on) {
    follow_upward();
    open_match_menu(DEVICE_MOUSE);
    Rect button = rig_widget("Resume")->rect;
    choose(DEVICE_MOUSE, "Resume");
    send_mouse(SDL_MOUSEMOTION, left_of(button, button.w * 0.7F + 8));
    rig_pass(2);
    assert_heads(90);
    move_mouse(200, -200);
    assert_heads(-45);
}

TEST(near_a_wall_the_snake_heads_for_where_a_resting_pointer_is_shown) {
    rig_start("--solo --bots 0 --seed 1 --screenshot never.png --after 86400");
    rig_until(app->play.scene && app->play.scene->own);
    tap_key(SDL_SCANCODE_RIGHT);
    Point pointer = {CENTER.x + 100, CENTER.y + 60};
    move_mouse(0, 0);
    send_mouse(SDL_MOUSEMOTION, pointer);
    rig_frames(1);
    float nearest = INFINITY;
    for (int frame = 0; frame < 900 && nearest > 30 && app->play.scene->own; frame++) {
        Viewport viewport = viewport_for_scene((Point){CANVAS_WIDTH, CANVAS_HEIGHT},
                                               app->play.scene, (FieldOptions){0});
        nearest = fminf(nearest, point_norm(viewport_offset(viewport, pointer)));
        rig_frames(1);
    }
    assert_true(nearest <= 30);
    rig_pass(4);
    assert_non_null(app->play.scene->own);
    assert_int_equal(client_counters(app->play.link->client).deaths, 0);
}

TEST(a_setting_turns_following_off) {
    follow_upward();
    open_match_menu(DEVICE_KEYBOARD);
    choose(DEVICE_KEYBOARD, "Settings");
    choose(DEVICE_KEYBOARD, "Follow the pointer");
    tap_key(SDL_SCANCODE_ESCAPE);
    tap_key(SDL_SCANCODE_ESCAPE);
    rig_pass(2);
    move_mouse(200, -200);
    assert_heads(90);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_key_changes_the_very_next_frame),
        RIG_TEST(keys_go_by_their_place_and_not_their_letter),
        RIG_TEST(letting_go_of_two_keys_a_moment_apart_keeps_the_diagonal),
        RIG_TEST(a_direction_is_held_while_either_of_its_keys_is),
        RIG_TEST(losing_focus_releases_a_held_key),
        RIG_TEST(losing_focus_releases_a_drag),
        RIG_TEST(a_key_let_go_in_the_menu_is_not_held_afterward),
        RIG_TEST(a_click_maps_to_the_same_world_point_after_a_resize),
        RIG_TEST(a_click_lands_under_the_pointer_in_any_shape_of_window),
        RIG_TEST(a_click_maps_to_the_same_world_point_after_a_change_of_display_scale),
        RIG_TEST(one_touch_gives_one_command),
        RIG_TEST(a_drag_anywhere_is_a_stick_and_leaves_no_destination),
        RIG_TEST(a_second_finger_takes_over_and_the_first_is_ignored),
        RIG_TEST(a_stick_wobbling_inside_the_dead_zone_changes_nothing),
        RIG_TEST(a_gamepad_unplugged_and_plugged_in_again_twice_still_steers),
        RIG_TEST(a_gamepad_that_is_unplugged_lets_go_of_its_buttons),
        RIG_TEST(a_rebound_key_steers_and_the_old_one_does_not),
        RIG_TEST(the_snake_follows_the_pointer_until_another_device_steers),
        RIG_TEST(a_click_sets_a_destination_until_the_mouse_really_moves),
        RIG_TEST(a_pointer_on_the_head_or_out_of_the_window_leaves_the_heading_alone),
        RIG_TEST(a_pointer_that_has_pressed_a_button_steers_only_once_it_moves_on),
        RIG_TEST(near_a_wall_the_snake_heads_for_where_a_resting_pointer_is_shown),
        RIG_TEST(a_setting_turns_following_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
