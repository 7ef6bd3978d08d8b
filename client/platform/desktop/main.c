/* The desktop's main loop: the only place where the game sleeps. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "client/app/app.h"
#include "client/app/pacer.h"
#include "os/clock.h"

/* Hidden, the game need only keep a connection alive and notice when it is shown again. */
enum { HIDDEN_ONLINE_REST_MS = 30, HIDDEN_REST_MS = 100, GOODBYE_MS = 250 };

static Uint32 rest_ms(const App *app, const Pacer *pacer) {
    if (app->minimised) {
        return app->play.online ? HIDDEN_ONLINE_REST_MS : HIDDEN_REST_MS;
    }
    Microseconds rest = pacer_rest(pacer, clock_now(), window_refresh_rate(&app->window));
    return (Uint32)(rest / MILLISECONDS(1));
}

typedef struct Synthesis {
    Audio *audio;
    atomic_bool cancelled;
} Synthesis;

static int synthesise(void *context) {
    Synthesis *synthesis = context;
    while (!synthesis->cancelled && audio_synthesise_slice(synthesis->audio)) {
    }
    return 0;
}

static void show_frames(App *app) {
    Synthesis synthesis = {.audio = app->audio};
    SDL_Thread *thread = SDL_CreateThread(synthesise, "synthesis", &synthesis);
    Pacer pacer = {0};
    while (!app->quitting) {
        app_frame(app, pacer_frame_time(&pacer, clock_now()));
        SDL_Delay(rest_ms(app, &pacer));
    }
    synthesis.cancelled = true;
    SDL_WaitThread(thread, NULL);
}

static void say_goodbye(App *app) {
    app_leave(app);
    ClosingLinks *closing = &app->play.closing;
    for (int waited = 0; waited < GOODBYE_MS && closing->first; waited++) {
        SDL_Delay(1);
        closing_links_advance(closing, MILLISECONDS(1));
    }
}

/* SDL turns this signal into a request to quit. */
static void quit_on_hang_up(int number) {
    (void)number;
    raise(SIGTERM);
}

static App *running;

/* Xlib calls exit() when the display goes away, as it does at the end of a session. */
static void save_on_early_exit(void) {
    if (running) {
        app_leave(running);
    }
}

/* However the session ends, the player's run and settings are saved first. */
static void guard_against_sudden_ends(void) {
    /* Under nohup it is ignored, and should stay so. */
    if (signal(SIGHUP, quit_on_hang_up) == SIG_IGN) {
        signal(SIGHUP, SIG_IGN);
    }
    /* A closed standard error and a limit on files' sizes are then failed writes like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(save_on_early_exit);
}

int main(int argc, char **argv) {
    Launch launch;
    int status;
    if (!launch_parse(argc, argv, &launch, &status)) {
        return status;
    }
    guard_against_sudden_ends();
    App *app = app_create(&launch, &status);
    if (app) {
        running = app;
        show_frames(app);
        running = NULL;
        say_goodbye(app);
        status = app->exit_status;
        app_destroy(app);
    }
    return status;
}
