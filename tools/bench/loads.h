/* The server under a swarm, beside a bare loop of system calls for as many clients. */
#pragma once

#include "base/error.h"
#include "proto/wire.h"

/* Ends with NULL. */
extern const char *const LOAD_NAMES[];

enum { EVERY_LOAD = UINT16_MAX };

/* Prints a row for each load, once with new snakes and most once with long ones, or for "links" a
   row for each link. False if a load could not be carried: somebody did not join, was dropped or
   could not decode a snapshot, or the server shed snapshots or skipped ticks while it was measured.
 */
bool loads_measure(const char *programs, uint32_t only, uint32_t seconds, Error *error);

/* Plays edition 1 in turns with the programs of release 1.0, and prints the ratios. */
bool loads_compare(const char *programs, const char *release, uint32_t only, uint32_t seconds,
                   Error *error);
