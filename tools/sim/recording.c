#include "tools/sim/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "proto/io/replay_file.h"
#include "server/room/recorder.h"
#include "tools/sim/markup.h"
#include "tools/sim/names.h"

struct Recording {
    const char *path;
    Cast cast;
    Tick first_tick;
    Recorder *recorder;
    ReplayFile file;
    TextBuffer memory;
    int write_errno; /* of the first write that failed */
};

static void write_chunk(void *context, const ReplayChunk *chunk) {
    Recording *recording = context;
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    if (recording->path == NULL) {
        fwrite(bytes, 1, size, recording->memory.file);
    } else if (recording->write_errno == 0 && !replay_file_append(&recording->file, bytes, size)) {
        recording->write_errno = errno;
    }
    free(bytes);
}

static void close_sink(void *context) {
    Recording *recording = context;
    if (recording->path == NULL) {
        text_buffer_close(&recording->memory);
    } else {
        replay_file_close(&recording->file);
    }
}

Recording *recording_begin(const RecordingDef *def, World *world, Error *error) {
    int descriptor =
        def->path != NULL ? open(def->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (def->path != NULL && descriptor < 0) {
        error_set(error, "cannot write %s: %s", def->path, strerror(errno));
        return NULL;
    }
    Recording *recording = memory_new(1, sizeof *recording);
    *recording = (Recording){def->path, def->cast, world_tick(world), .file = {descriptor}};
    if (def->path == NULL) {
        text_buffer_open(&recording->memory);
    }
    RecorderDef recorder = {.sink = {recording, write_chunk, close_sink},
                            .title = def->title,
                            .seed = def->seed,
                            .save_every_tick = def->save_every_tick,
                            .players = def->cast.players,
                            .player_count = def->cast.player_count,
                            .labels = def->cast.labels,
                            .label_count = def->cast.label_count};
    recording->recorder = recorder_create(&recorder, world);
    return recording;
}

void recording_destroy(Recording *recording) {
    if (recording != NULL) {
        free(recording->memory.bytes);
        free(recording);
    }
}

/* A recorder soon forgets whoever has no seat, so it is told again of those who join late. */
static void introduce_newcomers(Recording *recording, Step step) {
    for (uint32_t i = 0; i < step.command_count; i++) {
        const Command *command = &step.commands[i];
        const PlayerInfo *player =
            command->type == COMMAND_JOIN ? cast_player(&recording->cast, command->player) : NULL;
        if (player != NULL) {
            recorder_add_player(recording->recorder, player);
        }
    }
}

void recording_add(Recording *recording, World *world, Step step) {
    if (world_tick(world) != recording->first_tick + 1) {
        introduce_newcomers(recording, step);
    }
    recorder_add_tick(recording->recorder, world, step.commands, step.command_count, step.events);
}

void recording_finish(Recording *recording, World *world) {
    recorder_finish(recording->recorder, world);
}

bool recording_check(const Recording *recording, Error *error) {
    return recording->write_errno == 0 || error_set(error, "cannot write %s: %s", recording->path,
                                                    strerror(recording->write_errno));
}

ReplayBytes recording_bytes(const Recording *recording) {
    return (ReplayBytes){(const uint8_t *)recording->memory.bytes, recording->memory.size};
}
