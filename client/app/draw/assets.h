/* The files of client/app/assets, which the build embeds. */
#pragma once

typedef struct Asset {
    const char *name; /* without the extension */
    const unsigned char *bytes;
    int size;
} Asset;

/* Ends with a row whose name is NULL. */
extern const Asset ASSETS[];
