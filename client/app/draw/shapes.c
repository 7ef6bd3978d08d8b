#include "client/app/draw/shapes.h"

#include "client/app/draw/mesh.h"

/* Every smooth edge is cut from a white disc or ring. In pixels. */
typedef struct Disc {
    int radius;
    int ring_width; /* 0 for a full disc */
    int blur;       /* how far inside the edge it starts to fade */
} Disc;

enum { DISC_MARGIN = 1, GLOW_PIXELS = 48, CORNER_PIXELS_MAX = 256 };

static float disc_coverage(const Disc *disc, float from_center) {
    float inside = (float)disc->radius - from_center;
    if (disc->blur > 0) {
        return smoothstep(unit_clamp(inside / (float)disc->blur));
    }
    float hole = disc->ring_width > 0 ? unit_clamp(inside - (float)disc->ring_width + 0.5F) : 0;
    return unit_clamp(inside + 0.5F) - hole;
}

static SDL_Surface *paint_disc(const void *recipe) {
    const Disc *disc = recipe;
    int half = disc->radius + DISC_MARGIN;
    SDL_Surface *picture = picture_create(2 * half, 2 * half);
    for (int y = 0; y < picture->h; y++) {
        for (int x = 0; x < picture->w; x++) {
            Point offset = {(float)(x - half) + 0.5F, (float)(y - half) + 0.5F};
            float coverage = disc_coverage(disc, point_norm(offset));
            *picture_pixel(picture, x, y) = color_fade(COLOR_WHITE, coverage);
        }
    }
    return picture;
}

static Region disc_region(Canvas *canvas, Disc disc) {
    return canvas_picture(canvas, paint_disc, &disc, sizeof disc);
}

static int whole_pixels(const Canvas *canvas, float size) {
    return SDL_clamp((int)lroundf(size * canvas_pixels_per_unit(canvas)), 1, CORNER_PIXELS_MAX);
}

static Rect snapped(const Canvas *canvas, Rect rect) {
    float x = canvas_snap(canvas, rect.x);
    float y = canvas_snap(canvas, rect.y);
    return (Rect){x, y, canvas_snap(canvas, rect.x + rect.w) - x,
                  canvas_snap(canvas, rect.y + rect.h) - y};
}

/* A disc's two middle columns are alike, so they can be stretched. The line between them would do
   on a GPU, but SDL's software renderer takes a source without width for a solid colour. */
static float middle_start(Region disc) {
    return 0.5F - 1 / (float)SDL_max(disc.width, 2);
}

static Region middle_columns(Region disc) {
    return region_part(disc, middle_start(disc), 0, 1 - middle_start(disc), 1);
}

/* Puts a quarter of the disc in each corner, and stretches its middle lines between them. */
static void draw_sliced(Canvas *canvas, Rect rect, Disc disc, Color color) {
    if (!rect_has_area(rect)) {
        return;
    }
    float pixel = 1 / canvas_pixels_per_unit(canvas);
    Rect outer = rect_inset(snapped(canvas, rect), -DISC_MARGIN * pixel);
    Region whole = disc_region(canvas, disc);
    float cut = middle_start(whole);
    float corner = fminf(cut * (float)whole.width * pixel, fminf(outer.w, outer.h) / 2);
    const float xs[4] = {outer.x, outer.x + corner, outer.x + outer.w - corner, outer.x + outer.w};
    const float ys[4] = {outer.y, outer.y + corner, outer.y + outer.h - corner, outer.y + outer.h};
    const float cuts[4] = {0, cut, 1 - cut, 1};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            Rect cell = {xs[column], ys[row], xs[column + 1] - xs[column], ys[row + 1] - ys[row]};
            bool is_hole = disc.ring_width > 0 && row == 1 && column == 1;
            if (rect_has_area(cell) && !is_hole) {
                Region part =
                    region_part(whole, cuts[column], cuts[row], cuts[column + 1], cuts[row + 1]);
                canvas_blit(canvas, part, cell, color);
            }
        }
    }
}

static int corner_pixels(const Canvas *canvas, Rect rect, float radius) {
    return whole_pixels(canvas, fminf(radius, fminf(rect.w, rect.h) / 2));
}

void draw_rect(Canvas *canvas, Rect rect, Color color) {
    draw_gradient(canvas, rect, color, color);
}

void draw_gradient(Canvas *canvas, Rect rect, Color top, Color bottom) {
    const MeshCorner corners[4] = {{{rect.x, rect.y}, top},
                                   {{rect.x + rect.w, rect.y}, top},
                                   {{rect.x + rect.w, rect.y + rect.h}, bottom},
                                   {{rect.x, rect.y + rect.h}, bottom}};
    canvas_quad(canvas, canvas_white(canvas), corners);
}

void draw_rounded(Canvas *canvas, Rect rect, float radius, Color color) {
    int pixels = SDL_max(corner_pixels(canvas, rect, radius), 2);
    draw_sliced(canvas, rect, (Disc){.radius = pixels}, color);
}

void draw_outline(Canvas *canvas, Rect rect, float radius, float width, Color color) {
    int line = whole_pixels(canvas, width);
    int pixels = SDL_max(corner_pixels(canvas, rect, radius), line + 3);
    draw_sliced(canvas, rect, (Disc){.radius = pixels, .ring_width = line}, color);
}

void draw_shadow(Canvas *canvas, Rect rect, float blur, Color color) {
    int pixels = whole_pixels(canvas, 2 * blur);
    draw_sliced(canvas, rect_inset(rect, -blur), (Disc){.radius = pixels, .blur = pixels}, color);
}

void draw_panel(Canvas *canvas, Rect rect) {
    const float radius = 20;
    Rect below = {rect.x, rect.y + 6, rect.w, rect.h};
    draw_shadow(canvas, below, 22, color_fade(COLOR_NIGHT, 0.55F));
    draw_rounded(canvas, rect, radius, color_fade(COLOR_PANEL, 0.97F));
    draw_outline(canvas, rect, radius, 2, color_fade(COLOR_MUTED, 0.2F));
}

/* A disc for a radius, and that radius with the picture's margin added. */
static Region round_region(Canvas *canvas, float radius, float *reach) {
    int pixels = SDL_min(canvas_pixels_for(canvas, 2 * radius) / 2, CORNER_PIXELS_MAX);
    *reach = radius * (float)(pixels + DISC_MARGIN) / (float)pixels;
    return disc_region(canvas, (Disc){.radius = pixels});
}

void draw_circle(Canvas *canvas, Point center, float radius, Color color) {
    float reach = 0;
    Region disc = round_region(canvas, radius, &reach);
    canvas_blit(canvas, disc, rect_around(center, 2 * reach, 2 * reach), color);
}

void draw_glow(Canvas *canvas, Point center, Point radii, Color color) {
    Region glow = disc_region(canvas, (Disc){.radius = GLOW_PIXELS, .blur = GLOW_PIXELS * 3 / 4});
    canvas_blit(canvas, glow, rect_around(center, 2 * radii.x, 2 * radii.y), color);
}

void draw_line(Canvas *canvas, Point from, Point to, float width, Color color) {
    float reach = 0;
    Region disc = round_region(canvas, width / 2, &reach);
    Point span = point_minus(to, from);
    Point cap = point_polar(atan2f(span.y, span.x), reach / 2);
    Point across = {-2 * cap.y, 2 * cap.x};
    canvas_blit_turned(canvas, region_part(disc, 0, 0, 0.5F, 1), point_minus(from, cap), cap,
                       across, color);
    canvas_blit_turned(canvas, middle_columns(disc), point_mix(from, to, 0.5F),
                       point_times(span, 0.5F), across, color);
    canvas_blit_turned(canvas, region_part(disc, 0.5F, 0, 1, 1), point_plus(to, cap), cap, across,
                       color);
}

void draw_arc(Canvas *canvas, Point center, float radius, float width, float start, float sweep,
              Color color) {
    float reach = 0;
    Region section = middle_columns(round_region(canvas, width / 2, &reach));
    int steps = (int)ceilf(fabsf(sweep) * sqrtf(fmaxf(radius, 4)) * 0.65F);
    for (int i = 0; i < steps; i++) {
        Point from = point_polar(start + sweep * (float)i / (float)steps, 1);
        Point to = point_polar(start + sweep * (float)(i + 1) / (float)steps, 1);
        const MeshCorner corners[4] = {
            {point_plus(center, point_times(from, radius + reach)), color},
            {point_plus(center, point_times(to, radius + reach)), color},
            {point_plus(center, point_times(to, radius - reach)), color},
            {point_plus(center, point_times(from, radius - reach)), color}};
        canvas_quad(canvas, section, corners);
    }
}
