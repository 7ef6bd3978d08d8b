#include "client/app/ui/table.h"

#include "client/app/ui/widgets.h"

#define HEADING_HEIGHT 22.0F
#define ROW_HEIGHT 36.0F
#define COLUMN_GAP 16.0F

static void sketch_cell(Ui *ui, Table table, Rect row, uint32_t index, TextStyle style,
                        const char *text) {
    float width = row.w - 2 * UI_PADDING + COLUMN_GAP;
    Rect cell = {row.x + UI_PADDING, row.y, table.columns[index].share * width - COLUMN_GAP, row.h};
    for (uint32_t i = 0; i < index; i++) {
        cell.x += table.columns[i].share * width;
    }
    style.align = table.columns[index].align;
    style.max_width = cell.w;
    sketch_text(&ui->sketch, style.align == ALIGN_LEFT ? left_of(cell, 0) : right_of(cell, 0),
                style, text);
}

void ui_table_begin(Ui *ui, Table table, Rect area, uint32_t row_count) {
    Rect headings = cut_top(&area, HEADING_HEIGHT);
    for (uint32_t i = 0; i < table.column_count; i++) {
        sketch_cell(ui, table, headings, i, style_note(0), table.columns[i].heading);
    }
    ui_list_begin(ui, table.list, area, row_count, ROW_HEIGHT);
}

void ui_table_row(Ui *ui, Table table, uint32_t index, const Phrase *cells, bool highlighted) {
    Rect row = ui_list_row(ui, table.list, index);
    /* It does nothing when pressed, but the focus has to pass through it to scroll. */
    WidgetState state = ui_widget(ui, "Row", row, WIDGET_QUIET);
    if (!ui_list_shows(table.list, row)) {
        return;
    }
    ui_sketch_row(ui, row, (WidgetState){.marked = state.marked});
    TextStyle style = highlighted ? style_colored(style_strong(0), COLOR_ACCENT) : style_body(0);
    for (uint32_t i = 0; i < table.column_count; i++) {
        sketch_cell(ui, table, row, i, style, cells[i].text);
    }
}
