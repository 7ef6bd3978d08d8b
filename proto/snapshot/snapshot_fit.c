/* Chooses what waits when a snapshot is too large: near dangers go first, and nothing starves. */
#include <stdlib.h>

#include "base/memory.h"
#include "proto/snapshot/snapshot_plan.h"

enum {
    /* The newcomers' counts and the final padding may grow by this much as entries are granted. */
    SLACK_BITS = 128,

    /* News that has waited this many ticks counts as half as far away. */
    PATIENCE_TICKS = 4,
    NEWCOMER_WAITED_TICKS = 8,
};

typedef struct Wish {
    PlanEntry *entry;
    ListId list;
    uint32_t order;
    int64_t rank;
    uint32_t points; /* how much of a snake's trail is wanted */
} Wish;

static Wish put_off(PlanEntry *entry, ListId list, const SnapshotOffer *offer) {
    const View *view = &offer->snapshot.view;
    int64_t remoteness =
        entity_codec(list)->remoteness(entry->entity, &offer->arena, offer_centre(offer));
    bool aged = entry->base != NULL && list != LIST_PROPS;
    int64_t waited = aged ? plan_ticks_waited(entry, list, view->tick) : NEWCOMER_WAITED_TICKS;
    Wish wish = {entry, list, 0, remoteness * PATIENCE_TICKS / (PATIENCE_TICKS + waited), 0};
    if (list == LIST_SNAKES) {
        wish.rank = entity_id(entry->entity) == view->self.snake ? -1 : wish.rank;
        wish.points = plan_trail(entry)->count;
        plan_trail(entry)->count = plan_points_known(entry);
    }
    entry->fate = FATE_WAITING;
    return wish;
}

static int compare_wishes(const void *first, const void *second) {
    const Wish *a = first;
    const Wish *b = second;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return a->order < b->order ? -1 : 1;
}

static uint32_t put_all_off(Plan *plan, const SnapshotOffer *offer, Wish *wishes) {
    uint32_t count = 0;
    for (ListId id = 0; id < LIST_COUNT; id++) {
        PlanList *list = &plan->lists[id];
        for (uint32_t i = 0; i < list->count; i++) {
            if (list->entries[i].fate == FATE_UPDATED) {
                wishes[count] = put_off(&list->entries[i], id, offer);
                wishes[count].order = count;
                count++;
            }
        }
    }
    qsort(wishes, count, sizeof(Wish), compare_wishes);
    return count;
}

static size_t cost_of(const Wish *wish, Tick tick) {
    Coding coding = {stream_writer(NULL, 0), tick, NULL};
    plan_code_entry(&coding, entity_codec(wish->list), wish->entry);
    return coding.stream.position;
}

/* Adds as much more of a body as `allowance` pays for in all. Returns the new cost. */
static size_t lengthen(const Wish *wish, Tick tick, size_t cost, size_t allowance) {
    Trail *trail = plan_trail(wish->entry);
    uint32_t known = trail->count;
    for (uint32_t more = wish->points - known; more > 0; more /= 2) {
        trail->count = known + more;
        size_t longer = cost_of(wish, tick);
        if (longer <= allowance) {
            return longer;
        }
    }
    trail->count = known;
    return cost;
}

static void grant(const Wish *wishes, uint32_t count, Tick tick, size_t spare) {
    /* Bodies that stream in share half of the room, so that they never crowd out what moves. */
    size_t for_bodies = spare / 2;
    for (uint32_t i = 0; i < count; i++) {
        const Wish *wish = &wishes[i];
        size_t cost = cost_of(wish, tick);
        if (cost > spare) {
            continue;
        }
        if (wish->list == LIST_SNAKES) {
            size_t allowance = cost + for_bodies < spare ? cost + for_bodies : spare;
            size_t longer = lengthen(wish, tick, cost, allowance);
            for_bodies -= longer > cost ? longer - cost : 0;
            cost = longer;
        }
        wish->entry->fate = FATE_UPDATED;
        spare -= cost;
    }
}

bool plan_fit(Plan *plan, const SnapshotOffer *offer, size_t capacity_bits, PlanMeasure *measure,
              void *context) {
    size_t entries = 0;
    for (ListId id = 0; id < LIST_COUNT; id++) {
        entries += plan->lists[id].count;
    }
    Wish *wishes = memory_new(entries, sizeof(Wish));
    uint32_t count = put_all_off(plan, offer, wishes);
    size_t silence = measure(context, plan) + SLACK_BITS;

    /* A baseline whose mere roll call takes most of the room is not worth keeping. */
    bool fits = silence <= capacity_bits * 3 / 4;
    if (fits) {
        grant(wishes, count, offer->snapshot.view.tick, capacity_bits - silence);
    }
    free(wishes);
    return fits;
}
