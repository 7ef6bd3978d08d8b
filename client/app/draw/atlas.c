#include "client/app/draw/atlas.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { SLOTS = 8192, PICTURES_MAX = SLOTS / 2, SHELVES_MAX = 256, SHELF_STEP = 8, BORDER = 1 };

typedef struct AtlasSlot {
    uint64_t key;
    Region region;
    bool used;
} AtlasSlot;

/* Shelf packing: a shelf is a row of pictures of about the same height. That wastes little, since
   most pictures are lines of text or sprites in a few sizes, and none is removed by itself. */
typedef struct AtlasShelf {
    int top, height, filled;
} AtlasShelf;

struct Atlas {
    SDL_Texture *texture;
    int size;
    AtlasSlot slots[SLOTS];
    AtlasShelf shelves[SHELVES_MAX];
    int picture_count, shelf_count, shelves_bottom;
};

Atlas *atlas_create(SDL_Renderer *renderer, int size) {
    SDL_Texture *texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, size, size);
    if (!texture) {
        return NULL;
    }
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    Atlas *atlas = memory_new(1, sizeof *atlas);
    atlas->texture = texture;
    atlas->size = size;
    return atlas;
}

void atlas_destroy(Atlas *atlas) {
    if (atlas) {
        SDL_DestroyTexture(atlas->texture);
        free(atlas);
    }
}

SDL_Texture *atlas_texture(const Atlas *atlas) {
    return atlas->texture;
}

int atlas_size(const Atlas *atlas) {
    return atlas->size;
}

void atlas_clear(Atlas *atlas) {
    memset(atlas->slots, 0, sizeof atlas->slots);
    atlas->picture_count = 0;
    atlas->shelf_count = 0;
    atlas->shelves_bottom = 0;
}

/* The slot that holds the key, or the free one that would. */
static size_t slot_index(const Atlas *atlas, uint64_t key) {
    size_t index = key % SLOTS;
    while (atlas->slots[index].used && atlas->slots[index].key != key) {
        index = (index + 1) % SLOTS;
    }
    return index;
}

bool atlas_find(const Atlas *atlas, uint64_t key, Region *region) {
    const AtlasSlot *slot = &atlas->slots[slot_index(atlas, key)];
    *region = slot->region;
    return slot->used;
}

static AtlasShelf *shelf_for(Atlas *atlas, int width, int height) {
    for (int i = 0; i < atlas->shelf_count; i++) {
        AtlasShelf *shelf = &atlas->shelves[i];
        bool snug = shelf->height >= height && shelf->height <= height + height / 3 + SHELF_STEP;
        if (snug && shelf->filled + width <= atlas->size) {
            return shelf;
        }
    }
    int rounded = (height + SHELF_STEP - 1) / SHELF_STEP * SHELF_STEP;
    if (atlas->shelf_count == SHELVES_MAX || width > atlas->size ||
        atlas->shelves_bottom + rounded > atlas->size) {
        return NULL;
    }
    AtlasShelf *shelf = &atlas->shelves[atlas->shelf_count++];
    *shelf = (AtlasShelf){.top = atlas->shelves_bottom, .height = rounded};
    atlas->shelves_bottom += rounded;
    return shelf;
}

/* The border repeats the picture's edge, so that filtering never picks up a neighbour. */
static void upload_with_border(Atlas *atlas, SDL_Rect place, const SDL_Surface *picture) {
    Color *pixels = memory_new((size_t)place.w * (size_t)place.h, sizeof *pixels);
    for (int y = 0; y < place.h; y++) {
        int source_y = SDL_clamp(y - BORDER, 0, picture->h - 1);
        const Color *source = (const Color *)((char *)picture->pixels + source_y * picture->pitch);
        Color *row = &pixels[y * place.w];
        memcpy(row + BORDER, source, (size_t)picture->w * sizeof *row);
        row[0] = source[0];
        row[place.w - 1] = source[picture->w - 1];
    }
    SDL_UpdateTexture(atlas->texture, &place, pixels, place.w * (int)sizeof *pixels);
    free(pixels);
}

bool atlas_add(Atlas *atlas, uint64_t key, const SDL_Surface *picture, Region *region) {
    SDL_Rect place = {.w = picture->w + 2 * BORDER, .h = picture->h + 2 * BORDER};
    AtlasShelf *shelf =
        atlas->picture_count < PICTURES_MAX ? shelf_for(atlas, place.w, place.h) : NULL;
    if (!shelf) {
        return false;
    }
    place.x = shelf->filled;
    place.y = shelf->top;
    shelf->filled += place.w;
    upload_with_border(atlas, place, picture);

    float texel = 1 / (float)atlas->size;
    *region = (Region){.left = (float)(place.x + BORDER) * texel,
                       .top = (float)(place.y + BORDER) * texel,
                       .right = (float)(place.x + place.w - BORDER) * texel,
                       .bottom = (float)(place.y + place.h - BORDER) * texel,
                       .width = picture->w,
                       .height = picture->h};
    atlas->slots[slot_index(atlas, key)] = (AtlasSlot){key, *region, true};
    atlas->picture_count++;
    return true;
}
