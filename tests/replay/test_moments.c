/* What a replay's time line marks. */
#include <stdlib.h>

#include "client/core/playback.h"
#include "tests/replay/tape.h"
#include "tests/unit.h"

static const char MATCH[] =
    "[match]\nseed = 5\nticks = 3000\n"
    "[rules]\nedition = 2\nbots = 6\nseats = 6\nbot_skill = sharp\nstart_length = 1500\n"
    "[snake.ada]\nposition = 0 0\nhunger = 0.01\n";

TEST(every_death_and_pen_is_found_without_playing_on) {
    Tape tape = {0};
    record_scenario(MATCH, tape_sink(&tape));
    ReplayBytes bytes = {tape.bytes, tape.size};
    Playback *playback = playback_open(replay_source_from_memory(&bytes), &(Error){0});
    for (int frame = 0; frame < 15; frame++) {
        playback_scene(playback, 0);
    }
    PlaybackStatus status = playback_status(playback);

    Scenario scenario = scenario_of(MATCH);
    ScriptedMatch *match = match_of(&scenario);
    uint32_t found = 0, pens = 0;
    for (uint32_t tick = 1; tick <= scenario.ticks; tick++) {
        Events events = scripted_match_step(match).events;
        for (const Event *event = events.items; event < events.items + events.count; event++) {
            if (event->type == EVENT_DEATH || event->type == EVENT_PEN) {
                assert_true(found < status.moment_count);
                const Moment *moment = &status.moments[found++];
                assert_int_equal(moment->kind,
                                 event->type == EVENT_PEN ? MOMENT_PEN : MOMENT_DEATH);
                assert_int_equal(moment->player,
                                 world_standing(scripted_match_world(match), event->seat).player);
                assert_near(moment->seconds, (double)tick / TICKS_PER_SECOND, 0.001);
                pens += event->type == EVENT_PEN;
            }
        }
    }
    assert_true(found == status.moment_count && pens > 0 && pens < found);
    scripted_match_destroy(match);
    scenario_free(&scenario);
    playback_close(playback);
    free(tape.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_death_and_pen_is_found_without_playing_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
