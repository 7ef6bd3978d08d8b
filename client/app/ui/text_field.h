/* One line of editable text. */
#pragma once

#include "client/app/ui/ui.h"

typedef struct TextField {
    const char *name;
    bool labelled; /* the name is shown beside it */
    const char *placeholder;
    char *text;
    size_t size;           /* at most TEXT_FIELD_SIZE_MAX */
    size_t characters_max; /* 0 for as many as fit */
    bool secret;
    unsigned flags;
} TextField;

enum { TEXT_FIELD_SIZE_MAX = 512 };

/* True when the player presses Enter in it. */
bool ui_text_field(Ui *ui, Rect row, TextField field);

/* Replaces the field's text with the clipboard's. */
void text_field_paste(TextField field);
