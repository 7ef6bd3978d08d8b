#include "client/app/draw/hud_parts.h"

static const float HEADING_HEIGHT = 156;
static const float ROW_HEIGHT = 34;
static const float FOOTER_HEIGHT = 54;

enum { COLUMN_SCORE, COLUMN_LONGEST, COLUMN_MEALS, COLUMN_DEATHS, COLUMN_ALIVE, COLUMN_COUNT };

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"SCORE", "LONGEST", "CAUGHT", "DEATHS",
                                                       "ALIVE"};

/* The right edge of a column. */
static Point cell_point(Rect row, int column) {
    return (Point){row.x + row.w - 16 - 80 * (float)(COLUMN_COUNT - 1 - column),
                   rect_center(row).y};
}

static void draw_row(Canvas *canvas, Rect row, const SceneResult *result, bool is_striped) {
    Color color = result->is_own ? COLOR_ACCENT : COLOR_TEXT;
    float y = rect_center(row).y;
    if (result->is_own || is_striped) {
        draw_rounded(canvas, row, 10, color_fade(color, result->is_own ? 0.17F : 0.045F));
    }
    if (result->rank == 1) {
        draw_sprite(canvas, SPRITE_CROWN, (Point){row.x + 24, y - 1}, 24, 0, COLOR_WHITE);
    } else {
        draw_textf(canvas, (Point){row.x + 24, y}, hud_text(16, COLOR_MUTED, ALIGN_CENTER), "%u",
                   result->rank);
    }
    TextStyle name = hud_text(18, color, ALIGN_LEFT);
    name.max_width = 226;
    hud_draw_player(canvas, (Point){row.x + 48, y}, name, &result->player);

    draw_textf(canvas, cell_point(row, COLUMN_SCORE), hud_text(18, color, ALIGN_RIGHT), "%u",
               result->score);
    TextStyle style = hud_text(16, result->is_own ? color : COLOR_MUTED, ALIGN_RIGHT);
    uint32_t seconds = (uint32_t)result->seconds_alive;
    draw_textf(canvas, cell_point(row, COLUMN_LONGEST), style, "%u", result->best_length);
    draw_textf(canvas, cell_point(row, COLUMN_MEALS), style, "%u", result->meals);
    draw_textf(canvas, cell_point(row, COLUMN_DEATHS), style, "%u", result->deaths);
    draw_textf(canvas, cell_point(row, COLUMN_ALIVE), style, "%u:%02u", seconds / 60, seconds % 60);
}

static void draw_heading(Canvas *canvas, const SceneResults *results, Rect card) {
    const SceneResult *winner = &results->top[0];
    Point at = {rect_center(card).x, card.y + 78};
    TextStyle style = hud_text(36, COLOR_TEXT, ALIGN_CENTER);
    style.max_width = card.w - 60;
    draw_text(canvas, (Point){at.x, card.y + 36}, hud_text(14, COLOR_ACCENT, ALIGN_CENTER),
              results->wave > 0 || results->top_count == 1 ? "RUN OVER" : "ROUND OVER");
    if (results->wave > 0) {
        draw_textf(canvas, at, style, "Wave %u reached", results->wave);
    } else if (results->top_count == 1) {
        draw_textf(canvas, at, style, "%u points", winner->score);
    } else if (results->top[1].rank == winner->rank) {
        draw_text(canvas, at, style, "A tie!");
    } else if (winner->is_own) {
        draw_text(canvas, at, style, "You win!");
    } else {
        draw_textf(canvas, at, style, QUOTED " wins", winner->player.name);
    }
}

static bool own_is_missing(const SceneResults *results) {
    for (uint32_t i = 0; i < results->top_count; i++) {
        if (results->top[i].is_own) {
            return false;
        }
    }
    return results->own.rank > 0;
}

void results_draw(const HudFrame *frame, Point center) {
    Canvas *canvas = frame->canvas;
    const SceneResults *results = &frame->scene->results;
    bool adds_own = own_is_missing(results);
    bool has_next = results->next_round_seconds > 0;
    float height = HEADING_HEIGHT + ROW_HEIGHT * (float)(results->top_count + adds_own) +
                   (has_next ? FOOTER_HEIGHT : 24);
    Rect card = rect_around(center, RESULTS_WIDTH, height);
    draw_panel(canvas, card);
    draw_heading(canvas, results, card);

    Rect row = {card.x + 20, card.y + HEADING_HEIGHT - ROW_HEIGHT, card.w - 40, ROW_HEIGHT};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        draw_text(canvas, cell_point(row, column), hud_text(12, COLOR_MUTED, ALIGN_RIGHT),
                  COLUMN_NAMES[column]);
    }
    for (uint32_t i = 0; i < results->top_count + adds_own; i++) {
        row.y += ROW_HEIGHT;
        draw_row(canvas, row, i < results->top_count ? &results->top[i] : &results->own,
                 i % 2 == 0);
    }
    if (has_next) {
        draw_textf(canvas, (Point){center.x, card.y + card.h - FOOTER_HEIGHT / 2},
                   hud_text(17, COLOR_MUTED, ALIGN_CENTER), "Next round in %d",
                   (int)ceilf(results->next_round_seconds));
    }
}
