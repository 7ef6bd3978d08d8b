#include "client/app/play/viewer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "proto/io/replay_file.h"

struct Viewer {
    ReplayFile file;
    Playback *playback;
    Microseconds now;
};

Viewer *viewer_open(const char *path, Error *error) {
    Viewer *viewer = memory_new(1, sizeof *viewer);
    ReplaySource source;
    if (replay_file_open_source(&viewer->file, path, &source, error)) {
        viewer->playback = playback_open(source, error);
        if (viewer->playback) {
            return viewer;
        }
        error_prefix(error, "%s: ", path);
        replay_file_close(&viewer->file);
    }
    free(viewer);
    return NULL;
}

void viewer_close(Viewer *viewer) {
    playback_close(viewer->playback);
    replay_file_close(&viewer->file);
    free(viewer);
}

const Scene *viewer_advance(Viewer *viewer, Microseconds elapsed) {
    viewer->now += elapsed;
    return playback_scene(viewer->playback, viewer->now);
}

Playback *viewer_playback(const Viewer *viewer) {
    return viewer->playback;
}
