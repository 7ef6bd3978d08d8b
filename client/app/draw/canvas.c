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

enum { SUBPIXELS = 256 };

struct Canvas {
    SDL_Renderer *renderer;
    Atlas *atlas;
    Fonts *fonts;
    KnownWidth widths[KNOWN_WIDTHS];
    Point size;
    float scale;
    float opacity;
    SDL_Rect clips[CLIPS_MAX];
    int clip_count;
    SDL_Vertex vertices[4 * QUADS_MAX];
    int indices[6 * QUADS_MAX];
    int quad_count;
    CanvasStats stats;
};

Canvas *canvas_create(SDL_Renderer *renderer, Error *error) {
    Canvas *canvas = memory_new(1, sizeof *canvas);
    canvas->renderer = renderer;
    canvas->size = (Point){CANVAS_WIDTH, CANVAS_HEIGHT};
    canvas->scale = 1;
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

static float scale_for(int width, int height) {
    return fminf((float)SDL_max(width, 1) / CANVAS_WIDTH,
                 (float)SDL_max(height, 1) / CANVAS_HEIGHT);
}

Point canvas_from_window(Point position, int window_width, int window_height) {
    return point_times(position, 1 / scale_for(window_width, window_height));
}

Point canvas_size_for(int window_width, int window_height) {
    Point corner = {(float)SDL_max(window_width, 1), (float)SDL_max(window_height, 1)};
    return canvas_from_window(corner, window_width, window_height);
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

void canvas_begin(Canvas *canvas) {
    int width = CANVAS_WIDTH;
    int height = CANVAS_HEIGHT;
    SDL_GetRendererOutputSize(canvas->renderer, &width, &height);
    canvas->size = canvas_size_for(width, height);
    if (scale_for(width, height) != canvas->scale) {
        change_scale(canvas, scale_for(width, height));
    }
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

Rect canvas_bounds(const Canvas *canvas) {
    return (Rect){0, 0, canvas->size.x, canvas->size.y};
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
