/* The menu in a match. A solo run stands still behind it; an online match goes on. */
#include <stdlib.h>

#include "client/app/screens/page.h"
#include "client/platform/platform.h"

static void show_screen_buttons(ScreenContext *context, Rect row, const char *left,
                                const Screen *left_screen, const char *right,
                                const Screen *right_screen) {
    if (ui_button(context->ui, cut_left(&row, share_of(row, 2)), left)) {
        stack_push(context->stack, left_screen);
    }
    if (ui_button(context->ui, row, right)) {
        stack_push(context->stack, right_screen);
    }
}

static bool copy_invite(const Play *play) {
    if (lobby_screen_copy_link(play)) {
        return true;
    }
    char text[INVITE_TEXT_SIZE];
    char *link = platform_home_link();
    const Invite *hosted = play->hosting ? hosting_invite(play->hosting) : NULL;
    bool copied = platform_copy_text(
        link ? link : invite_format(hosted ? hosted : &play->link->finder.server, text));
    free(link);
    return copied;
}

static void end_series(ScreenContext *context) {
    client_finish_series(context->play->link->client);
    stack_pop_through(context->stack, &PAUSE_SCREEN);
}

static void show_online_rows(ScreenContext *context, Rect *body, bool *copied) {
    Ui *ui = context->ui;
    bool spectating = context->play->scene && context->play->scene->spectating;
    Rect row = cut_top(body, UI_ROW);
    if (ui_button(ui, cut_left(&row, share_of(row, 2)), spectating ? "Join in" : "Spectate")) {
        client_set_spectating(context->play->link->client, !spectating);
        stack_pop(context->stack);
    }
    const SceneLobby *lobby = client_lobby(context->play->link->client);
    bool has_link = platform_home() || (lobby && lobby->code[0] != '\0');
    if (ui_copy_button(ui, row, has_link ? "Copy link" : "Copy invite", *copied)) {
        *copied = copy_invite(context->play);
    }
    row = cut_top(body, UI_ROW);
    if (ui_button(ui, cut_left(&row, share_of(row, 2)), "Chat")) {
        stack_pop(context->stack);
        stack_push(context->stack, &CHAT_SCREEN);
    }
    if (ui_button(ui, row, "Players")) {
        stack_push(context->stack, &PLAYERS_SCREEN);
    }
    if (lobby && lobby->leader == lobby->own && lobby->series_under_way &&
        ui_button(ui, cut_top(body, UI_ROW), "End the series")) {
        question_ask(context->stack, (Question){"End the series?", "End it", "Play on", end_series},
                     "This round ends now, for everybody, and no more are played.");
    }
}

static void show_switches(ScreenContext *context, Rect row) {
    HudOptions *hud = context->hud;
    if (ui_button(context->ui, cut_left(&row, share_of(row, 2)),
                  hud->show_log ? "Hide the log" : "Event log")) {
        overlay_toggle_log(context);
        stack_pop(context->stack);
    }
    if (ui_button(context->ui, row, hud->show_stats ? "Hide statistics" : "Statistics")) {
        hud->show_stats = !hud->show_stats;
        stack_pop(context->stack);
    }
}

void pause_screen_say_not_saved(ScreenStack *stack) {
    message_show(stack, "Could not save",
                 "Your run is still paused. Put right what is wrong, and choose Save and leave to "
                 "try again.");
}

static void leave(ScreenContext *context) {
    match_screen_leave(context, false);
}

static void show_exits(ScreenContext *context, Rect row) {
    Ui *ui = context->ui;
    if (play_is_lesson(context->play)) {
        if (ui_button(ui, cut_left(&row, share_of(row, 2)), "Try again")) {
            lesson_screen_try_again(context);
        } else if (ui_button(ui, row, "Leave the lesson")) {
            leave(context);
        }
        return;
    }
    if (!play_can_save(context->play)) {
        if (ui_button(ui, row, "Leave the match")) {
            leave(context);
        }
        return;
    }
    bool saves = ui_button(ui, cut_left(&row, share_of(row, 2)), "Save and leave");
    if (ui_button(ui, row, "Give up")) {
        question_ask(context->stack, (Question){"Give up?", "Give up", "Keep the run", leave},
                     "This ends the run for good. It cannot be continued later.");
    } else if (saves && play_save_run(context->play)) {
        leave(context);
    } else if (saves) {
        pause_screen_say_not_saved(context->stack);
    }
}

static void update(ScreenContext *context, void *state) {
    bool *copied = state;
    Ui *ui = context->ui;
    bool online = context->play->online != NULL;
    Page page = page_begin(context, (PageDef){online ? "Menu" : "Paused", 480,
                                              .note = online ? "The match goes on" : NULL});
    if (ui_main_button(ui, cut_top(&page.body, UI_ROW), "Resume", NULL) || page_wants_back(ui)) {
        stack_pop(context->stack);
    }
    if (online) {
        show_online_rows(context, &page.body, copied);
    }
    show_screen_buttons(context, cut_top(&page.body, UI_ROW), "Settings", &SETTINGS_SCREEN, "Help",
                        &HELP_SCREEN);
    show_switches(context, cut_top(&page.body, UI_ROW));
    show_exits(context, page_footer(&page));
    /* This comes last, since the key may be one that a button has taken as its press. */
    if (ui->intent.action == ACTION_MENU && stack_top_is(context->stack, &PAUSE_SCREEN)) {
        stack_pop(context->stack);
    }
}

const Screen PAUSE_SCREEN = {.title = "Menu", .state_size = sizeof(bool), .update = update};
