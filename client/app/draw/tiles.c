#include "client/app/draw/tiles.h"

#include "client/app/draw/lens.h"

/* Many leaves of about one size, each of a colour between two. Sizes are in world units. */
typedef struct Scatter {
    uint32_t count;
    float length, width;
    float lean; /* how far a leaf may turn from upright */
    Color dark, light;
    float opacity;
} Scatter;

enum { SCATTERS = 3 };

static const struct {
    Color ground;
    Scatter scatters[SCATTERS];
} TILES[] = {
    [TILE_MEADOW] = {RGB_PARTS(0x8CB44C),
                     {{170, 54, 30, 3, RGB_PARTS(0x74A340), RGB_PARTS(0xA6C45A), 0.2F},
                      {1300, 12, 2.2F, 0.5F, RGB_PARTS(0x63933A), RGB_PARTS(0x7CA842), 0.45F},
                      {900, 10, 1.9F, 0.6F, RGB_PARTS(0x9EC258), RGB_PARTS(0xBCD46E), 0.45F}}},
    [TILE_THICKET] = {RGB_PARTS(0x112414),
                      {{420, 40, 20, 3, RGB_PARTS(0x142B19), RGB_PARTS(0x1B3820), 1},
                       {260, 32, 16, 3, RGB_PARTS(0x1C3B22), RGB_PARTS(0x26492A), 1},
                       {110, 24, 12, 3, RGB_PARTS(0x284E2B), RGB_PARTS(0x365F32), 1}}},
};

/* In pixels. */
typedef struct Leaf {
    Point center, direction;
    float half_length, half_width;
    Color color;
    float opacity;
} Leaf;

/* What runs over one edge comes back in at the other. */
static void paint_leaf(SDL_Surface *picture, const Leaf *leaf) {
    int reach_x = (int)(fabsf(leaf->direction.x) * leaf->half_length + leaf->half_width) + 1;
    int reach_y = (int)(fabsf(leaf->direction.y) * leaf->half_length + leaf->half_width) + 1;
    for (int y = (int)leaf->center.y - reach_y; y <= (int)leaf->center.y + reach_y; y++) {
        for (int x = (int)leaf->center.x - reach_x; x <= (int)leaf->center.x + reach_x; x++) {
            Point at = point_minus((Point){(float)x, (float)y}, leaf->center);
            float along = (at.x * leaf->direction.x + at.y * leaf->direction.y) / leaf->half_length;
            float across = at.x * leaf->direction.y - at.y * leaf->direction.x;
            float inside = leaf->half_width * (1 - along * along) - fabsf(across) + 0.5F;
            if (inside > 0) {
                Color *pixel = picture_pixel(picture, (x + picture->w) % picture->w,
                                             (y + picture->h) % picture->h);
                float fold = across > 0 ? 1 : 0.7F;
                *pixel = color_mix(*pixel, leaf->color, unit_clamp(inside) * leaf->opacity * fold);
            }
        }
    }
}

static void paint_scatter(SDL_Surface *picture, const Scatter *scatter, uint32_t first_seed) {
    float side = (float)picture->w;
    for (uint32_t seed = first_seed; seed < first_seed + scatter->count; seed++) {
        float half = (0.35F + 0.3F * chance(seed, 0)) * side / TILE_SIZE;
        float angle = HALF_TURN / 2 + scatter->lean * (2 * chance(seed, 1) - 0.8F);
        Leaf leaf = {.center = {chance(seed, 2) * side, chance(seed, 3) * side},
                     .direction = point_polar(angle, 1),
                     .half_length = scatter->length * half,
                     .half_width = scatter->width * half,
                     .color = color_mix(scatter->dark, scatter->light, chance(seed, 4)),
                     .opacity = scatter->opacity};
        paint_leaf(picture, &leaf);
    }
}

typedef struct TileRecipe {
    Tile tile;
    int pixels;
} TileRecipe;

static SDL_Surface *paint_tile(const void *recipe) {
    const TileRecipe *wanted = recipe;
    SDL_Surface *picture = picture_create(wanted->pixels, wanted->pixels);
    Color ground = TILES[wanted->tile].ground;
    SDL_FillRect(picture, NULL, SDL_MapRGB(picture->format, ground.r, ground.g, ground.b));
    for (uint32_t i = 0; i < SCATTERS; i++) {
        paint_scatter(picture, &TILES[wanted->tile].scatters[i], i << 16);
    }
    return picture;
}

Region tile_region(Canvas *canvas, Tile tile, float scale) {
    TileRecipe recipe = {tile, SDL_max(canvas_pixels_for(canvas, TILE_SIZE * scale), 32)};
    return canvas_picture(canvas, paint_tile, &recipe, sizeof recipe);
}
