#include <stdio.h>
#include <unistd.h>

#include "base/check.h"
#include "config/flags.h"
#include "proto/io/replay_file.h"
#include "tools/sim/commands.h"
#include "tools/sim/progress.h"
#include "tools/sim/rerun.h"
#include "tools/sim/trace.h"

static const char NAME[] = "ratsnake-sim trace";

typedef struct Tracing {
    const char *path;
    Rerun rerun;
    Progress progress;
    bool diverged;
} Tracing;

static cJSON *trace_frame(Tracing *tracing) {
    Rerun *rerun = &tracing->rerun;
    if (!rerun->simulates) {
        return trace_stream(rerun->frame, rerun->view, &rerun->names);
    }
    if (!tracing->diverged && world_hash(rerun->world) != rerun->frame->hash) {
        tracing->diverged = true;
        progress_end(&tracing->progress);
        fprintf(stderr,
                "%s: %s: from tick %u on, this build plays another match than the recorded one; "
                "--stream prints what was recorded\n",
                NAME, tracing->path, rerun->frame->tick);
    }
    return trace_world(rerun->world, rerun->events, &rerun->names);
}

static int trace_frames(Tracing *tracing) {
    Error error;
    ReplayStatus status = REPLAY_OK;
    bool written = true;
    while (written && (status = rerun_next(&tracing->rerun, &error)) == REPLAY_OK) {
        written = trace_print(trace_frame(tracing), &error);
        progress_update(&tracing->progress, tracing->rerun.frame->index);
    }
    progress_end(&tracing->progress);
    if (!written || !trace_flush(&error)) {
        return flags_report(NAME, &error, EXIT_FAILED);
    }
    if (status != REPLAY_END) {
        fprintf(stderr, "%s: %s: %s\n", NAME, tracing->path, error.text);
    }
    return status == REPLAY_DAMAGED || tracing->diverged ? EXIT_FAILED : EXIT_OK;
}

static int trace_replay(const char *path, ReplayReader *reader, bool stream) {
    const ReplayInfo *info = replay_info(reader);
    Tracing tracing = {.path = path,
                       .rerun = rerun_begin(reader),
                       .progress = progress_begin(name_of_file(path), info->frame_count)};
    tracing.progress.enabled &= !isatty(STDOUT_FILENO);
    if (!tracing.rerun.simulates) {
        fprintf(stderr,
                "%s: %s: recorded under rules revision %u, and this is revision %d, so the trace "
                "has only what the replay's stream holds\n",
                NAME, path, info->rules_revision, (int)rules_revision(&info->rules));
    }
    tracing.rerun.simulates &= !stream;
    int status = trace_frames(&tracing);
    rerun_end(&tracing.rerun);
    return status;
}

int trace_command(int argc, char **argv) {
    bool stream = false;
    const Flag flags[] = {
        {"stream", NULL, "Print what was recorded for watchers, and simulate nothing.",
         .on = &stream},
    };
    const Usage usage = {NAME,
                         "REPLAY",
                         "Prints each tick of a replay as a line of JSON.",
                         flags,
                         COUNT_OF(flags),
                         .min_arguments = 1,
                         .max_arguments = 1};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    ReplayFile file;
    ReplayReader *reader;
    Error error;
    ReplayStatus opened = replay_file_open(&file, arguments.values[0], &reader, &error);
    if (opened != REPLAY_OK) {
        return flags_report(NAME, &error, exit_status_of(opened));
    }
    status = trace_replay(arguments.values[0], reader, stream);
    replay_close(reader);
    replay_file_close(&file);
    return status;
}
