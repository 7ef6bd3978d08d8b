/* Allocation for code whose sizes are already bounded: running out of memory ends the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, and never NULL. Release with free(). */
void *memory_new(size_t count, size_t size);

/* Returns `items`, moved if need be, with room for `needed`. New items are not zeroed. */
void *memory_reserve(void *items, uint32_t *capacity, uint32_t needed, size_t size);

/* Whether so many more bytes could be had now. Ask before taking on work that can be refused. */
bool memory_can_spare(size_t bytes);

/* Starts to bring bytes into the cache, without waiting for them. */
static inline void memory_prefetch(const void *bytes, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)bytes + offset);
    }
    __asm__ volatile(""); /* or gcc drops every call of a function that only prefetches */
}
