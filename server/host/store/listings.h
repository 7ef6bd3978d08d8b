/* The lists of people that a server keeps, in memory, so that checking a player never waits for the
   disk. */
#pragma once

#include "proto/io/address.h"

typedef enum ListKind {
    LIST_BANS,
    LIST_MUTES,
    LIST_ROLES,
    LIST_SEEN,
    LIST_LEDGER, /* when the first three changed: see hub/ledger.h and member/mirror.h */
    LIST_KIND_COUNT
} ListKind;

/* Those that a hub shares with its members come first. */
enum { SHARED_LIST_COUNT = LIST_ROLES + 1 };

enum { NOTE_TEXT_SIZE = 200 };

typedef struct Listing {
    /* A key's fingerprint, or what address_range_format writes, with dots or colons. */
    char target[RANGE_TEXT_SIZE];
    char name[NAME_SIZE];           /* of the player, if it is about one */
    char note[NOTE_TEXT_SIZE];      /* the reason, the role, or the address last seen at */
    int64_t created_at, expires_at; /* Unix time; 0 for never */
} Listing;

typedef struct Listings {
    Listing **items; /* sorted by target; pointers, so that making room for one moves little */
    uint32_t count, capacity;
    int64_t none_before;                 /* no `created_at` is earlier */
    bool has_range_of[ADDRESS_BITS + 1]; /* so many bits; these are all that a search must try */
} Listings;

void listings_free(Listings *list);

/* Replaces one with the same target. */
void listings_put(Listings *list, const Listing *listing);

/* The one with exactly that target, even if it has expired, or NULL. */
const Listing *listings_get(const Listings *list, const char *target);

/* The first whose target sorts after this one, or NULL. */
const Listing *listings_after(const Listings *list, const char *target);

/* Of a list that is not empty. */
const Listing *listings_oldest(Listings *list);

bool listings_remove(Listings *list, const char *target);
void listings_expire(Listings *list, int64_t now);

/* One in force that holds the identity or the address, or NULL. */
const Listing *listings_find(const Listings *list, const PublicKey *identity, PeerAddress address,
                             int64_t now);

bool listing_equal(const Listing *a, const Listing *b);
bool listing_is_in_force(const Listing *listing, int64_t now);
bool listing_is_on_address(const Listing *listing);
