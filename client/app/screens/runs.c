/* The high scores of one mode and difficulty, and every past run. */
#include "base/check.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"

typedef enum RunsTab { TAB_BEST, TAB_PAST, TAB_COUNT } RunsTab;

typedef struct RunsScreen {
    Runs runs;
    const RunSummary *best[HIGH_SCORES_MAX];
    uint32_t best_count;
    uint32_t tab;
    List list;
} RunsScreen;

static void enter(ScreenContext *context, void *state) {
    RunsScreen *screen = state;
    runs_load(context->notices, &screen->runs);
    screen->best_count = 0;
    for (uint32_t rank = 1; rank <= HIGH_SCORES_MAX; rank++) {
        screen->best[rank - 1] = runs_ranked(&screen->runs, context->profile->settings.solo_mode,
                                             context->profile->settings.solo_difficulty, rank);
        screen->best_count += screen->best[rank - 1] != NULL;
    }
}

static const char *ending(const RunSummary *run) {
    if (run->given_up) {
        return "Gave up";
    }
    if (run->cause != DEATH_NONE) {
        return death_cause_phrase(run->cause);
    }
    return mode_info(run->mode)->timed ? "Time was up" : "Survived";
}

static void show_run(ScreenContext *context, Table table, uint32_t index, const RunSummary *run,
                     bool is_latest) {
    Phrase game = mode_info(run->mode)->has_waves ? phrase("Wave %u", run->wave)
                                                  : phrase("%s", mode_info(run->mode)->label);
    const Phrase cells[] = {
        phrase("%s, %s", game.text, difficulty_name(run->difficulty)),
        phrase("%s", ending(run)),
        phrase("%u", run->score),
        phrase("%u", run->length),
        phrase_clock(run->seconds),
        phrase_date(run->time),
    };
    ui_table_row(context->ui, table, index, cells, is_latest);
}

static void update(ScreenContext *context, void *state) {
    static const Column COLUMNS[] = {
        {"Game", 0.22F, ALIGN_LEFT, false},   {"End", 0.23F, ALIGN_LEFT, true},
        {"Score", 0.10F, ALIGN_RIGHT, false}, {"Length", 0.10F, ALIGN_RIGHT, true},
        {"Time", 0.10F, ALIGN_RIGHT, false},  {"When", 0.25F, ALIGN_RIGHT, true},
    };
    RunsScreen *screen = state;
    Ui *ui = context->ui;
    const Runs *runs = &screen->runs;
    Phrase best = phrase("Best at %s, %s", mode_info(context->profile->settings.solo_mode)->label,
                         difficulty_name(context->profile->settings.solo_difficulty));
    const char *const tabs[TAB_COUNT] = {best.text, "All past runs"};
    Page page = page_begin(context, (PageDef){"Scores", 1000, PAGE_HEIGHT, .has_list = true,
                                              .tabs = tabs, TAB_COUNT, &screen->tab});
    if (page.tab_changed) {
        screen->list = (List){0};
    }
    uint32_t count = screen->tab == TAB_BEST ? screen->best_count : runs->count;
    if (count == 0) {
        ui_placeholder(ui, page.body, "Finish a solo run, and it will be listed here.");
    } else {
        Table table = {COLUMNS, COUNT_OF(COLUMNS), &screen->list};
        const RunSummary *latest = &runs->items[runs->count - 1];
        ui_table_begin(ui, table, page.body, count);
        for (uint32_t i = 0; i < count; i++) {
            const RunSummary *run = screen->tab == TAB_BEST ? screen->best[i] : latest - i;
            show_run(context, table, i, run, run == latest);
        }
        ui_list_end(ui, &screen->list);
    }
    page_back_button(context, &page);
}

const Screen RUNS_SCREEN = {
    .title = "Scores", .state_size = sizeof(RunsScreen), .update = update, .enter = enter};
