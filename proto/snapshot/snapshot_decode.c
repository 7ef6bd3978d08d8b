#include <stdlib.h>
#include <string.h>

#include "base/check.h"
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
    uint32_t count;
    uint32_t in_use; /* how many of the newest it takes to reach the last baseline */
    uint8_t round;
    StagedPoints staged;

    /* Newest first, and then the spare ones, of which the first was used last and so is warm. */
    SnapshotFrame *order[FRAME_SLOTS];
    SnapshotFrame frames[FRAME_SLOTS];
};

SnapshotDecoder *snapshot_decoder_create(void) {
    SnapshotDecoder *decoder = memory_new(1, sizeof(SnapshotDecoder));
    for (uint32_t i = 0; i < FRAME_SLOTS; i++) {
        decoder->order[i] = &decoder->frames[i];
    }
    return decoder;
}

static void drop_oldest(SnapshotDecoder *decoder) {
    const View *view = &decoder->order[--decoder->count]->snapshot.view;
    for (uint32_t i = 0; i < view->snake_count; i++) {
        trail_store_release(&view->snakes[i].trail);
    }
}

void snapshot_decoder_keep_only_baselines(SnapshotDecoder *decoder) {
    while (decoder->count > decoder->in_use) {
        drop_oldest(decoder);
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
    return back < decoder->count ? &decoder->order[back]->snapshot : NULL;
}

/* Also counts the frames that the sender may still build on: the baseline and all newer ones. */
static const SnapshotFrame *find_baseline(const SnapshotDecoder *decoder, const Preamble *preamble,
                                          uint32_t *in_use) {
    *in_use = decoder->count;
    if (preamble->key_frame) {
        return preamble->round == decoder->round ? &EMPTY_FRAME : NULL;
    }
    for (uint32_t back = 0; back < decoder->count; back++) {
        if ((uint8_t)decoder->order[back]->snapshot.view.tick == preamble->baseline_low) {
            *in_use = back + 1;
            return decoder->order[back];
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

ALWAYS_INLINE void read_known(Coding *result, ListId id, const EntityList baseline,
                              EntityList *list) {
    const EntityCodec *codec = entity_codec(id);
    list->items = memory_reserve(list->items, &list->capacity, baseline.count, codec->size);

    /* A copy that is plainly a reader, so that the compiler drops all that writes. */
    Coding coding = *result;
    CHECK(stream_is_reading(&coding.stream) && coding.staged != NULL);
    BitStream *stream = &coding.stream;
    bool all_same = stream_flag(stream, false);
    for (uint32_t i = 0; i < baseline.count && stream_ok(stream); i++) {
        Fate fate = all_same ? FATE_SAME : code_fate(stream, FATE_SAME);
        stream_require(stream, fate != FATE_SAME || codec->carry_forward != NULL);
        if (fate == FATE_GONE || !stream_ok(stream)) {
            continue;
        }
        const void *base = entity_at(baseline.items, codec->size, i);
        coding.staged->snake = list->count;
        void *entity = entity_append(list, codec->size);
        if (fate == FATE_SAME) {
            codec->carry_forward(entity, base, coding.tick);
            continue;
        }
        memcpy(entity, base, codec->size);
        if (fate == FATE_UPDATED) {
            codec->code_update(&coding, entity, base);
        }
    }
    *result = coding;
}

static INLINE_EVERYTHING void read_known_of(ListId id, Coding *coding, const EntityList *baseline,
                                            EntityList *list) {
    if (id == LIST_SNAKES) {
        read_known(coding, LIST_SNAKES, *baseline, list);
    } else if (id == LIST_CREATURES) {
        read_known(coding, LIST_CREATURES, *baseline, list);
    } else {
        read_known(coding, LIST_PROPS, *baseline, list);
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

/* A program with many decoders finds all of this cold. Asked for at once, the misses overlap. */
static void prefetch(const SnapshotFrame *frame, const SnapshotFrame *baseline) {
    frame_prefetch(baseline);
    frame_prefetch(frame);
    const View *view = &baseline->snapshot.view;
    for (uint32_t i = 0; i < view->snake_count; i++) {
        const Trail *trail = &view->snakes[i].trail;
        memory_prefetch(ring_of(trail), 1);
        memory_prefetch(&trail->ring[(trail->newest - 1) & trail->mask], 1);
        memory_prefetch(&trail->ring[(trail->newest + 1) & trail->mask], 1);
    }
}

static bool read_frame(Coding *coding, SnapshotFrame *frame, const SnapshotFrame *baseline) {
    frame->snapshot = baseline->snapshot;
    frame->snapshot.view.tick = coding->tick;
    coding->staged->count = 0;
    for (ListId id = 0; id < LIST_COUNT; id++) {
        frame->lists[id].count = 0;
        read_known_of(id, coding, &baseline->lists[id], &frame->lists[id]);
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
    frame->snapshot.round = decoder->round;
    memmove(&decoder->order[1], &decoder->order[0], decoder->count++ * sizeof(SnapshotFrame *));
    decoder->order[0] = frame;
    if (decoder->count > SNAPSHOT_HISTORY) {
        drop_oldest(decoder);
    }
}

SnapshotResult snapshot_decode(SnapshotDecoder *decoder, const uint8_t *bytes, size_t size) {
    Coding coding = {stream_reader(bytes, size), 0, &decoder->staged};
    Preamble preamble = {0};
    code_preamble(&coding.stream, &preamble);
    if (!stream_ok(&coding.stream)) {
        return SNAPSHOT_MALFORMED;
    }
    uint32_t in_use;
    const SnapshotFrame *baseline = find_baseline(decoder, &preamble, &in_use);
    if (baseline == NULL) {
        return SNAPSHOT_UNUSABLE;
    }
    coding.tick =
        preamble.key_frame ? preamble.tick : baseline->snapshot.view.tick + preamble.baseline_age;
    const Snapshot *newest = snapshot_decoder_at(decoder, 0);
    if (newest != NULL && tick_since(coding.tick, newest->view.tick) <= 0) {
        return SNAPSHOT_UNUSABLE;
    }
    SnapshotFrame *frame = decoder->order[decoder->count];
    prefetch(frame, baseline);
    if (!read_frame(&coding, frame, baseline)) {
        return SNAPSHOT_MALFORMED;
    }
    commit(decoder, frame);
    decoder->in_use = in_use + 1;
    return SNAPSHOT_OK;
}
