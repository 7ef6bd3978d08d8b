/* A list of rows to read, under headings. End it with ui_list_end. */
#pragma once

#include "client/app/draw/text.h"
#include "client/app/ui/list.h"
#include "client/app/ui/phrase.h"

typedef struct Column {
    const char *heading;
    float share; /* of the width */
    TextAlign align;
} Column;

typedef struct Table {
    const Column *columns;
    uint32_t column_count;
    List *list;
} Table;

void ui_table_begin(Ui *ui, Table table, Rect area, uint32_t row_count);
void ui_table_row(Ui *ui, Table table, uint32_t index, const Phrase *cells, bool highlighted);
