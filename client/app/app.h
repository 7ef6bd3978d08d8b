/* The whole game: a stack of screens in front of a field. The platform owns the loop, and calls
   app_frame and audio_synthesise_slice. Nothing else sees this struct. */
#pragma once

#include "client/app/draw/field.h"
#include "client/app/input/input.h"
#include "client/app/launch.h"
#include "client/app/screen.h"
#include "client/app/window.h"

typedef struct App {
    Launch launch;
    bool quitting;
    int exit_status;

    Notices notices;
    const char *notice; /* the one to show in this frame, or NULL */
    Profile profile;
    Play play;
    ScreenStack stack;
    ScreenContext screens; /* the part of this struct that screens get */

    Window window;
    bool minimised;
    InputState input;
    Ui ui;
    Audio *audio;
    Field *field;
    Hud hud;
    HudOptions hud_options;

    Microseconds started, now;
} App;

/* NULL, having said why, if the program should exit with `status`. */
App *app_create(const Launch *launch, int *status);

/* Reads the input, moves everything on to `now`, and then draws the result. It never waits. */
void app_frame(App *app, Microseconds now);

/* The drawing of app_frame: field, HUD, the top screen's sketch and a notice. It changes nothing.
 */
CanvasStats app_draw(const App *app);

/* Leaves the match and every screen, and saves a solo run that is under way. No frame may follow.
   Goodbyes to servers are then in `play.closing`, for a platform that can wait for them. */
void app_leave(App *app);

/* Leaves first, if that has not been done. The platform may wait here for what it has to finish. */
void app_destroy(App *app);
