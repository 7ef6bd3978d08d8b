/* The controls that screens are made of. Each sketches itself and says what the player did. */
#pragma once

#include "client/app/ui/ui.h"

static inline TextStyle style_body(float max_width) {
    return (TextStyle){
        .size = TEXT_BODY, .color = COLOR_TEXT, .shrinks = true, .max_width = max_width};
}

static inline TextStyle style_strong(float max_width) {
    return (TextStyle){.size = TEXT_BODY,
                       .color = COLOR_TEXT,
                       .bold = true,
                       .shrinks = true,
                       .max_width = max_width};
}

static inline TextStyle style_note(float max_width) {
    return (TextStyle){.size = TEXT_SMALL, .color = COLOR_MUTED, .max_width = max_width};
}

static inline TextStyle style_aligned(TextStyle style, TextAlign align) {
    style.align = align;
    return style;
}

static inline TextStyle style_colored(TextStyle style, Color color) {
    style.color = color;
    return style;
}

/* The ground of a widget, with its hover and focus marks. */
void ui_sketch_plate(Ui *ui, Rect rect, WidgetState state, Color color);
void ui_sketch_row(Ui *ui, Rect row, WidgetState state);

bool ui_button(Ui *ui, Rect rect, const char *label);
bool ui_copy_button(Ui *ui, Rect rect, const char *label, bool copied);

/* The one thing that a screen is for. `detail`, a second line, may be NULL. */
bool ui_main_button(Ui *ui, Rect rect, const char *label, const char *detail);

typedef struct Icon {
    const char *name;
    Sprite sprite;
    float angle;
    bool lit;
    unsigned flags;
} Icon;

bool ui_icon_button(Ui *ui, Rect rect, Icon icon);

/* The rest are rows with a label on the left, or on top in a row of UI_TALL_ROW. They return true
 * when they change their value. */

/* Sketches the label, and returns the place of the value. */
Rect ui_sketch_label(Ui *ui, Rect row, const char *label);

bool ui_toggle(Ui *ui, Rect row, const char *label, bool *value);

/* Steps through 0 to count - 1, and round again. `text` stands for the present value. */
bool ui_stepper(Ui *ui, Rect row, const char *label, const char *text, uint32_t *value,
                uint32_t count);

/* A percentage, in steps of five. */
bool ui_slider(Ui *ui, Rect row, const char *label, uint32_t *percent, uint32_t low, uint32_t high);

/* A bar without a label, filled to `share`. While it is dragged, returns true and the new share. */
bool ui_track(Ui *ui, Rect rect, WidgetState state, float *share);

bool ui_tabs(Ui *ui, Rect row, const char *const *labels, uint32_t count, uint32_t *chosen);

/* A few muted words in the middle of an area that has nothing else to show. */
void ui_placeholder(Ui *ui, Rect area, const char *text);
