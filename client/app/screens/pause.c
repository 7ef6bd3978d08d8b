/* The menu in a match. A solo run stands still behind it; an online match goes on. */
#include "client/app/flow.h"
#include "client/app/play/hosting.h"
#include "client/app/screens/overlay.h"
#include "client/app/screens/page.h"

static void show_doors(App *app, Rect row, const char *left, const Screen *left_screen,
                       const char *right, const Screen *right_screen) {
    if (ui_button(&app->ui, cut_left(&row, share_of(row, 2)), left)) {
        stack_push(&app->stack, left_screen);
    }
    if (ui_button(&app->ui, row, right)) {
        stack_push(&app->stack, right_screen);
    }
}

static void show_online_rows(App *app, Rect *body, bool *copied) {
    Ui *ui = &app->ui;
    bool spectating = app->scene && app->scene->spectating;
    Rect row = cut_top(body, UI_ROW);
    if (ui_button(ui, cut_left(&row, share_of(row, 2)), spectating ? "Join in" : "Spectate")) {
        client_set_spectating(app->match->client, !spectating);
        stack_pop(&app->stack);
    }
    if (ui_copy_button(ui, row, "Copy the invite", *copied)) {
        char text[INVITE_TEXT_SIZE];
        const Invite *shared =
            app->hosting ? hosting_invite(app->hosting) : &app->match->joined.invite;
        *copied = SDL_SetClipboardText(invite_format(shared, text)) == 0;
    }
    row = cut_top(body, UI_ROW);
    if (ui_button(ui, cut_left(&row, share_of(row, 2)), "Chat")) {
        stack_pop(&app->stack);
        stack_push(&app->stack, &CHAT_SCREEN);
    }
    if (ui_button(ui, row, "Mute players")) {
        stack_push(&app->stack, &PLAYERS_SCREEN);
    }
}

static void show_switches(App *app, Rect row) {
    HudOptions *hud = &app->hud_options;
    if (ui_button(&app->ui, cut_left(&row, share_of(row, 2)),
                  hud->show_log ? "Hide the log" : "Event log")) {
        overlay_toggle_log(app);
        stack_pop(&app->stack);
    }
    if (ui_button(&app->ui, row, hud->show_stats ? "Hide statistics" : "Statistics")) {
        hud->show_stats = !hud->show_stats;
        stack_pop(&app->stack);
    }
}

static void show_exits(App *app, Rect row) {
    Ui *ui = &app->ui;
    bool can_save = flow_can_save(app);
    bool saves = can_save && ui_button(ui, cut_left(&row, share_of(row, 2)), "Save and leave");
    if (ui_button(ui, row, can_save ? "Give up" : "Leave the match") || saves) {
        flow_leave_match(app, saves);
    }
}

static void show(App *app, void *state) {
    bool *copied = state;
    Ui *ui = &app->ui;
    bool online = app->match->online != NULL;
    float rows = online ? 5 : 3;
    Page page = page_begin(app, online ? "Menu" : "Paused", 480,
                           page_height_for(rows * (UI_ROW + UI_GAP) - UI_GAP));
    if (online) {
        draw_text(ui->canvas, right_of(page.heading, 0), style_aligned(style_note(0), ALIGN_RIGHT),
                  "The match goes on");
    }
    if (ui_main_button(ui, cut_top(&page.body, UI_ROW), "Resume", NULL) || page_wants_back(app) ||
        ui->intent.action == ACTION_MENU) {
        stack_pop(&app->stack);
    }
    if (online) {
        show_online_rows(app, &page.body, copied);
    }
    show_switches(app, cut_top(&page.body, UI_ROW));
    show_doors(app, cut_top(&page.body, UI_ROW), "Settings", &SETTINGS_SCREEN, "Help",
               &HELP_SCREEN);
    show_exits(app, page.footer);
}

const Screen PAUSE_SCREEN = {.title = "Menu", .state_size = sizeof(bool), .show = show};
