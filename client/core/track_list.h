/* The things of one type that are being followed from snapshot to snapshot. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/tick.h"
#include "sim/kinds.h"

/* The first member of every item. */
typedef struct Tracked {
    EntityId id;
    bool is_new;  /* it was added for the snapshot that is being read */
    bool listed;  /* that snapshot holds it */
    bool gone;    /* but it may be drawn a little longer, since the field is drawn in the past */
    bool expired; /* set this to have it removed */
    Tick gone_tick;
} Tracked;

typedef struct TrackList {
    size_t item_size;
    void *items;
    uint32_t count, capacity;
    uint32_t cursor;
} TrackList;

static inline void *track_list_at(const TrackList *list, uint32_t index) {
    return (char *)list->items + index * list->item_size;
}

/* NULL if there is none. Quick when ids are asked for in the list's order. */
void *track_list_find(TrackList *list, EntityId id);

/* Reading a snapshot: begin, claim each of its things, and end, which marks the rest as gone.
   A claim adds a zeroed item if need be, and may move the others. */
void track_list_begin(TrackList *list);
void *track_list_claim(TrackList *list, EntityId id);
void track_list_end(TrackList *list, Tick tick);

void track_list_remove_expired(TrackList *list);
