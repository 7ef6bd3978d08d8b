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

static uint32_t count_updates(const PlanList *list) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->known; i++) {
        count += list->entries[i].fate == FATE_UPDATED;
    }
    return count;
}

static bool may_wait(const PlanEntry *entry, ListId list, const SnapshotOffer *offer) {
    Tick tick = offer->snapshot.view.tick;
    bool snake = list == LIST_SNAKES;
    Vec position = snake ? entry->entity.snake.head.position : entry->entity.creature.position;
    return entry->fate == FATE_UPDATED && (entry->entity.id + tick / 2) % TURNS != 0 &&
           plan_ticks_waited(entry, list, tick) <= WAIT_TICKS_MAX &&
           arena_distance_squared(&offer->arena, offer_centre(offer), position) >
               fixed_squared(snake ? NEAR_HEAD : NEAR_CREATURE);
}

void plan_thin(Plan *plan, const SnapshotOffer *offer) {
    PlanList *lists = plan->lists;
    if (count_updates(&lists[LIST_SNAKES]) + count_updates(&lists[LIST_CREATURES]) <
        CROWD_UPDATES) {
        return;
    }
    for (ListId list = LIST_SNAKES; list <= LIST_CREATURES; list++) {
        for (uint32_t i = 0; i < lists[list].known; i++) {
            if (may_wait(&lists[list].entries[i], list, offer)) {
                lists[list].entries[i].fate = FATE_WAITING;
            }
        }
    }
}

typedef struct Offered {
    const void *items;
    uint32_t count, fringe;
    const uint32_t *points_needed;
} Offered;

void plan_free(Plan *plan) {
    if (plan->entries != plan->usual_entries) {
        free(plan->entries);
    }
    if (plan->places != plan->usual_places) {
        free(plan->places);
    }
}

static uint32_t slots_for(uint32_t count) {
    uint32_t slots = 16;
    while (slots < count * 3) {
        slots *= 2;
    }
    return slots;
}

static uint32_t first_slot(EntityId id, uint32_t mask) {
    return (id * 0x9E3779B1U >> 12) & mask;
}

/* Every entity of the baseline is gone until the offer shows otherwise. Returns the table's mask.
 */
static uint32_t list_baseline(Plan *plan, PlanList *list, const EntityList *baseline, size_t size) {
    uint32_t slots = slots_for(baseline->count);
    memset(plan->places, 0, slots * sizeof(uint32_t));
    for (uint32_t i = 0; i < baseline->count; i++) {
        PlanEntry *entry = &list->entries[i];
        entry->base = entity_at(baseline->items, size, i);
        entry->fate = FATE_GONE;
        uint32_t slot = first_slot(entity_id(entry->base), slots - 1);
        while (plan->places[slot] != 0) {
            slot = (slot + 1) & (slots - 1);
        }
        plan->places[slot] = i + 1;
    }
    list->count = list->known = baseline->count;
    return slots - 1;
}

static PlanEntry *find_known(const Plan *plan, PlanList *list, uint32_t mask, EntityId id) {
    for (uint32_t slot = first_slot(id, mask); plan->places[slot] != 0; slot = (slot + 1) & mask) {
        PlanEntry *entry = &list->entries[plan->places[slot] - 1];
        if (entity_id(entry->base) == id) {
            return entry;
        }
    }
    return NULL;
}

/* Points that the receiver has cost nothing to keep. Older ones are sent only if they matter. */
static void trim_trail(PlanEntry *entry, uint32_t needed) {
    Trail *trail = &entry->entity.snake.trail;
    trail->count = min_u32(trail->count, max_u32(plan_points_known(entry), needed));
}

static void plan_list(Plan *plan, ListId id, Offered offered, const SnapshotFrame *baseline,
                      Tick tick) {
    const EntityCodec *codec = entity_codec(id);
    PlanList *list = &plan->lists[id];
    uint32_t count = min_u32(offered.count, LIST_LENGTH_MAX);
    uint32_t mask = list_baseline(plan, list, &baseline->lists[id], codec->size);
    for (uint32_t i = 0; i < count; i++) {
        const void *source = entity_at(offered.items, codec->size, i);
        PlanEntry *entry = find_known(plan, list, mask, entity_id(source));
        if (entry != NULL) {
            codec->round(&entry->entity, source, tick);
            entry->fate = codec->compare(&entry->entity, entry->base);
        } else if (i >= offered.count - offered.fringe) {
            continue;
        }
        if (entry == NULL || entry->fate == FATE_GONE) {
            entry = &list->entries[list->count++];
            entry->base = NULL;
            entry->fate = FATE_UPDATED;
            codec->round(&entry->entity, source, tick);
        }
        if (offered.points_needed != NULL) {
            trim_trail(entry, offered.points_needed[i]);
        }
    }
}

void plan_make(Plan *plan, const SnapshotOffer *offer, const SnapshotFrame *baseline) {
    const View *view = &offer->snapshot.view;
    Offered lists[LIST_COUNT] = {
        {view->snakes, view->snake_count, offer->fringe_snakes, offer->points_needed},
        {view->creatures, view->creature_count, offer->fringe_creatures, NULL},
        {view->props, view->prop_count, offer->fringe_props, NULL},
    };
    size_t entries = 0;
    uint32_t slots = 0;
    for (ListId list = 0; list < LIST_COUNT; list++) {
        entries += baseline->lists[list].count + lists[list].count;
        slots = max_u32(slots, slots_for(baseline->lists[list].count));
    }
    plan->entries = entries <= PLAN_USUAL_ENTRIES ? plan->usual_entries
                                                  : memory_new(entries, sizeof(PlanEntry));
    plan->places =
        slots <= PLAN_USUAL_PLACES ? plan->usual_places : memory_new(slots, sizeof(uint32_t));
    PlanEntry *unused = plan->entries;
    for (ListId list = 0; list < LIST_COUNT; list++) {
        plan->lists[list].entries = unused;
        plan_list(plan, list, lists[list], baseline, view->tick);
        unused += plan->lists[list].count;
    }
}
