/* Rows that scroll by wheel, by dragging, and after the focus. */
#pragma once

#include "client/app/ui/phrase.h"
#include "client/app/ui/ui.h"

/* The screen keeps one between frames. All zero is at the top. */
typedef struct List {
    float scroll;
    float scroll_when_pressed;
    bool dragging;

    Rect frame;
    bool resized;
    float row_height, content_height;
} List;

/* Scrolls anything of that height. Returns the frame, moved up by as much as it has scrolled. */
Rect ui_scroll_begin(Ui *ui, List *list, Rect frame, float content_height);

void ui_list_begin(Ui *ui, List *list, Rect frame, uint32_t row_count, float row_height);

/* The place of a row. Declare its widgets even when it is out of sight, so that keys reach it. */
Rect ui_list_row(Ui *ui, const List *list, uint32_t index);
bool ui_list_shows(const List *list, Rect row);

/* The rows from `first` up to `end` are in sight. A list of more than UI_WIDGETS_MAX declares only
   those and a few on either side, which is enough for keys to walk on. */
typedef struct RowSpan {
    uint32_t first, end;
} RowSpan;

RowSpan ui_list_span(const List *list, uint32_t row_count, uint32_t margin);

void ui_list_end(Ui *ui, List *list);

/* A row that can be chosen as a whole. The caller sketches its contents. */
bool ui_list_item(Ui *ui, const List *list, Rect row, const char *name);

typedef struct Column {
    const char *heading;
    float share; /* of the width */
    TextAlign align;
    bool optional; /* a narrow table leaves it out */
} Column;

/* A list of rows to read, under headings. End it with ui_list_end. */
typedef struct Table {
    const Column *columns;
    uint32_t column_count;
    List *list;
} Table;

void ui_table_begin(Ui *ui, Table table, Rect area, uint32_t row_count);
void ui_table_row(Ui *ui, Table table, uint32_t index, const Phrase *cells, bool highlighted);
