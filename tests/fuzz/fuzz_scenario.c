/* A scenario file, with its first ticks played and held to its expectations. */
#include "tests/fuzz/fuzz.h"
#include "tools/sim/checker.h"

enum { TICKS_PLAYED = 4 };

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
    if (scenario_read_text("input", (const char *)input.data, input.size, &scenario, &error)) {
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
}
