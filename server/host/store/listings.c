#include "server/host/store/listings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void listings_free(Listings *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (Listings){0};
}

/* Gives the target's place, whether or not it is there. */
static bool locate(const Listings *list, const char *target, uint32_t *index) {
    uint32_t low = 0;
    uint32_t high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(list->items[middle]->target, target) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *index = low;
    return low < list->count && strcmp(list->items[low]->target, target) == 0;
}

void listings_put(Listings *list, const Listing *listing) {
    uint32_t index;
    if (!locate(list, listing->target, &index)) {
        list->items =
            memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(Listing *));
        memmove(list->items + index + 1, list->items + index,
                (list->count - index) * sizeof(Listing *));
        list->items[index] = memory_new(1, sizeof *listing);
        list->count++;
    }
    *list->items[index] = *listing;
    list->none_before =
        listing->created_at < list->none_before ? listing->created_at : list->none_before;
    AddressRange range;
    if (listing_is_on_address(listing) && address_range_parse(listing->target, &range)) {
        list->has_range_of[range.bits] = true;
    }
}

const Listing *listings_get(const Listings *list, const char *target) {
    uint32_t index;
    return locate(list, target, &index) ? list->items[index] : NULL;
}

const Listing *listings_after(const Listings *list, const char *target) {
    uint32_t index;
    bool is_there = locate(list, target, &index);
    return index + is_there < list->count ? list->items[index + is_there] : NULL;
}

/* In a rush many share the oldest second, and the search can stop at the first of them. */
const Listing *listings_oldest(Listings *list) {
    const Listing *oldest = list->items[0];
    for (uint32_t i = 1; i < list->count && oldest->created_at > list->none_before; i++) {
        oldest = list->items[i]->created_at < oldest->created_at ? list->items[i] : oldest;
    }
    list->none_before = oldest->created_at;
    return oldest;
}

bool listings_remove(Listings *list, const char *target) {
    uint32_t index;
    if (!locate(list, target, &index)) {
        return false;
    }
    free(list->items[index]);
    list->count--;
    memmove(list->items + index, list->items + index + 1,
            (list->count - index) * sizeof(Listing *));
    return true;
}

bool listing_equal(const Listing *a, const Listing *b) {
    return strcmp(a->target, b->target) == 0 && strcmp(a->name, b->name) == 0 &&
           strcmp(a->note, b->note) == 0 && a->created_at == b->created_at &&
           a->expires_at == b->expires_at;
}

bool listing_is_in_force(const Listing *listing, int64_t now) {
    return listing->expires_at == 0 || now < listing->expires_at;
}

void listings_expire(Listings *list, int64_t now) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (listing_is_in_force(list->items[i], now)) {
            list->items[kept++] = list->items[i];
        } else {
            free(list->items[i]);
        }
    }
    list->count = kept;
}

static const Listing *find_target(const Listings *list, const char *target, int64_t now) {
    const Listing *listing = listings_get(list, target);
    return listing != NULL && listing_is_in_force(listing, now) ? listing : NULL;
}

const Listing *listings_find(const Listings *list, const PublicKey *identity, PeerAddress address,
                             int64_t now) {
    char text[RANGE_TEXT_SIZE];
    const Listing *found =
        list->count > 0 ? find_target(list, key_fingerprint(identity, text), now) : NULL;

    /* A range of IPv6 holds no IPv4 address, though it may cover where those are mapped. */
    uint32_t bits = peer_address_is_ipv4(address) ? 8 * PEER_IPV4_OFFSET : 0;
    for (; found == NULL && bits <= ADDRESS_BITS; bits++) {
        if (list->has_range_of[bits]) {
            found =
                find_target(list, address_range_format((AddressRange){address, bits}, text), now);
        }
    }
    return found;
}

bool listing_is_on_address(const Listing *listing) {
    return strpbrk(listing->target, ".:") != NULL;
}
