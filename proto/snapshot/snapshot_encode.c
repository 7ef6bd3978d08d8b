#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/snapshot/snapshot_plan.h"

struct SnapshotEncoder {
    uint32_t sent;
    bool acknowledged; /* whether the receiver is known to have the oldest */

    /* Those sent and still of use, oldest first, then spares. On a good link only a few ever hold
       memory, because an acknowledgement frees all before it. */
    SnapshotFrame frames[SNAPSHOT_HISTORY];
};

/* One attempt at writing a snapshot. */
typedef struct Draft {
    const SnapshotOffer *offer;
    const SnapshotFrame *baseline;
    SnapshotFrame *frame;
} Draft;

SnapshotEncoder *snapshot_encoder_create(void) {
    return memory_new(1, sizeof(SnapshotEncoder));
}

void snapshot_encoder_destroy(SnapshotEncoder *encoder) {
    if (encoder == NULL) {
        return;
    }
    for (uint32_t i = 0; i < SNAPSHOT_HISTORY; i++) {
        frame_free(&encoder->frames[i]);
    }
    free(encoder);
}

void snapshot_encoder_forget(SnapshotEncoder *encoder) {
    encoder->sent = 0;
    encoder->acknowledged = false;
}

static void retire_oldest(SnapshotEncoder *encoder) {
    SnapshotFrame oldest = encoder->frames[0];
    encoder->sent--;
    memmove(&encoder->frames[0], &encoder->frames[1], encoder->sent * sizeof(SnapshotFrame));
    encoder->frames[encoder->sent] = oldest;
    encoder->acknowledged = false;
}

void snapshot_encoder_acknowledge(SnapshotEncoder *encoder, Tick tick) {
    for (uint32_t i = 0; i < encoder->sent; i++) {
        if (encoder->frames[i].snapshot.view.tick == tick) {
            for (uint32_t older = 0; older < i; older++) {
                retire_oldest(encoder);
            }
            encoder->acknowledged = true;
            return;
        }
    }
}

void snapshot_encoder_prefetch(const SnapshotEncoder *encoder) {
    frame_prefetch(&encoder->frames[0]);
    frame_prefetch(&encoder->frames[encoder->sent % SNAPSHOT_HISTORY]);
}

const Snapshot *snapshot_encoder_last(const SnapshotEncoder *encoder) {
    return encoder->sent > 0 ? &encoder->frames[encoder->sent - 1].snapshot : NULL;
}

View snapshot_encoder_newcomers(const SnapshotEncoder *encoder) {
    const SnapshotFrame *frame = &encoder->frames[encoder->sent - 1];
    View view = frame->snapshot.view;
    view.snakes += view.snake_count - frame->lists[LIST_SNAKES].newcomers;
    view.snake_count = frame->lists[LIST_SNAKES].newcomers;
    view.creatures += view.creature_count - frame->lists[LIST_CREATURES].newcomers;
    view.creature_count = frame->lists[LIST_CREATURES].newcomers;
    view.props += view.prop_count - frame->lists[LIST_PROPS].newcomers;
    view.prop_count = frame->lists[LIST_PROPS].newcomers;
    return view;
}

ALWAYS_INLINE const void *round_list(uint8_t **next, ListId id, const void *items, uint32_t count,
                                     Tick tick) {
    const EntityCodec *codec = entity_codec(id);
    const void *first = *next;
    for (uint32_t i = 0; i < count; i++, *next += codec->size) {
        codec->round(*next, entity_at(items, codec->size, i), tick);
    }
    return first;
}

INLINE_EVERYTHING void snapshot_round(RoundedView *rounded, const View *view, Tick tick) {
    uint32_t count = view->snake_count + view->creature_count + view->prop_count;
    uint8_t *next = rounded->entities =
        memory_reserve(rounded->entities, &rounded->capacity, count, sizeof(AnyEntity));
    View *copy = &rounded->view;
    *copy = *view;
    copy->snakes = round_list(&next, LIST_SNAKES, view->snakes, view->snake_count, tick);
    copy->creatures =
        round_list(&next, LIST_CREATURES, view->creatures, view->creature_count, tick);
    copy->props = round_list(&next, LIST_PROPS, view->props, view->prop_count, tick);
}

/* The plan has usually put the entity there already. */
ALWAYS_INLINE void keep(EntityList *sent, const void *entity, size_t size) {
    void *place = entity_append(sent, size);
    if (place != entity) {
        memcpy(place, entity, size);
    }
}

ALWAYS_INLINE void write_known(Coding *result, ListId id, const PlanList list, EntityList *sent) {
    const EntityCodec *codec = entity_codec(id);

    /* A copy that is plainly a writer, so that the compiler drops all that reads. */
    Coding coding = {result->stream, result->tick, NULL};
    coding.stream.source = NULL;
    EntityList kept = *sent;

    uint32_t same = 0;
    while (same < list.known && list.entries[same].fate == FATE_SAME) {
        same++;
    }
    bool all_same = stream_flag(&coding.stream, same == list.known);
    for (PlanEntry *entry = list.entries; entry < list.entries + list.known; entry++) {
        if (!all_same && code_fate(&coding.stream, entry->fate) == FATE_UPDATED) {
            codec->code_update(&coding, entry->entity, entry->base);
        }
        if (entry->fate != FATE_GONE) {
            keep(&kept, entry->fate == FATE_WAITING ? entry->base : entry->entity, codec->size);
        }
    }
    *sent = kept;
    *result = coding;
}

static INLINE_EVERYTHING void write_known_of(ListId id, Coding *coding, const PlanList *list,
                                             EntityList *sent) {
    if (id == LIST_SNAKES) {
        write_known(coding, LIST_SNAKES, *list, sent);
    } else if (id == LIST_CREATURES) {
        write_known(coding, LIST_CREATURES, *list, sent);
    } else {
        write_known(coding, LIST_PROPS, *list, sent);
    }
}

static void write_newcomers(Coding *coding, const EntityCodec *codec, PlanList *list,
                            EntityList *sent) {
    uint32_t count = 0;
    for (uint32_t i = list->known; i < list->count; i++) {
        count += list->entries[i].fate == FATE_UPDATED;
    }
    stream_unsigned(&coding->stream, &count, 0);
    sent->newcomers = count;
    for (uint32_t i = list->known; i < list->count; i++) {
        PlanEntry *entry = &list->entries[i];
        if (entry->fate == FATE_UPDATED) {
            plan_code_entry(coding, codec, entry);
            keep(sent, entry->entity, codec->size);
        }
    }
}

/* Writes the plan, and leaves in the draft's frame what the receiver will make of it. */
static BitStream write_draft(const Draft *draft, Plan *plan, uint8_t *bytes, size_t capacity) {
    SnapshotFrame *frame = draft->frame;
    frame->snapshot = draft->offer->snapshot;
    Tick tick = frame->snapshot.view.tick;
    Tick baseline_tick = draft->baseline->snapshot.view.tick;
    Coding coding = {stream_writer(bytes, capacity), tick, NULL};
    code_preamble(&coding.stream,
                  &(Preamble){draft->baseline == &EMPTY_FRAME, tick, frame->snapshot.round,
                              baseline_tick, tick - baseline_tick});
    for (ListId id = 0; id < LIST_COUNT; id++) {
        const EntityCodec *codec = entity_codec(id);
        EntityList *sent = &frame->lists[id];
        sent->count = 0;
        write_known_of(id, &coding, &plan->lists[id], sent);
        write_newcomers(&coding, codec, &plan->lists[id], sent);
    }
    frame_publish(frame);
    frame_set_pens(frame, frame->snapshot.view.pens, frame->snapshot.view.pen_count);
    code_status(&coding.stream, &frame->snapshot, &draft->baseline->snapshot);
    sections_write(&coding.stream, frame, draft->baseline, draft->offer->has_marks);
    return coding.stream;
}

static size_t measure_draft(void *draft, Plan *plan) {
    return write_draft(draft, plan, NULL, 0).position;
}

/* Returns 0 if this baseline leaves too little room. */
static size_t encode_draft(Draft *draft, uint8_t *bytes, size_t capacity) {
    Plan plan;
    plan_make(&plan, draft->offer, draft->baseline, draft->frame);
    if (draft->offer->thin_crowds) {
        plan_thin(&plan, draft->offer);
    }
    BitStream stream = write_draft(draft, &plan, bytes, capacity);
    if (stream.position > capacity * 8) {
        plan_detach(&plan);
        if (plan_fit(&plan, draft->offer, capacity * 8, measure_draft, draft)) {
            stream = write_draft(draft, &plan, bytes, capacity);
        }
    }
    plan_free(&plan);
    return stream_finish(&stream);
}

static const SnapshotFrame *choose_baseline(const SnapshotEncoder *encoder, const Snapshot *next) {
    const SnapshotFrame *oldest = &encoder->frames[0];
    uint32_t age = next->view.tick - oldest->snapshot.view.tick;
    bool usable = encoder->acknowledged && age >= 1 && age <= BASELINE_AGE_MAX &&
                  oldest->snapshot.round == next->round;
    return usable ? oldest : &EMPTY_FRAME;
}

size_t snapshot_encode(SnapshotEncoder *encoder, const SnapshotOffer *offer, uint8_t *bytes,
                       size_t capacity) {
    if (encoder->sent == SNAPSHOT_HISTORY) {
        retire_oldest(encoder);
    }
    Draft draft = {offer, choose_baseline(encoder, &offer->snapshot),
                   &encoder->frames[encoder->sent++]};
    size_t size = encode_draft(&draft, bytes, capacity);
    if (size == 0) {
        draft.baseline = &EMPTY_FRAME;
        size = encode_draft(&draft, bytes, capacity);
    }
    CHECK(size > 0);
    return size;
}
