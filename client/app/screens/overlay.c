#include "client/app/screens/overlay.h"

#include "client/app/screens/page.h"

#define BUTTON 46.0F
#define EDGE 10.0F

enum { LINES_A_PRESS = 8 };

bool overlay_corner_button(App *app, CornerButton corner, const char *name, Sprite sprite) {
    Rect place = {EDGE + (float)corner * (BUTTON + UI_GAP), EDGE, BUTTON, BUTTON};
    bool lit = corner == CORNER_LOG && app->hud_options.show_log;
    return ui_icon_button(&app->ui, place, (Icon){name, sprite, 0, lit, WIDGET_POINTER_ONLY});
}

/* Square buttons along the bottom, from the left. */
static Rect bottom_slot(const App *app, uint32_t index) {
    float top = canvas_bounds(app->ui.canvas).h - EDGE - BUTTON;
    return (Rect){EDGE + (float)index * (BUTTON + UI_GAP), top, BUTTON, BUTTON};
}

Rect overlay_bar(const App *app, float width) {
    Point center = {canvas_bounds(app->ui.canvas).w / 2, rect_center(bottom_slot(app, 0)).y};
    return rect_around(center, width, BUTTON);
}

int32_t overlay_follow_buttons(App *app, Rect *bar) {
    Icon previous = {"Previous snake", SPRITE_ARROW, HALF_TURN, .flags = WIDGET_POINTER_ONLY};
    Icon next = {"Next snake", SPRITE_ARROW, .flags = WIDGET_POINTER_ONLY};
    bool back = ui_icon_button(&app->ui, cut_left(bar, BUTTON), previous);
    bool on = ui_icon_button(&app->ui, cut_right(bar, BUTTON), next);
    return (int32_t)on - (int32_t)back;
}

void overlay_toggle_log(App *app) {
    app->hud_options.show_log = !app->hud_options.show_log;
    app->hud_options.log_scroll = 0;
}

/* The steering keys are busy, so the log scrolls by others. */
static int32_t lines_to_scroll(App *app) {
    Ui *ui = &app->ui;
    Icon older = {"Older events", SPRITE_ARROW, -HALF_TURN / 2, .flags = WIDGET_POINTER_ONLY};
    Icon newer = {"Newer events", SPRITE_ARROW, HALF_TURN / 2, .flags = WIDGET_POINTER_ONLY};
    bool back = ui_icon_button(ui, bottom_slot(app, 0), older) || ui_take(ui, MENU_COMMAND_PAGE_UP);
    bool on = ui_icon_button(ui, bottom_slot(app, 1), newer) || ui_take(ui, MENU_COMMAND_PAGE_DOWN);
    return ((int32_t)back - (int32_t)on) * LINES_A_PRESS + (int32_t)lroundf(ui->intent.wheel);
}

void overlay_log_and_stats(App *app) {
    Ui *ui = &app->ui;
    HudOptions *hud = &app->hud_options;
    if (overlay_corner_button(app, CORNER_LOG, "Event log", SPRITE_LOG) ||
        ui->intent.action == ACTION_LOG || (hud->show_log && page_wants_back(app))) {
        overlay_toggle_log(app);
    }
    if (hud->show_log) {
        int32_t last = app->scene ? max_i32((int32_t)app->scene->feed_count - 1, 0) : 0;
        int32_t wanted = (int32_t)hud->log_scroll + lines_to_scroll(app);
        hud->log_scroll = (uint32_t)clamp_i32(wanted, 0, last);
    }
    if (ui->intent.action == ACTION_STATS) {
        hud->show_stats = !hud->show_stats;
    }
}
