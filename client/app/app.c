#include "client/app/app.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/app/screens/screens.h"
#include "client/app/ui/widgets.h"
#include "client/platform/platform.h"
#include "os/clock.h"

static bool follow_launch(App *app, Error *error) {
    stack_push(&app->stack, &TITLE_SCREEN);
    switch (app->launch.kind) {
    case LAUNCH_JOIN:
        match_screen_join(&app->screens, &app->launch.join);
        app->play.online->from_command_line = true;
        app->play.online->prints_code = app->launch.join.opens_party && !app->launch.join.party[0];
        return true;
    case LAUNCH_SOLO:
        match_screen_start_solo(&app->screens, &app->launch.solo);
        return true;
    case LAUNCH_REPLAY:
        return replay_screen_watch(&app->screens, app->launch.replay, error);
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
    app->profile = profile_load(&app->notices, launch->name);
    app->play = (Play){.profile = &app->profile,
                       .notices = &app->notices,
                       .unattended = launch_is_unattended(launch),
                       .has_autopilot = launch->autopilot,
                       .autopilot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, launch->solo.seed),
                       .hosting = platform_offers().hosting ? hosting_create() : NULL};
    app->screens = (ScreenContext){.ui = &app->ui,
                                   .stack = &app->stack,
                                   .profile = &app->profile,
                                   .play = &app->play,
                                   .notices = &app->notices,
                                   .hud = &app->hud_options,
                                   .quitting = &app->quitting};
    app->field = field_create();
    app->input.intent.action = ACTION_NONE;
    app->input.intent.device = platform_prefers_touch() ? DEVICE_TOUCH : DEVICE_KEYBOARD;

    Error error;
    *status = EXIT_BAD_INPUT;
    if (!follow_launch(app, &error)) {
        return fail_to_start(app, &error);
    }
    *status = EXIT_FAILED;
    /* A screenshot has the same size on every machine. */
    WindowDef window = {app->profile.settings.full_screen, .fits_screen = !launch->screenshot};
    if (!window_open(&app->window, window, &error)) {
        return fail_to_start(app, &error);
    }
    app->audio = audio_create();
    app->ui.canvas = app->window.canvas;
    app->ui.audio = app->audio;
    return app;
}

void app_leave(App *app) {
    play_leave_match(&app->play, play_has_run_to_keep(&app->play));
    play_stop_watching(&app->play);
    while (app->stack.top) {
        stack_pop(&app->stack);
    }
    stack_settle(&app->screens);
    profile_save_at_last(&app->notices, &app->profile);
}

void app_destroy(App *app) {
    app_leave(app);
    play_release(&app->play);
    audio_destroy(app->audio);
    sketch_clear(&app->ui.sketch);
    free(app->ui.sketch.marks);
    field_destroy(app->field);
    window_close(&app->window);
    free(app);
}

/* The first step of a frame: SDL's events. */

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

/* The window stays open once for a run that cannot be saved. A second try closes it regardless. */
static void close_window(App *app) {
    Play *play = &app->play;
    if (host_screen_delays_quitting(&app->screens)) {
        return;
    }
    if (!play_has_run_to_keep(play) || play->solo->save_failed || play_save_run(play)) {
        app->quitting = true;
    } else {
        pause_when_away(app);
        pause_screen_say_not_saved(&app->stack);
    }
}

/* A window can be closed while it is minimised, and then has to come back for the question. */
static void finish_closing(App *app) {
    app->screens.now = app->now;
    if (host_screen_ask_before_quitting(&app->screens) && app->minimised) {
        SDL_RestoreWindow(app->window.handle);
    }
}

static void handle_window(App *app, Uint8 change) {
    switch (change) {
    case SDL_WINDOWEVENT_CLOSE:
        close_window(app);
        break;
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
    case SDL_TEXTEDITING_EXT:
        SDL_free(event->editExt.text);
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

static void read_events(App *app) {
    bool steers = stack_top_is(&app->stack, &MATCH_SCREEN) && !play_is_onlooker(&app->play) &&
                  app->play.scene->ballot.count == 0;
    InputTarget target = {
        .window = app->window.handle,
        .ui = &app->ui,
        .bindings = &app->profile.settings.bindings,
        .dead_zone = (float)app->profile.settings.dead_zone / 100,
        .follows_pointer = app->profile.settings.follow_pointer,
        .counting_down = app->play.solo && app->play.solo->ready_seconds > 0,
        .steering = steers ? match_steering(app) : NULL,
        .steering_time = app->play.link ? app->play.link->now : 0,
        .scene = app->play.scene,
        .reduced_motion = app->profile.settings.reduced_motion,
    };
    if (app->input.was_steering && !target.steering) {
        input_release(&app->input, match_steering(app));
    }
    app->input.was_steering = target.steering != NULL;
    if (!app->ui.wants_text) {
        app->input.intent.composition = (Composition){0};
    }

    pointer_refresh(&app->input, &target);

    /* What follows a press or a change of screen stays queued, for the screen that results. */
    const StackEntry *top = app->stack.top;
    SDL_Event event;
    while (app->stack.top == top && !input_has_press(&app->input) && SDL_PollEvent(&event)) {
        input_handle(&app->input, &event, &target);
        handle_for_program(app, &event);
    }
}

/* The second step: what is on the field moves on. */

static void print_failure(const SeatFinder *finder, Error why) {
    if (finder->server.host[0] != '\0') {
        error_prefix(&why, "%s:%u: ", finder->server.host, finder->server.port);
    }
    print_problem(why.text);
}

static void end_failed_match(App *app, const char *failure) {
    Error why;
    error_set(&why, "%s", failure);
    if (app->play.online && app->play.online->from_command_line) {
        print_failure(&app->play.link->finder, why);
    }
    if (app->play.unattended) {
        app->exit_status = EXIT_FAILED;
        app->quitting = true;
    }
    match_screen_fail(&app->screens, why.text);
}

static bool is_muted_chat(const Play *play, const Cue *cue) {
    const Scene *scene = play->scene;
    for (uint32_t i = 0; play->online && cue->type == CUE_CHAT && i < scene->feed_count; i++) {
        if (scene->feed[i].player.id == cue->amount) {
            return mutes_has(&play->online->mutes, &scene->feed[i].player);
        }
    }
    return false;
}

static void hear_scene(App *app) {
    const Scene *scene = app->play.scene;
    for (uint32_t i = 0; i < scene->cue_count; i++) {
        if (!is_muted_chat(&app->play, &scene->cues[i])) {
            audio_hear_cue(app->audio, scene, &scene->cues[i]);
        }
    }
    audio_hear_warnings(app->audio, scene);
}

static void advance_field(App *app, Microseconds elapsed) {
    Play *play = &app->play;
    play_advance(play, (PlayStep){.now = app->now,
                                  .elapsed = elapsed,
                                  .paused = !stack_top_is(&app->stack, &MATCH_SCREEN),
                                  .hidden = app->minimised});
    if (play->link && uplink_failure(play->link)) {
        end_failed_match(app, uplink_failure(play->link));
        /* The bots take the field in this same frame, or it would flash empty. */
        play_advance(play, (PlayStep){.now = app->now, .hidden = app->minimised});
    } else if (play->link && play->scene) {
        match_screen_follow_server(&app->screens);
    }
    if (play->scene && !app->minimised && play_has_audience(play)) {
        hear_scene(app);
    }
    Track track =
        play->scene && play_has_audience(play) ? track_for_scene(play->scene) : TRACK_TITLE;
    audio_play_track(app->audio, app->minimised ? TRACK_NONE : track);
}

/* The third step: the screens. */

/* True if another screen is now on top. */
static bool settle_screens(App *app) {
    app->screens.steers = app->input.steers;
    bool changed = stack_settle(&app->screens);
    if (changed) {
        window_set_title(&app->window, app->stack.top->screen->title);
        profile_save(&app->notices, &app->profile);
    }
    return changed;
}

/* False if its card has turned out to need another size. */
static bool update_top_screen(App *app, const MenuIntent *intent, Microseconds elapsed) {
    Ui *ui = &app->ui;
    WidgetId focus = ui->focus;
    ui_begin(ui, intent, (double)(app->now - app->started) / (double)SECONDS(1));
    ScreenContext *context = &app->screens;
    context->now = app->now;
    context->elapsed = elapsed;
    context->seconds = (float)elapsed / (float)SECONDS(1);
    context->animation_seconds = app->profile.settings.reduced_motion ? 0 : ui->seconds;
    context->page = &app->stack.top->page;
    PageMemory before = *context->page;
    app->stack.top->screen->update(context, app->stack.top->state);
    ui_end(ui);
    app->stack.fresh = app->stack.fresh && ui->focus != focus;
    return fabsf(before.body_height - context->page->body_height) < 0.5F &&
           before.extra_footer_rows == context->page->extra_footer_rows;
}

static void update_screens(App *app, const MenuIntent *intent, Microseconds elapsed) {
    Ui *ui = &app->ui;
    bool fits = update_top_screen(app, intent, elapsed);
    /* What the old screen sketched may be about a match that is gone, so a new one is shown at
       once, over whatever has the field now. */
    const MenuIntent idle = {.device = intent->device,
                             .at = intent->at,
                             .pointer_held = intent->pointer_held,
                             .action = ACTION_NONE};
    for (bool changed; (changed = settle_screens(app)) || !fits;) {
        if (!app->play.scene) {
            advance_field(app, 0);
            settle_screens(app);
        }
        /* A screen gets one more try at its size in a frame. */
        fits = update_top_screen(app, &idle, 0) || !changed;
    }
    SDL_ShowCursor(intent->device == DEVICE_MOUSE || !app->input.was_steering);
    window_set_text_input(&app->window, ui->has_text_field, ui->wants_text ? &ui->text_area : NULL);
}

static void apply_settings(App *app) {
    const PlayerSettings *settings = &app->profile.settings;
    audio_set_volumes(app->audio, (float)settings->effects_volume / 100,
                      (float)settings->music_volume / 100);
    window_set_full_screen(&app->window, settings->full_screen);
}

static bool is_muted(void *mutes, const PlayerInfo *player) {
    return mutes_has(mutes, player);
}

static void update_hud(App *app) {
    const Play *play = &app->play;
    HudOptions *options = &app->hud_options;
    options->reduced_motion = app->profile.settings.reduced_motion;
    options->in_replay = play->replay != NULL;
    options->is_muted = play->online ? is_muted : NULL;
    options->context = play->online ? &play->online->mutes : NULL;
    options->carrier = play->link ? play->link->carrier : NULL;
    options->death_scene = NULL;
    if (play->link && play->scene->death.cause != DEATH_NONE) {
        options->death_scene =
            client_death_scene(play->link->client, hud_replay_seconds(play->scene));
    }
    if (play_has_audience(play)) {
        hud_update(&app->hud, play->scene, options);
    }
}

/* The last step: drawing what the others have left. */

static void draw_notice(Canvas *canvas, const char *text, const Play *play) {
    HudLayout layout = hud_layout(canvas, play->scene, false);
    float width = fminf(800, layout.area.w);
    TextStyle style = style_body(width - 40);
    style.size = layout.compact ? TEXT_SMALL + 1 : TEXT_SMALL;
    Rect card = {rect_center(layout.area).x - width / 2,
                 play_has_audience(play) ? layout.middle.y + 44 : layout.area.y, width,
                 text_paragraph_height(canvas, style, text) + 24};
    draw_rounded(canvas, card, UI_RADIUS, COLOR_NIGHT);
    draw_outline(canvas, card, UI_RADIUS, 2, COLOR_WARNING);
    draw_paragraph(canvas, (Point){card.x + 20, card.y + 12}, style, text);
}

CanvasStats app_draw(const App *app) {
    Canvas *canvas = app->window.canvas;
    const Scene *scene = app->play.scene;
    bool in_menus = !play_has_audience(&app->play);
    canvas_begin(canvas);
    field_draw(app->field, canvas, scene,
               (FieldOptions){.reduced_motion = app->profile.settings.reduced_motion,
                              .hide_names = in_menus});
    if (scene && !in_menus && app->stack.top->screen->behind == BEHIND_HUD) {
        hud_draw(&app->hud, canvas, scene, &app->hud_options);
    }
    sketch_draw(&app->ui.sketch, canvas);
    thumb_stick_draw(&app->input.thumb, canvas);
    if (app->notice) {
        draw_notice(canvas, app->notice, &app->play);
    }
    return canvas_end(canvas);
}

/* It waits for a connection to succeed or fail, since a picture of the attempt proves nothing. */
static void take_screenshot_when_due(App *app) {
    const Scene *scene = app->play.scene;
    bool waits = app->play.link && client_state(app->play.link->client) == CLIENT_WAITING;
    bool plays =
        scene && scene->link.quality != LINK_RECONNECTING && !play_is_between_servers(&app->play);
    bool settled = !app->play.link || waits || plays;
    if (!app->launch.screenshot || !settled || app->ui.seconds < app->launch.screenshot_after) {
        return;
    }
    Error error;
    if (!platform_save_screenshot(app->window.renderer, app->launch.screenshot, &error)) {
        print_problem(error.text);
        app->exit_status = EXIT_FAILED;
    } else if (waits) {
        print_problem("The server is shutting down.");
        app->exit_status = EXIT_FAILED;
    }
    app->quitting = true;
}

void app_frame(App *app, Microseconds now) {
    if (app->now == 0) {
        app->started = app->now = now;
    }
    Microseconds elapsed = now - app->now;
    float seconds = (float)elapsed / (float)SECONDS(1);
    app->now = now;

    if (!app->stack.fresh || app->minimised) {
        read_events(app);
    }
    MenuIntent intent = input_take(&app->input, now);
    apply_settings(app);
    advance_field(app, elapsed);
    finish_closing(app);
    settle_screens(app);
    if (app->quitting || (app->minimised && !app->launch.screenshot)) {
        return;
    }
    Microseconds began = clock_now();
    window_fit_canvas(&app->window);
    update_screens(app, &intent, elapsed);
    if (app->play.scene) {
        field_update(app->field, app->play.scene);
        update_hud(app);
    }
    app->notice = notices_advance(&app->notices, fminf(seconds, 0.1F));

    app->hud_options.canvas = app_draw(app);
    app->hud_options.build_ms = (float)(clock_now() - began) / (float)MILLISECONDS(1);
    app->hud_options.frame_ms = seconds * 1000;
    take_screenshot_when_due(app);
    SDL_RenderPresent(app->window.renderer);
}
