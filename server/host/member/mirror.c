#include "server/host/member/mirror.h"

#include <string.h>

#include "base/text.h"

/* In a large community they change all the time. */
#define LEADERS_KEPT_FOR SECONDS(10)

static void report_change(void *context, ListKind kind, const char *target,
                          const Listing *listing) {
    Mirror *mirror = context;
    if (!mirror->is_applying) {
        ListChange change = list_change_of(kind, target, listing);
        change.author = mirror->run;
        change.revision = mirror->revision;
        outbox_add(mirror->outbox, "change", list_change_write(&change));
    }
}

void mirror_begin(Mirror *mirror) {
    store_watch(mirror->store, report_change, mirror);
}

void mirror_end(Mirror *mirror) {
    store_watch(mirror->store, NULL, NULL);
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

static bool is_same(const Listing *a, const Listing *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->note, b->note) == 0 &&
           a->created_at == b->created_at && a->expires_at == b->expires_at;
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
        } else if (own == NULL || !is_same(own, listing)) {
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
    return apply_changes(mirror, cJSON_GetObjectItemCaseSensitive(json, "changes"));
}
