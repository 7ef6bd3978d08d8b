#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/snakes.h"
#include "client/app/draw/sprites.h"

static const float HEAD_SPRITE_SIZE = 46;
static const float FLICK_EVERY_SECONDS = 2.3F;
static const float FLICK_SECONDS = 0.42F;
static const float GULP_SECONDS = 0.25F;

/* A head on the canvas. Its own axes run forward and to its right, in world units. */
typedef struct Head {
    Canvas *canvas;
    Point at;
    float angle, scale;
} Head;

static Point head_point(const Head *head, float forward, float right) {
    return point_plus(head->at,
                      point_turned(point_times((Point){forward, right}, head->scale), head->angle));
}

static void draw_tongue(const Lens *lens, const Head *head, EntityId id) {
    double since = fmod(lens->seconds + FLICK_EVERY_SECONDS * chance(id, 1), FLICK_EVERY_SECONDS);
    if (since >= FLICK_SECONDS || lens->reduced_motion) {
        return;
    }
    float out = sinf((float)since / FLICK_SECONDS * HALF_TURN);
    float waggle = 0.22F * lens_sway(lens, 11, id);
    draw_sprite_stretched(head->canvas, SPRITE_TONGUE,
                          head_point(head, 12 + 8 * out, 8 * waggle * out), 18 * head->scale,
                          (Point){out, 1}, head->angle + waggle, COLOR_WHITE);
}

static void draw_eyes(const Head *head, float gaze) {
    for (int side = -1; side <= 1; side += 2) {
        Point eye = head_point(head, 2.5F, 7.2F * (float)side);
        Point pupil = point_plus(eye, point_polar(-gaze, 1.9F * head->scale));
        Point glint = point_plus(pupil, point_times((Point){-0.9F, -1}, head->scale));
        draw_sprite(head->canvas, SPRITE_EYE, eye, 12.5F * head->scale, 0, COLOR_WHITE);
        draw_circle(head->canvas, pupil, 3 * head->scale, RGB(0x1A1210));
        draw_circle(head->canvas, glint, 0.9F * head->scale, COLOR_WHITE);
    }
}

static void draw_shield(const Head *head) {
    Color color = RGB(0xD8F6FF);
    float radius = 25 * head->scale;
    draw_circle(head->canvas, head->at, radius, color_fade(color, 0.2F));
    draw_outline(head->canvas, rect_around(head->at, 2 * radius, 2 * radius), radius, 2,
                 color_fade(color, 0.85F));
}

static void draw_head(const Lens *lens, const SceneSnake *snake, Point at, float girth) {
    Head head = {lens->canvas, at, -snake->heading, lens->scale * girth};
    float size = HEAD_SPRITE_SIZE * head.scale;
    float gulp = sinf(unit_clamp(snake->seconds_since_meal / GULP_SECONDS) * HALF_TURN);
    Point stretch = {1, lens->reduced_motion ? 1 : 1 + 0.2F * gulp};
    float glare = snake_glare(lens, snake, 0);
    Color ground = color_mix(skin_ground_color(snake->player->skin), COLOR_WHITE, glare);
    Color mark = color_mix(skin_mark_color(snake->player->skin), COLOR_WHITE, glare);

    draw_tongue(lens, &head, snake->id);
    draw_sprite_stretched(head.canvas, SPRITE_HEAD, at, size, stretch, head.angle, ground);
    draw_sprite(head.canvas, SPRITE_HEAD_MARK, at, size, head.angle, mark);
    draw_sprite(head.canvas, SPRITE_HEAD_GLOSS, at, size, head.angle, COLOR_WHITE);
    draw_eyes(&head, snake->gaze);
    if (snake->shielded) {
        draw_shield(&head);
    }
}

void snake_draw_head(const Lens *lens, const SceneSnake *snake, SnakeDetail detail) {
    Images heads = lens_images(lens, snake->points[0], HEAD_SPRITE_SIZE * detail.girth);
    for (int i = 0; i < heads.count; i++) {
        draw_head(lens, snake, heads.at[i], detail.girth);
    }
}
