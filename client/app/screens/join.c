#include "client/app/screens/page.h"
#include "client/app/store/servers.h"
#include "client/app/ui/list.h"
#include "client/app/ui/text_field.h"
#include "client/platform/platform.h"
#include "client/platform/server_list.h"
#include "proto/control/words.h"

#define SERVER_ROW 62.0F
#define NARROW_ROW 480.0F
#define SEARCH_TIME SECONDS(2)

typedef struct Join {
    char address[SITE_URL_SIZE];
    Communities communities;
    ServerList *servers;
    bool has_searched;
    Microseconds searched_at;
    List list;
} Join;

static void list_known(ServerList *servers, const KnownServers *known, bool favourites) {
    for (uint32_t i = 0; i < known->count; i++) {
        const KnownServer *server = &known->items[i];
        ListedServer listed = {.favourite = server->favourite};
        if (server->favourite == favourites &&
            invite_parse(server->invite, &listed.invite, &(Error){0})) {
            words_clean_line(listed.name, sizeof listed.name, server->name);
            server_list_add(servers, &listed);
        }
    }
}

static void enter(ScreenContext *context, void *state) {
    Join *join = state;
    KnownServers known;
    servers_load(context->notices, &known);
    communities_load(context->notices, &join->communities);
    server_list_destroy(join->servers);
    join->servers = server_list_create();
    join->has_searched = false;
    list_known(join->servers, &known, true);
    list_known(join->servers, &known, false);
}

static void close_screen(ScreenContext *context, void *state) {
    (void)context;
    server_list_destroy(((Join *)state)->servers);
}

static void connect_to_address(ScreenContext *context, const char *address) {
    if (address[0] == '\0') {
        message_show(context->stack, "No address",
                     "Type or paste a server's address, a friend's invite or a community's link.");
    } else {
        address_screen_follow(context, address);
    }
}

static void show_address(ScreenContext *context, Join *join, Page *page) {
    Ui *ui = context->ui;
    Rect row = page_row(page);
    Rect second = page->narrow ? page_row(page) : (Rect){0};
    Rect connect = page->narrow ? cut_right(&second, share_of(second, 2)) : cut_right(&row, 140);
    Rect paste = page->narrow ? second : cut_right(&row, 100);
    TextField field = {.name = "Address",
                       .placeholder = "Address, invite or link",
                       .text = join->address,
                       .size = sizeof join->address,
                       .flags = WIDGET_PREFERRED};
    bool entered = ui_text_field(ui, row, field);
    if (ui_button(ui, paste, "Paste")) {
        text_field_paste(field);
    }
    if (ui_main_button(ui, connect, "Connect", NULL) || entered) {
        connect_to_address(context, join->address);
    }
}

static void sketch_status(Sketch *sketch, Rect row, const ListedServer *entry) {
    static const char *const WORDS[] = {[REACH_ASKING] = "Asking…",
                                        [REACH_SILENT] = "No answer",
                                        [REACH_UNKNOWN_HOST] = "Unknown host"};
    bool narrow = row.w < NARROW_ROW;
    TextStyle style = style_aligned(style_body(0), ALIGN_RIGHT);
    style.size = narrow ? TEXT_SMALL : TEXT_BODY;
    if (entry->reach != REACH_ANSWERED) {
        sketch_text(sketch, right_of(row, UI_PADDING), style_colored(style, COLOR_MUTED),
                    WORDS[entry->reach]);
        return;
    }
    uint32_t ping = entry->ping_ms;
    Color color = page_ping_color(ping);
    Point end = right_of(row, UI_PADDING);
    sketch_text(sketch, (Point){end.x, end.y + (narrow ? 13.0F : 0)}, style_colored(style, color),
                phrase("%u ms", ping).text);
    sketch_text(sketch, narrow ? (Point){end.x, end.y - 11} : right_of(row, 110), style,
                phrase_count(entry->players, "player").text);
    if (entry->has_password) {
        sketch_sprite(sketch, SPRITE_LOCK, right_of(row, narrow ? 114 : 245), 20, 0, COLOR_MUTED);
    }
}

static void sketch_server(Sketch *sketch, Rect row, const ListedServer *entry) {
    Phrase address = phrase("%.80s:%u%s", entry->invite.host, entry->invite.port,
                            entry->on_lan ? "  ·  on your network" : "");
    const char *name = entry->name[0] != '\0' ? entry->name : entry->invite.host;
    page_two_lines(sketch, row, row.w - (row.w < NARROW_ROW ? 148 : 290), name, address.text);
    sketch_status(sketch, row, entry);
}

static void show_server(ScreenContext *context, Join *join, ListedServer *entry, Rect row) {
    Ui *ui = context->ui;
    Rect star = cut_right(&row, row.h);
    if (ui_list_item(ui, &join->list, row, "Server")) {
        rooms_screen_show(context->stack, &(JoinPlan){.invite = entry->invite}, entry->name);
    }
    if (ui_icon_button(ui, star, (Icon){"Favourite", SPRITE_STAR, .lit = entry->favourite})) {
        entry->favourite =
            servers_set_favourite(context->notices, &entry->invite, !entry->favourite);
    }
    if (ui_list_shows(&join->list, row)) {
        sketch_server(&ui->sketch, row, entry);
    }
}

/* The one that was opened last is where Play online goes. False if it is to be forgotten. */
static bool show_community(ScreenContext *context, Join *join, uint32_t index, Rect row) {
    Ui *ui = context->ui;
    const Community *community = &join->communities.items[index];
    Rect cross = cut_right(&row, row.h);
    if (ui_list_item(ui, &join->list, row, "Community")) {
        communities_choose(context->notices, community);
        community_screen_show(context->stack, community);
    }
    if (ui_list_shows(&join->list, row)) {
        page_two_lines(&ui->sketch, row, row.w - 140, community_title(community),
                       phrase(QUOTED, strstr(community->url, "//") + 2).text);
        TextStyle style = style_aligned(style_note(100), ALIGN_RIGHT);
        sketch_text(&ui->sketch, right_of(row, UI_PADDING),
                    style_colored(style, index == 0 ? COLOR_ACCENT : COLOR_MUTED),
                    index == 0 ? "Default" : "Community");
    }
    return !ui_icon_button(ui, cross, (Icon){"Forget", .sprite = SPRITE_CROSS});
}

static void show_list(ScreenContext *context, Join *join, Rect area) {
    Ui *ui = context->ui;
    uint32_t communities = join->communities.count;
    uint32_t count = communities + server_list_count(join->servers);
    if (count == 0) {
        ui_placeholder(ui, area,
                       platform_offers().lan_search
                           ? "None yet. Paste a community's link or a friend's invite above, or "
                             "search your local network."
                           : "None yet. Paste a community's link or a friend's invite above.");
    }
    bool has_forgotten = false;
    ui_list_begin(ui, &join->list, area, count, SERVER_ROW);
    for (uint32_t i = 0; i < count; i++) {
        Rect row = ui_list_row(ui, &join->list, i);
        if (i >= communities) {
            show_server(context, join, server_list_at(join->servers, i - communities), row);
        } else if (!show_community(context, join, i, row)) {
            communities_forget(context->notices, join->communities.items[i].url);
            has_forgotten = true;
        }
    }
    ui_list_end(ui, &join->list);
    if (has_forgotten) {
        communities_load(context->notices, &join->communities);
    }
}

static void show_search(ScreenContext *context, Join *join, Page *page) {
    if (ui_button(context->ui, page_right_button(page, PAGE_BUTTON_WIDTH), "Search LAN")) {
        server_list_search_lan(join->servers);
        join->has_searched = true;
        join->searched_at = context->now;
    }
}

static Phrase search_news(const ScreenContext *context, const Join *join) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < server_list_count(join->servers); i++) {
        found += server_list_at(join->servers, i)->on_lan;
    }
    return context->now - join->searched_at < SEARCH_TIME
               ? phrase("Searching…")
               : phrase("%s found", phrase_count(found, "new game").text);
}

static void update(ScreenContext *context, void *state) {
    Join *join = state;
    Ui *ui = context->ui;
    server_list_update(join->servers, context->now);
    Phrase news = search_news(context, join);
    Page page = page_begin(context, (PageDef){"Join a game", PAGE_WIDTH + 80, PAGE_HEIGHT - 60,
                                              .has_list = true,
                                              .note = join->has_searched ? news.text : NULL});
    show_address(context, join, &page);
    page_caption(ui, cut_top(&page.body, 30),
                 join->communities.count > 0 ? "Your communities and servers"
                 : join->has_searched        ? "Favourite, recent and nearby servers"
                                             : "Favourite and recent servers");
    show_list(context, join, page.body);
    page_back_button(context, &page);
    if (platform_offers().lan_search) {
        show_search(context, join, &page);
    }
}

const Screen JOIN_SCREEN = {.title = "Join",
                            .state_size = sizeof(Join),
                            .update = update,
                            .enter = enter,
                            .close = close_screen};
