#include "client/app/play/browser.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"
#include "client/app/ui/text_field.h"

#define SERVER_ROW 62.0F
#define SEARCH_TIME SECONDS(2)

typedef struct Join {
    char address[INVITE_TEXT_SIZE];
    Browser browser;
    List list;
} Join;

static void enter(App *app, void *state) {
    Join *join = state;
    KnownServers known;
    servers_load(&app->store, &known);
    browser_open(&join->browser, &known);
}

static void close_screen(App *app, void *state) {
    (void)app;
    browser_close(&((Join *)state)->browser);
}

static void connect_to_address(App *app, const char *address) {
    Invite invite;
    Error error;
    if (address[0] == '\0') {
        message_show(app, "No address", "Type or paste a server's address or a friend's invite.");
    } else if (invite_parse(address, &invite, &error)) {
        lobby_show(app, &invite, "");
    } else {
        message_show(app, "Bad address", error.text);
    }
}

static void show_address(App *app, Join *join, Rect row) {
    Ui *ui = &app->ui;
    Rect connect = cut_right(&row, 140);
    Rect paste = cut_right(&row, 100);
    TextField field = {.name = "Address",
                       .placeholder = "Address or invite",
                       .text = join->address,
                       .size = sizeof join->address,
                       .flags = WIDGET_PREFERRED};
    bool entered = ui_text_field(ui, row, field);
    if (ui_button(ui, paste, "Paste")) {
        text_field_paste(field);
    }
    if (ui_main_button(ui, connect, "Connect", NULL) || entered) {
        connect_to_address(app, join->address);
    }
}

static void draw_status(Canvas *canvas, Rect row, const BrowserEntry *entry) {
    static const char *const WORDS[] = {[REACH_ASKING] = "Asking…",
                                        [REACH_SILENT] = "No answer",
                                        [REACH_UNKNOWN_HOST] = "Unknown host"};
    TextStyle style = style_aligned(style_body(0), ALIGN_RIGHT);
    if (entry->reach != REACH_ANSWERED) {
        draw_text(canvas, right_of(row, UI_PADDING), style_colored(style, COLOR_MUTED),
                  WORDS[entry->reach]);
        return;
    }
    uint32_t ping = entry->answer.ping_ms;
    Color color = ping < 80 ? COLOR_GOOD : ping < 160 ? COLOR_WARNING : COLOR_DANGER;
    draw_textf(canvas, right_of(row, UI_PADDING), style_colored(style, color), "%u ms", ping);
    draw_text(canvas, right_of(row, 110), style,
              phrase_count(entry->answer.info.players, "player").text);
    if (entry->answer.info.has_password) {
        draw_sprite(canvas, SPRITE_LOCK, right_of(row, 245), 20, 0, COLOR_MUTED);
    }
}

static void draw_server(Canvas *canvas, Rect row, const BrowserEntry *entry) {
    Phrase address = phrase("%.80s:%u%s", entry->invite.host, entry->invite.port,
                            entry->on_lan ? "  ·  on your network" : "");
    const char *name = entry->name[0] != '\0' ? entry->name : entry->invite.host;
    page_two_lines(canvas, row, row.w - 290, name, address.text);
    draw_status(canvas, row, entry);
}

static void show_server(App *app, Join *join, BrowserEntry *entry, Rect row) {
    Ui *ui = &app->ui;
    Rect star = cut_right(&row, row.h);
    if (ui_list_item(ui, &join->list, row, "Server")) {
        lobby_show(app, &entry->invite, entry->name);
    }
    if (ui_icon_button(ui, star, (Icon){"Favourite", SPRITE_STAR, .lit = entry->favourite})) {
        entry->favourite = servers_set_favourite(&app->store, &entry->invite, !entry->favourite);
    }
    if (ui_list_shows(&join->list, row)) {
        draw_server(ui->canvas, row, entry);
    }
}

static void show_search(App *app, Browser *browser, Rect footer) {
    if (ui_button(&app->ui, cut_right(&footer, PAGE_BUTTON_WIDTH), "Search LAN")) {
        browser_search_lan(browser, app->now);
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < browser->count; i++) {
        found += browser->entries[i].on_lan;
    }
    if (browser->has_searched) {
        bool searching = app->now - browser->searched_at < SEARCH_TIME;
        Phrase result = phrase("%s found", phrase_count(found, "new game").text);
        draw_text(app->ui.canvas, right_of(footer, 6), style_aligned(style_note(0), ALIGN_RIGHT),
                  searching ? "Searching…" : result.text);
    }
}

static void show(App *app, void *state) {
    Join *join = state;
    Ui *ui = &app->ui;
    Browser *browser = &join->browser;
    browser_update(browser, app->now);
    Page page = page_begin(app, "Join a game", PAGE_WIDTH + 80, PAGE_HEIGHT - 60);
    show_address(app, join, cut_top(&page.body, UI_ROW));
    page_caption(app, cut_top(&page.body, 30),
                 browser->has_searched ? "Favourite, recent and nearby servers"
                                       : "Favourite and recent servers");
    if (browser->count == 0) {
        ui_placeholder(ui, page.body,
                       "None yet. Paste a friend's invite above,\nor search your local network.");
    }
    ui_list_begin(ui, &join->list, page.body, browser->count, SERVER_ROW);
    for (uint32_t i = 0; i < browser->count; i++) {
        show_server(app, join, &browser->entries[i], ui_list_row(ui, &join->list, i));
    }
    ui_list_end(ui, &join->list);
    page_back_button(app, &page);
    show_search(app, browser, page.footer);
}

const Screen JOIN_SCREEN = {.title = "Join",
                            .state_size = sizeof(Join),
                            .show = show,
                            .enter = enter,
                            .close = close_screen};
