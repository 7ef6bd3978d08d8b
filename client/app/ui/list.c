#include "client/app/ui/list.h"

#include "client/app/ui/widgets.h"

#define ROW_GAP 6.0F
#define RING_ROOM 6.0F /* for the focus mark around a row */
#define DRAG_THRESHOLD 12.0F
#define TABLE_HEADING 22.0F
#define TABLE_ROW 36.0F
#define NARROW_TABLE 660.0F
#define COLUMN_GAP 16.0F

static void follow_pointer(Ui *ui, List *list) {
    const MenuIntent *intent = &ui->intent;
    if (intent->pointer == POINTER_DOWN) {
        list->scroll_when_pressed = list->scroll;
    }
    float pulled = intent->at.y - ui->held_from.y;
    float sideways = fabsf(intent->at.x - ui->held_from.x);
    bool grasped = intent->pointer_held && rect_contains(list->frame, ui->held_from) &&
                   !ui->sliding && list->content_height > list->frame.h + 1;
    list->dragging = grasped && (list->dragging || fabsf(pulled) > fmaxf(DRAG_THRESHOLD, sideways));
    if (list->dragging) {
        list->scroll = list->scroll_when_pressed - pulled;
        ui->held = ui->typing = 0;
    }
    list->scroll -= intent->wheel * fmaxf(list->row_height, UI_ROW);
}

Rect ui_scroll_begin(Ui *ui, List *list, Rect frame, float content_height) {
    frame.h = fmaxf(frame.h, 0);
    list->resized = frame.h != list->frame.h;
    list->frame = frame;
    list->content_height = content_height;
    follow_pointer(ui, list);
    list->scroll = fmaxf(0, fminf(list->scroll, content_height - frame.h));
    ui->in_list = true;
    ui->list_frame = frame;
    ui->list_row = 0;
    sketch_push_clip(&ui->sketch, rect_inset(frame, -RING_ROOM + 1));
    frame.y -= list->scroll;
    return frame;
}

void ui_list_begin(Ui *ui, List *list, Rect frame, uint32_t row_count, float row_height) {
    list->row_height = row_height;
    ui_scroll_begin(ui, list, frame, (float)row_count * (row_height + ROW_GAP) - ROW_GAP);
}

Rect ui_list_row(Ui *ui, const List *list, uint32_t index) {
    ui->list_row = index;
    float top = (float)index * (list->row_height + ROW_GAP) - list->scroll;
    return (Rect){list->frame.x, list->frame.y + top, list->frame.w, list->row_height};
}

bool ui_list_shows(const List *list, Rect row) {
    return row.y + row.h > list->frame.y - RING_ROOM &&
           row.y < list->frame.y + list->frame.h + RING_ROOM;
}

RowSpan ui_list_span(const List *list, uint32_t row_count, uint32_t margin) {
    float pitch = list->row_height + ROW_GAP;
    uint32_t first = (uint32_t)(list->scroll / pitch);
    uint32_t end = (uint32_t)ceilf((list->scroll + list->frame.h) / pitch);
    return (RowSpan){first - min_u32(first, margin), min_u32(end + margin, row_count)};
}

bool ui_list_item(Ui *ui, const List *list, Rect row, const char *name) {
    WidgetState state = ui_widget(ui, name, row, 0);
    if (ui_list_shows(list, row)) {
        ui_sketch_row(ui, row, state);
    }
    return state.activated;
}

static void follow_focus(const Ui *ui, List *list) {
    for (uint32_t i = 0; i < ui->widget_count; i++) {
        const Widget *widget = &ui->widgets[i];
        if (widget->id == ui->focus && widget->in_list) {
            float above = list->frame.y - widget->rect.y;
            float below = widget->rect.y + widget->rect.h - (list->frame.y + list->frame.h);
            list->scroll += fmaxf(0, below) - fmaxf(0, above);
        }
    }
}

void ui_list_end(Ui *ui, List *list) {
    sketch_pop_clip(&ui->sketch);
    ui->in_list = false;
    Rect frame = list->frame;
    if (list->content_height > frame.h + 1) {
        float height = fmaxf(30, frame.h * frame.h / list->content_height);
        float top = (frame.h - height) * list->scroll / (list->content_height - frame.h);
        sketch_rounded(&ui->sketch, (Rect){frame.x + frame.w + 6, frame.y + top, 5, height}, 3,
                       COLOR_HOVER);
    }
    /* An on-screen keyboard must not push its own field out of sight. */
    if (ui->focus_moved || (list->resized && ui->wants_text)) {
        follow_focus(ui, list);
    }
}

static float shares_before(Table table, Rect row, uint32_t end) {
    float sum = 0;
    for (uint32_t i = 0; i < end; i++) {
        sum += table.columns[i].optional && row.w < NARROW_TABLE ? 0 : table.columns[i].share;
    }
    return sum;
}

static void sketch_cell(Ui *ui, Table table, Rect row, uint32_t index, TextStyle style,
                        const char *text) {
    if (table.columns[index].optional && row.w < NARROW_TABLE) {
        return;
    }
    float width =
        (row.w - 2 * UI_PADDING + COLUMN_GAP) / shares_before(table, row, table.column_count);
    Rect cell = {row.x + UI_PADDING + shares_before(table, row, index) * width, row.y,
                 table.columns[index].share * width - COLUMN_GAP, row.h};
    style.align = table.columns[index].align;
    style.max_width = cell.w;
    sketch_text(&ui->sketch, style.align == ALIGN_LEFT ? left_of(cell, 0) : right_of(cell, 0),
                style, text);
}

void ui_table_begin(Ui *ui, Table table, Rect area, uint32_t row_count) {
    Rect headings = cut_top(&area, TABLE_HEADING);
    for (uint32_t i = 0; i < table.column_count; i++) {
        sketch_cell(ui, table, headings, i, style_note(0), table.columns[i].heading);
    }
    ui_list_begin(ui, table.list, area, row_count, TABLE_ROW);
}

void ui_table_row(Ui *ui, Table table, uint32_t index, const Phrase *cells, bool highlighted) {
    Rect row = ui_list_row(ui, table.list, index);
    /* It does nothing when pressed, but the focus has to pass through it to scroll. */
    WidgetState state = ui_widget(ui, "Row", row, WIDGET_QUIET | WIDGET_PASSIVE);
    if (!ui_list_shows(table.list, row)) {
        return;
    }
    ui_sketch_row(ui, row, (WidgetState){.marked = state.marked});
    TextStyle style = highlighted ? style_colored(style_strong(0), COLOR_ACCENT) : style_body(0);
    for (uint32_t i = 0; i < table.column_count; i++) {
        sketch_cell(ui, table, row, i, style, cells[i].text);
    }
}
