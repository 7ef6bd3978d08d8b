#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/core/playback.h"
#include "client/core/point.h"
#include "server/room/recorder.h"
#include "sim/place.h"
#include "tests/unit.h"

/* Ada runs right from the origin and eats a mouse. Bo runs left, and hits the wall at 11.07 s. */
enum { ADA = 5, BO = 9, ROUND_SECONDS = 20 };

static uint8_t *file;
static uint32_t file_size, file_capacity;
static ReplayBytes source;
static Microseconds now;

static void write_chunk(void *context, const ReplayChunk *chunk) {
    (void)context;
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    file = memory_reserve(file, &file_capacity, file_size + (uint32_t)size, 1);
    memcpy(file + file_size, bytes, size);
    file_size += (uint32_t)size;
    free(bytes);
}

static void close_file(void *context) {
    (void)context;
}

static World *set_up_world(void) {
    WorldDef def = {.rules = rules_default(), .first_tick = (Tick)-100, .spawns_off = true};
    def.rules.arena_width = def.rules.arena_height = FIXED(8000);
    def.rules.round_seconds = ROUND_SECONDS;
    World *world = world_create(&def);
    Error error;
    SnakeDef bo = {.head = {{FIXED(-2000), FIXED(300)}, ANGLE_HALF}};
    CreatureDef mouse = creature_def(CREATURE_MOUSE, (Vec){FIXED(150), 0});
    mouse.traits.pause_time = FIXED(60);
    assert_true(world_place_snake(world, 0, ADA, &(SnakeDef){0}, &error) &&
                world_place_snake(world, 1, BO, &bo, &error) &&
                world_place_creature(world, &mouse, &error));
    return world;
}

static void record(void) {
    World *world = set_up_world();
    const PlayerInfo players[] = {{.id = ADA, .name = "Ada"}, {.id = BO, .name = "Bo"}};
    Recorder *recorder = recorder_create(&(RecorderDef){.sink = {NULL, write_chunk, close_file},
                                                        .title = "meadow",
                                                        .players = players,
                                                        .player_count = 2},
                                         world);
    while (world_round(world).phase != ROUND_OVER) {
        recorder_add_tick(recorder, world, NULL, 0, world_step(world, NULL, 0));
    }
    recorder_finish(recorder, world);
    world_destroy(world);
}

static Playback *open_first(size_t size) {
    source = (ReplayBytes){file, size};
    Error error;
    Playback *playback = playback_open(replay_source_from_memory(&source), &error);
    assert_non_null(playback);
    playback_scene(playback, now);
    return playback;
}

static uint32_t cues_seen[CUE_SCORE + 1];

static const Scene *play(Playback *playback, uint32_t milliseconds) {
    const Scene *scene = playback_scene(playback, now);
    for (; milliseconds > 0; milliseconds -= 10) {
        scene = playback_scene(playback, now += MILLISECONDS(10));
        for (uint32_t i = 0; i < scene->cue_count; i++) {
            cues_seen[scene->cues[i].type]++;
        }
    }
    return scene;
}

TEST(a_replay_plays_smoothly_to_its_results) {
    Playback *playback = open_first(file_size);
    for (int frame = 1; frame <= 500; frame++) {
        assert_near(play(playback, 10)->camera.x, 1.8 * frame, 0.3);
    }
    const Scene *scene = play(playback, 0);
    assert_string_equal(scene->watched->name, "Ada");
    assert_true(cues_seen[CUE_BITE] == 1 && scene->score > 0 && scene->rank == 1);
    scene = play(playback, 16000);
    PlaybackStatus status = playback_status(playback);
    assert_true(status.at_end && status.problem == NULL);
    assert_near(status.duration, ROUND_SECONDS, 0.02);
    assert_int_equal(scene->results.top_count, 2);
    assert_string_equal(scene->results.top[0].player.name, "Ada");
    assert_string_equal(scene->feed[0].player.name, "Bo");
    playback_close(playback);
}

TEST(pause_and_speed_set_the_pace) {
    Playback *playback = open_first(file_size);
    playback_set_speed(playback, 4);
    assert_near(play(playback, 1000)->camera.x, 720, 0.5);
    playback_set_paused(playback, true);
    assert_near(play(playback, 1000)->camera.x, 720, 0.5);
    playback_set_paused(playback, false);
    playback_set_speed(playback, 0);
    assert_near(play(playback, 1000)->camera.x, 720 + 180 * PLAYBACK_SPEED_MIN, 0.5);
    playback_close(playback);
}

TEST(a_seek_either_way_shows_that_moment_and_cues_nothing) {
    Playback *playback = open_first(file_size);
    playback_set_paused(playback, true);
    const float times[] = {15.01F, 1.9F, 11.5F, 0, 6, -5, 500};
    for (int i = 0; i < 7; i++) {
        playback_seek(playback, times[i]);
        const Scene *scene = playback_scene(playback, now);
        float seconds = clamp_float(times[i], 0, ROUND_SECONDS);
        assert_near(scene->camera.x, 180 * seconds, 0.5);
        assert_int_equal(scene->snake_count, seconds < 11 ? 2 : 1);
        assert_int_equal(scene->creature_count, seconds < 1 ? 1 : 0);
        assert_int_equal(scene->cue_count, 0);
    }
    playback_close(playback);
}

TEST(the_camera_follows_any_snake_and_stays_where_it_died) {
    Playback *playback = open_first(file_size);
    play(playback, 1000);
    playback_set_paused(playback, true);
    playback_follow_next(playback, -1);
    const Scene *scene = play(playback, 0);
    assert_string_equal(scene->watched->name, "Bo");
    assert_near(scene->camera.x, -2180, 0.5);
    playback_set_paused(playback, false);
    assert_near(play(playback, 13000)->camera.x, -3995, 5);
    assert_int_equal(cues_seen[CUE_DEATH], 1);
    playback_follow_next(playback, 1);
    assert_near(play(playback, 1000)->camera.x, 2700, 0.5);
    playback_close(playback);
}

TEST(a_cut_replay_plays_up_to_its_last_whole_chunk_and_says_so) {
    Playback *playback = open_first(file_size * 3 / 4);
    PlaybackStatus status = playback_status(playback);
    assert_non_null(strstr(status.problem, "cut short"));
    assert_true(status.duration > 1 && status.duration < ROUND_SECONDS - 1);
    assert_near(play(playback, 20000)->camera.x, 180 * status.duration, 3.5);
    assert_true(playback_status(playback).at_end);
    playback_close(playback);
}

TEST(a_damaged_replay_plays_up_to_the_damage_and_says_so) {
    for (uint32_t at = file_size / 2; at < file_size * 3 / 4; at += 37) {
        file[at] ^= 0x10;
        Playback *playback = open_first(file_size);
        playback_set_speed(playback, PLAYBACK_SPEED_MAX);
        play(playback, 2000);
        PlaybackStatus status = playback_status(playback);
        assert_true(status.at_end && status.duration < ROUND_SECONDS - 1);
        assert_non_null(status.problem);
        playback_seek(playback, ROUND_SECONDS);
        assert_near(play(playback, 0)->camera.x, 180 * status.duration, 3.5);
        playback_close(playback);
        file[at] ^= 0x10;
    }
}

TEST(a_file_that_is_no_replay_is_refused_with_the_reason) {
    source = (ReplayBytes){(const uint8_t *)"[match]\nseed = 7\nticks = 600\n", 29};
    Error error;
    assert_null(playback_open(replay_source_from_memory(&source), &error));
    assert_non_null(strstr(error.text, "replay"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_plays_smoothly_to_its_results),
        cmocka_unit_test(pause_and_speed_set_the_pace),
        cmocka_unit_test(a_seek_either_way_shows_that_moment_and_cues_nothing),
        cmocka_unit_test(the_camera_follows_any_snake_and_stays_where_it_died),
        cmocka_unit_test(a_cut_replay_plays_up_to_its_last_whole_chunk_and_says_so),
        cmocka_unit_test(a_damaged_replay_plays_up_to_the_damage_and_says_so),
        cmocka_unit_test(a_file_that_is_no_replay_is_refused_with_the_reason),
    };
    record();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(file);
    return failed;
}
