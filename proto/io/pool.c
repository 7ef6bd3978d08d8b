#include "proto/io/pool.h"

#include <stdlib.h>

#include "base/check.h"

enum { SHELVES = 3, KEPT_BYTES_MAX = 1 << 20 };

static const size_t BLOCK_SIZES[SHELVES] = {128, 384, 1216};

typedef struct Block {
    _Alignas(max_align_t) struct Block *next;
    size_t shelf; /* SHELVES if it is too large to keep */
} Block;

typedef struct PoolShelf {
    Block *first;
    size_t bytes;
} PoolShelf;

static _Thread_local PoolShelf shelves[SHELVES];
static _Thread_local uint64_t misses;

void *pool_take(size_t size) {
    size_t index = 0;
    while (index < SHELVES && size > BLOCK_SIZES[index]) {
        index++;
    }
    if (index < SHELVES && shelves[index].first != NULL) {
        Block *kept = shelves[index].first;
        shelves[index].first = kept->next;
        __builtin_prefetch(kept->next); /* a long shelf has gone cold */
        shelves[index].bytes -= BLOCK_SIZES[index];
        return kept + 1;
    }
    misses++;
    Block *block = malloc(sizeof *block + (index < SHELVES ? BLOCK_SIZES[index] : size));
    CHECK(block != NULL);
    block->shelf = index;
    return block + 1;
}

void pool_give(void *memory) {
    if (memory == NULL) {
        return;
    }
    Block *block = (Block *)memory - 1;
    if (block->shelf == SHELVES || shelves[block->shelf].bytes >= KEPT_BYTES_MAX) {
        free(block);
        return;
    }
    PoolShelf *shelf = &shelves[block->shelf];
    block->next = shelf->first;
    shelf->first = block;
    shelf->bytes += BLOCK_SIZES[block->shelf];
}

uint64_t pool_misses(void) {
    return misses;
}
