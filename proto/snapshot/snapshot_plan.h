/* What one snapshot will say about each entity. Private to the encoder. */
#pragma once

#include "proto/snapshot/entity.h"

typedef struct PlanEntry {
    void *entity;     /* as it will be sent; nothing if it is gone */
    const void *base; /* NULL for a newcomer */
    Fate fate;        /* a newcomer's is FATE_UPDATED, or FATE_WAITING to leave it out */
} PlanEntry;

/* One entry for each entity of the baseline, in its order, and then the newcomers. */
typedef struct PlanList {
    PlanEntry *entries;
    uint32_t count;
    uint32_t known;
    uint32_t updated; /* of the known, before any is made to wait */
} PlanList;

enum { PLAN_USUAL_ENTRIES = 1024 };

/* It lives on the stack, so that one viewer after another works in the same warm memory. Only a
   view larger than any screenful takes room on the heap. */
typedef struct Plan {
    PlanList lists[LIST_COUNT];
    PlanEntry *entries;
    AnyEntity *detached;
    PlanEntry usual_entries[PLAN_USUAL_ENTRIES];
} Plan;

/* Plans to say everything, and puts each entity where it then belongs in `frame`'s lists. The plan
   need not be initialised, and must be given to plan_free. */
void plan_make(Plan *plan, const SnapshotOffer *offer, const SnapshotFrame *baseline,
               SnapshotFrame *frame);
void plan_free(Plan *plan);

/* Moves the entities out of the frame, so that it can be written again and again. */
void plan_detach(Plan *plan);

/* In a crowd, lets far snakes and creatures miss a turn or two. */
void plan_thin(Plan *plan, const SnapshotOffer *offer);

/* The size of a planned snapshot in bits. */
typedef size_t PlanMeasure(void *context, Plan *plan);

/* Puts off the least urgent news until the rest fits. False if not even silence would. */
bool plan_fit(Plan *plan, const SnapshotOffer *offer, size_t capacity_bits, PlanMeasure *measure,
              void *context);

/* An entry's own bits, without its fate. */
static inline void plan_code_entry(Coding *coding, const EntityCodec *codec, PlanEntry *entry) {
    if (entry->base != NULL) {
        codec->code_update(coding, entry->entity, entry->base);
    } else {
        codec->code_new(coding, entry->entity);
    }
}

static inline Trail *plan_trail(const PlanEntry *entry) {
    return &((ViewSnake *)entry->entity)->trail;
}

/* How many of a snake's points the receiver would have without being sent any older ones. */
static inline uint32_t plan_points_known(const PlanEntry *entry) {
    const Trail *trail = plan_trail(entry);
    const ViewSnake *base = entry->base;
    uint32_t known = base == NULL ? 2 : base->trail.count + (trail->newest - base->trail.newest);
    return min_u32(known, trail->count);
}

/* How old the baseline's knowledge of a snake or a creature is. */
static inline uint32_t plan_ticks_waited(const PlanEntry *entry, ListId list, Tick tick) {
    return tick - (list == LIST_SNAKES ? ((const ViewSnake *)entry->base)->tick
                                       : ((const ViewCreature *)entry->base)->tick);
}

static inline Vec offer_centre(const SnapshotOffer *offer) {
    const ViewSelf *self = &offer->snapshot.view.self;
    return self->snake != 0 ? self->head.position : offer->snapshot.centre;
}
