/* A world with a built-in bot in every seat, through the public header alone. */
#pragma once

#include <ratsnake.h>

enum { BOT_MATCH_SEATS_MAX = 64 };

typedef struct BotMatch {
    RatsnakeWorld *world;
    int32_t seats;
    RatsnakeBot bots[BOT_MATCH_SEATS_MAX];
} BotMatch;

/* Plays the first tick, in which everybody joins. These two exit if the library refuses. */
BotMatch bot_match_begin(uint64_t seed, const char *rules);

void bot_match_play(BotMatch *match, int ticks);
