#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"
#include "client/platform/platform.h"

static void paint_skin(Canvas *canvas, const SketchMark *mark) {
    draw_skin_preview(canvas, mark->rect, mark->which, mark->seconds);
}

static void show_skin(ScreenContext *context, Rect row) {
    uint32_t *skin = &context->profile->settings.skin;
    ui_sketch_row(context->ui, row, (WidgetState){0});
    Rect value = ui_sketch_label(context->ui, row, "Skin");
    WidgetState state = ui_widget(context->ui, "Skin", value, 0);
    ui_sketch_plate(context->ui, rect_inset(value, 4), state, COLOR_RAISED);
    if (state.activated) {
        stack_push(context->stack, &SKINS_SCREEN);
    }
    if (*skin == 0) {
        sketch_text(&context->ui->sketch, rect_center(value),
                    style_aligned(style_strong(value.w), ALIGN_CENTER), "Any skin");
    } else {
        Rect box = rect_around(rect_center(value), fminf(250, value.w - 100), value.h);
        sketch_add(&context->ui->sketch, (SketchMark){paint_skin, box, .which = *skin - 1,
                                                      .seconds = context->animation_seconds});
    }
}

static void show_export_and_import(ScreenContext *context, Page *page) {
    page_paragraph(page, style_note(0),
                   "One file takes your identity, settings and scores to another browser.");
    Rect row = page_row(page);
    if (ui_button(context->ui, cut_left(&row, share_of(row, 2)), "Export player")) {
        profile_save(context->notices, context->profile);
        storage_export_player();
    }
    if (ui_button(context->ui, row, "Import player")) {
        profile_save(context->notices, context->profile);
        storage_import_player();
    }
}

static void update(ScreenContext *context, void *state) {
    (void)state;
    Ui *ui = context->ui;
    PlayerSettings *settings = &context->profile->settings;
    const char *note =
        context->play->link ? "A new name or skin applies from your next match" : NULL;
    Page page = page_begin(context, (PageDef){"Settings", PAGE_WIDTH, .note = note});
    page_name_row(&page, settings->name, 0);
    show_skin(context, page_value_row(&page));
    ui_slider(ui, page_value_row(&page), "Effects", &settings->effects_volume, 0, 100);
    ui_slider(ui, page_value_row(&page), "Music", &settings->music_volume, 0, 100);
    ui_toggle(ui, page_row(&page), "Full screen", &settings->full_screen);
    ui_toggle(ui, page_row(&page), "Reduced motion", &settings->reduced_motion);
    /* A phone has no use for the other devices' settings until one of them is picked up. */
    bool is_touch_only = platform_prefers_touch() && ui->intent.device == DEVICE_TOUCH;
    if (!is_touch_only) {
        ui_toggle(ui, page_row(&page), "Follow the pointer", &settings->follow_pointer);
        ui_slider(ui, page_value_row(&page), "Gamepad dead zone", &settings->dead_zone,
                  DEAD_ZONE_MIN, DEAD_ZONE_MAX);
    }
    /* Importing starts the game anew, so it is not offered in a match. */
    if (storage_is_hidden() && !context->play->link) {
        show_export_and_import(context, &page);
    }
    page_back_button(context, &page);
    if (!is_touch_only &&
        ui_button(ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Key bindings")) {
        stack_push(context->stack, &KEYS_SCREEN);
    }
}

const Screen SETTINGS_SCREEN = {.title = "Settings", .update = update};
