/* The system's monotonic clock. */
#pragma once

#include "base/microseconds.h"

Microseconds clock_now(void);

/* Lets a test reach a timeout without waiting for it. */
void clock_skip(Microseconds span);
