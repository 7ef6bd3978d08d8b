#include "client/app/draw/hud_parts.h"

typedef struct ResultsSizes {
    float caption_y, title_y, title, heading, row, footer;
} ResultsSizes;

static const ResultsSizes ROOMY = {36, 78, 36, 156, 34, 54}, TIGHT = {20, 46, 26, 92, 29, 36};

static const float COLUMN_WIDTH = 80;
static const float NAME_WIDTH_MIN = 160;

enum { COLUMN_SCORE, COLUMN_LONGEST, COLUMN_MEALS, COLUMN_DEATHS, COLUMN_ALIVE, COLUMN_COUNT };

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"SCORE", "LONGEST", "CAUGHT", "DEATHS",
                                                       "ALIVE"};

/* The last ones give way to the names. */
static int column_count(Rect row) {
    return clamp_i32((int)((row.w - 64 - NAME_WIDTH_MIN) / COLUMN_WIDTH), 1, COLUMN_COUNT);
}

/* The right edge of a column. */
static Point cell_point(Rect row, int column) {
    return (Point){rect_right(row) - 16 - COLUMN_WIDTH * (float)(column_count(row) - 1 - column),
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
    name.max_width = cell_point(row, COLUMN_SCORE).x - 70 - (row.x + 48);
    name.shrinks = false;
    hud_draw_player(canvas, (Point){row.x + 48, y}, name, &result->player);

    draw_textf(canvas, cell_point(row, COLUMN_SCORE), hud_text(18, color, ALIGN_RIGHT), "%u",
               result->score);
    TextStyle style = hud_text(16, result->is_own ? color : COLOR_MUTED, ALIGN_RIGHT);
    uint32_t seconds = (uint32_t)result->seconds_alive;
    const uint32_t counts[] = {[COLUMN_LONGEST] = result->best_length,
                               [COLUMN_MEALS] = result->meals,
                               [COLUMN_DEATHS] = result->deaths};
    for (int column = COLUMN_LONGEST; column < column_count(row); column++) {
        if (column == COLUMN_ALIVE) {
            draw_textf(canvas, cell_point(row, column), style, "%u:%02u", seconds / 60,
                       seconds % 60);
        } else {
            draw_textf(canvas, cell_point(row, column), style, "%u", counts[column]);
        }
    }
}

static void draw_heading(Canvas *canvas, const SceneResults *results, Rect card,
                         ResultsSizes sizes) {
    const SceneResult *winner = &results->top[0];
    Point at = {rect_center(card).x, card.y + sizes.title_y};
    TextStyle style = hud_text(sizes.title, COLOR_TEXT, ALIGN_CENTER);
    style.max_width = card.w - 60;
    draw_text(canvas, (Point){at.x, card.y + sizes.caption_y},
              hud_text(14, COLOR_ACCENT, ALIGN_CENTER),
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

/* The player's result, if it is not among the first `count`. */
static const SceneResult *own_beyond(const SceneResults *results, uint32_t count) {
    for (uint32_t i = 0; i < results->top_count; i++) {
        if (results->top[i].is_own) {
            return i < count ? NULL : &results->top[i];
        }
    }
    return results->own.rank > 0 ? &results->own : NULL;
}

void results_draw(const HudFrame *frame, Rect room) {
    Canvas *canvas = frame->canvas;
    const SceneResults *results = &frame->scene->results;
    ResultsSizes sizes = room.h >= 560 ? ROOMY : TIGHT;
    bool has_next = results->next_round_seconds > 0;
    float around = sizes.heading + (has_next ? sizes.footer : sizes.footer / 2);
    uint32_t rows_max = (uint32_t)fmaxf((room.h - around) / sizes.row, 1);
    uint32_t count = SDL_min(results->top_count, rows_max);
    const SceneResult *own = own_beyond(results, count);
    uint32_t rows = SDL_min(count + (own != NULL), rows_max);
    Rect card = rect_around(rect_center(room), fminf(RESULTS_WIDTH, room.w),
                            around + sizes.row * (float)rows);
    draw_panel(canvas, card);
    draw_heading(canvas, results, card, sizes);

    float margin = card.w < RESULTS_WIDTH ? 10 : 20;
    Rect row = {card.x + margin, card.y + sizes.heading - sizes.row, card.w - 2 * margin,
                sizes.row};
    for (int column = 0; column < column_count(row); column++) {
        draw_text(canvas, cell_point(row, column), hud_text(12, COLOR_MUTED, ALIGN_RIGHT),
                  COLUMN_NAMES[column]);
    }
    for (uint32_t i = 0; i < rows; i++) {
        row.y += sizes.row;
        draw_row(canvas, row, own && i + 1 == rows ? own : &results->top[i], i % 2 == 0);
    }
    if (has_next) {
        draw_textf(canvas, (Point){rect_center(card).x, rect_bottom(card) - sizes.footer / 2},
                   hud_text(17, COLOR_MUTED, ALIGN_CENTER), "Next round in %d",
                   (int)ceilf(results->next_round_seconds));
    }
}
