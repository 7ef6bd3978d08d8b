#include "client/app/ui/ui.h"

#include <string.h>
#include <xxhash.h>

#include "base/check.h"
#include "base/text.h"

void ui_begin(Ui *ui, const MenuIntent *intent, double seconds) {
    sketch_clear(&ui->sketch);
    ui->bounds = canvas_bounds(ui->canvas);
    ui->safe = canvas_shape(ui->canvas).safe;
    ui->target = TARGET_POINTS_MIN * canvas_shape(ui->canvas).point;
    ui->intent = *intent;
    ui->seconds = seconds;
    ui->widget_count = 0;
    ui->has_text_field = ui->wants_text = false;
    if (intent->pointer == POINTER_DOWN) {
        ui->held = 0;
        ui->sliding = false;
        ui->held_from = intent->at;
    }
}

void ui_sound(Ui *ui, MenuSound sound) {
    audio_play_menu(ui->audio, sound);
}

bool ui_take(Ui *ui, MenuCommand command) {
    if (ui->intent.command != command) {
        return false;
    }
    /* One key may be both a command and an action, and must not do two things. */
    ui->intent.command = MENU_COMMAND_NONE;
    ui->intent.action = ACTION_NONE;
    return true;
}

int32_t ui_take_step(Ui *ui) {
    if (ui_take(ui, MENU_COMMAND_LEFT)) {
        return -1;
    }
    return ui_take(ui, MENU_COMMAND_RIGHT) ? 1 : 0;
}

bool ui_covers(const Ui *ui, Point point) {
    for (uint32_t i = 0; i < ui->widget_count; i++) {
        if (rect_contains(ui->widgets[i].rect, point)) {
            return true;
        }
    }
    return false;
}

static WidgetId declare(Ui *ui, const char *name, Rect rect, unsigned flags) {
    WidgetId id = XXH3_64bits_withSeed(name, strlen(name), ui->in_list ? ui->list_row + 1 : 0);
    if (ui->widget_count < UI_WIDGETS_MAX) {
        Widget *widget = &ui->widgets[ui->widget_count++];
        *widget = (Widget){
            .id = id, .rect = rect, .flags = flags, .in_list = ui->in_list, .clip = ui->list_frame};
        text_copy(widget->name, sizeof widget->name, name);
    }
    return id;
}

WidgetState ui_widget(Ui *ui, const char *name, Rect rect, unsigned flags) {
    const MenuIntent *intent = &ui->intent;
    WidgetState state = {.id = declare(ui, name, rect, flags)};
    bool under_pointer = rect_contains(rect, intent->at) &&
                         (!ui->in_list || rect_contains(ui->list_frame, intent->at));
    if (under_pointer && intent->pointer == POINTER_DOWN) {
        ui->held = state.id;
        ui->focus = (flags & WIDGET_POINTER_ONLY) ? ui->focus : state.id;
    }
    state.focused = ui->focus == state.id;
    state.marked = state.focused && !device_points(intent->device);
    state.hovered = under_pointer && intent->device == DEVICE_MOUSE;
    state.held = ui->held == state.id;
    state.clicked = state.held && under_pointer && intent->pointer == POINTER_UP;
    state.activated = state.clicked || (state.focused && ui_take(ui, MENU_COMMAND_ACCEPT));
    if (state.activated && !(flags & WIDGET_QUIET)) {
        ui_sound(ui, MENU_ACCEPT);
    }
    return state;
}

/* The widgets that can have the focus, in order. */
typedef struct FocusRing {
    const Widget *items[UI_WIDGETS_MAX];
    int32_t count;
} FocusRing;

static int32_t ring_step(const FocusRing *ring, int32_t index, int32_t step) {
    return (index + step + ring->count) % ring->count;
}

static bool share_row(const Widget *a, const Widget *b) {
    return fabsf(rect_center(a->rect).y - rect_center(b->rect).y) < 1;
}

static int32_t along_row(const FocusRing *ring, int32_t from, int32_t step) {
    int32_t to = from + step;
    bool exists = to >= 0 && to < ring->count;
    return exists && share_row(ring->items[from], ring->items[to]) ? to : from;
}

static float sideways_cost(const Widget *from, const Widget *to) {
    if (to->flags & WIDGET_PREFERRED) {
        return -1;
    }
    return fabsf(rect_center(from->rect).x - rect_center(to->rect).x);
}

static int32_t across_rows(const FocusRing *ring, int32_t from, int32_t step) {
    int32_t edge = from;
    while (along_row(ring, edge, step) != edge) {
        edge += step;
    }
    int32_t best = ring_step(ring, edge, step);
    for (int32_t at = best; along_row(ring, at, step) != at; at += step) {
        if (sideways_cost(ring->items[from], ring->items[at + step]) <
            sideways_cost(ring->items[from], ring->items[best])) {
            best = at + step;
        }
    }
    return best;
}

static int32_t follow_command(const FocusRing *ring, int32_t from, MenuCommand command) {
    switch (command) {
    case MENU_COMMAND_UP:
        return across_rows(ring, from, -1);
    case MENU_COMMAND_DOWN:
        return across_rows(ring, from, 1);
    case MENU_COMMAND_LEFT:
        return along_row(ring, from, -1);
    case MENU_COMMAND_RIGHT:
        return along_row(ring, from, 1);
    case MENU_COMMAND_PREVIOUS:
        return ring_step(ring, from, -1);
    case MENU_COMMAND_NEXT:
        return ring_step(ring, from, 1);
    default:
        return from;
    }
}

static int32_t find_focus(const FocusRing *ring, WidgetId focus) {
    int32_t preferred = -1;
    for (int32_t i = 0; i < ring->count; i++) {
        if (ring->items[i]->id == focus) {
            return i;
        }
        if (preferred < 0 && (ring->items[i]->flags & WIDGET_PREFERRED)) {
            preferred = i;
        }
    }
    return max_i32(preferred, 0);
}

static void move_focus(Ui *ui) {
    FocusRing ring = {.count = 0};
    for (uint32_t i = 0; i < ui->widget_count; i++) {
        if (!(ui->widgets[i].flags & WIDGET_POINTER_ONLY)) {
            ring.items[ring.count++] = &ui->widgets[i];
        }
    }
    if (ring.count == 0) {
        ui->focus = 0;
        return;
    }
    int32_t from = find_focus(&ring, ui->focus);
    int32_t to = follow_command(&ring, from, ui->intent.command);
    ui->focus = ring.items[to]->id;
    ui->focus_moved = to != from;
    if (ui->focus_moved) {
        ui_sound(ui, MENU_MOVE);
    }
}

void ui_end(Ui *ui) {
    CHECK(!ui->in_list);
    move_focus(ui);
    if (!ui->intent.pointer_held) {
        ui->held = 0;
    }
}
