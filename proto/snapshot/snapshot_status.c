/* The part of a snapshot that is not entities: the round, and the receiver's state. */
#include "proto/snapshot/frame.h"
#include "proto/snapshot/grain.h"

static void code_round(BitStream *stream, View *view, const View *base) {
    ViewRound *round = &view->round;
    uint32_t passed = base->round.phase == ROUND_PLAYING ? view->tick - base->tick : 0;
    uint32_t expected = base->round.elapsed_ticks + passed;
    if (stream_flag(stream, round->phase == base->round.phase && round->elapsed_ticks == expected &&
                                round->limit_ticks == base->round.limit_ticks)) {
        round->elapsed_ticks = expected;
        return;
    }
    stream_unsigned(stream, &round->phase, 0);
    stream_unsigned(stream, &round->elapsed_ticks, 12);
    stream_unsigned(stream, &round->limit_ticks, 12);
}

static void code_seat(BitStream *stream, ViewSelf *self, const ViewSelf *base) {
    if (stream_flag(stream, self->player != base->player || self->snake != base->snake ||
                                self->score != base->score)) {
        stream_delta(stream, &self->player, base->player, 0);
        stream_delta(stream, &self->snake, base->snake, 0);
        stream_delta(stream, &self->score, base->score, 4);
    }
}

/* The list has the own head roughly, so only the rest of its exact pose is sent. */
static void code_living_self(BitStream *stream, Snapshot *snapshot, const ViewSelf *base) {
    ViewSelf *self = &snapshot->view.self;
    const ViewSnake *own = view_find_snake(&snapshot->view, self->snake);
    Pose rough = own != NULL ? own->head : (Pose){0};
    code_vec(stream, &self->head.position, rough.position, GRAIN_EXACT, 11);
    int32_t offset = angle_offset(rough.angle, self->head.angle);
    stream_signed(stream, &offset, 0, 8);
    self->head.angle = angle_add(rough.angle, offset);
    stream_unsigned(stream, &self->lay_phase, 2);
    self->hunger = grain_round(self->hunger, GRAIN_256TH);
    code_fixed(stream, &self->hunger, base->hunger, GRAIN_256TH, 1);
    self->respawn_ticks = 0;
    snapshot->watched = 0;
    snapshot->centre = self->head.position;
}

static void code_onlooker(BitStream *stream, Snapshot *snapshot, const Snapshot *baseline) {
    ViewSelf *self = &snapshot->view.self;
    *self = (ViewSelf){.player = self->player,
                       .score = self->score,
                       .respawn_ticks = self->respawn_ticks,
                       .catches = self->catches,
                       .last_style = self->last_style};
    stream_unsigned(stream, &self->respawn_ticks, 0);
    stream_delta(stream, &snapshot->watched, baseline->watched, 0);
    snapshot->centre = grain_round_vec(snapshot->centre, GRAIN_WHOLE);
    code_vec(stream, &snapshot->centre, grain_round_vec(baseline->centre, GRAIN_WHOLE), GRAIN_WHOLE,
             2);
}

static void code_input_report(BitStream *stream, InputReport *input, Tick tick) {
    if (!stream_flag(stream, input->present)) {
        *input = (InputReport){0};
        return;
    }
    input->present = true;
    stream_delta(stream, &input->newest_tick, tick, 2);
    stream_unsigned(stream, &input->waited_ms, 5);
}

/* A reader starts from the baseline's round and self, so what is not mentioned stays as it was. */
void code_status(BitStream *stream, Snapshot *snapshot, const Snapshot *baseline) {
    View *view = &snapshot->view;
    code_round(stream, view, &baseline->view);
    code_seat(stream, &view->self, &baseline->view.self);
    if (view->self.snake != 0) {
        code_living_self(stream, snapshot, &baseline->view.self);
    } else {
        code_onlooker(stream, snapshot, baseline);
    }
    code_input_report(stream, &snapshot->input, view->tick);
    stream_align(stream);
}
