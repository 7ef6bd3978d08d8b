/* Large words over the field: the latest of a wave's start, the finale's, and a kill. */
#include <stdio.h>

#include "client/app/draw/hud_parts.h"

static const float BANNER_SECONDS = 2.6F;

typedef struct Banner {
    float seconds_ago;
    char title[32], line[NAME_SIZE + 64];
    bool has_skulls;
} Banner;

static Banner wave_banner(const Scene *scene) {
    Banner banner = {.seconds_ago = INFINITY};
    for (uint32_t i = 0; i < scene->feed_count; i++) {
        if (scene->feed[i].type == FEED_WAVE) {
            banner.seconds_ago = scene->feed[i].seconds_ago;
            snprintf(banner.title, sizeof banner.title, "Wave %u", scene->feed[i].wave);
            snprintf(banner.line, sizeof banner.line, "%s Catch %u mice.",
                     scene->round.night ? "Night falls." : "A new day.", scene->round.quota);
        }
    }
    return banner;
}

static Banner finale_banner(const Scene *scene) {
    if (!scene->finale) {
        return (Banner){.seconds_ago = INFINITY};
    }
    float left = ticks_to_seconds((float)(scene->round.limit_ticks - scene->round.elapsed_ticks));
    float length = fixed_to_float(scene->rules->finale_seconds);
    Banner banner = {length - left, .title = "Finale!"};
    snprintf(banner.line, sizeof banner.line, "%.0f seconds left%s", (double)length,
             scene->rules->nest_mice > 0 ? ", and more nests" : "");
    return banner;
}

static Banner kill_banner(const Scene *scene) {
    const SceneKill *kill = &scene->kill;
    if (kill->victim.id == 0 || rules_mode(scene->rules)->is_team) {
        return (Banner){.seconds_ago = INFINITY};
    }
    Banner banner = {kill->seconds_ago, "Takedown!", .has_skulls = true};
    if (kill->bounty > 0) {
        snprintf(banner.title, sizeof banner.title, "Bounty +%u", kill->bounty);
    }
    snprintf(banner.line, sizeof banner.line, QUOTED " ran into you",
             kill->victim.name[0] ? kill->victim.name : "A rival");
    return banner;
}

static Banner later_of(Banner a, Banner b) {
    return a.seconds_ago < b.seconds_ago ? a : b;
}

/* Each goes by the scene's own times, so that it follows a pause and a replay's seeking. */
static Banner latest_banner(const Scene *scene) {
    return later_of(wave_banner(scene), later_of(finale_banner(scene), kill_banner(scene)));
}

bool banner_is_showing(const Scene *scene) {
    return latest_banner(scene).seconds_ago < BANNER_SECONDS;
}

void banner_draw(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    Canvas *canvas = frame->canvas;
    Banner banner = latest_banner(scene);
    if (banner.seconds_ago >= BANNER_SECONDS) {
        return;
    }
    float shown =
        unit_clamp(fminf(6 * banner.seconds_ago, 2 * (BANNER_SECONDS - banner.seconds_ago)));
    float opacity = canvas_set_opacity(canvas, shown);
    Point at = hud_banner_point(&frame->layout);
    at.y -= frame->options->reduced_motion ? 0 : 14 * (1 - ease_out(banner.seconds_ago / 0.3F));
    TextStyle style = hud_text(banner.has_skulls ? TEXT_TITLE : 54, COLOR_ACCENT, ALIGN_CENTER);
    style.outlined = true;
    style.max_width = frame->layout.area.w - 90;
    float width = draw_text(canvas, at, style, banner.title);
    for (int side = -1; banner.has_skulls && side <= 1; side += 2) {
        Point place = {at.x + (float)side * (width / 2 + 24), at.y};
        draw_circle(canvas, place, 19, color_fade(COLOR_NIGHT, 0.85F));
        draw_sprite(canvas, SPRITE_SKULL, place, 27, 0.2F * (float)side, COLOR_TEXT);
    }
    at.y += style.size / 2 + 21;
    style.size = 22;
    style.color = COLOR_TEXT;
    style.max_width = frame->layout.area.w;
    draw_text(canvas, at, style, banner.line);
    canvas_set_opacity(canvas, opacity);
}
