/* Saved worlds as a means of testing: copying a world, and flipping one bit of it. */
#pragma once

#include "tools/sim/names.h"

/* The bytes are the caller's to free(). */
uint8_t *save_world(const World *world, size_t *size);

/* The world that comes of saving this one and loading it. NULL, with the reason, if none does. */
World *reload_world(const World *world, Error *error);

/* A divergence planted on purpose, written TICK:ENTITY.FIELD, as in `300:ada.hunger`. */
typedef struct Flip {
    Tick tick; /* 0 for none */
    char entity[NAME_SIZE], field[NAME_SIZE];
} Flip;

/* For a Flag's `each`, with a Flip as its context. */
bool flip_parse(void *flip, const char *text, Error *error);

/* A copy of the world with the lowest bit of that field flipped. NULL if there is no such field,
   or if the result is no sane world. */
World *flip_apply(const Flip *flip, const World *world, const Names *names, Error *error);
