#include "client/app/draw/portraits.h"

#include "base/check.h"
#include "client/app/draw/creatures.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/snakes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"

enum { WRIGGLE_POINTS = 64 };

/* A snake that swims on the spot, facing right, around the world's origin. In world units. */
typedef struct Wriggle {
    uint32_t skin;
    float span, amplitude, wavelength;
} Wriggle;

static Lens portrait_lens(Canvas *canvas, Point center, float scale, double seconds) {
    Rect bounds = canvas_bounds(canvas);
    return (Lens){.canvas = canvas,
                  .frame = rect_around(center, 2 * bounds.w, 2 * bounds.h),
                  .scale = scale,
                  .seconds = seconds};
}

static void draw_wriggle(const Lens *lens, Wriggle wriggle) {
    Point points[WRIGGLE_POINTS];
    float phase = (float)fmod(lens->seconds * 0.5, 1) * FULL_TURN;
    float length = 0;
    for (int i = 0; i < WRIGGLE_POINTS; i++) {
        float behind = wriggle.span * (float)i / (WRIGGLE_POINTS - 1);
        float swing = wriggle.amplitude * (0.3F + 0.7F * unit_clamp(behind / 60));
        points[i] = (Point){wriggle.span / 2 - behind,
                            swing * sinf(phase - behind / wriggle.wavelength * FULL_TURN)};
        length += i > 0 ? point_norm(point_minus(points[i], points[i - 1])) : 0;
    }
    PlayerInfo player = {.skin = (uint8_t)wriggle.skin};
    Point forward = point_minus(points[0], points[2]);
    SceneSnake snake = {.id = wriggle.skin + 1,
                        .player = &player,
                        .heading = atan2f(forward.y, forward.x),
                        .points = points,
                        .point_count = WRIGGLE_POINTS,
                        .body_length = length,
                        .seconds_since_meal = INFINITY};
    SnakeDetail detail = {.step = 4, .halved = true, .casts_shadow = true, .girth = 1};
    snake_draw_shadow(lens, &snake, detail);
    snake_draw_body(lens, &snake, detail);
    snake_draw_head(lens, &snake, detail);
}

void draw_skin_preview(Canvas *canvas, Rect box, uint32_t skin, double seconds) {
    float scale = fminf(box.h / 46, box.w / 130);
    Point center = {rect_center(box).x - 10 * scale, rect_center(box).y};
    Lens lens = portrait_lens(canvas, center, scale, seconds);
    draw_wriggle(&lens, (Wriggle){skin, box.w / scale - 36, 8, 100});
}

void draw_skin_swatch(Canvas *canvas, Point center, float height, uint32_t skin) {
    float scale = height / (2.6F * SKIN_RADIUS);
    Point head = {center.x + 17 * scale, center.y};
    Region strip = skin_region(canvas, skin, scale, 0);
    Rect body = {head.x - SKIN_PERIOD * scale, head.y - SKIN_REACH * scale, SKIN_PERIOD * scale,
                 2 * SKIN_REACH * scale};
    canvas_blit(canvas, region_part(strip, 1, 0, 0, 1), body, COLOR_WHITE);
    draw_sprite(canvas, SPRITE_HEAD, head, 46 * scale, 0, skin_ground_color(skin));
    for (int side = -1; side <= 1; side += 2) {
        Point eye = {head.x + 2.5F * scale, head.y + 7 * scale * (float)side};
        draw_circle(canvas, eye, 5.5F * scale, COLOR_WHITE);
        draw_circle(canvas, (Point){eye.x + scale, eye.y}, 3 * scale, COLOR_NIGHT);
    }
}

/* Layers of the same word make a thick, raised lettering with a lit top edge. */
static void draw_lettering(Canvas *canvas, Point at, float size) {
    static const struct {
        float drop;
        Color color;
        bool outlined;
    } LAYERS[] = {{0.075F, RGB_PARTS(0x20332A), true},   {0, RGB_PARTS(0x20332A), true},
                  {0.055F, RGB_PARTS(0xB9641A), false},  {0.028F, RGB_PARTS(0xB9641A), false},
                  {-0.012F, RGB_PARTS(0xFFF6DF), false}, {0.006F, RGB_PARTS(0xFFC94A), false}};
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++) {
        TextStyle style = {size, LAYERS[i].color, ALIGN_CENTER, .bold = true,
                           .outlined = LAYERS[i].outlined};
        draw_text(canvas, (Point){at.x, at.y + LAYERS[i].drop * size}, style, "Ratsnake");
    }
}

void draw_logo(Canvas *canvas, Point center, float width, double seconds) {
    draw_lettering(canvas, (Point){center.x, center.y - width * 0.08F}, width * 0.21F);
    float scale = width / 350;
    Point lane = {center.x - width * 0.11F, center.y + width * 0.105F};
    Lens lens = portrait_lens(canvas, lane, scale, seconds);
    draw_wriggle(&lens, (Wriggle){0, 240, 7, 105});
    SceneCreature mouse = {.state = CREATURE_WALK,
                           .speed = 90,
                           .travelled = (float)fmod(seconds * 66, 2200),
                           .swiftness = 2,
                           .presence = 1};
    creature_draw(&lens, &mouse, (Point){center.x + width * 0.43F, lane.y}, true);
}

void draw_creature_portrait(Canvas *canvas, CreatureKind kind, Point center, float size) {
    draw_prey_portrait(canvas, kind, 0.9F, center, size);
}

void draw_prey_portrait(Canvas *canvas, CreatureKind kind, float swiftness, Point center,
                        float size) {
    Lens lens = portrait_lens(canvas, center, size / creature_size(kind), 0);
    SceneCreature creature = {.kind = kind,
                              .state = CREATURE_WALK,
                              .heading = 0.5F,
                              .swiftness = swiftness,
                              .presence = 1};
    creature_draw(&lens, &creature, center, false);
}
