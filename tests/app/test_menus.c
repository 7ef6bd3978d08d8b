/* The screens that need no server. */
#include <string.h>

#include "client/app/store/replays.h"
#include "client/platform/platform.h"
#include "tests/app/hands.h"

static ReplayList list;
static bool offers_nothing;

PlatformOffers __real_platform_offers(void);
PlatformOffers __wrap_platform_offers(void);

PlatformOffers __wrap_platform_offers(void) {
    return offers_nothing ? (PlatformOffers){0} : __real_platform_offers();
}

/* With an invite, it stands in for a server that is ready at once. */
static const Invite *hosted_invite;

void __wrap_hosting_start(Hosting *hosting, const HostingDef *def);
const Invite *__wrap_hosting_invite(const Hosting *hosting);

void __wrap_hosting_start(Hosting *hosting, const HostingDef *def) {
    (void)hosting, (void)def;
}

const Invite *__wrap_hosting_invite(const Hosting *hosting) {
    (void)hosting;
    return hosted_invite;
}

static bool has_replay(void) {
    replays_list(&list);
    if (list.count > 0) {
        replays_examine(&list.items[0], "");
    }
    return list.count > 0 && list.items[0].seconds >= 2;
}

static void change_settings(Device device) {
    choose(device, "Settings");
    choose(device, "Skin");
    choose(device, "Skin 1.");
    assert_int_equal(app->profile.settings.skin, 1);
    choose(device, "Back");
    choose(device, "Reduced motion");
    assert_true(app->profile.settings.reduced_motion);
    if (device_points(device)) {
        point_at(device, right_of(rig_widget("Music")->rect, 95));
        assert_int_equal(app->profile.settings.music_volume, 100);
    } else {
        walk_to(device, "Music");
        device == DEVICE_GAMEPAD ? pad_tap(SDL_CONTROLLER_BUTTON_DPAD_LEFT)
                                 : tap_key(SDL_SCANCODE_LEFT);
        assert_int_equal(app->profile.settings.music_volume, 45);
    }
    choose(device, "Key bindings");
    assert_on("Key bindings");
    choose(device, "Reset all");
    assert_on("Question");
    choose(device, "Reset all");
    choose(device, "Back");
    choose(device, "Back");
    assert_true(settings_load(&app->notices).reduced_motion);
}

static void play_and_save(Device device) {
    choose(device, "Solo");
    choose(device, "Mode");
    choose(device, "Mode");
    choose(device, "Team-mates");
    choose(device, "Start");
    rig_pass(2.5F);
    assert_int_equal(app->play.scene->rules->mode, MODE_WAVES);
    assert_int_equal(app->play.scene->seated, 2);

    open_match_menu(device);
    choose(device, "Event log");
    assert_true(app->hud_options.show_log);
    device == DEVICE_KEYBOARD ? tap_key(SDL_SCANCODE_ESCAPE) : (void)0;
    open_match_menu(device);
    choose(device, "Save and leave");
    assert_on("Solo");
    choose(device, "Continue saved run");
    rig_until(app->play.scene && app->play.link);
    open_match_menu(device);
    choose(device, "Give up");
    assert_on("Question");
    choose(device, "Give up");
    assert_null(rig_widget("Continue"));
    choose(device, "Scores and past runs");
    assert_on("Scores");
    choose(device, "Back");
    choose(device, "Back");
}

static void watch_replay(Device device) {
    choose(device, "Replays");
    choose(device, "Replay");
    assert_on("Replay");
    Playback *playback = app->play.replay;
    choose(device, "Play or pause");
    assert_true(playback_status(playback).paused);
    choose(device, "Faster");
    assert_near(playback_status(playback).speed, 2, 0);
    PlayerId followed = app->play.scene->watched->id;
    choose(device, "Next snake");
    rig_frames(1);
    assert_int_not_equal(app->play.scene->watched->id, followed);
    if (device_points(device)) {
        choose(device, "Time line");
    } else {
        walk_to(device, "Time line");
        device == DEVICE_GAMEPAD ? pad_stick(1, 0) : tap_key(SDL_SCANCODE_RIGHT);
    }
    assert_true(playback_status(playback).seconds >= 1);
    device == DEVICE_GAMEPAD ? pad_stick(0, 0) : (void)0;
    choose(device, "Leave");
    choose(device, "Back");
}

static void the_offline_screens_work(void **state) {
    Device device = start_with_device(state);
    change_settings(device);
    play_and_save(device);
    choose(device, "Help");
    choose(device, "Hunting");
    assert_int_not_equal(*(uint32_t *)app->stack.top->state, 0);
    choose(device, "Back");
    choose(device, "Host a game");
    choose(device, "Who may join");
    assert_true(app->profile.settings.host_this_computer_only);
    choose(device, "Back");
    choose(device, "Quit");
    assert_true(app->quitting);
}

static void record_a_run(Device device) {
    choose(device, "Play");
    rig_pass(COUNTDOWN_BEATS * COUNTDOWN_BEAT_SECONDS + 0.25F);
    rig_pass(2.5F);
    open_match_menu(device);
    choose(device, "Give up");
    assert_on("Question");
    choose(device, "Give up");
    rig_until(has_replay());
}

static void a_solo_run_can_be_watched_again(void **state) {
    Device device = start_with_device(state);
    record_a_run(device);
    watch_replay(device);
    assert_on("");
}

TEST(the_title_has_a_live_match_behind_it_and_one_press_starts_play) {
    rig_start("");
    Point before = app->play.scene->camera;
    rig_pass(0.5F);
    assert_true(app->play.scene->snake_count > 0);
    assert_true(point_norm(point_minus(app->play.scene->camera, before)) > 10);
    tap_key(SDL_SCANCODE_RETURN);
    assert_on("Match");
    rig_pass(0.5F);
    assert_non_null(app->play.scene->own);
    assert_int_equal(app->play.scene->seated, 8);
}

TEST(presses_that_come_in_one_frame_each_reach_their_own_screen) {
    rig_start("");
    const SDL_Scancode keys[] = {SDL_SCANCODE_DOWN,   SDL_SCANCODE_DOWN,   SDL_SCANCODE_LEFT,
                                 SDL_SCANCODE_RETURN, SDL_SCANCODE_RETURN, SDL_SCANCODE_ESCAPE};
    for (size_t i = 0; i < 6; i++) {
        send_key(keys[i], true);
        send_key(keys[i], false);
    }
    rig_settle();
    assert_on("Menu");
}

TEST(a_held_direction_on_a_gamepad_repeats) {
    rig_start("");
    pad_plug_in();
    choose(DEVICE_GAMEPAD, "Settings");
    walk_to(DEVICE_GAMEPAD, "Music");
    pad_stick(1, 0);
    assert_int_equal(app->profile.settings.music_volume, 55);
    rig_pass(1);
    pad_stick(0, 0);
    uint32_t reached = app->profile.settings.music_volume;
    assert_true(reached >= 65);
    rig_pass(1);
    assert_int_equal(app->profile.settings.music_volume, reached);
}

TEST(a_text_field_edits_whole_characters) {
    rig_start("");
    choose(DEVICE_KEYBOARD, "Settings");
    type_text("Zoë 蛇");
    tap_key(SDL_SCANCODE_SPACE);
    tap_key(SDL_SCANCODE_LEFT);
    tap_key(SDL_SCANCODE_LEFT);
    tap_key(SDL_SCANCODE_BACKSPACE);
    tap_key(SDL_SCANCODE_HOME);
    tap_key(SDL_SCANCODE_DELETE);
    type_text("É");
    assert_string_equal(app->profile.settings.name, "Éo 蛇");

    SDL_SetClipboardText("  A name that is far too long to fit\r\n");
    tap_key_with(KMOD_LCTRL, SDL_SCANCODE_A);
    tap_key_with(KMOD_LCTRL, SDL_SCANCODE_V);
    assert_string_equal(app->profile.settings.name, "A name that is far t");
}

TEST(what_is_typed_in_the_frame_of_a_click_on_a_field_is_kept) {
    rig_start("");
    choose(DEVICE_MOUSE, "Settings");
    choose(DEVICE_MOUSE, "Reduced motion");
    Point field = rect_center(rig_widget("Name")->rect);
    send_mouse(SDL_MOUSEBUTTONDOWN, field);
    send_mouse(SDL_MOUSEBUTTONUP, field);
    type_text("Ada");
    assert_string_equal(app->profile.settings.name, "Ada");
}

static void open_long_list(void) {
    rig_start("");
    Runs runs;
    for (uint32_t i = 0; i < 30; i++) {
        runs_add(&app->notices, &runs, &(RunSummary){.edition = EDITION_NEWEST, .score = i});
    }
    choose(DEVICE_MOUSE, "Solo");
    choose(DEVICE_MOUSE, "Scores and past runs");
    point_at(DEVICE_MOUSE, right_of(rig_widget("Best at")->rect, 40));
}

TEST(a_long_list_scrolls_by_drag_by_wheel_and_after_the_focus) {
    open_long_list();
    float top = rig_widget("Row")->rect.y;
    send_finger(SDL_FINGERDOWN, 1, (Point){600, 500});
    send_finger(SDL_FINGERMOTION, 1, (Point){600, 300});
    rig_settle();
    send_finger(SDL_FINGERUP, 1, (Point){600, 300});
    rig_settle();
    assert_near(rig_widget("Row")->rect.y, top - 200, 1);

    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 50}});
    rig_settle();
    assert_near(rig_widget("Row")->rect.y, top, 1);

    walk_to(DEVICE_KEYBOARD, "Best at");
    for (int i = 0; i < 30; i++) {
        tap_key(SDL_SCANCODE_DOWN);
    }
    rig_frames(2);
    const Widget *last = rig_widget("Back") - 1;
    assert_true(last->id == app->ui.focus);
    assert_true(last->rect.y > top && last->rect.y + last->rect.h < rig_widget("Back")->rect.y);
}

static void drop_file(const char *path) {
    SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}});
    rig_settle();
}

TEST(a_dropped_replay_plays_and_any_other_file_says_what_it_is) {
    rig_start("");
    home_write_text("notes.txt", "This is no replay, however long it goes on for.\n");
    drop_file(home_path("notes.txt"));
    assert_on("");
    assert_non_null(strstr(app->notices.items[0].text, "notes.txt"));

    record_a_run(DEVICE_MOUSE);
    char path[PATH_SIZE];
    assert_true(replays_place(&list.items[0], path, &(Error){0}));
    drop_file(path);
    drop_file(path);
    assert_on("Replay");
    assert_true(app->play.scene->snake_count > 0);
    tap_key(SDL_SCANCODE_P);
    assert_true(playback_status(app->play.replay).paused);
    tap_key(SDL_SCANCODE_ESCAPE);
    assert_on("");
}

TEST(drawing_twice_changes_no_state_and_gives_the_same_picture) {
    rig_start("");
    record_a_run(DEVICE_MOUSE);
    notices_add(&app->notices, &(Error){"A notice counts its time too."});
    const char *const way[] = {"Replays",  "Replay",       "Leave", "Back",  "Join a game",
                               "Back",     "Host a game",  "Back",  "Help",  "Back",
                               "Solo",     "Scores",       "Back",  "Start", "Menu",
                               "Settings", "Key bindings", "Back",  "Back",  "Resume"};
    for (size_t i = 0; i < sizeof way / sizeof way[0]; i++) {
        choose(DEVICE_MOUSE, way[i]);
        rig_expect_drawing_to_change_nothing();
    }
    assert_true(app->play.solo->countdown > 0);
}

TEST(drawing_again_starts_no_effect_and_adds_nothing_to_the_statistics) {
    rig_start("--solo --seed 1 --autopilot");
    tap_key(SDL_SCANCODE_F3);
    for (uint32_t cues = 0, frames = 0; cues < 5; cues += app->play.scene->cue_count) {
        assert_true(frames++ < 200);
        rig_frame(MILLISECONDS(250));
        rig_expect_drawing_to_change_nothing();
    }
}

TEST(a_menu_key_that_also_presses_buttons_does_one_thing) {
    rig_start("--solo --seed 1");
    bindings_assign(&app->profile.settings.bindings, ACTION_MENU, 0, SDL_SCANCODE_SPACE);
    tap_key(SDL_SCANCODE_SPACE);
    walk_to(DEVICE_KEYBOARD, "Statistics");
    tap_key(SDL_SCANCODE_SPACE);
    assert_on("Match");
    assert_true(app->hud_options.show_stats);
}

TEST(the_frame_that_leaves_a_match_shows_the_menu_over_the_bots) {
    rig_start("--solo --seed 1");
    open_match_menu(DEVICE_KEYBOARD);
    choose(DEVICE_KEYBOARD, "Give up");
    walk_to(DEVICE_KEYBOARD, "Give up");
    send_key(SDL_SCANCODE_RETURN, true);
    rig_frames(1);
    assert_non_null(rig_widget("Join a game"));
    assert_ptr_equal(app->play.scene, &app->play.backdrop_scene);
}

TEST(the_menus_leave_out_what_the_platform_does_not_offer) {
    offers_nothing = true;
    rig_start("");
    assert_null(rig_widget("Host a game"));
    assert_null(rig_widget("Quit"));
    choose(DEVICE_KEYBOARD, "Join a game");
    assert_non_null(rig_widget("Connect"));
    assert_null(rig_widget("Search LAN"));
    offers_nothing = false;
}

static void tap_control_and(SDL_Scancode place, SDL_Keycode letter) {
    SDL_Keysym key = {place, letter, KMOD_LCTRL, 0};
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = key}});
    rig_settle();
}

TEST(shortcuts_go_by_the_letter_on_a_latin_layout_and_else_by_the_place) {
    enum { CYRILLIC_EF = 0x444, CYRILLIC_EM = 0x43C };
    rig_start("");
    choose(DEVICE_KEYBOARD, "Settings");
    type_text("Ada");
    SDL_SetClipboardText("Юля");
    tap_control_and(SDL_SCANCODE_A, CYRILLIC_EF);
    tap_control_and(SDL_SCANCODE_V, CYRILLIC_EM);
    assert_string_equal(app->profile.settings.name, "Юля");

    /* On a Dvorak keyboard. */
    tap_control_and(SDL_SCANCODE_V, SDLK_k);
    tap_control_and(SDL_SCANCODE_PERIOD, SDLK_v);
    assert_string_equal(app->profile.settings.name, "ЮляЮля");
}

TEST(what_an_input_method_composes_is_shown_at_the_caret_until_it_is_committed) {
    rig_start("");
    choose(DEVICE_KEYBOARD, "Settings");
    type_text("ab");
    tap_key(SDL_SCANCODE_LEFT);
    SDL_PushEvent(&(SDL_Event){.edit = {.type = SDL_TEXTEDITING, .text = "へび", .start = 1}});
    rig_frames(3);
    assert_true(rig_shows("aへびb"));
    assert_string_equal(app->profile.settings.name, "ab");

    SDL_PushEvent(&(SDL_Event){
        .editExt = {.type = SDL_TEXTEDITING_EXT, .text = SDL_strdup("へびがねずみをおいかける")}});
    rig_frames(3);
    assert_true(rig_shows("aへびがねずみをおいかけるb"));

    type_text("蛇");
    assert_true(rig_shows("a蛇b"));
    assert_string_equal(app->profile.settings.name, "a蛇b");
}

TEST(a_host_with_only_loopback_is_told_that_there_is_no_network) {
    static const Invite ON_A_NETWORK = {"192.0.2.7", 7287, ""}, ALONE = {"127.0.0.1", 7287, ""};
    rig_start("");
    hosted_invite = &ON_A_NETWORK;
    stack_push(&app->stack, &INVITE_SCREEN);
    rig_frames(2);
    assert_true(rig_shows("forward UDP port 7287 to 192.0.2.7") && !rig_shows("no network"));
    hosted_invite = &ALONE;
    rig_frames(1);
    assert_true(rig_shows("no network") && !rig_shows("friends"));
    hosted_invite = NULL;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EACH_DEVICE(the_offline_screens_work, home_set_up, rig_tear_down),
        EACH_DEVICE(a_solo_run_can_be_watched_again, home_set_up, rig_tear_down),
        RIG_TEST(the_title_has_a_live_match_behind_it_and_one_press_starts_play),
        RIG_TEST(presses_that_come_in_one_frame_each_reach_their_own_screen),
        RIG_TEST(a_held_direction_on_a_gamepad_repeats),
        RIG_TEST(a_text_field_edits_whole_characters),
        RIG_TEST(what_is_typed_in_the_frame_of_a_click_on_a_field_is_kept),
        RIG_TEST(a_long_list_scrolls_by_drag_by_wheel_and_after_the_focus),
        RIG_TEST(a_dropped_replay_plays_and_any_other_file_says_what_it_is),
        RIG_TEST(drawing_twice_changes_no_state_and_gives_the_same_picture),
        RIG_TEST(drawing_again_starts_no_effect_and_adds_nothing_to_the_statistics),
        RIG_TEST(a_menu_key_that_also_presses_buttons_does_one_thing),
        RIG_TEST(the_frame_that_leaves_a_match_shows_the_menu_over_the_bots),
        RIG_TEST(the_menus_leave_out_what_the_platform_does_not_offer),
        RIG_TEST(shortcuts_go_by_the_letter_on_a_latin_layout_and_else_by_the_place),
        RIG_TEST(what_an_input_method_composes_is_shown_at_the_caret_until_it_is_committed),
        RIG_TEST(a_host_with_only_loopback_is_told_that_there_is_no_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
