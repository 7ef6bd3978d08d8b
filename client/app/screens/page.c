#include "client/app/screens/page.h"

#define MARGIN 32.0F
#define HEADING_HEIGHT 52.0F
#define FOOTER_HEIGHT 52.0F
#define SECTION_GAP 8.0F

float page_height_for(float body_height) {
    return body_height + 2 * (MARGIN + UI_GAP + SECTION_GAP) + HEADING_HEIGHT + FOOTER_HEIGHT;
}

Page page_begin(App *app, const char *title, float width, float height) {
    Canvas *canvas = app->ui.canvas;
    Rect bounds = canvas_bounds(canvas);
    Rect card = rect_around(rect_center(bounds), width, height);
    draw_rect(canvas, bounds, color_fade(COLOR_NIGHT, 0.45F));
    draw_panel(canvas, card);

    Page page = {.body = rect_inset(card, MARGIN)};
    page.heading = cut_top(&page.body, HEADING_HEIGHT);
    page.footer = cut_bottom(&page.body, FOOTER_HEIGHT);
    page.body.y += SECTION_GAP;
    page.body.h -= 2 * SECTION_GAP;
    TextStyle style = style_strong(page.heading.w);
    style.size = 34;
    cut_left(&page.heading, draw_text(canvas, left_of(page.heading, 0), style, title));
    return page;
}

bool page_wants_back(App *app) {
    bool wanted = ui_take(&app->ui, MENU_COMMAND_BACK);
    if (wanted) {
        ui_sound(&app->ui, MENU_BACK);
    }
    return wanted;
}

void page_back_button(App *app, Page *page) {
    if (ui_button(&app->ui, cut_left(&page->footer, 140), "Back") || page_wants_back(app)) {
        stack_pop(&app->stack);
    }
}

void page_mode_rows(App *app, Rect *body, uint32_t *mode, uint32_t *difficulty) {
    static const char *const ABOUT[MODE_COUNT] = {
        [MODE_HUNT] = "Five minutes, as many lives as it takes. The highest score wins.",
        [MODE_SURVIVAL] =
            "One life. Alone it is a run for the high score; in company, outlast all.",
        [MODE_WAVES] = "Together against the field, with shared lives, and weasels from wave 3.",
    };
    Ui *ui = &app->ui;
    ui_stepper(ui, cut_top(body, UI_ROW), "Mode", mode_label(*mode), mode, MODE_COUNT);
    Rect note = cut_top(body, 20);
    draw_text(ui->canvas, left_of(note, UI_PADDING), style_note(note.w), ABOUT[*mode]);
    ui_stepper(ui, cut_top(body, UI_ROW), "Difficulty", difficulty_label(*difficulty), difficulty,
               DIFFICULTY_COUNT);
}

void page_caption(App *app, Rect row, const char *text) {
    draw_text(app->ui.canvas, (Point){row.x + 2, row.y + row.h - 8}, style_note(row.w), text);
}

void page_two_lines(Canvas *canvas, Rect row, float width, const char *first, const char *second) {
    Point at = left_of(row, UI_PADDING);
    draw_text(canvas, (Point){at.x, at.y - 11}, style_strong(width), first);
    draw_text(canvas, (Point){at.x, at.y + 13}, style_note(width), second);
}
