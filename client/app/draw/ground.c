#include "client/app/draw/ground.h"

#include "base/check.h"
#include "client/app/draw/mesh.h"
#include "client/app/draw/sprites.h"

/* Pictures of the ground that repeat without a join. */

typedef enum Tile { TILE_MEADOW, TILE_THICKET } Tile;

/* The side of a tile, in world units. */
#define TILE_SIZE 384.0F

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

/* For a world shown at `scale` canvas units to one of its own. */
static Region tile_region(Canvas *canvas, Tile tile, float scale) {
    TileRecipe recipe = {tile, SDL_max(canvas_pixels_for(canvas, TILE_SIZE * scale), 32)};
    return canvas_picture(canvas, paint_tile, &recipe, sizeof recipe);
}

/* Laying the tiles, and what grows on them. */

enum { CELLS_PER_TILE = 3 };
enum { LUSHNESS = 7, CLOUDS };

static const float CELL = TILE_SIZE / CELLS_PER_TILE;

typedef struct Ornament {
    Sprite sprite;
    float size;
    float sway, scatter; /* how far it turns in the wind, and by chance, in radians */
} Ornament;

static const Ornament PLANTS[] = {
    {SPRITE_TUFT, 34, 0.09F, 0.1F}, {SPRITE_TUFT, 27, 0.09F, 0.1F},
    {SPRITE_TUFT, 42, 0.07F, 0.1F}, {SPRITE_TUFT, 34, 0.09F, 0.3F},
    {SPRITE_CLOVER, 42, 0, 3},      {SPRITE_CLOVER, 34, 0, 3},
    {SPRITE_DAISIES, 34, 0.05F, 1}, {SPRITE_BUTTERCUPS, 34, 0.05F, 1},
};
static const Ornament PATCHES[] = {{SPRITE_SOIL, 250, 0, 0.6F}, {SPRITE_SOIL, 170, 0, 0.6F}};

static float smooth(float share) {
    return share * share * (3 - 2 * share);
}

/* Rolls gently between 0 and 1 across the world. */
static float rolling_noise(Lattice lattice, Point world, uint32_t purpose) {
    Point place = {world.x / lattice.cell.x, world.y / lattice.cell.y};
    int column = (int)floorf(place.x);
    int row = (int)floorf(place.y);
    float rows[2];
    for (int i = 0; i < 2; i++) {
        rows[i] = mix_float(chance(lattice_seed(lattice, column, row + i), purpose),
                            chance(lattice_seed(lattice, column + 1, row + i), purpose),
                            smooth(place.x - (float)column));
    }
    return mix_float(rows[0], rows[1], smooth(place.y - (float)row));
}

/* Patches, cloud shadows and the vignette are tints of the ground's corners, which costs no second
 * layer. */
static MeshCorner ground_corner(const Lens *lens, Lattice lattice, Point world) {
    Color tint = color_mix(RGB(0xFFFCF0), RGB(0xBCDED8), rolling_noise(lattice, world, LUSHNESS));
    Point wind =
        point_times((Point){-22, 9}, lens->reduced_motion ? 0 : (float)fmod(lens->seconds, 36000));
    float cloud = rolling_noise(lattice, point_plus(world, wind), CLOUDS);
    tint = color_mix(tint, RGB(0x9CB8C8), 0.9F * (cloud - 0.55F));
    Point from_camera = point_minus(world, lens->camera);
    float out = point_norm((Point){from_camera.x / VIEW_WIDTH, from_camera.y / VIEW_HEIGHT});
    return (MeshCorner){lens_point(lens, world), color_mix(tint, RGB(0x8CA5A5), 1.2F * out * out)};
}

/* Cuts an area into cells by one coordinate: the start and end of a cell, and where in the tile
   those fall. */
typedef struct Slice {
    float start, end, tile_start, tile_end;
} Slice;

static Slice slice_at(int cell, float area_start, float area_size) {
    float tile_origin = floorf((float)cell / CELLS_PER_TILE) * TILE_SIZE;
    float start = fmaxf((float)cell * CELL, area_start);
    float end = fminf((float)(cell + 1) * CELL, area_start + area_size);
    return (Slice){start, end, (start - tile_origin) / TILE_SIZE, (end - tile_origin) / TILE_SIZE};
}

static void fill_with_tile(const Lens *lens, Tile tile, Rect area) {
    /* Painting a tile is slow, so it is done in the first frame, and not as a wall comes near. */
    Region picture = tile_region(lens->canvas, tile, lens->ground_scale);
    if (!rect_has_area(area)) {
        return;
    }
    Lattice patches = lens_lattice(lens, 300);
    CellRange cells = lattice_cells_in((Lattice){.cell = {CELL, CELL}}, area);
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        Slice y = slice_at(row, area.y, area.h);
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            Slice x = slice_at(column, area.x, area.w);
            const MeshCorner corners[4] = {ground_corner(lens, patches, (Point){x.start, y.end}),
                                           ground_corner(lens, patches, (Point){x.end, y.end}),
                                           ground_corner(lens, patches, (Point){x.end, y.start}),
                                           ground_corner(lens, patches, (Point){x.start, y.start})};
            Region part =
                region_part(picture, x.tile_start, 1 - y.tile_end, x.tile_end, 1 - y.tile_start);
            canvas_quad(lens->canvas, part, corners);
        }
    }
}

static void fill_outside(const Lens *lens, Rect view, Rect arena) {
    const float far = 1e5F;
    float right = arena.x + arena.w;
    float top = arena.y + arena.h;
    const Rect sides[] = {{-far, top, 2 * far, far},
                          {-far, arena.y - far, 2 * far, far},
                          {arena.x - far, arena.y, far, arena.h},
                          {right, arena.y, far, arena.h}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        fill_with_tile(lens, TILE_THICKET, rect_overlap(view, sides[i]));
    }
}

typedef struct Planting {
    const Ornament *ornaments;
    size_t count;
    float spacing;
    float share; /* of the cells that hold one */
} Planting;

static void plant(const Lens *lens, Planting planting, Rect meadow) {
    Lattice lattice = lens_lattice(lens, planting.spacing);
    Rect near = rect_inset(lens_view(lens), -planting.ornaments[0].size * 0.7F);
    CellRange cells = lattice_cells_in(lattice, near);
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            uint32_t seed = lattice_seed(lattice, column, row);
            Point spot = lattice_spot(lattice, column, row);
            const Ornament *ornament =
                &planting.ornaments[(size_t)(chance(seed, 1) * (float)planting.count)];
            if (chance(seed, 2) < planting.share && rect_contains(near, spot) &&
                rect_contains(rect_inset(meadow, ornament->size / 2), spot)) {
                float angle = ornament->sway * lens_sway(lens, 0.4F, seed) +
                              ornament->scatter * (2 * chance(seed, 4) - 1);
                Point mirror = {chance(seed, 3) < 0.5F ? 1 : -1, 1};
                draw_sprite_stretched(lens->canvas, ornament->sprite, lens_point(lens, spot),
                                      ornament->size * lens->scale, mirror, angle,
                                      color_fade(COLOR_WHITE, 0.85F));
            }
        }
    }
}

void ground_draw(const Lens *lens, Point walls) {
    Rect view = lens_view(lens);
    Rect meadow =
        walls.x > 0 ? rect_around((Point){0, 0}, walls.x, walls.y) : rect_inset(view, -400);
    fill_with_tile(lens, TILE_MEADOW, rect_overlap(view, meadow));
    if (walls.x > 0) {
        fill_outside(lens, view, meadow);
    }
    plant(lens, (Planting){PATCHES, COUNT_OF(PATCHES), 420, 0.5F}, meadow);
    plant(lens, (Planting){PLANTS, COUNT_OF(PLANTS), 112, 0.68F}, meadow);
}
