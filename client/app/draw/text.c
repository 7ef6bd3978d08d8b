#include "client/app/draw/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>
#include <xxhash.h>

#include "client/app/draw/mesh.h"
#include "client/platform/fonts.h"

enum {
    FORMATTED_SIZE = 1024,
    LINE_SIZE = 2048,
    FONT_PIXELS_MAX = 400,
    STRIP_PIXELS = 1024, /* a longer line is drawn in several pictures, to fit in the atlas */
    REPLACEMENT_CHARACTER = 0xFFFD,
};

/* As shares of the size. */
static const float LINE_HEIGHT = 1.35F;
static const float BASELINE_BELOW_MIDDLE = 0.35F;
static const float OUTLINE_WIDTH = 0.055F;
static const float INK_ABOVE = 1.15F, INK_BELOW = 0.45F, INK_BESIDE = 0.15F;

static const char ELLIPSIS[] = "\u2026";

typedef struct TextSpan {
    const char *text;
    size_t length;
    bool shortened; /* an ellipsis follows it */
} TextSpan;

static float legible(const Canvas *canvas, float size) {
    return fmaxf(size, TEXT_POINTS_MIN * canvas_shape(canvas).point);
}

/* The span as the fonts take it. What is not UTF-8 becomes the replacement character. */
static TextLine line_of(Canvas *canvas, const TextStyle *style, TextSpan span,
                        char text[LINE_SIZE]) {
    enum { ROOM_AT_END = 16 };
    size_t used = SDL_strlcpy(text, style->quoted ? ISOLATE_START : "", LINE_SIZE);
    for (size_t at = 0; at < span.length && used < LINE_SIZE - ROOM_AT_END;) {
        int32_t character = 0;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)span.text + at,
                                                 (utf8proc_ssize_t)(span.length - at), &character);
        character = size > 0 ? SDL_max(character, ' ') : REPLACEMENT_CHARACTER;
        at += size > 0 ? (size_t)size : 1;
        used += (size_t)utf8proc_encode_char(character, (uint8_t *)text + used);
    }
    snprintf(text + used, LINE_SIZE - used, "%s%s", span.shortened ? ELLIPSIS : "",
             style->quoted ? ISOLATE_END : "");
    int pixels = (int)lroundf(legible(canvas, style->size) * canvas_pixels_per_unit(canvas));
    return (TextLine){text, SDL_clamp(pixels, 4, FONT_PIXELS_MAX), style->bold};
}

static uint64_t line_key(TextLine line) {
    return XXH3_64bits_withSeed(line.text, strlen(line.text),
                                2 * (uint64_t)line.pixels + line.bold);
}

static int line_pixels(Canvas *canvas, TextLine line) {
    uint64_t key = line_key(line);
    KnownWidth *known = canvas_known_width(canvas, key);
    if (known->key != key) {
        *known = (KnownWidth){key, fonts_measure(canvas_fonts(canvas), line)};
    }
    return known->pixels;
}

static float span_width(Canvas *canvas, const TextStyle *style, TextSpan span) {
    char text[LINE_SIZE];
    int pixels = line_pixels(canvas, line_of(canvas, style, span, text));
    return (float)pixels / canvas_pixels_per_unit(canvas);
}

/* What comes before `fonts` names the picture, and has no padding. */
typedef struct StripRecipe {
    uint64_t line_key;
    SDL_Rect area;
    Color color;
    int outline;
    Fonts *fonts;
    TextLine line;
} StripRecipe;

static SDL_Surface *paint_strip(const void *recipe) {
    const StripRecipe *strip = recipe;
    return fonts_render(strip->fonts, strip->line, strip->area, strip->color, strip->outline);
}

/* With `outline` above 0 it draws the edge in place of the letters. The colour is painted into the
   picture, because a tint would also fall on emoji. */
static void draw_strips(Canvas *canvas, Point pen, TextLine line, Color color, int outline) {
    float pixel = 1 / canvas_pixels_per_unit(canvas);
    int beside = (int)ceilf((float)line.pixels * INK_BESIDE) + outline;
    int above = (int)ceilf((float)line.pixels * INK_ABOVE) + outline;
    int height = above + (int)ceilf((float)line.pixels * INK_BELOW) + outline;
    int end = line_pixels(canvas, line) + beside;
    StripRecipe strip = {.line_key = line_key(line),
                         .color = {color.r, color.g, color.b, 255},
                         .outline = outline,
                         .fonts = canvas_fonts(canvas),
                         .line = line};
    for (int x = -beside; x < end && line.text[0] != '\0'; x += STRIP_PIXELS) {
        strip.area = (SDL_Rect){x, -above, SDL_min(end - x, STRIP_PIXELS), height};
        Region region = canvas_picture(canvas, paint_strip, &strip, offsetof(StripRecipe, fonts));
        Rect place = {pen.x + (float)x * pixel, pen.y - (float)above * pixel,
                      (float)region.width * pixel, (float)region.height * pixel};
        canvas_blit(canvas, region, place, (Color){255, 255, 255, color.a});
    }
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
        if (span_width(canvas, style, (TextSpan){span.text, whole, span.shortened}) <= width) {
            fits = whole;
        } else {
            too_long = middle;
        }
    }
    return fits;
}

/* The whole text, or as much as fits before an ellipsis. */
static TextSpan shortened(Canvas *canvas, const TextStyle *style, const char *text) {
    TextSpan span = {.text = text, .length = strlen(text)};
    if (style->max_width > 0 && span_width(canvas, style, span) > style->max_width + 0.01F) {
        span.shortened = true;
        span.length = fitting_length(canvas, style, span, style->max_width);
    }
    return span;
}

static float draw_span(Canvas *canvas, Point at, const TextStyle *style, TextSpan span) {
    static const float SHARE_BEFORE[] = {
        [ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5F, [ALIGN_RIGHT] = 1};
    char text[LINE_SIZE];
    TextLine line = line_of(canvas, style, span, text);
    float width = (float)line_pixels(canvas, line) / canvas_pixels_per_unit(canvas);
    Point pen = {canvas_snap(canvas, at.x - width * SHARE_BEFORE[style->align]),
                 canvas_snap(canvas, at.y + style->size * BASELINE_BELOW_MIDDLE)};
    if (style->outlined) {
        int outline =
            (int)lroundf((1.1F + style->size * OUTLINE_WIDTH) * canvas_pixels_per_unit(canvas));
        float opacity = (float)style->color.a / 255;
        draw_strips(canvas, pen, line, color_fade(COLOR_PANEL, opacity * opacity * opacity),
                    SDL_max(outline, 1));
    }
    draw_strips(canvas, pen, line, style->color, 0);
    return width;
}

float text_size(Canvas *canvas, TextStyle style, const char *text) {
    TextSpan span = {.text = text, .length = strlen(text)};
    while (style.shrinks && style.max_width > 0 && style.size > TEXT_SMALL &&
           span_width(canvas, &style, span) > style.max_width) {
        style.size -= 1;
    }
    return legible(canvas, style.size);
}

float draw_text(Canvas *canvas, Point at, TextStyle style, const char *text) {
    style.size = text_size(canvas, style, text);
    return draw_span(canvas, at, &style, shortened(canvas, &style, text));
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
    style.size = text_size(canvas, style, text);
    return span_width(canvas, &style, shortened(canvas, &style, text));
}

float text_caret(Canvas *canvas, TextStyle style, const char *text, size_t offset) {
    char cleaned[LINE_SIZE];
    TextLine before = line_of(canvas, &style, (TextSpan){.text = text, .length = offset}, cleaned);
    size_t cleaned_offset = strlen(before.text) - (style.quoted ? strlen(ISOLATE_END) : 0);
    TextLine line =
        line_of(canvas, &style, (TextSpan){.text = text, .length = strlen(text)}, cleaned);
    return (float)fonts_caret(canvas_fonts(canvas), line, cleaned_offset) /
           canvas_pixels_per_unit(canvas);
}

float text_line_height(TextStyle style) {
    return style.size * LINE_HEIGHT;
}

/* Breaks after the last word that fits, or inside a word that is longer than a line. */
static size_t wrapped_length(Canvas *canvas, const TextStyle *style, TextSpan line) {
    size_t length = 0;
    while (length < line.length) {
        size_t longer = length + 1 + strcspn(line.text + length + 1, " \n");
        if (span_width(canvas, style, (TextSpan){.text = line.text, .length = longer}) >
            style->max_width) {
            break;
        }
        length = longer;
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
    TextSpan line = {.text = *text, .length = strcspn(*text, "\n")};
    if (style->max_width > 0) {
        line.length = wrapped_length(canvas, style, line);
    }
    *text += line.length;
    *text += strspn(*text, " ");
    *text += **text == '\n';
    return line;
}

/* Whether a quotation is still open at the end of the line. */
static bool ends_quoted(TextSpan line, bool quoted) {
    size_t size = strlen(ISOLATE_START);
    for (size_t at = 0; at + size <= line.length; at++) {
        if (memcmp(line.text + at, ISOLATE_START, size) == 0) {
            quoted = true;
        } else if (memcmp(line.text + at, ISOLATE_END, size) == 0) {
            quoted = false;
        }
    }
    return quoted;
}

float draw_paragraph(Canvas *canvas, Point at, TextStyle style, const char *text) {
    float height = 0;
    while (*text) {
        Point middle = {at.x, at.y + height + text_line_height(style) / 2};
        TextSpan line = take_line(canvas, &style, &text);
        draw_span(canvas, middle, &style, line);
        style.quoted = ends_quoted(line, style.quoted);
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
