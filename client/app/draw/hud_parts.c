#include "client/app/draw/hud_parts.h"

#include "client/app/draw/portraits.h"

void hud_draw_plate(Canvas *canvas, Rect rect) {
    draw_rounded(canvas, rect, 14, color_fade(COLOR_NIGHT, 0.72F));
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
