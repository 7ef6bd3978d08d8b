#include "client/app/draw/field.h"
#include "client/app/draw/hud_parts.h"
#include "client/core/death_replay.h"

static const float WORDS_HEIGHT = 138;
static const float REPLAY_HEIGHT_MIN = 80;
static const float HOLD_SECONDS = 1.2F;
static const float HOLD_SECONDS_MIN = 0.5F;

/* Before a quick respawn the replay hurries through its start and slows for the end. */
float hud_replay_seconds(const Scene *scene) {
    const SceneDeath *death = &scene->death;
    float playing = death->seconds_ago + death->respawn_seconds - HOLD_SECONDS_MIN;
    if (death->respawn_seconds > 0 && playing < DEATH_REPLAY_SECONDS) {
        float left = 1 - unit_clamp(death->seconds_ago / fmaxf(playing, 0.1F));
        return DEATH_REPLAY_SECONDS * left * mix_float(left, 1, 0.3F);
    }
    float played = fmodf(death->seconds_ago, DEATH_REPLAY_SECONDS + HOLD_SECONDS);
    return fmaxf(DEATH_REPLAY_SECONDS - played, 0);
}

static void draw_contact(const HudFrame *frame, Point at, float seconds_before) {
    float arrived = unit_clamp(1 - 3 * seconds_before);
    float radius = 20 + 4 * hud_pulse(frame, 2) * arrived;
    draw_arc(frame->canvas, at, radius, 6, 0, FULL_TURN, color_fade(COLOR_WHITE, 0.8F));
    draw_arc(frame->canvas, at, radius, 3.5F, 0, FULL_TURN, RGB(0xE8301F));
    draw_sprite(frame->canvas, SPRITE_SPARK, at, 26, 0.4F, color_fade(RGB(0xFFF0A8), arrived));
}

static void draw_replay(const HudFrame *frame, const Scene *past, Rect window) {
    Canvas *canvas = frame->canvas;
    const SceneDeath *death = &frame->scene->death;
    Viewport viewport = {window,
                         .scale = viewport_fit((Point){frame->bounds.w, frame->bounds.h}).scale};
    Point head = past->own ? past->own->points[0] : death->contact;
    field_draw_inset(canvas, past, viewport, head,
                     (FieldOptions){.reduced_motion = frame->options->reduced_motion});

    Point offset = point_minus(death->contact, head);
    if (past->wraps) {
        offset = (Point){remainderf(offset.x, past->arena_size.x),
                         remainderf(offset.y, past->arena_size.y)};
    }
    float seconds_before = hud_replay_seconds(frame->scene);
    canvas_push_clip(canvas, window);
    if (death->cause != DEATH_HUNGER) {
        Point shift = point_times((Point){offset.x, -offset.y}, viewport.scale);
        draw_contact(frame, point_plus(rect_center(window), shift), seconds_before);
    }
    canvas_pop_clip(canvas);

    /* A clip is square, so a frame in the card's colour rounds its corners off. */
    draw_outline(canvas, rect_inset(window, -5), 16, 6, COLOR_PANEL);
    Rect track = {window.x + 76, window.y + window.h - 22, window.w - 90, 8};
    TextStyle style = hud_text(12, COLOR_TEXT, ALIGN_LEFT);
    style.outlined = true;
    draw_text(canvas, (Point){window.x + 14, track.y + 4}, style, "REPLAY");
    hud_draw_meter(canvas, track, 1 - seconds_before / DEATH_REPLAY_SECONDS, COLOR_TEXT);
}

static void draw_heading(Canvas *canvas, const Scene *scene, Rect card) {
    const SceneDeath *death = &scene->death;
    Point at = {rect_center(card).x, card.y + 34};
    TextStyle style = hud_text(TEXT_LARGE, COLOR_TEXT, ALIGN_CENTER);
    style.max_width = card.w - 36;
    if (death->cause == DEATH_RIVAL && death->rival.name[0]) {
        draw_textf(canvas, at, style, "You ran into " QUOTED, death->rival.name);
    } else {
        draw_text(canvas, at, style, death_words(death->cause)->title);
    }
    style = hud_text(TEXT_SMALL, COLOR_MUTED, ALIGN_CENTER);
    style.max_width = card.w - 20;
    const char *advice = death_advice(scene->rules, death->cause, death->length);
    float height = text_paragraph_height(canvas, style, advice);
    draw_paragraph(canvas, (Point){at.x, at.y + 33 - height / 2}, style, advice);
}

static void draw_footer(Canvas *canvas, const SceneDeath *death, Rect card) {
    float y = card.y + card.h - 33;
    bool returns = death->respawn_seconds > 0;
    draw_textf(canvas, (Point){returns ? card.x + 22 : rect_center(card).x, y},
               hud_text(17, COLOR_TEXT, returns ? ALIGN_LEFT : ALIGN_CENTER),
               "Length %u  ·  Score %u", death->length, death->score);
    if (returns) {
        draw_textf(canvas, (Point){card.x + card.w - 22, y},
                   hud_text(17, COLOR_ACCENT, ALIGN_RIGHT), "Back in %d",
                   (int)ceilf(death->respawn_seconds));
    }
}

void death_card_draw(const HudFrame *frame, Rect room) {
    Canvas *canvas = frame->canvas;
    const SceneDeath *death = &frame->scene->death;
    const Scene *past = frame->options->death_scene;
    float arrived = ease_out(death->seconds_ago / 0.3F);
    float replay_height = fminf(DEATH_CARD_HEIGHT, room.h) - WORDS_HEIGHT - 14;
    bool replays = past && replay_height >= REPLAY_HEIGHT_MIN;
    Point center = rect_center(room);
    center.y += frame->options->reduced_motion ? 0 : 24 * (1 - arrived);
    Rect card = rect_around(center, fminf(DEATH_CARD_WIDTH, room.w),
                            WORDS_HEIGHT + (replays ? replay_height + 14 : 0));

    float opacity = canvas_set_opacity(canvas, arrived);
    draw_panel(canvas, card);
    draw_heading(canvas, frame->scene, card);
    if (replays) {
        draw_replay(frame, past, (Rect){card.x + 18, card.y + 92, card.w - 36, replay_height});
    }
    draw_footer(canvas, death, card);
    canvas_set_opacity(canvas, opacity);
}

void death_card_draw_story(const HudFrame *frame, Rect room) {
    const float words = 72;
    const Scene *past = frame->options->death_scene;
    Rect window = {room.x + 4, room.y + words, room.w - 8, room.h - words - 6};
    bool replays = past && window.h >= REPLAY_HEIGHT_MIN;
    room.y += (replays ? 0 : (room.h - words) / 2) - 18;
    draw_heading(frame->canvas, frame->scene, room);
    if (replays) {
        draw_replay(frame, past, window);
    }
}
