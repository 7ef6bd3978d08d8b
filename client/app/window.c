#include "client/app/window.h"

#include <stdio.h>
#include <string.h>

#include "base/check.h"
#include "client/app/draw/sprites.h"
#include "client/platform/platform.h"

enum { ICON_PIXELS = 128, USUAL_REFRESH_RATE = 60, FRAME_WIDTH = 16, FRAME_HEIGHT = 48 };

/* Where no display answers, SDL settles for a driver that shows nothing. That is only of use to
   somebody who has asked for it. */
static bool start_video(Error *error) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        return error_set(error, "cannot open a window: %s", SDL_GetError());
    }
    static const char *const UNSEEN[] = {"offscreen", "dummy", "evdev"};
    const char *asked = SDL_GetHint(SDL_HINT_VIDEODRIVER);
    for (size_t i = 0; i < COUNT_OF(UNSEEN) && (!asked || asked[0] == '\0'); i++) {
        if (strcmp(SDL_GetCurrentVideoDriver(), UNSEEN[i]) == 0) {
            return error_set(
                error,
                "cannot open a window: no display answers; check DISPLAY or WAYLAND_DISPLAY");
        }
    }
    return true;
}

bool window_check_display(Error *error) {
    bool found = start_video(error);
    SDL_Quit();
    return found;
}

static bool start_sdl(Error *error) {
    SDL_SetHint(SDL_HINT_APP_NAME, "Ratsnake");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    SDL_SetHint(SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, "1");
    SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
    if (!start_video(error)) {
        return false;
    }
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) {
        return error_set(error, "cannot open a window: %s", SDL_GetError());
    }
    SDL_StopTextInput();
    return true;
}

static void set_icon(Window *window) {
    SDL_Surface *icon = sprite_surface(SPRITE_ICON, ICON_PIXELS);
    if (icon) {
        SDL_SetWindowIcon(window->handle, icon);
        SDL_FreeSurface(icon);
    }
}

/* The canvas's own size, or less in the same shape, to leave room for panels and a title bar. */
static SDL_Point size_to_fit_screen(void) {
    SDL_Rect room;
    float scale = 1;
    if (SDL_GetDisplayUsableBounds(0, &room) == 0) {
        scale = fminf((float)(room.w - FRAME_WIDTH) / CANVAS_WIDTH,
                      (float)(room.h - FRAME_HEIGHT) / CANVAS_HEIGHT);
        scale = SDL_clamp(scale, 0.25F, 1);
    }
    return (SDL_Point){(int)lroundf(CANVAS_WIDTH * scale), (int)lroundf(CANVAS_HEIGHT * scale)};
}

bool window_open(Window *window, WindowDef def, Error *error) {
    *window = (Window){0};
    if (!start_sdl(error)) {
        return false;
    }
    /* Hidden at first, because choosing a renderer may replace the window. */
    Uint32 flags = SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    SDL_Point size =
        def.fits_screen ? size_to_fit_screen() : (SDL_Point){CANVAS_WIDTH, CANVAS_HEIGHT};
    window->handle = SDL_CreateWindow("Ratsnake", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      size.x, size.y, flags);
    if (window->handle) {
        window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!window->renderer) {
        return error_set(error, "cannot open a window: %s", SDL_GetError());
    }
    window->canvas = canvas_create(window->renderer, error);
    if (!window->canvas) {
        return false;
    }
    set_icon(window);
    SDL_SetWindowMinimumSize(window->handle, CANVAS_WIDTH / 4, CANVAS_HEIGHT / 4);
    SDL_ShowWindow(window->handle);
    window_set_full_screen(window, def.full_screen);
    return true;
}

void window_close(Window *window) {
    if (window->canvas) {
        canvas_destroy(window->canvas);
    }
    if (window->renderer) {
        SDL_DestroyRenderer(window->renderer);
    }
    if (window->handle) {
        SDL_DestroyWindow(window->handle);
    }
    SDL_Quit();
}

void window_set_title(Window *window, const char *subject) {
    char title[128];
    snprintf(title, sizeof title, "%s%sRatsnake", subject ? subject : "", subject ? " - " : "");
    SDL_SetWindowTitle(window->handle, title);
}

void window_set_full_screen(Window *window, bool full_screen) {
    if (full_screen != window->full_screen) {
        window->full_screen = full_screen;
        platform_set_full_screen(window->handle, full_screen);
    }
}

static void place_input_method(Window *window, Rect field) {
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    float scale = (float)width / canvas_size_for(width, height).x;
    SDL_Rect area = {(int)(field.x * scale), (int)(field.y * scale), (int)(field.w * scale),
                     (int)(field.h * scale)};
    if (!SDL_RectEquals(&area, &window->text_area)) {
        window->text_area = area;
        SDL_SetTextInputRect(&area);
    }
}

void window_set_text_input(Window *window, bool has_field, const Rect *focused) {
    if (focused) {
        place_input_method(window, *focused);
    }
    /* Turning it on at the click would lose what is typed in that same frame, but turning it on
     * sooner would raise an on-screen keyboard. */
    bool wanted = focused || (has_field && !SDL_HasScreenKeyboardSupport());
    if (wanted && !SDL_IsTextInputActive()) {
        SDL_StartTextInput();
    } else if (!wanted && SDL_IsTextInputActive()) {
        SDL_StopTextInput();
    }
}

void window_fit_canvas(Window *window) {
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    Point size = {(float)width, (float)height};
    Insets covered = platform_insets();
    Rect safe = {covered.left, covered.top, size.x - covered.left - covered.right,
                 size.y - covered.top - covered.bottom};
    canvas_fit(window->canvas, canvas_shape_for(size, safe));
}

uint32_t window_refresh_rate(const Window *window) {
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(window->handle);
    bool known = SDL_GetCurrentDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    return known ? (uint32_t)mode.refresh_rate : USUAL_REFRESH_RATE;
}
