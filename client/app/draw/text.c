#include "client/app/draw/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client/app/draw/mesh.h"
#include "client/platform/fonts.h"

enum { FORMATTED_SIZE = 1024, FONT_PIXELS_MAX = 400 };

/* As shares of the size. */
static const float LINE_HEIGHT = 1.35F;
static const float BASELINE_BELOW_MIDDLE = 0.35F;
static const float OUTLINE_WIDTH = 0.055F;

static const char ELLIPSIS[] = "\xE2\x80\xA6";

typedef struct TextSpan {
    const char *text;
    size_t length;
} TextSpan;

typedef struct RunRecipe {
    TextRun run;
    Fonts *fonts;
} RunRecipe;

static SDL_Surface *paint_run(const void *recipe) {
    const RunRecipe *wanted = recipe;
    return fonts_render(wanted->fonts, &wanted->run);
}

/* Moves the span past its first run. */
static TextRun take_run(Canvas *canvas, const TextStyle *style, TextSpan *span) {
    TextRun run;
    size_t taken =
        fonts_next_run(canvas_fonts(canvas), span->text, span->length, style->bold, &run);
    int pixels = (int)lroundf(style->size * canvas_pixels_per_unit(canvas));
    run.pixels = SDL_clamp(pixels, 4, FONT_PIXELS_MAX);
    span->text += taken;
    span->length -= taken;
    return run;
}

static float span_width(Canvas *canvas, const TextStyle *style, TextSpan span) {
    int pixels = 0;
    while (span.length > 0) {
        TextRun run = take_run(canvas, style, &span);
        pixels += fonts_measure(canvas_fonts(canvas), &run).width;
    }
    return (float)pixels / canvas_pixels_per_unit(canvas);
}

/* Returns where the pen ends. With `outline` above 0 it draws the edge in place of the letters. */
static Point draw_span(Canvas *canvas, Point pen, const TextStyle *style, TextSpan span,
                       int outline) {
    float pixel = 1 / canvas_pixels_per_unit(canvas);
    float opacity = (float)style->color.a / 255;
    Color color = outline > 0 ? color_fade(COLOR_PANEL, opacity * opacity * opacity) : style->color;
    while (span.length > 0) {
        RunRecipe recipe = {take_run(canvas, style, &span), canvas_fonts(canvas)};
        TextRunSize size = fonts_measure(recipe.fonts, &recipe.run);
        recipe.run.outline = outline;
        if (recipe.run.text[0] != ' ' && size.width > 0) {
            Region region = canvas_picture(canvas, paint_run, &recipe, sizeof recipe.run);
            Rect place = {pen.x - (float)outline * pixel,
                          pen.y - (float)(size.ascent + outline) * pixel,
                          (float)region.width * pixel, (float)region.height * pixel};
            canvas_blit(canvas, region, place, color);
        }
        pen.x += (float)size.width * pixel;
    }
    return pen;
}

static bool is_continuation_byte(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* The most whole characters that fit. */
static size_t fitting_length(Canvas *canvas, const TextStyle *style, TextSpan span, float width) {
    size_t fits = 0;
    size_t too_long = span.length + 1;
    while (fits + 1 < too_long) {
        size_t middle = (fits + too_long) / 2;
        size_t whole = middle;
        while (whole < span.length && is_continuation_byte(span.text[whole])) {
            whole++;
        }
        if (span_width(canvas, style, (TextSpan){span.text, whole}) <= width) {
            fits = whole;
        } else {
            too_long = middle;
        }
    }
    return fits;
}

/* Shortens a span that is too wide and sets `ending` to follow it. Returns the width of both. */
static float shorten(Canvas *canvas, const TextStyle *style, TextSpan *span, TextSpan *ending) {
    *ending = (TextSpan){ELLIPSIS, 0};
    float width = span_width(canvas, style, *span);
    if (style->max_width <= 0 || width <= style->max_width + 0.01F) {
        return width;
    }
    ending->length = strlen(ELLIPSIS);
    float dots = span_width(canvas, style, *ending);
    span->length = fitting_length(canvas, style, *span, style->max_width - dots);
    return span_width(canvas, style, *span) + dots;
}

static float draw_line_of_text(Canvas *canvas, Point at, const TextStyle *style, TextSpan span) {
    static const float SHARE_BEFORE[] = {
        [ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5F, [ALIGN_RIGHT] = 1};
    TextSpan ending;
    float width = shorten(canvas, style, &span, &ending);
    Point pen = {canvas_snap(canvas, at.x - width * SHARE_BEFORE[style->align]),
                 canvas_snap(canvas, at.y + style->size * BASELINE_BELOW_MIDDLE)};
    if (style->outlined) {
        int outline =
            (int)lroundf((1.1F + style->size * OUTLINE_WIDTH) * canvas_pixels_per_unit(canvas));
        outline = SDL_max(outline, 1);
        draw_span(canvas, draw_span(canvas, pen, style, span, outline), style, ending, outline);
    }
    draw_span(canvas, draw_span(canvas, pen, style, span, 0), style, ending, 0);
    return width;
}

float draw_text(Canvas *canvas, Point at, TextStyle style, const char *text) {
    return draw_line_of_text(canvas, at, &style, (TextSpan){text, strlen(text)});
}

float draw_textf(Canvas *canvas, Point at, TextStyle style, const char *format, ...) {
    char text[FORMATTED_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return draw_text(canvas, at, style, text);
}

float text_width(Canvas *canvas, TextStyle style, const char *text) {
    TextSpan span = {text, strlen(text)};
    TextSpan ending;
    return shorten(canvas, &style, &span, &ending);
}

float text_line_height(TextStyle style) {
    return style.size * LINE_HEIGHT;
}

/* Breaks after the last word that fits, or inside a word that is longer than a line. */
static size_t wrapped_length(Canvas *canvas, const TextStyle *style, TextSpan line) {
    size_t length = 0;
    float width = 0;
    while (length < line.length) {
        TextSpan word = {line.text + length, 1 + strcspn(line.text + length + 1, " \n")};
        width += span_width(canvas, style, word);
        if (width > style->max_width) {
            break;
        }
        length += word.length;
    }
    if (length > 0 || line.length == 0) {
        return length;
    }
    length = fitting_length(canvas, style, line, style->max_width);
    while (length == 0 || is_continuation_byte(line.text[length])) {
        length++;
    }
    return length;
}

/* Moves `text` past the line that it returns. */
static TextSpan take_line(Canvas *canvas, const TextStyle *style, const char **text) {
    TextSpan line = {*text, strcspn(*text, "\n")};
    if (style->max_width > 0) {
        line.length = wrapped_length(canvas, style, line);
    }
    *text += line.length;
    *text += strspn(*text, " ");
    *text += **text == '\n';
    return line;
}

float draw_paragraph(Canvas *canvas, Point at, TextStyle style, const char *text) {
    TextStyle whole = style;
    whole.max_width = 0;
    float height = 0;
    while (*text) {
        Point middle = {at.x, at.y + height + text_line_height(style) / 2};
        draw_line_of_text(canvas, middle, &whole, take_line(canvas, &style, &text));
        height += text_line_height(style);
    }
    return height;
}

float text_paragraph_height(Canvas *canvas, TextStyle style, const char *text) {
    float height = 0;
    while (*text) {
        take_line(canvas, &style, &text);
        height += text_line_height(style);
    }
    return height;
}
