#include "client/core/track_list.h"

#include <string.h>

#include "base/memory.h"

/* The search starts after the last find, since snapshots keep their order from one to the next. */
void *track_list_find(TrackList *list, EntityId id) {
    uint32_t index = list->cursor;
    for (uint32_t tried = 0; tried < list->count; tried++, index++) {
        index = index < list->count ? index : 0;
        Tracked *item = track_list_at(list, index);
        if (item->id == id) {
            list->cursor = index + 1;
            return item;
        }
    }
    return NULL;
}

void track_list_begin(TrackList *list) {
    list->cursor = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        Tracked *item = track_list_at(list, i);
        item->is_new = item->listed = false;
    }
}

void *track_list_claim(TrackList *list, EntityId id) {
    Tracked *item = track_list_find(list, id);
    if (item == NULL) {
        list->items =
            memory_reserve(list->items, &list->capacity, list->count + 1, list->item_size);
        item = track_list_at(list, list->count++);
        memset(item, 0, list->item_size);
        item->id = id;
        item->is_new = true;
    }
    item->listed = true;
    item->gone = false;
    return item;
}

void track_list_end(TrackList *list, Tick tick) {
    for (uint32_t i = 0; i < list->count; i++) {
        Tracked *item = track_list_at(list, i);
        if (!item->listed && !item->gone) {
            item->gone = true;
            item->gone_tick = tick;
        }
    }
}

void track_list_remove_expired(TrackList *list) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        Tracked *item = track_list_at(list, i);
        if (item->expired) {
            continue;
        }
        if (kept != i) {
            memcpy(track_list_at(list, kept), item, list->item_size);
        }
        kept++;
    }
    list->count = kept;
}
