#include "sim/codec.h"

void code_write_field(uint8_t *bytes, uint32_t bits) {
    for (int i = 0; i < SAVED_FIELD_SIZE; i++) {
        bytes[i] = (uint8_t)(bits >> (8 * i));
    }
}

uint32_t code_read_field(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

void code_refuse(Codec *codec, const char *name) {
    if (!codec->failed) {
        codec->failed = true;
        error_set(codec->error, "the saved world is damaged: impossible %s %s near byte %zu",
                  codec->field.entity, name, codec->field.offset);
    }
}

static int64_t load_field(Codec *codec, const char *name, int64_t low, int64_t high) {
    if (!codec->failed && codec->size - codec->field.offset < SAVED_FIELD_SIZE) {
        codec->failed = true;
        error_set(codec->error, "the saved world is cut short after %zu bytes", codec->size);
    }
    if (codec->failed) {
        return low;
    }
    uint32_t bits = code_read_field(codec->input + codec->field.offset);
    int64_t value = low < 0 ? (int64_t)(int32_t)bits : (int64_t)bits;
    code_require(codec, value >= low && value <= high, name);
    return codec->failed ? low : value;
}

int64_t code_transfer(Codec *codec, const char *name, FieldType type, int64_t value, int64_t low,
                      int64_t high) {
    if (codec->job == CODEC_LOAD) {
        value = load_field(codec, name, low, high);
    } else if (codec->job == CODEC_VISIT) {
        codec->field.name = name;
        codec->field.type = type;
        codec->field.value = value;
        codec->visit(&codec->field, codec->context);
    } else if (codec->output != NULL) {
        code_write_field(codec->output + codec->field.offset, (uint32_t)value);
    }
    codec->field.offset += SAVED_FIELD_SIZE;
    return value;
}
