/* A long run of joining, leaving and round changes, with every round recorded and verified. */
#pragma once

#include "base/error.h"
#include "proto/wire.h"

/* Prints the server's memory as it goes. False on any error, or if a replay does not verify. */
bool soak_run(const char *programs, uint32_t seconds, Error *error);
