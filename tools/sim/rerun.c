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

ReplayStatus rerun_next(Rerun *rerun, Error *error) {
    ReplayStatus status = replay_next(rerun->reader, &rerun->frame, error);
    if (status == REPLAY_OK &&
        (!follow_stream(rerun, error) || (rerun->simulates && !simulate(rerun, error)))) {
        error_prefix(error, "damaged at tick %u: ", rerun->frame->tick);
        return REPLAY_DAMAGED;
    }
    return status;
}

int exit_status_of(ReplayStatus status) {
    return status == REPLAY_FOREIGN || status == REPLAY_NEWER ? EXIT_BAD_INPUT : EXIT_FAILED;
}
