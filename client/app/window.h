/* SDL, the window, and the canvas in it. */
#pragma once

#include "client/app/draw/canvas.h"

typedef struct Window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    Canvas *canvas;
} Window;

bool window_open(Window *window, bool full_screen, Error *error);

/* Also after window_open has failed. */
void window_close(Window *window);

/* `subject` may be NULL. */
void window_set_title(Window *window, const char *subject);
void window_set_full_screen(Window *window, bool full_screen);

/* Text input is on only while there is a field at `area`, so that no input method takes the
   steering keys and no on-screen keyboard covers the match. NULL turns it off. */
void window_set_text_area(Window *window, const Rect *area);

/* Of the display that the window is on, in frames a second. */
uint32_t window_refresh_rate(const Window *window);

/* Call between canvas_end and SDL_RenderPresent. */
bool window_save_png(Window *window, const char *path, Error *error);
