/* The players whose names have arrived. */
#pragma once

#include "proto/wire.h"

/* The protocol asks for the last four players of each slot. More keep the feed's names. */
enum { ROSTER_SLOTS = 256, ROSTER_DEPTH = 8 };

typedef struct Roster {
    PlayerInfo *layers[ROSTER_DEPTH]; /* each made when first needed */
    uint8_t next_layer[ROSTER_SLOTS];
} Roster;

void roster_free(Roster *roster);
void roster_put(Roster *roster, const PlayerInfo *player);

/* Never NULL: a stranger has id 0 and an empty name. It stays valid until the roster is freed. */
const PlayerInfo *roster_find(const Roster *roster, PlayerId id);
