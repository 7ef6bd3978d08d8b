/* The high scores of one mode and difficulty, and every past run. Those of an earlier edition were
   played by other rules, and have a tab of their own. */
#include <stdlib.h>

#include "base/check.h"
#include "client/app/screens/page.h"
#include "client/app/ui/list.h"

typedef enum RunsTab { TAB_BEST, TAB_PAST, TAB_OLDER, TAB_COUNT } RunsTab;

typedef struct RunsScreen {
    Runs runs;
    const RunSummary *rows[TAB_COUNT][RUNS_MAX];
    uint32_t counts[TAB_COUNT];
    uint32_t tab;
    List list;
} RunsScreen;

static int by_game_and_score(const void *a, const void *b) {
    const RunSummary *first = *(const RunSummary *const *)a,
                     *second = *(const RunSummary *const *)b;
    if (first->mode != second->mode) {
        return first->mode < second->mode ? -1 : 1;
    }
    if (first->difficulty != second->difficulty) {
        return first->difficulty < second->difficulty ? -1 : 1;
    }
    if (first->score != second->score) {
        return first->score > second->score ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static void enter(ScreenContext *context, void *state) {
    RunsScreen *screen = state;
    const PlayerSettings *settings = &context->profile->settings;
    const Runs *runs = &screen->runs;
    runs_load(context->notices, &screen->runs);
    SDL_zeroa(screen->counts);
    for (uint32_t rank = 1; rank <= HIGH_SCORES_MAX; rank++) {
        const RunSummary *run =
            runs_ranked(runs, settings->solo_mode, settings->solo_difficulty, rank);
        screen->rows[TAB_BEST][rank - 1] = run;
        screen->counts[TAB_BEST] += run != NULL;
    }
    for (uint32_t i = runs->count; i-- > 0;) {
        RunsTab tab = runs->items[i].edition == EDITION_NEWEST ? TAB_PAST : TAB_OLDER;
        screen->rows[tab][screen->counts[tab]++] = &runs->items[i];
    }
    qsort(screen->rows[TAB_OLDER], screen->counts[TAB_OLDER], sizeof(const RunSummary *),
          by_game_and_score);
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
    bool has_older = screen->counts[TAB_OLDER] > 0;
    const char *const tabs[TAB_COUNT] = {has_older ? "Best" : best.text,
                                         has_older ? "Past runs" : "All past runs", "From 1.0"};
    Page page = page_begin(context, (PageDef){"Scores", 1000, PAGE_HEIGHT, .has_list = true,
                                              .tabs = tabs, TAB_OLDER + has_older, &screen->tab});
    if (page.tab_changed) {
        screen->list = (List){0};
    }
    uint32_t count = screen->counts[screen->tab];
    if (count == 0) {
        ui_placeholder(ui, page.body, "Finish a solo run, and it will be listed here.");
    } else {
        Table table = {COLUMNS, COUNT_OF(COLUMNS), &screen->list};
        const RunSummary *latest = &runs->items[runs->count - 1];
        ui_table_begin(ui, table, page.body, count);
        for (uint32_t i = 0; i < count; i++) {
            const RunSummary *run = screen->rows[screen->tab][i];
            show_run(context, table, i, run, run == latest);
        }
        ui_list_end(ui, &screen->list);
    }
    page_back_button(context, &page);
}

const Screen RUNS_SCREEN = {
    .title = "Scores", .state_size = sizeof(RunsScreen), .update = update, .enter = enter};
