#include "client/app/events.h"

#include "client/app/screens/screens.h"

static Steering *match_steering(const App *app) {
    return app->play.link ? client_steering(app->play.link->client) : NULL;
}

static void pause_when_away(App *app) {
    const Play *play = &app->play;
    if (stack_top_is(&app->stack, &MATCH_SCREEN) && play->solo && !play->solo->finished &&
        !play->unattended) {
        stack_push(&app->stack, &PAUSE_SCREEN);
    }
}

static void watch_dropped(App *app, const char *path) {
    Error error = {"Leave the match first to watch a replay."};
    if (app->play.link || !replay_screen_watch(&app->screens, path, &error)) {
        notices_add(&app->notices, &error);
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
        watch_dropped(app, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_KEYDOWN:
        if (event->key.keysym.scancode == SDL_SCANCODE_F11 && !event->key.repeat) {
            app->profile.settings.full_screen = !app->profile.settings.full_screen;
        }
        break;
    default:
        break;
    }
}

void events_read(App *app) {
    bool steers = stack_top_is(&app->stack, &MATCH_SCREEN) && !play_is_onlooker(&app->play);
    InputTarget target = {
        .window = app->window.handle,
        .ui = &app->ui,
        .bindings = &app->profile.settings.bindings,
        .dead_zone = (float)app->profile.settings.dead_zone / 100,
        .steering = steers ? match_steering(app) : NULL,
        .steering_time = app->play.link ? app->play.link->now : 0,
    };
    if (app->input.was_steering && !target.steering) {
        input_release(&app->input, match_steering(app));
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
