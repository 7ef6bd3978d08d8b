#include "client/app/store/replays.h"
#include "client/app/flow.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"

typedef struct Replays {
    ReplayList found;
    List list;
} Replays;

static void enter(App *app, void *state) {
    replays_list(&app->store, &((Replays *)state)->found);
}

static void watch(App *app, const ReplayEntry *entry) {
    char path[PATH_SIZE];
    Error error;
    if (!replays_path(&app->store, entry, path, &error) || !flow_watch(app, path, &error)) {
        message_show(app, "Cannot play this", error.text);
    }
}

static void draw_entry(Canvas *canvas, Rect row, const ReplayEntry *entry) {
    Phrase game = phrase("%s", entry->examined ? "Not a readable replay" : "…");
    TextStyle right = style_aligned(style_body(0), ALIGN_RIGHT);
    if (entry->readable) {
        game = phrase("%s  ·  %s%s", mode_label(entry->mode), difficulty_label(entry->difficulty),
                      entry->hosted ? "  ·  Hosted" : "");
        draw_text(canvas, right_of(row, 250), right, phrase_clock(entry->seconds).text);
    }
    page_two_lines(canvas, row, row.w - 340, game.text, entry->name);
    draw_text(canvas, right_of(row, UI_PADDING), style_colored(right, COLOR_MUTED),
              phrase_date(entry->time).text);
}

static void show_entries(App *app, Replays *replays, Rect area) {
    Ui *ui = &app->ui;
    bool has_examined = false; /* one file a frame keeps a long list smooth */
    ui_list_begin(ui, &replays->list, area, replays->found.count, 62);
    for (uint32_t i = 0; i < replays->found.count; i++) {
        ReplayEntry *entry = &replays->found.items[i];
        Rect row = ui_list_row(ui, &replays->list, i);
        if (ui_list_item(ui, &replays->list, row, "Replay")) {
            watch(app, entry);
        }
        if (!ui_list_shows(&replays->list, row)) {
            continue;
        }
        if (!entry->examined && !has_examined) {
            replays_examine(&app->store, entry);
            has_examined = true;
        }
        draw_entry(ui->canvas, row, entry);
    }
    ui_list_end(ui, &replays->list);
}

static void show(App *app, void *state) {
    Replays *replays = state;
    Page page = page_begin(app, "Replays", PAGE_WIDTH + 80, PAGE_HEIGHT - 60);
    if (replays->found.count == 0) {
        ui_placeholder(&app->ui, page.body,
                       "Your solo runs and the games that you host will be listed here.");
    }
    show_entries(app, replays, page.body);
    page_back_button(app, &page);
    draw_text(app->ui.canvas, right_of(page.footer, 0), style_aligned(style_note(0), ALIGN_RIGHT),
              "Or drop any .rsr file on this window.");
}

const Screen REPLAYS_SCREEN = {
    .title = "Replays", .state_size = sizeof(Replays), .show = show, .enter = enter};
