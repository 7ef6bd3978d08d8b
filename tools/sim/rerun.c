#include "tools/sim/rerun.h"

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
