#include "client/app/draw/hud.h"

#include <stdio.h>

#include "client/app/draw/hud_parts.h"
#include "client/app/draw/hunger.h"
#include "client/app/draw/mesh.h"

/* Whoever is out for good sees the card for two replays, and then the rest of the round. */
static const float DEATH_CARD_SECONDS = 8.4F;
static const float WAVE_BANNER_SECONDS = 2.6F;

/* Red creeps in from the edges. Only that rim is drawn, not the whole screen. */
static void draw_starvation(const HudFrame *frame) {
    float urgency = unit_clamp(3 * (1 - hunger_reserve(frame->scene) / RESERVE_CRITICAL));
    Color edge = color_fade(RGB(0xC81E14), urgency * (0.3F + 0.2F * hud_pulse(frame, 1.25F)));
    Rect outer = frame->bounds;
    const Point corners[4] = {{0, 0}, {outer.w, 0}, {outer.w, outer.h}, {0, outer.h}};
    for (int i = 0; i < 4; i++) {
        Point from = corners[i];
        Point to = corners[(i + 1) % 4];
        const MeshCorner side[4] = {
            {from, edge},
            {to, edge},
            {point_mix(to, rect_center(outer), 0.25F), color_fade(edge, 0)},
            {point_mix(from, rect_center(outer), 0.25F), color_fade(edge, 0)}};
        canvas_quad(frame->canvas, canvas_white(frame->canvas), side);
    }
}

/* Returns the top for whatever comes below it. */
static float draw_link_sign(const HudFrame *frame, float top) {
    LinkQuality quality = frame->scene->link.quality;
    if (quality == LINK_GOOD || frame->options->in_replay) {
        return top;
    }
    const char *text = quality == LINK_WEAK ? "Weak connection" : "Reconnecting…";
    TextStyle style = hud_text(16, quality == LINK_WEAK ? COLOR_WARNING : COLOR_DANGER, ALIGN_LEFT);
    Point center = {frame->bounds.w / 2, top + 16};
    Rect plate = rect_around(center, text_width(frame->canvas, style, text) + 54, 32);
    hud_draw_plate(frame->canvas, plate);
    draw_sprite(frame->canvas, SPRITE_SIGNAL, (Point){plate.x + 21, center.y}, 18, 0,
                color_fade(style.color, 0.45F + 0.55F * hud_pulse(frame, 1)));
    draw_text(frame->canvas, (Point){plate.x + 39, center.y}, style, text);
    return top + plate.h + 6;
}

static const char *reason_for_watching(const Scene *scene) {
    if (scene->spectating || rules_mode(scene->rules)->respawns) {
        return scene->idled_out ? "You were idle. " : "";
    }
    return scene->round.wave > 0 ? "You play again in the next wave. "
                                 : "Out until the next round. ";
}

static void draw_spectator_banner(const HudFrame *frame, float top) {
    const Scene *scene = frame->scene;
    const char *why = reason_for_watching(scene);
    char title[NAME_SIZE + 64];
    snprintf(title, sizeof title, "%sWatching %s", why,
             scene->watched && scene->watched->name[0] ? scene->watched->name : "the meadow");
    TextStyle style = hud_text(TEXT_BODY, COLOR_TEXT, ALIGN_CENTER);
    float width = text_width(frame->canvas, style, title);
    float middle = frame->bounds.w / 2;
    hud_draw_plate(frame->canvas, (Rect){middle - width / 2 - 18, top, width + 36, 38});
    draw_text(frame->canvas, (Point){middle, top + 19}, style, title);
}

/* It goes by the feed, so that it follows a pause and a replay's seeking. */
static void draw_wave_banner(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    const FeedLine *begun = NULL;
    for (uint32_t i = 0; i < scene->feed_count; i++) {
        begun = scene->feed[i].type == FEED_WAVE ? &scene->feed[i] : begun;
    }
    if (!begun || begun->seconds_ago >= WAVE_BANNER_SECONDS) {
        return;
    }
    float shown = fminf(4 * begun->seconds_ago, 2 * (WAVE_BANNER_SECONDS - begun->seconds_ago));
    Point at = {frame->bounds.w / 2, frame->bounds.h * 0.27F};
    TextStyle style = hud_text(54, color_fade(COLOR_ACCENT, shown), ALIGN_CENTER);
    style.outlined = true;
    draw_textf(frame->canvas, at, style, "Wave %u", begun->wave);
    style.size = 22;
    style.color = color_fade(COLOR_TEXT, shown);
    draw_textf(frame->canvas, (Point){at.x, at.y + 48}, style, "%s Catch %u mice.",
               scene->round.night ? "Night falls." : "A new day.", scene->round.quota);
}

static void draw_play(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    const SceneDeath *death = &scene->death;
    if (hunger_reserve(scene) < RESERVE_CRITICAL) {
        draw_starvation(frame);
    }
    float top = draw_link_sign(frame, status_draw(frame) + 6);
    scoreboard_draw(frame);
    minimap_draw(frame);
    draw_wave_banner(frame);
    bool is_dead = death->cause != DEATH_NONE;
    if (is_dead && (death->respawn_seconds > 0 || death->seconds_ago < DEATH_CARD_SECONDS)) {
        death_card_draw(frame, rect_center(frame->bounds));
    } else if (!scene->own && (scene->spectating || is_dead || scene->watched)) {
        draw_spectator_banner(frame, top);
    }
}

/* Where a death has ended the player's run, its card stands beside the results. */
static void draw_round_over(const HudFrame *frame) {
    const float gap = 20;
    const Scene *scene = frame->scene;
    Point center = rect_center(frame->bounds);
    draw_rect(frame->canvas, frame->bounds, color_fade(COLOR_NIGHT, 0.4F));
    draw_link_sign(frame, HUD_MARGIN);
    if (scene->death.cause != DEATH_NONE && !rules_mode(scene->rules)->respawns) {
        death_card_draw(frame, (Point){center.x - (RESULTS_WIDTH + gap) / 2, center.y});
        center.x += (DEATH_CARD_WIDTH + gap) / 2;
    }
    results_draw(frame, center);
}

void hud_draw(const Hud *hud, Canvas *canvas, const Scene *scene, const HudOptions *options) {
    HudFrame frame = {canvas, scene, options, canvas_bounds(canvas)};
    if (scene->results.top_count > 0) {
        draw_round_over(&frame);
    } else {
        draw_play(&frame);
    }
    if (options->show_log) {
        feed_draw_log(&frame);
    } else {
        feed_draw_latest(&frame);
    }
    if (options->show_stats) {
        stats_draw(hud, &frame);
    }
}
