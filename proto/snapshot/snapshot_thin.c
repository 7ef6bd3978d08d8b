/* In a crowd, what is far away is updated less often. It is never more than a few ticks behind, so
   this saves only where the round trip is short enough for baselines to be that recent. */
#include "proto/snapshot/snapshot_plan.h"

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
