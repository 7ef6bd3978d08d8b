#include "tools/sim/rerun.h"

#include "config/flags.h"
#include "config/value.h"
#include "proto/io/replay_file.h"

Rerun rerun_begin(ReplayReader *reader) {
    const ReplayInfo *info = replay_info(reader);
    return (Rerun){.reader = reader,
                   .names = names_of_replay(reader),
                   .simulates = info->rules_revision == rules_revision(&info->rules),
                   .decoder = snapshot_decoder_create()};
}

void rerun_end(Rerun *rerun) {
    snapshot_decoder_destroy(rerun->decoder);
    world_destroy(rerun->world);
}

static bool follow_stream(Rerun *rerun, Error *error) {
    const ReplayFrame *frame = rerun->frame;
    if (frame->is_key) {
        snapshot_decoder_reset(rerun->decoder, 0);
    } else if (frame->snapshot.size == 0) {
        return true;
    }
    if (frame->snapshot.size == 0 || snapshot_decode(rerun->decoder, frame->snapshot.bytes,
                                                     frame->snapshot.size) != SNAPSHOT_OK) {
        return error_set(error, "its snapshot cannot be decoded");
    }
    rerun->view = &snapshot_decoder_at(rerun->decoder, 0)->view;
    return true;
}

static bool simulate(Rerun *rerun, Error *error) {
    const ReplayFrame *frame = rerun->frame;
    if (rerun->world != NULL) {
        rerun->events = world_step(rerun->world, frame->commands, frame->command_count);
        return true;
    }
    if (frame->world.size == 0) {
        return error_set(error, "it holds no world to start from");
    }
    rerun->world = world_load(frame->world.bytes, frame->world.size, error);
    return rerun->world != NULL;
}

static ReplayStatus damaged(const Rerun *rerun, Error *error) {
    error_prefix(error, "damaged at tick %u: ", rerun->frame->tick);
    return REPLAY_DAMAGED;
}

static ReplayStatus read_frame(Rerun *rerun, Error *error) {
    ReplayStatus status = replay_next(rerun->reader, &rerun->frame, error);
    bool sound = status != REPLAY_OK || rerun->skips_stream || follow_stream(rerun, error);
    return sound ? status : damaged(rerun, error);
}

static ReplayStatus simulate_frame(Rerun *rerun, Error *error) {
    return !rerun->simulates || simulate(rerun, error) ? REPLAY_OK : damaged(rerun, error);
}

ReplayStatus rerun_next(Rerun *rerun, Error *error) {
    ReplayStatus status = read_frame(rerun, error);
    return status == REPLAY_OK ? simulate_frame(rerun, error) : status;
}

static ReplayStatus read_up_to(Rerun *rerun, uint32_t index, Error *error) {
    replay_seek(rerun->reader, index);
    ReplayStatus status = read_frame(rerun, error);
    while (status == REPLAY_OK && rerun->frame->index < index) {
        status = read_frame(rerun, error);
    }
    return status;
}

/* A world that was too large to save is missing, and then an earlier one must do. */
static ReplayStatus load_world_before(Rerun *rerun, uint32_t index, Error *error) {
    /* A save of the tick itself would lack that tick's events. */
    uint32_t start = (max_u32(index, 1) - 1) / REPLAY_FRAMES_PER_SAVE * REPLAY_FRAMES_PER_SAVE;
    ReplayStatus status = read_up_to(rerun, start, error);
    while (status == REPLAY_OK && rerun->frame->world.size == 0 && start > 0) {
        start -= REPLAY_FRAMES_PER_SAVE;
        status = read_up_to(rerun, start, error);
    }
    world_destroy(rerun->world);
    rerun->world = NULL;
    rerun->events = (Events){0};
    return status == REPLAY_OK ? simulate_frame(rerun, error) : status;
}

ReplayStatus rerun_seek(Rerun *rerun, Tick tick, Error *error) {
    uint32_t index = tick - replay_info(rerun->reader)->first_tick;
    ReplayStatus status =
        rerun->simulates ? load_world_before(rerun, index, error) : read_up_to(rerun, index, error);
    while (status == REPLAY_OK && rerun->frame->index < index) {
        status = rerun_next(rerun, error);
    }
    return status;
}

static Tick last_tick_of(const ReplayInfo *info) {
    return info->first_tick + info->frame_count - 1;
}

static bool refuse_with_range(const ReplayInfo *info, Error *error) {
    if (info->frame_count == 0) {
        return error_set(error, "%s: the replay holds no tick", error->text);
    }
    return error_set(error, "%s: the replay has ticks %u to %u%s", error->text, info->first_tick,
                     last_tick_of(info), info->finished ? "" : ", and is cut short there");
}

bool replay_parse_tick(const ReplayInfo *info, const char *flag, const char *text, Tick *tick,
                       Error *error) {
    uint64_t number;
    if (!value_parse_whole(text, 0, UINT32_MAX, &number, error) ||
        (Tick)number - info->first_tick >= info->frame_count) {
        error_set(error, "%s %.60s is out of range", flag, text);
        return refuse_with_range(info, error);
    }
    *tick = (Tick)number;
    return true;
}

bool replay_parse_span(const ReplayInfo *info, const char *from, const char *to, TickSpan *span,
                       Error *error) {
    *span = (TickSpan){info->first_tick, last_tick_of(info)};
    if ((from != NULL && !replay_parse_tick(info, "--from", from, &span->from, error)) ||
        (to != NULL && !replay_parse_tick(info, "--to", to, &span->to, error))) {
        return false;
    }
    if (span->from - info->first_tick > span->to - info->first_tick) {
        error_set(error, "--from %u comes after --to %u", span->from, span->to);
        return refuse_with_range(info, error);
    }
    return true;
}

int exit_status_of(ReplayStatus status) {
    return status == REPLAY_FOREIGN || status == REPLAY_NEWER ? EXIT_BAD_INPUT : EXIT_FAILED;
}

int replay_use(const char *command, const char *path, ReplayUser *use, void *context) {
    ReplayFile file;
    ReplayReader *reader;
    Error error;
    ReplayStatus opened = replay_file_open(&file, path, &reader, &error);
    if (opened != REPLAY_OK) {
        return flags_report(command, &error, exit_status_of(opened));
    }
    int status = use(path, reader, context);
    replay_close(reader);
    replay_file_close(&file);
    return status;
}
