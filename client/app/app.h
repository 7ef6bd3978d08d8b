/* The whole program: a stack of screens in front of a field, on which there is a match, a replay,
   or bots playing among themselves. */
#pragma once

#include "client/app/draw/field.h"
#include "client/app/draw/hud.h"
#include "client/app/input/input.h"
#include "client/app/launch.h"
#include "client/app/play/match.h"
#include "client/app/stack.h"
#include "client/app/store/servers.h"
#include "client/app/store/settings.h"
#include "client/app/window.h"

typedef struct Hosting Hosting;
typedef struct Viewer Viewer;

struct App {
    Launch launch;
    bool quitting;
    int exit_status;

    Notices notices;
    Store store;
    PlayerSettings settings, settings_on_disk;
    KeyPair identity;
    ReplayFolder *replays; /* NULL until something is recorded */

    Window window;
    bool minimised;
    InputState input;
    Ui ui;
    Audio *audio;
    Field *field;
    Hud *hud;
    HudOptions hud_options;
    ScreenStack stack;

    Microseconds started, now;
    float frame_seconds;

    Match *match;
    Viewer *viewer;
    Solo *backdrop;
    Scene backdrop_scene;
    Hosting *hosting;
    const Scene *scene; /* of this frame; NULL while there is nothing to show */
};

/* NULL, having said why, if the program should exit with `status`. */
App *app_create(const Launch *launch, int *status);

/* Saves a solo run that is under way. */
void app_destroy(App *app);

/* Shows frames until the player quits, and returns the exit status. */
int app_run(App *app);

/* Reads the input, moves everything on to `now`, and shows the result. */
void app_frame(App *app, Microseconds now);

/* Writes the settings if they have changed. */
void app_save_settings(App *app);

/* Makes the volumes and the full screen follow the settings. */
void app_apply_settings(App *app);

void app_player_name(const App *app, char name[NAME_SIZE]);

/* For animation in the menus. It stands still if the player wants reduced motion. */
double app_animation_seconds(const App *app);

/* The steps of a frame, for app.c. */
void app_read_events(App *app);
void app_advance(App *app, Microseconds elapsed);
void app_draw(App *app, const MenuIntent *intent);
