#include "client/app/draw/edge_marks.h"

#include "base/check.h"
#include "client/app/draw/hud_layout.h"
#include "client/app/draw/portraits.h"
#include "client/app/draw/props.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"
#include "sim/species.h"

enum { MARKS_OF_A_KIND = 4 };

/* In world units. A screen that shows ENOUGH on every side of the head needs no marks. */
static const float ENOUGH = 430;
static const float PREY_REACH = 620, HUNTER_REACH = 560, OBSTACLE_REACH = 360;

static const float RADIUS = 15;

typedef struct EdgeMark {
    Point offset;   /* from the middle of the frame */
    float distance; /* as a share of its kind's reach */
    Sprite sprite;  /* if it has no creature */
    const SceneCreature *creature;
    float seconds_left; /* of a burrow */
} EdgeMark;

/* The nearest first. */
typedef struct EdgeMarks {
    EdgeMark items[MARKS_OF_A_KIND + 1];
    int count;
    Point head; /* from the middle of the frame */
} EdgeMarks;

static Point from_camera(const Lens *lens, Point position) {
    Point offset = point_minus(position, lens->camera);
    if (lens->period.x > 0) {
        offset =
            (Point){remainderf(offset.x, lens->period.x), remainderf(offset.y, lens->period.y)};
    }
    return offset;
}

static bool is_within(Point offset, float width, float height) {
    return fabsf(offset.x) <= width / 2 && fabsf(offset.y) <= height / 2;
}

static void consider(EdgeMarks *marks, const Lens *lens, EdgeMark mark, float reach) {
    Rect view = lens_view(lens);
    Point from_head = point_minus(mark.offset, marks->head);
    mark.distance = point_norm(from_head) / reach;
    if (mark.distance >= 1 || is_within(mark.offset, view.w, view.h) ||
        !is_within(from_head, VIEW_WIDTH, VIEW_HEIGHT)) {
        return;
    }
    int place = marks->count;
    for (; place > 0 && marks->items[place - 1].distance > mark.distance; place--) {
        marks->items[place] = marks->items[place - 1];
    }
    marks->items[place] = mark;
    marks->count = SDL_min(marks->count + 1, MARKS_OF_A_KIND);
}

static void find_rivals(EdgeMarks *dangers, const Lens *lens, const Scene *scene) {
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        if (&scene->snakes[i] != scene->own) {
            Point head = from_camera(lens, scene->snakes[i].points[0]);
            consider(dangers, lens, (EdgeMark){head, .sprite = SPRITE_SKULL}, HUNTER_REACH);
        }
    }
}

static void find_obstacles(EdgeMarks *dangers, const Lens *lens, const Scene *scene) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        if (prop_is_obstacle(prop)) {
            Sprite sprite = prop->kind == PROP_ROCK   ? SPRITE_ROCK
                            : prop->kind == PROP_BUSH ? SPRITE_BUSH
                                                      : SPRITE_MUSHROOM;
            consider(dangers, lens, (EdgeMark){from_camera(lens, prop->position), .sprite = sprite},
                     OBSTACLE_REACH);
        }
    }
    if (!scene->wraps) {
        Point at = lens->camera;
        Point wall = {copysignf(scene->arena_size.x / 2, at.x) - at.x,
                      copysignf(scene->arena_size.y / 2, at.y) - at.y};
        consider(dangers, lens, (EdgeMark){{wall.x, dangers->head.y}, .sprite = SPRITE_ALERT},
                 HUNTER_REACH);
        consider(dangers, lens, (EdgeMark){{dangers->head.x, wall.y}, .sprite = SPRITE_ALERT},
                 HUNTER_REACH);
    }
}

/* The nearest place in sight that the HUD does not cover. */
static Point place_for(const HudLayout *hud, const Scene *scene, Point wanted) {
    const float reach = RADIUS + 8;
    Rect room = rect_inset(hud->area, RADIUS);
    Point at = {clamp_float(wanted.x, room.x, rect_right(room)),
                clamp_float(wanted.y, room.y, rect_bottom(room))};
    const Rect along_top[] = {hud->status, scene->round.wave > 0 ? hud->wave : hud->status,
                              hud->buttons, hud->scoreboard};
    for (size_t i = 0; i < COUNT_OF(along_top); i++) {
        if (rect_contains(rect_inset(along_top[i], -reach), at)) {
            at.y = rect_bottom(along_top[i]) + reach;
        }
    }
    if (rect_contains(rect_inset(hud->minimap, -reach), at)) {
        at.x = hud->minimap.x - reach;
    }
    return at;
}

static void draw_mark(const Lens *lens, const Scene *scene, const EdgeMark *mark, Color color) {
    Canvas *canvas = lens->canvas;
    HudLayout hud = hud_layout(canvas, scene, false);
    Point on_canvas = lens_point(lens, point_plus(lens->camera, mark->offset));
    Point at = place_for(&hud, scene, on_canvas);
    float angle = atan2f(on_canvas.y - at.y, on_canvas.x - at.x);
    float opacity = canvas_set_opacity(canvas, unit_clamp(5 * (1 - mark->distance)));
    draw_sprite(canvas, SPRITE_PLAY, point_plus(at, point_polar(angle, RADIUS + 3)), 16, angle,
                color);
    draw_circle(canvas, at, RADIUS, color);
    draw_circle(canvas, at, RADIUS - 2.5F, COLOR_RAISED);
    if (mark->creature) {
        draw_prey_portrait(canvas, mark->creature->kind, mark->creature->swiftness, at,
                           1.5F * RADIUS);
    } else if (mark->sprite == SPRITE_BURROW) {
        draw_sprite(canvas, mark->sprite, at, 2 * RADIUS - 2, 0, COLOR_WHITE);
        if (mark->seconds_left > 0) {
            TextStyle style = {17, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
            draw_textf(canvas, at, style, "%d", (int)ceilf(mark->seconds_left));
        }
    } else {
        draw_sprite(canvas, mark->sprite, at, 1.2F * RADIUS, 0, COLOR_WHITE);
    }
    canvas_set_opacity(canvas, opacity);
}

/* Everybody is told of a burrow, so every screen points to those that the scene has. */
static void draw_burrow_marks(const Lens *lens, const Scene *scene) {
    Rect view = lens_view(lens);
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        Point offset = from_camera(lens, prop->position);
        if (prop->kind == PROP_BURROW && !is_within(offset, view.w, view.h)) {
            EdgeMark mark = {offset, .sprite = SPRITE_BURROW,
                             .seconds_left = burrow_seconds_left(scene->rules, prop)};
            draw_mark(lens, scene, &mark, COLOR_NEST);
        }
    }
}

void edge_marks_draw(const Lens *lens, const Scene *scene) {
    if (!scene->own) {
        return;
    }
    draw_burrow_marks(lens, scene);
    Rect view = lens_view(lens);
    if (fminf(view.w, view.h) >= 2 * ENOUGH) {
        return;
    }
    EdgeMarks prey = {.head = from_camera(lens, scene->camera)}, dangers = prey;
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        const SceneCreature *creature = &scene->creatures[i];
        EdgeMark mark = {from_camera(lens, creature->position), .creature = creature};
        if (!species_of(creature->kind)->is_prey) {
            consider(&dangers, lens, mark, HUNTER_REACH);
        } else if (!species_is_toxic(creature->kind)) {
            consider(&prey, lens, mark, PREY_REACH);
        }
    }
    find_rivals(&dangers, lens, scene);
    find_obstacles(&dangers, lens, scene);
    for (int i = prey.count; i-- > 0;) {
        draw_mark(lens, scene, &prey.items[i], COLOR_GOOD);
    }
    for (int i = dangers.count; i-- > 0;) {
        draw_mark(lens, scene, &dangers.items[i], COLOR_DANGER);
    }
}
