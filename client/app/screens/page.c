#include "client/app/screens/page.h"

#define MARGIN 32.0F
#define HEADING_HEIGHT 52.0F
#define FOOTER_HEIGHT 52.0F
#define SECTION_GAP 8.0F
#define BUTTON 46.0F
#define EDGE 10.0F

enum { LINES_A_PRESS = 8 };

float page_height_for(float body_height) {
    return body_height + 2 * (MARGIN + UI_GAP + SECTION_GAP) + HEADING_HEIGHT + FOOTER_HEIGHT;
}

static void paint_panel(Canvas *canvas, const SketchMark *mark) {
    draw_panel(canvas, mark->rect);
}

Page page_begin(Ui *ui, const char *title, float width, float height) {
    Sketch *sketch = &ui->sketch;
    Rect bounds = ui->bounds;
    Rect card = rect_around(rect_center(bounds), width, height);
    sketch_rect(sketch, bounds, color_fade(COLOR_NIGHT, 0.45F));
    sketch_add(sketch, (SketchMark){paint_panel, .rect = card});

    Page page = {.body = rect_inset(card, MARGIN)};
    page.heading = cut_top(&page.body, HEADING_HEIGHT);
    page.footer = cut_bottom(&page.body, FOOTER_HEIGHT);
    page.body.y += SECTION_GAP;
    page.body.h -= 2 * SECTION_GAP;
    TextStyle style = style_strong(page.heading.w);
    style.size = 34;
    sketch_text(sketch, left_of(page.heading, 0), style, title);
    cut_left(&page.heading, text_width(ui->canvas, style, title));
    return page;
}

bool page_wants_back(Ui *ui) {
    bool wanted = ui_take(ui, MENU_COMMAND_BACK);
    if (wanted) {
        ui_sound(ui, MENU_BACK);
    }
    return wanted;
}

void page_back_button(ScreenContext *context, Page *page) {
    if (ui_button(context->ui, cut_left(&page->footer, 140), "Back") ||
        page_wants_back(context->ui)) {
        stack_pop(context->stack);
    }
}

void page_mode_rows(Ui *ui, Rect *body, uint32_t *mode, uint32_t *difficulty) {
    ui_stepper(ui, cut_top(body, UI_ROW), "Mode", mode_info(*mode)->label, mode, MODE_COUNT);
    Rect note = cut_top(body, 20);
    sketch_text(&ui->sketch, left_of(note, UI_PADDING), style_note(note.w),
                mode_info(*mode)->blurb);
    ui_stepper(ui, cut_top(body, UI_ROW), "Difficulty", difficulty_label(*difficulty), difficulty,
               DIFFICULTY_COUNT);
}

void page_caption(Ui *ui, Rect row, const char *text) {
    sketch_text(&ui->sketch, (Point){row.x + 2, row.y + row.h - 8}, style_note(row.w), text);
}

void page_two_lines(Sketch *sketch, Rect row, float width, const char *first, const char *second) {
    Point at = left_of(row, UI_PADDING);
    sketch_text(sketch, (Point){at.x, at.y - 11}, style_strong(width), first);
    sketch_text(sketch, (Point){at.x, at.y + 13}, style_note(width), second);
}

bool overlay_corner_button(ScreenContext *context, CornerButton corner, const char *name,
                           Sprite sprite) {
    Rect place = {EDGE + (float)corner * (BUTTON + UI_GAP), EDGE, BUTTON, BUTTON};
    bool lit = corner == CORNER_LOG && context->hud->show_log;
    return ui_icon_button(context->ui, place, (Icon){name, sprite, 0, lit, WIDGET_POINTER_ONLY});
}

/* Square buttons along the bottom, from the left. */
static Rect bottom_slot(const Ui *ui, uint32_t index) {
    float top = ui->bounds.h - EDGE - BUTTON;
    return (Rect){EDGE + (float)index * (BUTTON + UI_GAP), top, BUTTON, BUTTON};
}

Rect overlay_bar(const Ui *ui, float width) {
    Point center = {ui->bounds.w / 2, rect_center(bottom_slot(ui, 0)).y};
    return rect_around(center, width, BUTTON);
}

int32_t overlay_follow_buttons(Ui *ui, Rect *bar) {
    Icon previous = {"Previous snake", SPRITE_ARROW, HALF_TURN, .flags = WIDGET_POINTER_ONLY};
    Icon next = {"Next snake", SPRITE_ARROW, .flags = WIDGET_POINTER_ONLY};
    bool back = ui_icon_button(ui, cut_left(bar, BUTTON), previous);
    bool on = ui_icon_button(ui, cut_right(bar, BUTTON), next);
    return (int32_t)on - (int32_t)back;
}

void overlay_toggle_log(ScreenContext *context) {
    context->hud->show_log = !context->hud->show_log;
    context->hud->log_scroll = 0;
}

/* The steering keys are busy, so the log scrolls by others. */
static int32_t lines_to_scroll(Ui *ui) {
    Icon older = {"Older events", SPRITE_ARROW, -HALF_TURN / 2, .flags = WIDGET_POINTER_ONLY};
    Icon newer = {"Newer events", SPRITE_ARROW, HALF_TURN / 2, .flags = WIDGET_POINTER_ONLY};
    bool back = ui_icon_button(ui, bottom_slot(ui, 0), older) || ui_take(ui, MENU_COMMAND_PAGE_UP);
    bool on = ui_icon_button(ui, bottom_slot(ui, 1), newer) || ui_take(ui, MENU_COMMAND_PAGE_DOWN);
    return ((int32_t)back - (int32_t)on) * LINES_A_PRESS + (int32_t)lroundf(ui->intent.wheel);
}

void overlay_log_and_stats(ScreenContext *context) {
    Ui *ui = context->ui;
    HudOptions *hud = context->hud;
    if (overlay_corner_button(context, CORNER_LOG, "Event log", SPRITE_LOG) ||
        ui->intent.action == ACTION_LOG || (hud->show_log && page_wants_back(ui))) {
        overlay_toggle_log(context);
    }
    if (hud->show_log) {
        int32_t last =
            context->play->scene ? max_i32((int32_t)context->play->scene->feed_count - 1, 0) : 0;
        int32_t wanted = (int32_t)hud->log_scroll + lines_to_scroll(ui);
        hud->log_scroll = (uint32_t)clamp_i32(wanted, 0, last);
    }
    if (ui->intent.action == ACTION_STATS) {
        hud->show_stats = !hud->show_stats;
    }
}
