/* What the screens share: the card that they stand on, and a few kinds of row. */
#pragma once

#include "client/app/screens/screens.h"
#include "client/app/ui/phrase.h"
#include "client/app/ui/widgets.h"

#define PAGE_WIDTH 760.0F
#define PAGE_HEIGHT 720.0F
#define PAGE_BUTTON_WIDTH 200.0F

typedef struct Page {
    Rect heading; /* the room to the right of the title */
    Rect body;
    Rect footer; /* a row for buttons */
} Page;

/* Dims the field, and puts a card in the middle of the window. */
Page page_begin(Ui *ui, const char *title, float width, float height);

/* The height of a card that has a body of that height. */
float page_height_for(float body_height);

/* Takes the left end of the footer. The button, Escape or B leaves the screen. */
void page_back_button(ScreenContext *context, Page *page);

/* True if Escape or B was pressed. */
bool page_wants_back(Ui *ui);

/* The rows of Solo and Host. */
void page_mode_rows(Ui *ui, Rect *body, uint32_t *mode, uint32_t *difficulty);

/* Small words over a group of rows. */
void page_caption(Ui *ui, Rect row, const char *text);

/* A list row's name, and a note under it. */
void page_two_lines(Sketch *sketch, Rect row, float width, const char *first, const char *second);
