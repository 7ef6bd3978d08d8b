#include "client/app/play/lookup.h"

#include <SDL.h>
#include <stdlib.h>

#include "base/memory.h"

struct Lookup {
    SDL_atomic_t owners;
    SDL_atomic_t state; /* the thread writes the rest before it */
    Invite invite;
    NetAddress address;
    Error error;
};

void lookup_release(Lookup *lookup) {
    if (lookup && SDL_AtomicDecRef(&lookup->owners)) {
        free(lookup);
    }
}

static int look_up(void *context) {
    Lookup *lookup = context;
    bool found = invite_resolve(&lookup->invite, &lookup->address, &lookup->error);
    SDL_AtomicCAS(&lookup->state, LOOKUP_PENDING, found ? LOOKUP_FOUND : LOOKUP_FAILED);
    lookup_release(lookup);
    return 0;
}

Lookup *lookup_start(const Invite *invite) {
    Lookup *lookup = memory_new(1, sizeof *lookup);
    *lookup = (Lookup){.owners = {2}, .invite = *invite};
    SDL_Thread *thread = SDL_CreateThread(look_up, "lookup", lookup);
    if (thread) {
        SDL_DetachThread(thread);
    } else {
        error_set(&lookup->error, "Could not look up %s: %s.", invite->host, SDL_GetError());
        SDL_AtomicSet(&lookup->state, LOOKUP_FAILED);
        SDL_AtomicSet(&lookup->owners, 1);
    }
    return lookup;
}

LookupState lookup_poll(Lookup *lookup, NetAddress *address, Error *error) {
    LookupState state = (LookupState)SDL_AtomicGet(&lookup->state);
    if (state == LOOKUP_FOUND) {
        *address = lookup->address;
    } else if (state == LOOKUP_FAILED) {
        *error = lookup->error;
    }
    return state;
}
