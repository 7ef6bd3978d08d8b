/* What the screens share: the card that they stand on, a few kinds of row, and controls over play.
 */
#pragma once

#include "client/app/screens/screens.h"
#include "client/app/ui/phrase.h"
#include "client/app/ui/widgets.h"

#define PAGE_WIDTH 760.0F
#define PAGE_HEIGHT 720.0F
#define PAGE_BUTTON_WIDTH 200.0F
#define PAGE_LOW_SCREEN 520.0F /* a phone on its side has less height than this */

typedef struct PageDef {
    const char *title;
    float width;   /* on a desktop. A small screen gives it less of this and of the height. */
    float height;  /* 0 for as much as the body takes */
    bool has_list; /* the body stays still, for a list that scrolls inside it */

    /* These may be NULL. They stand beside the title if there is room, and else under it. */
    const char *note;
    const char *const *tabs;
    uint32_t tab_count, *tab;
} PageDef;

/* A card: a heading, a body from whose top the screen cuts its rows, and a footer of buttons. It
   keeps to the safe part of the canvas, and the body scrolls if it does not fit. The first use of
   the footer ends the body, so every page has one, and it comes last. */
typedef struct Page {
    Rect heading; /* the room to the right of the title */
    Rect body;
    bool narrow; /* as on an upright phone */
    bool tab_changed;

    /* The rest is page.c's. */
    ScreenContext *context;
    bool scrolls;
    float body_top;
    Rect footer, footer_row;
    uint32_t buttons, extra_rows;
} Page;

/* Dims the field, and puts a card in the middle of the window. */
Page page_begin(ScreenContext *context, PageDef def);

/* The next row of the body: for buttons or a toggle, and for a control with a label and a value. */
Rect page_row(Page *page);
Rect page_value_row(Page *page);

void page_paragraph(Page *page, TextStyle style, const char *text);

/* The place of the next button from either end of the footer. On a narrow page two share the row,
   and each further one gets a row above it. */
Rect page_left_button(Page *page, float width);
Rect page_right_button(Page *page, float width);

/* What the buttons have left of the footer's row. */
Rect page_footer(Page *page);

/* Takes the left end of the footer. The button, Escape or B leaves the screen. */
void page_back_button(ScreenContext *context, Page *page);

/* True if Escape or B was pressed. */
bool page_wants_back(Ui *ui);

/* A field for the player's name, which shows their nickname while it is empty. True on Enter. */
bool page_name_row(Page *page, char name[NAME_SIZE], unsigned flags);

/* The rows of Solo and Host. */
void page_mode_rows(Page *page, uint32_t *mode, uint32_t *difficulty);
void page_skill_row(Page *page, uint32_t *choice);

/* A turning arc, for a wait. */
void page_spinner(ScreenContext *context, Point at);

/* A spinner and what it waits for, as the next row. */
void page_wait_row(Page *page, const char *text);

/* Green, orange or red, by how it would feel to play. */
Color page_ping_color(uint32_t ping_ms);

/* Small words over a group of rows. */
void page_caption(Ui *ui, Rect row, const char *text);

/* A list row's name, and a note under it. */
void page_two_lines(Sketch *sketch, Rect row, float width, const char *first, const char *second);

/* A player's swatch and name, in at most that width. */
void page_player(Sketch *sketch, Rect row, float width, const PlayerInfo *player);

/* The rest are the controls over a match or a replay, in the places that the HUD leaves free. */

/* The buttons in the top left corner. */
typedef enum CornerButton { CORNER_MENU, CORNER_LOG, CORNER_CHAT } CornerButton;

bool overlay_corner_button(ScreenContext *context, CornerButton corner, const char *name,
                           Sprite sprite);

HudLayout overlay_layout(const ScreenContext *context);

/* A row in the middle of the bottom, no wider than the screen. */
Rect overlay_bar(const ScreenContext *context, float width);

/* Cuts an arrow off each end of the bar. Returns -1 or 1 if one was pressed, else 0. */
int32_t overlay_follow_buttons(Ui *ui, Rect *bar);

/* A button for each emote that the row has room for. True if one was pressed. */
bool overlay_emote_buttons(ScreenContext *context, Rect row, unsigned flags);

/* Sends the emote whose key was pressed, if any. */
void overlay_emote_keys(ScreenContext *context);

static inline float overlay_emotes_width(float height) {
    return EMOTE_COUNT * (height + UI_GAP) - UI_GAP;
}

/* Opens, scrolls and closes the event log, and switches the statistics. */
void overlay_log_and_stats(ScreenContext *context);

void overlay_toggle_log(ScreenContext *context);
