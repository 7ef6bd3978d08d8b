#include "client/app/draw/ground.h"

#include "base/check.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/tiles.h"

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
    if (!rect_has_area(area)) {
        return;
    }
    Region picture = tile_region(lens->canvas, tile, lens->scale);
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
