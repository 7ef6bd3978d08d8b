/* A hub's list of servers. */
#include <stdlib.h>

#include "client/link/hub_messages.h"
#include "tests/app/audit.h"
#include "tests/app/mock_hub.h"

static bool on_hubs_page;
static char opened_page[SITE_URL_SIZE];

WRAP(const ListedServer *, platform_home, (void)) {
    static const ListedServer HOME = {.name = "Snake Club"};
    return on_hubs_page ? &HOME : NULL;
}

WRAP(const char *, platform_home_hub, (void)) {
    return on_hubs_page ? MOCK_HUB_URL : NULL;
}

WRAP(void, platform_open_page, (const char *url)) {
    text_copy(opened_page, sizeof opened_page, url);
}

static int set_up(void **state) {
    hub = (MockHub){0};
    on_hubs_page = false;
    opened_page[0] = '\0';
    start_server();
    return home_set_up(state);
}

#define HUB_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, den_tear_down)

static void click(const char *widget) {
    choose(DEVICE_MOUSE, widget);
}

static void open_list(uint32_t extra_servers) {
    hub.extra_servers = extra_servers;
    mock_hub_remember();
    rig_start("");
    click("Join a game");
    if (!on_hubs_page) {
        click("Community");
    }
    rig_until(rig_is_on("Servers") && rig_widget("Member"));
}

static void search_for(const char *words) {
    click("Search");
    tap_key_with(KMOD_CTRL, SDL_SCANCODE_A);
    type_text(words);
    rig_frames(1);
}

/* The sketch holds the rows in order. */
static bool is_first_row(const char *name) {
    for (uint32_t i = 0; i < app->ui.sketch.count; i++) {
        const char *text = app->ui.sketch.marks[i].text;
        if (text && (strstr(text, "Burrow") || strstr(text, "The Den") || strstr(text, "Garten"))) {
            return strstr(text, name) != NULL;
        }
    }
    return false;
}

TEST(a_long_list_is_searched_and_sorted_and_only_what_is_in_sight_is_pinged) {
    open_list(1498);
    rig_until(rig_shows(" ms"));
    assert_true(rig_shows("1500 servers") && rig_shows("12 of 16") && is_first_row("The Den"));
    assert_in_range(hub.pings, 1, 24);
    assert_in_range(app->ui.widget_count, 8, 24);

    click("Sort");
    assert_true(rig_shows("by ping") && is_first_row("The Den"));
    click("Sort");
    assert_true(is_first_row("Burrow 0"));
    search_for("1497 GUEST surv");
    assert_true(is_first_row("Burrow 1497") && !rig_widget("Member"));
    search_for("\xC3\xA4rger");
    assert_true(is_first_row("rger im Garten"));
    search_for("nobody");
    assert_true(rig_shows("No server has those words"));
}

TEST(the_leaderboard_is_one_press_from_the_list) {
    open_list(0);
    search_for("guest");
    click("Leaderboard");
    rig_until(rig_shows("Best score") && rig_shows("Bo"));
}

TEST(keys_and_a_gamepad_walk_down_a_long_list_and_into_a_server) {
    open_list(1498);
    walk_to(DEVICE_KEYBOARD, "Sort");
    for (int i = 0; i < 40; i++) {
        tap_key(SDL_SCANCODE_DOWN);
    }
    assert_false(rig_shows("The Den"));
    pad_plug_in();
    for (int i = 0; i < 39; i++) {
        pad_tap(SDL_CONTROLLER_BUTTON_DPAD_UP);
    }
    pad_tap(SDL_CONTROLLER_BUTTON_A);
    pad_unplug();
    rig_until(rig_is_on("Server") && rig_widget("den"));
    click("Quick play");
    rig_until(rig_is_on("Match") && app->play.scene);
    assert_int_equal(hub.plays, 0);
}

TEST(on_a_hubs_page_a_guest_is_a_link_if_its_page_is_http) {
    on_hubs_page = true;
    open_list(3);
    search_for("Burrow 2 guest");
    click("Guest");
    assert_on("Message");
    assert_string_equal(opened_page, "");
    click("OK");
    search_for("Garten");
    click("Guest");
    assert_string_equal(opened_page, "http://192.0.2.9:7287/");
}

TEST(a_hubs_odd_answers_are_refused_or_bounded) {
    const char *const seats[] = {"",
                                 "[]",
                                 "{\"invite\": \"a\"}",
                                 "{\"ticket\": \"t\"}",
                                 "{\"invite\": \"a\", \"ticket\": \"\xFF\"}",
                                 "{\"invite\": \"a\", \"ticket\": \"t\", \"party\": \"0\"}"};
    for (size_t i = 0; i < COUNT_OF(seats); i++) {
        assert_false(granted_seat_read(seats[i], &(GrantedSeat){0}));
    }
    uint32_t count;
    assert_null(hub_servers_read("{}", &count));
    HubServer *servers = hub_servers_read(
        "[7, {\"invite\": \"a b\"}, {\"invite\": \"a\", \"players\": 1e99, \"max_players\": -4, "
        "\"mode\": \"tag\", \"member\": \"yes\", \"name\": \"a\\u0007\\tb\"}]",
        &count);
    assert_int_equal(count, 1);
    assert_true(servers->players == 9999 && servers->max_players == 0 && !servers->is_member);
    assert_int_equal(servers->mode, MODE_COUNT);
    assert_string_equal(servers->name, "a b");
    free(servers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HUB_TEST(a_long_list_is_searched_and_sorted_and_only_what_is_in_sight_is_pinged),
        HUB_TEST(the_leaderboard_is_one_press_from_the_list),
        HUB_TEST(keys_and_a_gamepad_walk_down_a_long_list_and_into_a_server),
        HUB_TEST(on_a_hubs_page_a_guest_is_a_link_if_its_page_is_http),
        cmocka_unit_test(a_hubs_odd_answers_are_refused_or_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
