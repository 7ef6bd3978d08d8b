/* Asks Agones for one more server when the members are short of places. It asks for one at a time,
   since allocations that arrive together can be refused though there is room. */
#pragma once

#include "server/hub/directory.h"

typedef struct Allocator Allocator;

/* `*started` stays NULL unless hub.agones_fleet is set. */
bool allocator_start(const HostConfig *config, Allocator **started, Error *error);

/* These take NULL. */
void allocator_destroy(Allocator *allocator);

/* Call several times a second. */
void allocator_update(Allocator *allocator, const Directory *directory, Microseconds now);

typedef struct AllocatorCounters {
    uint64_t granted, failed;
} AllocatorCounters;

AllocatorCounters allocator_counters(const Allocator *allocator);
