#include "client/app/ui/widgets.h"
#include "client/app/ui/phrase.h"

#define VALUE_SHARE 0.56F
#define ARROW_WIDTH 52.0F

enum { SLIDER_STEP = 5 };

void ui_sketch_plate(Ui *ui, Rect rect, WidgetState state, Color color) {
    if (state.held) {
        color = color_mix(color, COLOR_NIGHT, 0.2F);
    } else if (state.hovered || state.marked) {
        color = color_mix(color, COLOR_TEXT, 0.12F);
    }
    sketch_rounded(&ui->sketch, rect, UI_RADIUS, color);
    if (state.marked) {
        sketch_outline(&ui->sketch, rect_inset(rect, -4), UI_RADIUS + 4, 2.5F, COLOR_TEXT);
    }
}

/* A button stands on a darker lip, and sinks onto it while it is held. Returns its face. */
static Rect sketch_key(Ui *ui, Rect rect, WidgetState state, Color color) {
    const float lip = 3;
    ui_sketch_plate(ui, rect, state, color_mix(color, COLOR_NIGHT, 0.35F));
    Rect face = {rect.x, rect.y + (state.held ? lip : 0), rect.w, rect.h - lip};
    ui_sketch_plate(ui, face, (WidgetState){.hovered = state.hovered || state.marked}, color);
    return face;
}

static bool named_button(Ui *ui, Rect rect, const char *name, const char *label) {
    WidgetState state = ui_widget(ui, name, rect, 0);
    Rect face = sketch_key(ui, rect, state, COLOR_RAISED);
    TextStyle style = style_aligned(style_strong(rect.w - UI_GAP), ALIGN_CENTER);
    sketch_text(&ui->sketch, rect_center(face), style, label);
    return state.activated;
}

bool ui_button(Ui *ui, Rect rect, const char *label) {
    return named_button(ui, rect, label, label);
}

bool ui_copy_button(Ui *ui, Rect rect, const char *label, bool copied) {
    return named_button(ui, rect, label, copied ? "Copied" : label);
}

bool ui_main_button(Ui *ui, Rect rect, const char *label, const char *detail) {
    WidgetState state = ui_widget(ui, label, rect, WIDGET_PREFERRED);
    Point center = rect_center(sketch_key(ui, rect, state, COLOR_ACCENT));
    TextStyle style = style_colored(style_strong(rect.w - UI_GAP), COLOR_INK);
    style.align = ALIGN_CENTER;
    if (detail) {
        TextStyle small = style_aligned(style_note(style.max_width), ALIGN_CENTER);
        sketch_text(&ui->sketch, (Point){center.x, center.y + 17}, style_colored(small, COLOR_INK),
                    detail);
        style.size = TEXT_LARGE;
        center.y -= 10;
    }
    sketch_text(&ui->sketch, center, style, label);
    return state.activated;
}

bool ui_icon_button(Ui *ui, Rect rect, Icon icon) {
    WidgetState state = ui_widget(ui, icon.name, rect, icon.flags);
    bool on_field = icon.flags & WIDGET_POINTER_ONLY;
    ui_sketch_plate(ui, rect, state, on_field ? color_fade(COLOR_NIGHT, 0.6F) : COLOR_RAISED);
    Color unlit = icon.sprite == SPRITE_STAR ? color_fade(COLOR_MUTED, 0.45F) : COLOR_TEXT;
    sketch_sprite(&ui->sketch, icon.sprite, rect_center(rect), 24, icon.angle,
                  icon.lit ? COLOR_ACCENT : unlit);
    return state.activated;
}

static bool is_tall(Rect row) {
    return row.h >= UI_TALL_ROW;
}

Rect ui_sketch_label(Ui *ui, Rect row, const char *label) {
    Rect rest = row;
    Rect value = is_tall(row) ? cut_bottom(&rest, UI_ROW) : cut_right(&rest, row.w * VALUE_SHARE);
    if (is_tall(row)) {
        sketch_text(&ui->sketch, (Point){row.x + UI_PADDING, row.y + 17},
                    style_note(row.w - 2 * UI_PADDING), label);
        return value;
    }
    sketch_text(&ui->sketch, left_of(row, UI_PADDING), style_body(row.w - value.w - UI_PADDING),
                label);
    return value;
}

void ui_sketch_row(Ui *ui, Rect row, WidgetState state) {
    ui_sketch_plate(ui, row, state, color_mix(COLOR_PANEL, COLOR_RAISED, 0.5F));
}

bool ui_toggle(Ui *ui, Rect row, const char *label, bool *value) {
    WidgetState state = ui_widget(ui, label, row, 0);
    bool changed = state.activated;
    if (state.focused && ui_take_step(ui) != 0) {
        ui_sound(ui, MENU_MOVE);
        changed = true;
    }
    *value = *value != changed;

    ui_sketch_row(ui, row, state);
    sketch_text(&ui->sketch, left_of(row, UI_PADDING), style_body(row.w - 110), label);
    Rect slot = rect_around(right_of(row, UI_PADDING + 27), 54, 28);
    sketch_rounded(&ui->sketch, slot, 14, *value ? COLOR_ACCENT : COLOR_NIGHT);
    sketch_circle(&ui->sketch, *value ? right_of(slot, 14) : left_of(slot, 14), 10,
                  *value ? COLOR_INK : COLOR_MUTED);
    return changed;
}

bool ui_stepper(Ui *ui, Rect row, const char *label, const char *text, uint32_t *value,
                uint32_t count) {
    WidgetState state = ui_widget(ui, label, row, WIDGET_QUIET);
    ui_sketch_row(ui, row, state);
    Rect box = ui_sketch_label(ui, row, label);
    sketch_sprite(&ui->sketch, SPRITE_ARROW, left_of(box, ARROW_WIDTH / 2), 20, HALF_TURN,
                  COLOR_ACCENT);
    sketch_sprite(&ui->sketch, SPRITE_ARROW, right_of(box, ARROW_WIDTH / 2), 20, 0, COLOR_ACCENT);
    sketch_text(&ui->sketch, rect_center(box),
                style_aligned(style_strong(box.w - 2 * ARROW_WIDTH), ALIGN_CENTER), text);

    int32_t step = state.focused ? ui_take_step(ui) : 0;
    if (state.activated) {
        Rect back = {box.x - UI_GAP, row.y, box.w / 3, row.h};
        step = state.clicked && rect_contains(back, ui->intent.at) ? -1 : 1;
    }
    if (step != 0) {
        *value = (*value + (step > 0 ? 1 : count - 1)) % count;
        ui_sound(ui, MENU_MOVE);
    }
    return step != 0;
}

bool ui_track(Ui *ui, Rect rect, WidgetState state, float *share) {
    bool dragged = state.held && rect_contains(rect_inset(rect, -UI_PADDING), ui->held_from);
    /* A finger in a list may have come down here only to scroll. */
    ui->sliding |= dragged && (!ui->in_list || ui->intent.device != DEVICE_TOUCH || state.clicked ||
                               fabsf(ui->intent.at.x - ui->held_from.x) > UI_GAP);
    dragged = dragged && ui->sliding;
    if (dragged) {
        *share = unit_clamp((ui->intent.at.x - rect.x) / rect.w);
    }
    Rect bar = rect_around(rect_center(rect), rect.w, 8);
    sketch_rounded(&ui->sketch, bar, 4, COLOR_NIGHT);
    bar.w *= *share;
    if (bar.w >= bar.h) {
        sketch_rounded(&ui->sketch, bar, 4, COLOR_ACCENT);
    }
    sketch_circle(&ui->sketch, right_of(bar, 0), 11, COLOR_TEXT);
    return dragged;
}

bool ui_slider(Ui *ui, Rect row, const char *label, uint32_t *percent, uint32_t low,
               uint32_t high) {
    WidgetState state = ui_widget(ui, label, row, WIDGET_QUIET);
    ui_sketch_row(ui, row, state);
    Rect box = ui_sketch_label(ui, row, label);
    Rect figure = cut_right(&box, 80);
    cut_left(&box, is_tall(row) ? UI_PADDING : UI_GAP);

    int32_t wanted = (int32_t)*percent + (state.focused ? ui_take_step(ui) * SLIDER_STEP : 0);
    float share = (float)(*percent - low) / (float)(high - low);
    if (ui_track(ui, box, state, &share)) {
        wanted =
            (int32_t)lroundf(mix_float((float)low, (float)high, share) / SLIDER_STEP) * SLIDER_STEP;
    }
    uint32_t before = *percent;
    *percent = (uint32_t)clamp_i32(wanted, (int32_t)low, (int32_t)high);
    sketch_text(&ui->sketch, right_of(figure, UI_PADDING),
                style_aligned(style_strong(0), ALIGN_RIGHT), phrase("%u%%", *percent).text);
    if (*percent != before) {
        ui_sound(ui, MENU_MOVE);
    }
    return *percent != before;
}

bool ui_tabs(Ui *ui, Rect row, const char *const *labels, uint32_t count, uint32_t *chosen) {
    uint32_t before = *chosen;
    WidgetState state = ui_widget(ui, labels[0], row, WIDGET_QUIET);
    float width = row.w / (float)count;
    if (state.clicked) {
        *chosen = min_u32((uint32_t)((ui->intent.at.x - row.x) / width), count - 1);
    } else if (state.focused) {
        int32_t step = state.activated ? 1 : ui_take_step(ui);
        *chosen = (uint32_t)((int32_t)(*chosen + count) + step) % count;
    }
    if (*chosen != before) {
        ui_sound(ui, MENU_MOVE);
    }

    ui_sketch_plate(ui, row, (WidgetState){.marked = state.marked}, COLOR_NIGHT);
    for (uint32_t i = 0; i < count; i++) {
        Rect tab = rect_inset((Rect){row.x + width * (float)i, row.y, width, row.h}, 4);
        bool lit = i == *chosen || (state.hovered && rect_contains(tab, ui->intent.at));
        if (i == *chosen) {
            sketch_rounded(&ui->sketch, tab, UI_RADIUS - 3, COLOR_HOVER);
        }
        TextStyle style = style_aligned(style_strong(tab.w - 4), ALIGN_CENTER);
        sketch_text(&ui->sketch, rect_center(tab),
                    style_colored(style, lit ? COLOR_TEXT : COLOR_MUTED), labels[i]);
    }
    return *chosen != before;
}

void ui_placeholder(Ui *ui, Rect area, const char *text) {
    TextStyle style = style_aligned(style_body(area.w * 0.8F), ALIGN_CENTER);
    Point at = rect_center(area);
    at.y -= text_paragraph_height(ui->canvas, style, text) / 2;
    sketch_paragraph(&ui->sketch, at, style_colored(style, COLOR_MUTED), text);
}
