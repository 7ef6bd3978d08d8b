#include "sim/bounties.h"

#include "sim/mode.h"
#include "sim/snakes.h"

#define UNIT_LENGTH FIXED(1000)

/* One who dies as well gains nothing, or ramming the leader head-on would pay. */
static bool carries_bounty(const World *world, const Crash *crash) {
    return crash->cause == DEATH_RIVAL && !world->snakes[crash->rival].crashing &&
           world->snakes[crash->seat].length > world->rules.bounty_length;
}

static uint32_t ticks_until_full(const World *world, const Snake *killer) {
    return killer->full_bounty_at - min_u32(killer->full_bounty_at, world->round.elapsed_ticks);
}

/* In units of length. One straight after another is worth a half, the next a third, and so on. */
static Fixed worth_of(const World *world, const Crash *crash, Seat leader) {
    const Rules *rules = &world->rules;
    int64_t worth =
        fixed_div(world->snakes[crash->seat].length - rules->bounty_length, UNIT_LENGTH);
    worth = crash->seat == leader ? fixed_mul((Fixed)worth, rules->bounty_leader) : worth;
    int64_t span = max_u32(unpaced_ticks(rules->bounty_seconds), 1);
    return (Fixed)(worth * span / (span + ticks_until_full(world, &world->snakes[crash->rival])));
}

static void pay(World *world, const Crash *crash, Fixed worth) {
    Snake *killer = &world->snakes[crash->rival];
    Event *event = world_emit(world, EVENT_BOUNTY, world->snakes[crash->seat].id, crash->point);
    event->seat = crash->rival;
    event->other_seat = crash->seat;
    event->amount =
        max_u32(points_times((uint32_t)fixed_round(world->rules.bounty_points), worth), 1);
    snake_add_score(killer, event->amount);
    snake_refill(killer, fixed_mul(world->rules.bounty_hunger, worth));
    killer->feats.bounties++;
}

void bounties_pay(World *world) {
    if (world->crash_count == 0 || world->rules.bounty_points == 0 ||
        rules_mode(&world->rules)->is_team) {
        return;
    }
    /* All are valued before any makes the next worth less, so their order decides nothing. */
    Seat leader = mode_top_scorer(world);
    uint32_t first = world->event_count;
    for (const Crash *crash = world->crashes; crash < world->crashes + world->crash_count;
         crash++) {
        if (carries_bounty(world, crash)) {
            pay(world, crash, worth_of(world, crash, leader));
        }
    }
    for (uint32_t i = first; i < world->event_count; i++) {
        Snake *killer = &world->snakes[world->events[i].seat];
        killer->full_bounty_at = world->round.elapsed_ticks + ticks_until_full(world, killer) +
                                 unpaced_ticks(world->rules.bounty_seconds);
    }
}
