#include <stdlib.h>

#include "base/check.h"
#include "client/app/draw/field.h"
#include "client/app/screens/page.h"
#include "client/app/store/saves.h"
#include "client/platform/platform.h"

#define COLUMN_WIDTH 400.0F
#define PLAY_HEIGHT 80.0F

typedef struct Title {
    bool has_save;
    RunSummary saved; /* the latest */
} Title;

static void enter(ScreenContext *context, void *state) {
    Title *title = state;
    *title = (Title){0};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        Save save = save_read(context->notices, mode);
        if (save.bytes && save.summary.time >= title->saved.time) {
            *title = (Title){true, save.summary};
        }
        free(save.bytes);
    }
}

static void show_play(ScreenContext *context, const Title *title, Rect *column) {
    const PlayerSettings *settings = &context->profile->settings;
    SoloPlan plan = {.mode = settings->solo_mode,
                     .difficulty = settings->solo_difficulty,
                     .bots = settings->solo_bots[settings->solo_mode]};
    Phrase company = plan.bots > 0 ? phrase_count(plan.bots, "bot") : phrase("Alone");
    Phrase detail = phrase("%s  ·  %s  ·  %s", mode_info(plan.mode)->label,
                           difficulty_label(plan.difficulty), company.text);
    if (ui_main_button(context->ui, cut_top(column, PLAY_HEIGHT), "Play", detail.text)) {
        match_screen_start_solo(context, &plan);
    }
    if (title->has_save) {
        Phrase label = phrase("Continue %s  ·  Score %u", mode_info(title->saved.mode)->label,
                              title->saved.score);
        if (ui_button(context->ui, cut_top(column, UI_ROW), label.text)) {
            match_screen_resume(context, title->saved.mode);
        }
    }
}

static void show_doors(ScreenContext *context, Rect *column) {
    const struct {
        const char *label;
        const Screen *screen; /* NULL if it is not offered */
    } doors[] = {
        {"Solo", &SOLO_SCREEN},
        {"Join a game", &JOIN_SCREEN},
        {"Host a game", context->play->hosting ? &HOST_SCREEN : NULL},
        {"Replays", &REPLAYS_SCREEN},
        {"Settings", &SETTINGS_SCREEN},
        {"Help", &HELP_SCREEN},
    };
    Rect row = {0};
    for (size_t i = 0, shown = 0; i < COUNT_OF(doors); i++) {
        if (!doors[i].screen) {
            continue;
        }
        row = shown++ % 2 == 0 ? cut_top(column, UI_ROW) : row;
        if (ui_button(context->ui, cut_left(&row, share_of(*column, 2)), doors[i].label)) {
            stack_push(context->stack, doors[i].screen);
        }
    }
}

static void show_last_row(ScreenContext *context, Rect row) {
    char name[NAME_SIZE];
    profile_name(context->profile, name);
    Rect words = cut_left(&row, share_of(row, 2));
    Point at = left_of(words, 6);
    sketch_text(&context->ui->sketch, (Point){at.x, at.y - 12}, style_note(0), "Playing as");
    sketch_text(&context->ui->sketch, (Point){at.x, at.y + 10}, style_strong(words.w - 6),
                phrase(QUOTED, name).text);
    if (platform_offers().quit && ui_button(context->ui, row, "Quit")) {
        *context->quitting = true;
    }
}

/* Darkens the left of the field, with a soft edge. */
static void paint_shade(Canvas *canvas, const SketchMark *mark) {
    const float blur = 70;
    Rect shade = rect_inset(mark->rect, -2 * blur);
    shade.w -= 2 * blur;
    draw_shadow(canvas, shade, blur, color_fade(COLOR_NIGHT, 0.86F));
}

static void update(ScreenContext *context, void *state) {
    const Title *title = state;
    Sketch *sketch = &context->ui->sketch;
    Rect bounds = context->ui->bounds;
    Rect side = {0, 0, viewport_fit((Point){bounds.w, bounds.h}).frame.x + COLUMN_WIDTH + 140,
                 bounds.h};
    sketch_add(sketch, (SketchMark){paint_shade, .rect = side});

    Rect column = rect_around(right_of(side, 80 + COLUMN_WIDTH / 2), COLUMN_WIDTH,
                              title->has_save ? 620 : 560);
    sketch_logo(sketch, rect_center(cut_top(&column, 170)), COLUMN_WIDTH + 40,
                context->animation_seconds);
    cut_top(&column, 10);
    show_play(context, title, &column);
    cut_top(&column, 4);
    show_doors(context, &column);
    show_last_row(context, cut_top(&column, UI_ROW));
}

const Screen TITLE_SCREEN = {.state_size = sizeof(Title), .update = update, .enter = enter};
