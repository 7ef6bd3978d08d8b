/* The bans in force, in memory, so that checking a player never waits for the disk. */
#pragma once

#include "proto/io/address.h"

enum { BAN_REASON_SIZE = 200 };

typedef struct Ban {
    /* A key's fingerprint or an address as peer_address_format writes it, with dots or colons. */
    char target[ADDRESS_TEXT_SIZE];
    char name[NAME_SIZE]; /* of the player who was banned, if one was */
    char reason[BAN_REASON_SIZE];
    int64_t created_at, expires_at; /* Unix time; 0 for never */
} Ban;

typedef struct BanList {
    Ban *bans; /* sorted by target */
    uint32_t count, capacity;
} BanList;

void ban_list_free(BanList *list);

/* Replaces a ban on the same target. */
void ban_list_put(BanList *list, const Ban *ban);

/* The ban on exactly that target, even if it has expired, or NULL. */
const Ban *ban_list_get(const BanList *list, const char *target);

bool ban_list_remove(BanList *list, const char *target);
void ban_list_expire(BanList *list, int64_t now);

/* NULL if neither is banned. */
const Ban *ban_list_find(const BanList *list, const PublicKey *identity, PeerAddress address,
                         int64_t now);

bool ban_is_on_address(const Ban *ban);
