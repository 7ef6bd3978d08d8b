#include "client/app/draw/ground.h"
#include "client/app/draw/mesh.h"
#include "client/app/draw/shapes.h"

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
            float opacity = mix_float(0.3F, 1, dark * dark * (3 - 2 * dark));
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

void night_draw(const Lens *lens, Point lantern, float depth) {
    if (depth > 0) {
        draw_darkness(lens, lantern, color_fade(RGB(0x04163C), 0.72F * depth));
        draw_fireflies(lens, depth);
    }
}
