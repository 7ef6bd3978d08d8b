/* Saves, loads, hashes or visits one field of a world. A saved field is 32 bits, little-endian. */
#pragma once

#include "sim/inspect.h"
#include "sim/state.h"

typedef enum CodecJob { CODEC_HASH, CODEC_SAVE, CODEC_LOAD, CODEC_VISIT } CodecJob;

/* Only a load writes to the world. Once it has failed, every field reads as its lowest value. */
typedef struct Codec {
    CodecJob job;
    uint64_t hash;
    WorldField field; /* says whose fields come next, and where they go */

    uint8_t *output;
    const uint8_t *input;
    size_t size;
    Error *error;
    bool failed;

    FieldVisitor *visit;
    void *context;
} Codec;

enum { SAVED_FIELD_SIZE = 4 };

void code_write_field(uint8_t *bytes, uint32_t bits);
uint32_t code_read_field(const uint8_t *bytes);

void code_refuse(Codec *codec, const char *name);

int64_t code_transfer(Codec *codec, const char *name, FieldType type, int64_t value, int64_t low,
                      int64_t high);

/* Fails a load, naming the field, unless a relation between fields holds. */
static inline void code_require(Codec *codec, bool holds, const char *name) {
    if (codec->job == CODEC_LOAD && !holds) {
        code_refuse(codec, name);
    }
}

static inline void code_entity(Codec *codec, const char *entity, uint32_t id) {
    codec->field.entity = entity;
    codec->field.id = id;
    codec->field.index = -1;
}

/* Each step is one-to-one, so a difference in a single field always shows. */
static inline void code_hash(Codec *codec, uint64_t value) {
    uint64_t stirred = (codec->hash ^ value) * 0x9E3779B97F4A7C15U;
    codec->hash = stirred << 29 | stirred >> 35;
}

/* True if it was loaded, and so must be stored. Hashing comes every tick, and takes no call. */
static inline bool code_value(Codec *codec, const char *name, FieldType type, int64_t *value,
                              int64_t low, int64_t high) {
    if (codec->job == CODEC_HASH) {
        code_hash(codec, (uint64_t)*value);
        return false;
    }
    *value = code_transfer(codec, name, type, *value, low, high);
    return codec->job == CODEC_LOAD;
}

static inline void code_count(Codec *codec, const char *name, uint32_t *count, uint32_t high) {
    int64_t value = *count;
    if (code_value(codec, name, FIELD_WHOLE, &value, 0, high)) {
        *count = (uint32_t)value;
    }
}

static inline void code_signed(Codec *codec, const char *name, FieldType type, int32_t *number,
                               int32_t low, int32_t high) {
    int64_t value = *number;
    if (code_value(codec, name, type, &value, low, high)) {
        *number = (int32_t)value;
    }
}

static inline void code_fixed(Codec *codec, const char *name, Fixed *number, Fixed low,
                              Fixed high) {
    code_signed(codec, name, FIELD_DECIMAL, number, low, high);
}

static inline void code_short(Codec *codec, const char *name, FieldType type, uint16_t *number) {
    int64_t value = *number;
    if (code_value(codec, name, type, &value, 0, UINT16_MAX)) {
        *number = (uint16_t)value;
    }
}

static inline void code_choice(Codec *codec, const char *name, uint8_t *choice, uint8_t choices) {
    int64_t value = *choice;
    if (code_value(codec, name, FIELD_WHOLE, &value, 0, choices - 1)) {
        *choice = (uint8_t)value;
    }
}

static inline void code_flag(Codec *codec, const char *name, bool *flag) {
    int64_t value = *flag;
    if (code_value(codec, name, FIELD_WHOLE, &value, 0, 1)) {
        *flag = value != 0;
    }
}

static inline void code_vec(Codec *codec, const char *x_name, const char *y_name, Vec *vec,
                            Vec limit) {
    code_fixed(codec, x_name, &vec->x, -limit.x, limit.x);
    code_fixed(codec, y_name, &vec->y, -limit.y, limit.y);
}

/* A seat of this world, or SEAT_NONE. */
static inline void code_seat(Codec *codec, const World *world, const char *name, Seat *seat) {
    code_short(codec, name, FIELD_SEAT, seat);
    if (*seat != SEAT_NONE && *seat >= world->seat_count) {
        code_require(codec, false, name);
        *seat = SEAT_NONE;
    }
}
