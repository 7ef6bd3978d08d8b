#include "tools/balance/lives.h"

#include <stdlib.h>

#include "base/memory.h"

enum { SHORT_LIFE_TICKS = 4 * TICKS_PER_SECOND };

void lives_note(Lives *lives, const BotMatch *match, const Event *event) {
    Tick now = world_tick(match->world);
    if (event->type == EVENT_SPAWN) {
        lives->born[event->seat] = now;
    } else if (event->type == EVENT_DEATH) {
        lives->ticks =
            memory_reserve(lives->ticks, &lives->capacity, lives->count + 1, sizeof *lives->ticks);
        lives->ticks[lives->count++] = (uint32_t)tick_since(now, lives->born[event->seat]);
        lives->causes[event->cause]++;
    }
}

void lives_free(Lives *lives) {
    free(lives->ticks);
}

Share lives_cut_short(const Lives *lives) {
    Share share = {0};
    for (uint32_t i = 0; i < lives->count; i++) {
        share_count(&share, lives->ticks[i] <= SHORT_LIFE_TICKS);
    }
    return share;
}

Share lives_ended_by(const Lives *lives, DeathCause cause) {
    return (Share){lives->causes[cause], lives->count};
}

double lives_median_seconds(Lives *lives) {
    return median_of(lives->ticks, lives->count) / TICKS_PER_SECOND;
}
