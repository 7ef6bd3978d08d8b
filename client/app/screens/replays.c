#include <string.h>

#include "client/app/screens/page.h"
#include "client/app/store/replays.h"
#include "client/app/ui/list.h"

typedef struct Replays {
    ReplayList found;
    List list;
    char player[NAME_SIZE];
} Replays;

static void enter(ScreenContext *context, void *state) {
    Replays *replays = state;
    replays_list(&replays->found);
    profile_name(context->profile, replays->player);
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

static Phrase describe_place(const ReplayOutcome *outcome) {
    static const char *const ENDINGS[] = {"th", "st", "nd", "rd"};
    uint32_t last = outcome->rank % 10;
    const char *ending = ENDINGS[last > 3 || outcome->rank % 100 / 10 == 1 ? 0 : last];
    return outcome->seated == 1 ? phrase("Alone")
                                : phrase("%u%s of %u", outcome->rank, ending, outcome->seated);
}

static void sketch_outcome(Sketch *sketch, Rect box, const ReplayOutcome *outcome) {
    Point at = right_of(box, UI_PADDING);
    bool won = outcome->rank == 1 && outcome->seated > 1 && outcome->score > 0;
    TextStyle score = style_aligned(style_strong(box.w - UI_PADDING), ALIGN_RIGHT);
    TextStyle place = style_aligned(style_note(box.w - UI_PADDING), ALIGN_RIGHT);
    sketch_text(sketch, (Point){at.x, at.y - 11}, score, phrase("%u", outcome->score).text);
    sketch_text(sketch, (Point){at.x, at.y + 13}, won ? style_colored(place, COLOR_ACCENT) : place,
                describe_place(outcome).text);
}

/* A narrow row has room only for the mode and the date. */
static void sketch_entry(Sketch *sketch, Rect row, const ReplayEntry *entry, const char *player) {
    Phrase date = phrase_date(entry->time);
    if (!entry->readable) {
        page_two_lines(sketch, row, row.w - 2 * UI_PADDING,
                       entry->examined ? "Not a readable replay" : "…",
                       entry->examined ? entry->name : date.text);
        return;
    }
    const ReplayOutcome *outcome = &entry->outcome;
    Phrase game =
        phrase("%s  ·  %s", mode_info(entry->mode)->label, difficulty_label(entry->difficulty));
    Phrase note = date;
    if (row.w >= 600) {
        game = phrase("%s%s%s", game.text, entry->hosted ? "  ·  Hosted" : "",
                      entry->edition == EDITION_FIRST ? "  ·  From 1.0" : "");
        note = phrase("%s  ·  %s", date.text, phrase_clock(entry->seconds).text);
        if (entry->hosted && outcome->rank > 0 && strcmp(outcome->name, player) != 0) {
            note = phrase("%s  ·  Result of " QUOTED, note.text, outcome->name);
        }
    }
    if (outcome->rank > 0) {
        sketch_outcome(sketch, cut_right(&row, 110), outcome);
    }
    page_two_lines(sketch, row, row.w - UI_PADDING, game.text, note.text);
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
            replays_examine(entry, replays->player);
            has_examined = true;
        }
        sketch_entry(&ui->sketch, row, entry, replays->player);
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
