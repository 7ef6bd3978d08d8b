#include "client/app/draw/podium.h"

#include "base/check.h"
#include "client/app/draw/hud_parts.h"
#include "client/app/draw/lens.h"
#include "client/app/draw/portraits.h"

enum { STEPS = 3 };

static const float MARGIN = 16, GAP = 8;
static const float COLUMN_WIDTH = 470, TWO_COLUMNS_WIDTH_MIN = 700;
static const float STAGE_MIN = 128, STAGE_MAX = 220;
static const float ROW_HEIGHT = 28, AWARD_HEIGHT = 34, STRIP_HEIGHT = 76;

static const Color MEDALS[STEPS] = {RGB_PARTS(0xFFC94A), RGB_PARTS(0xD5DEE3), RGB_PARTS(0xDE9A62)};

/* What is shown, and how large. With two columns the awards and strips have the right one. */
typedef struct PodiumPlan {
    bool roomy, has_two_columns;
    float heading, footer, body, stage;
    uint32_t rows, awards, strips;
} PodiumPlan;

/* STEPS or more if it is not on a step, and 0 if the player has none. */
static uint32_t own_index(const PodiumCard *podium) {
    for (uint32_t i = 0; i < podium->place_count; i++) {
        if (podium->places[i].is_own) {
            return i;
        }
    }
    return 0;
}

/* Takes room for as many as fit. */
static uint32_t take(float *room, uint32_t wanted, float height) {
    uint32_t count = min_u32(wanted, (uint32_t)fmaxf(*room / height, 0));
    *room -= (float)count * height;
    return count;
}

/* Room goes first to the steps and the player's own row, and last to the other rows. */
static PodiumPlan plan_for(const PodiumCard *podium, Rect room) {
    PodiumPlan plan = {.roomy = room.h >= 520};
    plan.has_two_columns = room.w >= TWO_COLUMNS_WIDTH_MIN &&
                           podium->award_count + podium->strip_count > 0 &&
                           (podium->place_count > STEPS || !plan.roomy);
    plan.heading = (plan.roomy ? 96.0F : 58) + (podium->subtitle[0] ? 26.0F : 0);
    plan.footer = podium->footer[0] ? (plan.roomy ? 46.0F : 32) : MARGIN - 4;
    float whole = room.h - plan.heading - plan.footer - GAP;
    float stage_max = podium->place_count > 0 ? STAGE_MAX : podium->picture_height;
    uint32_t rest = podium->place_count - min_u32(podium->place_count, STEPS);

    plan.stage = fminf(STAGE_MIN, stage_max);
    plan.rows = own_index(podium) >= STEPS;
    float left = whole - plan.stage - (float)plan.rows * ROW_HEIGHT;
    float right = whole;
    float *side = plan.has_two_columns ? &right : &left;
    plan.strips = take(side, min_u32(podium->strip_count, 1), STRIP_HEIGHT);
    plan.awards = take(side, podium->award_count, AWARD_HEIGHT);
    plan.strips += take(side, podium->strip_count - plan.strips, STRIP_HEIGHT);
    float growth = clamp_float(rest > plan.rows ? left * 0.45F : left, 0, stage_max - plan.stage);
    plan.stage += growth;
    left -= growth;
    plan.rows += take(&left, rest - plan.rows, ROW_HEIGHT);
    plan.body = whole + GAP - fminf(left, right);
    return plan;
}

static void draw_heading(Canvas *canvas, const PodiumCard *podium, PodiumPlan plan, Rect card) {
    float x = rect_center(card).x;
    TextStyle style = hud_text(plan.roomy ? 36 : 26, COLOR_TEXT, ALIGN_CENTER);
    style.max_width = card.w - 2 * MARGIN;
    draw_text(canvas, (Point){x, card.y + (plan.roomy ? 28.0F : 16)},
              hud_text(14, COLOR_ACCENT, ALIGN_CENTER), podium->caption);
    draw_text(canvas, (Point){x, card.y + (plan.roomy ? 63.0F : 39)}, style, podium->title);
    draw_text(canvas, (Point){x, card.y + plan.heading - (plan.roomy ? 22.0F : 16)},
              hud_text(TEXT_BODY, COLOR_GOOD, ALIGN_CENTER), podium->subtitle);
}

static TextStyle name_style(float size, bool is_own, TextAlign align, float max_width) {
    return (TextStyle){size,           is_own ? COLOR_ACCENT : COLOR_TEXT,
                       align,          .bold = true,
                       .quoted = true, .max_width = max_width};
}

/* From the floor up: the step with its medal and figure, the snake, its name, and a crown. */
static void draw_step(Canvas *canvas, const PodiumCard *podium, const PodiumPlace *place,
                      Rect lane) {
    uint32_t level = min_u32(max_u32(place->rank, 1), STEPS) - 1;
    float snake = clamp_float(lane.h * 0.22F, 30, 44);
    float tallest = lane.h - snake - 20 - (lane.h >= 170 ? 28.0F : 0);
    float height = mix_float(tallest, 34, 0.45F * (float)level);
    Rect step = {lane.x + 3, rect_bottom(lane) - height, lane.w - 6, height};
    float x = rect_center(lane).x;
    if (level == 0) {
        draw_glow(canvas, (Point){x, step.y - snake / 2}, (Point){lane.w * 0.75F, lane.h * 0.42F},
                  color_fade(COLOR_ACCENT, 0.22F));
    }
    draw_rounded(canvas, step, 8, color_mix(MEDALS[level], COLOR_INK, 0.22F));
    draw_rounded(canvas, (Rect){step.x, step.y, step.w, step.h - 5}, 8, MEDALS[level]);
    draw_rounded(canvas, (Rect){step.x + 5, step.y + 3, step.w - 10, 4}, 2,
                 color_fade(COLOR_WHITE, 0.5F));

    Point medal = {step.x + 18, step.y + 17};
    draw_circle(canvas, medal, 11, COLOR_INK);
    draw_textf(canvas, medal, hud_text(TEXT_SMALL, MEDALS[level], ALIGN_CENTER), "%u", place->rank);
    bool is_tall = height >= 66;
    TextStyle figure = hud_text(is_tall ? 24 : 18, COLOR_INK, ALIGN_CENTER);
    figure.max_width = step.w - (is_tall ? 8.0F : 36);
    draw_text(canvas,
              is_tall ? (Point){x, step.y + fmaxf(height / 2, 43)} : (Point){x + 13, medal.y},
              figure, place->figure);

    draw_skin_preview(canvas, (Rect){step.x, step.y - snake, step.w, snake}, place->player.skin,
                      podium->seconds * (level == 0 ? 2 : 1) + place->rank * 0.6);
    Point name = {x, step.y - snake - 9};
    draw_text(canvas, name, name_style(level == 0 ? 18 : 16, place->is_own, ALIGN_CENTER, step.w),
              place->player.name);
    if (level == 0 && lane.h >= 170) {
        draw_sprite(canvas, SPRITE_CROWN, (Point){x, name.y - 24}, 32, 0, COLOR_WHITE);
    }
}

/* The winner stands in the middle, with the second on the left. */
static void draw_steps(Canvas *canvas, const PodiumCard *podium, Rect stage) {
    static const float LANES[STEPS] = {1, 0, 2};
    uint32_t count = min_u32(podium->place_count, STEPS);
    float width = stage.w / STEPS;
    for (uint32_t i = 0; i < count; i++) {
        float lane = LANES[i] + (count == 2 ? 0.5F : 0);
        draw_step(canvas, podium, &podium->places[i],
                  (Rect){stage.x + lane * width, stage.y, width, stage.h});
    }
}

static void draw_row(Canvas *canvas, Rect row, const PodiumPlace *place, bool is_striped) {
    Color color = place->is_own ? COLOR_ACCENT : COLOR_TEXT;
    float y = rect_center(row).y;
    if (place->is_own || is_striped) {
        draw_rounded(canvas, row, 10, color_fade(color, place->is_own ? 0.17F : 0.045F));
    }
    draw_textf(canvas, (Point){row.x + 18, y}, hud_text(TEXT_SMALL, COLOR_MUTED, ALIGN_CENTER),
               "%u", place->rank);
    float right = rect_right(row) - 10;
    right -= 8 + fmaxf(draw_text(canvas, (Point){right, y}, hud_text(17, color, ALIGN_RIGHT),
                                 place->figure),
                       52);
    TextStyle detail = {13, COLOR_MUTED, .align = ALIGN_RIGHT};
    if (text_width(canvas, detail, place->detail) < right - row.x - 190) {
        right -= 6 + draw_text(canvas, (Point){right, y}, detail, place->detail);
    }
    hud_draw_player(canvas, (Point){row.x + 38, y},
                    name_style(16, place->is_own, ALIGN_LEFT, right - row.x - 38), &place->player);
}

static void draw_award(Canvas *canvas, Rect row, const PodiumAward *award) {
    float y = rect_center(row).y;
    draw_rounded(
        canvas, row, 10,
        color_fade(award->is_own ? COLOR_ACCENT : COLOR_TEXT, award->is_own ? 0.17F : 0.06F));
    draw_circle(canvas, (Point){row.x + 16, y}, 12, COLOR_ACCENT);
    draw_sprite(canvas, award->sprite, (Point){row.x + 16, y}, 17, 0, COLOR_INK);
    draw_text(canvas, (Point){row.x + 35, y}, hud_text(TEXT_SMALL, COLOR_MUTED, ALIGN_LEFT),
              award->label);
    float right = rect_right(row) - 10;
    right -= 8 + draw_text(canvas, (Point){right, y}, hud_text(17, COLOR_TEXT, ALIGN_RIGHT),
                           award->figure);
    hud_draw_player(canvas, (Point){row.x + 148, y},
                    name_style(16, award->is_own, ALIGN_LEFT, right - row.x - 148), &award->player);
}

static void draw_strip(Canvas *canvas, Rect box, const PodiumStrip *strip) {
    draw_text(canvas, (Point){box.x + 4, box.y + 11}, hud_text(12, COLOR_MUTED, ALIGN_LEFT),
              strip->heading);
    Rect plate = {box.x, box.y + 22, box.w, box.h - 24};
    draw_rounded(canvas, plate, 10, color_fade(COLOR_NIGHT, 0.6F));
    for (uint32_t i = 0; i < strip->count; i++) {
        const PodiumTally *tally = &strip->tallies[i];
        float x = plate.x + plate.w * ((float)i + 0.5F) / (float)strip->count;
        draw_text(canvas, (Point){x, plate.y + 18}, hud_text(22, tally->color, ALIGN_CENTER),
                  tally->figure);
        draw_text(canvas, (Point){x, plate.y + 39}, hud_text(11, COLOR_MUTED, ALIGN_CENTER),
                  tally->label);
    }
}

/* It flutters down behind the steps. */
static void draw_confetti(Canvas *canvas, Rect area, double seconds) {
    enum { PIECES = 40 };
    static const Color COLORS[] = {RGB_PARTS(0xFFC94A), RGB_PARTS(0xFF7AB8), RGB_PARTS(0x7FE0FF),
                                   RGB_PARTS(0x9BDB5E)};
    for (uint32_t i = 0; i < PIECES; i++) {
        float fallen = (float)fmod(seconds * (0.15 + 0.15 * chance(i, 1)) + chance(i, 2), 1);
        Point at = {area.x + area.w * chance(i, 3) + 8 * sinf(14 * fallen + (float)i),
                    area.y + area.h * fallen};
        draw_sprite_stretched(
            canvas, SPRITE_CONFETTI, at, 12, (Point){1, cosf(30 * fallen + (float)i)},
            9 * fallen + (float)i,
            color_fade(COLORS[i % COUNT_OF(COLORS)], 0.75F * sinf(fallen * HALF_TURN)));
    }
}

static Rect next_row(Rect *column, float height) {
    Rect row = {column->x, column->y, column->w, height};
    column->y += height;
    return row;
}

/* A player who is further down than there is room for gets the last row. */
static void draw_rows(Canvas *canvas, const PodiumCard *podium, uint32_t rows, Rect *column) {
    for (uint32_t i = 0; i < rows; i++) {
        uint32_t index = i + 1 == rows ? max_u32(STEPS + i, own_index(podium)) : STEPS + i;
        draw_row(canvas, next_row(column, ROW_HEIGHT), &podium->places[index], i % 2 == 0);
    }
}

static void draw_honours(Canvas *canvas, const PodiumCard *podium, PodiumPlan plan, Rect column) {
    for (uint32_t i = 0; i < plan.awards; i++) {
        Rect row = next_row(&column, AWARD_HEIGHT);
        draw_award(canvas, (Rect){row.x, row.y + 4, row.w, row.h - 4}, &podium->awards[i]);
    }
    for (uint32_t i = 0; i < plan.strips; i++) {
        draw_strip(canvas, next_row(&column, STRIP_HEIGHT), &podium->strips[i]);
    }
}

Rect podium_draw(Canvas *canvas, Rect room, const PodiumCard *podium) {
    PodiumPlan plan = plan_for(podium, room);
    Rect card = rect_around(rect_center(room),
                            fminf(plan.has_two_columns ? RESULTS_WIDTH : COLUMN_WIDTH, room.w),
                            plan.heading + plan.body + plan.footer);
    Rect column = {card.x + MARGIN, card.y + plan.heading, card.w - 2 * MARGIN, plan.body};
    column.w = plan.has_two_columns ? (column.w - MARGIN) / 2 : column.w;
    draw_panel(canvas, card);
    if (podium->celebrates) {
        draw_confetti(
            canvas,
            (Rect){column.x + 8, card.y + 8, card.w - 2 * MARGIN - 16, plan.heading + plan.stage},
            podium->seconds);
    }
    draw_heading(canvas, podium, plan, card);
    Rect stage = next_row(&column, plan.stage);
    draw_steps(canvas, podium, stage);
    column.y += GAP;
    draw_rows(canvas, podium, plan.rows, &column);
    if (plan.has_two_columns) {
        float used = (float)plan.awards * AWARD_HEIGHT + (float)plan.strips * STRIP_HEIGHT;
        column =
            (Rect){rect_right(column) + MARGIN, stage.y + (plan.body - used) / 2, column.w, used};
    }
    draw_honours(canvas, podium, plan, column);
    draw_text(canvas, (Point){rect_center(card).x, rect_bottom(card) - plan.footer / 2},
              hud_text(17, COLOR_MUTED, ALIGN_CENTER), podium->footer);
    return stage;
}
