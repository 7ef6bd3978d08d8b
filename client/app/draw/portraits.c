#include "client/app/draw/portraits.h"

#include "client/app/draw/creatures.h"
#include "client/app/draw/props.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/snakes.h"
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
    SnakeDetail detail = {.step = 2, .casts_shadow = true, .girth = 1};
    snake_draw_shadow(lens, &snake, detail);
    snake_draw(lens, &snake, detail);
}

void draw_skin_preview(Canvas *canvas, Rect box, uint32_t skin, double seconds) {
    float scale = fminf(box.h / 46, box.w / 130);
    Point center = {rect_center(box).x - 10 * scale, rect_center(box).y};
    Lens lens = portrait_lens(canvas, center, scale, seconds);
    draw_wriggle(&lens, (Wriggle){skin, box.w / scale - 36, 8, 100});
}

void draw_skin_swatch(Canvas *canvas, Point center, float height, uint32_t skin) {
    Rect box = rect_around(center, 1.6F * height, height);
    float inside = (1 - (SKIN_RADIUS - 1.5F) / SKIN_REACH) / 2;
    Region strip = skin_region(canvas, skin, height / (2 * SKIN_RADIUS));
    canvas_blit(canvas, region_part(strip, 0.12F, inside, 0.8F, 1 - inside), rect_inset(box, 1),
                COLOR_WHITE);
    draw_outline(canvas, rect_inset(box, -0.5F), 4, 1.5F, COLOR_NIGHT);
}

void draw_logo(Canvas *canvas, Point center, float width, double seconds) {
    TextStyle style = {.size = width * 0.2F,
                       .color = COLOR_TEXT,
                       .align = ALIGN_CENTER,
                       .bold = true,
                       .outlined = true};
    draw_text(canvas, (Point){center.x, center.y - width * 0.07F}, style, "Ratsnake");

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
    Lens lens = portrait_lens(canvas, center, size / creature_size(kind), 0);
    SceneCreature creature = {
        .kind = kind, .state = CREATURE_WALK, .heading = 0.5F, .swiftness = 0.9F, .presence = 1};
    creature_draw(&lens, &creature, center, false);
}

void draw_prop_portrait(Canvas *canvas, PropKind kind, Point center, float size) {
    const float radius = 18;
    Lens lens = portrait_lens(canvas, center, size / (2.3F * radius), 0);
    SceneProp prop = {.id = 2, .kind = kind, .radius = radius, .seconds_in_state = INFINITY};
    prop_draw(&lens, &prop, center, PROP_LAYER_FLAT);
    prop_draw(&lens, &prop, center, PROP_LAYER_TALL);
}
