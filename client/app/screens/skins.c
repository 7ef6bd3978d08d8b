/* The player's name and the grid of skins, and the news of a skin that has been earned. */
#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"

#define CELL_WIDTH_MIN 90.0F
#define REWARD_WIDTH 400.0F
#define REWARD_HEIGHT 62.0F
#define NEWS_SECONDS 6.0F

static void paint_swatch(Canvas *canvas, const SketchMark *mark) {
    float before = canvas_set_opacity(canvas, mark->width);
    draw_skin_preview(canvas, mark->rect, mark->which, mark->seconds);
    canvas_set_opacity(canvas, before);
}

static void sketch_skin(Sketch *sketch, Rect box, uint32_t skin, double seconds, float opacity) {
    sketch_add(sketch, (SketchMark){paint_swatch, box, .width = opacity, .which = skin,
                                    .seconds = seconds});
}

void skins_sketch_news(ScreenContext *context, Rect row, uint32_t skin) {
    Sketch *sketch = &context->ui->sketch;
    Reward reward = reward_of(&context->profile->achievements, skin);
    sketch_rounded(sketch, row, UI_RADIUS, COLOR_RAISED);
    sketch_outline(sketch, row, UI_RADIUS, 2, COLOR_ACCENT);
    sketch_skin(sketch, rect_inset(cut_right(&row, 130), 6), skin, context->animation_seconds, 1);
    page_two_lines(sketch, row, row.w - UI_PADDING, phrase("New skin: %s", reward.name).text,
                   "Pick it under Playing as");
}

void skins_announce(ScreenContext *context, float *seconds_shown, Rect area) {
    uint32_t *waiting = &context->profile->skins_unannounced;
    if (*waiting == 0) {
        return;
    }
    uint32_t first = 0;
    while ((*waiting >> first & 1) == 0) {
        first++;
    }
    float width = fminf(area.w, REWARD_WIDTH);
    Rect row = {rect_center(area).x - width / 2, area.y, width, SKIN_NEWS_HEIGHT};
    skins_sketch_news(context, row, EARNED_SKIN_FIRST + first);
    *seconds_shown += context->seconds;
    if (*seconds_shown > NEWS_SECONDS) {
        *seconds_shown = 0;
        *waiting &= *waiting - 1;
    }
}

/* `wish` is as in the settings. */
static WidgetState show_cell(ScreenContext *context, Rect cell, const char *name, uint32_t wish) {
    Ui *ui = context->ui;
    uint32_t *chosen = &context->profile->settings.skin;
    bool is_open = wish == 0 || reward_is_unlocked(&context->profile->achievements, wish - 1);
    WidgetState state =
        ui_widget(ui, name, cell, WIDGET_QUIET | (*chosen == wish ? WIDGET_PREFERRED : 0));
    if (state.activated) {
        ui_sound(ui, is_open ? MENU_ACCEPT : MENU_REFUSE);
        *chosen = is_open ? wish : *chosen;
    }
    ui_sketch_plate(ui, cell, state,
                    is_open ? COLOR_RAISED : color_mix(COLOR_RAISED, COLOR_PANEL, 0.6F));
    if (*chosen == wish && is_open) {
        sketch_outline(&ui->sketch, cell, UI_RADIUS, 3, COLOR_ACCENT);
    }
    return state;
}

static double seconds_for(const ScreenContext *context, uint32_t skin) {
    return context->profile->settings.skin == skin + 1 ? context->animation_seconds : 0;
}

static void show_reward(ScreenContext *context, Rect cell, uint32_t skin) {
    Sketch *sketch = &context->ui->sketch;
    Reward reward = reward_of(&context->profile->achievements, skin);
    bool is_open = reward.reached >= reward.needed;
    show_cell(context, cell, reward.name, skin + 1);
    Rect box = rect_inset(cut_right(&cell, cell.w > 440 ? 180 : 116), 6);
    sketch_skin(sketch, box, skin, seconds_for(context, skin), is_open ? 1 : 0.55F);
    if (!is_open) {
        sketch_sprite(sketch, SPRITE_LOCK, (Point){rect_right(box) - 8, rect_center(box).y - 17},
                      20, 0, COLOR_TEXT);
    }
    Phrase heading = is_open
                         ? phrase("%s", reward.name)
                         : phrase("%s  ·  %u of %u", reward.name, reward.reached, reward.needed);
    Point at = left_of(cell, 12);
    TextStyle note = style_note(cell.w - 4);
    note.shrinks = true;
    sketch_text(sketch, (Point){at.x, at.y - 11}, style_strong(cell.w - 4), heading.text);
    sketch_text(sketch, (Point){at.x, at.y + 13}, note, reward.task);
}

static void show_free(ScreenContext *context, Page *page) {
    uint32_t columns = page->body.w >= 8 * CELL_WIDTH_MIN ? 8 : 4;
    Rect row = {0};
    for (uint32_t skin = 0; skin < SKIN_COUNT; skin++) {
        row = skin % columns == 0 ? page_row(page) : row;
        Rect cell = cut_left(&row, share_of(page->body, columns));
        show_cell(context, cell, phrase("Skin %u.", skin + 1).text, skin + 1);
        if (ui_list_shows(&context->page->list, cell)) {
            sketch_skin(&context->ui->sketch, rect_inset(cell, 4), skin, seconds_for(context, skin),
                        1);
        }
    }
}

static void update(ScreenContext *context, void *state) {
    static const char *const TABS[] = {"Free", "To earn"};
    uint32_t *tab = state;
    Ui *ui = context->ui;
    const char *note =
        context->play->link ? "A new name or skin applies from your next match" : NULL;
    Page page = page_begin(
        context, (PageDef){"Your snake", 960, PAGE_HEIGHT, .note = note, .tabs = TABS, 2, tab});
    page_name_row(&page, context->profile->settings.name, 0);
    if (*tab == 0) {
        show_free(context, &page);
    }
    uint32_t columns = page.body.w >= 2 * REWARD_WIDTH ? 2 : 1;
    Rect row = {0};
    for (uint32_t i = 0; *tab == 1 && i < EARNED_SKIN_COUNT; i++) {
        row =
            i % columns == 0 ? cut_top(&page.body, REWARD_HEIGHT * (columns == 2 ? 1.7F : 1)) : row;
        show_reward(context, cut_left(&row, share_of(page.body, columns)), EARNED_SKIN_FIRST + i);
    }
    page_back_button(context, &page);
    Rect any = page_right_button(&page, 240);
    show_cell(context, any, "Any skin", 0);
    sketch_text(&ui->sketch, rect_center(any),
                style_aligned(style_strong(any.w - UI_GAP), ALIGN_CENTER), "Any skin");
}

static void enter(ScreenContext *context, void *state) {
    uint32_t *tab = state;
    achievements_load(context->notices, &context->profile->achievements);
    *tab = skin_is_earned(context->profile->settings.skin - 1);
}

const Screen SKINS_SCREEN = {
    .title = "Skins", .state_size = sizeof(uint32_t), .update = update, .enter = enter};
