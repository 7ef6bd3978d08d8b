/* Draws the world of a Scene. */
#pragma once

#include "client/app/draw/lens.h"

/* The part of the world that a frame shows. It fills the canvas with as much of VIEW_WIDTH by
   VIEW_HEIGHT as has that shape, or with less where a mouse would be too small to see. */
typedef struct Viewport {
    Rect frame;  /* on the canvas */
    float scale; /* canvas units to a world unit */
    Point shift; /* from the camera to the middle of the frame, in the world */
} Viewport;

Viewport viewport_fit(Point canvas_size);

/* A canvas position as an offset from the camera, in the world's units and axes. */
Point viewport_offset(Viewport viewport, Point on_canvas);

/* Holds what outlives a frame: dust, sparks and rising scores. */
typedef struct Field Field;

typedef struct FieldOptions {
    bool reduced_motion; /* no shaking, swaying, flashing or flying particles */
    bool hide_names;     /* and the marks at the edge, with a plain camera, as behind the title */
} FieldOptions;

/* Near a wall the frame keeps to the arena as far as it can, within what a snapshot covers. This
   is what field_draw shows. The scene may be NULL. */
Viewport viewport_for_scene(Point canvas_size, const Scene *scene, FieldOptions options);
Lens field_lens(Canvas *canvas, const Scene *scene, FieldOptions options);

Field *field_create(void);
void field_destroy(Field *field);

/* Starts the effects of the scene's cues and moves the dusk on, so call it once for each scene. */
void field_update(Field *field, const Scene *scene);

/* Covers the canvas. A NULL scene gives an empty meadow. */
void field_draw(const Field *field, Canvas *canvas, const Scene *scene, FieldOptions options);

/* A scene without effects in a part of the canvas, centred on a world point. */
void field_draw_inset(Canvas *canvas, const Scene *scene, Viewport viewport, Point center,
                      FieldOptions options);
