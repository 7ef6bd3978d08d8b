#include <stdio.h>
#include <unistd.h>

#include "base/check.h"
#include "tools/sim/commands.h"
#include "tools/sim/paths.h"
#include "tools/sim/progress.h"
#include "tools/sim/trace.h"

static const char NAME[] = "ratsnake-sim trace";

typedef struct Tracing {
    const char *path;
    bool stream;
    const char *from, *to;
    TickSpan span;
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
    Rerun *rerun = &tracing->rerun;
    ReplayStatus status = rerun_seek(rerun, tracing->span.from, &error);
    bool written = true;
    while (status == REPLAY_OK && (written = trace_print(trace_frame(tracing), &error))) {
        progress_update(&tracing->progress, rerun->frame->tick - tracing->span.from);
        bool is_last = tracing->to != NULL && rerun->frame->tick == tracing->span.to;
        status = is_last ? REPLAY_END : rerun_next(rerun, &error);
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

static int trace_replay(const char *path, ReplayReader *reader, void *context) {
    Tracing *tracing = context;
    const ReplayInfo *info = replay_info(reader);
    Error error;
    if (!replay_parse_span(info, tracing->from, tracing->to, &tracing->span, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    tracing->path = path;
    tracing->rerun = rerun_begin(reader);
    tracing->progress =
        progress_begin(path_file_name(path), tracing->span.to - tracing->span.from + 1);
    tracing->progress.enabled &= !isatty(STDOUT_FILENO);
    if (!tracing->rerun.simulates) {
        fprintf(stderr,
                "%s: %s: recorded under rules revision %u, and this is revision %d, so the trace "
                "has only what the replay's snapshots hold\n",
                NAME, path, info->rules_revision, (int)rules_revision(&info->rules));
    }
    tracing->rerun.simulates &= !tracing->stream;
    int status = trace_frames(tracing);
    rerun_end(&tracing->rerun);
    return status;
}

int trace_command(int argc, char **argv) {
    Tracing tracing = {0};
    const Flag flags[] = {
        {"from", "TICK", "Start at this tick.", .text = &tracing.from},
        {"to", "TICK", "End with this tick.", .text = &tracing.to},
        {"stream", NULL, "Print what the replay's snapshots hold, and simulate nothing.",
         .on = &tracing.stream},
    };
    const Usage usage = {NAME, "REPLAY", "Prints each tick of a replay as a line of JSON.", flags,
                         .flag_count = COUNT_OF(flags)};
    return replay_command(usage, argc, argv, trace_replay, &tracing);
}
