#include "client/app/store/replays.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"

typedef struct Replays {
    ReplayList found;
    List list;
} Replays;

static void enter(ScreenContext *context, void *state) {
    (void)context;
    replays_list(&((Replays *)state)->found);
}

static void watch(ScreenContext *context, const ReplayEntry *entry) {
    char place[PLACE_SIZE];
    Error error;
    if (!replays_place(entry, place, &error) || !replay_screen_watch(context, place, &error)) {
        message_show(context->stack, "Cannot play this", error.text);
    }
}

static void sketch_entry(Sketch *sketch, Rect row, const ReplayEntry *entry) {
    Phrase game = phrase("%s", entry->examined ? "Not a readable replay" : "…");
    TextStyle right = style_aligned(style_body(0), ALIGN_RIGHT);
    if (entry->readable) {
        game = phrase("%s  ·  %s%s", mode_info(entry->mode)->label,
                      difficulty_label(entry->difficulty), entry->hosted ? "  ·  Hosted" : "");
        sketch_text(sketch, right_of(row, 250), right, phrase_clock(entry->seconds).text);
    }
    page_two_lines(sketch, row, row.w - 340, game.text, entry->name);
    sketch_text(sketch, right_of(row, UI_PADDING), style_colored(right, COLOR_MUTED),
                phrase_date(entry->time).text);
}

static void show_entries(ScreenContext *context, Replays *replays, Rect area) {
    Ui *ui = context->ui;
    bool has_examined = false; /* one file a frame keeps a long list smooth */
    ui_list_begin(ui, &replays->list, area, replays->found.count, 62);
    for (uint32_t i = 0; i < replays->found.count; i++) {
        ReplayEntry *entry = &replays->found.items[i];
        Rect row = ui_list_row(ui, &replays->list, i);
        if (ui_list_item(ui, &replays->list, row, "Replay")) {
            watch(context, entry);
        }
        if (!ui_list_shows(&replays->list, row)) {
            continue;
        }
        if (!entry->examined && !has_examined) {
            replays_examine(entry);
            has_examined = true;
        }
        sketch_entry(&ui->sketch, row, entry);
    }
    ui_list_end(ui, &replays->list);
}

static void update(ScreenContext *context, void *state) {
    Replays *replays = state;
    Page page = page_begin(context->ui, "Replays", PAGE_WIDTH + 80, PAGE_HEIGHT - 60);
    if (replays->found.count == 0) {
        ui_placeholder(context->ui, page.body,
                       "Your solo runs and the games that you host will be listed here.");
    }
    show_entries(context, replays, page.body);
    page_back_button(context, &page);
    sketch_text(&context->ui->sketch, right_of(page.footer, 0),
                style_aligned(style_note(0), ALIGN_RIGHT), "Or drop any .rsr file on this window.");
}

const Screen REPLAYS_SCREEN = {
    .title = "Replays", .state_size = sizeof(Replays), .update = update, .enter = enter};
