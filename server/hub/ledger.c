#include "server/hub/ledger.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

/* In the store, an entry is a Listing whose target is the list's number and then the real target.
   Its name is the member that made the change, and its time is the revision. Its note is the
   listing's `expires_at`, or empty for a removal. */
typedef struct LedgerLine {
    int64_t revision;
    char key[RANGE_TEXT_SIZE];
} LedgerLine;

struct Ledger {
    Store *store;
    RunId author; /* of the change in hand; zero for the operator */

    /* By revision. A target may be there several times, and each time is sent as it stands now. */
    LedgerLine *lines;
    uint32_t count, capacity;
};

static Listing entry_for(ListKind kind, const char *target, RunId author) {
    Listing entry = {0};
    snprintf(entry.target, sizeof entry.target, "%d%.*s", kind, RANGE_TEXT_SIZE - 2, target);
    sodium_bin2hex(entry.name, sizeof entry.name, author.bytes, sizeof author.bytes);
    return entry;
}

static const Listing *find_entry(const Ledger *ledger, const Listing *like) {
    return listings_get(store_listings(ledger->store, LIST_LEDGER), like->target);
}

static int64_t newest_revision(const Ledger *ledger) {
    return ledger->count > 0 ? ledger->lines[ledger->count - 1].revision : 0;
}

static void add_line(Ledger *ledger, const Listing *entry) {
    ledger->lines =
        memory_reserve(ledger->lines, &ledger->capacity, ledger->count + 1, sizeof(LedgerLine));
    LedgerLine *line = &ledger->lines[ledger->count++];
    line->revision = entry->created_at;
    memcpy(line->key, entry->target, sizeof line->key);
}

static void note_change(void *context, ListKind kind, const char *target, const Listing *listing) {
    Ledger *ledger = context;
    Listing entry = entry_for(kind, target, ledger->author);
    if (listing != NULL) {
        snprintf(entry.note, sizeof entry.note, "%" PRId64, listing->expires_at);
    }
    int64_t now_ms = (int64_t)time(NULL) * 1000;
    entry.created_at = now_ms > newest_revision(ledger) ? now_ms : newest_revision(ledger) + 1;
    store_put(ledger->store, LIST_LEDGER, &entry);
    add_line(ledger, &entry);
}

static int compare_lines(const void *first, const void *second) {
    const LedgerLine *a = first, *b = second;
    return (a->revision > b->revision) - (a->revision < b->revision);
}

/* A database that was a server's has listings with no entry. */
static void add_missing_entries(Ledger *ledger) {
    for (ListKind kind = 0; (int)kind < SHARED_LIST_COUNT; kind++) {
        const Listings *list = store_listings(ledger->store, kind);
        for (uint32_t i = 0; i < list->count; i++) {
            Listing entry = entry_for(kind, list->items[i]->target, ledger->author);
            if (find_entry(ledger, &entry) == NULL) {
                note_change(ledger, kind, list->items[i]->target, NULL);
            }
        }
    }
}

/* An entry is written just before its listing. If the hub was killed in between, the entry would
   pass for a removal. Without it, the members offer the listing again. */
static bool has_lost_listing(const Store *store, const Listing *entry) {
    const Listings *list = store_listings(store, (ListKind)(entry->target[0] - '0'));
    Listing written = {.expires_at = strtoll(entry->note, NULL, 10)};
    return entry->note[0] != '\0' && listing_is_in_force(&written, time(NULL)) &&
           listings_get(list, entry->target + 1) == NULL;
}

Ledger *ledger_create(Store *store) {
    Ledger *ledger = memory_new(1, sizeof *ledger);
    ledger->store = store;
    const Listings *entries = store_listings(store, LIST_LEDGER);
    for (uint32_t i = entries->count; i-- > 0;) {
        const Listing *entry = entries->items[i];
        if (entry->target[0] < '0' || entry->target[0] >= '0' + SHARED_LIST_COUNT) {
            continue;
        }
        if (has_lost_listing(store, entry)) {
            store_remove(store, LIST_LEDGER, entry->target);
        } else {
            add_line(ledger, entry);
        }
    }
    if (ledger->count > 0) {
        qsort(ledger->lines, ledger->count, sizeof(LedgerLine), compare_lines);
    }
    add_missing_entries(ledger);
    store_watch(store, note_change, ledger);
    return ledger;
}

void ledger_destroy(Ledger *ledger) {
    if (ledger != NULL) {
        store_watch(ledger->store, NULL, NULL);
        free(ledger->lines);
        free(ledger);
    }
}

/* A removal is entered even if there was nothing to remove, since other members may have it. */
static bool apply_change(Ledger *ledger, const ListChange *change) {
    const Listing *listing = &change->listing;
    bool fits = true;
    ledger->author = change->author;
    if (!change->removed) {
        fits = store_put(ledger->store, change->list, listing);
    } else if (!store_remove(ledger->store, change->list, listing->target)) {
        note_change(ledger, change->list, listing->target, NULL);
    }
    ledger->author = (RunId){0};
    return fits;
}

static bool is_in_effect(const Ledger *ledger, const ListChange *change) {
    const Listing *kept =
        listings_get(store_listings(ledger->store, change->list), change->listing.target);
    return change->removed ? kept == NULL : kept != NULL && listing_equal(kept, &change->listing);
}

bool ledger_take_change(Ledger *ledger, const ListChange *change) {
    Listing own = entry_for(change->list, change->listing.target, change->author);
    const Listing *last = find_entry(ledger, &own);
    bool is_own = last != NULL && strcmp(last->name, own.name) == 0;
    bool is_overtaken = last != NULL && !is_own && last->created_at > change->revision;

    /* While the disk is full, a member sends the same change every second. */
    bool is_repeated = is_own && is_in_effect(ledger, change);
    return is_overtaken || is_repeated || apply_change(ledger, change);
}

void ledger_take_offer(Ledger *ledger, const ListChange *offer) {
    Listing own = entry_for(offer->list, offer->listing.target, offer->author);
    if (!offer->removed && listing_is_in_force(&offer->listing, time(NULL)) &&
        find_entry(ledger, &own) == NULL) {
        apply_change(ledger, offer);
    }
}

static uint32_t first_line_after(const Ledger *ledger, int64_t revision) {
    uint32_t low = 0, high = ledger->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ledger->lines[middle].revision <= revision) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A member's revision is always that of a line. After a restart, only each target's last has one,
   so a revision without a line may be that. Starting again from nothing is right in either case. */
void ledger_answer(const Ledger *ledger, int64_t revision, HeartbeatReply *reply, cJSON *json) {
    uint32_t next = first_line_after(ledger, revision);
    reply->has_forgotten = revision != (next > 0 ? ledger->lines[next - 1].revision : 0);
    next = reply->has_forgotten ? 0 : next;
    uint32_t end = min_u32(next + CHANGES_PER_MESSAGE_MAX, ledger->count);
    reply->revision = end > 0 ? ledger->lines[end - 1].revision : 0;
    reply->has_more = end < ledger->count;
    cJSON *changes = next < end ? cJSON_AddArrayToObject(json, "changes") : NULL;
    for (; next < end; next++) {
        ListKind kind = (ListKind)(ledger->lines[next].key[0] - '0');
        const char *target = ledger->lines[next].key + 1;
        ListChange change =
            list_change_of(kind, target, listings_get(store_listings(ledger->store, kind), target));
        cJSON_AddItemToArray(changes, list_change_write(&change));
    }
}
