#include "tests/draw/easel.h"

#include "client/app/draw/mesh.h"
#include "tests/unit.h"

enum { PLAIN_DIFFERENCE = 24 };

Easel easel_create(int width, int height) {
    Easel easel = {.surface = picture_create(width, height)};
    easel.renderer = SDL_CreateSoftwareRenderer(easel.surface);
    Error error;
    easel.canvas = canvas_create(easel.renderer, &error);
    if (!easel.canvas) {
        fail_msg("%s", error.text);
    }
    return easel;
}

void easel_destroy(Easel *easel) {
    canvas_destroy(easel->canvas);
    SDL_DestroyRenderer(easel->renderer);
    SDL_FreeSurface(easel->surface);
}

CanvasStats easel_draw(Easel *easel, const Scene *scene, FieldOptions field,
                       const HudOptions *hud) {
    Field *fresh_field = field_create();
    if (scene) {
        field_update(fresh_field, scene);
    }
    canvas_begin(easel->canvas);
    field_draw(fresh_field, easel->canvas, scene, field);
    if (hud) {
        Hud fresh_hud = {0};
        hud_update(&fresh_hud, scene, hud);
        hud_draw(&fresh_hud, easel->canvas, scene, hud);
    }
    field_destroy(fresh_field);
    return canvas_end(easel->canvas);
}

SDL_Surface *easel_photo(Easel *easel) {
    SDL_RenderFlush(easel->renderer);
    return SDL_DuplicateSurface(easel->surface);
}

Change easel_change(Easel *easel, const SDL_Surface *before) {
    SDL_RenderFlush(easel->renderer);
    int count = 0;
    SDL_Rect box = {0};
    for (int y = 0; y < before->h; y++) {
        for (int x = 0; x < before->w; x++) {
            Color a = *picture_pixel(before, x, y);
            Color b = *picture_pixel(easel->surface, x, y);
            if (abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b) > PLAIN_DIFFERENCE) {
                count++;
                SDL_UnionRect(&box, &(SDL_Rect){x, y, 1, 1}, &box);
            }
        }
    }
    return (Change){count, {(float)box.x, (float)box.y, (float)box.w, (float)box.h}};
}

float easel_brightness(Easel *easel, SDL_Rect area) {
    SDL_RenderFlush(easel->renderer);
    int sum = 0;
    for (int y = area.y; y < area.y + area.h; y++) {
        for (int x = area.x; x < area.x + area.w; x++) {
            Color color = *picture_pixel(easel->surface, x, y);
            sum += color.r + color.g + color.b;
        }
    }
    return (float)sum / (float)(3 * area.w * area.h);
}

Easel easel_for_window(SDL_Point window, int density) {
    Easel easel = easel_create(window.x * density, window.y * density);
    Point size = {(float)window.x, (float)window.y};
    canvas_fit(easel.canvas, canvas_shape_for(size, (Rect){0, 0, size.x, size.y}));
    return easel;
}

CanvasStats easel_draw_after(Easel *easel, const Scene *scene, FieldOptions field, double seconds) {
    Field *fresh_field = field_create();
    field_update(fresh_field, scene);
    Scene later = *scene;
    later.seconds += seconds;
    canvas_begin(easel->canvas);
    field_draw(fresh_field, easel->canvas, &later, field);
    field_destroy(fresh_field);
    return canvas_end(easel->canvas);
}
