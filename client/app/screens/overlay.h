/* The controls that a match and a replay share, in the places that the HUD leaves free. */
#pragma once

#include "client/app/draw/sprites.h"
#include "client/app/screen.h"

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
