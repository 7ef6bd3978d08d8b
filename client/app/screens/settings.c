#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"
#include "client/app/store/identity.h"
#include "client/app/ui/text_field.h"

static void show_name(App *app, Rect row) {
    char nickname[NAME_SIZE];
    identity_nickname(&app->identity, nickname);
    ui_text_field(&app->ui, row,
                  (TextField){.name = "Name",
                              .labelled = true,
                              .placeholder = nickname,
                              .text = app->settings.name,
                              .size = sizeof app->settings.name,
                              .characters_max = NAME_CHARACTERS_MAX});
}

static void show_skin(App *app, Rect row) {
    uint32_t *skin = &app->settings.skin;
    ui_stepper(&app->ui, row, "Skin", *skin == 0 ? "Any that is free" : "", skin, SKIN_COUNT + 1);
    if (*skin != 0) {
        Rect box = rect_around(rect_center(ui_value_box(row)), 250, row.h);
        draw_skin_preview(app->ui.canvas, box, *skin - 1, app_animation_seconds(app));
    }
}

/* Returns true if something changed that has to be applied. */
static bool show_machine(App *app, Rect *body) {
    Ui *ui = &app->ui;
    PlayerSettings *settings = &app->settings;
    bool effects =
        ui_slider(ui, cut_top(body, UI_ROW), "Effects", &settings->effects_volume, 0, 100);
    bool music = ui_slider(ui, cut_top(body, UI_ROW), "Music", &settings->music_volume, 0, 100);
    bool screen = ui_toggle(ui, cut_top(body, UI_ROW), "Full screen", &settings->full_screen);
    return effects || music || screen;
}

static void show(App *app, void *state) {
    (void)state;
    Ui *ui = &app->ui;
    PlayerSettings *settings = &app->settings;
    Page page =
        page_begin(app, "Settings", PAGE_WIDTH, page_height_for(7 * (UI_ROW + UI_GAP) - UI_GAP));
    if (app->match) {
        draw_text(ui->canvas, right_of(page.heading, 0), style_aligned(style_note(0), ALIGN_RIGHT),
                  "A new name or skin applies from your next match");
    }
    show_name(app, cut_top(&page.body, UI_ROW));
    show_skin(app, cut_top(&page.body, UI_ROW));
    if (show_machine(app, &page.body)) {
        app_apply_settings(app);
    }
    ui_toggle(ui, cut_top(&page.body, UI_ROW), "Reduced motion", &settings->reduced_motion);
    ui_slider(ui, cut_top(&page.body, UI_ROW), "Gamepad dead zone", &settings->dead_zone,
              DEAD_ZONE_MIN, DEAD_ZONE_MAX);
    page_back_button(app, &page);
    if (ui_button(ui, cut_right(&page.footer, PAGE_BUTTON_WIDTH), "Key bindings")) {
        stack_push(&app->stack, &KEYS_SCREEN);
    }
}

const Screen SETTINGS_SCREEN = {.title = "Settings", .show = show};
