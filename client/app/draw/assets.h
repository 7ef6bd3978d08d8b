/* The files of client/app/assets and client/app/lessons, which the build embeds. */
#pragma once

typedef struct Asset {
    const unsigned char *bytes;
    int size;
} Asset;

/* One for each Sprite, in their order. */
extern const Asset ASSETS[];

/* In the order of their names. After the last comes one with no bytes. */
extern const Asset LESSON_FILES[];
