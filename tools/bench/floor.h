/* The least that any server could spend: one recvfrom and one 120-byte sendto for each client, 30
   times a second, over loopback. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Gives the serving thread's CPU microseconds for each client and second. */
bool floor_measure(uint32_t clients, uint32_t seconds, double *cost, Error *error);
