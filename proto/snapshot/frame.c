#include "proto/snapshot/frame.h"

#include <stdlib.h>

const SnapshotFrame EMPTY_FRAME;

void frame_free(SnapshotFrame *frame) {
    for (ListId list = 0; list < LIST_COUNT; list++) {
        free(frame->lists[list].items);
    }
}

void frame_publish(SnapshotFrame *frame) {
    View *view = &frame->snapshot.view;
    view->snakes = frame->lists[LIST_SNAKES].items;
    view->snake_count = frame->lists[LIST_SNAKES].count;
    view->creatures = frame->lists[LIST_CREATURES].items;
    view->creature_count = frame->lists[LIST_CREATURES].count;
    view->props = frame->lists[LIST_PROPS].items;
    view->prop_count = frame->lists[LIST_PROPS].count;
}

void code_preamble(BitStream *stream, Preamble *preamble) {
    preamble->key_frame = stream_flag(stream, preamble->key_frame);
    if (preamble->key_frame) {
        stream_bits(stream, &preamble->tick, 32);
        stream_bits(stream, &preamble->round, 8);
        return;
    }
    stream_bits(stream, &preamble->baseline_low, 8);
    stream_unsigned(stream, &preamble->baseline_age, 3);
    stream_require(stream,
                   preamble->baseline_age >= 1 && preamble->baseline_age <= BASELINE_AGE_MAX);
}
