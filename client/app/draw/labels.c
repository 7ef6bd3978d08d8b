#include "client/app/draw/labels.h"

#include "client/app/draw/hunger.h"
#include "client/app/draw/props.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"

enum { EPITAPHS_MAX = 6 };

static const float EPITAPH_DISTANCE = 230;
static const float EPITAPH_FRESH_SECONDS = 5;

static bool leads(const Scene *scene, const PlayerInfo *player) {
    return scene->top_count > 1 && scene->top[0].score > 0 &&
           scene->top[0].player->id == player->id;
}

/* The player's own snake is named only while it is new, so that it is found at once. */
static void draw_name(const Lens *lens, const Scene *scene, const SceneSnake *snake, Point head) {
    TextStyle style = {.size = 14,
                       .color = snake->is_own ? COLOR_ACCENT : COLOR_TEXT,
                       .align = ALIGN_CENTER,
                       .bold = true,
                       .outlined = true,
                       .max_width = 170};
    Point at = {head.x, head.y - 12 - (snake->shielded ? 26 : 19) * lens->scale};
    if (!snake->is_own || snake->shielded) {
        draw_text(lens->canvas, at, style, snake->is_own ? "You" : snake->player->name);
        at.y -= 18;
    }
    if (leads(scene, snake->player)) {
        draw_sprite(lens->canvas, SPRITE_CROWN, at, 20, 0, COLOR_WHITE);
    }
}

/* A hunter's eyes are on the head, not on the bar. */
static void draw_hunger_ring(const Lens *lens, float reserve, Point head) {
    float radius = 29 * lens->scale;
    float shown = unit_clamp((RESERVE_LOW - reserve) / 0.06F);
    Color color = reserve < RESERVE_CRITICAL ? COLOR_DANGER : COLOR_WARNING;
    draw_arc(lens->canvas, head, radius, 7 * lens->scale, 0, FULL_TURN,
             color_fade(COLOR_NIGHT, 0.45F * shown));
    draw_arc(lens->canvas, head, radius, 4.5F * lens->scale, -FULL_TURN / 4,
             FULL_TURN * unit_clamp(reserve), color_fade(color, shown));
}

/* A field fills up with headstones, so only the fresh and the near ones are read out. */
static void draw_epitaphs(const Lens *lens, const Scene *scene) {
    Point reader = scene->own ? scene->own->points[0] : scene->camera;
    int drawn = 0;
    for (uint32_t i = 0; i < scene->prop_count && drawn < EPITAPHS_MAX; i++) {
        const SceneProp *prop = &scene->props[i];
        float distance = point_norm(point_minus(prop->position, reader));
        float opacity = fmaxf((EPITAPH_DISTANCE - distance) / 60,
                              EPITAPH_FRESH_SECONDS - prop->seconds_in_state);
        if (prop->kind != PROP_HEADSTONE || opacity <= 0) {
            continue;
        }
        Images images = lens_images(lens, prop->position, 60);
        for (int image = 0; image < images.count; image++, drawn++) {
            prop_draw_epitaph(lens, prop, images.at[image], unit_clamp(opacity));
        }
    }
}

void labels_draw(const Lens *lens, const Scene *scene) {
    draw_epitaphs(lens, scene);
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        Images heads = lens_images(lens, snake->points[0], 60);
        for (int image = 0; image < heads.count; image++) {
            if (snake == scene->own && hunger_reserve(scene) < RESERVE_LOW) {
                draw_hunger_ring(lens, hunger_reserve(scene), heads.at[image]);
            }
            draw_name(lens, scene, snake, heads.at[image]);
        }
    }
}
