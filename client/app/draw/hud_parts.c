#include "client/app/draw/hud_parts.h"

#include "client/app/draw/field.h"
#include "client/app/draw/portraits.h"
#include "client/app/draw/props.h"
#include "sim/species.h"

void hud_draw_plate(Canvas *canvas, Rect rect) {
    /* It fades much faster than what is written on it. */
    float opacity = canvas_set_opacity(canvas, 1);
    canvas_set_opacity(canvas, opacity);
    draw_rounded(canvas, rect, 14, color_fade(COLOR_NIGHT, 0.72F * powf(opacity, 4)));
}

void hud_draw_meter(Canvas *canvas, Rect track, float share, Color color) {
    draw_rounded(canvas, track, track.h, color_fade(RGB(0x050A07), 0.6F));
    if (share <= 0) {
        return;
    }
    Rect fill = rect_inset(track, 2);
    fill.w = mix_float(fill.h, fill.w, unit_clamp(share));
    draw_rounded(canvas, fill, fill.h, color);
    Rect gloss = {fill.x + 4, fill.y + 2, fill.w - 8, fill.h * 0.28F};
    draw_rounded(canvas, gloss, gloss.h, color_fade(COLOR_WHITE, 0.3F));
}

void hud_draw_player(Canvas *canvas, Point at, TextStyle style, const PlayerInfo *player) {
    float swatch = style.size * 0.85F;
    float sign = player->is_bot ? style.size : 0;
    draw_skin_swatch(canvas, (Point){at.x + 1.2F * swatch, at.y}, swatch, player->skin);
    at.x += 2.9F * swatch;
    style.max_width -= 2.9F * swatch + 1.3F * sign;
    style.quoted = true;
    at.x += draw_text(canvas, at, style, player->name);
    if (player->is_bot) {
        draw_sprite(canvas, SPRITE_BOT, (Point){at.x + 0.8F * sign, at.y}, 0.9F * sign, 0,
                    color_fade(COLOR_MUTED, 0.7F));
    }
}

float hud_pulse(const HudFrame *frame, float per_second) {
    return frame->options->reduced_motion ? 0.5F : pulse(frame->scene->seconds, per_second);
}

/* How far outside a part of the canvas the nearest image of something round is. */
static float gap_to(const Lens *lens, Rect part, Point position, float radius) {
    Images images = lens_images(lens, position, radius);
    float gap = INFINITY;
    for (int i = 0; i < images.count; i++) {
        Point at = images.at[i];
        Point nearest = {clamp_float(at.x, part.x, rect_right(part)),
                         clamp_float(at.y, part.y, rect_bottom(part))};
        gap = fminf(gap, point_norm(point_minus(at, nearest)) - radius * lens->scale);
    }
    return gap;
}

static float gap_to_danger(const HudFrame *frame, Rect part) {
    enum { BODY_STEP = 4 };
    const Scene *scene = frame->scene;
    Lens lens = field_lens(frame->canvas, scene,
                           (FieldOptions){.reduced_motion = frame->options->reduced_motion});
    float gap = INFINITY;
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        if (prop_is_obstacle(&scene->props[i])) {
            gap = fminf(gap, gap_to(&lens, part, scene->props[i].position, scene->props[i].radius));
        }
    }
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        if (!species_of(scene->creatures[i].kind)->is_prey) {
            gap = fminf(gap, gap_to(&lens, part, scene->creatures[i].position, 30));
        }
    }
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        for (uint32_t j = 0; snake != scene->own && j < snake->point_count && gap > 0;
             j += BODY_STEP) {
            gap = fminf(gap, gap_to(&lens, part, snake->points[j], 24));
        }
    }
    return gap;
}

float hud_clearness(const HudFrame *frame, Rect part) {
    const float reach = 36;
    return frame->scene->own ? unit_clamp(gap_to_danger(frame, part) / reach) : 1;
}

float hud_give_way(const HudFrame *frame, Rect part) {
    const float faintest = 0.8F;
    return canvas_set_opacity(frame->canvas, mix_float(faintest, 1, hud_clearness(frame, part)));
}
