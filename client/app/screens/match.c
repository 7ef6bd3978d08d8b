/* What lies over a match besides the HUD: the corner buttons, hints, and the bars for watching. */
#include "client/app/screens/lessons.h"
#include "client/app/screens/overlay.h"
#include "client/app/screens/page.h"

#define READY_AFTER_PAUSE_SECONDS 1.0F

typedef struct MatchScreen {
    Lessons lessons;
    bool has_begun;
    uint32_t steers_when_held;
} MatchScreen;

static void enter(ScreenContext *context, void *state) {
    MatchScreen *screen = state;
    SoloRun *run = context->play->solo;
    screen->steers_when_held = context->steers;
    if (!screen->has_begun) {
        context->hud->show_log = false;
    } else if (run && !play_is_onlooker(context->play)) {
        run->ready_seconds = fmaxf(run->ready_seconds, READY_AFTER_PAUSE_SECONDS);
    }
    screen->has_begun = true;
}

static void show_get_ready(ScreenContext *context, const MatchScreen *screen) {
    SoloRun *run = context->play->solo;
    bool steered = context->steers != screen->steers_when_held;
    run->ready_seconds = steered ? 0 : run->ready_seconds - context->seconds;
    TextStyle style = {TEXT_TITLE, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
    Rect bounds = context->ui->bounds;
    sketch_text(&context->ui->sketch, (Point){bounds.w / 2, bounds.h * 0.27F}, style, "Get ready");
}

static void show_end_of_run(ScreenContext *context) {
    Ui *ui = context->ui;
    const RunSummary run = context->play->solo->summary;
    Rect bar = overlay_bar(ui, 2 * PAGE_BUTTON_WIDTH + UI_GAP);
    uint32_t rank = context->play->solo->high_score_rank;
    if (run.score > 0 && rank >= 1 && rank <= HIGH_SCORES_MAX) {
        TextStyle style = {TEXT_LARGE, COLOR_ACCENT, ALIGN_CENTER, .bold = true, .outlined = true};
        Phrase praise =
            rank == 1 ? phrase("New high score!") : phrase("High score number %u", rank);
        sketch_text(&ui->sketch, (Point){rect_center(bar).x, bar.y - 30}, style, praise.text);
    }
    if (ui_button(ui, cut_left(&bar, PAGE_BUTTON_WIDTH), "Back to menu") || page_wants_back(ui)) {
        match_screen_leave(context, false);
    } else if (ui_main_button(ui, bar, "Play again", NULL)) {
        match_screen_leave(context, false);
        match_screen_start_solo(
            context, &(SoloPlan){.mode = run.mode, .difficulty = run.difficulty, .bots = run.bots});
    }
}

static void show_watching(ScreenContext *context) {
    const Play *play = context->play;
    Rect bar = overlay_bar(context->ui, 340);
    int32_t step = overlay_follow_buttons(context->ui, &bar) + ui_take_step(context->ui);
    if (step != 0) {
        client_watch_next(play->link->client, step);
    }
    if (play->scene->spectating) {
        if (ui_main_button(context->ui, bar, "Join in", NULL)) {
            client_set_spectating(play->link->client, false);
        }
    } else if (play->online) {
        TextStyle style = {TEXT_BODY, COLOR_TEXT, ALIGN_CENTER, .bold = true, .outlined = true};
        sketch_text(&context->ui->sketch, rect_center(bar), style, "Watch another snake");
    } else if (ui_button(context->ui, bar, "End the run")) {
        match_screen_leave(context, false);
    }
}

static void show_shortcuts(ScreenContext *context) {
    Ui *ui = context->ui;
    Sprite menu = context->play->solo ? SPRITE_PAUSE : SPRITE_MENU;
    overlay_log_and_stats(context);
    bool wants_menu = overlay_corner_button(context, CORNER_MENU, "Menu", menu) ||
                      ui->intent.action == ACTION_MENU;
    bool wants_chat = context->play->online &&
                      (overlay_corner_button(context, CORNER_CHAT, "Chat", SPRITE_CHAT) ||
                       ui->intent.action == ACTION_CHAT);
    if (wants_menu || page_wants_back(ui)) {
        stack_push(context->stack, &PAUSE_SCREEN);
    } else if (wants_chat) {
        stack_push(context->stack, &CHAT_SCREEN);
    }
}

static void update(ScreenContext *context, void *state) {
    MatchScreen *screen = state;
    const Play *play = context->play;
    if (!play->scene) {
        return;
    }
    if (play->solo && play->solo->ready_seconds > 0) {
        show_get_ready(context, screen);
    }
    if (play->solo && play->solo->finished) {
        show_end_of_run(context);
    } else if (play_is_onlooker(play)) {
        show_watching(context);
    } else if (!play->unattended) {
        lessons_update(&screen->lessons, context);
    }
    /* One of those may have ended the match. */
    if (context->play->scene) {
        show_shortcuts(context);
    }
}

const Screen MATCH_SCREEN = {"Match", BEHIND_HUD, sizeof(MatchScreen), update, .enter = enter};

void match_screen_start_solo(ScreenContext *context, const SoloPlan *plan) {
    play_start_solo(context->play, plan);
    stack_push(context->stack, &MATCH_SCREEN);
}

void match_screen_resume(ScreenContext *context, Mode mode) {
    if (play_resume(context->play, mode)) {
        stack_push(context->stack, &MATCH_SCREEN);
    } else {
        message_show(context->stack, "Cannot continue", "The saved run could not be read.");
    }
}

void match_screen_join(ScreenContext *context, const JoinPlan *plan) {
    play_join(context->play, plan);
    stack_push(context->stack, &MATCH_SCREEN);
    stack_push(context->stack, &CONNECTING_SCREEN);
}

void match_screen_leave(ScreenContext *context, bool save) {
    play_leave_match(context->play, save);
    stack_pop_through(context->stack, &MATCH_SCREEN);
}
