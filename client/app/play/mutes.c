#include "client/app/play/mutes.h"

#include <string.h>

#include "proto/control/words.h"

static uint32_t find_muted(const Mutes *mutes, const PlayerInfo *player) {
    uint32_t index = 0;
    while (index < mutes->count && !words_names_clash(mutes->players[index].name, player->name)) {
        index++;
    }
    return index;
}

bool mutes_has(const Mutes *mutes, const PlayerInfo *player) {
    return find_muted(mutes, player) < mutes->count;
}

static void unmute(Mutes *mutes, uint32_t index) {
    mutes->count--;
    memmove(&mutes->players[index], &mutes->players[index + 1],
            (mutes->count - index) * sizeof mutes->players[0]);
}

void mutes_set(Mutes *mutes, const PlayerInfo *player, bool muted) {
    if (mutes_has(mutes, player)) {
        unmute(mutes, find_muted(mutes, player));
    }
    if (muted) {
        if (mutes->count == MUTED_MAX) {
            unmute(mutes, 0);
        }
        mutes->players[mutes->count++] = *player;
    }
}
