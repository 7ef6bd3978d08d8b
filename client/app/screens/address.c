/* Where a typed address leads. A URL has to be asked first, since it may be a hub or a page. */
#include "client/app/screens/page.h"
#include "client/app/ui/text_field.h"
#include "client/link/site_probe.h"

typedef struct AskingScreen {
    GivenAddress address;
    bool wants_hub;
    Fetch *probe;
} AskingScreen;

static void show_server(ScreenStack *stack, const GivenAddress *address, const Invite *invite,
                        const char *name) {
    JoinPlan plan = plan_of_address(address);
    plan.invite = *invite;
    plan.site = (WebSite){0};
    password_screen_show(stack, &plan, name);
}

static void show_community(ScreenContext *context, const GivenAddress *address, const char *name) {
    Community community;
    memcpy(community.url, address->site.url, sizeof community.url);
    text_copy(community.name, sizeof community.name, name);
    communities_choose(context->notices, &community);
    stack_pop_through(context->stack, &ADD_COMMUNITY_SCREEN);
    community_screen_show(context->stack, &community);

    JoinPlan plan = plan_of_address(address);
    plan.invite = (Invite){0};
    plan.site.is_hub = true;
    if (plan_is_for_party(&plan)) {
        friends_screen_show(context->stack, &plan);
    } else if (plan.room[0] != '\0' || plan.spectate) {
        match_screen_join(context, &plan);
    }
}

static void update_asking(ScreenContext *context, void *state) {
    AskingScreen *screen = state;
    const char *url = screen->address.site.url;
    Page page = page_begin(context, (PageDef){"Connecting", .width = 520});
    page_wait_row(&page, phrase("%s", url).text);
    bool cancels = ui_button(context->ui, page_right_button(&page, 140), "Cancel") ||
                   page_wants_back(context->ui);
    SiteDescription found;
    Error error;
    ProbeState outcome = site_probe_poll(screen->probe, url, &found, &error);
    if (outcome == PROBE_PENDING && !cancels) {
        return;
    }
    stack_pop(context->stack);
    if (outcome == PROBE_ANSWERED && found.is_hub) {
        show_community(context, &screen->address, found.name);
    } else if (outcome == PROBE_ANSWERED) {
        show_server(context->stack, &screen->address, &found.invite, found.name);
    } else if (outcome == PROBE_FAILED && screen->wants_hub) {
        message_show(context->stack, "Could not add it", error.text);
    } else if (outcome == PROBE_FAILED) {
        /* A firewall may let only the game's own port through. */
        show_server(context->stack, &screen->address, &screen->address.invite, "");
    }
}

static void close_asking(ScreenContext *context, void *state) {
    (void)context;
    fetch_release(((AskingScreen *)state)->probe);
}

static const Screen ASKING_SCREEN = {.title = "Asking",
                                     .state_size = sizeof(AskingScreen),
                                     .update = update_asking,
                                     .close = close_asking};

static void ask_site(ScreenStack *stack, const GivenAddress *address, bool wants_hub) {
    AskingScreen *screen = stack_push(stack, &ASKING_SCREEN);
    *screen = (AskingScreen){*address, wants_hub, site_probe_start(address->site.url)};
}

void address_screen_follow(ScreenContext *context, const char *text) {
    GivenAddress address;
    Error error;
    if (!address_parse(text, &address, &error)) {
        message_show(context->stack, "Bad address", error.text);
        return;
    }
    JoinPlan plan = plan_of_address(&address);
    if (plan_is_for_party(&plan)) {
        friends_screen_show(context->stack, &plan);
    } else if (address.site.url[0] != '\0') {
        ask_site(context->stack, &address, false);
    } else {
        rooms_screen_show(context->stack, &plan, "");
    }
}

static void add_community(ScreenContext *context, const char *text) {
    GivenAddress address;
    Error error;
    if (text[strspn(text, " ")] == '\0') {
        message_show(context->stack, "No link", "Type or paste the link of a community.");
    } else if (!address_parse_link(text, &address, &error)) {
        message_show(context->stack, "Bad link", error.text);
    } else {
        ask_site(context->stack, &address, true);
    }
}

static void update_adding(ScreenContext *context, void *state) {
    Ui *ui = context->ui;
    Page page = page_begin(context, (PageDef){"Add a community", .width = 640});
    page_paragraph(&page, style_body(0),
                   "A community hands out one link for all its servers. Give it once, and from "
                   "then on Play online finds you a match there.");
    Rect row = page_row(&page);
    Rect paste = cut_right(&row, page.narrow ? 80 : 100);
    TextField field = {.name = "Link",
                       .placeholder = "The community's link",
                       .text = state,
                       .size = SITE_URL_SIZE,
                       .flags = WIDGET_PREFERRED};
    bool entered = ui_text_field(ui, row, field);
    if (ui_button(ui, paste, "Paste")) {
        text_field_paste(field);
    }
    page_back_button(context, &page);
    if (ui_main_button(ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Add", NULL) || entered) {
        add_community(context, field.text);
    }
}

const Screen ADD_COMMUNITY_SCREEN = {
    .title = "Add a community", .state_size = SITE_URL_SIZE, .update = update_adding};
