/* It lies over the match's screen until there is a match to show. */
#include "client/app/flow.h"
#include "client/app/screens/page.h"

#define DOUBLE_PRESS_SECONDS 0.5F

static void show(App *app, void *state) {
    float *seconds = state;
    Ui *ui = &app->ui;
    const Invite *invite = &app->match->joined.invite;
    Page page = page_begin(app, "Connecting", 520, page_height_for(30));
    draw_textf(ui->canvas, left_of(page.body, 0), style_body(page.body.w), "%s:%u", invite->host,
               invite->port);
    draw_arc(ui->canvas, right_of(page.heading, 18), 14, 4,
             (float)fmod(app_animation_seconds(app), 1) * FULL_TURN, 4.4F, COLOR_ACCENT);
    bool cancels = ui_button(ui, cut_right(&page.footer, 140), "Cancel");
    /* A second press of the key that began this must not cancel it. */
    *seconds += app->frame_seconds;
    if ((cancels && *seconds > DOUBLE_PRESS_SECONDS) || page_wants_back(app)) {
        flow_leave_match(app, false);
    }
}

const Screen CONNECTING_SCREEN = {.title = "Connecting", .state_size = sizeof(float), .show = show};
