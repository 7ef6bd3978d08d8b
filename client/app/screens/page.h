/* What the screens share: the card that they stand on, a few kinds of row, and controls over play.
 */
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

/* The rest are the controls over a match or a replay, in the places that the HUD leaves free. */

/* The buttons in the top left corner. */
typedef enum CornerButton { CORNER_MENU, CORNER_LOG, CORNER_CHAT } CornerButton;

bool overlay_corner_button(ScreenContext *context, CornerButton corner, const char *name,
                           Sprite sprite);

/* A row in the middle of the bottom. */
Rect overlay_bar(const Ui *ui, float width);

/* Cuts an arrow off each end of the bar. Returns -1 or 1 if one was pressed, else 0. */
int32_t overlay_follow_buttons(Ui *ui, Rect *bar);

/* Opens, scrolls and closes the event log, and switches the statistics. */
void overlay_log_and_stats(ScreenContext *context);

void overlay_toggle_log(ScreenContext *context);
