/* The first step of a frame: SDL's events. */
#include "client/app/app.h"
#include "client/app/flow.h"
#include "client/app/screens/screens.h"

static Steering *active_steering(const App *app) {
    bool steers = stack_top_is(&app->stack, &MATCH_SCREEN) && !match_is_watching(app->match);
    return steers ? client_steering(app->match->client) : NULL;
}

static void pause_when_away(App *app) {
    if (stack_top_is(&app->stack, &MATCH_SCREEN) && app->match->solo && !app->match->finished &&
        !launch_is_unattended(&app->launch)) {
        stack_push(&app->stack, &PAUSE_SCREEN);
    }
}

static void handle_window(App *app, Uint8 change) {
    switch (change) {
    case SDL_WINDOWEVENT_MINIMIZED:
    case SDL_WINDOWEVENT_HIDDEN:
        app->minimised = true;
        pause_when_away(app);
        break;
    case SDL_WINDOWEVENT_RESTORED:
    case SDL_WINDOWEVENT_MAXIMIZED:
    case SDL_WINDOWEVENT_SHOWN:
        app->minimised = false;
        break;
    case SDL_WINDOWEVENT_FOCUS_LOST:
        pause_when_away(app);
        break;
    default:
        break;
    }
}

static void handle_for_program(App *app, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        app->quitting = true;
        break;
    case SDL_WINDOWEVENT:
        handle_window(app, event->window.event);
        break;
    case SDL_RENDER_DEVICE_RESET:
        canvas_reset(app->window.canvas);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        if (app->input.intent.device == DEVICE_GAMEPAD) {
            pause_when_away(app);
        }
        break;
    case SDL_DROPFILE:
        flow_watch_dropped(app, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_KEYDOWN:
        if (event->key.keysym.scancode == SDL_SCANCODE_F11 && !event->key.repeat) {
            app->settings.full_screen = !app->settings.full_screen;
            app_apply_settings(app);
        }
        break;
    default:
        break;
    }
}

void app_read_events(App *app) {
    InputTarget target = {
        .window = app->window.handle,
        .ui = &app->ui,
        .bindings = &app->settings.bindings,
        .dead_zone = (float)app->settings.dead_zone / 100,
        .steering = active_steering(app),
        .steering_time = app->match ? match_time(app->match) : 0,
    };
    if (app->input.was_steering && !target.steering) {
        input_release(&app->input, app->match ? client_steering(app->match->client) : NULL);
    }
    app->input.was_steering = target.steering != NULL;

    /* What follows a press or a change of screen stays queued, for the screen that results. */
    const StackEntry *top = app->stack.top;
    SDL_Event event;
    while (app->stack.top == top && !input_has_press(&app->input) && SDL_PollEvent(&event)) {
        input_handle(&app->input, &event, &target);
        handle_for_program(app, &event);
    }
}
