/* Players whose chat is hidden. It goes by name, so that joining again does not lift it. Nobody
   else learns of it. */
#pragma once

#include "client/core/scene.h"

enum { MUTED_MAX = 64 };

typedef struct Mutes {
    PlayerInfo players[MUTED_MAX]; /* when it is full, the oldest makes room */
    uint32_t count;
} Mutes;

bool mutes_has(const Mutes *mutes, const PlayerInfo *player);
void mutes_set(Mutes *mutes, const PlayerInfo *player, bool muted);
