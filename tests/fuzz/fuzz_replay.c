/* A replay, both run again and watched. An input that starts like a replay is the file itself. Any
   other is its chunks, which are given true checksums here, so that their contents are reached. */
#include <stdio.h>
#include <stdlib.h>

#include "client/core/playback.h"
#include "server/room/recorder.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/scenes.h"
#include "tools/sim/rerun.h"
#include "tools/sim/trace.h"

enum { SIGNATURE_START = 0x89, FRAMES_MAX = 24, SCENES = 6, COUNTS_SIZE = 2 };

/* A piece is a chunk's type, a byte each for its first frame and its count, and its contents. */
static ReplayBytes pack_chunks(Bytes input) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    CHECK(file != NULL);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Bytes body = pieces.body;
        if (body.size >= COUNTS_SIZE) {
            ReplayChunk chunk = {pieces.tag, body.data[0], body.data[1], body.data + COUNTS_SIZE,
                                 body.size - COUNTS_SIZE};
            size_t packed_size;
            uint8_t *packed = replay_chunk_pack(&chunk, &packed_size);
            fwrite(packed, 1, packed_size, file);
            free(packed);
        }
    }
    fclose(file);
    return (ReplayBytes){(uint8_t *)bytes, size};
}

static void trace(const Rerun *rerun) {
    if (rerun->world != NULL) {
        cJSON_Delete(trace_world(rerun->world, rerun->events, &rerun->names));
    }
    cJSON_Delete(trace_stream(rerun->frame, rerun->view, &rerun->names));
}

static void run_again(ReplaySource source) {
    ReplayReader *reader;
    Error error;
    if (replay_open(source, &reader, &error) != REPLAY_OK) {
        return;
    }
    Rerun rerun = rerun_begin(reader);
    for (int i = 0; i < FRAMES_MAX && rerun_next(&rerun, &error) == REPLAY_OK; i++) {
        if (i == 0 || rerun.frame->events.count > 0) {
            trace(&rerun);
        }
    }
    rerun_end(&rerun);
    replay_close(reader);
}

static void watch(ReplaySource source) {
    Error error;
    Playback *playback = playback_open(source, &error);
    if (playback == NULL) {
        return;
    }
    for (int i = 0; i < SCENES; i++) {
        scene_check(playback_scene(playback, MILLISECONDS(50 * i)));
    }
    playback_follow_next(playback, 1);
    playback_seek(playback, playback_status(playback).duration / 2);
    scene_check(playback_scene(playback, SECONDS(1)));
    playback_close(playback);
}

void fuzz_one(Bytes input) {
    bool whole = bytes_at(input, 0) == SIGNATURE_START;
    ReplayBytes file = whole ? (ReplayBytes){input.data, input.size} : pack_chunks(input);
    run_again(replay_source_from_memory(&file));
    watch(replay_source_from_memory(&file));
    if (!whole) {
        free((void *)file.bytes);
    }
}

static void seed_packed(void *context, const ReplayChunk *chunk) {
    (void)context;
    size_t size;
    uint8_t *packed = replay_chunk_pack(chunk, &size);
    seed_add((Bytes){packed, size});
    free(packed);
}

static void seed_unpacked(void *context, const ReplayChunk *chunk) {
    (void)context;
    const uint8_t start[] = {(uint8_t)chunk->type, (uint8_t)chunk->first_frame,
                             (uint8_t)chunk->frame_count};
    seed_add((Bytes){start, sizeof start});
    seed_add((Bytes){chunk->bytes, chunk->size});
    seed_end_piece();
}

static void finish(void *context) {
    (void)context;
    seed_finish();
}

static void seed_match(Mode mode, uint32_t ticks, ReplaySink sink) {
    Sample *sample = sample_create(mode);
    World *world = scripted_match_world(sample->match);
    Cast cast = scripted_match_cast(sample->match);
    RecorderDef def = {sink,
                       "sample",
                       .players = cast.players,
                       .player_count = cast.player_count,
                       .labels = cast.labels,
                       .label_count = cast.label_count};
    Recorder *recorder = recorder_create(&def, world);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        Step step = scripted_match_step(sample->match);
        recorder_add_tick(recorder, world, step.commands, step.command_count, step.events);
    }
    recorder_finish(recorder, world);
    sample_destroy(sample);
}

void fuzz_write_seeds(void) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        seed_match(mode, 12, (ReplaySink){NULL, seed_unpacked, finish});
    }
    seed_match(MODE_HUNT, 130, (ReplaySink){NULL, seed_unpacked, finish});
    seed_match(MODE_HUNT, 12, (ReplaySink){NULL, seed_packed, finish});
}
