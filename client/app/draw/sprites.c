#include "client/app/draw/sprites.h"

#include <SDL_image.h>
#include <string.h>

#include "client/app/draw/assets.h"
#include "client/app/draw/mesh.h"

static const char *const FILE_NAMES[SPRITE_COUNT] = {
    [SPRITE_ARROW] = "arrow",
    [SPRITE_BOT] = "bot",
    [SPRITE_CHAT] = "chat",
    [SPRITE_CHECK] = "check",
    [SPRITE_CROSS] = "cross",
    [SPRITE_LOCK] = "lock",
    [SPRITE_LOG] = "log",
    [SPRITE_MENU] = "menu",
    [SPRITE_MUTE] = "mute",
    [SPRITE_PAUSE] = "pause",
    [SPRITE_PLAY] = "play",
    [SPRITE_SIGNAL] = "signal",
    [SPRITE_SKULL] = "skull",
    [SPRITE_STAR] = "star",
    [SPRITE_APP_ICON] = "icon",
    [SPRITE_ALERT] = "alert",
    [SPRITE_CROWN] = "crown",
    [SPRITE_HEART] = "heart",
    [SPRITE_MOON] = "moon",
    [SPRITE_SUN] = "sun",
    [SPRITE_HEAD] = "head",
    [SPRITE_HEAD_MARK] = "head_mark",
    [SPRITE_HEAD_GLOSS] = "head_gloss",
    [SPRITE_EYE] = "eye",
    [SPRITE_TONGUE] = "tongue",
    [SPRITE_MOUSE_COAT] = "mouse_coat",
    [SPRITE_MOUSE_FACE] = "mouse_face",
    [SPRITE_MOUSE_TAIL] = "mouse_tail",
    [SPRITE_PAWS] = "paws",
    [SPRITE_VOLE] = "vole",
    [SPRITE_TOAD] = "toad",
    [SPRITE_TOAD_LEAP] = "toad_leap",
    [SPRITE_WEASEL] = "weasel",
    [SPRITE_WEASEL_TAIL] = "weasel_tail",
    [SPRITE_ROCK] = "rock",
    [SPRITE_ROCK_MOSSY] = "rock_mossy",
    [SPRITE_BUSH] = "bush",
    [SPRITE_BUSH_FLOWERING] = "bush_flowering",
    [SPRITE_MUSHROOM] = "mushroom",
    [SPRITE_HEADSTONE] = "headstone",
    [SPRITE_TALL_GRASS] = "tall_grass",
    [SPRITE_JELLY] = "jelly",
    [SPRITE_TUFT] = "tuft",
    [SPRITE_CLOVER] = "clover",
    [SPRITE_DAISIES] = "daisies",
    [SPRITE_BUTTERCUPS] = "buttercups",
    [SPRITE_SOIL] = "soil",
    [SPRITE_THORNS] = "thorns",
    [SPRITE_LEAF] = "leaf",
    [SPRITE_PUFF] = "puff",
    [SPRITE_SPARK] = "spark",
};

/* Small sprites that turn stay crisp if they have pixels to spare. */
static const float SMALL_SPRITE = 96;
static const float SMALL_SPRITE_OVERSAMPLING = 1.35F;

typedef struct SpriteRecipe {
    Sprite sprite;
    int pixels;
} SpriteRecipe;

SDL_Surface *sprite_surface(Sprite sprite, int pixels) {
    const Asset *asset = ASSETS;
    while (asset->name && strcmp(asset->name, FILE_NAMES[sprite]) != 0) {
        asset++;
    }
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
