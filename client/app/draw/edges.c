#include "base/check.h"
#include "client/app/draw/ground.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"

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

void edges_draw_walls(const Lens *lens, Point walls, const Point *head) {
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

void edges_draw_seams(const Lens *lens) {
    Lattice dots = lens_lattice(lens, SEAM_DOT_SPACING);
    Point corner = point_times(lens->period, 0.5F);
    for (int i = 0; i < dots.columns; i++) {
        draw_seam_dot(lens, (Point){corner.x - (float)i * dots.cell.x, corner.y});
    }
    for (int i = 1; i < dots.rows; i++) {
        draw_seam_dot(lens, (Point){corner.x, corner.y - (float)i * dots.cell.y});
    }
}
