/* Many datagrams a system call. This file takes the place of ENet's two socket functions, which
   make one call each; ENet works the same, only slower, where a build of it keeps its own. */
#pragma once

#include "proto/wire.h"

typedef struct Batch Batch;

typedef struct BatchCounters {
    uint64_t system_calls;
    uint64_t send_failures; /* datagrams */
} BatchCounters;

Batch *batch_create(int socket);
void batch_destroy(Batch *batch);

/* Between these two, this thread's ENet calls on that socket are batched. The end sends. */
void batch_begin(Batch *batch);
void batch_end(Batch *batch);

/* How long before batch_begin the datagram that ENet last took had arrived. This goes by the wall
   clock, which may jump, so bound it. */
Microseconds batch_waited(const Batch *batch);

BatchCounters batch_counters(const Batch *batch);
