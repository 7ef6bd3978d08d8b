#include "client/app/draw/hud.h"

#include <stdio.h>

#include "client/app/draw/emotes.h"
#include "client/app/draw/hunger.h"
#include "client/app/draw/mesh.h"

/* Whoever is out for good sees the card for two replays, and then the rest of the round. */
static const float DEATH_CARD_SECONDS = 8.4F;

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
    Point center = {rect_center(frame->layout.area).x, top + 16};
    Rect plate = rect_around(center, text_width(frame->canvas, style, text) + 54, 32);
    hud_draw_plate(frame->canvas, plate);
    draw_sprite(frame->canvas, SPRITE_SIGNAL, (Point){plate.x + 21, center.y}, 18, 0,
                color_fade(style.color, 0.45F + 0.55F * hud_pulse(frame, 1)));
    draw_text(frame->canvas, (Point){plate.x + 39, center.y}, style, text);
    return top + plate.h + 6;
}

static const char *reason_for_watching(const Scene *scene) {
    if (scene->awaits_seat) {
        return "You play once there is a seat for you. ";
    }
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
    style.max_width = (frame->layout.compact ? frame->layout.status : frame->layout.area).w - 36;
    float middle = rect_center(frame->layout.area).x;
    style.size = frame->layout.compact ? TEXT_SMALL : style.size;
    float height = text_paragraph_height(frame->canvas, style, title);
    float width = text_width(frame->canvas, style, title);
    hud_draw_plate(frame->canvas, (Rect){middle - width / 2 - 18, top, width + 36, height + 12});
    draw_paragraph(frame->canvas, (Point){middle, top + 6}, style, title);
}

static bool shows_death_card(const Scene *scene) {
    const SceneDeath *death = &scene->death;
    return death->cause != DEATH_NONE &&
           (death->respawn_seconds > 0 || death->seconds_ago < DEATH_CARD_SECONDS);
}

/* Returns the room for the feed's latest lines. On a phone, a card leaves none. */
static Rect draw_play(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    const HudLayout *layout = &frame->layout;
    if (hunger_reserve(scene) < RESERVE_CRITICAL) {
        draw_starvation(frame);
    }
    emotes_draw(frame);
    status_draw(frame);
    float top = draw_link_sign(frame, layout->middle.y - 4);
    scoreboard_draw(frame);
    if (layout->minimap.y > rect_bottom(layout->scoreboard)) {
        minimap_draw(frame);
    }
    if (shows_death_card(scene)) {
        death_card_draw(frame, layout->middle);
        return layout->compact ? (Rect){0} : layout->feed;
    }
    banner_draw(frame);
    if (!scene->own && (scene->spectating || scene->death.cause != DEATH_NONE || scene->watched)) {
        draw_spectator_banner(frame, top);
    }
    return layout->feed;
}

/* Nothing is scored, so the top says only what the room waits for. */
static Rect draw_warm_up(const HudFrame *frame) {
    const SceneLobby *lobby = frame->scene->lobby;
    Rect plate = frame->layout.status;
    Point at = rect_center(plate);
    char words[64] = "Get ready";
    if (lobby->phase == LOBBY_WAITING && lobby->waits_for_operator) {
        SDL_strlcpy(words, "Waiting for the operator", sizeof words);
    } else if (lobby->phase == LOBBY_WAITING) {
        snprintf(words, sizeof words, "%u of %u ready", lobby->ready, lobby->players);
    }
    emotes_draw(frame);
    hud_draw_plate(frame->canvas, plate);
    draw_text(frame->canvas, (Point){at.x, plate.y + 13}, hud_text(11, COLOR_MUTED, ALIGN_CENTER),
              "WARM-UP: NOTHING CAN HURT YOU");
    draw_text(frame->canvas, (Point){at.x, plate.y + 35}, hud_text(22, COLOR_TEXT, ALIGN_CENTER),
              words);
    draw_link_sign(frame, frame->layout.middle.y - 4);
    return frame->layout.feed;
}

/* Takes the death card's part off the room: beside the results, above them, or nothing if
   that would cost them their awards. */
static Rect take_room_for_death(Rect *room) {
    const float gap = 16;
    Rect card = {0};
    if (room->w >= (room->h >= 560 ? 780 : 1220)) {
        float both = fminf(room->w, DEATH_CARD_WIDTH + gap + RESULTS_WIDTH);
        card = (Rect){rect_center(*room).x - both / 2, room->y, 0, room->h};
        card.w = fminf(DEATH_CARD_WIDTH, both * 0.42F);
        *room = (Rect){rect_right(card) + gap, room->y, both - card.w - gap, room->h};
    } else if (room->h >= 640) {
        float results = fmaxf(room->h * 0.62F, room->h - DEATH_CARD_HEIGHT - gap);
        float height = fminf(DEATH_CARD_HEIGHT, room->h - results - gap);
        card =
            (Rect){room->x, rect_center(*room).y - (height + gap + results) / 2, room->w, height};
        *room = (Rect){room->x, rect_bottom(card) + gap, room->w, results};
    }
    return card;
}

/* Where a death has ended the player's run, its card stands with the results. Those of somebody
   who played alone tell of the death themselves. */
static Rect draw_round_over(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    const HudLayout *layout = &frame->layout;
    Rect room = layout->middle;
    Rect feed = layout->feed;
    if (layout->compact && room.h >= 700) {
        room.h -= feed.h;
    } else if (layout->compact) {
        float left = rect_right(layout->buttons) + 10;
        feed = (Rect){left, layout->area.y, rect_right(layout->area) - left, layout->buttons.h};
    }
    draw_rect(frame->canvas, frame->bounds, color_fade(COLOR_NIGHT, 0.4F));
    draw_link_sign(frame, layout->narrow ? layout->bar.y - 38 : layout->area.y);
    if (scene->death.cause != DEATH_NONE && !rules_mode(scene->rules)->respawns &&
        scene->results.top_count > 1) {
        Rect card = take_room_for_death(&room);
        if (rect_has_area(card)) {
            death_card_draw(frame, card);
        }
    }
    results_draw(frame, room);
    return feed;
}

void hud_draw(const Hud *hud, Canvas *canvas, const Scene *scene, const HudOptions *options) {
    HudFrame frame = {canvas, scene, options, canvas_bounds(canvas),
                      hud_layout(canvas, scene, options->in_replay)};
    Rect feed = scene->results.top_count > 0 ? draw_round_over(&frame)
                : scene_is_warm_up(scene)    ? draw_warm_up(&frame)
                                             : draw_play(&frame);
    if (options->show_log) {
        feed_draw_log(&frame);
    } else if (rect_has_area(feed) && !(options->show_stats && frame.layout.compact)) {
        feed_draw_latest(&frame, feed);
    }
    if (options->show_stats) {
        stats_draw(hud, &frame);
    }
}
