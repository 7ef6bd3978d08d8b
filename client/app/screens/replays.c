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

static void download(ScreenContext *context, const ReplayEntry *entry) {
    char place[PLACE_SIZE];
    Error error;
    if (replays_place(entry, place, &error)) {
        storage_download_replay(place);
    } else {
        message_show(context->stack, "Cannot download this", error.text);
    }
}

/* A narrow row has the date in place of the file's name. */
static void sketch_entry(Sketch *sketch, Rect row, const ReplayEntry *entry) {
    bool narrow = row.w < 600;
    Phrase game = phrase("%s", entry->examined ? "Not a readable replay" : "…");
    Phrase date = phrase_date(entry->time);
    TextStyle right = style_aligned(style_body(0), ALIGN_RIGHT);
    if (entry->readable) {
        game = phrase("%s  ·  %s%s", mode_info(entry->mode)->label,
                      difficulty_label(entry->difficulty), entry->hosted ? "  ·  Hosted" : "");
        sketch_text(sketch, right_of(row, narrow ? UI_PADDING : 250), right,
                    phrase_clock(entry->seconds).text);
    }
    page_two_lines(sketch, row, row.w - (narrow ? 96 : 340), game.text,
                   narrow ? date.text : entry->name);
    if (!narrow) {
        sketch_text(sketch, right_of(row, UI_PADDING), style_colored(right, COLOR_MUTED),
                    date.text);
    }
}

static void show_entries(ScreenContext *context, Replays *replays, Rect area) {
    Ui *ui = context->ui;
    bool has_examined = false; /* one file a frame keeps a long list smooth */
    ui_list_begin(ui, &replays->list, area, replays->found.count, 62);
    for (uint32_t i = 0; i < replays->found.count; i++) {
        ReplayEntry *entry = &replays->found.items[i];
        Rect row = ui_list_row(ui, &replays->list, i);
        Rect button = storage_is_hidden() ? cut_right(&row, row.h) : (Rect){0};
        if (ui_list_item(ui, &replays->list, row, "Replay")) {
            watch(context, entry);
        }
        Icon icon = {.name = "Download", .sprite = SPRITE_DOWNLOAD};
        if (storage_is_hidden() && ui_icon_button(ui, button, icon)) {
            download(context, entry);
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
    bool can_drop = context->ui->intent.device != DEVICE_TOUCH || !storage_is_hidden();
    Page page = page_begin(
        context, (PageDef){"Replays", PAGE_WIDTH + 80, PAGE_HEIGHT - 60, .has_list = true,
                           .note = can_drop ? "Or drop any .rsr file on this window." : NULL});
    if (replays->found.count == 0) {
        ui_placeholder(context->ui, page.body,
                       context->play->hosting
                           ? "Your solo runs and the games that you host will be listed here."
                           : "Your solo runs will be listed here.");
    }
    show_entries(context, replays, page.body);
    page_back_button(context, &page);
    if (storage_is_hidden() &&
        ui_button(context->ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Open a file")) {
        storage_pick_replay();
    }
}

const Screen REPLAYS_SCREEN = {
    .title = "Replays", .state_size = sizeof(Replays), .update = update, .enter = enter};
