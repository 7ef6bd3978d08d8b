/* No flag can plant a desync in the events alone, so these tests record one themselves. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/room/recorder.h"
#include "tests/unit.h"
#include "tools/sim/commands.h"
#include "tools/sim/scenario_flags.h"

static const char MEAL[] = "[match]\nspawns = off\n[snake.ada]\nposition = 0 0\n"
                           "[mouse.pip]\nposition = 5 0\n";

static void write_chunk(void *file, const ReplayChunk *chunk) {
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    free(bytes);
}

static void close_file(void *file) {
    assert_int_equal(fclose(file), 0);
}

/* Records one tick, with a wrong amount in its meal's event. */
static void record_meal(char *path, uint32_t amount) {
    Scenario scenario;
    Error error;
    assert_true(
        scenario_read_text(&(ScenarioContext){0}, "meal", MEAL, strlen(MEAL), &scenario, &error));
    ScriptedMatch *match = scenario_start(&scenario);
    World *world = scripted_match_world(match);
    Cast cast = scripted_match_cast(match);
    RecorderDef def = {.sink = {fdopen(mkstemp(path), "wb"), write_chunk, close_file},
                       .title = "meal",
                       .players = cast.players,
                       .player_count = cast.player_count,
                       .labels = cast.labels,
                       .label_count = cast.label_count};
    Recorder *recorder = recorder_create(&def, world);
    Step step = scripted_match_step(match);
    Event events[4];
    assert_in_range(step.events.count, 1, 4);
    for (uint32_t i = 0; i < step.events.count; i++) {
        events[i] = step.events.items[i];
        events[i].amount = events[i].type == EVENT_EAT ? amount : events[i].amount;
    }
    recorder_add_tick(recorder, world, step.commands, step.command_count,
                      (Events){.items = events, .count = step.events.count});
    recorder_finish(recorder, world);
    scripted_match_destroy(match);
    scenario_free(&scenario);
}

static void assert_blames_the_meal(int (*command)(int, char **), int argc, char **argv) {
    FILE *caught = tmpfile();
    fflush(stdout);
    int original = dup(STDOUT_FILENO);
    dup2(fileno(caught), STDOUT_FILENO);
    int status = command(argc, argv);
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);
    char text[1024] = {0};
    assert_true(pread(fileno(caught), text, sizeof text - 1, 0) > 0);
    fclose(caught);
    assert_int_equal(status, EXIT_FAILED);
    assert_non_null(strstr(text, "at tick 1: the events differ\n"));
    assert_null(strstr(text, "hash"));
    const char *first = strstr(text, "  event eat: snake ada, id 1, name pip, amount 777,");
    assert_non_null(first);
    assert_non_null(strstr(first, "\n  event eat: snake ada, id 1, name pip, amount "));
}

TEST(where_only_the_events_differ_both_are_shown_and_no_hash_is_blamed) {
    char a[] = "/tmp/ratsnake-events-XXXXXX";
    char b[] = "/tmp/ratsnake-events-XXXXXX";
    record_meal(a, 777);
    record_meal(b, 778);
    assert_blames_the_meal(verify_command, 2, (char *[]){"verify", a, NULL});
    assert_blames_the_meal(diff_command, 3, (char *[]){"diff", a, b, NULL});
    unlink(a);
    unlink(b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(where_only_the_events_differ_both_are_shown_and_no_hash_is_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
