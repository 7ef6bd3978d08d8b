/* What a snake gains when a rival dies on its body. */
#pragma once

#include "sim/state.h"

/* Pays for this tick's crashes, before their snakes are gone. */
void bounties_pay(World *world);
