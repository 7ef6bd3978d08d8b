#include "client/core/roster.h"

#include <stdlib.h>

#include "base/memory.h"

static const PlayerInfo STRANGER = {0};

void roster_free(Roster *roster) {
    for (uint32_t layer = 0; layer < ROSTER_DEPTH; layer++) {
        free(roster->layers[layer]);
    }
}

static PlayerInfo *find_entry(const Roster *roster, PlayerId id) {
    for (uint32_t layer = 0; layer < ROSTER_DEPTH && roster->layers[layer] != NULL; layer++) {
        PlayerInfo *entry = &roster->layers[layer][id % ROSTER_SLOTS];
        if (entry->id == id) {
            return entry;
        }
    }
    return NULL;
}

static PlayerInfo *take_oldest_entry(Roster *roster, uint32_t slot) {
    uint8_t layer = roster->next_layer[slot];
    roster->next_layer[slot] = (uint8_t)((layer + 1) % ROSTER_DEPTH);
    if (roster->layers[layer] == NULL) {
        roster->layers[layer] = memory_new(ROSTER_SLOTS, sizeof(PlayerInfo));
    }
    return &roster->layers[layer][slot];
}

void roster_put(Roster *roster, const PlayerInfo *player) {
    if (player->id == 0) {
        return;
    }
    /* A player who is sent again counts as newly sent, so the older entry is only kept true. */
    for (uint32_t layer = 0; layer < ROSTER_DEPTH && roster->layers[layer] != NULL; layer++) {
        PlayerInfo *entry = &roster->layers[layer][player->id % ROSTER_SLOTS];
        *entry = entry->id == player->id ? *player : *entry;
    }
    *take_oldest_entry(roster, player->id % ROSTER_SLOTS) = *player;
}

const PlayerInfo *roster_find(const Roster *roster, PlayerId id) {
    const PlayerInfo *entry = find_entry(roster, id);
    return entry != NULL ? entry : &STRANGER;
}
