/* What lies over a match besides the HUD: the corner buttons, hints, and the bars for watching. */
#include "client/app/flow.h"
#include "client/app/screens/lessons.h"
#include "client/app/screens/overlay.h"
#include "client/app/screens/page.h"

#define READY_AFTER_PAUSE_SECONDS 1.0F

typedef struct MatchScreen {
    Lessons lessons;
    bool has_begun;
    uint32_t steers_when_held;
} MatchScreen;

static void enter(App *app, void *state) {
    MatchScreen *screen = state;
    Match *match = app->match;
    screen->steers_when_held = app->input.steers;
    if (screen->has_begun && match->solo && !match_is_watching(match)) {
        match->ready_seconds = fmaxf(match->ready_seconds, READY_AFTER_PAUSE_SECONDS);
    }
    screen->has_begun = true;
}

static void show_get_ready(App *app, const MatchScreen *screen) {
    Match *match = app->match;
    bool steered = app->input.steers != screen->steers_when_held;
    match->ready_seconds = steered ? 0 : match->ready_seconds - app->frame_seconds;
    TextStyle style = {TEXT_TITLE, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
    Rect bounds = canvas_bounds(app->ui.canvas);
    draw_text(app->ui.canvas, (Point){bounds.w / 2, bounds.h * 0.27F}, style, "Get ready");
}

static void show_end_of_run(App *app) {
    Ui *ui = &app->ui;
    const RunSummary run = app->match->run;
    Rect bar = overlay_bar(app, 2 * PAGE_BUTTON_WIDTH + UI_GAP);
    uint32_t rank = app->match->high_score_rank;
    if (run.score > 0 && rank >= 1 && rank <= HIGH_SCORES_MAX) {
        TextStyle style = {TEXT_LARGE, COLOR_ACCENT, ALIGN_CENTER, .bold = true, .outlined = true};
        Phrase praise =
            rank == 1 ? phrase("New high score!") : phrase("High score number %u", rank);
        draw_text(ui->canvas, (Point){rect_center(bar).x, bar.y - 30}, style, praise.text);
    }
    if (ui_button(ui, cut_left(&bar, PAGE_BUTTON_WIDTH), "Back to menu") || page_wants_back(app)) {
        flow_leave_match(app, false);
    } else if (ui_main_button(ui, bar, "Play again", NULL)) {
        flow_leave_match(app, false);
        flow_play_solo(
            app, &(SoloPlan){.mode = run.mode, .difficulty = run.difficulty, .bots = run.bots});
    }
}

static void show_watching(App *app) {
    Match *match = app->match;
    Rect bar = overlay_bar(app, 340);
    int32_t step = overlay_follow_buttons(app, &bar) + ui_take_step(&app->ui);
    if (step != 0) {
        client_watch_next(match->client, step);
    }
    if (match->scene->spectating) {
        if (ui_main_button(&app->ui, bar, "Join in", NULL)) {
            client_set_spectating(match->client, false);
        }
    } else if (match->online) {
        TextStyle style = {TEXT_BODY, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
        draw_text(app->ui.canvas, rect_center(bar), style, "Watch another snake");
    } else if (ui_button(&app->ui, bar, "End the run")) {
        flow_leave_match(app, false);
    }
}

static void show_shortcuts(App *app) {
    Ui *ui = &app->ui;
    Sprite menu = app->match->solo ? SPRITE_PAUSE : SPRITE_MENU;
    overlay_log_and_stats(app);
    bool wants_menu =
        overlay_corner_button(app, CORNER_MENU, "Menu", menu) || ui->intent.action == ACTION_MENU;
    bool wants_chat =
        app->match->online && (overlay_corner_button(app, CORNER_CHAT, "Chat", SPRITE_CHAT) ||
                               ui->intent.action == ACTION_CHAT);
    if (wants_menu || page_wants_back(app)) {
        stack_push(&app->stack, &PAUSE_SCREEN);
    } else if (wants_chat) {
        stack_push(&app->stack, &CHAT_SCREEN);
    }
}

static void show(App *app, void *state) {
    MatchScreen *screen = state;
    const Match *match = app->match;
    if (!match->scene) {
        return;
    }
    if (match->ready_seconds > 0) {
        show_get_ready(app, screen);
    }
    if (match->finished) {
        show_end_of_run(app);
    } else if (match_is_watching(match)) {
        show_watching(app);
    } else if (!launch_is_unattended(&app->launch)) {
        lessons_show(&screen->lessons, app);
    }
    /* One of those may have ended the match. */
    if (app->scene) {
        show_shortcuts(app);
    }
}

const Screen MATCH_SCREEN = {"Match", BEHIND_HUD, sizeof(MatchScreen), show, .enter = enter};
