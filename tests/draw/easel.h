/* A canvas on SDL's software renderer, whose pixels a test can read. */
#pragma once

#include "client/app/draw/field.h"
#include "client/app/draw/hud.h"

typedef struct Easel {
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Canvas *canvas;
} Easel;

/* The size is in pixels. */
Easel easel_create(int width, int height);
void easel_destroy(Easel *easel);

/* The same, laid out for a window of that many points, as on a phone. */
Easel easel_for_window(SDL_Point window, int density);

/* The field, and with options the HUD too, with nothing left over from an earlier frame. */
CanvasStats easel_draw(Easel *easel, const Scene *scene, FieldOptions field, const HudOptions *hud);

/* A copy of what was drawn last. The caller frees it with SDL_FreeSurface. */
SDL_Surface *easel_photo(Easel *easel);

/* The field alone, so long after the scene's cues. */
CanvasStats easel_draw_after(Easel *easel, const Scene *scene, FieldOptions field, double seconds);

/* The pixels that differ plainly from a photo, and the box around them. */
typedef struct Change {
    int count;
    Rect box;
} Change;

Change easel_change(Easel *easel, const SDL_Surface *before);

/* From 0 to 255. */
float easel_brightness(Easel *easel, SDL_Rect area);
