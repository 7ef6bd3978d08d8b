#include "client/app/draw/hud_parts.h"

static const float ROW_HEIGHT = 23;
static const float PADDING = 8;

static void draw_row(Canvas *canvas, Rect row, uint32_t rank, const SceneRank *entry) {
    float y = rect_center(row).y;
    Color color = entry->is_own ? COLOR_ACCENT : COLOR_TEXT;
    if (entry->is_own) {
        draw_rounded(canvas, row, 8, color_fade(COLOR_ACCENT, 0.16F));
    }
    if (rank == 1 && entry->score > 0) {
        draw_sprite(canvas, SPRITE_CROWN, (Point){row.x + 15, y - 1}, 19, 0, COLOR_WHITE);
    } else {
        draw_textf(canvas, (Point){row.x + 15, y}, hud_text(13, COLOR_MUTED, ALIGN_CENTER), "%u",
                   rank);
    }
    float score_width = draw_textf(canvas, (Point){row.x + row.w - 7, y},
                                   hud_text(TEXT_SMALL, color, ALIGN_RIGHT), "%u", entry->score);
    TextStyle name = hud_text(TEXT_SMALL, color, ALIGN_LEFT);
    name.max_width = row.w - 44 - score_width;
    hud_draw_player(canvas, (Point){row.x + 31, y}, name, entry->player);
}

/* The ranks come once a second, but the player's own score at once, so it may have climbed.
   Returns whether the player is among them. */
static bool current_ranks(const Scene *scene, SceneRank ranks[TOP_PLAYERS_MAX]) {
    bool goes_by_score = rules_mode(scene->rules)->ranks_by == RANK_BY_SCORE;
    bool lists_own = false;
    for (uint32_t i = 0; i < scene->top_count; i++) {
        SceneRank entry = scene->top[i];
        uint32_t place = i;
        if (entry.is_own) {
            lists_own = true;
            entry.score = SDL_max(entry.score, scene->score);
            for (; goes_by_score && place > 0 && ranks[place - 1].score < entry.score; place--) {
                ranks[place] = ranks[place - 1];
            }
        }
        ranks[place] = entry;
    }
    return lists_own;
}

void scoreboard_draw(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    if (scene->top_count < 2) {
        return;
    }
    SceneRank ranks[TOP_PLAYERS_MAX];
    bool is_listed = current_ranks(scene, ranks);
    uint32_t own_rank = scene->own ? scene->rank : 0;
    for (uint32_t i = 0; is_listed && i < scene->top_count; i++) {
        own_rank = ranks[i].is_own ? i + 1 : own_rank;
    }
    /* A player who is further down than there is room for gets the last row. */
    Rect plate = frame->layout.scoreboard;
    uint32_t room = (uint32_t)((plate.h - 2 * PADDING) / ROW_HEIGHT);
    uint32_t count = SDL_min(scene->top_count, room);
    bool adds_own = is_listed ? own_rank > count : own_rank > 0;
    count = SDL_min(count, room - adds_own);
    plate.h = 2 * PADDING + ROW_HEIGHT * (float)(count + adds_own);
    float opacity = hud_give_way(frame, plate);
    hud_draw_plate(frame->canvas, plate);
    Rect row = {plate.x + 6, plate.y + PADDING, plate.w - 12, ROW_HEIGHT};
    for (uint32_t i = 0; i < count; i++) {
        draw_row(frame->canvas, row, i + 1, &ranks[i]);
        row.y += ROW_HEIGHT;
    }
    if (adds_own) {
        draw_row(frame->canvas, row, own_rank,
                 is_listed ? &ranks[own_rank - 1]
                           : &(SceneRank){scene->own->player, scene->score, true});
    }
    canvas_set_opacity(frame->canvas, opacity);
}
