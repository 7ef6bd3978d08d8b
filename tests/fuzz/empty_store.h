#pragma once

#include "server/host/store/store.h"
#include "tests/fuzz/fuzz.h"

/* Making a database takes far longer than an input does, so one serves for all. */
static inline Store *empty_store(void) {
    static Store *store;
    store = store != NULL ? store : store_open(NULL, &(Error){0});
    for (ListKind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        for (const Listings *list = store_listings(store, kind); list->count > 0;) {
            CHECK(store_remove(store, kind, list->items[0]->target));
        }
    }
    return store;
}
