/* A scenario file, with its first ticks played and held to its expectations. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tools/sim/checker.h"
#include "tools/sim/recording.h"
#include "tools/sim/world_file.h"

enum { TICKS_PLAYED = 4, SAVED_TICK = 2 };

/* Whatever file a scenario names, it gets this one. The replay target covers damaged ones. */
static bool load_sample_world(void *unused, Scenario *scenario, Error *error) {
    (void)unused;
    static Recording *recording;
    if (recording == NULL) {
        Sample *sample = sample_create(MODE_WAVES);
        sample_run(sample, SAVED_TICK);
        World *world = scripted_match_world(sample->match);
        RecordingDef def = {.cast = scripted_match_cast(sample->match)};
        recording = recording_begin(&def, world, error);
        recording_finish(recording, world);
        sample_destroy(sample);
    }
    ReplayBytes bytes = recording_bytes(recording);
    return world_file_load(replay_source_from_memory(&bytes), scenario, error);
}

static void play(const Scenario *scenario) {
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(&scenario->match, &refusal);
    CHECK(match != NULL);
    Names names = names_of_match(match);
    Checker *checker = checker_create(scenario);
    checker_see(checker, scripted_match_world(match), (Events){0}, &names);
    for (uint32_t tick = 0; tick < scenario->ticks; tick++) {
        Events events = scripted_match_step(match).events;
        checker_see(checker, scripted_match_world(match), events, &names);
    }
    for (uint32_t i = 0; i < scenario->expectation_count; i++) {
        checker_failure(checker, i);
    }
    checker_destroy(checker);
    scripted_match_destroy(match);
}

void fuzz_one(Bytes input) {
    Scenario scenario;
    Error error;
    ScenarioContext context = {.load_world = load_sample_world};
    if (scenario_read_text(&context, "input", (const char *)input.data, input.size, &scenario,
                           &error)) {
        scenario.ticks = min_u32(scenario.ticks, TICKS_PLAYED);
        play(&scenario);
        scenario_free(&scenario);
    }
}

/* scripts/fuzz adds every file of tests/scenarios. */
void fuzz_write_seeds(void) {
    seed_write(bytes_of_text("\xEF\xBB\xBF[Match]\r\n  Ticks = \"2\" ; short\r\n[snake.a]\r\n"
                             "bot = griefer\r\nskill = 50\r\njoin = 1\r\nleave = "
                             "2\r\n[expect]\r\na.x@1 = 0 ~ 9999\r\n"));
    seed_write(bytes_of_text(
        "[match]\nticks = 4\nspawns = off\n[snake.a]\nposition = 0 0\nsteer = 0:9 3:5\n"
        "steer = 2:-7\n[snake.b]\n[mouse.pip]\n[expect]\na.score > b.score\na.x@1 < a.x@end\n"
        "a.x@any = 6 ~ 1\nsnakes.x@any 1..end >= b.x@0\nevents.eat.first.tick <= tick\n"
        "a.events.eat.2.name != pip.name\npip.events.eat = 1\nevents.spawn.last.snake = b\n"));
    seed_write(bytes_of_text(
        "[match]\nworld = a.world\nticks = 4\n[snake.a]\nplayer = 1\nsteer = 2:90\n"
        "[snake.b]\nplayer = 2\nbot = ace\n[snake.c]\nplayer = 9\nsteer = 4:1\n[rock.r]\n"
        "[seats]\n2 = b leave\n2 = c join 1\n2 = c credit 50\n2 = c forfeit\n3 = a leave\n"
        "4 = b join 0\n4 = b await\n[expect]\nc.score@any = 50\nbig.distance.r@2 > 0\n"));
}
