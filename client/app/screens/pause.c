/* The menu in a match. A solo run stands still behind it; an online match goes on. */
#include <stdlib.h>

#include "client/app/screens/page.h"
#include "client/platform/platform.h"

/* The buttons under Resume, which fill one row after another. */
typedef struct ButtonGrid {
    Rect *body;
    uint32_t columns, placed;
    Rect row; /* what is left of it */
} ButtonGrid;

static Rect next_cell(ButtonGrid *grid) {
    if (grid->placed++ % grid->columns == 0) {
        grid->row = cut_top(grid->body, UI_ROW);
    }
    return cut_left(&grid->row, share_of(*grid->body, grid->columns));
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

static void show_online_buttons(ScreenContext *context, ButtonGrid *grid, bool *copied) {
    Ui *ui = context->ui;
    bool spectating = context->play->scene && context->play->scene->spectating;
    if (ui_button(ui, next_cell(grid), spectating ? "Join in" : "Spectate")) {
        client_set_spectating(context->play->link->client, !spectating);
        stack_pop(context->stack);
    }
    const SceneLobby *lobby = client_lobby(context->play->link->client);
    bool has_link = platform_home() || (lobby && lobby->code[0] != '\0');
    if (ui_copy_button(ui, next_cell(grid), has_link ? "Copy link" : "Copy invite", *copied)) {
        *copied = copy_invite(context->play);
    }
    if (ui_button(ui, next_cell(grid), "Chat")) {
        stack_pop(context->stack);
        stack_push(context->stack, &CHAT_SCREEN);
    }
    if (ui_button(ui, next_cell(grid), "Players")) {
        stack_push(context->stack, &PLAYERS_SCREEN);
    }
}

static void show_common_buttons(ScreenContext *context, ButtonGrid *grid) {
    Ui *ui = context->ui;
    HudOptions *hud = context->hud;
    if (ui_button(ui, next_cell(grid), "Settings")) {
        stack_push(context->stack, &SETTINGS_SCREEN);
    }
    if (ui_button(ui, next_cell(grid), "Help")) {
        stack_push(context->stack, &HELP_SCREEN);
    }
    if (ui_button(ui, next_cell(grid), hud->show_log ? "Hide the log" : "Event log")) {
        overlay_toggle_log(context);
        stack_pop(context->stack);
    }
    if (ui_button(ui, next_cell(grid), hud->show_stats ? "Hide statistics" : "Statistics")) {
        hud->show_stats = !hud->show_stats;
        stack_pop(context->stack);
    }
}

static void show_leaders_button(ScreenContext *context, ButtonGrid *grid) {
    const SceneLobby *lobby = client_lobby(context->play->link->client);
    if (!lobby || lobby->leader != lobby->own || !lobby->series_under_way) {
        return;
    }
    Rect place = next_cell(grid);
    place.w = rect_right(*grid->body) - place.x;
    if (ui_button(context->ui, place, "End the series")) {
        question_ask(context->stack, (Question){"End the series?", "End it", "Play on", end_series},
                     "This round ends now, for everybody, and no more are played.");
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
    /* A phone on its side is too low for all of an online match's buttons in two columns. */
    bool is_wide = online && ui->safe.h < PAGE_LOW_SCREEN && ui->safe.w > ui->safe.h;
    Page page = page_begin(context, (PageDef){online ? "Menu" : "Paused", is_wide ? 660 : 480,
                                              .note = online ? "The match goes on" : NULL});
    if (ui_main_button(ui, cut_top(&page.body, UI_ROW), "Resume", NULL) || page_wants_back(ui)) {
        stack_pop(context->stack);
    }
    ButtonGrid grid = {&page.body, .columns = is_wide ? 3 : 2};
    if (online) {
        show_online_buttons(context, &grid, copied);
    }
    show_common_buttons(context, &grid);
    if (online) {
        show_leaders_button(context, &grid);
    }
    show_exits(context, page_footer(&page));
    /* This comes last, since the key may be one that a button has taken as its press. */
    if (ui->intent.action == ACTION_MENU && stack_top_is(context->stack, &PAUSE_SCREEN)) {
        stack_pop(context->stack);
    }
}

const Screen PAUSE_SCREEN = {.title = "Menu", .state_size = sizeof(bool), .update = update};
