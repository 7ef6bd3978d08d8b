/* One server before joining it: its rooms, its leaderboard, and the password. */
#include "base/check.h"
#include "base/text.h"
#include "client/app/play/rooms_fetch.h"
#include "client/app/screens/page.h"
#include "client/app/store/servers.h"
#include "client/app/ui/list.h"
#include "client/app/ui/text_field.h"
#include "client/platform/server_list.h"

typedef struct RoomsScreen {
    JoinPlan plan;
    char name[SERVER_NAME_SIZE];
    RoomsFetch fetch;
    ServerList *status; /* of this server alone, for its name and ping */
    bool remembered, named;
    uint32_t tab; /* the rooms, then a leaderboard for each mode */
    List list;
} RoomsScreen;

static void enter(ScreenContext *context, void *state) {
    RoomsScreen *screen = state;
    char name[NAME_SIZE];
    rooms_fetch_start(&screen->fetch, &screen->plan.invite,
                      profile_client_def(context->profile, name), &context->play->closing);
    server_list_destroy(screen->status);
    screen->status = server_list_create();
    server_list_add(screen->status, &(ListedServer){.invite = screen->plan.invite});
}

static void close_screen(ScreenContext *context, void *state) {
    (void)context;
    RoomsScreen *screen = state;
    rooms_fetch_stop(&screen->fetch);
    server_list_destroy(screen->status);
}

static void join_room(ScreenContext *context, RoomsScreen *screen, const char *room,
                      bool spectate) {
    rooms_fetch_stop(&screen->fetch);
    JoinPlan plan = screen->plan;
    text_copy(plan.room, sizeof plan.room, room);
    plan.spectate = spectate;
    match_screen_join(context, &plan);
}

static void sketch_room(Sketch *sketch, Rect row, const FetchedRoom *room) {
    Phrase rules =
        phrase("%s  ·  %s", mode_info(room->mode)->label, difficulty_label(room->difficulty));
    page_two_lines(sketch, row, row.w - (room->has_password ? 150 : 126), room->name, rules.text);
    TextStyle style = style_aligned(style_body(86), ALIGN_RIGHT);
    style.color = room->players >= room->seats ? COLOR_WARNING : COLOR_TEXT;
    sketch_text(sketch, right_of(row, UI_PADDING), style,
                phrase("%u of %u", room->players, room->seats).text);
    if (room->has_password) {
        sketch_sprite(sketch, SPRITE_LOCK, right_of(row, 120), 20, 0, COLOR_MUTED);
    }
}

static void show_rooms(ScreenContext *context, RoomsScreen *screen, Rect area) {
    Ui *ui = context->ui;
    const RoomsFetch *fetch = &screen->fetch;
    if (fetch->room_count == 0) {
        ui_placeholder(ui, area,
                       fetch->has_rooms ? "No room is open yet. Quick play opens one."
                                        : "Asking the server…");
    }
    ui_list_begin(ui, &screen->list, area, fetch->room_count, 62);
    for (uint32_t i = 0; i < fetch->room_count; i++) {
        const FetchedRoom *room = &fetch->rooms[i];
        Rect row = ui_list_row(ui, &screen->list, i);
        Rect watch = cut_right(&row, row.w < 500 ? 80 : 100);
        bool joins = ui_list_item(ui, &screen->list, row, room->name);
        if (ui_button(ui, watch, "Watch") || joins) {
            join_room(context, screen, room->name, !joins);
        }
        if (ui_list_shows(&screen->list, row)) {
            sketch_room(&ui->sketch, row, room);
        }
    }
    ui_list_end(ui, &screen->list);
}

/* The records of an edition other than quick play's come under a row that names it. */
static uint32_t rows_of_board(const RoomsFetch *fetch, uint32_t index) {
    uint32_t count = fetch->boards[index].count;
    return count + (count > 0 && index >= MODE_COUNT);
}

static void show_records(Ui *ui, Table table, uint32_t row, const FetchedBoard *board,
                         bool has_waves) {
    for (uint32_t i = 0; i < board->count; i++) {
        const FetchedRecord *record = &board->records[i];
        const Phrase cells[] = {phrase("%u", i + 1), phrase(QUOTED, record->name),
                                phrase("%u", record->best_score),
                                phrase("%u", has_waves ? record->best_wave : record->wins),
                                phrase("%u", record->rounds)};
        ui_table_row(ui, table, row + i, cells, record->is_you);
    }
}

static void show_leaderboard(ScreenContext *context, RoomsScreen *screen, Mode mode, Rect area) {
    Ui *ui = context->ui;
    uint32_t rows = 0;
    for (uint32_t i = mode; i < FETCHED_BOARDS_MAX; i += MODE_COUNT) {
        rows += rows_of_board(&screen->fetch, i);
    }
    if (rows == 0) {
        ui_placeholder(ui, area,
                       screen->fetch.link ? "Asking the server…"
                                          : "Nobody has finished a round here yet.");
        return;
    }
    bool has_waves = mode_info(mode)->has_waves;
    const Column columns[] = {{"#", 0.08F, ALIGN_LEFT, false},
                              {"Player", 0.36F, ALIGN_LEFT, false},
                              {"Best score", 0.24F, ALIGN_RIGHT, false},
                              {has_waves ? "Best wave" : "Wins", 0.17F, ALIGN_RIGHT, true},
                              {"Rounds", 0.15F, ALIGN_RIGHT, true}};
    Table table = {columns, COUNT_OF(columns), &screen->list};
    ui_table_begin(ui, table, area, rows);
    for (uint32_t i = mode, row = 0; i < FETCHED_BOARDS_MAX; i += MODE_COUNT) {
        const FetchedBoard *board = &screen->fetch.boards[i];
        if (rows_of_board(&screen->fetch, i) > board->count) {
            Rect place = ui_list_row(ui, &screen->list, row++);
            sketch_text(&ui->sketch, left_of(place, UI_PADDING), style_note(place.w),
                        phrase("Under the rules of edition %u", board->edition).text);
        }
        show_records(ui, table, row, board, has_waves);
        row += board->count;
    }
    ui_list_end(ui, &screen->list);
}

static void follow_server(ScreenContext *context, RoomsScreen *screen) {
    rooms_fetch_update(&screen->fetch, context->elapsed);
    server_list_update(screen->status, context->now);
    const ListedServer *server = server_list_at(screen->status, 0);
    if (server->reach == REACH_ANSWERED && !screen->named) {
        text_copy(screen->name, sizeof screen->name, server->name);
        screen->named = true;
        screen->remembered = false;
    }
    /* A hub's member is found through its hub. */
    if (screen->fetch.has_rooms && !screen->remembered && !screen->plan.site.is_hub) {
        servers_remember(context->notices, &screen->plan.invite, screen->name);
        screen->remembered = true;
    }
}

static void show_joining(ScreenContext *context, RoomsScreen *screen, Page *page, Rect row) {
    Ui *ui = context->ui;
    bool locked = screen->plan.needs_password || server_list_at(screen->status, 0)->has_password;
    TextField field = {.name = "Password",
                       .labelled = true,
                       .placeholder = locked ? "This server needs one" : "Only for locked rooms",
                       .text = screen->plan.password,
                       .size = sizeof screen->plan.password,
                       .secret = true,
                       .flags = locked ? WIDGET_PREFERRED : 0};
    bool entered = ui_text_field(ui, row, field);
    page_back_button(context, page);
    Rect play = page_right_button(page, PAGE_BUTTON_WIDTH);
    bool spectates = ui_button(ui, page_right_button(page, 150), "Spectate");
    const JoinPlan *plan = &screen->plan;
    bool is_quick = plan->room[0] == '\0' && !plan->spectate;
    if (ui_main_button(ui, play, is_quick ? "Quick play" : "Follow the link", NULL) || spectates ||
        entered) {
        join_room(context, screen, plan->room, spectates || plan->spectate);
    }
}

static void show_tabs(Ui *ui, RoomsScreen *screen, Rect row) {
    Phrase boards[MODE_COUNT];
    const char *tabs[1 + MODE_COUNT] = {"Rooms"};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        boards[mode] = phrase("%s%s", row.w < 180 * (1 + MODE_COUNT) ? "" : "Best at ",
                              mode_info(mode)->label);
        tabs[1 + mode] = boards[mode].text;
    }
    if (ui_tabs(ui, row, tabs, COUNT_OF(tabs), &screen->tab)) {
        screen->list = (List){0};
    }
}

static void update(ScreenContext *context, void *state) {
    RoomsScreen *screen = state;
    follow_server(context, screen);
    const char *title = screen->name[0] != '\0' ? screen->name : screen->plan.invite.host;
    Phrase address = phrase("%.60s:%u", screen->plan.invite.host, screen->plan.invite.port);
    Page page = page_begin(context, (PageDef){title, PAGE_WIDTH + 80, PAGE_HEIGHT - 60,
                                              .has_list = true, .note = address.text});
    Rect password = cut_bottom(&page.body, page.narrow ? UI_TALL_ROW : UI_ROW);
    /* A keyboard on the screen may leave room for nothing else. */
    if (page.body.h > 2 * UI_ROW) {
        show_tabs(context->ui, screen, page_row(&page));
        if (screen->tab == 0) {
            show_rooms(context, screen, page.body);
        } else {
            show_leaderboard(context, screen, (Mode)(screen->tab - 1), page.body);
        }
    }
    show_joining(context, screen, &page, password);
    if (screen->fetch.failure.text[0] != '\0' && context->stack->top->state == screen) {
        stack_pop(context->stack);
        message_show(context->stack, "Could not connect", screen->fetch.failure.text);
    }
}

static const Screen ROOMS_SCREEN = {.title = "Server",
                                    .state_size = sizeof(RoomsScreen),
                                    .update = update,
                                    .enter = enter,
                                    .close = close_screen};

void rooms_screen_show(ScreenStack *stack, const JoinPlan *plan, const char *name) {
    RoomsScreen *screen = stack_push(stack, &ROOMS_SCREEN);
    screen->plan = *plan;
    text_copy(screen->name, sizeof screen->name, name);
}

void rooms_screen_show_leaderboard(ScreenStack *stack, const JoinPlan *plan, const char *name,
                                   Mode mode) {
    rooms_screen_show(stack, plan, name);
    ((RoomsScreen *)stack->top->state)->tab = 1 + (mode < MODE_COUNT ? mode : 0);
}

void password_screen_show(ScreenStack *stack, const JoinPlan *plan, const char *server_name) {
    if (plan_is_for_party(plan)) {
        friends_screen_show(stack, plan);
    } else {
        rooms_screen_show(stack, plan, server_name);
    }
}
