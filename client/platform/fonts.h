/* The installed fonts. Text is cut into runs, such as words, and each is shaped as a whole. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "base/error.h"

typedef struct Fonts Fonts;

enum { RUN_SIZE = 96 };

/* Characters of one font and one script. Unused bytes are zero, so that a run can be hashed. */
typedef struct TextRun {
    char text[RUN_SIZE];
    int32_t face;
    int32_t script;
    int32_t pixels;  /* the font's size */
    int32_t outline; /* above 0, the run is a stroke this many pixels wide on either side */
} TextRun;

/* In pixels. */
typedef struct TextRunSize {
    int width, ascent;
} TextRunSize;

Fonts *fonts_create(Error *error);
void fonts_destroy(Fonts *fonts);

/* Fills in the run with which some text starts, and returns how many bytes that took. */
size_t fonts_next_run(Fonts *fonts, const char *text, size_t length, bool bold, TextRun *run);

TextRunSize fonts_measure(Fonts *fonts, const TextRun *run);

/* White, as a new SDL_PIXELFORMAT_RGBA32 surface, or NULL. */
SDL_Surface *fonts_render(Fonts *fonts, const TextRun *run);
