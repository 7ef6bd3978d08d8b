#include "client/app/draw/sprites.h"

#include <SDL_image.h>

#include "client/app/draw/assets.h"
#include "client/app/draw/mesh.h"

/* Small sprites that turn stay crisp if they have pixels to spare. */
static const float SMALL_SPRITE = 96;
static const float SMALL_SPRITE_OVERSAMPLING = 1.35F;

typedef struct SpriteRecipe {
    Sprite sprite;
    int pixels;
} SpriteRecipe;

SDL_Surface *sprite_surface(Sprite sprite, int pixels) {
    const Asset *asset = &ASSETS[sprite];
    SDL_RWops *file = SDL_RWFromConstMem(asset->bytes, asset->size);
    if (!file) {
        return NULL;
    }
    SDL_Surface *picture = IMG_LoadSizedSVG_RW(file, pixels, pixels);
    SDL_RWclose(file);
    return picture;
}

static SDL_Surface *paint_sprite(const void *recipe) {
    const SpriteRecipe *wanted = recipe;
    return sprite_surface(wanted->sprite, wanted->pixels);
}

void draw_sprite_stretched(Canvas *canvas, Sprite sprite, Point center, float size, Point stretch,
                           float angle, Color tint) {
    float detail = size < SMALL_SPRITE ? size * SMALL_SPRITE_OVERSAMPLING : size;
    SpriteRecipe recipe = {sprite, canvas_pixels_for(canvas, detail)};
    Region region = canvas_picture(canvas, paint_sprite, &recipe, sizeof recipe);
    Point half = point_polar(angle, size / 2);
    canvas_blit_turned(canvas, region, center, point_times(half, stretch.x),
                       point_times((Point){-half.y, half.x}, stretch.y), tint);
}

void draw_sprite(Canvas *canvas, Sprite sprite, Point center, float size, float angle, Color tint) {
    draw_sprite_stretched(canvas, sprite, center, size, (Point){1, 1}, angle, tint);
}
