/* Hunt: the dead come back, and the highest score wins when the clock runs out. */
#include "sim/mode.h"

#include "sim/lifecycle.h"

static void revive_the_dead(World *world) {
    for (uint32_t i = 0; i < world->event_count; i++) {
        if (world->events[i].type == EVENT_DEATH) {
            lifecycle_await_respawn(world, world->events[i].seat);
        }
    }
}

static bool is_over(const World *world, Seat *winner) {
    if (world->round.elapsed_ticks < world->round.limit_ticks) {
        return false;
    }
    *winner = mode_top_scorer(world);
    return true;
}

const ModeModule MODE_HUNT_MODULE = {
    .forfeit = lifecycle_await_respawn, .advance = revive_the_dead, .is_over = is_over};
