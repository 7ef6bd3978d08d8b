/* These lie over the match's screen until there is a match to show: at first, and while its server
   restarts. */
#include "client/app/screens/page.h"

#define DOUBLE_PRESS_SECONDS 0.5F

static void paint_spinner(Canvas *canvas, const SketchMark *mark) {
    draw_arc(canvas, mark->at, 14, 4, (float)fmod(mark->seconds, 1) * FULL_TURN, 4.4F,
             COLOR_ACCENT);
}

static void update(ScreenContext *context, void *state) {
    float *seconds = state;
    Ui *ui = context->ui;
    const Invite *invite = &context->play->online->invite;
    Page page = page_begin(context, (PageDef){"Connecting", .width = 520});
    sketch_text(&ui->sketch, left_of(cut_top(&page.body, 30), 0), style_body(page.body.w),
                phrase("%s:%u", invite->host, invite->port).text);
    bool cancels = ui_button(ui, page_right_button(&page, 140), "Cancel");
    sketch_add(&ui->sketch, (SketchMark){paint_spinner, .at = right_of(page.heading, 18),
                                         .seconds = context->animation_seconds});
    /* A second press of the key that began this must not cancel it. */
    *seconds += context->seconds;
    if ((cancels && *seconds > DOUBLE_PRESS_SECONDS) || page_wants_back(ui)) {
        match_screen_leave(context, false);
    }
}

const Screen CONNECTING_SCREEN = {
    .title = "Connecting", .state_size = sizeof(float), .update = update};

static void update_waiting(ScreenContext *context, void *state) {
    float *seconds = state;
    Ui *ui = context->ui;
    double left = fmax(client_patience_left(context->play->link->client), 0);
    Page page = page_begin(context, (PageDef){"The server has stopped", .width = 560});
    page_paragraph(&page, style_body(0),
                   "If it is only restarting, you rejoin by yourself as soon as it is back.");
    Rect row = cut_top(&page.body, 36);
    sketch_add(&ui->sketch, (SketchMark){paint_spinner, .at = left_of(row, 18),
                                         .seconds = context->animation_seconds});
    sketch_text(&ui->sketch, left_of(row, 46), style_strong(row.w - 46),
                phrase("Waiting for another %s", phrase_clock((uint32_t)ceil(left)).text).text);
    bool leaves = ui_button(ui, page_right_button(&page, 140), "Leave") || page_wants_back(ui);

    /* A press that was meant for the match must not leave it. */
    *seconds += context->seconds;
    if (leaves && *seconds > 2 * DOUBLE_PRESS_SECONDS) {
        match_screen_leave(context, false);
    }
}

const Screen WAITING_SCREEN = {
    .title = "Waiting", .state_size = sizeof(float), .update = update_waiting};
