#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"
#include "client/app/ui/text_field.h"

static void show_name(ScreenContext *context, Rect row) {
    char nickname[NAME_SIZE];
    identity_nickname(&context->profile->identity, nickname);
    ui_text_field(context->ui, row,
                  (TextField){.name = "Name",
                              .labelled = true,
                              .placeholder = nickname,
                              .text = context->profile->settings.name,
                              .size = sizeof context->profile->settings.name,
                              .characters_max = NAME_CHARACTERS_MAX});
}

static void paint_skin(Canvas *canvas, const SketchMark *mark) {
    draw_skin_preview(canvas, mark->rect, mark->which, mark->seconds);
}

static void show_skin(ScreenContext *context, Rect row) {
    uint32_t *skin = &context->profile->settings.skin;
    ui_stepper(context->ui, row, "Skin", *skin == 0 ? "Any that is free" : "", skin,
               SKIN_COUNT + 1);
    if (*skin != 0) {
        Rect box = rect_around(rect_center(ui_value_box(row)), 250, row.h);
        sketch_add(&context->ui->sketch, (SketchMark){paint_skin, box, .which = *skin - 1,
                                                      .seconds = context->animation_seconds});
    }
}

static void update(ScreenContext *context, void *state) {
    (void)state;
    Ui *ui = context->ui;
    PlayerSettings *settings = &context->profile->settings;
    Page page =
        page_begin(ui, "Settings", PAGE_WIDTH, page_height_for(7 * (UI_ROW + UI_GAP) - UI_GAP));
    if (context->play->link) {
        sketch_text(&ui->sketch, right_of(page.heading, 0),
                    style_aligned(style_note(0), ALIGN_RIGHT),
                    "A new name or skin applies from your next match");
    }
    show_name(context, cut_top(&page.body, UI_ROW));
    show_skin(context, cut_top(&page.body, UI_ROW));
    ui_slider(ui, cut_top(&page.body, UI_ROW), "Effects", &settings->effects_volume, 0, 100);
    ui_slider(ui, cut_top(&page.body, UI_ROW), "Music", &settings->music_volume, 0, 100);
    ui_toggle(ui, cut_top(&page.body, UI_ROW), "Full screen", &settings->full_screen);
    ui_toggle(ui, cut_top(&page.body, UI_ROW), "Reduced motion", &settings->reduced_motion);
    ui_slider(ui, cut_top(&page.body, UI_ROW), "Gamepad dead zone", &settings->dead_zone,
              DEAD_ZONE_MIN, DEAD_ZONE_MAX);
    page_back_button(context, &page);
    if (ui_button(ui, cut_right(&page.footer, PAGE_BUTTON_WIDTH), "Key bindings")) {
        stack_push(context->stack, &KEYS_SCREEN);
    }
}

const Screen SETTINGS_SCREEN = {.title = "Settings", .update = update};
