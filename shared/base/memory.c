#include "base/memory.h"

#include <stdlib.h>

#include "base/check.h"

enum { FIRST_CAPACITY = 8 };

void *memory_new(size_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    CHECK(memory != NULL);
    return memory;
}

void *memory_reserve(void *items, uint32_t *capacity, uint32_t needed, size_t size) {
    if (needed <= *capacity && items != NULL) {
        return items;
    }
    CHECK(needed < UINT32_MAX / 2);
    *capacity = needed + needed / 2 + FIRST_CAPACITY;
    void *grown = realloc(items, (size_t)*capacity * size);
    CHECK(grown != NULL);
    return grown;
}

bool memory_can_spare(size_t bytes) {
    void *volatile trial = malloc(bytes); /* volatile, or the compiler would leave the call out */
    bool granted = trial != NULL;
    free(trial);
    return granted;
}
