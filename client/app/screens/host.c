/* Hosting: first the choices, then the lobby, with the invite under it. The server runs for as long
   as that is on the stack, so friends play on while the host steps out of the match. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "client/app/screens/page.h"
#include "client/app/store/replays.h"
#include "client/app/ui/text_field.h"
#include "client/platform/platform.h"
#include "client/platform/server_list.h"
#include "config/value.h"

#define QR_SIZE 230.0F

static const char LOOPBACK[] = "127.0.0.1";

typedef struct HostChoices {
    char port[8];
    char password[PASSWORD_SIZE];
} HostChoices;

typedef struct Hosted {
    JoinPlan plan;
    const char *copied;
    bool wants_to_play;     /* once the server is ready */
    ServerList *head_count; /* from a wish to stop until the server says who is there */
    bool quits;             /* the wish was to close the window */
} Hosted;

static void join_own_game(ScreenContext *context, Hosted *hosted, const Invite *invite) {
    hosted->plan.invite = *invite;
    text_copy(hosted->plan.invite.host, sizeof hosted->plan.invite.host, LOOPBACK);
    match_screen_join(context, &hosted->plan);
}

static void paint_qr_row(Canvas *canvas, const SketchMark *mark) {
    for (size_t i = 0; mark->text[i] != '\0'; i++) {
        if (mark->text[i] == '#') {
            Rect module = {mark->at.x + (float)i * mark->size, mark->at.y, mark->size, mark->size};
            draw_rect(canvas, module, RGB(0x000000));
        }
    }
}

/* Each module is a whole number of pixels, and four of them are left clear all round. */
static void sketch_qr_code(Ui *ui, Rect box, const HostedPage *web) {
    float pixel = 1 / canvas_pixels_per_unit(ui->canvas);
    float module = fmaxf(floorf(box.w / (float)(web->qr_side + 8) / pixel), 1) * pixel;
    float side = module * (float)web->qr_side;
    Rect code = rect_around(rect_center(box), side, side);
    Point at = {roundf(code.x / pixel) * pixel, roundf(code.y / pixel) * pixel};
    sketch_rounded(&ui->sketch, box, UI_RADIUS, COLOR_WHITE);
    for (uint32_t y = 0; y < web->qr_side; y++) {
        char row[QR_SIDE_MAX + 1] = "";
        for (uint32_t x = 0; x < web->qr_side; x++) {
            row[x] = web->qr_rows[y] >> x & 1 ? '#' : ' ';
        }
        sketch_add(&ui->sketch, (SketchMark){paint_qr_row, .at = {at.x, at.y + (float)y * module},
                                             .size = module, .text = row});
    }
}

/* `copied` is the label of the button that was pressed last. */
static void show_address(Ui *ui, Rect row, const char *text, const char *label,
                         const char **copied) {
    if (ui_copy_button(ui, cut_right(&row, 130), label, *copied == label)) {
        *copied = platform_copy_text(text) ? label : NULL;
    }
    sketch_rounded(&ui->sketch, row, UI_RADIUS, COLOR_NIGHT);
    sketch_text(&ui->sketch, left_of(row, 14), style_colored(style_body(row.w - 28), COLOR_ACCENT),
                text);
}

static void show_advice(Page *page, const Invite *invite, bool only_here, bool has_link) {
    char advice[512] = "Only this computer can join. To let others in, stop hosting and change "
                       "who may join.";
    if (!only_here && strcmp(invite->host, LOOPBACK) == 0) {
        text_copy(advice, sizeof advice,
                  "This computer is on no network, so nobody else can join. Connect it to one, "
                  "then stop hosting and start again.");
    } else if (!only_here) {
        snprintf(advice, sizeof advice,
                 "On your own network %s.\n\nFor friends on the internet, have your router forward "
                 "%s port %u to %s, and put your public address in place of that one.",
                 has_link ? "both work as they are" : "the invite works as it is",
                 has_link ? "TCP and UDP" : "UDP", invite->port, invite->host);
    }
    cut_top(&page->body, 0);
    page_paragraph(page, style_body(0), advice);
    cut_top(&page->body, 0);
}

static void show_invite(ScreenContext *context, const char **copied, const Invite *invite,
                        Page *page) {
    Ui *ui = context->ui;
    const HostedPage *web = hosting_page(context->play->hosting);
    bool only_here = context->profile->settings.host_this_computer_only;
    bool reachable = !only_here && strcmp(invite->host, LOOPBACK) != 0;
    if (web && reachable) {
        Rect place =
            page->narrow ? cut_top(&page->body, QR_SIZE) : cut_right(&page->body, QR_SIZE + 20);
        float x = page->narrow ? rect_center(place).x - QR_SIZE / 2 : rect_right(place) - QR_SIZE;
        sketch_qr_code(ui, (Rect){x, place.y, QR_SIZE, QR_SIZE}, web);
    }
    if (web) {
        page_paragraph(page, style_note(0),
                       reachable ? "Friends open this link in a browser, or scan the code"
                                 : "This link works only on this computer");
        show_address(ui, page_row(page), web->link, "Copy link", copied);
    }
    char text[INVITE_TEXT_SIZE];
    page_paragraph(page, style_note(0),
                   !reachable ? "This invite works only on this computer"
                   : web      ? "Or they paste this invite under Join a game"
                              : "Give your friends this invite to paste under Join a game");
    show_address(ui, page_row(page), invite_format(invite, text), "Copy invite", copied);
    show_advice(page, invite, only_here, web != NULL);
}

/* The same, over the host's lobby. */
static void update_invite(ScreenContext *context, void *copied) {
    const Invite *invite = hosting_invite(context->play->hosting);
    Page page = page_begin(context, (PageDef){"Your game is open", .width = PAGE_WIDTH + 200});
    if (invite) {
        show_invite(context, copied, invite, &page);
    }
    page_back_button(context, &page);
}

const Screen INVITE_SCREEN = {
    .title = "Invite", .state_size = sizeof(char *), .update = update_invite};

static void stop(ScreenContext *context) {
    stack_pop(context->stack);
}

static void quit(ScreenContext *context) {
    *context->quitting = true;
}

static void begin_head_count(Hosted *hosted, const Invite *invite, bool quits) {
    server_list_destroy(hosted->head_count);
    hosted->quits = quits;
    ListedServer own = {.invite.port = invite->port};
    text_copy(own.invite.host, sizeof own.invite.host, LOOPBACK);
    hosted->head_count = server_list_create();
    server_list_add(hosted->head_count, &own);
}

static void end_head_count(Hosted *hosted) {
    server_list_destroy(hosted->head_count);
    hosted->head_count = NULL;
}

static void stop_unless_guests_play(ScreenContext *context, Hosted *hosted) {
    server_list_update(hosted->head_count, context->now);
    ListedServer own = *server_list_at(hosted->head_count, 0);
    if (own.reach == REACH_ASKING) {
        return;
    }
    end_head_count(hosted);
    Question question = hosted->quits
                            ? (Question){"Stop hosting and quit?", "Quit", "Keep hosting", quit}
                            : (Question){"Stop hosting?", "Stop hosting", "Keep hosting", stop};
    const Uplink *link = context->play->link;
    bool host_is_counted = link && client_state(link->client) == CLIENT_PLAYING && own.players > 0;
    uint32_t guests = own.players - host_is_counted;
    if (own.reach != REACH_ANSWERED) {
        question_ask(context->stack, question,
                     "The server did not say who is playing. Any guests will be disconnected.");
    } else if (guests > 0) {
        question_ask(context->stack, question,
                     phrase("%s will be disconnected.", phrase_count(guests, "guest").text).text);
    } else {
        question.act(context);
    }
}

static void update_hosted(ScreenContext *context, void *state) {
    Hosted *hosted = state;
    Ui *ui = context->ui;
    const Invite *invite = hosting_invite(context->play->hosting);
    Page page = page_begin(context, (PageDef){invite ? "Your game is open" : "Starting the server",
                                              .width = PAGE_WIDTH + 200});
    if (invite) {
        show_invite(context, &hosted->copied, invite, &page);
    }
    /* Not on Escape: one press too many must not throw everybody out. */
    bool stops = ui_button(ui, page_left_button(&page, PAGE_BUTTON_WIDTH), "Stop hosting");
    hosted->wants_to_play |=
        ui_main_button(ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Play", NULL);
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
        begin_head_count(hosted, invite, false);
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

static Hosted *find_hosted(const ScreenStack *stack) {
    const StackEntry *entry = stack_find(stack, &HOSTED_SCREEN);
    return entry ? entry->state : NULL;
}

bool host_screen_delays_quitting(ScreenContext *context) {
    Hosted *hosted = find_hosted(context->stack);
    const Invite *invite = hosted ? hosting_invite(context->play->hosting) : NULL;
    if (!invite || question_is_open(context->stack, quit)) {
        return false;
    }
    begin_head_count(hosted, invite, true);
    return true;
}

bool host_screen_ask_before_quitting(ScreenContext *context) {
    Hosted *hosted = find_hosted(context->stack);
    if (!hosted || !hosted->head_count || !hosted->quits) {
        return false;
    }
    stop_unless_guests_play(context, hosted);
    return question_is_open(context->stack, quit);
}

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
                      .bot_skill = skill_of_choice(settings->host_skill),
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
    hosted->wants_to_play = true;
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

static void show_access(ScreenContext *context, HostChoices *choices, Page *page) {
    Ui *ui = context->ui;
    uint32_t only_here = context->profile->settings.host_this_computer_only;
    ui_stepper(ui, page_value_row(page), "Who may join",
               only_here ? "Only this computer" : "Anybody who can reach it", &only_here, 2);
    context->profile->settings.host_this_computer_only = only_here;
    ui_text_field(ui, page_value_row(page),
                  (TextField){"Password", true, "None", choices->password, sizeof choices->password,
                              .secret = true});
    ui_text_field(ui, page_value_row(page),
                  (TextField){"Port", true, .text = choices->port, .size = sizeof choices->port});
}

static void update_choices(ScreenContext *context, void *state) {
    HostChoices *choices = state;
    Page page = page_begin(context, (PageDef){"Host a game", .width = PAGE_WIDTH});
    page_mode_rows(&page, &context->profile->settings.host_mode,
                   &context->profile->settings.host_difficulty);
    show_bots(context, page_value_row(&page));
    page_skill_row(&page, &context->profile->settings.host_skill);
    show_access(context, choices, &page);
    page_back_button(context, &page);
    if (ui_main_button(context->ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Start hosting",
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
