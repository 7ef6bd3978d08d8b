#include "proto/snapshot/frame.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

const SnapshotFrame EMPTY_FRAME;

void frame_free(SnapshotFrame *frame) {
    for (ListId list = 0; list < LIST_COUNT; list++) {
        free(frame->lists[list].items);
    }
    free(frame->pens.items);
}

/* The processor follows a longer list by itself, and more would push out what is in use. */
static void prefetch_list(const EntityList *list, size_t size) {
    enum { BYTES_MAX = 768 };
    memory_prefetch(list->items, min_u32(list->count * (uint32_t)size, BYTES_MAX));
}

void frame_prefetch(const SnapshotFrame *frame) {
    prefetch_list(&frame->lists[LIST_SNAKES], sizeof(ViewSnake));
    prefetch_list(&frame->lists[LIST_CREATURES], sizeof(ViewCreature));
    prefetch_list(&frame->lists[LIST_PROPS], sizeof(ViewProp));
}

void frame_set_pens(SnapshotFrame *frame, const ViewPen *pens, uint32_t count) {
    EntityList *list = &frame->pens;
    if (count > 0) {
        list->items = memory_reserve(list->items, &list->capacity, count, sizeof *pens);
        memcpy(list->items, pens, count * sizeof *pens);
    }
    frame->snapshot.view.pens = list->items;
    frame->snapshot.view.pen_count = count;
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
