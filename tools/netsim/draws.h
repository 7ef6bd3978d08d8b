/* What a seed decides before anybody acts: identities, a server's settings and a network. */
#pragma once

#include "server/core/server.h"
#include "tools/netsim/route.h"

/* The named rooms that drawn settings may have. */
extern const char *const ROOM_NAMES[2];

/* Both ends included. */
uint32_t draw_between(Random *random, uint32_t low, uint32_t high);
bool draw_chance(Random *random, uint32_t percent);

KeyPair draw_identity(Random *random);

/* Rooms are small, rounds short and mice easy, so that much happens in seconds. */
void draw_settings(Random *random, uint32_t visitors, ServerSettings *settings);

Conditions draw_conditions(Random *random);
