/* SDL, the window, and the canvas in it. */
#pragma once

#include "client/app/draw/canvas.h"

typedef struct Window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    Canvas *canvas;
    SDL_Rect text_area;
    bool full_screen;
} Window;

typedef struct WindowDef {
    bool full_screen;
    bool fits_screen; /* else it has the canvas's size, however small the screen is */
} WindowDef;

bool window_open(Window *window, WindowDef def, Error *error);

/* Whether a window could be seen. It is for a program that then exits. */
bool window_check_display(Error *error);

/* Also after window_open has failed. */
void window_close(Window *window);

/* `subject` may be NULL. */
void window_set_title(Window *window, const char *subject);
void window_set_full_screen(Window *window, bool full_screen);

/* Text input is on only where there is a field, so that no input method takes the steering keys.
   `focused` is the place of the field that has the focus, or NULL. */
void window_set_text_input(Window *window, bool has_field, const Rect *focused);

/* Follows the window's size and insets. Call it before laying out a frame. */
void window_fit_canvas(Window *window);

/* Of the display that the window is on, in frames a second. */
uint32_t window_refresh_rate(const Window *window);
