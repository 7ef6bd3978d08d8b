/* A community's servers: its hub's members and guests. */
#include "client/app/play/hub_list.h"
#include "client/app/screens/page.h"
#include "client/app/ui/text_field.h"
#include "client/platform/platform.h"

#define SERVER_ROW 62.0F
#define NARROW_ROW 520.0F
#define LOW_PAGE 560.0F
#define BADGE_WIDTH 78.0F
#define REORDER_PAUSE SECONDS(1)

enum { ROWS_BEYOND_SIGHT = 2 };

typedef struct CommunityScreen {
    Community community;
    HubList servers;
    char search[64];
    uint32_t order;
    Microseconds arranged_at;
    List list;
} CommunityScreen;

static void close_screen(ScreenContext *context, void *state) {
    (void)context;
    hub_list_release(&((CommunityScreen *)state)->servers);
}

static void arrange(ScreenContext *context, CommunityScreen *screen) {
    hub_list_arrange(&screen->servers, screen->search, (ListOrder)screen->order);
    screen->arranged_at = context->now;
}

/* Rows must not change places under a finger. */
static void follow_hub(ScreenContext *context, CommunityScreen *screen) {
    bool is_new = hub_list_update(&screen->servers, screen->community.url);
    bool is_stale = screen->order == ORDER_PING && screen->servers.has_new_pings &&
                    context->now > screen->arranged_at + REORDER_PAUSE && context->ui->held == 0;
    if (is_new || is_stale) {
        arrange(context, screen);
    }
}

static void show_search_and_order(ScreenContext *context, CommunityScreen *screen, Page *page) {
    static const char *const ORDERS[ORDER_COUNT] = {"players", "ping", "name", "mode"};
    Ui *ui = context->ui;
    Rect row = page_row(page);
    Rect order = cut_right(&row, page->narrow ? 140 : 200);
    char before[sizeof screen->search];
    memcpy(before, screen->search, sizeof before);
    ui_text_field(
        ui, row,
        (TextField){"Search", false, "Search", screen->search, .size = sizeof screen->search});

    /* Its name stays, so that it keeps the focus as its label changes. */
    WidgetState state = ui_widget(ui, "Sort", order, 0);
    screen->order = (screen->order + state.activated) % ORDER_COUNT;
    ui_sketch_plate(ui, order, state, COLOR_RAISED);
    sketch_text(&ui->sketch, rect_center(order),
                style_aligned(style_strong(order.w - UI_GAP), ALIGN_CENTER),
                phrase("%s %s", page->narrow ? "By" : "Sorted by", ORDERS[screen->order]).text);
    if (state.activated || strcmp(before, screen->search) != 0) {
        arrange(context, screen);
        screen->list.scroll = 0;
    }
}

static JoinPlan plan_of_server(const CommunityScreen *screen, const HubServer *server) {
    JoinPlan plan = server->is_member ? plan_of_hub(screen->community.url) : (JoinPlan){0};
    plan.invite = server->invite;
    plan.needs_password = server->has_password;
    return plan;
}

static void choose_server(ScreenContext *context, const CommunityScreen *screen,
                          const HubServer *server) {
    if (server->is_member || !platform_home()) {
        JoinPlan plan = plan_of_server(screen, server);
        rooms_screen_show(context->stack, &plan, server->name);
    } else if (server->page[0] != '\0') {
        platform_open_page(server->page);
    } else {
        message_show(context->stack, "Not for a browser",
                     "That server has no page of its own. The native game can join it.");
    }
}

/* It stands apart from the name, which could claim anything. */
static void sketch_badge(Sketch *sketch, Point at, const HubServer *server) {
    Rect badge = {at.x, at.y - 11, BADGE_WIDTH, 22};
    TextStyle style = style_aligned(style_note(badge.w), ALIGN_CENTER);
    if (server->is_member) {
        sketch_rounded(sketch, badge, 8, COLOR_GOOD);
        style.color = COLOR_INK;
        style.bold = true;
    } else {
        sketch_outline(sketch, badge, 8, 1.5F, COLOR_MUTED);
    }
    sketch_text(sketch, rect_center(badge), style, hub_server_kind(server));
}

static void sketch_figures(Sketch *sketch, Rect row, const HubListEntry *entry) {
    const HubServer *server = entry->server;
    bool narrow = row.w < NARROW_ROW;
    TextStyle style = style_aligned(style_body(narrow ? 90 : 120), ALIGN_RIGHT);
    style.size = narrow ? TEXT_SMALL : TEXT_BODY;
    Point end = right_of(row, UI_PADDING);
    sketch_text(
        sketch, narrow ? (Point){end.x, end.y - 12} : right_of(row, 130),
        style_colored(style, server->players >= server->max_players ? COLOR_WARNING : COLOR_TEXT),
        phrase("%u of %u", server->players, server->max_players).text);
    end.y += narrow ? 14.0F : 0;
    style.max_width = 90;
    if (entry->ping == PING_ANSWERED) {
        sketch_text(sketch, end, style_colored(style, page_ping_color(entry->ping_ms)),
                    phrase("%u ms", entry->ping_ms).text);
    } else {
        bool is_link = !server->is_member && platform_home() && server->page[0] != '\0';
        sketch_text(sketch, end, style_colored(style, COLOR_MUTED),
                    is_link                    ? "Visit"
                    : entry->ping == PING_NONE ? "No ping"
                                               : "…");
    }
}

static void sketch_server(Sketch *sketch, Rect row, const HubListEntry *entry) {
    const HubServer *server = entry->server;
    float width = row.w - (row.w < NARROW_ROW ? 132 : 274);
    Point at = left_of(row, UI_PADDING);
    float lock = server->has_password ? 26 : 0;
    if (server->has_password) {
        sketch_sprite(sketch, SPRITE_LOCK, (Point){at.x + 10, at.y - 13}, 20, 0, COLOR_MUTED);
    }
    TextStyle name = style_strong(width - lock);
    name.quoted = true;
    sketch_text(sketch, (Point){at.x + lock, at.y - 13}, name, hub_server_name(server));
    sketch_badge(sketch, (Point){at.x, at.y + 14}, server);
    Phrase facts = phrase("%s%s" QUOTED, mode_info(server->mode)->label,
                          server->region[0] != '\0' ? "  ·  " : "", server->region);
    sketch_text(sketch, (Point){at.x + BADGE_WIDTH + UI_GAP, at.y + 14},
                style_note(width - BADGE_WIDTH - UI_GAP), facts.text);
    sketch_figures(sketch, row, entry);
}

static const char *why_empty(const HubList *servers) {
    return servers->call                      ? "Asking the hub…"
           : servers->failure.text[0] != '\0' ? servers->failure.text
           : servers->count == 0              ? "No server is open just now."
                                              : "No server has those words.";
}

static void show_servers(ScreenContext *context, CommunityScreen *screen, Rect area) {
    Ui *ui = context->ui;
    HubList *servers = &screen->servers;
    if (servers->row_count == 0) {
        ui_placeholder(ui, area, why_empty(servers));
    }
    ui_list_begin(ui, &screen->list, area, servers->row_count, SERVER_ROW);
    RowSpan span = ui_list_span(&screen->list, servers->row_count, ROWS_BEYOND_SIGHT);
    for (uint32_t i = span.first; i < span.end; i++) {
        Rect row = ui_list_row(ui, &screen->list, i);
        if (ui_list_item(ui, &screen->list, row, hub_server_kind(servers->rows[i]->server))) {
            choose_server(context, screen, servers->rows[i]->server);
        }
        if (ui_list_shows(&screen->list, row)) {
            sketch_server(&ui->sketch, row, servers->rows[i]);
        }
    }
    ui_list_end(ui, &screen->list);
    hub_list_ping(servers, span.first, span.end);
    if (screen->order == ORDER_PING) {
        hub_list_ping(servers, 0, servers->row_count);
    }
}

/* Every member shows the whole community's, and knows which record is the player's own. */
static void open_leaderboard(ScreenStack *stack, const CommunityScreen *screen) {
    for (uint32_t i = 0; i < screen->servers.count; i++) {
        const HubServer *server = &screen->servers.servers[i];
        if (server->is_member) {
            JoinPlan plan = plan_of_server(screen, server);
            rooms_screen_show_leaderboard(stack, &plan, server->name, server->mode);
            return;
        }
    }
    message_show(stack, "No leaderboard", "None of the community's own servers is open just now.");
}

static void show_other_buttons(ScreenContext *context, CommunityScreen *screen, Page *page) {
    Rect refresh = page_right_button(page, 150);
    Rect board =
        page->narrow ? cut_left(&refresh, share_of(refresh, 2)) : page_right_button(page, 170);
    if (ui_button(context->ui, board, "Leaderboard")) {
        open_leaderboard(context->stack, screen);
    }
    if (ui_button(context->ui, refresh, "Refresh")) {
        hub_list_refresh(&screen->servers, screen->community.url);
    }
}

static Phrase describe_list(const HubList *servers) {
    if (servers->count > 0 && servers->failure.text[0] != '\0') {
        return phrase("The hub does not answer, so this list is old");
    }
    return phrase("%s  ·  %s", phrase_count(servers->count, "server").text,
                  phrase_count(servers->players, "player").text);
}

static void update(ScreenContext *context, void *state) {
    CommunityScreen *screen = state;
    Ui *ui = context->ui;
    follow_hub(context, screen);
    Phrase summary = describe_list(&screen->servers);
    Page page =
        page_begin(context, (PageDef){community_title(&screen->community), PAGE_WIDTH + 80,
                                      PAGE_HEIGHT, .has_list = true,
                                      .note = screen->servers.servers ? summary.text : NULL});
    show_search_and_order(context, screen, &page);
    /* A keyboard on the screen may leave room for nothing else. */
    if (page.body.h > UI_ROW) {
        show_servers(context, screen, page.body);
    }
    page_back_button(context, &page);
    Rect play = page_right_button(&page, PAGE_BUTTON_WIDTH);
    /* On a narrow page they take a row, which a low one needs for the list. */
    bool has_room = !page.narrow || ui->safe.h > LOW_PAGE;
    if (has_room) {
        show_other_buttons(context, screen, &page);
    }
    if (ui_main_button(ui, play, "Play online", NULL)) {
        JoinPlan plan = plan_of_hub(screen->community.url);
        match_screen_join(context, &plan);
    }
}

static void enter(ScreenContext *context, void *state) {
    (void)context;
    CommunityScreen *screen = state;
    hub_list_refresh(&screen->servers, screen->community.url);
}

static const Screen COMMUNITY_SCREEN = {.title = "Servers",
                                        .state_size = sizeof(CommunityScreen),
                                        .update = update,
                                        .enter = enter,
                                        .close = close_screen};

void community_screen_show(ScreenStack *stack, const Community *community) {
    CommunityScreen *screen = stack_push(stack, &COMMUNITY_SCREEN);
    screen->community = *community;
}
