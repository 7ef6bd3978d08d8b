#include "client/platform/fonts.h"

#include <pango/pangocairo.h>
#include <stdlib.h>

#include "base/memory.h"

struct Fonts {
    PangoLayout *layout;
    PangoFontDescription *font;
};

/* Text goes over any background, so it cannot use the colour fringes of a display. */
static PangoContext *create_context(void) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_base_dir(context, PANGO_DIRECTION_LTR);
    return context;
}

Fonts *fonts_create(Error *error) {
    PangoContext *context = create_context();
    Fonts *fonts = memory_new(1, sizeof *fonts);
    fonts->layout = pango_layout_new(context);
    pango_layout_set_auto_dir(fonts->layout, FALSE);
    pango_layout_set_single_paragraph_mode(fonts->layout, TRUE);
    fonts->font = pango_font_description_from_string("Quicksand,sans-serif 16px");
    PangoFont *found = pango_context_load_font(context, fonts->font);
    g_object_unref(context);
    if (!found) {
        error_set(error, "no font is installed; the game's own is Quicksand (fonts-quicksand)");
        fonts_destroy(fonts);
        return NULL;
    }
    g_object_unref(found);
    return fonts;
}

void fonts_destroy(Fonts *fonts) {
    if (fonts) {
        g_object_unref(fonts->layout);
        pango_font_description_free(fonts->font);
        free(fonts);
    }
}

static PangoLayout *lay_out(Fonts *fonts, TextLine line) {
    /* Some builds of Quicksand give the medium weight only as a family of its own. */
    pango_font_description_set_family_static(
        fonts->font, line.bold ? "Quicksand,sans-serif" : "Quicksand Medium,Quicksand,sans-serif");
    pango_font_description_set_absolute_size(fonts->font, line.pixels * PANGO_SCALE);
    pango_font_description_set_weight(fonts->font,
                                      line.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_MEDIUM);
    pango_layout_set_font_description(fonts->layout, fonts->font);
    pango_layout_set_text(fonts->layout, line.text, -1);
    return fonts->layout;
}

int fonts_measure(Fonts *fonts, TextLine line) {
    int width = 0;
    pango_layout_get_size(lay_out(fonts, line), &width, NULL);
    return PANGO_PIXELS(width);
}

int fonts_caret(Fonts *fonts, TextLine line, size_t offset) {
    const char *before = g_utf8_find_prev_char(line.text, line.text + offset);
    bool follows = before && !pango_is_zero_width(g_utf8_get_char(before));
    int x = 0;
    pango_layout_line_index_to_x(pango_layout_get_line_readonly(lay_out(fonts, line), 0),
                                 follows ? (int)(before - line.text) : (int)offset, follows, &x);
    return PANGO_PIXELS(x);
}

/* Cairo's colours are multiplied by their alpha, and SDL's are not. */
static void copy_with_straight_alpha(cairo_surface_t *from, SDL_Surface *to) {
    cairo_surface_flush(from);
    const uint8_t *pixels = cairo_image_surface_get_data(from);
    int stride = cairo_image_surface_get_stride(from);
    for (int y = 0; pixels && y < to->h; y++) {
        const uint32_t *source = (const uint32_t *)(pixels + y * stride);
        SDL_Color *row = (SDL_Color *)((uint8_t *)to->pixels + y * to->pitch);
        for (int x = 0; x < to->w; x++) {
            uint32_t alpha = source[x] >> 24;
            if (alpha > 0) {
                row[x] = (SDL_Color){(uint8_t)((source[x] >> 16 & 255) * 255 / alpha),
                                     (uint8_t)((source[x] >> 8 & 255) * 255 / alpha),
                                     (uint8_t)((source[x] & 255) * 255 / alpha), (uint8_t)alpha};
            }
        }
    }
}

SDL_Surface *fonts_render(Fonts *fonts, TextLine line, SDL_Rect area, SDL_Color color,
                          int outline) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, area.w, area.h, 32, SDL_PIXELFORMAT_RGBA32);
    if (!picture) {
        return NULL;
    }
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, area.w, area.h);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, color.r / 255.0, color.g / 255.0, color.b / 255.0);
    cairo_move_to(cairo, -area.x, -area.y);
    PangoLayoutLine *laid_out = pango_layout_get_line_readonly(lay_out(fonts, line), 0);
    if (outline > 0) {
        pango_cairo_layout_line_path(cairo, laid_out);
        cairo_set_line_width(cairo, 2 * outline);
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        cairo_stroke(cairo);
    } else {
        pango_cairo_show_layout_line(cairo, laid_out);
    }
    cairo_destroy(cairo);
    copy_with_straight_alpha(surface, picture);
    cairo_surface_destroy(surface);
    return picture;
}

/* Fontconfig keeps its settings until the program ends, and links them by offsets, which
   LeakSanitizer cannot follow and so takes for leaks. It asks these two functions what to skip. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig.so\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
