/* UTF-8 text on the canvas. What the game's font lacks comes from any other installed font. */
#pragma once

#include "client/app/draw/canvas.h"

#define TEXT_SMALL 15.0F
#define TEXT_BODY 19.0F
#define TEXT_LARGE 26.0F
#define TEXT_TITLE 42.0F

/* Between these, text reads in the direction of its own first letter and cannot reorder what is
   around it. A name in one of the game's sentences is formatted with QUOTED in place of "%s". */
#define ISOLATE_START "\xE2\x81\xA8"
#define ISOLATE_END "\xE2\x81\xA9"
#define QUOTED ISOLATE_START "%s" ISOLATE_END

typedef enum TextAlign { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } TextAlign;

typedef struct TextStyle {
    float size; /* each size is rasterised afresh, so do not animate it */
    Color color;
    TextAlign align;
    bool bold;
    bool outlined; /* with a dark edge, for text that stands straight on the field */
    bool quoted;   /* somebody's own words, which may read from the right */
    bool shrinks;  /* a line that is too long gets smaller, down to TEXT_SMALL, before it is cut */
    float max_width; /* 0 for any. A longer line ends in an ellipsis, or wraps in a paragraph */
} TextStyle;

/* The size at which a line is drawn: never less than TEXT_POINTS_MIN. */
float text_size(Canvas *canvas, TextStyle style, const char *text);

/* One line. `at.x` is its left, centre or right, and `at.y` its middle. Returns its width. */
float draw_text(Canvas *canvas, Point at, TextStyle style, const char *text);

__attribute__((format(printf, 4, 5))) float draw_textf(Canvas *canvas, Point at, TextStyle style,
                                                       const char *format, ...);

/* Wraps at spaces and newlines. Here `at.y` is the top. Returns the height. */
float draw_paragraph(Canvas *canvas, Point at, TextStyle style, const char *text);

float text_width(Canvas *canvas, TextStyle style, const char *text);

/* How far from the line's left a caret stands before the character at that byte. */
float text_caret(Canvas *canvas, TextStyle style, const char *text, size_t offset);

float text_paragraph_height(Canvas *canvas, TextStyle style, const char *text);
float text_line_height(TextStyle style);
