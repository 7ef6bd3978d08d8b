/* Whom a request is about: people who are playing, or else those whom the store remembers. */
#pragma once

#include "server/host/admin/admin.h"

typedef struct Somebody {
    PlayerId id; /* 0 if they have left */
    char name[NAME_SIZE];
    char identity[FINGERPRINT_TEXT_SIZE];
    char address[ADDRESS_TEXT_SIZE]; /* empty if it has been forgotten */
} Somebody;

/* A request gives exactly one of an id, a name and a target. */
typedef struct Who {
    PlayerId id;
    const char *name;
    char target[RANGE_TEXT_SIZE]; /* an identity, an address or a range, as a Listing has it */
    bool is_range;                /* of one address, or of more */
    AddressRange range;
    const char *room; /* may be NULL; if not, only people who are in it are found */

    Somebody *found;
    uint32_t count, capacity;
} Who;

/* Refuses a request that names nobody properly, and otherwise calls `act`. */
HttpReply who_act(const AdminCall *call, HttpReply (*act)(const AdminCall *call, const Who *who));

HttpReply who_is_nobody(void);
HttpReply who_is_several(const Who *who);
