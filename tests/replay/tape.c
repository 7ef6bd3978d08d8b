#include "tests/replay/tape.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "server/room/recorder.h"
#include "tests/unit.h"

static void write_chunk(void *context, const ReplayChunk *chunk) {
    Tape *tape = context;
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    tape->bytes = memory_reserve(tape->bytes, &tape->capacity, tape->size + (uint32_t)size, 1);
    memcpy(tape->bytes + tape->size, bytes, size);
    free(bytes);
    tape->size += (uint32_t)size;
    assert_true(tape->chunk_count < TAPE_CHUNKS_MAX);
    tape->chunk_ends[tape->chunk_count] = tape->size;
    tape->frames_by[tape->chunk_count++] = chunk->first_frame + chunk->frame_count;
}

static void close_tape(void *context) {
    ((Tape *)context)->closed = true;
}

ReplaySink tape_sink(Tape *tape) {
    return (ReplaySink){tape, write_chunk, close_tape};
}

Scenario scenario_of(const char *text) {
    Scenario scenario;
    Error error;
    if (!scenario_read_text(&(ScenarioContext){0}, "test", text, strlen(text), &scenario, &error)) {
        fail_msg("%s", error.text);
    }
    return scenario;
}

ScriptedMatch *match_of(const Scenario *scenario) {
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(&scenario->match, &refusal);
    assert_non_null(match);
    return match;
}

void record_scenario(const char *text, ReplaySink sink) {
    Scenario scenario = scenario_of(text);
    ScriptedMatch *match = match_of(&scenario);
    Cast cast = scripted_match_cast(match);
    RecorderDef def = {.sink = sink,
                       .title = "test",
                       .seed = scenario.match.world.seed,
                       .players = cast.players,
                       .player_count = cast.player_count};
    Recorder *recorder = recorder_create(&def, scripted_match_world(match));
    for (uint32_t tick = 0; tick < scenario.ticks; tick++) {
        Step step = scripted_match_step(match);
        recorder_add_tick(recorder, scripted_match_world(match), step.commands, step.command_count,
                          step.events);
    }
    recorder_finish(recorder, scripted_match_world(match));
    scripted_match_destroy(match);
    scenario_free(&scenario);
}

ReplayStatus read_through(ReplaySource source, uint32_t *frames, Error *error) {
    ReplayReader *reader;
    const ReplayFrame *frame;
    ReplayStatus status = replay_open(source, &reader, error);
    *frames = 0;
    while (status == REPLAY_OK && (status = replay_next(reader, &frame, error)) == REPLAY_OK) {
        assert_int_equal(frame->index, (*frames)++);
    }
    replay_close(reader);
    return status;
}
