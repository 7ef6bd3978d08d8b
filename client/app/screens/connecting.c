/* These lie over the match's screen until there is a match to show: at first, while the player
   moves to another server, and while theirs restarts. */
#include "client/app/screens/page.h"

#define DOUBLE_PRESS_SECONDS 0.5F

static void show_hub_news(Page *page, const SeatFinder *finder) {
    page_paragraph(page, style_body(0), finder->news.text);
    page_wait_row(page, "You join as soon as there is a seat");
}

static void update(ScreenContext *context, void *state) {
    float *seconds = state;
    Ui *ui = context->ui;
    const Uplink *link = context->play->link;
    const SeatFinder *finder = &link->finder;
    bool seeks = client_state(link->client) == CLIENT_SEEKING;
    bool has_to_wait = finder->news.text[0] != '\0';
    const char *title = has_to_wait           ? "Waiting for a seat"
                        : finder->site.is_hub ? "Finding a match"
                                              : "Connecting";
    Page page = page_begin(context, (PageDef){title, .width = 520});
    if (has_to_wait) {
        show_hub_news(&page, finder);
    } else {
        Phrase place = seeks ? phrase("%s", finder->site.url)
                             : phrase("%s:%u", finder->server.host, finder->server.port);
        sketch_text(&ui->sketch, left_of(cut_top(&page.body, 30), 0), style_body(page.body.w),
                    place.text);
    }
    bool cancels = ui_button(ui, page_right_button(&page, 140), "Cancel");
    if (!has_to_wait) {
        page_spinner(context, right_of(page.heading, 18));
    }
    /* A second press of the key that began this must not cancel it. */
    *seconds += context->seconds;
    if ((cancels && *seconds > DOUBLE_PRESS_SECONDS) || page_wants_back(ui)) {
        match_screen_leave(context, false);
    }
}

const Screen CONNECTING_SCREEN = {
    .title = "Connecting", .state_size = sizeof(float), .update = update};

/* A press that was meant for the match must not leave it. */
static void show_leave_button(ScreenContext *context, Page *page, float *seconds) {
    Ui *ui = context->ui;
    bool leaves = ui_button(ui, page_right_button(page, 140), "Leave") || page_wants_back(ui);
    *seconds += context->seconds;
    if (leaves && *seconds > 2 * DOUBLE_PRESS_SECONDS) {
        match_screen_leave(context, false);
    }
}

static void update_moving(ScreenContext *context, void *state) {
    const SeatFinder *finder = &context->play->link->finder;
    Page page = page_begin(context, (PageDef){"On to the next round", .width = 560});
    if (finder->news.text[0] != '\0') {
        show_hub_news(&page, finder);
    } else {
        page_wait_row(&page, "Moving to another server");
    }
    show_leave_button(context, &page, state);
}

const Screen MOVING_SCREEN = {
    .title = "Moving", .state_size = sizeof(float), .update = update_moving};

static void update_waiting(ScreenContext *context, void *state) {
    double left = fmax(client_patience_left(context->play->link->client), 0);
    Page page = page_begin(context, (PageDef){"The server has stopped", .width = 560});
    page_paragraph(&page, style_body(0),
                   "If it is only restarting, you rejoin by yourself as soon as it is back.");
    page_wait_row(&page,
                  phrase("Waiting for another %s", phrase_clock((uint32_t)ceil(left)).text).text);
    show_leave_button(context, &page, state);
}

const Screen WAITING_SCREEN = {
    .title = "Waiting", .state_size = sizeof(float), .update = update_waiting};
