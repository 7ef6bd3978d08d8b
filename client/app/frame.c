/* The other steps of a frame: moving on what is on the field, and drawing. */
#include "base/check.h"
#include "client/app/app.h"
#include "client/app/flow.h"
#include "client/app/play/hosting.h"
#include "client/app/play/viewer.h"
#include "client/app/screens/screens.h"
#include "client/app/ui/widgets.h"
#include "os/clock.h"

enum { BACKDROP_SNAKES = 16, BACKDROP_LENGTH = 520, BACKDROP_SHIFT = 320, HEARD_CUES_MAX = 256 };

static Solo *create_backdrop(const App *app) {
    SoloDef def = {
        .rules = solo_rules(MODE_HUNT, DIFFICULTY_EASY, BACKDROP_SNAKES - 1),
        .seed = app->now,
        .client = {.identity = app->identity, .spectate = true},
        .endless = true,
    };
    def.rules.start_length = FIXED(BACKDROP_LENGTH);
    def.rules.shield_seconds = 0;
    Solo *backdrop = solo_create(&def, &(Error){0});
    CHECK(backdrop);
    return backdrop;
}

static const Scene *advance_backdrop(App *app, Microseconds elapsed) {
    if (app->minimised) {
        return NULL;
    }
    if (!app->backdrop) {
        app->backdrop = create_backdrop(app);
        elapsed = SECONDS(1);
    }
    bool still = app->settings.reduced_motion && app->scene;
    solo_advance(app->backdrop, still ? 0 : elapsed);
    const Scene *scene = client_scene(solo_client(app->backdrop));
    if (!scene) {
        return NULL;
    }
    /* The snake that the camera follows belongs beside the title's menu, not under it. */
    app->backdrop_scene = *scene;
    app->backdrop_scene.camera.x -= BACKDROP_SHIFT;
    return &app->backdrop_scene;
}

static void report_recording_problem(App *app) {
    Error problem;
    if (app->replays && replay_folder_take_problem(app->replays, &problem)) {
        notices_add(&app->notices, &problem);
    }
}

static Track fitting_track(const App *app) {
    if (app->minimised) {
        return TRACK_NONE;
    }
    return app->match || app->viewer ? TRACK_MATCH : TRACK_TITLE;
}

static bool is_muted_chat(const Match *match, const Cue *cue) {
    for (uint32_t i = 0; cue->type == CUE_CHAT && i < match->scene->feed_count; i++) {
        if (match->scene->feed[i].player.id == cue->amount) {
            return match_has_muted(match, &match->scene->feed[i].player);
        }
    }
    return false;
}

static void hear_scene(App *app) {
    Cue cues[HEARD_CUES_MAX];
    Scene heard = *app->scene;
    heard.cues = cues;
    heard.cue_count = 0;
    for (uint32_t i = 0; i < app->scene->cue_count && heard.cue_count < HEARD_CUES_MAX; i++) {
        if (!app->match || !is_muted_chat(app->match, &app->scene->cues[i])) {
            cues[heard.cue_count++] = app->scene->cues[i];
        }
    }
    audio_hear_scene(app->audio, &heard);
}

void app_advance(App *app, Microseconds elapsed) {
    if (app->hosting) {
        hosting_update(app->hosting);
    }
    if (app->match) {
        flow_advance_match(app, elapsed);
    }
    if (app->match) {
        app->scene = app->match->scene;
    } else if (app->viewer) {
        app->scene = viewer_advance(app->viewer, app->minimised ? 0 : elapsed);
    } else {
        app->scene = advance_backdrop(app, elapsed);
    }
    if (app->scene && !app->minimised && (app->match || app->viewer)) {
        hear_scene(app);
    }
    audio_play_track(app->audio, fitting_track(app));
    report_recording_problem(app);
}

static bool is_muted(void *context, const PlayerInfo *player) {
    return match_has_muted(context, player);
}

static void draw_hud(App *app) {
    HudOptions *options = &app->hud_options;
    Match *match = app->match;
    options->reduced_motion = app->settings.reduced_motion;
    options->in_replay = !match;
    options->is_muted = match ? is_muted : NULL;
    options->context = match;
    options->death_scene = NULL;
    if (match && app->scene->death.cause != DEATH_NONE) {
        options->death_scene = client_death_scene(match->client, hud_replay_seconds(app->scene));
    }
    hud_draw(app->hud, app->window.canvas, app->scene, options);
}

static void draw_notice(App *app) {
    const char *text = notices_advance(&app->notices, fminf(app->frame_seconds, 0.1F));
    if (!text) {
        return;
    }
    Canvas *canvas = app->window.canvas;
    TextStyle style = style_colored(style_note(760), COLOR_TEXT);
    float height = text_paragraph_height(canvas, style, text) + 24;
    float top = app->match || app->viewer ? 130 : 12; /* below the hunger bar */
    Rect card = {canvas_bounds(canvas).w / 2 - 400, top, 800, height};
    draw_rounded(canvas, card, UI_RADIUS, COLOR_NIGHT);
    draw_outline(canvas, card, UI_RADIUS, 2, COLOR_WARNING);
    draw_paragraph(canvas, (Point){card.x + 20, card.y + 12}, style, text);
}

static void show_top_screen(App *app, const MenuIntent *intent) {
    Ui *ui = &app->ui;
    WidgetId focus = ui->focus;
    ui_begin(ui, intent, (double)(app->now - app->started) / (double)SECONDS(1));
    app->stack.top->screen->show(app, app->stack.top->state);
    ui_end(ui);
    app->stack.fresh = app->stack.fresh && ui->focus != focus;
    SDL_ShowCursor(intent->device == DEVICE_MOUSE || !app->input.was_steering);
    window_set_text_input(&app->window, ui->has_text_field, ui->wants_text ? &ui->text_area : NULL);
}

/* It waits for a connection to succeed or fail, since a picture of the attempt proves nothing. */
static void take_screenshot_when_due(App *app) {
    const Scene *scene = app->scene;
    bool settled = !app->match || (scene && scene->link.quality != LINK_RECONNECTING);
    if (!app->launch.screenshot || !settled || app->ui.seconds < app->launch.screenshot_after) {
        return;
    }
    Error error;
    if (!window_save_png(&app->window, app->launch.screenshot, &error)) {
        print_problem(error.text);
        app->exit_status = EXIT_FAILED;
    }
    app->quitting = true;
}

void app_draw(App *app, const MenuIntent *intent) {
    Canvas *canvas = app->window.canvas;
    Microseconds began = clock_now();
    bool in_menus = !app->match && !app->viewer;
    canvas_begin(canvas);
    field_draw(
        app->field, canvas, app->scene,
        (FieldOptions){.reduced_motion = app->settings.reduced_motion, .hide_names = in_menus});
    if (app->scene && !in_menus && app->stack.top->screen->behind == BEHIND_HUD) {
        draw_hud(app);
    }
    show_top_screen(app, intent);
    draw_notice(app);

    HudOptions *stats = &app->hud_options;
    stats->canvas = canvas_end(canvas);
    stats->build_ms = (float)(clock_now() - began) / (float)MILLISECONDS(1);
    stats->frame_ms = app->frame_seconds * 1000;
    take_screenshot_when_due(app);
    SDL_RenderPresent(app->window.renderer);
}
