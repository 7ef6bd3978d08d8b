#include "client/app/draw/ground.h"

#include "base/check.h"
#include "client/app/draw/mesh.h"
#include "client/app/draw/shapes.h"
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

/* Value noise: it rolls gently between 0 and 1 across the world. */
static float value_noise(Lattice lattice, Point world, uint32_t purpose) {
    Point place = {world.x / lattice.cell.x, world.y / lattice.cell.y};
    int column = (int)floorf(place.x);
    int row = (int)floorf(place.y);
    float rows[2];
    for (int i = 0; i < 2; i++) {
        rows[i] = mix_float(chance(lattice_seed(lattice, column, row + i), purpose),
                            chance(lattice_seed(lattice, column + 1, row + i), purpose),
                            smoothstep(place.x - (float)column));
    }
    return mix_float(rows[0], rows[1], smoothstep(place.y - (float)row));
}

/* Patches, cloud shadows and the vignette are tints of the ground's corners, which costs no second
 * layer. */
static MeshCorner ground_corner(const Lens *lens, Lattice lattice, Point world) {
    Color tint = color_mix(RGB(0xFFFCF0), RGB(0xBCDED8), value_noise(lattice, world, LUSHNESS));
    Point wind =
        point_times((Point){-22, 9}, lens->reduced_motion ? 0 : (float)fmod(lens->seconds, 36000));
    float cloud = value_noise(lattice, point_plus(world, wind), CLOUDS);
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

/* The arena's edges: walls of thorns, or the seams where it wraps. */

static const float THORNS_SIZE = 104;

/* From the middle of the sprite to the tips of its thorns, which touch the arena's edge. */
static const float THORNS_TIPS = 0.31F;

static const float GLOW_DISTANCE = 170;
static const float SEAM_DOT_SPACING = 46;

/* One side of the arena. */
typedef struct Wall {
    Point outward;
    float distance; /* from the origin */
    float length;
} Wall;

static Point wall_point(const Wall *wall, float along, float beyond) {
    Point sideways = {-wall->outward.y, wall->outward.x};
    return point_plus(point_times(wall->outward, wall->distance + beyond),
                      point_times(sideways, along));
}

static void draw_thorns(const Lens *lens, const Wall *wall) {
    int count = (int)ceilf(wall->length / THORNS_SIZE);
    float width = wall->length / (float)count;
    float angle = atan2f(-wall->outward.y, wall->outward.x) - HALF_TURN / 2;
    Rect near = rect_inset(lens_view(lens), -THORNS_SIZE);
    for (int i = 0; i < count; i++) {
        float along = ((float)i + 0.5F) * width - wall->length / 2;
        Point spot = wall_point(wall, along, THORNS_SIZE * THORNS_TIPS);
        if (rect_contains(near, spot)) {
            draw_sprite_stretched(lens->canvas, SPRITE_THORNS, lens_point(lens, spot),
                                  THORNS_SIZE * lens->scale, (Point){width / THORNS_SIZE, 1}, angle,
                                  COLOR_WHITE);
        }
    }
}

/* A boulder closes the gap between two rows of thorns, and just touches the arena's corner. */
static void draw_corner(const Lens *lens, const Wall *wall) {
    const float radius = 42;
    float offset = radius * 0.7071F;
    Images images = lens_images(lens, wall_point(wall, wall->length / 2 + offset, offset), radius);
    for (int i = 0; i < images.count; i++) {
        draw_sprite(lens->canvas, SPRITE_ROCK_MOSSY, images.at[i],
                    2 * radius * lens->scale / PROP_SPRITE_FILL, 0, RGB(0xB9B4A8));
    }
}

static void draw_warning(const Lens *lens, const Wall *wall, Point head) {
    float gap = wall->distance - (head.x * wall->outward.x + head.y * wall->outward.y);
    if (gap < GLOW_DISTANCE) {
        float along = head.y * wall->outward.x - head.x * wall->outward.y;
        Point radii = wall->outward.x != 0 ? (Point){60, 190} : (Point){190, 60};
        draw_glow(lens->canvas, lens_point(lens, wall_point(wall, along, 12)),
                  point_times(radii, lens->scale),
                  color_fade(RGB(0xFF3A22), 0.6F * (1 - gap / GLOW_DISTANCE)));
    }
}

void ground_draw_walls(const Lens *lens, Point walls, const Point *head) {
    const Wall sides[] = {{{1, 0}, walls.x / 2, walls.y},
                          {{0, 1}, walls.y / 2, walls.x},
                          {{-1, 0}, walls.x / 2, walls.y},
                          {{0, -1}, walls.y / 2, walls.x}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        draw_thorns(lens, &sides[i]);
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        draw_corner(lens, &sides[i]);
        if (head) {
            draw_warning(lens, &sides[i], *head);
        }
    }
}

static void draw_seam_dot(const Lens *lens, Point world) {
    Images images = lens_images(lens, world, 4);
    for (int i = 0; i < images.count; i++) {
        draw_circle(lens->canvas, images.at[i], 3 * lens->scale, color_fade(COLOR_TEXT, 0.4F));
    }
}

void ground_draw_seams(const Lens *lens) {
    Lattice dots = lens_lattice(lens, SEAM_DOT_SPACING);
    Point corner = point_times(lens->period, 0.5F);
    for (int i = 0; i < dots.columns; i++) {
        draw_seam_dot(lens, (Point){corner.x - (float)i * dots.cell.x, corner.y});
    }
    for (int i = 1; i < dots.rows; i++) {
        draw_seam_dot(lens, (Point){corner.x, corner.y - (float)i * dots.cell.y});
    }
}

/* The night. */

/* In world units. */
static const float LIT_RADIUS = 130;
static const float DARK_RADIUS = 560;

/* White: thin in the middle and opaque from its inscribed circle outward. */
static SDL_Surface *paint_pool_of_light(const void *recipe) {
    int size = *(const int *)recipe;
    SDL_Surface *picture = picture_create(size, size);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            Point offset = {(float)(2 * x + 1 - size), (float)(2 * y + 1 - size)};
            float distance = point_norm(offset) / (float)size * DARK_RADIUS;
            float dark = unit_clamp((distance - LIT_RADIUS) / (DARK_RADIUS - LIT_RADIUS));
            float opacity = mix_float(0.3F, 1, smoothstep(dark));
            *picture_pixel(picture, x, y) = color_fade(COLOR_WHITE, opacity);
        }
    }
    return picture;
}

/* The picture lies around the lantern, and its opaque corner is stretched over the rest. */
static void draw_darkness(const Lens *lens, Point lantern, Color color) {
    int size = 128;
    Region pool = canvas_picture(lens->canvas, paint_pool_of_light, &size, sizeof size);
    float radius = DARK_RADIUS * lens->scale;
    Rect frame = lens->frame;
    const float xs[4] = {frame.x, lantern.x - radius, lantern.x + radius, frame.x + frame.w};
    const float ys[4] = {frame.y, lantern.y - radius, lantern.y + radius, frame.y + frame.h};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            Rect cell = {xs[column], ys[row], xs[column + 1] - xs[column], ys[row + 1] - ys[row]};
            bool is_middle = row == 1 && column == 1;
            if (rect_has_area(cell)) {
                canvas_blit(lens->canvas,
                            is_middle ? pool : region_part(pool, 0, 0, 0.0625F, 0.0625F), cell,
                            color);
            }
        }
    }
}

static void draw_fireflies(const Lens *lens, float depth) {
    Lattice lattice = lens_lattice(lens, 240);
    CellRange cells = lattice_cells_in(lattice, rect_inset(lens_view(lens), -50));
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            uint32_t seed = lattice_seed(lattice, column, row);
            Point drift = {lens_sway(lens, 0.11F, seed), lens_sway(lens, 0.16F, seed + 9)};
            Point spot = point_plus(lattice_spot(lattice, column, row), point_times(drift, 34));
            Point at = lens_point(lens, spot);
            float glow = depth * (0.5F + 0.5F * lens_sway(lens, 0.37F, seed + 5));
            draw_glow(lens->canvas, at, point_times((Point){10, 10}, lens->scale),
                      color_fade(RGB(0xE8F57A), 0.3F * glow));
            draw_circle(lens->canvas, at, 1.9F * lens->scale, color_fade(RGB(0xFFFBC0), glow));
        }
    }
}

void ground_draw_night(const Lens *lens, Point lantern, float depth) {
    if (depth > 0) {
        draw_darkness(lens, lantern, color_fade(RGB(0x04163C), 0.72F * depth));
        draw_fireflies(lens, depth);
    }
}
