#include "client/app/play/replay.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/storage.h"

OpenReplay *open_replay_create(const char *place, Error *error) {
    ReplaySource source;
    if (!storage_open_replay(place, &source, error)) {
        return NULL;
    }
    Playback *playback = playback_open(source, error);
    if (!playback) {
        error_prefix(error, "%s: ", place);
        storage_close_replay(source);
        return NULL;
    }
    OpenReplay *replay = memory_new(1, sizeof *replay);
    *replay = (OpenReplay){.source = source, .playback = playback};
    return replay;
}

void open_replay_destroy(OpenReplay *replay) {
    if (replay) {
        playback_close(replay->playback);
        storage_close_replay(replay->source);
        free(replay);
    }
}

const Scene *open_replay_advance(OpenReplay *replay, Microseconds elapsed) {
    replay->now += elapsed;
    return playback_scene(replay->playback, replay->now);
}
