#include <stdio.h>

#include "client/app/draw/emotes.h"

enum { LATEST_LINES_MAX = 6, SENTENCE_SIZE = 2 * NAME_SIZE + CHAT_SIZE + 48 };

static const float EVENT_SECONDS = 6;
static const float CHAT_SECONDS = 12;
static const float SYMBOL_WIDTH = 22;

/* The symbol and colour are the client's own, so no chat can pass for the server's word. */
static const struct {
    Sprite symbol;
    Color color;
} FEED_LOOKS[] = {
    [FEED_DEATH] = {SPRITE_SKULL, RGB_PARTS(0xF5D9C4)},
    [FEED_CHAT] = {SPRITE_CHAT, RGB_PARTS(0xBFE9FF)},
    [FEED_OPERATOR] = {SPRITE_STAR, RGB_PARTS(0xFFC94A)},
    [FEED_JOINED] = {SPRITE_ARROW, RGB_PARTS(0xC4E6A4)},
    [FEED_LEFT] = {SPRITE_CROSS, RGB_PARTS(0xB4C6A6)},
    [FEED_WAVE] = {SPRITE_STAR, RGB_PARTS(0xFFF6DF)},
    [FEED_EMOTE] = {SPRITE_FACE_HELLO, RGB_PARTS(0xFFF6DF)},
};

static void write_sentence(const FeedLine *line, char sentence[SENTENCE_SIZE]) {
    const char *name = line->player.name[0] ? line->player.name : "Somebody";
    const char *phrase = death_cause_phrase(line->cause);
    bool has_killer = line->type == FEED_DEATH && line->cause == DEATH_RIVAL && line->rival.name[0];
    if (has_killer && line->bounty > 0) {
        snprintf(sentence, SENTENCE_SIZE, QUOTED " ran into " QUOTED ": +%u bounty", name,
                 line->rival.name, line->bounty);
    } else if (has_killer) {
        snprintf(sentence, SENTENCE_SIZE, QUOTED " ran into " QUOTED, name, line->rival.name);
    } else if (line->type == FEED_DEATH) {
        snprintf(sentence, SENTENCE_SIZE, QUOTED " %c%s", name, SDL_tolower(phrase[0]), phrase + 1);
    } else if (line->type == FEED_CHAT || line->type == FEED_OPERATOR) {
        snprintf(sentence, SENTENCE_SIZE, QUOTED ": " QUOTED,
                 line->type == FEED_CHAT ? name : "Server", line->text);
    } else if (line->type == FEED_EMOTE) {
        snprintf(sentence, SENTENCE_SIZE, QUOTED ": %s", name, emote_look(line->emote)->words);
    } else if (line->type == FEED_WAVE) {
        snprintf(sentence, SENTENCE_SIZE, "Wave %u begins", line->wave);
    } else {
        snprintf(sentence, SENTENCE_SIZE, QUOTED " %s", name,
                 line->type == FEED_JOINED ? "joined" : "left");
    }
}

/* Draws a line at the foot of `room` and takes that off the room. False if it does not fit. */
static bool stack_line(Canvas *canvas, Rect *room, const FeedLine *line, bool on_plate) {
    char sentence[SENTENCE_SIZE];
    write_sentence(line, sentence);
    TextStyle style = hud_text(on_plate ? 14 : 16, FEED_LOOKS[line->type].color, ALIGN_LEFT);
    style.color = line->bounty > 0 ? COLOR_ACCENT : style.color;
    style.max_width = room->w - SYMBOL_WIDTH;
    float height = text_paragraph_height(canvas, style, sentence);
    float spacing = on_plate ? 9 : 6;
    if (height > room->h) {
        return false;
    }
    Point at = {room->x, room->y + room->h - height};
    room->h -= height + spacing;
    if (on_plate) {
        float width = SYMBOL_WIDTH + text_width(canvas, style, sentence);
        hud_draw_plate(canvas, (Rect){at.x - 8, at.y - 3, width + 19, height + 6});
    }
    draw_sprite(canvas, FEED_LOOKS[line->type].symbol,
                (Point){at.x + 8, at.y + text_line_height(style) / 2}, 14, 0, style.color);
    draw_paragraph(canvas, (Point){at.x + SYMBOL_WIDTH, at.y}, style, sentence);
    return true;
}

void feed_draw_latest(const HudFrame *frame, Rect room) {
    room = (Rect){room.x + 8, room.y + 3, room.w - 20, room.h - 6};
    uint32_t shown = 0;
    float opacity = hud_give_way(frame, (Rect){room.x, rect_bottom(room) - 80, room.w, 80});
    float faded = canvas_set_opacity(frame->canvas, opacity);
    for (uint32_t i = frame->scene->feed_count; i-- > 0 && shown < LATEST_LINES_MAX;) {
        const FeedLine *line = &frame->scene->feed[i];
        bool is_speech = line->type == FEED_CHAT || line->type == FEED_OPERATOR;
        float seconds_left = (is_speech ? CHAT_SECONDS : EVENT_SECONDS) - line->seconds_ago;
        bool is_stale =
            !is_speech && line->type != FEED_EMOTE && frame->scene->results.top_count > 0;
        if (seconds_left > 0 && !is_stale && !feed_is_hidden(frame->options, line)) {
            canvas_set_opacity(frame->canvas, faded * unit_clamp(2 * seconds_left));
            shown += stack_line(frame->canvas, &room, line, true);
            canvas_set_opacity(frame->canvas, opacity);
        }
    }
}

static void draw_age(Canvas *canvas, Point at, float seconds) {
    TextStyle style = hud_text(13, color_fade(COLOR_MUTED, 0.8F), ALIGN_RIGHT);
    bool in_minutes = seconds >= 60;
    draw_textf(canvas, at, style, "%d %s", (int)(in_minutes ? seconds / 60 : seconds),
               in_minutes ? "min" : "s");
}

void feed_draw_log(const HudFrame *frame) {
    Canvas *canvas = frame->canvas;
    const Scene *scene = frame->scene;
    Rect panel = frame->layout.log;
    draw_panel(canvas, panel);
    draw_text(canvas, (Point){panel.x + 22, panel.y + 32},
              hud_text(TEXT_LARGE, COLOR_TEXT, ALIGN_LEFT), "Log");
    if (scene->feed_count == 0) {
        draw_text(canvas, rect_center(panel), hud_text(16, COLOR_MUTED, ALIGN_CENTER),
                  "Nothing has happened yet.");
        return;
    }
    uint32_t skipped = SDL_min(frame->options->log_scroll, scene->feed_count - 1);
    if (skipped > 0) {
        draw_textf(canvas, (Point){panel.x + 84, panel.y + 35},
                   hud_text(14, COLOR_ACCENT, ALIGN_LEFT), "%u newer below", skipped);
    }
    Rect room = {panel.x + 22, panel.y + 64, panel.w - 96, panel.h - 80};
    for (uint32_t i = scene->feed_count - skipped; i-- > 0;) {
        const FeedLine *line = &scene->feed[i];
        if (feed_is_hidden(frame->options, line)) {
            continue;
        }
        if (!stack_line(canvas, &room, line, false)) {
            break;
        }
        draw_age(canvas, (Point){panel.x + panel.w - 22, room.y + room.h + 17}, line->seconds_ago);
    }
}
