/* Solo runs: pausing, hints, saving and the list of past runs. */
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "client/app/store/replays.h"
#include "client/app/store/saves.h"
#include "tests/app/hands.h"

static uint32_t round_ticks(void) {
    return client_newest_snapshot(app->play.link->client)->view.round.elapsed_ticks;
}

static void let_a_bot_steer(void) {
    Bot bot = bot_make(BOT_CHASER, BOT_SKILL_MAX, 1);
    client_set_autopilot(app->play.link->client, &bot);
}

static void play_until_scored(void) {
    let_a_bot_steer();
    for (int i = 0; i < 60 && app->play.solo->summary.score == 0; i++) {
        rig_pass(0.5F);
    }
    assert_true(app->play.solo->summary.score > 0);
}

static Runs past_runs(void) {
    Runs runs;
    runs_load(&app->notices, &runs);
    return runs;
}

TEST(solo_play_opens_no_network_socket) {
    rig_start("--solo");
    rig_pass(1);
    assert_non_null(app->play.scene->own);
    for (int descriptor = 3; descriptor < 256; descriptor++) {
        int family = AF_UNSPEC;
        getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family});
        assert_true(family != AF_INET && family != AF_INET6);
    }
}

TEST(the_game_keeps_its_pace_at_any_frame_rate) {
    rig_start("--solo --seed 1");
    rig_pass(0.5F);
    const uint32_t rates[] = {10, 30, 75, 144};
    for (size_t i = 0; i < 4; i++) {
        uint32_t before = round_ticks();
        for (uint32_t frame = 0; frame < rates[i]; frame++) {
            rig_frame(SECONDS(1) / rates[i]);
        }
        assert_near(round_ticks() - before, TICKS_PER_SECOND, TICKS_PER_SNAPSHOT);
    }
}

TEST(the_head_moves_the_same_way_in_every_frame_of_a_fast_display) {
    rig_start("--solo --bots 0 --seed 1");
    rig_pass(0.75F);
    double step = (double)fixed_round(app->play.scene->rules->snake_speed) / 144;
    for (int frame = 0; frame < 72; frame++) {
        Point before = app->play.scene->own->points[0];
        rig_frame(SECONDS(1) / 144);
        assert_near(point_norm(point_minus(app->play.scene->own->points[0], before)), step,
                    step / 10);
    }
}

TEST(a_run_pauses_when_the_window_loses_the_focus_and_goes_on_at_a_steer) {
    rig_start("--solo --seed 1");
    rig_pass(0.5F);
    send_window_event(SDL_WINDOWEVENT_FOCUS_LOST);
    rig_settle();
    assert_on("Menu");
    uint32_t before = round_ticks();
    rig_pass(10);
    choose(DEVICE_KEYBOARD, "Resume");
    rig_pass(0.25F);
    assert_int_equal(round_ticks(), before);
    tap_key(SDL_SCANCODE_UP);
    rig_pass(0.25F);
    assert_near(round_ticks() - before, 15, 3);
}

TEST(a_minimised_window_draws_and_simulates_nothing) {
    rig_start("");
    send_window_event(SDL_WINDOWEVENT_MINIMIZED);
    rig_settle();
    Microseconds before = app->play.backdrop->now;
    app->hud_options.canvas.triangles = 0;
    rig_pass(1);
    assert_int_equal(app->play.backdrop->now, before);
    assert_int_equal(app->hud_options.canvas.triangles, 0);

    send_window_event(SDL_WINDOWEVENT_RESTORED);
    rig_settle();
    assert_true(app->play.backdrop->now > before && app->hud_options.canvas.triangles > 0);
}

TEST(hints_stay_until_the_player_steers_and_are_taught_once) {
    rig_start("--solo --mode waves --difficulty easy --seed 1");
    let_a_bot_steer();
    rig_pass(10);
    assert_false(app->profile.settings.learned[HINT_STEERING]);
    tap_key(SDL_SCANCODE_UP);
    for (int i = 0; i < 60 && !app->profile.settings.learned[HINT_WAVES]; i++) {
        rig_pass(1);
    }
    rig_quit();
    rig_start("");
    assert_true(app->profile.settings.learned[HINT_STEERING] &&
                app->profile.settings.learned[HINT_WAVES]);
}

TEST(a_finished_run_is_listed_with_its_score_length_and_cause) {
    rig_start("--solo --mode survival --seed 1");
    play_until_scored();
    client_set_autopilot(app->play.link->client, NULL);
    tap_key(SDL_SCANCODE_UP);
    while (!app->play.solo->finished) {
        rig_pass(0.5F);
    }
    SceneResult result = app->play.scene->results.own;
    Runs runs = past_runs();
    assert_int_equal(runs.count, 1);
    assert_int_equal(runs.items[0].score, result.score);
    assert_int_equal(runs.items[0].length, result.best_length);
    assert_int_equal(runs.items[0].cause, result.last_cause);
    assert_true(result.score > 0 && result.last_cause != DEATH_NONE && !runs.items[0].given_up);

    choose(DEVICE_KEYBOARD, "Play again");
    rig_pass(0.5F);
    assert_non_null(app->play.scene->own);
    assert_int_equal(app->play.scene->rules->mode, MODE_SURVIVAL);
}

TEST(closing_the_window_saves_the_run_and_continue_takes_it_up) {
    rig_start("--solo --mode survival --difficulty hard --seed 1");
    play_until_scored();
    ViewSelf before = client_newest_snapshot(app->play.link->client)->view.self;
    uint32_t ticks = round_ticks();
    rig_quit();

    rig_start("");
    choose(DEVICE_MOUSE, "Continue Survival");
    rig_pass(2);
    assert_int_equal(app->play.scene->rules->difficulty, DIFFICULTY_HARD);
    assert_int_equal(app->play.scene->score, before.score);
    assert_in_range(round_ticks(), ticks, ticks + 20);
    assert_int_equal(past_runs().count, 0);
}

TEST(a_save_that_makes_way_for_another_run_leaves_its_score_in_the_list) {
    rig_start("--solo --seed 1");
    play_until_scored();
    uint32_t score = app->play.solo->summary.score;
    rig_quit();
    rig_start("--solo --seed 2");
    rig_pass(0.25F);
    rig_quit();
    rig_start("--solo --seed 3");
    assert_int_equal(past_runs().count, 0);
    play_until_scored();
    match_screen_leave(&app->screens, true);
    assert_int_equal(past_runs().count, 1);
    assert_int_equal(past_runs().items[0].score, score);
}

TEST(an_autopilots_run_leaves_no_score_save_or_replay) {
    rig_start("--solo --autopilot --seed 1");
    play_until_scored();
    rig_quit();
    assert_false(file_exists(home_path("data/ratsnake/hunt.save")));
    assert_false(file_exists(home_path("data/ratsnake/runs.ini")));
    assert_false(file_exists(home_path("data/ratsnake/replays")));
}

TEST(a_save_that_the_server_refuses_is_set_aside_with_a_message) {
    rig_start("");
    uint8_t junk[64] = {1};
    save_write(&app->notices, &(Save){{.edition = 2}, junk, sizeof junk});
    match_screen_resume(&app->screens, MODE_HUNT);
    rig_settle();
    assert_on("Message");
    assert_true(file_exists(home_path("data/ratsnake/hunt.save.damaged-1")));
    assert_non_null(strstr(app->notices.items[0].text, "hunt.save.damaged-1"));
}

static uint32_t ticks_shown(Uplink *solo) {
    const Snapshot *snapshot = client_newest_snapshot(solo->client);
    return snapshot ? snapshot->view.round.elapsed_ticks : 0;
}

static void run_ticks(Uplink *solo, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uplink_advance(solo, SECONDS(1) / TICKS_PER_SECOND + 1);
    }
}

/* Whether, within a few ticks, the run is in exactly the state that those bytes hold. */
static bool reaches_state(Uplink *solo, const uint8_t *wanted, size_t wanted_size) {
    bool same = false;
    for (int tick = 0; tick < 30 && !same; tick++) {
        size_t size;
        uint8_t *bytes = memory_uplink_save(solo, &size);
        same = bytes && size == wanted_size && memcmp(bytes, wanted, size) == 0;
        free(bytes);
        run_ticks(solo, 1);
    }
    return same;
}

static void check_exact_resume(Mode mode) {
    SoloDef def = {.rules = solo_rules(mode, DIFFICULTY_EASY, 3),
                   .seed = 5,
                   .client = {.identity = key_pair_generate(), .name = "Ada"}};
    def.rules.arena_width = def.rules.arena_height = FIXED(8000);
    Uplink *original = memory_uplink_create(&def, &(Error){0});
    run_ticks(original, 200);
    /* It is saved in the middle of a turn. */
    Angle heading = client_newest_snapshot(original->client)->view.self.head.angle;
    steering_set_target(client_steering(original->client), angle_add(heading, ANGLE_QUARTER));
    run_ticks(original, 10);
    uint8_t *saved = memory_uplink_save(original, &def.saved_size);
    assert_non_null(saved);
    run_ticks(original, 120);
    size_t later_size;
    uint8_t *later = memory_uplink_save(original, &later_size);
    assert_non_null(later);

    def.saved = saved;
    def.seed = 6;
    Uplink *resumed = memory_uplink_create(&def, &(Error){0});
    run_ticks(resumed, 100);
    assert_true(ticks_shown(resumed) > 200);
    assert_true(reaches_state(resumed, later, later_size));
    uplink_destroy(original);
    uplink_destroy(resumed);
    free(saved);
    free(later);
}

TEST(a_resumed_run_of_any_mode_goes_on_exactly_as_if_it_had_never_stopped) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        check_exact_resume(mode);
    }
}

static uint32_t saved_score(void) {
    Save save = save_read(&app->notices, MODE_HUNT);
    free(save.bytes);
    return save.summary.score;
}

TEST(a_run_that_cannot_be_saved_stays_paused_for_another_try) {
    rig_start("--solo --seed 1");
    play_until_scored();
    open_match_menu(DEVICE_KEYBOARD);
    uint32_t score = app->play.solo->summary.score, ticks = round_ticks();
    home_fill_disk(true);
    choose(DEVICE_KEYBOARD, "Save and leave");
    home_fill_disk(false);
    assert_on("Message");
    assert_non_null(strstr(app->notices.items[0].text, "hunt.save"));
    choose(DEVICE_KEYBOARD, "OK");
    rig_pass(2);
    assert_int_equal(round_ticks(), ticks);
    choose(DEVICE_KEYBOARD, "Save and leave");
    assert_on("");
    assert_int_equal(saved_score(), score);
    assert_int_equal(past_runs().count, 0);
}

static void close_window(void) {
    send_window_event(SDL_WINDOWEVENT_CLOSE);
    rig_frames(3);
}

TEST(the_window_stays_open_once_for_a_run_that_cannot_be_saved) {
    rig_start("--solo --seed 1");
    play_until_scored();
    home_fill_disk(true);
    close_window();
    bool quits_at_first = app->quitting;
    close_window();
    home_fill_disk(false);
    assert_true(!quits_at_first && app->quitting);
    assert_on("Message");
}

TEST(giving_up_asks_first_and_enter_says_no) {
    rig_start("--solo --seed 1");
    open_match_menu(DEVICE_KEYBOARD);
    choose(DEVICE_KEYBOARD, "Give up");
    assert_on("Question");
    tap_key(SDL_SCANCODE_RETURN);
    assert_on("Menu");
    assert_false(app->play.solo->finished);
}

static void resume_a_saved_run(void) {
    rig_start("--solo --seed 1");
    play_until_scored();
    close_window();
    assert_true(app->quitting);
    rig_quit();
    rig_start("");
    choose(DEVICE_KEYBOARD, "Continue Hunt");
    rig_until(app->play.link && app->play.scene);
}

static void save_in_another_window(uint32_t score) {
    save_write(&app->notices,
               &(Save){{.mode = MODE_HUNT, .edition = 2, .score = score}, (uint8_t[]){1}, 1});
}

TEST(ending_a_resumed_run_leaves_the_save_that_another_window_has_made_since) {
    resume_a_saved_run();
    save_in_another_window(777);
    match_screen_leave(&app->screens, false);
    assert_int_equal(saved_score(), 777);
}

TEST(saving_a_resumed_run_lists_only_a_save_that_is_not_its_own) {
    resume_a_saved_run();
    match_screen_leave(&app->screens, true);
    assert_int_equal(past_runs().count, 0);
    match_screen_resume(&app->screens, MODE_HUNT);
    rig_until(app->play.scene);
    save_in_another_window(777);
    match_screen_leave(&app->screens, true);
    assert_int_equal(past_runs().count, 1);
    assert_int_equal(past_runs().items[0].score, 777);
}

TEST(a_save_stays_until_its_score_is_in_the_list) {
    resume_a_saved_run();
    home_fill_disk(true);
    match_screen_leave(&app->screens, false);
    home_fill_disk(false);
    assert_true(saved_score() > 0);
}

static void finish_run(void) {
    for (int i = 0; i < 1000 && !app->play.solo->finished; i++) {
        rig_pass(0.25F);
    }
    assert_true(app->play.solo->finished);
}

static void start_short_round(uint32_t level) {
    char name[NAME_SIZE];
    SoloDef def = {solo_rules(MODE_HUNT, DIFFICULTY_NORMAL, 3), 1,
                   .client = profile_client_def(&app->profile, name)};
    def.rules.round_seconds = 8;
    def.client.level = level ? level : def.client.level;
    assert_true(play_start_solo_from(&app->play, &def, (RunSummary){0}, &(Error){0}));
    stack_push(&app->stack, &MATCH_SCREEN);
    let_a_bot_steer();
}

TEST(the_level_is_kept_from_one_visit_to_the_next) {
    home_write_text("config/ratsnake/settings.ini", "[player]\nlevel = 81\n");
    rig_start("");
    start_short_round(0);
    finish_run();
    uint32_t level = app->play.scene->results.level;
    assert_in_range(level, 81 - 15, 81 + 15);
    assert_int_not_equal(level, 81);
    rig_quit();
    rig_start("");
    assert_int_equal(app->profile.settings.level, level);

    /* A run that began at some other level leaves it alone. */
    start_short_round(20);
    finish_run();
    assert_int_equal(app->profile.settings.level, level);
}

TEST(the_solo_menu_chooses_how_well_the_bots_play) {
    rig_start("");
    const BotSkill skills[] = {BOT_SKILL_GENTLE, BOT_SKILL_FAIR, BOT_SKILL_SHARP, BOT_SKILL_AUTO};
    choose(DEVICE_KEYBOARD, "Solo");
    for (size_t i = 0; i < 4; i++) {
        choose(DEVICE_KEYBOARD, "Bot skill");
        choose(DEVICE_KEYBOARD, "Start");
        rig_until(app->play.solo && app->play.scene);
        assert_int_equal(app->play.scene->rules->bot_skill, skills[i]);
        assert_int_equal(app->play.scene->rules->edition, EDITION_NEWEST);
        match_screen_leave(&app->screens, false);
        rig_settle();
    }
}

TEST(a_saved_run_from_release_1_0_goes_on_and_is_listed_under_edition_1) {
    home_copy_sample("solo-v1.save", "data/ratsnake/waves.save");
    rig_start("");
    for (int saves = 0; saves < 2; saves++) {
        match_screen_resume(&app->screens, MODE_WAVES);
        rig_pass(0.5F);
        assert_int_equal(app->play.scene->rules->edition, EDITION_FIRST);
        match_screen_leave(&app->screens, saves == 0);
    }
    assert_true(past_runs().count == 1 && past_runs().items[0].edition == EDITION_FIRST);
}

TEST(replays_are_listed_with_their_score_and_place) {
    assert_true(file_make_directories(home_path("data/ratsnake/replays"), &(Error){0}));
    home_copy_sample("replay-1-hunt.rsr", "data/ratsnake/replays/old.rsr");
    rig_start("--solo --seed 1");
    play_until_scored();
    rig_pass(0.5F);
    uint32_t score = app->play.solo->summary.score;
    match_screen_leave(&app->screens, false);
    rig_quit();

    static ReplayList list;
    replays_list(&list);
    assert_int_equal(list.count, 2);
    for (ReplayEntry *entry = list.items; entry < list.items + 2; entry++) {
        replays_examine(entry, "ada");
        const ReplayOutcome *outcome = &entry->outcome;
        if (strcmp(entry->name, "old.rsr") == 0) {
            assert_true(entry->edition == 1 && outcome->score == 0 && outcome->rank == 3 &&
                        outcome->seated == 3);
        } else {
            assert_true(entry->edition == 2 && outcome->score == score && outcome->seated == 8);
        }
    }
    rig_start("");
    choose(DEVICE_KEYBOARD, "Replays");
    rig_frames(3);
    assert_true(rig_shows("3rd of 3") && rig_shows(" of 8"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(solo_play_opens_no_network_socket),
        RIG_TEST(the_game_keeps_its_pace_at_any_frame_rate),
        RIG_TEST(the_head_moves_the_same_way_in_every_frame_of_a_fast_display),
        RIG_TEST(a_run_pauses_when_the_window_loses_the_focus_and_goes_on_at_a_steer),
        RIG_TEST(a_minimised_window_draws_and_simulates_nothing),
        RIG_TEST(hints_stay_until_the_player_steers_and_are_taught_once),
        RIG_TEST(a_finished_run_is_listed_with_its_score_length_and_cause),
        RIG_TEST(closing_the_window_saves_the_run_and_continue_takes_it_up),
        RIG_TEST(a_save_that_makes_way_for_another_run_leaves_its_score_in_the_list),
        RIG_TEST(an_autopilots_run_leaves_no_score_save_or_replay),
        RIG_TEST(a_save_that_the_server_refuses_is_set_aside_with_a_message),
        RIG_TEST(a_resumed_run_of_any_mode_goes_on_exactly_as_if_it_had_never_stopped),
        RIG_TEST(a_run_that_cannot_be_saved_stays_paused_for_another_try),
        RIG_TEST(the_window_stays_open_once_for_a_run_that_cannot_be_saved),
        RIG_TEST(giving_up_asks_first_and_enter_says_no),
        RIG_TEST(ending_a_resumed_run_leaves_the_save_that_another_window_has_made_since),
        RIG_TEST(saving_a_resumed_run_lists_only_a_save_that_is_not_its_own),
        RIG_TEST(a_save_stays_until_its_score_is_in_the_list),
        RIG_TEST(the_level_is_kept_from_one_visit_to_the_next),
        RIG_TEST(the_solo_menu_chooses_how_well_the_bots_play),
        RIG_TEST(a_saved_run_from_release_1_0_goes_on_and_is_listed_under_edition_1),
        RIG_TEST(replays_are_listed_with_their_score_and_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
