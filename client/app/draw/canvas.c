#include "client/app/draw/canvas.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/check.h"
#include "base/memory.h"
#include "client/app/draw/mesh.h"
#include "client/platform/fonts.h"

enum {
    QUADS_MAX = 4096,
    CLIPS_MAX = 8,
    ATLAS_SMALL = 2048,
    ATLAS_LARGE = 4096,
    PICTURE_PIXELS_MAX = 1280,
    KNOWN_WIDTHS = 16384,
};

static const float LARGE_ATLAS_FROM_SCALE = 1.5F;

/* In points to a unit. At this scale a row of a menu is just a fingertip high. */
static const float SCALE_MIN = 0.88F;

/* A window smaller than any phone has no room to reflow into, and shows a desktop in miniature. */
enum { MINIATURE_BELOW = 400 };

enum { SUBPIXELS = 256 };

struct Canvas {
    SDL_Renderer *renderer;
    Atlas *atlas;
    Fonts *fonts;
    KnownWidth widths[KNOWN_WIDTHS];
    CanvasShape shape;
    float scale;
    float opacity;
    SDL_Rect clips[CLIPS_MAX];
    int clip_count;
    SDL_Vertex vertices[4 * QUADS_MAX];
    int indices[6 * QUADS_MAX];
    int quad_count;
    CanvasStats stats;
};

static Point output_size(const Canvas *canvas) {
    int width = CANVAS_WIDTH, height = CANVAS_HEIGHT;
    SDL_GetRendererOutputSize(canvas->renderer, &width, &height);
    return (Point){(float)SDL_max(width, 1), (float)SDL_max(height, 1)};
}

static float desktop_scale(Point window) {
    return fminf(window.x / CANVAS_WIDTH, window.y / CANVAS_HEIGHT);
}

static CanvasShape desktop_shape(Point window) {
    Point size = point_times(window, 1 / desktop_scale(window));
    return (CanvasShape){size, {0, 0, size.x, size.y}, 1};
}

Canvas *canvas_create(SDL_Renderer *renderer, Error *error) {
    Canvas *canvas = memory_new(1, sizeof *canvas);
    canvas->renderer = renderer;
    canvas->opacity = 1;
    static const int QUAD[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6 * QUADS_MAX; i++) {
        canvas->indices[i] = i / 6 * 4 + QUAD[i % 6];
    }
    canvas->atlas = atlas_create(renderer, ATLAS_SMALL);
    if (!canvas->atlas) {
        error_set(error, "cannot make a texture: %s", SDL_GetError());
    } else {
        canvas->fonts = fonts_create(error);
    }
    if (!canvas->fonts) {
        canvas_destroy(canvas);
        return NULL;
    }
    canvas_fit(canvas, desktop_shape(output_size(canvas)));
    return canvas;
}

void canvas_destroy(Canvas *canvas) {
    if (canvas) {
        fonts_destroy(canvas->fonts);
        atlas_destroy(canvas->atlas);
        free(canvas);
    }
}

static void flush(Canvas *canvas) {
    if (canvas->quad_count == 0) {
        return;
    }
    SDL_RenderGeometry(canvas->renderer, atlas_texture(canvas->atlas), canvas->vertices,
                       4 * canvas->quad_count, canvas->indices, 6 * canvas->quad_count);
    canvas->stats.triangles += 2 * (uint32_t)canvas->quad_count;
    canvas->stats.draw_calls++;
    canvas->quad_count = 0;
}

void canvas_reset(Canvas *canvas) {
    flush(canvas);
    Atlas *fresh = atlas_create(canvas->renderer, atlas_size(canvas->atlas));
    if (fresh) {
        atlas_destroy(canvas->atlas);
        canvas->atlas = fresh;
    }
}

CanvasShape canvas_shape_for(Point window, Rect safe) {
    window = (Point){fmaxf(window.x, 1), fmaxf(window.y, 1)};
    if (fmaxf(window.x, window.y) < MINIATURE_BELOW) {
        return desktop_shape(window);
    }
    float point = 1 / fmaxf(desktop_scale(window), SCALE_MIN);
    return (CanvasShape){point_times(window, point),
                         {safe.x * point, safe.y * point, safe.w * point, safe.h * point},
                         point};
}

Point canvas_size_for(int window_width, int window_height) {
    return canvas_shape_for((Point){(float)window_width, (float)window_height}, (Rect){0}).size;
}

Point canvas_from_window(Point position, int window_width, int window_height) {
    float width = canvas_size_for(window_width, window_height).x;
    return point_times(position, width / (float)SDL_max(window_width, 1));
}

static void change_scale(Canvas *canvas, float scale) {
    canvas->scale = scale;
    if (scale >= LARGE_ATLAS_FROM_SCALE && atlas_size(canvas->atlas) < ATLAS_LARGE) {
        Atlas *large = atlas_create(canvas->renderer, ATLAS_LARGE);
        if (large) {
            atlas_destroy(canvas->atlas);
            canvas->atlas = large;
        }
    }
}

void canvas_fit(Canvas *canvas, CanvasShape shape) {
    canvas->shape = shape;
    float scale = output_size(canvas).x / shape.size.x;
    if (scale != canvas->scale) {
        change_scale(canvas, scale);
    }
}

void canvas_begin(Canvas *canvas) {
    canvas->stats = (CanvasStats){0};
    canvas->opacity = 1;
    Color backdrop = COLOR_NIGHT;
    SDL_SetRenderDrawColor(canvas->renderer, backdrop.r, backdrop.g, backdrop.b, backdrop.a);
    SDL_RenderClear(canvas->renderer);
}

CanvasStats canvas_end(Canvas *canvas) {
    CHECK(canvas->clip_count == 0);
    flush(canvas);
    return canvas->stats;
}

CanvasShape canvas_shape(const Canvas *canvas) {
    return canvas->shape;
}

Rect canvas_bounds(const Canvas *canvas) {
    return (Rect){0, 0, canvas->shape.size.x, canvas->shape.size.y};
}

float canvas_pixels_per_unit(const Canvas *canvas) {
    return canvas->scale;
}

Fonts *canvas_fonts(Canvas *canvas) {
    return canvas->fonts;
}

KnownWidth *canvas_known_width(Canvas *canvas, uint64_t key) {
    return &canvas->widths[key % KNOWN_WIDTHS];
}

float canvas_snap(const Canvas *canvas, float value) {
    return roundf(value * canvas->scale) / canvas->scale;
}

int canvas_pixels_for(const Canvas *canvas, float size) {
    int pixels = 4;
    while ((float)pixels < size * canvas->scale && pixels < PICTURE_PIXELS_MAX) {
        pixels += pixels / 4;
    }
    return pixels;
}

static const SDL_Rect *current_clip(const Canvas *canvas) {
    return canvas->clip_count > 0 ? &canvas->clips[canvas->clip_count - 1] : NULL;
}

static int to_pixels(const Canvas *canvas, float value) {
    return (int)lroundf(value * canvas->scale);
}

void canvas_push_clip(Canvas *canvas, Rect clip) {
    CHECK(canvas->clip_count < CLIPS_MAX);
    flush(canvas);
    SDL_Rect wanted = {.x = to_pixels(canvas, clip.x), .y = to_pixels(canvas, clip.y)};
    wanted.w = to_pixels(canvas, clip.x + clip.w) - wanted.x;
    wanted.h = to_pixels(canvas, clip.y + clip.h) - wanted.y;
    const SDL_Rect *outer = current_clip(canvas);
    SDL_Rect *inner = &canvas->clips[canvas->clip_count++];
    if (!SDL_IntersectRect(&wanted, outer ? outer : &wanted, inner)) {
        /* SDL takes an empty rectangle for no clip at all. */
        *inner = (SDL_Rect){-1, -1, 1, 1};
    }
    SDL_RenderSetClipRect(canvas->renderer, inner);
}

void canvas_pop_clip(Canvas *canvas) {
    CHECK(canvas->clip_count > 0);
    flush(canvas);
    canvas->clip_count--;
    SDL_RenderSetClipRect(canvas->renderer, current_clip(canvas));
}

float canvas_set_opacity(Canvas *canvas, float opacity) {
    float previous = canvas->opacity;
    canvas->opacity = opacity;
    return previous;
}

SDL_Surface *picture_create(int width, int height) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
    CHECK(picture);
    return picture;
}

Region canvas_picture(Canvas *canvas, Painter *painter, const void *recipe, size_t size) {
    uint64_t key = XXH3_64bits_withSeed(recipe, size, (uintptr_t)painter);
    Region region = {0};
    if (atlas_find(canvas->atlas, key, &region)) {
        return region;
    }
    SDL_Surface *picture = painter(recipe);
    if (picture && !atlas_add(canvas->atlas, key, picture, &region)) {
        /* What is batched still points into the old content. */
        flush(canvas);
        atlas_clear(canvas->atlas);
        atlas_add(canvas->atlas, key, picture, &region);
    }
    SDL_FreeSurface(picture);
    return region;
}

static SDL_Surface *paint_plain(const void *color) {
    SDL_Surface *picture = picture_create(1, 1);
    *picture_pixel(picture, 0, 0) = *(const Color *)color;
    return picture;
}

Region canvas_white(Canvas *canvas) {
    Color white = COLOR_WHITE;
    Region plain = canvas_picture(canvas, paint_plain, &white, sizeof white);
    return region_part(plain, 0.5F, 0.5F, 0.5F, 0.5F);
}

/* SDL's software renderer truncates, so an edge a rounding error short of a whole pixel would leave
   a seam. */
static float to_subpixels(const Canvas *canvas, float units) {
    return rintf(units * canvas->scale * SUBPIXELS) / SUBPIXELS;
}

void canvas_quad(Canvas *canvas, Region region, const MeshCorner corners[4]) {
    if (region.width == 0) {
        return;
    }
    if (canvas->quad_count == QUADS_MAX) {
        flush(canvas);
    }
    const SDL_FPoint texels[4] = {{region.left, region.top},
                                  {region.right, region.top},
                                  {region.right, region.bottom},
                                  {region.left, region.bottom}};
    SDL_Vertex *vertices = &canvas->vertices[4 * canvas->quad_count++];
    for (int i = 0; i < 4; i++) {
        Point at = {to_subpixels(canvas, corners[i].at.x), to_subpixels(canvas, corners[i].at.y)};
        vertices[i] =
            (SDL_Vertex){{at.x, at.y}, color_fade(corners[i].color, canvas->opacity), texels[i]};
    }
}

void canvas_blit(Canvas *canvas, Region region, Rect rect, Color color) {
    const MeshCorner corners[4] = {{{rect.x, rect.y}, color},
                                   {{rect.x + rect.w, rect.y}, color},
                                   {{rect.x + rect.w, rect.y + rect.h}, color},
                                   {{rect.x, rect.y + rect.h}, color}};
    canvas_quad(canvas, region, corners);
}

void canvas_blit_turned(Canvas *canvas, Region region, Point center, Point along, Point across,
                        Color color) {
    Point top = point_minus(center, across);
    Point bottom = point_plus(center, across);
    const MeshCorner corners[4] = {{point_minus(top, along), color},
                                   {point_plus(top, along), color},
                                   {point_plus(bottom, along), color},
                                   {point_minus(bottom, along), color}};
    canvas_quad(canvas, region, corners);
}
