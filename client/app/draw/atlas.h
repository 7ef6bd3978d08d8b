/* One texture that is filled with pictures as they are first needed, and emptied when full. */
#pragma once

#include <SDL.h>

#include "client/app/draw/color.h"

typedef struct Atlas Atlas;

/* A picture in the atlas: its texture coordinates, and its size in pixels. */
typedef struct Region {
    float left, top, right, bottom;
    int width, height;
} Region;

/* NULL if the renderer gives no texture of that size. */
Atlas *atlas_create(SDL_Renderer *renderer, int size);
void atlas_destroy(Atlas *atlas);

SDL_Texture *atlas_texture(const Atlas *atlas);
int atlas_size(const Atlas *atlas);

bool atlas_find(const Atlas *atlas, uint64_t key, Region *region);

/* The picture's format is SDL_PIXELFORMAT_RGBA32. False if there is no room. */
bool atlas_add(Atlas *atlas, uint64_t key, const SDL_Surface *picture, Region *region);

void atlas_clear(Atlas *atlas);

/* The part between two shares of the width and two of the height. */
static inline Region region_part(Region whole, float left, float top, float right, float bottom) {
    Region part = whole;
    part.left = mix_float(whole.left, whole.right, left);
    part.right = mix_float(whole.left, whole.right, right);
    part.top = mix_float(whole.top, whole.bottom, top);
    part.bottom = mix_float(whole.top, whole.bottom, bottom);
    return part;
}
