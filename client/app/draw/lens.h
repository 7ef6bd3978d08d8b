/* A window onto the world: where things land on the canvas, and whether they show at all. */
#pragma once

#include "client/app/draw/canvas.h"

typedef struct Lens {
    Canvas *canvas;
    Rect frame;
    Point camera; /* the world point in the middle of the frame */
    float scale;  /* canvas units to a world unit */
    Point period; /* the size of a wrapping arena; 0 in a walled one */
    double seconds;
    bool reduced_motion;
    float ground_scale; /* the scale without a passing zoom, which must not repaint the ground */
} Lens;

typedef struct CellRange {
    int first_column, last_column, first_row, last_row;
} CellRange;

enum { IMAGES_MAX = 36 };

/* Where on the canvas something shows: nowhere, once, or again beyond each seam. */
typedef struct Images {
    Point at[IMAGES_MAX];
    int count;
} Images;

Lens lens_for_scene(Canvas *canvas, const Scene *scene, Rect frame, float scale,
                    bool reduced_motion);

/* The laps of a wrapping arena on which anything shows that lies within `reach` of some points, of
   which there is at least one. A walled arena has only lap 0. */
CellRange lens_laps_around(const Lens *lens, const Point *points, uint32_t count, float reach);

/* The lens through which things show where their images on that lap do. */
Lens lens_on_lap(const Lens *lens, int column, int row);

/* The images of whatever lies within `reach` of a world position. */
Images lens_images(const Lens *lens, Point position, float reach);

static inline Point lens_point(const Lens *lens, Point world) {
    Point middle = rect_center(lens->frame);
    return (Point){middle.x + (world.x - lens->camera.x) * lens->scale,
                   middle.y - (world.y - lens->camera.y) * lens->scale};
}

/* What the frame shows, in the world's units; x and y are its least coordinates. */
static inline Rect lens_view(const Lens *lens) {
    return rect_around(lens->camera, lens->frame.w / lens->scale, lens->frame.h / lens->scale);
}

/* The sun stands top left. This is where the shadow of something this high falls. */
static inline Point lens_shadow_offset(const Lens *lens, float height) {
    return (Point){0.6F * height * lens->scale, height * lens->scale};
}

#define COLOR_SHADOW RGB(0x14280F)

void lens_draw_shadow(const Lens *lens, Point at, float radius, float height);

/* From -1 to 1 and back, or 0 under reduced motion. The seed puts things out of step. */
float lens_sway(const Lens *lens, float per_second, uint32_t seed);

/* The angle of something that keeps turning, or 0 under reduced motion. */
float lens_spin(const Lens *lens, double radians_per_second);

/* A fixed choice from 0 to 1 for each seed and purpose. */
float chance(uint32_t seed, uint32_t purpose);

/* A grid of squarish cells over the world, with a whole number of them to a wrapping arena. */
typedef struct Lattice {
    Point cell;
    int columns, rows; /* after which it repeats; 0 for never */
} Lattice;

Lattice lens_lattice(const Lens *lens, float spacing);
CellRange lattice_cells_in(Lattice lattice, Rect world);

/* The same for a cell and for its images beyond a seam. */
uint32_t lattice_seed(Lattice lattice, int column, int row);

/* A place of its own inside a cell. */
Point lattice_spot(Lattice lattice, int column, int row);
