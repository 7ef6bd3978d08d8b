/* ENet's memory. It asks for three small blocks a packet, so freed ones are kept for the next. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void *pool_take(size_t size);
void pool_give(void *memory);

/* How often this thread has had to ask the system for memory. */
uint64_t pool_misses(void);
