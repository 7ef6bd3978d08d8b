/* The browser's page, as cmake/page.cmake built it into the program. */
#pragma once

#include <stddef.h>

typedef struct PageFile {
    const char *name;
    const unsigned char *bytes, *gzipped; /* the first also ends with a zero */
    size_t size, gzipped_size;
    const char *size_text;
} PageFile;

/* Ends with one whose name is NULL, which is all there is if no page was built. */
extern const PageFile PAGE_FILES[];

/* A hash of all of them. It is in their addresses, so that no cache mixes two builds. */
extern const char PAGE_BUILD[];
