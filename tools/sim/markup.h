/* Text for the files in XML: pictures and JUnit reports. */
#pragma once

#include <stdio.h>

/* Fit both for an element's text and for an attribute in double quotes. Paths, names and messages
   may hold any bytes, so whatever XML cannot carry becomes U+FFFD. */
void xml_put_text(FILE *file, const char *text);

/* A FILE that gathers what is written to it in memory. It must stay where it is while open. */
typedef struct TextBuffer {
    FILE *file;
    char *bytes; /* once it is closed, the owner's to free() */
    size_t size;
} TextBuffer;

FILE *text_buffer_open(TextBuffer *buffer);
void text_buffer_close(TextBuffer *buffer);
