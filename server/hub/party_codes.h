/* Which member has each party's code. A member also holds a few spare ones, for parties that are
   opened on it directly, so that no two members ever draw the same. No I/O. */
#pragma once

#include "server/hub/directory.h"

typedef struct HeldCode {
    char code[PARTY_CODE_SIZE];
    ServerRef holder;
    uint32_t people; /* as last reported */
    uint32_t size;   /* the same, from when it last had any */
    Microseconds forgotten_at;

    /* While a party is opened or moves: the seats held for those who have not asked yet. */
    uint32_t awaited;
    Microseconds opening_until;
} HeldCode;

/* Set `directory`. What the functions give lasts until the next code is added. */
typedef struct PartyCodes {
    Directory *directory;
    HeldCode *codes; /* sorted */
    uint32_t count, capacity;
} PartyCodes;

void party_codes_free(PartyCodes *codes);

HeldCode *party_codes_find(const PartyCodes *codes, const char *code);

/* A new one for that server. */
HeldCode *party_codes_draw(PartyCodes *codes, const ServerEntry *server, Microseconds now);

/* From a heartbeat. A code stays with the server that has it, unless that is on its way out. */
void party_codes_note(PartyCodes *codes, const char *code, uint32_t people,
                      const ServerEntry *server, Microseconds now);

/* Gives the code to that server, and holds seats there for so many people. */
HeldCode *party_codes_move(PartyCodes *codes, const char *code, ServerEntry *server,
                           uint32_t people, Microseconds now);

/* Frees one of the seats that are held for it. False if there is none. */
bool party_codes_take_seat(PartyCodes *codes, HeldCode *held);

void party_codes_expire(PartyCodes *codes, Microseconds now);
