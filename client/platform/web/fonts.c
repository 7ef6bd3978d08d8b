/* The browser shapes and draws the text, on a canvas of its own. */
#include "client/platform/fonts.h"

#include <math.h>
#include <string.h>

#include "client/platform/web/browser.h"

/* The page has loaded the fonts before the game starts, and keeps all that there is to keep. */
Fonts *fonts_create(Error *error) {
    (void)error;
    static char fonts;
    return (Fonts *)&fonts;
}

void fonts_destroy(Fonts *fonts) {
    (void)fonts;
}

int fonts_measure(Fonts *fonts, TextLine line) {
    return fonts_caret(fonts, line, strlen(line.text));
}

/* This is wrong within right-to-left words, but the page's own text field draws the caret. */
int fonts_caret(Fonts *fonts, TextLine line, size_t offset) {
    (void)fonts;
    return (int)ceil(browser_text_width(line.text, offset, line.pixels, line.bold));
}

SDL_Surface *fonts_render(Fonts *fonts, TextLine line, SDL_Rect area, SDL_Color color,
                          int outline) {
    (void)fonts;
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, area.w, area.h, 32, SDL_PIXELFORMAT_RGBA32);
    if (surface && !SDL_RectEmpty(&area)) {
        uint32_t rgb = (uint32_t)(color.r << 16 | color.g << 8 | color.b);
        browser_text_draw(line.text, line.pixels, line.bold, rgb, outline, area.x, area.y, area.w,
                          area.h, surface->pixels);
    }
    return surface;
}
