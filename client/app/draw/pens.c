#include "client/app/draw/pens.h"

#include <stdlib.h>

#include "base/check.h"
#include "client/app/draw/portraits.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/text.h"
#include "sim/species.h"

/* A wall is thinned to this many corners. The body lies over the corners that this cuts. */
enum { CORNERS_MAX = 48, RIVAL_CORNERS_MAX = 20 };

/* A crowd's pens beyond these are left out, but never the player's. */
enum { RIVAL_PENS_MAX = 4 };

enum { OWN_COLUMNS = 6 };

static const float SWEEP_SECONDS = 0.5F;
static const float WARNING_SECONDS = 1.2F;

/* One image of a pen, on the canvas. */
typedef struct PenShape {
    const Lens *lens;
    const ScenePen *pen;
    Point corners[CORNERS_MAX]; /* the first is where the head closed it */
    int count;
    Point centre;
    float span; /* from the first corner to the furthest */
    Color color;
    const Scene *scene;
} PenShape;

/* Where the wall crosses a level line. */
typedef struct WallCrossing {
    int edge, winding;
    float x;
} WallCrossing;

Color pen_color(uint32_t skin) {
    Color ground = skin_ground_color(skin);
    float light = (0.3F * (float)ground.r + 0.5F * (float)ground.g + 0.2F * (float)ground.b) / 255;
    return color_mix(ground, COLOR_WHITE, 0.6F - light);
}

uint32_t pen_factor(const Rules *rules, uint32_t size) {
    return (uint32_t)fixed_round(species_style_factor(rules, STYLE_PEN, size));
}

static float edge_x(const PenShape *shape, int edge, float y) {
    Point from = shape->corners[edge];
    Point to = shape->corners[(edge + 1) % shape->count];
    return mix_float(from.x, to.x, unit_clamp((y - from.y) / (to.y - from.y)));
}

/* From left to right. Each winding is that of the ground to its right: the rules count whatever the
   wall winds round, once or more and either way, as inside. */
static int find_crossings(const PenShape *shape, float y, WallCrossing crossings[CORNERS_MAX]) {
    int count = 0;
    for (int edge = 0; edge < shape->count; edge++) {
        bool from_above = shape->corners[edge].y <= y;
        if (from_above == (shape->corners[(edge + 1) % shape->count].y <= y)) {
            continue;
        }
        WallCrossing crossing = {edge, from_above ? 1 : -1, edge_x(shape, edge, y)};
        int place = count++;
        for (; place > 0 && crossings[place - 1].x > crossing.x; place--) {
            crossings[place] = crossings[place - 1];
        }
        crossings[place] = crossing;
    }
    for (int i = 1; i < count; i++) {
        crossings[i].winding += crossings[i - 1].winding;
    }
    return count;
}

/* From 0 to 1 over the last moments. */
static float urgency(const ScenePen *pen) {
    return unit_clamp(1 - pen->seconds_left / WARNING_SECONDS);
}

/* The colour floods in from where the head closed it, behind a white crest that is brighter for
   more prey. It ebbs as the tail comes. */
static MeshCorner ground_corner(const PenShape *shape, Point at) {
    const ScenePen *pen = shape->pen;
    float outward = unit_clamp(1.6F * point_norm(point_minus(at, shape->centre)) / shape->span);
    float opacity = pen->is_own ? 0.5F + 0.35F * outward * outward : 0.34F;
    opacity *= 1 - 0.55F * urgency(pen);
    if (shape->lens->reduced_motion || !pen->is_own) {
        opacity *= unit_clamp(pen->seconds_since_closed / 0.2F);
        return (MeshCorner){at, color_fade(shape->color, opacity)};
    }
    float passed = 1.7F * pen->seconds_since_closed / SWEEP_SECONDS -
                   point_norm(point_minus(at, shape->corners[0])) / shape->span;
    float crest = unit_clamp(1 - passed / 0.7F) * unit_clamp(0.4F + 0.12F * (float)pen->size);
    return (MeshCorner){at, color_fade(color_mix(shape->color, COLOR_WHITE, crest),
                                       mix_float(opacity, 1, crest) * unit_clamp(6 * passed))};
}

static void fill_between(const PenShape *shape, int left, int right, float top, float bottom) {
    const Point ends[4] = {{edge_x(shape, left, top), top},
                           {edge_x(shape, right, top), top},
                           {edge_x(shape, right, bottom), bottom},
                           {edge_x(shape, left, bottom), bottom}};
    /* The player's own is cut across too, for its shading. */
    float share = (ends[1].x - ends[0].x) / shape->span;
    int columns = shape->pen->is_own ? 1 + (int)(OWN_COLUMNS * unit_clamp(share)) : 1;
    Region white = canvas_white(shape->lens->canvas);
    for (int i = 0; i < columns; i++) {
        float from = (float)i / (float)columns;
        float to = (float)(i + 1) / (float)columns;
        const MeshCorner corners[4] = {ground_corner(shape, point_mix(ends[0], ends[1], from)),
                                       ground_corner(shape, point_mix(ends[0], ends[1], to)),
                                       ground_corner(shape, point_mix(ends[3], ends[2], to)),
                                       ground_corner(shape, point_mix(ends[3], ends[2], from))};
        canvas_quad(shape->lens->canvas, white, corners);
    }
}

static int compare_levels(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Between the levels of two corners the inside is a row of trapezoids, whatever the wall's shape.
 */
static void fill(const PenShape *shape) {
    float levels[CORNERS_MAX];
    for (int i = 0; i < shape->count; i++) {
        levels[i] = shape->corners[i].y;
    }
    qsort(levels, (size_t)shape->count, sizeof *levels, compare_levels);
    for (int band = 1; band < shape->count; band++) {
        float top = levels[band - 1];
        float bottom = levels[band];
        WallCrossing crossings[CORNERS_MAX];
        int count = bottom > top ? find_crossings(shape, (top + bottom) / 2, crossings) : 0;
        for (int i = 0, first = 0; i < count; i++) {
            if (crossings[i].winding == 0) {
                fill_between(shape, crossings[first].edge, crossings[i].edge, top, bottom);
                first = i + 1;
            }
        }
    }
}

/* From the wall, and from a burrow, round which a litter sits. */
static float clearance(const PenShape *shape, Point at) {
    float nearest = INFINITY;
    for (int i = 0; i < shape->count; i++) {
        nearest = fminf(nearest, point_norm(point_minus(shape->corners[i], at)));
    }
    for (uint32_t i = 0; i < shape->scene->prop_count; i++) {
        const SceneProp *prop = &shape->scene->props[i];
        if (prop->kind == PROP_BURROW) {
            Point burrow = lens_point(shape->lens, prop->position);
            nearest = fminf(nearest, point_norm(point_minus(burrow, at)) / 2);
        }
    }
    return nearest;
}

/* The centre of a bent pen may be outside it. This tries level lines ever further from the centre,
   which have to be plainly roomier, so that the sign does not hop about as the wall moves. */
static Point sign_place(const PenShape *shape) {
    static const float LEVELS[] = {0, 0.08F, -0.08F, 0.16F, -0.16F, 0.26F, -0.26F, 0.38F, -0.38F};
    Point place = shape->centre;
    float roomiest = 0;
    for (size_t level = 0; level < COUNT_OF(LEVELS); level++) {
        WallCrossing crossings[CORNERS_MAX];
        float y = shape->centre.y + LEVELS[level] * shape->span;
        int count = find_crossings(shape, y, crossings);
        for (int i = 1; i < count; i++) {
            Point middle = {(crossings[i - 1].x + crossings[i].x) / 2, y};
            float room = crossings[i - 1].winding != 0 ? clearance(shape, middle) : 0;
            if (room > 1.25F * roomiest) {
                roomiest = room;
                place = middle;
            }
        }
    }
    return place;
}

static void draw_sign(const PenShape *shape) {
    Canvas *canvas = shape->lens->canvas;
    const ScenePen *pen = shape->pen;
    Point at = sign_place(shape);
    TextStyle style = {15, color_fade(COLOR_TEXT, 0.8F), ALIGN_CENTER, .bold = true,
                       .outlined = true};
    if (pen->is_own) {
        const float radius = 29;
        float left = pen->seconds_left /
                     fmaxf(fminf(pen->seconds_left + pen->seconds_since_closed, 20), 0.1F);
        draw_circle(canvas, at, radius + 4, color_fade(COLOR_NIGHT, 0.6F));
        draw_arc(canvas, at, radius, 4, -FULL_TURN / 4, FULL_TURN * unit_clamp(left),
                 urgency(pen) > 0 ? COLOR_DANGER : COLOR_TEXT);
        draw_creature_portrait(canvas, CREATURE_MOUSE, (Point){at.x - 6, at.y + 14}, 17);
        draw_textf(canvas, (Point){at.x + 3, at.y + 14}, (TextStyle){14, COLOR_TEXT, .bold = true},
                   "%u", pen->size);
        at.y -= 7;
        style = (TextStyle){26, COLOR_ACCENT, ALIGN_CENTER, .bold = true};
    }
    draw_textf(canvas, at, style, "×%u", pen_factor(shape->scene->rules, pen->size));
}

/* Two lights leave the head, run round the wall either way, and meet on its far side. */
static void draw_running_lights(const PenShape *shape) {
    const Lens *lens = shape->lens;
    float run = 2 * shape->pen->seconds_since_closed / SWEEP_SECONDS;
    float radius = (20 + 3 * fminf((float)shape->pen->size, 5)) * lens->scale;
    for (int i = 0; i < shape->count; i++) {
        float passed = run - 2 * (float)SDL_min(i, shape->count - i) / (float)shape->count;
        if (passed > 0 && passed < 1) {
            draw_glow(lens->canvas, shape->corners[i], (Point){radius, radius},
                      color_fade(RGB(0xFFFBE0), 0.8F * (1 - passed) * (1 - passed)));
        }
    }
}

static void draw_wall(const PenShape *shape) {
    const Lens *lens = shape->lens;
    if (!shape->pen->is_own) {
        return;
    }
    if (!lens->reduced_motion) {
        draw_running_lights(shape);
    }
    if (urgency(shape->pen) > 0) {
        Point gate = lens_point(lens, shape->pen->points[shape->pen->point_count - 1]);
        float radius = (24 + 4 * lens_sway(lens, 2.5F, 0)) * lens->scale;
        float shown = unit_clamp(6 * urgency(shape->pen));
        draw_arc(lens->canvas, gate, radius, 7, 0, FULL_TURN, color_fade(COLOR_WHITE, shown));
        draw_arc(lens->canvas, gate, radius, 4, 0, FULL_TURN, color_fade(RGB(0xE8301F), shown));
    }
}

static PenShape shape_of(const Lens *lens, const ScenePen *pen) {
    PenShape shape = {lens, pen, .centre = lens_point(lens, pen->centre), .span = 1,
                      .color = pen_color(pen->player->skin)};
    shape.count = (int)min_u32(pen->point_count, pen->is_own ? CORNERS_MAX : RIVAL_CORNERS_MAX);
    for (int i = 0; i < shape.count; i++) {
        uint32_t index = (uint32_t)i * pen->point_count / (uint32_t)shape.count;
        shape.corners[i] = lens_point(lens, pen->points[index]);
        shape.span = fmaxf(shape.span, point_norm(point_minus(shape.corners[i], shape.corners[0])));
    }
    return shape;
}

static void draw_each(const Lens *lens, const Scene *scene, void (*draw)(const PenShape *shape)) {
    float opacity = canvas_set_opacity(lens->canvas, 1);
    int rivals = 0;
    for (uint32_t i = 0; i < scene->pen_count; i++) {
        const ScenePen *pen = &scene->pens[i];
        if (pen->point_count < 3) {
            continue;
        }
        CellRange laps = lens_laps_around(lens, pen->points, pen->point_count, 0);
        canvas_set_opacity(lens->canvas, opacity * pen->presence);
        for (int row = laps.first_row; row <= laps.last_row; row++) {
            for (int column = laps.first_column; column <= laps.last_column; column++) {
                if (pen->is_own || rivals++ < RIVAL_PENS_MAX) {
                    Lens lap = lens_on_lap(lens, column, row);
                    PenShape shape = shape_of(&lap, pen);
                    shape.scene = scene;
                    draw(&shape);
                }
            }
        }
    }
    canvas_set_opacity(lens->canvas, opacity);
}

void pens_draw_ground(const Lens *lens, const Scene *scene) {
    draw_each(lens, scene, fill);
}

void pens_draw_signs(const Lens *lens, const Scene *scene) {
    draw_each(lens, scene, draw_sign);
}

void pens_draw_walls(const Lens *lens, const Scene *scene) {
    draw_each(lens, scene, draw_wall);
}
