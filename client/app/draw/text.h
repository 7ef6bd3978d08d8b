/* UTF-8 text on the canvas. What the game's font lacks comes from any other installed font. */
#pragma once

#include "client/app/draw/canvas.h"

#define TEXT_SMALL 15.0F
#define TEXT_BODY 19.0F
#define TEXT_LARGE 26.0F
#define TEXT_TITLE 42.0F

typedef enum TextAlign { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } TextAlign;

typedef struct TextStyle {
    float size; /* each size is rasterised afresh, so do not animate it */
    Color color;
    TextAlign align;
    bool bold;
    bool outlined;   /* with a dark edge, for text that stands straight on the field */
    float max_width; /* 0 for any. A longer line ends in an ellipsis, or wraps in a paragraph */
} TextStyle;

/* One line. `at.x` is its left, centre or right, and `at.y` its middle. Returns its width. */
float draw_text(Canvas *canvas, Point at, TextStyle style, const char *text);

__attribute__((format(printf, 4, 5))) float draw_textf(Canvas *canvas, Point at, TextStyle style,
                                                       const char *format, ...);

/* Wraps at spaces and newlines. Here `at.y` is the top. Returns the height. */
float draw_paragraph(Canvas *canvas, Point at, TextStyle style, const char *text);

float text_width(Canvas *canvas, TextStyle style, const char *text);
float text_paragraph_height(Canvas *canvas, TextStyle style, const char *text);
float text_line_height(TextStyle style);
