/* One server before joining it: its rooms, its leaderboard, and the password. */
#include "base/check.h"
#include "base/text.h"
#include "client/app/flow.h"
#include "client/app/play/browser.h"
#include "client/app/play/survey.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"
#include "client/app/ui/table.h"
#include "client/app/ui/text_field.h"

typedef struct Lobby {
    JoinPlan plan;
    char name[SERVER_NAME_SIZE];
    Survey survey;
    Browser browser; /* of this server alone, for its name and ping */
    bool remembered, named;
    uint32_t tab; /* the rooms, then a leaderboard for each mode */
    List list;
} Lobby;

static void enter(App *app, void *state) {
    Lobby *lobby = state;
    char name[NAME_SIZE];
    survey_start(&lobby->survey, &lobby->plan.invite, flow_player(app, name));
    KnownServers only = {.count = 1};
    invite_format(&lobby->plan.invite, only.items[0].invite);
    browser_open(&lobby->browser, &only);
}

static void close_screen(App *app, void *state) {
    (void)app;
    Lobby *lobby = state;
    survey_stop(&lobby->survey);
    browser_close(&lobby->browser);
}

static void join_room(App *app, Lobby *lobby, const char *room, bool spectate) {
    survey_stop(&lobby->survey);
    text_copy(lobby->plan.room, sizeof lobby->plan.room, room);
    lobby->plan.spectate = spectate;
    flow_join(app, &lobby->plan);
}

static void draw_room(Canvas *canvas, Rect row, const SurveyRoom *room) {
    Phrase rules = phrase("%s  ·  %s", mode_label(room->mode), difficulty_label(room->difficulty));
    page_two_lines(canvas, row, row.w - 220, room->name, rules.text);
    TextStyle style = style_aligned(style_body(0), ALIGN_RIGHT);
    style.color = room->players >= room->seats ? COLOR_WARNING : COLOR_TEXT;
    draw_textf(canvas, right_of(row, UI_PADDING), style, "%u of %u", room->players, room->seats);
    if (room->has_password) {
        draw_sprite(canvas, SPRITE_LOCK, right_of(row, 150), 20, 0, COLOR_MUTED);
    }
}

static void show_rooms(App *app, Lobby *lobby, Rect area) {
    Ui *ui = &app->ui;
    const Survey *survey = &lobby->survey;
    if (survey->room_count == 0) {
        ui_placeholder(ui, area,
                       survey->has_rooms ? "No room is open yet. Quick play opens one."
                                         : "Asking the server…");
    }
    ui_list_begin(ui, &lobby->list, area, survey->room_count, 62);
    for (uint32_t i = 0; i < survey->room_count; i++) {
        const SurveyRoom *room = &survey->rooms[i];
        Rect row = ui_list_row(ui, &lobby->list, i);
        Rect watch = cut_right(&row, 100);
        bool joins = ui_list_item(ui, &lobby->list, row, room->name);
        if (ui_button(ui, watch, "Watch") || joins) {
            join_room(app, lobby, room->name, !joins);
        }
        if (ui_list_shows(&lobby->list, row)) {
            draw_room(ui->canvas, row, room);
        }
    }
    ui_list_end(ui, &lobby->list);
}

static void show_leaderboard(App *app, Lobby *lobby, Mode mode, Rect area) {
    Ui *ui = &app->ui;
    const SurveyBoard *board = &lobby->survey.boards[mode];
    if (board->count == 0) {
        ui_placeholder(ui, area,
                       lobby->survey.online ? "Asking the server…"
                                            : "Nobody has finished a round here yet.");
        return;
    }
    const Column columns[] = {{"#", 0.07F, ALIGN_LEFT},
                              {"Player", 0.43F, ALIGN_LEFT},
                              {"Best score", 0.18F, ALIGN_RIGHT},
                              {mode == MODE_WAVES ? "Best wave" : "Wins", 0.17F, ALIGN_RIGHT},
                              {"Rounds", 0.15F, ALIGN_RIGHT}};
    Table table = {columns, COUNT_OF(columns), &lobby->list};
    ui_table_begin(ui, table, area, board->count);
    for (uint32_t i = 0; i < board->count; i++) {
        const SurveyRecord *record = &board->records[i];
        const Phrase cells[] = {phrase("%u", i + 1), phrase("%s", record->name),
                                phrase("%u", record->best_score),
                                phrase("%u", mode == MODE_WAVES ? record->best_wave : record->wins),
                                phrase("%u", record->rounds)};
        ui_table_row(ui, table, i, cells, record->is_you);
    }
    ui_list_end(ui, &lobby->list);
}

static void follow_survey(App *app, Lobby *lobby) {
    survey_update(&lobby->survey, app->now);
    browser_update(&lobby->browser, app->now);
    const BrowserEntry *server = &lobby->browser.entries[0];
    if (server->reach == REACH_ANSWERED && !lobby->named) {
        text_copy(lobby->name, sizeof lobby->name, server->name);
        lobby->named = true;
        lobby->remembered = false;
    }
    if (lobby->survey.has_rooms && !lobby->remembered) {
        servers_remember(&app->store, &lobby->plan.invite, lobby->name);
        lobby->remembered = true;
    }
}

static void show_joining(App *app, Lobby *lobby, Page *page, Rect row) {
    Ui *ui = &app->ui;
    bool locked = lobby->browser.entries[0].answer.info.has_password;
    TextField field = {.name = "Password",
                       .labelled = true,
                       .placeholder = locked ? "This server needs one" : "Only for locked rooms",
                       .text = lobby->plan.password,
                       .size = sizeof lobby->plan.password,
                       .secret = true};
    bool entered = ui_text_field(ui, row, field);
    page_back_button(app, page);
    Rect play = cut_right(&page->footer, PAGE_BUTTON_WIDTH);
    bool spectates = ui_button(ui, cut_right(&page->footer, 150), "Spectate");
    if (ui_main_button(ui, play, "Quick play", NULL) || spectates || entered) {
        join_room(app, lobby, "", spectates);
    }
}

static void show(App *app, void *state) {
    static const char *const TABS[1 + MODE_COUNT] = {"Rooms", "Best at Hunt", "Best at Survival",
                                                     "Best at Waves"};
    Lobby *lobby = state;
    follow_survey(app, lobby);
    const char *title = lobby->name[0] != '\0' ? lobby->name : lobby->plan.invite.host;
    Page page = page_begin(app, title, PAGE_WIDTH + 80, PAGE_HEIGHT - 60);
    draw_textf(app->ui.canvas, right_of(page.heading, 0),
               style_aligned(style_note(fmaxf(page.heading.w, 1)), ALIGN_RIGHT), "%s:%u",
               lobby->plan.invite.host, lobby->plan.invite.port);
    if (ui_tabs(&app->ui, cut_top(&page.body, 46), TABS, COUNT_OF(TABS), &lobby->tab)) {
        lobby->list = (List){0};
    }
    Rect password = cut_bottom(&page.body, UI_ROW);
    if (lobby->tab == 0) {
        show_rooms(app, lobby, page.body);
    } else {
        show_leaderboard(app, lobby, (Mode)(lobby->tab - 1), page.body);
    }
    show_joining(app, lobby, &page, password);
    if (lobby->survey.failure.text[0] != '\0' && app->stack.top->state == lobby) {
        stack_pop(&app->stack);
        message_show(app, "Could not connect", lobby->survey.failure.text);
    }
}

static const Screen LOBBY_SCREEN = {.title = "Server",
                                    .state_size = sizeof(Lobby),
                                    .show = show,
                                    .enter = enter,
                                    .close = close_screen};

void lobby_show(App *app, const Invite *invite, const char *name) {
    Lobby *lobby = stack_push(&app->stack, &LOBBY_SCREEN);
    lobby->plan.invite = *invite;
    text_copy(lobby->name, sizeof lobby->name, name);
}
