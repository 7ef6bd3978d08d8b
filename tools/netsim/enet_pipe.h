/* A pipe that behaves, and costs bytes, as ENet does: a reliable channel with acknowledgements,
   resends and pings, and an unreliable one on which a late packet is dropped. */
#pragma once

#include "tools/netsim/pipe.h"

/* The client starts to connect. The conditions may change, and must outlast the pipe. */
Pipe *enet_pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now);
