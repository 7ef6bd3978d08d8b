#include "server/host/member/mirror.h"

#include <sodium.h>
#include <string.h>

#include "base/text.h"

/* In a large community they change all the time. */
#define LEADERS_KEPT_FOR SECONDS(10)

/* A member's one entry in the ledger. A hub that is restored from its backup passes over it. */
#define BOOKMARK "bookmark"

void mirror_init(Mirror *mirror, Store *store, Outbox *outbox) {
    *mirror = (Mirror){.store = store, .outbox = outbox};
    randombytes_buf(&mirror->author, sizeof mirror->author);
    const Listing *kept = listings_get(store_listings(store, LIST_LEDGER), BOOKMARK);
    if (kept != NULL) {
        sodium_hex2bin(mirror->author.bytes, sizeof mirror->author.bytes, kept->name,
                       strlen(kept->name), NULL, NULL, NULL);
        mirror->newest_heard = kept->created_at;
    }
}

static void keep_bookmark(const Mirror *mirror) {
    Listing bookmark = {.target = BOOKMARK, .created_at = mirror->newest_heard};
    sodium_bin2hex(bookmark.name, sizeof bookmark.name, mirror->author.bytes,
                   sizeof mirror->author.bytes);
    const Listing *kept = listings_get(store_listings(mirror->store, LIST_LEDGER), BOOKMARK);
    if (kept == NULL || !listing_equal(kept, &bookmark)) {
        store_put(mirror->store, LIST_LEDGER, &bookmark);
    }
}

static void report_change(void *context, ListKind kind, const char *target,
                          const Listing *listing) {
    Mirror *mirror = context;
    if (!mirror->is_applying) {
        ListChange change = list_change_of(kind, target, listing);
        change.author = mirror->author;
        change.revision = mirror->newest_heard;
        keep_bookmark(mirror);
        outbox_add(mirror->outbox, "change", list_change_write(&change));
    }
}

void mirror_set_reporting(Mirror *mirror, bool reports) {
    store_watch(mirror->store, reports ? report_change : NULL, mirror);
}

static bool is_offering(struct OfferPlace place) {
    return (int)place.list < SHARED_LIST_COUNT;
}

bool mirror_is_busy(const Mirror *mirror) {
    return mirror->is_behind || is_offering(mirror->offered);
}

static void add_offers(Mirror *mirror, cJSON *offers) {
    struct OfferPlace *place = &mirror->offering;
    *place = mirror->offered;
    for (uint32_t count = 0; is_offering(*place) && count < CHANGES_PER_MESSAGE_MAX;) {
        const Listing *next =
            listings_after(store_listings(mirror->store, place->list), place->target);
        if (next == NULL) {
            *place = (struct OfferPlace){.list = place->list + 1};
            continue;
        }
        text_copy(place->target, sizeof place->target, next->target);
        ListChange change = list_change_of(place->list, next->target, next);
        change.author = mirror->author;
        cJSON_AddItemToArray(offers, list_change_write(&change));
        count++;
    }
}

void mirror_ask(Mirror *mirror, Heartbeat *heartbeat, cJSON *json, Microseconds now) {
    heartbeat->revision = mirror->revision;
    heartbeat->wants_leaders = now >= mirror->leaders_due_at;
    heartbeat->leaders_version = mirror->leaders_version;
    add_offers(mirror, cJSON_AddArrayToObject(json, "offers"));
}

static bool apply_changes(Mirror *mirror, const cJSON *changes) {
    bool has_banned = false;
    const cJSON *item;
    mirror->is_applying = true;
    cJSON_ArrayForEach(item, changes) {
        ListChange change;
        if (!list_change_read(item, &change, &(Error){0})) {
            continue; /* a newer hub may have other lists */
        }
        const Listing *listing = &change.listing;
        const Listing *own =
            listings_get(store_listings(mirror->store, change.list), listing->target);
        if (change.removed) {
            store_remove(mirror->store, change.list, listing->target);
        } else if (own == NULL || !listing_equal(own, listing)) {
            has_banned |=
                store_put(mirror->store, change.list, listing) && change.list == LIST_BANS;
        }
    }
    mirror->is_applying = false;
    return has_banned;
}

static void take_leaders(Mirror *mirror, const cJSON *leaders) {
    memset(mirror->leaders, 0, sizeof mirror->leaders);
    const cJSON *item;
    cJSON_ArrayForEach(item, leaders) {
        SharedLeader leader = {0};
        if (json_read_fields(item, LEADER_FIELDS, &leader, &(Error){0}) &&
            leader.edition >= EDITION_FIRST && leader.edition <= EDITION_NEWEST) {
            Leaderboard *board = &mirror->leaders[leader.edition - EDITION_FIRST][leader.mode];
            if (board->count < LEADERBOARD_MAX) {
                board->entries[board->count++] = leader.entry;
            }
        }
    }
}

bool mirror_take(Mirror *mirror, const HeartbeatReply *reply, const cJSON *json, Microseconds now) {
    mirror->offered = reply->has_forgotten ? (struct OfferPlace){0} : mirror->offering;
    mirror->revision = reply->revision;
    mirror->is_behind = reply->has_more;
    const cJSON *leaders = cJSON_GetObjectItemCaseSensitive(json, "leaders");
    if (leaders != NULL) {
        take_leaders(mirror, leaders);
        mirror->leaders_due_at = leaders->child != NULL ? now + LEADERS_KEPT_FOR : now;
        mirror->leaders_version = reply->leaders_version;
    }
    bool has_banned = apply_changes(mirror, cJSON_GetObjectItemCaseSensitive(json, "changes"));

    /* Reading the lists again from the start unlearns nothing. */
    if (reply->revision > mirror->newest_heard ||
        (reply->revision < mirror->newest_heard && !reply->has_more)) {
        mirror->newest_heard = reply->revision;
        keep_bookmark(mirror);
    }
    return has_banned;
}
