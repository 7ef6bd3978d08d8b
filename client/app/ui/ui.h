/* The core of the menus: who has the focus, and what was pressed.

   A screen declares its widgets afresh every update, in reading order. Neighbours of equal height
   on the canvas form a row. Up and down move between rows, left and right within one, so whatever
   is declared can be reached by keys and gamepads as well as by pointing. */
#pragma once

#include "client/app/audio/audio.h"
#include "client/app/input/intent.h"
#include "client/app/ui/layout.h"
#include "client/app/ui/sketch.h"

enum { UI_WIDGETS_MAX = 640, UI_NAME_SIZE = 48 };

typedef uint64_t WidgetId; /* 0 is none */

typedef enum WidgetFlags {
    WIDGET_PREFERRED = 1 << 0,    /* has the focus when its screen opens */
    WIDGET_POINTER_ONLY = 1 << 1, /* keys and gamepads have a shortcut instead */
    WIDGET_QUIET = 1 << 2,        /* makes its own sound */
    WIDGET_PASSIVE = 1 << 3,      /* pressing it does nothing, so it need not fit a finger */
    WIDGET_TYPE_AT_ONCE = 1 << 4, /* a text field that raises the keyboard without a tap */
} WidgetFlags;

typedef struct Widget {
    WidgetId id;
    char name[UI_NAME_SIZE];
    Rect rect;
    unsigned flags;
    bool in_list;
    Rect clip; /* in a list, its frame */
} Widget;

typedef struct WidgetState {
    WidgetId id;
    bool focused; /* commands go to it */
    bool marked;  /* focused, and the player is not pointing, so that has to show */
    bool hovered;
    bool held;
    bool clicked;
    bool activated; /* clicked, or accepted while focused */
} WidgetState;

typedef struct TextCursor {
    WidgetId field;
    size_t offset;
    bool all_selected;
} TextCursor;

typedef struct Ui {
    Canvas *canvas; /* only to measure text */
    Rect bounds;
    Rect safe;    /* the part that no notch or keyboard covers */
    float target; /* the least width and height of anything that is pressed */
    Sketch sketch;
    Audio *audio;
    MenuIntent intent; /* a widget clears what it has used */
    double seconds;

    Widget widgets[UI_WIDGETS_MAX];
    uint32_t widget_count;
    WidgetId focus, held;
    bool focus_moved; /* by a command, in the last frame */
    Point held_from;
    bool sliding;    /* what is held follows the pointer sideways, so nothing scrolls */
    WidgetId typing; /* the text field that a finger has chosen */

    bool in_list;
    Rect list_frame;
    uint32_t list_row; /* tells apart widgets of one name */

    TextCursor cursor;
    bool has_text_field;
    bool wants_text; /* a field has the focus, and this is its place */
    Rect text_area;
} Ui;

void ui_begin(Ui *ui, const MenuIntent *intent, double seconds);
void ui_end(Ui *ui);

/* Declares something that can be focused and pressed. Its name is unique on its screen or row. */
WidgetState ui_widget(Ui *ui, const char *name, Rect rect, unsigned flags);

/* True, once, if that is this frame's command. */
bool ui_take(Ui *ui, MenuCommand command);

/* -1 for left, 1 for right, else 0. */
int32_t ui_take_step(Ui *ui);

/* Whether a widget of the last frame lies there. */
bool ui_covers(const Ui *ui, Point point);

void ui_sound(Ui *ui, MenuSound sound);
