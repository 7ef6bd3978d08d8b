#include "tools/sim/markup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/check.h"

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

/* XML is the stricter of the two. */
static bool is_allowed(utf8proc_int32_t character) {
    return (character >= ' ' || character == '\t' || character == '\n') && character != 0xFFFE &&
           character != 0xFFFF;
}

/* Writes one character, and returns the text after it. */
static const char *put_character(FILE *file, const char *text) {
    utf8proc_int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, &character);
    if (size > 0 && is_allowed(character)) {
        fwrite(text, 1, (size_t)size, file);
    } else {
        fputs(REPLACEMENT, file);
    }
    return text + (size > 0 ? size : 1);
}

void xml_put_text(FILE *file, const char *text) {
    while (*text != '\0') {
        if (strchr("<>&\"\t\n", *text) != NULL) {
            fprintf(file, "&#%d;", *text++);
        } else {
            text = put_character(file, text);
        }
    }
}

void json_put_text(cJSON *object, const char *key, const char *text) {
    TextBuffer valid;
    text_buffer_open(&valid);
    while (*text != '\0') {
        text = put_character(valid.file, text);
    }
    text_buffer_close(&valid);
    CHECK(cJSON_AddStringToObject(object, key, valid.bytes) != NULL);
    free(valid.bytes);
}

void json_put_whole(cJSON *object, const char *key, uint64_t value) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    CHECK(cJSON_AddRawToObject(object, key, digits) != NULL);
}

void json_put_hash(cJSON *object, const char *key, uint64_t hash) {
    char digits[2 * sizeof hash + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    CHECK(cJSON_AddStringToObject(object, key, digits) != NULL);
}

cJSON *json_push_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    CHECK(cJSON_AddItemToArray(array, object));
    return object;
}

void json_print_line(const cJSON *value) {
    char *line = cJSON_PrintUnformatted(value);
    CHECK(line != NULL);
    puts(line);
    cJSON_free(line);
}

FILE *text_buffer_open(TextBuffer *buffer) {
    buffer->file = open_memstream(&buffer->bytes, &buffer->size);
    CHECK(buffer->file != NULL);
    return buffer->file;
}

void text_buffer_close(TextBuffer *buffer) {
    CHECK(fclose(buffer->file) == 0);
    buffer->file = NULL;
}
