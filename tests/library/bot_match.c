#include "tests/library/bot_match.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool succeeded, const RatsnakeError *error) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->text);
        exit(1);
    }
}

BotMatch bot_match_begin(uint64_t seed, const char *rules) {
    static const char *const KINDS[] = {"ace", "penner", "raider", "chaser"};
    RatsnakeError error;
    BotMatch match = {.world = ratsnake_create(seed, rules, &error)};
    require(match.world != NULL, &error);
    RatsnakeRound round;
    ratsnake_round(match.world, &round, sizeof round);
    match.seats = round.seats < BOT_MATCH_SEATS_MAX ? round.seats : BOT_MATCH_SEATS_MAX;
    RatsnakeCommand joins[BOT_MATCH_SEATS_MAX];
    for (int32_t seat = 0; seat < match.seats; seat++) {
        require(ratsnake_bot_init(&match.bots[seat], KINDS[seat % 4], 80, (uint64_t)seat, &error),
                &error);
        joins[seat] = (RatsnakeCommand){RATSNAKE_JOIN, seat, 0};
    }
    ratsnake_step(match.world, joins, (size_t)match.seats);
    return match;
}

void bot_match_play(BotMatch *match, int ticks) {
    RatsnakeError error;
    RatsnakeCommand steers[BOT_MATCH_SEATS_MAX];
    for (int tick = 0; tick < ticks; tick++) {
        for (int32_t seat = 0; seat < match->seats; seat++) {
            require(
                ratsnake_bot_steer(&match->bots[seat], match->world, seat, &steers[seat], &error),
                &error);
        }
        ratsnake_step(match->world, steers, (size_t)match->seats);
    }
}
