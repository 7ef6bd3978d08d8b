/* Decides each snake's target for the coming step: a person's input, a bot's plan, or a guard's. */
#pragma once

#include "server/room/state.h"

/* Call for every member on every tick, so that input queues keep time. */
void pilot_steer(Member *member);
