#include "client/app/app.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "client/app/flow.h"
#include "client/app/pacer.h"
#include "client/app/screens/screens.h"
#include "client/app/store/identity.h"
#include "os/clock.h"

/* Hidden, the game need only keep a connection alive and notice when it is shown again. */
enum { HIDDEN_ONLINE_REST_MS = 30, HIDDEN_REST_MS = 100 };

static bool follow_launch(App *app, Error *error) {
    stack_push(&app->stack, &TITLE_SCREEN);
    switch (app->launch.kind) {
    case LAUNCH_JOIN:
        flow_join(app, &app->launch.join);
        app->match->from_command_line = true;
        return true;
    case LAUNCH_SOLO:
        flow_play_solo(app, &app->launch.solo);
        return true;
    case LAUNCH_REPLAY:
        return flow_watch(app, app->launch.replay, error);
    case LAUNCH_MENU:
        break;
    }
    return true;
}

static App *fail_to_start(App *app, const Error *error) {
    print_problem(error->text);
    app_destroy(app);
    return NULL;
}

App *app_create(const Launch *launch, int *status) {
    App *app = memory_new(1, sizeof *app);
    app->launch = *launch;
    app->store = store_open(&app->notices);
    app->settings = app->settings_on_disk = settings_load(&app->store);
    app->identity = identity_load(&app->store);
    app->field = field_create();
    app->hud = hud_create();
    app->input.intent.action = ACTION_NONE;

    Error error;
    *status = EXIT_BAD_INPUT;
    if (!follow_launch(app, &error)) {
        return fail_to_start(app, &error);
    }
    *status = EXIT_FAILED;
    if (!window_open(&app->window, app->settings.full_screen, &error)) {
        return fail_to_start(app, &error);
    }
    app->audio = audio_create();
    app->ui.canvas = app->window.canvas;
    app->ui.audio = app->audio;
    app_apply_settings(app);
    return app;
}

void app_destroy(App *app) {
    flow_quit(app);
    while (app->stack.top) {
        stack_pop(&app->stack);
    }
    stack_settle(&app->stack, app, &app->ui);
    app_save_settings(app);
    solo_destroy(app->backdrop);
    if (app->replays) {
        replay_folder_destroy(app->replays);
    }
    if (app->audio) {
        audio_destroy(app->audio);
    }
    hud_destroy(app->hud);
    field_destroy(app->field);
    window_close(&app->window);
    free(app);
}

void app_save_settings(App *app) {
    if (!settings_equal(&app->settings, &app->settings_on_disk)) {
        settings_save(&app->store, &app->settings);
        app->settings_on_disk = app->settings;
    }
}

void app_apply_settings(App *app) {
    const PlayerSettings *settings = &app->settings;
    audio_set_volumes(app->audio, (float)settings->effects_volume / 100,
                      (float)settings->music_volume / 100);
    window_set_full_screen(&app->window, settings->full_screen);
}

void app_player_name(const App *app, char name[NAME_SIZE]) {
    const char *chosen = app->launch.name ? app->launch.name : app->settings.name;
    text_copy(name, NAME_SIZE, chosen);
    if (name[0] == '\0') {
        identity_nickname(&app->identity, name);
    }
}

double app_animation_seconds(const App *app) {
    return app->settings.reduced_motion ? 0 : app->ui.seconds;
}

static void settle_screens(App *app) {
    if (stack_settle(&app->stack, app, &app->ui)) {
        window_set_title(&app->window, app->stack.top->screen->title);
        app_save_settings(app);
    }
}

void app_frame(App *app, Microseconds now) {
    if (app->now == 0) {
        app->started = app->now = now;
    }
    Microseconds elapsed = now - app->now;
    app->now = now;
    app->frame_seconds = (float)elapsed / (float)SECONDS(1);

    if (!app->stack.fresh || app->minimised) {
        app_read_events(app);
    }
    MenuIntent intent = input_take(&app->input, now);
    app_advance(app, elapsed);
    settle_screens(app);
    if (!app->quitting && (!app->minimised || app->launch.screenshot)) {
        app_draw(app, &intent);
        settle_screens(app);
    }
}

static Uint32 rest_ms(const App *app, const Pacer *pacer) {
    if (app->minimised) {
        return app->match && app->match->online ? HIDDEN_ONLINE_REST_MS : HIDDEN_REST_MS;
    }
    Microseconds rest = pacer_rest(pacer, clock_now(), window_refresh_rate(&app->window));
    return (Uint32)(rest / MILLISECONDS(1));
}

int app_run(App *app) {
    Pacer pacer = {0};
    while (!app->quitting) {
        app_frame(app, pacer_frame_time(&pacer, clock_now()));
        SDL_Delay(rest_ms(app, &pacer));
    }
    return app->exit_status;
}
