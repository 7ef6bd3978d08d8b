/* The C library's calloc clears every byte. For a song's tens of megabytes that stalls a frame,
   mostly in first touches of pages. What the heap has just gained is zero already, since a
   WebAssembly heap never shrinks, so this one clears only the rest. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *calloc(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        return NULL;
    }
    uintptr_t used_end = (uintptr_t)sbrk(0);
    void *block = malloc(total);
    if (block && (uintptr_t)block < used_end) {
        size_t used = used_end - (uintptr_t)block;
        memset(block, 0, used < total ? used : total);
    }
    return block;
}
