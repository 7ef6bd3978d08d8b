/* Text and numbers for XML and JSON. Paths, names and messages may hold any bytes, so whatever
   those formats cannot carry becomes U+FFFD. */
#pragma once

#include <cJSON.h>
#include <stdint.h>
#include <stdio.h>

/* Fit both for an element's text and for an attribute in double quotes. */
void xml_put_text(FILE *file, const char *text);

void json_put_text(cJSON *object, const char *key, const char *text);

/* With every digit, which a double would lose. */
void json_put_whole(cJSON *object, const char *key, uint64_t value);

/* As 16 hex digits. */
void json_put_hash(cJSON *object, const char *key, uint64_t hash);

/* Adds an empty object to the array. */
cJSON *json_push_object(cJSON *array);

/* Writes one line to standard output. */
void json_print_line(const cJSON *value);

/* A FILE that gathers what is written to it in memory. It must stay where it is while open. */
typedef struct TextBuffer {
    FILE *file;
    char *bytes; /* once it is closed, the owner's to free() */
    size_t size;
} TextBuffer;

FILE *text_buffer_open(TextBuffer *buffer);
void text_buffer_close(TextBuffer *buffer);
