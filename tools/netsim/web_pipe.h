/* The pipes of a browser: data channels over SCTP, and a WebSocket over TCP. */
#pragma once

#include "tools/netsim/pipe.h"

/* The client starts to connect. The conditions may change, and must outlast the pipe. */
Pipe *webrtc_pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now);
Pipe *websocket_pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now);
