/* Play with friends: opening a party, or joining one by its code or its link. */
#include <string.h>

#include "base/text.h"
#include "client/app/screens/page.h"
#include "client/app/store/servers.h"
#include "client/app/ui/text_field.h"
#include "client/platform/platform.h"

typedef struct Friends {
    char server[SITE_URL_SIZE];
    char code[TEXT_FIELD_SIZE_MAX]; /* or a link */
    char password[PASSWORD_SIZE];
    bool needs_password;

    /* For a party that may have to be opened again, after its server's upgrade or a move. */
    bool reopens;
    SeriesPlan series;
} Friends;

static void enter(ScreenContext *context, void *state) {
    Friends *friends = state;
    if (friends->server[0] == '\0' && !platform_home()) {
        Communities communities;
        KnownServers known;
        communities_load(context->notices, &communities);
        servers_load(context->notices, &known);
        text_copy(friends->server, sizeof friends->server,
                  communities.count > 0 ? communities.items[0].url
                  : known.count > 0     ? known.items[0].invite
                                        : "");
    }
}

static bool find_server(const Friends *friends, JoinPlan *plan, Error *error) {
    if (platform_home()) {
        *plan = home_plan();
        return true;
    }
    if (friends->server[0] == '\0') {
        return error_set(error,
                         "A party is a room on a server. Give the address of one or of a "
                         "community, or paste a friend's link, or host a game on this computer.");
    }
    GivenAddress address;
    bool is_valid = address_parse(friends->server, &address, error);
    *plan = (JoinPlan){address.invite, .site = address.site};
    return is_valid;
}

/* A link names its own server, but a page can reach only the one that it came from. */
static bool find_party(const Friends *friends, JoinPlan *plan, Error *error) {
    if (friends->code[0] == '\0') {
        return error_set(error, "Type the code that your friend sees, or paste their link.");
    }
    GivenAddress link = {0};
    bool is_link = strstr(friends->code, "party=") != NULL;
    if (is_link ? !address_parse(friends->code, &link, error)
                : !party_code_parse(friends->code, link.party, error)) {
        return false;
    }
    *plan = plan_of_address(&link);
    bool has_server = (is_link && !platform_home()) || find_server(friends, plan, error);
    memcpy(plan->party, link.party, sizeof plan->party);
    plan->opens_party = link.opens_party;
    return has_server && (plan_is_for_party(plan) || error_set(error, "That link has no code."));
}

/* A link that does not answer is otherwise tried as a server, whose key nobody has vouched for. */
static void recognise_community(Notices *notices, JoinPlan *plan) {
    Communities known;
    communities_load(notices, &known);
    if (communities_hold(&known, plan->site.url)) {
        plan->site.is_hub = true;
        plan->invite = (Invite){0};
    }
}

static void join(ScreenContext *context, const Friends *friends, bool opens) {
    JoinPlan plan;
    Error error;
    if (opens ? find_server(friends, &plan, &error) : find_party(friends, &plan, &error)) {
        plan.opens_party |= opens || friends->reopens;
        plan.series = friends->series;
        plan.needs_password = friends->needs_password;
        text_copy(plan.password, sizeof plan.password, friends->password);
        recognise_community(context->notices, &plan);
        match_screen_join(context, &plan);
    } else {
        message_show(context->stack, opens ? "Could not start a party" : "Could not join",
                     error.text);
    }
}

static void show_joining(ScreenContext *context, Friends *friends, Page *page, unsigned flags) {
    Ui *ui = context->ui;
    page_caption(ui, cut_top(&page->body, 30), "Or join a friend's party");
    Rect row = page_row(page);
    Rect button = cut_right(&row, page->narrow ? 90 : 140);
    Rect paste = platform_home() ? (Rect){0} : cut_right(&row, page->narrow ? 80 : 100);
    TextField field = {.name = "Code",
                       .placeholder = "Code or link",
                       .text = friends->code,
                       .size = sizeof friends->code,
                       .flags = flags};
    bool entered = ui_text_field(ui, row, field);
    if (!platform_home() && ui_button(ui, paste, "Paste")) {
        text_field_paste(field);
    }
    if (ui_button(ui, button, "Join") || entered) {
        join(context, friends, false);
    }
}

static void update(ScreenContext *context, void *state) {
    Friends *friends = state;
    Ui *ui = context->ui;
    const ListedServer *home = platform_home();
    bool has_code = friends->code[0] != '\0';
    bool locked = friends->needs_password || (home && home->has_password);
    Page page = page_begin(context, (PageDef){"Play with friends", .width = 680});
    if (!home) {
        ui_text_field(ui, page_value_row(&page),
                      (TextField){"Server", true, "Address, invite or link", friends->server,
                                  .size = sizeof friends->server});
    }
    if ((!home || locked) &&
        ui_text_field(ui, page_value_row(&page),
                      (TextField){"Password", true,
                                  locked ? "This server needs one" : "If the server has one",
                                  friends->password, sizeof friends->password, .secret = true,
                                  .flags = locked ? WIDGET_PREFERRED : 0})) {
        join(context, friends, !has_code);
    }
    Rect start = cut_top(&page.body, 70);
    if (has_code || locked
            ? ui_button(ui, start, "Start a party")
            : ui_main_button(ui, start, "Start a party", "A private room, with a link")) {
        join(context, friends, true);
    }
    show_joining(context, friends, &page, has_code && !locked ? WIDGET_PREFERRED : 0);
    page_back_button(context, &page);
    if (context->play->hosting &&
        ui_button(ui, page_right_button(&page, PAGE_BUTTON_WIDTH), "Host a game")) {
        stack_push(context->stack, &HOST_SCREEN);
    }
}

const Screen FRIENDS_SCREEN = {
    .title = "Friends", .state_size = sizeof(Friends), .update = update, .enter = enter};

void friends_screen_show(ScreenStack *stack, const JoinPlan *link) {
    Friends *friends = stack_push(stack, &FRIENDS_SCREEN);
    if (link->site.url[0] != '\0') {
        memcpy(friends->server, link->site.url, sizeof friends->server);
    } else {
        invite_format(&link->invite, friends->server);
    }
    friends->needs_password = link->needs_password;
    text_copy(friends->code, sizeof friends->code, link->party);
    friends->reopens = link->opens_party && link->party[0] != '\0';
    friends->series = link->series;
}
