/* The monotonic clock of the link and of ENet. */
#pragma once

#include "proto/wire.h"

Microseconds net_clock_now(void);

/* Lets a test reach a timeout without waiting for it. */
void net_clock_skip(Microseconds span);
