#include "proto/replay/replay_chunk.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/check.h"
#include "base/memory.h"

/* The high bit and the line ends show up a copy that was made as text. */
static const uint8_t MAGIC[] = {0x89, 'R', 'S', 'R', '\r', '\n', 0x1A, '\n'};

/* Where each field of an envelope starts. It has a checksum of its own, so that a damaged size is
   not taken for a file that was cut short. */
enum {
    AT_TYPE = 0,
    AT_FIRST_FRAME = 4,
    AT_FRAME_COUNT = 8,
    AT_SIZE = 12,
    AT_PACKED_SIZE = 16,
    AT_CHECKSUM = 20,
    AT_OWN_CHECKSUM = 28,
};

static uint32_t own_checksum(const uint8_t *envelope) {
    return (uint32_t)XXH3_64bits(envelope, AT_OWN_CHECKSUM);
}

static void store_envelope(uint8_t *bytes, const ReplayChunk *chunk, size_t packed_size) {
    uint64_t checksum = XXH3_64bits(bytes + REPLAY_ENVELOPE_SIZE, packed_size);
    replay_store_u32(bytes + AT_TYPE, chunk->type);
    replay_store_u32(bytes + AT_FIRST_FRAME, chunk->first_frame);
    replay_store_u32(bytes + AT_FRAME_COUNT, chunk->frame_count);
    replay_store_u32(bytes + AT_SIZE, (uint32_t)chunk->size);
    replay_store_u32(bytes + AT_PACKED_SIZE, (uint32_t)packed_size);
    replay_store_u32(bytes + AT_CHECKSUM, (uint32_t)checksum);
    replay_store_u32(bytes + AT_CHECKSUM + 4, (uint32_t)(checksum >> 32));
    replay_store_u32(bytes + AT_OWN_CHECKSUM, own_checksum(bytes));
}

static ReplayEnvelope load_envelope(const uint8_t *bytes) {
    uint64_t high = replay_load_u32(bytes + AT_CHECKSUM + 4);
    return (ReplayEnvelope){
        .type = replay_load_u32(bytes + AT_TYPE),
        .first_frame = replay_load_u32(bytes + AT_FIRST_FRAME),
        .frame_count = replay_load_u32(bytes + AT_FRAME_COUNT),
        .size = replay_load_u32(bytes + AT_SIZE),
        .packed_size = replay_load_u32(bytes + AT_PACKED_SIZE),
        .checksum = high << 32 | replay_load_u32(bytes + AT_CHECKSUM),
    };
}

uint8_t *replay_chunk_pack(const ReplayChunk *chunk, size_t *size) {
    CHECK(chunk->size <= REPLAY_CHUNK_MAX);
    size_t start = chunk->type == REPLAY_CHUNK_HEADER ? REPLAY_SIGNATURE_SIZE : 0;
    size_t bound = ZSTD_compressBound(chunk->size);
    uint8_t *bytes = memory_new(start + REPLAY_ENVELOPE_SIZE + bound, 1);
    if (start > 0) {
        memcpy(bytes, MAGIC, sizeof MAGIC);
        replay_store_u32(bytes + sizeof MAGIC, REPLAY_FORMAT);
    }
    size_t packed_size = ZSTD_compress(bytes + start + REPLAY_ENVELOPE_SIZE, bound, chunk->bytes,
                                       chunk->size, ZSTD_CLEVEL_DEFAULT);
    CHECK(!ZSTD_isError(packed_size));
    store_envelope(bytes + start, chunk, packed_size);
    *size = start + REPLAY_ENVELOPE_SIZE + packed_size;
    return bytes;
}

ReplayStatus replay_read_signature(ReplaySource source, Error *error) {
    uint8_t bytes[REPLAY_SIGNATURE_SIZE];
    size_t size = source.read_at(source.context, 0, bytes, sizeof bytes);
    if (size == 0 || memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0) {
        error_set(error, "not a Ratsnake replay%s", size == 0 ? ": the file is empty" : "");
        return REPLAY_FOREIGN;
    }
    if (size < sizeof bytes) {
        return REPLAY_CUT;
    }
    uint32_t format = replay_load_u32(bytes + sizeof MAGIC);
    if (format == 0) {
        error_set(error, "not a Ratsnake replay: there is no format 0");
        return REPLAY_FOREIGN;
    }
    if (format > REPLAY_FORMAT) {
        error_set(error, "made by a newer Ratsnake: its format is %u, and this one reads up to %d",
                  format, REPLAY_FORMAT);
        return REPLAY_NEWER;
    }
    return REPLAY_OK;
}

ReplayStatus replay_read_envelope(ReplaySource source, uint64_t offset, ReplayEnvelope *envelope) {
    uint8_t bytes[REPLAY_ENVELOPE_SIZE];
    if (source.read_at(source.context, offset, bytes, sizeof bytes) < sizeof bytes) {
        return REPLAY_CUT;
    }
    *envelope = load_envelope(bytes);
    if (replay_load_u32(bytes + AT_OWN_CHECKSUM) != own_checksum(bytes) ||
        envelope->size > REPLAY_CHUNK_MAX ||
        envelope->packed_size > ZSTD_compressBound(envelope->size) ||
        envelope->frame_count > envelope->size ||
        envelope->frame_count > UINT32_MAX - envelope->first_frame) {
        return REPLAY_DAMAGED;
    }
    uint64_t last = offset + REPLAY_ENVELOPE_SIZE + envelope->packed_size - 1;
    return source.read_at(source.context, last, bytes, 1) == 1 ? REPLAY_OK : REPLAY_CUT;
}

static uint8_t *unpack(const uint8_t *packed, const ReplayEnvelope *envelope) {
    uint8_t *contents = memory_new(envelope->size, 1);
    if (ZSTD_decompress(contents, envelope->size, packed, envelope->packed_size) !=
        envelope->size) {
        free(contents);
        return NULL;
    }
    return contents;
}

uint8_t *replay_read_contents(ReplaySource source, uint64_t offset,
                              const ReplayEnvelope *envelope) {
    size_t size = envelope->packed_size;
    uint8_t *packed = memory_new(size, 1);
    bool sound =
        source.read_at(source.context, offset + REPLAY_ENVELOPE_SIZE, packed, size) == size &&
        XXH3_64bits(packed, size) == envelope->checksum;
    uint8_t *contents = sound ? unpack(packed, envelope) : NULL;
    free(packed);
    return contents;
}

static size_t read_memory(void *context, uint64_t offset, uint8_t *bytes, size_t size) {
    const ReplayBytes *memory = context;
    if (offset >= memory->size) {
        return 0;
    }
    size_t left = memory->size - (size_t)offset;
    size_t count = size < left ? size : left;
    memcpy(bytes, memory->bytes + offset, count);
    return count;
}

ReplaySource replay_source_from_memory(ReplayBytes *memory) {
    return (ReplaySource){memory, read_memory};
}
