#include "client/app/screens/page.h"

#define MARGIN 32.0F
#define HEADING_HEIGHT 52.0F
#define FOOTER_HEIGHT 52.0F
#define SECTION_GAP 8.0F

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
    sketch_add(sketch, (SketchMark){paint_panel, .rect = card}, NULL);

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
