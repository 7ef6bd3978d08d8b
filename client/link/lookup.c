#include "client/link/lookup.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct Lookup {
    atomic_int owners;
    atomic_int state; /* the thread writes the rest before it */
    Invite invite;
    NetAddress address;
    Error error;
};

void lookup_release(Lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->owners, 1) == 1) {
        free(lookup);
    }
}

static void *look_up(void *context) {
    Lookup *lookup = context;
    bool found = invite_resolve(&lookup->invite, &lookup->address, &lookup->error);
    atomic_store(&lookup->state, found ? LOOKUP_FOUND : LOOKUP_FAILED);
    lookup_release(lookup);
    return NULL;
}

Lookup *lookup_start(const Invite *invite) {
    Lookup *lookup = memory_new(1, sizeof *lookup);
    lookup->invite = *invite;
    atomic_store(&lookup->owners, 2);
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, look_up, lookup);
    if (failure == 0) {
        pthread_detach(thread);
    } else {
        error_set(&lookup->error, "Could not look up %s: %s.", invite->host, strerror(failure));
        atomic_store(&lookup->state, LOOKUP_FAILED);
        atomic_store(&lookup->owners, 1);
    }
    return lookup;
}

LookupState lookup_poll(Lookup *lookup, NetAddress *address, Error *error) {
    LookupState state = (LookupState)atomic_load(&lookup->state);
    if (state == LOOKUP_FOUND) {
        *address = lookup->address;
    } else if (state == LOOKUP_FAILED) {
        *error = lookup->error;
    }
    return state;
}
