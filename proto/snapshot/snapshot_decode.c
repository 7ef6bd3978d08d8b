#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "proto/snapshot/entity.h"
#include "sim/view.h"

/* Where a decoder keeps bodies. Successive snapshots of a snake share one counted ring, since its
   points never move. */

/* Room to move on for some seconds, and to learn older points, before another ring is needed. */
enum { ROOM_AHEAD = 64, ROOM_BEHIND = 16 };

/* It holds the points numbered from `first` on, once each, so no snapshot's are overwritten. */
typedef struct TrailRing {
    uint32_t holders;
    uint32_t first;
    Vec points[];
} TrailRing;

static TrailRing *ring_of(const Trail *trail) {
    return (TrailRing *)((const char *)trail->ring - offsetof(TrailRing, points));
}

static bool ring_covers(const Trail *trail, uint32_t number) {
    return trail->ring != NULL && number - ring_of(trail)->first <= trail->mask;
}

static void move_to_new_ring(Trail *trail, uint32_t oldest) {
    uint32_t size = 128;
    while (size < ROOM_BEHIND + trail->count + ROOM_AHEAD) {
        size *= 2;
    }
    TrailRing *ring = memory_new(1, sizeof(TrailRing) + size * sizeof(Vec));
    ring->first = oldest - ROOM_BEHIND;
    for (uint32_t back = 0; back < trail->count; back++) {
        uint32_t number = trail->newest - back;
        if (ring_covers(trail, number)) {
            ring->points[number & (size - 1)] = trail_point(trail, back);
        }
    }
    trail->ring = ring->points;
    trail->mask = size - 1;
}

/* Gives a decoded trail a ring that can hold all of it. On entry its ring is the baseline's, or
   NULL for a newcomer; the points that it had there are kept. */
static void trail_store_hold(Trail *trail) {
    uint32_t oldest = trail->newest - (trail->count - 1);
    if (!ring_covers(trail, oldest) || !ring_covers(trail, trail->newest)) {
        move_to_new_ring(trail, oldest);
    }
    ring_of(trail)->holders++;
}

/* Sets one point of a held trail. */
static void trail_store_put(const Trail *trail, uint32_t number, Vec point) {
    ring_of(trail)->points[number & trail->mask] = point;
}

static void trail_store_release(const Trail *trail) {
    TrailRing *ring = ring_of(trail);
    if (--ring->holders == 0) {
        free(ring);
    }
}

/* One more than the history, so that a snapshot is read whole before it displaces anything. */
enum { FRAME_SLOTS = SNAPSHOT_HISTORY + 1 };

struct SnapshotDecoder {
    SnapshotFrame frames[FRAME_SLOTS];
    uint32_t newest;
    uint32_t count;
    uint8_t round;
    StagedPoints staged;
};

SnapshotDecoder *snapshot_decoder_create(void) {
    return memory_new(1, sizeof(SnapshotDecoder));
}

static const SnapshotFrame *frame_at(const SnapshotDecoder *decoder, uint32_t back) {
    return &decoder->frames[(decoder->newest + FRAME_SLOTS - back) % FRAME_SLOTS];
}

static void drop_oldest(SnapshotDecoder *decoder) {
    const View *view = &frame_at(decoder, --decoder->count)->snapshot.view;
    for (uint32_t i = 0; i < view->snake_count; i++) {
        trail_store_release(&view->snakes[i].trail);
    }
}

void snapshot_decoder_reset(SnapshotDecoder *decoder, uint32_t round) {
    while (decoder->count > 0) {
        drop_oldest(decoder);
    }
    decoder->round = (uint8_t)round;
}

void snapshot_decoder_destroy(SnapshotDecoder *decoder) {
    if (decoder == NULL) {
        return;
    }
    snapshot_decoder_reset(decoder, 0);
    for (uint32_t i = 0; i < FRAME_SLOTS; i++) {
        frame_free(&decoder->frames[i]);
    }
    free(decoder->staged.items);
    free(decoder);
}

const Snapshot *snapshot_decoder_at(const SnapshotDecoder *decoder, uint32_t back) {
    return back < decoder->count ? &frame_at(decoder, back)->snapshot : NULL;
}

static const SnapshotFrame *find_baseline(const SnapshotDecoder *decoder,
                                          const Preamble *preamble) {
    if (preamble->key_frame) {
        return preamble->round == decoder->round ? &EMPTY_FRAME : NULL;
    }
    for (uint32_t back = 0; back < decoder->count; back++) {
        const SnapshotFrame *frame = frame_at(decoder, back);
        if ((uint8_t)frame->snapshot.view.tick == preamble->baseline_low) {
            return frame;
        }
    }
    return NULL;
}

static void *append(Coding *coding, EntityList *list, size_t size) {
    if (list->count == list->capacity) {
        list->items = memory_reserve(list->items, &list->capacity, list->count + 1, size);
    }
    stream_require(&coding->stream, list->count < LIST_LENGTH_MAX);
    coding->staged->snake = list->count;
    return entity_append(list, size);
}

static void read_known(Coding *coding, const EntityCodec *codec, const EntityList *baseline,
                       EntityList *list) {
    BitStream *stream = &coding->stream;
    bool all_same = stream_flag(stream, false);
    for (uint32_t i = 0; i < baseline->count && stream_ok(stream); i++) {
        Fate fate = all_same ? FATE_SAME : code_fate(stream, FATE_SAME);
        stream_require(stream, fate != FATE_SAME || codec->carry_forward != NULL);
        if (fate == FATE_GONE || !stream_ok(stream)) {
            continue;
        }
        const void *base = entity_at(baseline->items, codec->size, i);
        void *entity = append(coding, list, codec->size);
        if (fate == FATE_SAME) {
            codec->carry_forward(entity, base, coding->tick);
            continue;
        }
        memcpy(entity, base, codec->size);
        if (fate == FATE_UPDATED) {
            codec->code_update(coding, entity, base);
        }
    }
}

static void read_newcomers(Coding *coding, const EntityCodec *codec, EntityList *list) {
    uint32_t count = 0;
    stream_unsigned(&coding->stream, &count, 0);
    for (uint32_t i = 0; i < count && stream_ok(&coding->stream); i++) {
        void *entity = memset(append(coding, list, codec->size), 0, codec->size);
        codec->code_new(coding, entity);
        stream_require(&coding->stream, entity_id(entity) != 0);
    }
}

static bool read_frame(Coding *coding, SnapshotFrame *frame, const SnapshotFrame *baseline) {
    frame->snapshot = baseline->snapshot;
    frame->snapshot.view.tick = coding->tick;
    coding->staged->count = 0;
    for (ListId id = 0; id < LIST_COUNT; id++) {
        frame->lists[id].count = 0;
        read_known(coding, entity_codec(id), &baseline->lists[id], &frame->lists[id]);
        read_newcomers(coding, entity_codec(id), &frame->lists[id]);
    }
    frame_publish(frame);
    frame_set_pens(frame, frame->snapshot.view.pens, frame->snapshot.view.pen_count);
    code_status(&coding->stream, &frame->snapshot, &baseline->snapshot);
    sections_read(&coding->stream, frame);
    return stream_ok(&coding->stream);
}

static void commit(SnapshotDecoder *decoder, SnapshotFrame *frame) {
    ViewSnake *snakes = frame->lists[LIST_SNAKES].items;
    for (uint32_t i = 0; i < frame->lists[LIST_SNAKES].count; i++) {
        trail_store_hold(&snakes[i].trail);
    }
    for (uint32_t i = 0; i < decoder->staged.count; i++) {
        const StagedPoint *point = &decoder->staged.items[i];
        trail_store_put(&snakes[point->snake].trail, point->number, point->position);
    }
    if (decoder->count == SNAPSHOT_HISTORY) {
        drop_oldest(decoder);
    }
    frame->snapshot.round = decoder->round;
    decoder->newest = (decoder->newest + 1) % FRAME_SLOTS;
    decoder->count++;
}

SnapshotResult snapshot_decode(SnapshotDecoder *decoder, const uint8_t *bytes, size_t size) {
    Coding coding = {stream_reader(bytes, size), 0, &decoder->staged};
    Preamble preamble = {0};
    code_preamble(&coding.stream, &preamble);
    if (!stream_ok(&coding.stream)) {
        return SNAPSHOT_MALFORMED;
    }
    const SnapshotFrame *baseline = find_baseline(decoder, &preamble);
    if (baseline == NULL) {
        return SNAPSHOT_UNUSABLE;
    }
    coding.tick =
        preamble.key_frame ? preamble.tick : baseline->snapshot.view.tick + preamble.baseline_age;
    const Snapshot *newest = snapshot_decoder_at(decoder, 0);
    if (newest != NULL && tick_since(coding.tick, newest->view.tick) <= 0) {
        return SNAPSHOT_UNUSABLE;
    }
    SnapshotFrame *frame = &decoder->frames[(decoder->newest + 1) % FRAME_SLOTS];
    if (!read_frame(&coding, frame, baseline)) {
        return SNAPSHOT_MALFORMED;
    }
    commit(decoder, frame);
    return SNAPSHOT_OK;
}
