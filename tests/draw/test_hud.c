#include <stdlib.h>

#include "base/check.h"
#include "client/app/draw/hunger.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_of_sixteen_snakes_keeps_to_its_triangles_and_draw_calls),
        cmocka_unit_test(the_death_replay_shows_all_three_seconds_and_the_contact_before_a_respawn),
        cmocka_unit_test(with_no_respawn_the_death_replay_loops_at_its_true_speed),
        cmocka_unit_test(a_snake_that_starves_faster_is_warned_sooner),
        cmocka_unit_test(muting_hides_a_players_chat_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
