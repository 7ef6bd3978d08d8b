/* The first ten minutes: the countdown, lessons, the daily run, earned skins, and their file. */
#include <stdlib.h>
#include <string.h>

#include "client/app/draw/field.h"
#include "client/app/draw/props.h"
#include "client/app/screens/hints.h"
#include "tests/app/hands.h"

#define PROGRESS "data/ratsnake/progress.ini"

enum { CORAL = EARNED_SKIN_FIRST, SHEPHERD = CORAL + 3, RAINBOW = CORAL + 7 };

static uint32_t times_heard[MENU_NO_MEDAL + 1];

void __wrap_audio_play_menu(Audio *audio, MenuSound sound);
void __wrap_audio_play_menu(Audio *audio, MenuSound sound) {
    (void)audio;
    times_heard[sound]++;
}

static Achievements stored(void) {
    Achievements achievements = {0};
    achievements_load(&(Notices){0}, &achievements);
    return achievements;
}

/* Lets a bot steer until the card is up. */
static void finish_lesson(void) {
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    client_set_autopilot(app->play.link->client, &bot);
    while (!rig_widget("Try again")) {
        rig_pass(0.25F);
    }
    rig_settle();
}

TEST(a_run_holds_still_through_its_countdown_while_the_player_aims) {
    rig_start("");
    choose(DEVICE_KEYBOARD, "Play");
    uint32_t began = app->play.scene->round.elapsed_ticks;
    assert_true(app->play.scene->own && rig_shows("3"));
    SDL_Scancode key = sinf(app->play.scene->own->heading) > 0 ? SDL_SCANCODE_S : SDL_SCANCODE_W;
    float way = key == SDL_SCANCODE_W ? 1 : -1;
    tap_key(key);
    rig_pass(1.5F);
    assert_true(rig_shows("1"));
    assert_near(sinf(app->play.scene->own->gaze), way, 0.01);
    assert_int_equal(app->play.scene->round.elapsed_ticks, began);
    rig_pass(1.75F);
    assert_near(rig_server_angle(), 90 * way, 1);
}

TEST(a_resumed_run_counts_down_too_and_a_pause_stops_the_count) {
    rig_start("");
    choose(DEVICE_KEYBOARD, "Play");
    rig_pass(3);
    tap_key(SDL_SCANCODE_ESCAPE);
    choose(DEVICE_KEYBOARD, "Save and leave");
    choose(DEVICE_KEYBOARD, "Continue");
    tap_key(SDL_SCANCODE_ESCAPE);
    rig_pass(5);
    tap_key(SDL_SCANCODE_ESCAPE);
    assert_true(app->play.scene->own && rig_shows("3"));
}

static void a_new_player_goes_from_the_title_to_a_medal_and_on(void **state) {
    Device device = start_with_device(state);
    assert_true(rig_shows("New? Start here"));
    choose(device, "Lessons");
    assert_true(rig_shows("Lesson 1 of"));
    choose(device, "Start");
    assert_true(rig_shows("0 of 4 mice"));
    finish_lesson();
    Achievements achievements = stored();
    LessonRecord record = achievements_lesson(&achievements, "chase");
    assert_true(record.medal >= MEDAL_SILVER && record.ticks > 0);
    assert_false(rig_shows("Your best is"));
    choose(device, "Next");
    assert_true(rig_shows("Lesson 2 of"));
    choose(device, "Back");
    assert_on("Lessons");
    choose(device, "Back");
    assert_true(rig_shows("1 medal"));
    Runs runs;
    runs_load(&app->notices, &runs);
    assert_int_equal(runs.count + app->notices.count, 0);
}

TEST(a_failed_try_says_why_keeps_the_best_and_can_be_repeated) {
    home_copy_sample("progress-v1.ini", PROGRESS);
    rig_start("");
    choose(DEVICE_KEYBOARD, "Lessons");
    choose(DEVICE_KEYBOARD, "Chase");
    choose(DEVICE_KEYBOARD, "Start");
    while (!rig_widget("Try again")) {
        rig_pass(0.25F);
    }
    rig_settle();
    assert_true(rig_shows("You hit the wall") && rig_shows("Your best is 11.2 s"));
    tap_key(SDL_SCANCODE_RETURN);
    assert_on("Match");
    assert_true(app->play.solo->countdown > 0 && app->play.scene->own);
    tap_key(SDL_SCANCODE_ESCAPE);
    choose(DEVICE_KEYBOARD, "Leave the lesson");
    assert_on("Lessons");
}

/* As far as its briefing. */
static void open_lesson(Device device, const char *title) {
    stack_push(&app->stack, &LESSONS_SCREEN);
    rig_settle();
    choose(device, title);
}

static void start_lesson(const char *title) {
    rig_start("");
    open_lesson(DEVICE_KEYBOARD, title);
    choose(DEVICE_KEYBOARD, "Start");
}

static const SketchMark *mark_with(const char *words) {
    for (uint32_t i = 0; i < app->ui.sketch.count; i++) {
        const SketchMark *mark = &app->ui.sketch.marks[i];
        if (mark->text && strstr(mark->text, words)) {
            return mark;
        }
    }
    fail_msg("nothing says \"%s\"", words);
    return NULL;
}

TEST(the_countdown_rings_the_head_near_a_wall_too) {
    start_lesson("Chase");
    while (app->play.scene->camera.x < app->play.scene->arena_size.x / 2 - 200) {
        rig_pass(0.25F);
    }
    app->play.solo->countdown = COUNTDOWN_BEATS * COUNTDOWN_BEAT_SECONDS;
    rig_frames(1);
    const Scene *scene = app->play.scene;
    const SketchMark *ring = mark_with("3") - 1;
    Viewport viewport =
        viewport_for_scene((Point){app->ui.bounds.w, app->ui.bounds.h}, scene, (FieldOptions){0});
    assert_true(point_norm(viewport.shift) > 50);
    Point ringed = point_plus(scene->camera, viewport_offset(viewport, ring->at));
    assert_near(point_norm(point_minus(ringed, scene->own->points[0])), 0, 1);
}

TEST(a_lesson_in_waves_shows_its_own_clock_and_no_wave) {
    start_lesson("Weasels");
    rig_pass(3);
    assert_int_equal(app->play.scene->rules->mode, MODE_WAVES);
    assert_int_equal(app->play.scene->round.wave, 0);
    assert_int_equal(app->play.scene->round.limit_ticks, 60 * TICKS_PER_SECOND);
}

TEST(the_burrow_of_a_lesson_counts_down_to_its_litter) {
    start_lesson("Nest");
    const Scene *scene = app->play.scene;
    assert_near(burrow_seconds_left(scene->rules, &scene->props[0]), 6, 0.2);
    float left = 0;
    while (app->play.scene->creature_count == 0) {
        left = burrow_seconds_left(scene->rules, &app->play.scene->props[0]);
        rig_frame(MILLISECONDS(100));
    }
    assert_near(left, 0.1, 0.15);
}

TEST(a_lessons_words_fade_over_a_danger) {
    start_lesson("Corner");
    const SketchMark *words = mark_with("pays double");
    assert_near(words->size, 1, 0.01);
    Point under = rect_center(words->rect);
    Scene *scene = &app->play.solo->lesson.scene;
    Viewport viewport = viewport_fit((Point){app->ui.bounds.w, app->ui.bounds.h});
    scene->props =
        &(SceneProp){.kind = PROP_BUSH,
                     .radius = 30,
                     .position = point_plus(scene->camera, viewport_offset(viewport, under))};
    scene->prop_count = 1;
    sketch_clear(&app->ui.sketch);
    hints_sketch(&app->screens, "Words", 1);
    assert_true(mark_with("Words")->size < 0.5F);
}

TEST(a_lesson_that_needs_a_loop_says_how_the_device_lays_one) {
    rig_start("");
    app->profile.settings.bindings.keys[ACTION_TURN_LEFT][0] = SDL_SCANCODE_Z;
    open_lesson(DEVICE_KEYBOARD, "Pen");
    assert_true(rig_shows("hold Z (left) or E (right)"));
    choose(DEVICE_MOUSE, "Back");
    choose(DEVICE_MOUSE, "Coil");
    assert_true(rig_shows("Lead your snake"));
}

static void end_attempt(Attempt attempt) {
    app->play.solo->lesson.attempt = attempt;
    memset(times_heard, 0, sizeof times_heard);
    rig_pass(0.5F);
}

TEST(a_verdict_is_worded_and_sounded_once_by_its_medal) {
    start_lesson("Steal");
    end_attempt((Attempt){7, 900, .end = ATTEMPT_OUT_OF_PREY});
    assert_true(rig_shows("Done!"));
    rig_pass(2);
    assert_true(times_heard[MENU_GOLD] == 1 && times_heard[MENU_NO_MEDAL] == 0);
    choose(DEVICE_KEYBOARD, "Try again");
    end_attempt((Attempt){1, 900, .end = ATTEMPT_OUT_OF_TIME});
    rig_pass(2);
    assert_true(times_heard[MENU_MEDAL] == 1 && times_heard[MENU_GOLD] == 0);
    choose(DEVICE_KEYBOARD, "Try again");
    end_attempt((Attempt){0, 900, .end = ATTEMPT_OUT_OF_PREY});
    rig_pass(2);
    assert_true(rig_shows("Out of prey") && times_heard[MENU_NO_MEDAL] == 1);
}

/* They would sound the fanfare of whoever leads the scoreboard. */
TEST(a_lesson_has_no_results_of_a_round) {
    LessonRun run = {&(LessonDef){.limit_ticks = 60}, .index = 0};
    Scene over = {.results = {.top_count = 2, .own.rank = 1}};
    assert_int_equal(lesson_run_present(&run, &over)->results.top_count, 0);
}

TEST(a_third_medal_earns_a_skin_that_is_announced_picked_and_worn) {
    home_write_text(PROGRESS,
                    "[lesson]\nname = a\nmedal = gold\n[lesson]\nname = b\nmedal = bronze\n");
    rig_start("");
    choose(DEVICE_MOUSE, "Playing as");
    point_at(DEVICE_MOUSE, right_of(rig_widget("Free")->rect, 20));
    assert_true(rig_shows("Win a medal in three lessons") && rig_shows("2 of 3"));
    choose(DEVICE_MOUSE, "Coral");
    assert_int_equal(app->profile.settings.skin, 0);
    choose(DEVICE_MOUSE, "Back");

    choose(DEVICE_MOUSE, "Lessons");
    choose(DEVICE_MOUSE, "Chase");
    choose(DEVICE_MOUSE, "Start");
    finish_lesson();
    assert_true(rig_shows("New skin: Coral"));
    choose(DEVICE_MOUSE, "Lessons");
    choose(DEVICE_MOUSE, "Back");
    choose(DEVICE_MOUSE, "Playing as");
    point_at(DEVICE_MOUSE, right_of(rig_widget("Free")->rect, 20));
    choose(DEVICE_MOUSE, "Coral");
    rig_quit();

    rig_start("--solo --seed 1");
    assert_int_equal(app->play.scene->own->player->skin, CORAL);
    assert_false(rig_shows("New skin"));
}

TEST(a_skin_that_is_not_earned_is_not_worn) {
    home_write_text("config/ratsnake/settings.ini", "[player]\nskin = 128\n");
    rig_start("--solo --seed 1");
    assert_true(app->profile.settings.skin == RAINBOW + 1 &&
                app->play.scene->own->player->skin < SKIN_COUNT);
}

TEST(only_a_pen_that_stands_and_is_ones_own_is_a_feat) {
    ScenePen pens[] = {{.size = 9, .presence = 1, .seconds_since_closed = 2},
                       {.is_own = true, .size = 8, .presence = 0.5F, .seconds_since_closed = 0.6F},
                       {.is_own = true, .size = 7, .presence = 1, .seconds_since_closed = 0.1F},
                       {.is_own = true, .size = 5, .presence = 1, .seconds_since_closed = 0.6F}};
    Cue cues[] = {{.type = CUE_KILL, .amount = 40},
                  {.type = CUE_ROUND_START},
                  {.type = CUE_KILL},
                  {.type = CUE_KILL, .amount = 9},
                  {.type = CUE_SCORE, .style = STYLE_STEAL},
                  {.type = CUE_SCORE}};
    FeatTally tally = {0};
    feats_follow(&tally, &(Scene){.pens = pens, .pen_count = 4, .cues = cues, .cue_count = 6});
    assert_memory_equal(tally.amounts, ((uint32_t[FEAT_COUNT]){5, 1, 1, 0}), sizeof tally.amounts);
}

TEST(a_feat_in_a_match_is_kept_and_announced_at_once) {
    rig_start("--solo --seed 1");
    app->play.feats.amounts[FEAT_PEN] = 5;
    rig_frames(2);
    assert_true(rig_shows("New skin: Shepherd"));
    assert_int_equal(stored().feats[FEAT_PEN], 5);
}

/* Returns where everybody is after a few seconds. */
static float play_daily(uint32_t day) {
    play_start_daily(&app->play, day);
    stack_push(&app->stack, &MATCH_SCREEN);
    rig_pass(4);
    float sum = 0;
    for (uint32_t i = 0; i < app->play.scene->dot_count; i++) {
        sum += app->play.scene->dots[i].x + 3 * app->play.scene->dots[i].y;
    }
    assert_int_equal(app->play.scene->dot_count, DAILY_BOTS + 1);
    match_screen_leave(&app->screens, false);
    rig_settle();
    return sum;
}

TEST(a_daily_run_depends_on_the_day_and_not_on_the_player) {
    rig_start("");
    float first = play_daily(20000);
    app->profile.settings.level = LEVEL_MAX;
    app->profile.settings.solo_difficulty = DIFFICULTY_FRENZY;
    assert_true(play_daily(20000) == first);
    assert_true(play_daily(20001) != first);
}

TEST(the_best_of_a_day_is_kept_and_takes_no_saved_runs_place) {
    rig_start("");
    choose(DEVICE_KEYBOARD, "Daily run");
    uint32_t day = app->play.solo->day;
    assert_false(play_can_save(&app->play));
    app->play.solo->summary.score = 70;
    rig_quit();
    Achievements achievements = stored();
    assert_true(achievements.daily_day == day && achievements.daily_score == 70);
    assert_false(achievements_add_daily(&achievements, day, 60));
    assert_true(achievements_add_daily(&achievements, day + 1, 50));
    assert_true(achievements_add_daily(&achievements, day, 90));
    assert_true(achievements.daily_score == 50 && achievements.daily_best == 90);
}

TEST(three_daily_runs_with_pens_earn_the_rainbow) {
    rig_start("");
    for (uint32_t day = 20818; day < 20821; day++) {
        play_start_daily(&app->play, day);
        Bot bot = bot_make(BOT_PENNER, BOT_SKILL_MAX, 1);
        client_set_autopilot(app->play.link->client, &bot);
        while (!app->play.solo->finished) {
            play_advance(&app->play, (PlayStep){.elapsed = MILLISECONDS(250)});
        }
        play_leave_match(&app->play, false);
    }
    Achievements achievements = stored();
    assert_true(reward_is_unlocked(&achievements, RAINBOW));
}

TEST(the_sample_of_progress_opens) {
    home_copy_sample("progress-v1.ini", PROGRESS);
    Achievements read = stored();
    LessonRecord chase = achievements_lesson(&read, "chase");
    assert_true(chase.medal == MEDAL_GOLD && chase.ticks == 671 &&
                achievements_lesson(&read, "hunger").amount == 27);
    assert_true(read.daily_day == 20816 && read.daily_score == 640 && read.feats[FEAT_WAVE] == 4);
    assert_int_equal(rewards_unlocked(&read), 1 << (SHEPHERD - CORAL) | 1 << (RAINBOW - CORAL));
}

static void earn(Notices *notices, Profile *profile, LessonRecord record) {
    Achievements better = profile->achievements;
    assert_true(achievements_add_lesson(&better, &record));
    profile_achieve(notices, profile, &better);
}

TEST(two_windows_and_a_full_disk_lose_no_progress) {
    Notices notices = {0};
    Profile first = profile_load(&notices, NULL), second = profile_load(&notices, NULL);
    earn(&notices, &first, (LessonRecord){"chase", MEDAL_GOLD, 4, 600});
    earn(&notices, &second, (LessonRecord){"chase", MEDAL_BRONZE, 4, 2000});
    home_fill_disk(true);
    earn(&notices, &first, (LessonRecord){"pen", MEDAL_SILVER, 3, 900});
    home_fill_disk(false);
    assert_true(notices.count == 1 && stored().lesson_count == 1);
    earn(&notices, &second, (LessonRecord){"nest", MEDAL_BRONZE, 80, 0});
    profile_save_at_last(&notices, &first);

    Achievements read = stored();
    assert_true(read.lesson_count == 3 && achievements_lesson(&read, "chase").ticks == 600);
    assert_int_equal(achievements_medals(&read, MEDAL_SILVER), 2);
}

TEST(a_damaged_progress_file_keeps_its_good_lines) {
    home_write_text(PROGRESS,
                    "[round]\npen = many\nwave = 3\n[lesson]\nname = coil\nmedal = silver\n");
    Notices notices = {0};
    achievements_load(&notices, &(Achievements){0});
    assert_non_null(strstr(notices.items[0].text, "progress.ini:2"));
    Achievements read = stored();
    assert_true(read.feats[FEAT_WAVE] == 3 && achievements_medals(&read, MEDAL_SILVER) == 1);
}

TEST(a_medal_with_no_lesson_is_not_dropped_in_silence) {
    home_write_text(PROGRESS, "[lesson]\nmedal = gold\n[lesson]\nmedal = silver\nname = coil\n");
    Notices notices = {0};
    achievements_load(&notices, &(Achievements){0});
    assert_non_null(strstr(notices.items[0].text, "a [lesson] has no name"));
    Achievements read = stored();
    assert_int_equal(achievements_lesson(&read, "coil").medal, MEDAL_SILVER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_run_holds_still_through_its_countdown_while_the_player_aims),
        RIG_TEST(a_resumed_run_counts_down_too_and_a_pause_stops_the_count),
        EACH_DEVICE(a_new_player_goes_from_the_title_to_a_medal_and_on, home_set_up, rig_tear_down),
        RIG_TEST(a_failed_try_says_why_keeps_the_best_and_can_be_repeated),
        RIG_TEST(the_countdown_rings_the_head_near_a_wall_too),
        RIG_TEST(a_lesson_in_waves_shows_its_own_clock_and_no_wave),
        RIG_TEST(the_burrow_of_a_lesson_counts_down_to_its_litter),
        RIG_TEST(a_lessons_words_fade_over_a_danger),
        RIG_TEST(a_lesson_that_needs_a_loop_says_how_the_device_lays_one),
        RIG_TEST(a_verdict_is_worded_and_sounded_once_by_its_medal),
        cmocka_unit_test(a_lesson_has_no_results_of_a_round),
        RIG_TEST(a_third_medal_earns_a_skin_that_is_announced_picked_and_worn),
        RIG_TEST(a_skin_that_is_not_earned_is_not_worn),
        cmocka_unit_test(only_a_pen_that_stands_and_is_ones_own_is_a_feat),
        RIG_TEST(a_feat_in_a_match_is_kept_and_announced_at_once),
        RIG_TEST(a_daily_run_depends_on_the_day_and_not_on_the_player),
        RIG_TEST(the_best_of_a_day_is_kept_and_takes_no_saved_runs_place),
        RIG_TEST(three_daily_runs_with_pens_earn_the_rainbow),
        RIG_TEST(the_sample_of_progress_opens),
        RIG_TEST(two_windows_and_a_full_disk_lose_no_progress),
        RIG_TEST(a_damaged_progress_file_keeps_its_good_lines),
        RIG_TEST(a_medal_with_no_lesson_is_not_dropped_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
