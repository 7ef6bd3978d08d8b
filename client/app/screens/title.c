#include <stdlib.h>

#include "base/check.h"
#include "client/app/draw/portraits.h"
#include "client/app/flow.h"
#include "client/app/screens/page.h"

#define COLUMN_WIDTH 400.0F
#define PLAY_HEIGHT 80.0F

typedef struct Title {
    bool has_save;
    RunSummary saved; /* the latest */
} Title;

static void enter(App *app, void *state) {
    Title *title = state;
    *title = (Title){0};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        Save save = save_read(&app->store, mode);
        if (save.bytes && save.summary.time >= title->saved.time) {
            *title = (Title){true, save.summary};
        }
        free(save.bytes);
    }
}

static void show_play(App *app, const Title *title, Rect *column) {
    const PlayerSettings *settings = &app->settings;
    SoloPlan plan = {.mode = settings->solo_mode,
                     .difficulty = settings->solo_difficulty,
                     .bots = settings->solo_bots[settings->solo_mode]};
    Phrase company = plan.bots > 0 ? phrase_count(plan.bots, "bot") : phrase("Alone");
    Phrase detail = phrase("%s  ·  %s  ·  %s", mode_label(plan.mode),
                           difficulty_label(plan.difficulty), company.text);
    if (ui_main_button(&app->ui, cut_top(column, PLAY_HEIGHT), "Play", detail.text)) {
        flow_play_solo(app, &plan);
    }
    if (title->has_save) {
        Phrase label =
            phrase("Continue %s  ·  Score %u", mode_label(title->saved.mode), title->saved.score);
        if (ui_button(&app->ui, cut_top(column, UI_ROW), label.text)) {
            flow_resume(app, title->saved.mode);
        }
    }
}

static void show_doors(App *app, Rect *column) {
    static const struct {
        const char *label;
        const Screen *screen;
    } DOORS[] = {
        {"Solo", &SOLO_SCREEN},       {"Join a game", &JOIN_SCREEN},  {"Host a game", &HOST_SCREEN},
        {"Replays", &REPLAYS_SCREEN}, {"Settings", &SETTINGS_SCREEN}, {"Help", &HELP_SCREEN},
    };
    Rect row = {0};
    for (size_t i = 0; i < COUNT_OF(DOORS); i++) {
        row = i % 2 == 0 ? cut_top(column, UI_ROW) : row;
        if (ui_button(&app->ui, cut_left(&row, share_of(*column, 2)), DOORS[i].label)) {
            stack_push(&app->stack, DOORS[i].screen);
        }
    }
}

static void show_last_row(App *app, Rect row) {
    char name[NAME_SIZE];
    app_player_name(app, name);
    Rect words = cut_left(&row, share_of(row, 2));
    Point at = left_of(words, 6);
    draw_text(app->ui.canvas, (Point){at.x, at.y - 12}, style_note(0), "Playing as");
    draw_text(app->ui.canvas, (Point){at.x, at.y + 10}, style_strong(words.w - 6), name);
    if (ui_button(&app->ui, row, "Quit")) {
        app->quitting = true;
    }
}

/* Darkens the left of the field, with a soft edge. */
static void draw_shade(Canvas *canvas, Rect side) {
    const float blur = 70;
    Rect shade = rect_inset(side, -2 * blur);
    shade.w -= 2 * blur;
    draw_shadow(canvas, shade, blur, color_fade(COLOR_NIGHT, 0.86F));
}

static void show(App *app, void *state) {
    const Title *title = state;
    Canvas *canvas = app->ui.canvas;
    Rect bounds = canvas_bounds(canvas);
    Rect side = {0, 0, viewport_fit((Point){bounds.w, bounds.h}).frame.x + COLUMN_WIDTH + 140,
                 bounds.h};
    draw_shade(canvas, side);

    Rect column = rect_around(right_of(side, 80 + COLUMN_WIDTH / 2), COLUMN_WIDTH,
                              title->has_save ? 620 : 560);
    draw_logo(canvas, rect_center(cut_top(&column, 170)), COLUMN_WIDTH + 40,
              app_animation_seconds(app));
    cut_top(&column, 10);
    show_play(app, title, &column);
    cut_top(&column, 4);
    show_doors(app, &column);
    show_last_row(app, cut_top(&column, UI_ROW));
}

const Screen TITLE_SCREEN = {.state_size = sizeof(Title), .show = show, .enter = enter};
