/* Hosting: first the choices, then the invite. The server runs for as long as that is on the stack,
   so friends play on while the host steps out of the match. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "client/app/screens/page.h"
#include "client/app/store/replays.h"
#include "client/app/ui/text_field.h"
#include "client/platform/platform.h"
#include "client/platform/server_list.h"
#include "config/value.h"

static const char LOOPBACK[] = "127.0.0.1";

typedef struct HostChoices {
    char port[8];
    char password[PASSWORD_SIZE];
} HostChoices;

typedef struct Hosted {
    JoinPlan plan;
    bool copied;
    bool wants_to_play;     /* it may be pressed before the server is ready */
    ServerList *head_count; /* from a press of Stop hosting until the server says who is there */
} Hosted;

static void join_own_game(ScreenContext *context, Hosted *hosted, const Invite *invite) {
    hosted->plan.invite = *invite;
    text_copy(hosted->plan.invite.host, sizeof hosted->plan.invite.host, LOOPBACK);
    match_screen_join(context, &hosted->plan);
}

static void show_invite(ScreenContext *context, Hosted *hosted, const Invite *invite, Rect body) {
    Ui *ui = context->ui;
    char text[INVITE_TEXT_SIZE];
    invite_format(invite, text);
    bool only_here = context->profile->settings.host_this_computer_only;
    bool no_network = !only_here && strcmp(invite->host, LOOPBACK) == 0;
    page_caption(ui, cut_top(&body, 16),
                 only_here || no_network
                     ? "This invite works only on this computer"
                     : "Give your friends this invite to paste under Join a game");
    Rect row = cut_top(&body, UI_ROW);
    if (ui_copy_button(ui, cut_right(&row, 110), "Copy", hosted->copied)) {
        hosted->copied = platform_copy_text(text);
    }
    sketch_rounded(&ui->sketch, row, UI_RADIUS, COLOR_NIGHT);
    sketch_text(&ui->sketch, left_of(row, 14), style_colored(style_body(row.w - 28), COLOR_ACCENT),
                text);

    char advice[512] = "Only this computer can join. To let others in, stop hosting and change "
                       "who may join.";
    if (no_network) {
        text_copy(advice, sizeof advice,
                  "This computer is on no network, so nobody else can join. Connect it to one, "
                  "then stop hosting and start again.");
    } else if (!only_here) {
        snprintf(advice, sizeof advice,
                 "On your own network the invite works as it is.\n\nFor friends on the internet, "
                 "have your router forward UDP port %u to %s, and put your public address in the "
                 "invite in place of that one.",
                 invite->port, invite->host);
    }
    sketch_paragraph(&ui->sketch, (Point){body.x + 2, body.y + 10}, style_body(body.w), advice);
}

static void stop(ScreenContext *context) {
    stack_pop(context->stack);
}

static void begin_head_count(Hosted *hosted, const Invite *invite) {
    ListedServer own = {.invite.port = invite->port};
    text_copy(own.invite.host, sizeof own.invite.host, LOOPBACK);
    hosted->head_count = server_list_create();
    server_list_add(hosted->head_count, &own);
}

static void end_head_count(Hosted *hosted) {
    server_list_destroy(hosted->head_count);
    hosted->head_count = NULL;
}

/* The host has left the match to be on this screen, so whoever is there is a guest. */
static void stop_unless_guests_play(ScreenContext *context, Hosted *hosted) {
    server_list_update(hosted->head_count, context->now);
    ListedServer own = *server_list_at(hosted->head_count, 0);
    if (own.reach == REACH_ASKING) {
        return;
    }
    end_head_count(hosted);
    if (own.players == 0) {
        stop(context);
    } else {
        question_ask(
            context->stack, (Question){"Stop hosting?", "Stop hosting", "Keep hosting", stop},
            phrase("%s will be disconnected.", phrase_count(own.players, "guest").text).text);
    }
}

static void update_hosted(ScreenContext *context, void *state) {
    Hosted *hosted = state;
    Ui *ui = context->ui;
    const Invite *invite = hosting_invite(context->play->hosting);
    Page page = page_begin(ui, invite ? "Your game is open" : "Starting the server",
                           PAGE_WIDTH + 120, page_height_for(220));
    if (invite) {
        show_invite(context, hosted, invite, page.body);
    }
    /* Not on Escape: one press too many must not throw everybody out. */
    bool stops = ui_button(ui, cut_left(&page.footer, PAGE_BUTTON_WIDTH), "Stop hosting");
    hosted->wants_to_play |=
        ui_main_button(ui, cut_right(&page.footer, PAGE_BUTTON_WIDTH), "Play", NULL);
    if (hosting_failure(context->play->hosting)) {
        stack_pop(context->stack);
        message_show(context->stack, "Could not host", hosting_failure(context->play->hosting));
    } else if (hosted->wants_to_play && invite) {
        hosted->wants_to_play = false;
        end_head_count(hosted);
        join_own_game(context, hosted, invite);
    } else if (hosted->head_count) {
        stop_unless_guests_play(context, hosted);
    } else if (stops && invite) {
        begin_head_count(hosted, invite);
    } else if (stops) {
        stop(context);
    }
}

static void close_hosted(ScreenContext *context, void *state) {
    end_head_count(state);
    hosting_stop(context->play->hosting);
}

static const Screen HOSTED_SCREEN = {.title = "Hosting",
                                     .state_size = sizeof(Hosted),
                                     .update = update_hosted,
                                     .close = close_hosted};

static void start_hosting(ScreenContext *context, const HostChoices *choices) {
    PlayerSettings *settings = &context->profile->settings;
    uint64_t port;
    Error error;
    if (!value_parse_whole(choices->port, 0, UINT16_MAX, &port, &error)) {
        error_prefix(&error, "As the port, ");
        message_show(context->stack, "Could not host", error.text);
        return;
    }
    settings->host_port = (uint32_t)port;
    HostingDef def = {.mode = settings->host_mode,
                      .difficulty = settings->host_difficulty,
                      .seats = HOST_SEATS,
                      .snakes = settings->host_snakes,
                      .port = (uint16_t)port,
                      .this_computer_only = settings->host_this_computer_only,
                      .folder = FOLDER_OF_HOST};
    char player[NAME_SIZE];
    profile_name(context->profile, player);
    text_copy(def.name, sizeof def.name, phrase("%s's game", player).text);
    text_copy(def.password, sizeof def.password, choices->password);
    hosting_start(context->play->hosting, &def);

    Hosted *hosted = stack_push(context->stack, &HOSTED_SCREEN);
    text_copy(hosted->plan.password, sizeof hosted->plan.password, choices->password);
}

static void show_bots(ScreenContext *context, Rect row) {
    PlayerSettings *settings = &context->profile->settings;
    const ModeInfo *mode = mode_info(settings->host_mode);
    uint32_t seats = min_u32(mode->seats_max, HOST_SEATS);
    uint32_t others = min_u32(settings->host_snakes, seats) - 1;
    Phrase words = others == 0 ? phrase("None") : phrase("Fill up to %u snakes", others + 1);
    if (ui_stepper(context->ui, row, mode->is_team ? "Bot team-mates" : "Bots", words.text, &others,
                   seats)) {
        settings->host_snakes = others + 1;
    }
}

static void show_access(ScreenContext *context, HostChoices *choices, Rect *body) {
    Ui *ui = context->ui;
    uint32_t only_here = context->profile->settings.host_this_computer_only;
    ui_stepper(ui, cut_top(body, UI_ROW), "Who may join",
               only_here ? "Only this computer" : "Anybody who can reach it", &only_here, 2);
    context->profile->settings.host_this_computer_only = only_here;
    ui_text_field(ui, cut_top(body, UI_ROW),
                  (TextField){"Password", true, "None", choices->password, sizeof choices->password,
                              .secret = true});
    ui_text_field(
        ui, cut_top(body, UI_ROW),
        (TextField){"UDP port", true, .text = choices->port, .size = sizeof choices->port});
}

static void update_choices(ScreenContext *context, void *state) {
    HostChoices *choices = state;
    Page page = page_begin(context->ui, "Host a game", PAGE_WIDTH, page_height_for(380));
    page_mode_rows(context->ui, &page.body, &context->profile->settings.host_mode,
                   &context->profile->settings.host_difficulty);
    show_bots(context, cut_top(&page.body, UI_ROW));
    show_access(context, choices, &page.body);
    page_back_button(context, &page);
    if (ui_main_button(context->ui, cut_right(&page.footer, PAGE_BUTTON_WIDTH), "Start hosting",
                       NULL)) {
        start_hosting(context, choices);
    }
}

static void enter_choices(ScreenContext *context, void *state) {
    HostChoices *choices = state;
    snprintf(choices->port, sizeof choices->port, "%u", context->profile->settings.host_port);
}

const Screen HOST_SCREEN = {.title = "Host",
                            .state_size = sizeof(HostChoices),
                            .update = update_choices,
                            .enter = enter_choices};
