/* The replay file. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Where a recorder's chunks go. They arrive uncompressed, so that the tick never pays for that. */
typedef struct ReplaySink {
    void *context;
    void (*write)(void *context, uint32_t chunk_type, const uint8_t *bytes, size_t size);
    void (*close)(void *context);
} ReplaySink;
