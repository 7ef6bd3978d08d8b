/* The envelope around each chunk of a replay file. Only the replay code needs this. */
#pragma once

#include "proto/replay/replay.h"

enum { REPLAY_SIGNATURE_SIZE = 12, REPLAY_ENVELOPE_SIZE = 32 };

typedef struct ReplayEnvelope {
    uint32_t type, first_frame, frame_count;
    uint32_t size, packed_size;
    uint64_t checksum; /* of the packed bytes, which follow the envelope */
} ReplayEnvelope;

/* The file's numbers are little-endian. */
static inline void replay_store_u32(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

static inline uint32_t replay_load_u32(const uint8_t *bytes) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) {
        value |= (uint32_t)bytes[i] << (8 * i);
    }
    return value;
}

/* REPLAY_OK, _CUT, _FOREIGN or _NEWER. The last two set the error. */
ReplayStatus replay_read_signature(ReplaySource source, Error *error);

/* REPLAY_OK only if the whole chunk is there, else _CUT or _DAMAGED. */
ReplayStatus replay_read_envelope(ReplaySource source, uint64_t offset, ReplayEnvelope *envelope);

/* The contents of the chunk whose envelope is at that offset, to free(). NULL if it is damaged. */
uint8_t *replay_read_contents(ReplaySource source, uint64_t offset, const ReplayEnvelope *envelope);
