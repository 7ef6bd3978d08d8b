/* What each target defines, and how its inputs are laid out.

   An input is one piece, or several with a separator between them. Unlike length prefixes,
   separators survive a mutation that inserts or removes bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/check.h"

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Each target defines these two. `fuzz_NAME --seeds=DIR` runs the second, and exits. */
void fuzz_one(Bytes input);
void fuzz_write_seeds(void);

/* Reading. A piece's first byte is its tag. The rest is copied to a block of its exact size, so
   that ASan sees a read past its end. */
typedef struct Pieces {
    Bytes rest;
    uint32_t count;
    uint8_t tag;
    Bytes body;
} Pieces;

/* Call until it is false, which frees the last copy. */
bool pieces_next(Pieces *pieces);

/* 0 past the end. */
uint8_t bytes_at(Bytes bytes, size_t index);

/* Up to the first zero byte, as a string for the caller to free(). */
char *bytes_to_text(Bytes bytes);

Bytes bytes_of_text(const char *text);

/* Ends the run unless the text is valid UTF-8 with no control character. */
void check_one_clean_line(const char *text);

/* Writing: add to the current seed, then finish it. */
void seed_add(Bytes bytes);
void seed_end_piece(void);
void seed_add_piece(unsigned tag, Bytes body);
void seed_add_byte_piece(unsigned tag, uint8_t body);
void seed_finish(void);

/* A whole seed at once. */
void seed_write(Bytes bytes);
