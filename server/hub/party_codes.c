#include "server/hub/party_codes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* After the last word of it. That is time for the people of a server that has gone to ask. */
#define CODE_KEPT_FOR SECONDS(45)

void party_codes_free(PartyCodes *codes) {
    free(codes->codes);
}

static uint32_t place_of(const PartyCodes *codes, const char *code) {
    uint32_t low = 0, high = codes->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(codes->codes[middle].code, code) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

HeldCode *party_codes_find(const PartyCodes *codes, const char *code) {
    uint32_t place = place_of(codes, code);
    return place < codes->count && strcmp(codes->codes[place].code, code) == 0
               ? &codes->codes[place]
               : NULL;
}

bool party_codes_take_seat(PartyCodes *codes, HeldCode *held) {
    if (held->awaited == 0) {
        return false;
    }
    held->awaited--;
    ServerEntry *holder = directory_get(codes->directory, held->holder);
    if (holder != NULL) {
        holder->promised -= holder->promised > 0;
    }
    return true;
}

static void free_seats(PartyCodes *codes, HeldCode *held) {
    while (party_codes_take_seat(codes, held)) {
    }
}

static HeldCode *assign(PartyCodes *codes, const char *code, const ServerEntry *server,
                        Microseconds now) {
    HeldCode *held = party_codes_find(codes, code);
    if (held != NULL) {
        free_seats(codes, held);
    } else {
        uint32_t place = place_of(codes, code);
        codes->codes =
            memory_reserve(codes->codes, &codes->capacity, codes->count + 1, sizeof *held);
        held = &codes->codes[place];
        memmove(held + 1, held, (codes->count++ - place) * sizeof *held);
    }
    *held = (HeldCode){.holder = directory_ref(codes->directory, server),
                       .forgotten_at = now + CODE_KEPT_FOR};
    memcpy(held->code, code, PARTY_CODE_SIZE);
    return held;
}

HeldCode *party_codes_draw(PartyCodes *codes, const ServerEntry *server, Microseconds now) {
    char code[PARTY_CODE_SIZE];
    do {
        party_code_draw(code);
    } while (party_codes_find(codes, code) != NULL);
    return assign(codes, code, server, now);
}

void party_codes_note(PartyCodes *codes, const char *code, uint32_t people,
                      const ServerEntry *server, Microseconds now) {
    HeldCode *held = party_codes_find(codes, code);
    const ServerEntry *holder = held != NULL ? directory_get(codes->directory, held->holder) : NULL;
    if (holder != server) {
        if (holder != NULL && (server->told.draining || !holder->told.draining)) {
            return;
        }
        held = assign(codes, code, server, now);
    }
    held->people = min_u32(people, ENTRANTS_MAX);
    held->size = people > 0 ? held->people : held->size;
    held->forgotten_at = now + CODE_KEPT_FOR;
}

HeldCode *party_codes_move(PartyCodes *codes, const char *code, ServerEntry *server,
                           uint32_t people, Microseconds now) {
    HeldCode *held = assign(codes, code, server, now);
    held->size = people;
    held->awaited = min_u32(people, server_free_places(server));
    held->opening_until = now + SECONDS(TICKET_SECONDS);
    server->promised += held->awaited;
    return held;
}

void party_codes_expire(PartyCodes *codes, Microseconds now) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < codes->count; i++) {
        HeldCode *held = &codes->codes[i];
        if (now >= held->opening_until) {
            free_seats(codes, held);
        }
        if (now < held->forgotten_at) {
            codes->codes[kept++] = *held;
        }
    }
    codes->count = kept;
}
