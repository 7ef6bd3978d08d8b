/* The files of client/app/assets, which the build embeds. */
#pragma once

typedef struct Asset {
    const unsigned char *bytes;
    int size;
} Asset;

/* One for each Sprite, in their order. */
extern const Asset ASSETS[];
