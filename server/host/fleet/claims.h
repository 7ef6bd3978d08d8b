/* The places that allocators have promised on this server, and what that makes of the counter
   `players`: people and promises together. Allocators add to that counter too, so the server only
   ever writes differences. It has no I/O, and is told the time. */
#pragma once

#include <stdbool.h>

#include "base/microseconds.h"

/* The times at which promises lapse, oldest first. */
typedef struct ClaimQueue {
    Microseconds *lapses_at;
    uint32_t count, capacity;
} ClaimQueue;

typedef struct Headcount {
    uint32_t people;
    uint64_t joins; /* since the start */
} Headcount;

/* Starts as zero. */
typedef struct Claims {
    /* An allocation shows as a rise of the counter, if it has that action, and always as a new
       time in an annotation. Neither shows every one, so the longer queue counts. */
    ClaimQueue counted, stamped;
    uint32_t count; /* the counter, with all that this server has written */

    Headcount settled, next;
    Microseconds next_taken_at;
} Claims;

void claims_free(Claims *claims);

/* One poll of the sidecar. */
typedef struct ClaimsReading {
    Microseconds began_at;
    Headcount headcount; /* at that time */
    bool has_new_stamp, has_count;
    uint32_t count;
} ClaimsReading;

/* A promise lasts for `lifetime`, or until somebody joins. The server cannot tell whom one was for,
   so each newcomer takes the oldest. */
void claims_update(Claims *claims, const ClaimsReading *reading, Microseconds lifetime);

uint32_t claims_open(const Claims *claims);

/* What the counter should be. */
uint32_t claims_places_taken(const Claims *claims);
