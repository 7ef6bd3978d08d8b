#include "client/app/draw/hud_parts.h"
#include "client/app/draw/hunger.h"
#include "client/app/draw/portraits.h"

enum { HURRY_SECONDS = 10, HEARTS_MAX = 5 };

static const float SIDE_WIDTH = 104, NARROW_SIDE_WIDTH = 88;
static const float COMBO_WIDTH = 84;

static void draw_caption(Canvas *canvas, Rect plate, float x, const char *caption) {
    draw_text(canvas, (Point){x, plate.y + 13}, hud_text(11, COLOR_MUTED, ALIGN_CENTER), caption);
}

static void draw_clock(const HudFrame *frame, Rect plate, float x) {
    const ViewRound *round = &frame->scene->round;
    bool counts_down = round->limit_ticks > 0;
    uint32_t left = round->limit_ticks - SDL_min(round->elapsed_ticks, round->limit_ticks);
    uint32_t ticks = counts_down ? left + TICKS_PER_SECOND - 1 : round->elapsed_ticks;
    uint32_t seconds = ticks / TICKS_PER_SECOND;
    Color color = COLOR_TEXT;
    if (counts_down && seconds <= HURRY_SECONDS) {
        color = color_mix(COLOR_DANGER, COLOR_ACCENT, hud_pulse(frame, 1));
    }
    if (frame->scene->finale) {
        draw_text(frame->canvas, (Point){x, plate.y + 13}, hud_text(11, COLOR_NEST, ALIGN_CENTER),
                  "FINALE");
    } else {
        draw_caption(frame->canvas, plate, x, counts_down ? "TIME LEFT" : "TIME");
    }

    /* Each side hangs from the colon, so that the digits' widths do not jog the whole. */
    float y = plate.y + 34;
    float colon = x - (seconds < 600 ? 6 : 0);
    draw_textf(frame->canvas, (Point){colon + 3, y}, hud_text(24, color, ALIGN_RIGHT),
               "%u:", seconds / 60);
    draw_textf(frame->canvas, (Point){colon + 3, y}, hud_text(24, color, ALIGN_LEFT), "%02u",
               seconds % 60);
}

static void draw_food(const HudFrame *frame, Rect room) {
    const Scene *scene = frame->scene;
    float hunger = scene->own ? scene->hunger : 0;
    Color color = COLOR_GOOD;
    Color caption_color = COLOR_MUTED;
    const char *caption = "FOOD";
    if (hunger_reserve(scene) < RESERVE_LOW) {
        bool critical = hunger_reserve(scene) < RESERVE_CRITICAL;
        caption_color = critical ? COLOR_DANGER : COLOR_WARNING;
        color = color_mix(caption_color, COLOR_WHITE, 0.4F * hud_pulse(frame, critical ? 2.5F : 1));
        caption = frame->layout.compact
                      ? (critical ? "STARVING!" : "HUNGRY!")
                      : (critical ? "STARVING! EAT NOW" : "HUNGRY! CATCH A MOUSE");
    }
    Rect track = {room.x + 30, room.y + 24, room.w - 30, 20};
    draw_creature_portrait(frame->canvas, CREATURE_MOUSE, (Point){track.x - 18, track.y + 10}, 30);
    hud_draw_meter(frame->canvas, track, hunger, color);
    draw_text(
        frame->canvas,
        (Point){frame->layout.compact && hunger_reserve(scene) < RESERVE_LOW ? room.x : track.x + 4,
                room.y + 13},
        hud_text(11, caption_color, ALIGN_LEFT), caption);
    if (scene->own) {
        Point right = {rect_right(track) - 4, room.y + 13};
        right.x -= 5 + draw_textf(frame->canvas, right, hud_text(14, COLOR_TEXT, ALIGN_RIGHT),
                                  "%.0f", (double)scene->own->length);
        draw_text(frame->canvas, right, hud_text(11, COLOR_MUTED, ALIGN_RIGHT), "LENGTH");
    }
}

static void draw_lives(Canvas *canvas, Point right, uint32_t lives, uint32_t hearts_max) {
    uint32_t hearts = lives;
    if (lives > hearts_max || lives == 0) {
        right.x -=
            4 + draw_textf(canvas, right, hud_text(17, COLOR_TEXT, ALIGN_RIGHT), "%u", lives);
        hearts = 1;
    }
    for (uint32_t i = 0; i < hearts; i++) {
        draw_sprite(canvas, SPRITE_HEART, (Point){right.x - 10 - 20 * (float)i, right.y}, 22, 0,
                    lives > 0 ? COLOR_WHITE : RGB(0x707070));
    }
}

static void draw_combo(const HudFrame *frame, Rect beside) {
    Rect plate = {rect_right(beside) + 6, beside.y, COMBO_WIDTH, beside.h};
    float y = rect_center(plate).y;
    hud_draw_plate(frame->canvas, plate);
    draw_outline(frame->canvas, plate, 14, 2,
                 color_fade(COLOR_GOOD, 0.5F + 0.5F * hud_pulse(frame, 1.5F)));
    draw_sprite(frame->canvas, SPRITE_JELLY, (Point){plate.x + 22, y}, 26, 0, COLOR_WHITE);
    draw_textf(frame->canvas, (Point){plate.x + 40, y}, hud_text(22, COLOR_GOOD, ALIGN_LEFT), "×%u",
               frame->scene->round.combo);
}

static void draw_wave(const HudFrame *frame, Rect plate) {
    Canvas *canvas = frame->canvas;
    const ViewRound *round = &frame->scene->round;
    float y = rect_center(plate).y;
    bool compact = frame->layout.compact;
    plate.w -= compact && round->combo > 1 ? COMBO_WIDTH + 6 : 0;
    hud_draw_plate(canvas, plate);
    draw_sprite(canvas, round->night ? SPRITE_MOON : SPRITE_SUN, (Point){plate.x + 24, y}, 24, 0,
                COLOR_WHITE);
    draw_textf(canvas, (Point){plate.x + 43, y}, hud_text(18, COLOR_TEXT, ALIGN_LEFT), "Wave %u",
               round->wave);
    Rect track = {plate.x + SIDE_WIDTH + 30, y - 7, compact ? plate.w - 255 : 150, 14};
    if (track.w > 2 * track.h) {
        hud_draw_meter(canvas, track, (float)round->quota_eaten / (float)SDL_max(round->quota, 1),
                       COLOR_ACCENT);
    }
    draw_textf(canvas, (Point){track.x + track.w + 8, y}, hud_text(15, COLOR_TEXT, ALIGN_LEFT),
               "%u/%u%s", round->quota_eaten, round->quota, compact ? "" : " mice");
    draw_lives(canvas, (Point){plate.x + plate.w - 14, y}, round->lives, compact ? 1 : HEARTS_MAX);
    if (round->combo > 1) {
        draw_combo(frame, plate);
    }
}

void status_draw(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    Rect plate = frame->layout.status;
    float middle = rect_center(plate).x;
    if (scene->spectating) {
        plate = rect_around(rect_center(plate), SIDE_WIDTH + 16, plate.h);
    }
    float side = plate.w < 450 ? NARROW_SIDE_WIDTH : SIDE_WIDTH;
    /* A warning of hunger matters more than what lies under it. */
    float opacity = hunger_reserve(scene) < RESERVE_LOW ? canvas_set_opacity(frame->canvas, 1)
                                                        : hud_give_way(frame, plate);
    hud_draw_plate(frame->canvas, plate);
    draw_clock(frame, plate, scene->spectating ? middle : plate.x + side / 2);
    if (!scene->spectating) {
        float x = plate.x + plate.w - side / 2;
        draw_food(frame, (Rect){plate.x + side, plate.y, plate.w - 2 * side, plate.h});
        draw_caption(frame->canvas, plate, x, "SCORE");
        TextStyle style = hud_text(24, COLOR_ACCENT, ALIGN_CENTER);
        style.max_width = side - 8;
        draw_textf(frame->canvas, (Point){x, plate.y + 34}, style, "%u", scene->score);
    }
    if (scene->round.wave > 0) {
        hud_give_way(frame, frame->layout.wave);
        draw_wave(frame, frame->layout.wave);
    }
    canvas_set_opacity(frame->canvas, opacity);
}
