/* What a watcher gets from a replay, with no simulation. */
#include <stdlib.h>

#include "base/check.h"
#include "proto/snapshot/snapshot.h"
#include "tests/replay/tape.h"
#include "tests/unit.h"
#include "tools/sim/difference.h"

enum { TICKS = 1301 };

/* ada leaves a headstone and then her seat; bob leaves only his seat. */
#define MATCH(mode)                                                                                \
    "[match]\nseed = 5\nticks = 1301\n"                                                            \
    "[rules]\nmode = " mode "\nbots = 6\nseats = 6\nsnake_speed = 200\nstart_length = 900\n"       \
    "[snake.ada]\nposition = 0 0\nhunger = 0.01\nleave = 60\n"                                     \
    "[snake.bob]\nleave = 30\n"

typedef struct Watcher {
    Tape tape;
    ReplayBytes bytes;
    ReplayReader *reader;
    SnapshotDecoder *decoder;
} Watcher;

static void open_watcher(Watcher *watcher, const char *scenario) {
    *watcher = (Watcher){.decoder = snapshot_decoder_create()};
    record_scenario(scenario, tape_sink(&watcher->tape));
    assert_true(watcher->tape.closed);
    watcher->bytes = (ReplayBytes){watcher->tape.bytes, watcher->tape.size};
    Error error;
    assert_int_equal(
        replay_open(replay_source_from_memory(&watcher->bytes), &watcher->reader, &error),
        REPLAY_OK);
}

static void close_watcher(Watcher *watcher) {
    replay_close(watcher->reader);
    snapshot_decoder_destroy(watcher->decoder);
    free(watcher->tape.bytes);
}

static const ReplayFrame *watch(Watcher *watcher) {
    const ReplayFrame *frame = NULL;
    Error error;
    assert_int_equal(replay_next(watcher->reader, &frame, &error), REPLAY_OK);
    if (frame->snapshot.size > 0) {
        assert_int_equal(
            snapshot_decode(watcher->decoder, frame->snapshot.bytes, frame->snapshot.size),
            SNAPSHOT_OK);
    }
    return frame;
}

static void assert_shows(const View *seen, const View *truth, const Arena *arena) {
    assert_int_equal(seen->tick, truth->tick);
    assert_int_equal(seen->snake_count, truth->snake_count);
    assert_int_equal(seen->creature_count, truth->creature_count);
    assert_int_equal(seen->prop_count, truth->prop_count);
    for (const ViewSnake *real = truth->snakes; real < truth->snakes + truth->snake_count; real++) {
        const ViewSnake *snake = view_find_snake(seen, real->id);
        assert_non_null(snake);
        assert_true(snake->trail.count >= real->trail.count);
        uint32_t tail = real->trail.count - 1;
        assert_true(arena_distance_squared(arena, snake->head.position, real->head.position) <
                    fixed_squared(FIXED_ONE));
        assert_true(arena_distance_squared(arena, trail_point(&snake->trail, tail),
                                           trail_point(&real->trail, tail)) <
                    fixed_squared(FIXED_ONE));
    }
}

static void assert_tells(const ReplayFrame *frame, const World *world, Step step) {
    assert_int_equal(frame->hash, world_hash(world));
    assert_int_equal(commands_differ_at((Step){frame->commands, frame->command_count, {0}}, step),
                     -1);
    assert_int_equal(events_differ_at(frame->events, step.events), -1);
    for (Seat seat = 0; (uint32_t)seat < frame->seat_count; seat++) {
        Standing real = world_standing(world, seat);
        assert_int_equal(frame->standings[seat].player, real.player);
        assert_int_equal(frame->standings[seat].score, real.score);
        assert_int_equal(frame->standings[seat].alive, real.alive);
        assert_int_equal(frame->standings[seat].length, real.length);
    }
}

static void compare_with_the_match(const char *text) {
    Watcher watcher;
    open_watcher(&watcher, text);
    const ReplayInfo *info = replay_info(watcher.reader);
    Scenario scenario = scenario_of(text);
    assert_memory_equal(&info->rules, &scenario.match.world.rules, sizeof(Rules));
    assert_true(info->finished && info->seed == 5 && info->frame_count == TICKS + 1);
    ScriptedMatch *match = match_of(&scenario);
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        Step step = tick > 0 ? scripted_match_step(match) : (Step){0};
        const ReplayFrame *frame = watch(&watcher);
        assert_tells(frame, scripted_match_world(match), step);
        assert_int_equal(frame->world.size > 0, tick % 600 == 0 || tick == TICKS);
        if (tick % 2 == 0 || tick == TICKS) {
            assert_shows(&snapshot_decoder_at(watcher.decoder, 0)->view,
                         world_view_all(scripted_match_world(match)), &info->arena);
        }
    }
    scripted_match_destroy(match);
    scenario_free(&scenario);
    close_watcher(&watcher);
}

TEST(replay_shows_all_of_a_hunt) {
    compare_with_the_match(MATCH("hunt"));
}

TEST(replay_shows_all_of_waves) {
    compare_with_the_match(MATCH("waves"));
}

TEST(seek_lands_on_a_key_frame_that_needs_nothing_before_it) {
    Watcher watcher;
    open_watcher(&watcher, MATCH("hunt"));
    uint64_t digests[TICKS + 1];
    uint32_t scores[TICKS + 1];
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        scores[tick] = watch(&watcher)->standings[5].score;
        digests[tick] = snapshot_digest(snapshot_decoder_at(watcher.decoder, 0));
    }
    const uint32_t seeks[][2] = {{700, 600}, {0, 0}, {119, 0}, {120, 120}, {UINT32_MAX, 1200}};
    for (size_t i = 0; i < COUNT_OF(seeks); i++) {
        replay_seek(watcher.reader, seeks[i][0]);
        snapshot_decoder_reset(watcher.decoder, 0);
        for (uint32_t tick = seeks[i][1]; tick < seeks[i][1] + 100; tick++) {
            const ReplayFrame *frame = watch(&watcher);
            assert_int_equal(frame->tick, tick);
            assert_int_equal(frame->standings[5].score, scores[tick]);
            assert_int_equal(snapshot_digest(snapshot_decoder_at(watcher.decoder, 0)),
                             digests[tick]);
        }
    }
    close_watcher(&watcher);
}

TEST(names_last_as_long_as_a_seat_or_a_headstone) {
    Watcher watcher;
    open_watcher(&watcher, MATCH("hunt"));
    watch(&watcher);
    assert_string_equal(replay_player(watcher.reader, 2)->name, "bob");
    replay_seek(watcher.reader, 600);
    watch(&watcher);
    assert_string_equal(replay_player(watcher.reader, 1)->name, "ada");
    assert_null(replay_player(watcher.reader, 2));
    assert_true(replay_player(watcher.reader, 3)->is_bot);
    close_watcher(&watcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replay_shows_all_of_a_hunt),
        cmocka_unit_test(replay_shows_all_of_waves),
        cmocka_unit_test(seek_lands_on_a_key_frame_that_needs_nothing_before_it),
        cmocka_unit_test(names_last_as_long_as_a_seat_or_a_headstone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
