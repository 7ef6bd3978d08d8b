#include <stdlib.h>

#include "client/app/screens/page.h"
#include "client/app/store/saves.h"

typedef struct SoloScreen {
    Runs runs;
    bool has_save[MODE_COUNT];
} SoloScreen;

static void enter(ScreenContext *context, void *state) {
    SoloScreen *screen = state;
    runs_load(context->notices, &screen->runs);
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        Save save = save_read(context->notices, mode);
        screen->has_save[mode] = save.bytes != NULL;
        free(save.bytes);
    }
}

static void show_best(ScreenContext *context, const Runs *runs, Page *page) {
    const PlayerSettings *settings = &context->profile->settings;
    const RunSummary *best = runs_ranked(runs, settings->solo_mode, settings->solo_difficulty, 1);
    Rect row = page_row(page);
    Rect button = page->narrow ? page_row(page) : cut_right(&row, 250);
    Phrase words = best ? phrase("Your best: %u", best->score) : phrase("No high score yet");
    sketch_sprite(&context->ui->sketch, SPRITE_CROWN, left_of(row, UI_PADDING + 14), 28, 0,
                  color_fade(COLOR_WHITE, best ? 1 : 0.35F));
    sketch_text(&context->ui->sketch, left_of(row, UI_PADDING + 40),
                best ? style_strong(0) : style_colored(style_body(0), COLOR_MUTED), words.text);
    if (ui_button(context->ui, button, "Scores and past runs")) {
        stack_push(context->stack, &RUNS_SCREEN);
    }
}

static void update(ScreenContext *context, void *state) {
    const SoloScreen *screen = state;
    Ui *ui = context->ui;
    PlayerSettings *settings = &context->profile->settings;
    Page page = page_begin(context, (PageDef){"Solo", .width = PAGE_WIDTH});
    page_mode_rows(&page, &settings->solo_mode, &settings->solo_difficulty);
    Mode mode = settings->solo_mode;
    uint32_t *bots = &settings->solo_bots[mode];
    ui_stepper(ui, page_value_row(&page), mode_info(mode)->is_team ? "Team-mates" : "Rivals",
               phrase_count(*bots, "bot").text, bots, solo_bots_max(mode) + 1);
    page_skill_row(&page, &settings->solo_skill);
    cut_top(&page.body, 5);
    show_best(context, &screen->runs, &page);

    page_back_button(context, &page);
    Rect start = page_right_button(&page, PAGE_BUTTON_WIDTH);
    if (screen->has_save[mode] &&
        ui_button(ui, page_right_button(&page, 240), "Continue saved run")) {
        match_screen_resume(context, mode);
    }
    if (ui_main_button(ui, start, "Start", NULL)) {
        match_screen_start_solo(context, &(SoloPlan){.mode = mode,
                                                     .difficulty = settings->solo_difficulty,
                                                     .bots = *bots,
                                                     .skill_choice = settings->solo_skill});
    }
}

const Screen SOLO_SCREEN = {
    .title = "Solo", .state_size = sizeof(SoloScreen), .update = update, .enter = enter};
