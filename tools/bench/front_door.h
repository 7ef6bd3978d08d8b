/* The real hub on one core, under simulated members and a steady stream of players. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* False if any call to the hub failed. */
bool front_door_measure(const char *programs, uint32_t seconds, Error *error);
