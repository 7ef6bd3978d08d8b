/* Matches what is offered with what the receiver already has, and decides what may wait. */
#include "proto/snapshot/snapshot_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* In a crowd, what is far away is updated less often. It is never more than a few ticks behind, so
   this saves only where the round trip is short enough for baselines to be that recent. */

enum {
    CROWD_UPDATES = 80,
    WAIT_TICKS_MAX = 4,
    TURNS = WAIT_TICKS_MAX / 2 + 1,

    /* What is nearer than this could be bitten, or hit, before the next update. */
    NEAR_CREATURE = FIXED(200),
    NEAR_HEAD = FIXED(300),
};

/* The answers follow no pattern, so they are combined without branches. */
ALWAYS_INLINE void thin_list(const PlanList *list, ListId id, const SnapshotOffer *offer) {
    const Tick tick = offer->snapshot.view.tick;
    const Arena arena = offer->arena;
    const Vec centre = offer_centre(offer);
    const bool snakes = id == LIST_SNAKES;
    for (PlanEntry *entry = list->entries; entry < list->entries + list->known; entry++) {
        if (entry->fate == FATE_GONE) {
            continue;
        }
        Vec position = snakes ? ((const ViewSnake *)entry->entity)->head.position
                              : ((const ViewCreature *)entry->entity)->position;
        int reasons = (entry->fate == FATE_UPDATED) +
                      ((entity_id(entry->entity) + tick / 2) % TURNS != 0) +
                      (plan_ticks_waited(entry, id, tick) <= WAIT_TICKS_MAX) +
                      (arena_distance_squared(&arena, centre, position) >
                       fixed_squared(snakes ? NEAR_HEAD : NEAR_CREATURE));
        entry->fate = reasons == 4 ? FATE_WAITING : entry->fate;
    }
}

void plan_thin(Plan *plan, const SnapshotOffer *offer) {
    const PlanList *snakes = &plan->lists[LIST_SNAKES];
    const PlanList *creatures = &plan->lists[LIST_CREATURES];
    if (snakes->updated + creatures->updated >= CROWD_UPDATES) {
        thin_list(snakes, LIST_SNAKES, offer);
        thin_list(creatures, LIST_CREATURES, offer);
    }
}

typedef struct Offered {
    const void *items;
    uint32_t count, fringe;
    const uint32_t *points_needed;
    bool is_rounded;
} Offered;

/* What the baseline makes of an offered entity. */
typedef enum Match { MATCH_NONE, MATCH_KEPT, MATCH_ANEW } Match;

/* The table is kept nearly empty, since each collision is a branch that is guessed wrong. */
enum { SLOTS_PER_ENTITY = 8, USUAL_SLOTS = 4096 };

/* Finds an offered entity by its id. */
typedef struct OfferIndex {
    uint32_t *places; /* a hash table of places in the offer, plus one */
    uint8_t *matches; /* a Match for each place */
    uint32_t slots;
    uint32_t usual_places[USUAL_SLOTS];
    uint8_t usual_matches[USUAL_SLOTS / SLOTS_PER_ENTITY];
} OfferIndex;

/* Ids are counted up, so their low bits collide less than a hash of them would. */
static uint32_t first_slot(EntityId id, uint32_t slots) {
    return id & (slots - 1);
}

static void index_offer(OfferIndex *index, Offered offered, size_t size) {
    uint32_t slots = 16;
    while (slots < offered.count * SLOTS_PER_ENTITY) {
        slots *= 2;
    }
    bool usual = slots <= USUAL_SLOTS;
    uint32_t *places = usual ? memset(index->usual_places, 0, slots * sizeof(uint32_t))
                             : memory_new(slots, sizeof(uint32_t));
    for (uint32_t i = 0; i < offered.count; i++) {
        uint32_t slot = first_slot(entity_id(entity_at(offered.items, size, i)), slots);
        while (places[slot] != 0) {
            slot = (slot + 1) & (slots - 1);
        }
        places[slot] = i + 1;
    }
    index->slots = slots;
    index->places = places;
    index->matches = usual ? memset(index->usual_matches, MATCH_NONE, offered.count)
                           : memory_new(offered.count, 1);
}

static void index_free(OfferIndex *index) {
    if (index->slots > USUAL_SLOTS) {
        free(index->places);
        free(index->matches);
    }
}

/* The offer's count if it does not hold that id. */
static uint32_t find_offered(const OfferIndex *index, Offered offered, size_t size, EntityId id) {
    uint32_t slot = first_slot(id, index->slots);
    for (uint32_t place; (place = index->places[slot]) != 0;
         slot = (slot + 1) & (index->slots - 1)) {
        if (entity_id(entity_at(offered.items, size, place - 1)) == id) {
            return place - 1;
        }
    }
    return offered.count;
}

/* Points that the receiver has cost nothing to keep. Older ones are sent only if they matter. */
static void trim_trail(const PlanEntry *entry, Offered offered, uint32_t place) {
    if (offered.points_needed != NULL) {
        Trail *trail = plan_trail(entry);
        trail->count =
            min_u32(trail->count, max_u32(plan_points_known(entry), offered.points_needed[place]));
    }
}

ALWAYS_INLINE void take_offered(void *entity, const EntityCodec *codec, Offered offered,
                                uint32_t place, Tick tick) {
    const void *item = entity_at(offered.items, codec->size, place);
    if (offered.is_rounded) {
        memcpy(entity, item, codec->size);
    } else {
        codec->round(entity, item, tick);
    }
}

/* Rounds each entity straight into the frame, in the order in which the receiver will have them.
   The baseline is cold, so it is read once and in order. */
ALWAYS_INLINE PlanList plan_list(PlanEntry *entries, ListId id, const Offered all[LIST_COUNT],
                                 const SnapshotFrame *earlier, SnapshotFrame *frame, Tick tick) {
    const EntityList baseline = earlier->lists[id];
    EntityList *sent = &frame->lists[id];
    Offered offered = all[id];
    const EntityCodec *codec = entity_codec(id);
    offered.count = min_u32(offered.count, LIST_LENGTH_MAX);
    OfferIndex index;
    index_offer(&index, offered, codec->size);

    /* Each offered entity is used at most once, even if an id repeats. One more is for an entity
       that is rounded and then found to be gone. */
    sent->items = memory_reserve(sent->items, &sent->capacity, offered.count + 1, codec->size);
    uint8_t *next = sent->items;
    uint32_t updated = 0;
    for (uint32_t i = 0; i < baseline.count; i++) {
        PlanEntry entry = {next, entity_at(baseline.items, codec->size, i), FATE_GONE};
        uint32_t place = find_offered(&index, offered, codec->size, entity_id(entry.base));
        if (place < offered.count && index.matches[place] == MATCH_NONE) {
            take_offered(next, codec, offered, place, tick);
            entry.fate = codec->compare(next, entry.base);
            index.matches[place] = entry.fate == FATE_GONE ? MATCH_ANEW : MATCH_KEPT;
        }
        if (entry.fate != FATE_GONE) {
            trim_trail(&entry, offered, place);
            next += codec->size;
        }
        entries[i] = entry;
        updated += entry.fate == FATE_UPDATED;
    }

    PlanList list = {entries, baseline.count, baseline.count, updated};
    for (uint32_t place = 0; place < offered.count; place++) {
        Match match = index.matches[place];
        if (match == MATCH_ANEW ||
            (match == MATCH_NONE && place < offered.count - offered.fringe)) {
            take_offered(next, codec, offered, place, tick);
            entries[list.count] = (PlanEntry){next, NULL, FATE_UPDATED};
            trim_trail(&entries[list.count++], offered, place);
            next += codec->size;
        }
    }
    index_free(&index);
    return list;
}

INLINE_EVERYTHING void plan_make(Plan *plan, const SnapshotOffer *offer,
                                 const SnapshotFrame *baseline, SnapshotFrame *frame) {
    const View *view = &offer->snapshot.view;
    const Offered offered[LIST_COUNT] = {
        {view->snakes, view->snake_count, offer->fringe_snakes, offer->points_needed,
         offer->is_rounded},
        {view->creatures, view->creature_count, offer->fringe_creatures, NULL, offer->is_rounded},
        {view->props, view->prop_count, offer->fringe_props, NULL, offer->is_rounded},
    };
    size_t entries = 0;
    for (ListId id = 0; id < LIST_COUNT; id++) {
        entries += baseline->lists[id].count + offered[id].count;
    }
    plan->detached = NULL;
    plan->entries = entries <= PLAN_USUAL_ENTRIES ? plan->usual_entries
                                                  : memory_new(entries, sizeof(PlanEntry));
    PlanList *lists = plan->lists;
    lists[LIST_SNAKES] =
        plan_list(plan->entries, LIST_SNAKES, offered, baseline, frame, view->tick);
    lists[LIST_CREATURES] = plan_list(lists[LIST_SNAKES].entries + lists[LIST_SNAKES].count,
                                      LIST_CREATURES, offered, baseline, frame, view->tick);
    lists[LIST_PROPS] = plan_list(lists[LIST_CREATURES].entries + lists[LIST_CREATURES].count,
                                  LIST_PROPS, offered, baseline, frame, view->tick);
}

void plan_detach(Plan *plan) {
    const PlanList *last = &plan->lists[LIST_COUNT - 1];
    AnyEntity *next = plan->detached =
        memory_new((size_t)(last->entries + last->count - plan->entries), sizeof(AnyEntity));
    for (ListId id = 0; id < LIST_COUNT; id++) {
        const PlanList *list = &plan->lists[id];
        for (PlanEntry *entry = list->entries; entry < list->entries + list->count; entry++) {
            if (entry->fate != FATE_GONE) {
                entry->entity = memcpy(next++, entry->entity, entity_codec(id)->size);
            }
        }
    }
}

void plan_free(Plan *plan) {
    if (plan->entries != plan->usual_entries) {
        free(plan->entries);
    }
    free(plan->detached);
}
