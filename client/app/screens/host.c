/* Hosting: first the choices, then the invite. The server runs for as long as that is on the stack,
   so friends play on while the host steps out of the match. */
#include <stdio.h>

#include "base/text.h"
#include "client/app/flow.h"
#include "client/app/play/hosting.h"
#include "client/app/screens/page.h"
#include "client/app/store/replays.h"
#include "client/app/ui/text_field.h"
#include "config/value.h"

typedef struct HostChoices {
    char port[8];
    char password[PASSWORD_SIZE];
} HostChoices;

typedef struct Hosted {
    JoinPlan plan;
    bool copied;
    bool wants_to_play; /* it may be pressed before the server is ready */
} Hosted;

static void join_own_game(App *app, Hosted *hosted, const Invite *invite) {
    hosted->plan.invite = *invite;
    text_copy(hosted->plan.invite.host, sizeof hosted->plan.invite.host, "127.0.0.1");
    flow_join(app, &hosted->plan);
}

static void show_invite(App *app, Hosted *hosted, const Invite *invite, Rect body) {
    Ui *ui = &app->ui;
    char text[INVITE_TEXT_SIZE];
    invite_format(invite, text);
    page_caption(app, cut_top(&body, 16),
                 "Give your friends this invite to paste under Join a game");
    Rect row = cut_top(&body, UI_ROW);
    if (ui_copy_button(ui, cut_right(&row, 110), "Copy", hosted->copied)) {
        hosted->copied = SDL_SetClipboardText(text) == 0;
    }
    draw_rounded(ui->canvas, row, UI_RADIUS, COLOR_NIGHT);
    draw_text(ui->canvas, left_of(row, 14), style_colored(style_body(row.w - 28), COLOR_ACCENT),
              text);

    char advice[512] = "Only this computer can join. To let others in, stop hosting and change "
                       "who may join.";
    if (!app->settings.host_this_computer_only) {
        snprintf(advice, sizeof advice,
                 "On your own network the invite works as it is.\n\nFor friends on the internet, "
                 "have your router forward UDP port %u to %s, and put your public address in the "
                 "invite in place of that one.",
                 invite->port, invite->host);
    }
    draw_paragraph(ui->canvas, (Point){body.x + 2, body.y + 10}, style_body(body.w), advice);
}

static void show_hosted(App *app, void *state) {
    Hosted *hosted = state;
    Ui *ui = &app->ui;
    const Invite *invite = hosting_invite(app->hosting);
    Page page = page_begin(app, invite ? "Your game is open" : "Starting the server",
                           PAGE_WIDTH + 120, page_height_for(220));
    if (invite) {
        show_invite(app, hosted, invite, page.body);
    }
    /* Not on Escape: one press too many must not throw everybody out. */
    bool stops = ui_button(ui, cut_left(&page.footer, PAGE_BUTTON_WIDTH), "Stop hosting");
    hosted->wants_to_play |=
        ui_main_button(ui, cut_right(&page.footer, PAGE_BUTTON_WIDTH), "Play", NULL);
    if (hosting_failure(app->hosting)) {
        stack_pop(&app->stack);
        message_show(app, "Could not host", hosting_failure(app->hosting));
    } else if (stops) {
        stack_pop(&app->stack);
    } else if (hosted->wants_to_play && invite) {
        hosted->wants_to_play = false;
        join_own_game(app, hosted, invite);
    }
}

static void close_hosted(App *app, void *state) {
    (void)state;
    hosting_stop(app->hosting);
    app->hosting = NULL;
}

static const Screen HOSTED_SCREEN = {
    .title = "Hosting", .state_size = sizeof(Hosted), .show = show_hosted, .close = close_hosted};

static bool start_server(App *app, const HostChoices *choices, Error *error) {
    uint64_t port;
    if (!value_parse_whole(choices->port, 0, UINT16_MAX, &port, error)) {
        return error_prefix(error, "As the port, ");
    }
    app->settings.host_port = (uint32_t)port;
    char folder[PATH_SIZE];
    if (!store_prepare(&app->store, FOLDER_OF_HOST, folder, error)) {
        return false;
    }
    char player[NAME_SIZE];
    app_player_name(app, player);
    Phrase name = phrase("%s's game", player);
    app->hosting =
        hosting_start(&(HostingDef){&app->settings, name.text, choices->password, folder}, error);
    return app->hosting != NULL;
}

static void start_hosting(App *app, const HostChoices *choices) {
    Error error;
    if (start_server(app, choices, &error)) {
        Hosted *hosted = stack_push(&app->stack, &HOSTED_SCREEN);
        text_copy(hosted->plan.password, sizeof hosted->plan.password, choices->password);
    } else {
        message_show(app, "Could not host", error.text);
    }
}

static void show_bots(App *app, Rect row) {
    PlayerSettings *settings = &app->settings;
    bool is_team = settings->host_mode == MODE_WAVES;
    uint32_t seats = is_team ? WAVES_SEATS_MAX : HOST_SEATS;
    uint32_t others = min_u32(settings->host_snakes, seats) - 1;
    Phrase words = others == 0 ? phrase("None") : phrase("Fill up to %u snakes", others + 1);
    if (ui_stepper(&app->ui, row, is_team ? "Bot team-mates" : "Bots", words.text, &others,
                   seats)) {
        settings->host_snakes = others + 1;
    }
}

static void show_access(App *app, HostChoices *choices, Rect *body) {
    Ui *ui = &app->ui;
    uint32_t only_here = app->settings.host_this_computer_only;
    ui_stepper(ui, cut_top(body, UI_ROW), "Who may join",
               only_here ? "Only this computer" : "Anybody who can reach it", &only_here, 2);
    app->settings.host_this_computer_only = only_here;
    ui_text_field(ui, cut_top(body, UI_ROW),
                  (TextField){"Password", true, "None", choices->password, sizeof choices->password,
                              .secret = true});
    ui_text_field(
        ui, cut_top(body, UI_ROW),
        (TextField){"UDP port", true, .text = choices->port, .size = sizeof choices->port});
}

static void show_choices(App *app, void *state) {
    HostChoices *choices = state;
    Page page = page_begin(app, "Host a game", PAGE_WIDTH, page_height_for(380));
    page_mode_rows(app, &page.body, &app->settings.host_mode, &app->settings.host_difficulty);
    show_bots(app, cut_top(&page.body, UI_ROW));
    show_access(app, choices, &page.body);
    page_back_button(app, &page);
    if (ui_main_button(&app->ui, cut_right(&page.footer, PAGE_BUTTON_WIDTH), "Start hosting",
                       NULL)) {
        start_hosting(app, choices);
    }
}

static void enter_choices(App *app, void *state) {
    HostChoices *choices = state;
    snprintf(choices->port, sizeof choices->port, "%u", app->settings.host_port);
}

const Screen HOST_SCREEN = {.title = "Host",
                            .state_size = sizeof(HostChoices),
                            .show = show_choices,
                            .enter = enter_choices};
