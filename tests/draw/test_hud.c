#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "client/app/draw/hunger.h"
#include "client/app/draw/results.h"
#include "client/core/client.h"
#include "tests/draw/crowd.h"
#include "tests/draw/easel.h"
#include "tests/unit.h"

enum { TRIANGLES_MAX = 10000, DRAW_CALLS_MAX = 60 };

static void assert_within_budget(Easel *easel, const Scene *scene, HudOptions options) {
    CanvasStats stats = easel_draw(easel, scene, (FieldOptions){0}, &options);
    assert_in_range(stats.triangles, 2000, TRIANGLES_MAX);
    assert_in_range(stats.draw_calls, 1, DRAW_CALLS_MAX);
}

TEST(a_frame_of_sixteen_snakes_keeps_to_its_triangles_and_draw_calls) {
    static const float LENGTHS[] = {120, 220, 340, 500, 750, 1100, 1500, 2250, 3000, 4000};
    Easel easel = easel_create(320, 200);
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++) {
        Crowd *crowd = crowd_create(LENGTHS[i]);
        Scene past = crowd->scene;
        assert_within_budget(&easel, &past, (HudOptions){.show_stats = true});

        Crowd *penning = crowd_create(LENGTHS[i]);
        crowd_close_pens(penning);
        penning->scene.cues = &(Cue){CUE_PEN, true, .snake = 1, .amount = 5};
        penning->scene.cue_count = 1;
        assert_within_budget(&easel, &penning->scene, (HudOptions){0});
        free(penning);

        Cue cues[CROWD_SNAKES];
        for (uint32_t snake = 0; snake < CROWD_SNAKES; snake++) {
            cues[snake] = (Cue){.type = snake < 2 ? CUE_DEATH : CUE_BITE, .snake = snake + 1};
        }
        crowd->scene.cues = cues;
        crowd->scene.cue_count = CROWD_SNAKES;
        crowd->scene.own = NULL;
        crowd->scene.death = (SceneDeath){DEATH_ROCK, .seconds_ago = 1, .respawn_seconds = 1};
        assert_within_budget(&easel, &crowd->scene, (HudOptions){.death_scene = &past});

        crowd_end_round(crowd);
        assert_within_budget(&easel, &crowd->scene, (HudOptions){.show_log = true});
        free(crowd);
    }
    easel_destroy(&easel);
}

static float replay_seconds_at(float seconds_ago, float respawn_delay) {
    Scene scene = {.death = {DEATH_WALL, .seconds_ago = seconds_ago,
                             .respawn_seconds = fmaxf(respawn_delay - seconds_ago, 0)}};
    return hud_replay_seconds(&scene);
}

TEST(the_death_replay_shows_all_three_seconds_and_the_contact_before_a_respawn) {
    float before = replay_seconds_at(0, 2);
    assert_near(before, DEATH_REPLAY_SECONDS, 0.001);
    for (int frame = 1; frame < 120; frame++) {
        float now = replay_seconds_at((float)frame / 60, 2);
        assert_true(now <= before && before - now < 0.1F);
        before = now;
    }
    assert_near(replay_seconds_at(1.6F, 2), 0, 0.001);
}

TEST(with_no_respawn_the_death_replay_loops_at_its_true_speed) {
    assert_near(replay_seconds_at(1, 0), 2, 0.001);
    assert_near(replay_seconds_at(3.5F, 0), 0, 0.001);
    assert_near(replay_seconds_at(5.2F, 0), 2, 0.001);
}

TEST(a_snake_that_starves_faster_is_warned_sooner) {
    Rules rules = rules_default();
    rules.hunger_seconds = FIXED(30);
    rules.hunger_growth = FIXED(1000);
    SceneSnake snake = {.length = fixed_to_float(rules.base_length)};
    Scene scene = {.rules = &rules, .own = &snake, .hunger = 0.31F};
    assert_true(hunger_reserve(&scene) > RESERVE_LOW);

    /* Three times as hungry, it has five seconds left on half a bar. */
    snake.length += 2000;
    scene.hunger = 0.5F;
    assert_near(hunger_reserve(&scene), RESERVE_LOW, 0.01);
    rules.difficulty = DIFFICULTY_HARD;
    assert_true(hunger_reserve(&scene) < 0.9F * RESERVE_LOW);

    scene.own = NULL;
    assert_true(hunger_reserve(&scene) > RESERVE_LOW);
}

static bool mutes_everyone(void *context, const PlayerInfo *player) {
    (void)context;
    return player->id != 0;
}

/* How many pixels the newest line of the feed takes. */
static int pixels_of_line(FeedType type, HudOptions options) {
    Easel easel = easel_create(640, 400);
    Crowd *crowd = crowd_create(120);
    crowd->feed[1] = (FeedLine){type, crowd->players[1], .text = "Some words", .seconds_ago = 1};
    crowd->scene.feed_count = 1;
    easel_draw(&easel, &crowd->scene, (FieldOptions){0}, &options);
    SDL_Surface *without = easel_photo(&easel);
    crowd->scene.feed_count = 2;
    easel_draw(&easel, &crowd->scene, (FieldOptions){0}, &options);
    int count = easel_change(&easel, without).count;
    SDL_FreeSurface(without);
    free(crowd);
    easel_destroy(&easel);
    return count;
}

TEST(muting_hides_a_players_chat_and_nothing_else) {
    for (int in_log = 0; in_log < 2; in_log++) {
        HudOptions muting = {.show_log = in_log, .is_muted = mutes_everyone};
        assert_true(pixels_of_line(FEED_CHAT, (HudOptions){.show_log = in_log}) > 100);
        assert_int_equal(pixels_of_line(FEED_CHAT, muting), 0);
        assert_true(pixels_of_line(FEED_DEATH, muting) > 100);
    }
}

/* What changes on a desktop between two scenes. */
static Change change_between(const Scene *before, const Scene *after) {
    static const FieldOptions calm = {.reduced_motion = true};
    Easel easel = easel_create(640, 400);
    easel_draw(&easel, before, calm, &(HudOptions){.reduced_motion = true});
    SDL_Surface *photo = easel_photo(&easel);
    easel_draw(&easel, after, calm, &(HudOptions){.reduced_motion = true});
    Change change = easel_change(&easel, photo);
    SDL_FreeSurface(photo);
    easel_destroy(&easel);
    return change;
}

static Crowd *lone_snake(Mode mode) {
    Crowd *crowd = crowd_create(120);
    crowd->rules = rules_of_edition(EDITION_NEWEST, mode);
    crowd->scene.snake_count = 1;
    crowd->scene.creature_count = crowd->scene.prop_count = crowd->scene.feed_count = 0;
    return crowd;
}

TEST(a_kill_and_the_finale_each_get_a_banner_for_a_while) {
    Crowd *crowd = lone_snake(MODE_HUNT);
    Scene scene = crowd->scene;
    scene.kill = (SceneKill){crowd->players[1], 450, 1};
    assert_true(change_between(&crowd->scene, &scene).count > 1500);
    scene.kill.seconds_ago = 3;
    assert_int_equal(change_between(&crowd->scene, &scene).count, 0);
    scene.finale = true;
    scene.round.elapsed_ticks = scene.round.limit_ticks - 59 * TICKS_PER_SECOND;
    assert_true(change_between(&crowd->scene, &scene).count > 1500);
    scene.round.elapsed_ticks += 3 * TICKS_PER_SECOND;
    assert_true(rect_bottom(change_between(&crowd->scene, &scene).box) < 35);
    free(crowd);
}

TEST(no_banner_peeps_out_from_behind_the_death_card) {
    Crowd *crowd = lone_snake(MODE_HUNT);
    crowd->scene.own = NULL;
    crowd->scene.death = (SceneDeath){DEATH_RIVAL, .seconds_ago = 1, .respawn_seconds = 1};
    Scene scene = crowd->scene;
    scene.kill = (SceneKill){crowd->players[1], 450, 1};
    assert_int_equal(change_between(&crowd->scene, &scene).count, 0);
    free(crowd);
}

TEST(the_hud_shows_length_bounties_people_and_burrows) {
    Crowd *crowd = lone_snake(MODE_HUNT);
    Scene scene = crowd->scene;
    SceneSnake longer = crowd->snakes[0];
    longer.length = 987;
    scene.own = scene.snakes = &longer;
    Change length = change_between(&crowd->scene, &scene);
    assert_true(length.count > 10 && rect_bottom(length.box) < 35);

    scene = crowd->scene;
    scene.people_dots = 1 << 3;
    Change person = change_between(&crowd->scene, &scene);
    assert_true(person.count > 15 && person.box.x > 540);
    scene = crowd->scene;
    scene.burrow_dot_count = 1;
    assert_true(change_between(&crowd->scene, &scene).count > 15);

    crowd->feed[0] =
        (FeedLine){FEED_DEATH, crowd->players[1], crowd->players[2], .cause = DEATH_RIVAL};
    crowd->scene.feed_count = 1;
    FeedLine paid = crowd->feed[0];
    paid.bounty = 300;
    scene = crowd->scene;
    scene.feed = &paid;
    assert_true(change_between(&crowd->scene, &scene).count > 200);
    free(crowd);
}

TEST(the_scoreboard_fades_over_a_rock_and_not_over_a_headstone) {
    Crowd *crowd = lone_snake(MODE_HUNT);
    crowd->props[0] = (SceneProp){
        .position = {700, 400}, .radius = 25, .seconds_in_state = 9, .player = crowd->players};
    Scene scene = crowd->scene;
    scene.prop_count = 1;
    assert_true(change_between(&crowd->scene, &scene).box.w > 110);
    crowd->props[0].kind = PROP_HEADSTONE;
    assert_true(change_between(&crowd->scene, &scene).box.w < 30);
    free(crowd);
}

TEST(advice_fits_the_length_and_the_edition) {
    Rules first = rules_default();
    Rules newest = rules_of_edition(EDITION_NEWEST, MODE_HUNT);
    assert_non_null(strstr(death_advice(&newest, DEATH_HUNGER, 120), "Chase"));
    assert_non_null(strstr(death_advice(&newest, DEATH_HUNGER, 500), "Loop"));
    assert_non_null(strstr(death_advice(&newest, DEATH_HUNGER, 2000), "a pen"));
    assert_non_null(strstr(death_advice(&first, DEATH_HUNGER, 2000), "Loop"));
    assert_non_null(strstr(death_advice(&newest, DEATH_RIVAL, 2000), "bounty"));
    assert_null(strstr(death_advice(&newest, DEATH_RIVAL, 120), "bounty"));
    assert_null(strstr(death_advice(&first, DEATH_RIVAL, 2000), "bounty"));
}

TEST(the_podium_has_the_awards_and_the_players_own_place_and_catches) {
    Crowd *crowd = lone_snake(MODE_HUNT);
    SceneResults *results = &crowd->scene.results;
    crowd_end_round(crowd);
    results->own.feats.catches[STYLE_STEAL] = 17;
    results->awards[AWARD_MOST_BOUNTIES].player.id = 0;
    PodiumCard podium = results_podium(&crowd->scene);
    assert_int_equal(podium.place_count, TOP_PLAYERS_MAX + 1);
    assert_true(podium.places[TOP_PLAYERS_MAX].is_own && !podium.celebrates);
    assert_int_equal(podium.award_count, 2);
    assert_string_equal(podium.awards[1].label, "Longest");
    assert_string_equal(podium.awards[1].figure, "807");
    assert_string_equal(podium.strips[0].tallies[3].label, "STEAL");
    assert_string_equal(podium.strips[0].tallies[3].figure, "17");

    crowd->rules = rules_default();
    assert_int_equal(results_podium(&crowd->scene).strip_count, 1);
    crowd->rules.mode = MODE_SURVIVAL;
    assert_string_equal(results_podium(&crowd->scene).places[0].figure, "4:50");
    free(crowd);
}

TEST(a_team_gets_its_total_and_one_alone_gets_no_steps) {
    Crowd *crowd = lone_snake(MODE_WAVES);
    SceneResults *results = &crowd->scene.results;
    crowd_end_round(crowd);
    results->wave = 4;
    results->top_count = 2;
    assert_string_equal(results_podium(&crowd->scene).subtitle, "Team total 18517");
    results->total_score = 20000;
    assert_string_equal(results_podium(&crowd->scene).subtitle, "Team total 20000");
    results->top_count = 1;
    PodiumCard alone = results_podium(&crowd->scene);
    assert_true(alone.place_count == 0 && alone.award_count == 0 && alone.strip_count == 2);
    free(crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_of_sixteen_snakes_keeps_to_its_triangles_and_draw_calls),
        cmocka_unit_test(the_death_replay_shows_all_three_seconds_and_the_contact_before_a_respawn),
        cmocka_unit_test(with_no_respawn_the_death_replay_loops_at_its_true_speed),
        cmocka_unit_test(a_snake_that_starves_faster_is_warned_sooner),
        cmocka_unit_test(muting_hides_a_players_chat_and_nothing_else),
        cmocka_unit_test(a_kill_and_the_finale_each_get_a_banner_for_a_while),
        cmocka_unit_test(no_banner_peeps_out_from_behind_the_death_card),
        cmocka_unit_test(the_hud_shows_length_bounties_people_and_burrows),
        cmocka_unit_test(the_scoreboard_fades_over_a_rock_and_not_over_a_headstone),
        cmocka_unit_test(advice_fits_the_length_and_the_edition),
        cmocka_unit_test(the_podium_has_the_awards_and_the_players_own_place_and_catches),
        cmocka_unit_test(a_team_gets_its_total_and_one_alone_gets_no_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
