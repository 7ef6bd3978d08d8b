#include "tools/sim/markup.h"

#include <string.h>
#include <utf8proc.h>

#include "base/check.h"

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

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

FILE *text_buffer_open(TextBuffer *buffer) {
    buffer->file = open_memstream(&buffer->bytes, &buffer->size);
    CHECK(buffer->file != NULL);
    return buffer->file;
}

void text_buffer_close(TextBuffer *buffer) {
    CHECK(fclose(buffer->file) == 0);
    buffer->file = NULL;
}
