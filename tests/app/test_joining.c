/* The online screens, against a server core on a loopback port. */
#include <string.h>

#include "base/text.h"
#include "client/app/play/rooms_fetch.h"
#include "client/app/store/servers.h"
#include "client/link/enet_uplink.h"
#include "client/link/query.h"
#include "tests/app/den.h"
#include "tests/app/hands.h"

static uint32_t lan_searches;
static SDL_atomic_t name_server_answers, lookups_running;

bool __real_invite_resolve(const Invite *wanted, NetAddress *address, Error *error);
bool __wrap_invite_resolve(const Invite *wanted, NetAddress *address, Error *error);
void __wrap_query_search_lan(Query *query, uint16_t port);

bool __wrap_invite_resolve(const Invite *wanted, NetAddress *address, Error *error) {
    if (strcmp(wanted->host, "127.0.0.1") == 0) {
        return __real_invite_resolve(wanted, address, error);
    }
    SDL_AtomicIncRef(&lookups_running);
    while (!SDL_AtomicGet(&name_server_answers)) {
        SDL_Delay(1);
    }
    SDL_AtomicAdd(&lookups_running, -1);
    return error_set(error, "cannot find %s", wanted->host);
}

void __wrap_query_search_lan(Query *query, uint16_t port) {
    assert_int_equal(port, DEFAULT_PORT);
    lan_searches++;
    query_ask(query, listener_address(listener));
}

static int set_up(void **state) {
    start_server();
    lan_searches = 0;
    SDL_AtomicSet(&name_server_answers, 0);
    return home_set_up(state);
}

static int tear_down(void **state) {
    SDL_AtomicSet(&name_server_answers, 1);
    return den_tear_down(state);
}

static const char *address(void) {
    static char text[INVITE_TEXT_SIZE];
    return invite_format(&invite, text);
}

static void connect_to(const char *text) {
    rig_start("");
    choose(DEVICE_KEYBOARD, "Join a game");
    type_text(text);
    tap_key(SDL_SCANCODE_RETURN);
}

static void await_match(void) {
    rig_until(app->play.link && app->play.scene && app->play.scene->own);
}

static void expect_message(const char *words, const char *screen_after) {
    rig_until(strcmp(rig_screen(), "Message") == 0);
    assert_non_null(app->play.scene); /* not even its first frame has an empty field behind it */
    rig_until(rig_is_on("Message"));
    const char *text = ((const MessageScreen *)app->stack.top->state)->text;
    if (!strstr(text, words)) {
        fail_msg("\"%s\" does not say \"%s\"", text, words);
    }
    choose(DEVICE_KEYBOARD, "OK");
    assert_on(screen_after);
    assert_null(app->play.link);
}

static const FeedLine *chat_line(const Scene *scene, const char *text) {
    for (uint32_t i = 0; scene && i < scene->feed_count; i++) {
        if (scene->feed[i].type == FEED_CHAT && strcmp(scene->feed[i].text, text) == 0) {
            return &scene->feed[i];
        }
    }
    return NULL;
}

static void chat_and_mute(Device device) {
    open_match_menu(device);
    choose(device, "Chat");
    type_text("wasd, I say");
    choose(device, "Send");
    rig_until(chat_line(client_scene(friend->client), "wasd, I say"));

    client_say(friend->client, "hiss");
    rig_until(chat_line(app->play.scene, "hiss"));
    const PlayerInfo bo = chat_line(app->play.scene, "hiss")->player;
    const HudOptions *hud = &app->hud_options;
    assert_false(hud->is_muted(hud->context, &bo));
    open_match_menu(device);
    choose(device, "Players");
    choose(device, "Bo");
    choose(device, "Back");
    choose(device, "Resume");
    assert_true(hud->is_muted(hud->context, &bo));
    assert_false(hud->is_muted(hud->context, &chat_line(app->play.scene, "wasd, I say")->player));
}

static void spectate_and_return(Device device) {
    open_match_menu(device);
    choose(device, "Spectate");
    rig_until(app->play.scene->spectating && app->play.scene->watched && !app->play.scene->own);
    PlayerId first = app->play.scene->watched->id;
    if (device_points(device)) {
        choose(device, "Next snake");
    } else {
        device == DEVICE_GAMEPAD ? pad_tap(SDL_CONTROLLER_BUTTON_DPAD_RIGHT)
                                 : tap_key(SDL_SCANCODE_RIGHT);
    }
    rig_frames(20);
    assert_int_not_equal(app->play.scene->watched->id, first);
    choose(device, "Join in");
    await_match();
}

static void the_online_screens_work(void **state) {
    Device device = start_with_device(state);
    bring_friend("", "");
    SDL_SetClipboardText(address());
    choose(device, "Join a game");
    choose(device, "Paste");
    choose(device, "Connect");
    rig_until(rig_widget("quick") && leaderboards_asked == EDITION_NEWEST * MODE_COUNT);
    choose(device, "Rooms");
    rig_until(rig_widget("Row"));
    choose(device, "Quick play");
    await_match();
    chat_and_mute(device);
    spectate_and_return(device);

    open_match_menu(device);
    choose(device, "Leave the match");
    rig_until(server_counters(server).players == 1);
    choose(device, "Back");
    choose(device, "Favourite");
    KnownServers known;
    servers_load(&app->notices, &known);
    assert_true(known.count == 1 && known.items[0].favourite);
    assert_string_equal(known.items[0].name, "The Den");
    choose(device, "Server");
    assert_on("Server");
}

TEST(the_leaderboard_of_waves_has_the_best_wave) {
    rig_start("");
    static RoomsFetch fetch;
    rooms_fetch_start(&fetch, &invite, (ClientDef){.identity = app->profile.identity},
                      &app->play.closing);
    rig_until((rooms_fetch_update(&fetch, RIG_FRAME), !fetch.link));
    assert_int_equal(fetch.boards[MODE_WAVES].records[0].best_wave, 7);
    assert_int_equal(fetch.boards[MODE_HUNT].records[0].best_wave, 0);
    assert_int_equal(fetch.boards[MODE_HUNT].records[0].best_score, 450 * EDITION_NEWEST);
    const FetchedBoard *older = &fetch.boards[MODE_COUNT + MODE_WAVES];
    assert_true(older->edition == EDITION_FIRST && older->records[0].best_score == 450);
    assert_true(fetch.room_count == 1 && fetch.rooms[0].has_password);
}

TEST(nothing_is_broadcast_before_search_lan_is_pressed) {
    rig_start("");
    choose(DEVICE_MOUSE, "Join a game");
    rig_pass(5);
    assert_int_equal(lan_searches, 0);
    assert_null(rig_widget("Server"));
    choose(DEVICE_MOUSE, "Search LAN");
    rig_until(rig_widget("Server"));
    rig_pass(5);
    assert_int_equal(lan_searches, 1);
}

TEST(a_bad_address_says_so_and_leads_back) {
    connect_to("127.0.0.1:port");
    expect_message("is not an address", "Join");
}

TEST(an_unknown_host_says_so_and_leads_back) {
    SDL_AtomicSet(&name_server_answers, 1);
    connect_to("nowhere.invalid");
    expect_message("find nowhere.invalid", "Join");
}

TEST(a_slow_name_server_never_freezes_the_window) {
    rig_start("slow.invalid");
    rig_until(SDL_AtomicGet(&lookups_running) == 1);
    rig_pass(2);
    choose(DEVICE_MOUSE, "Cancel");
    assert_on("");
    assert_int_equal(SDL_AtomicGet(&lookups_running), 1);
    SDL_AtomicSet(&name_server_answers, 1);
    rig_until(SDL_AtomicGet(&lookups_running) == 0);
}

TEST(a_wrong_password_says_so_and_the_right_one_can_be_typed) {
    connect_to(address());
    rig_until(rig_widget("den"));
    choose(DEVICE_MOUSE, "den");
    expect_message("password", "Server");
    choose(DEVICE_MOUSE, "Password");
    type_text("secret");
    choose(DEVICE_MOUSE, "den");
    await_match();
}

TEST(a_full_room_says_so_and_leads_back) {
    rig_start("");
    bring_friend("den", "secret");
    match_screen_join(&app->screens, &(JoinPlan){invite, "den", .password = "secret"});
    expect_message("full", "");
}

TEST(a_kick_says_why_and_leads_back_from_any_screen) {
    rig_start(address());
    await_match();
    open_match_menu(DEVICE_KEYBOARD);
    choose(DEVICE_KEYBOARD, "Settings");
    assert_true(server_kick(server, app->play.scene->own->player->id, "Too slithery"));
    expect_message("Too slithery", "");
    assert_false(app->quitting);
}

TEST(an_invite_for_another_key_is_refused) {
    memset(invite.fingerprint, 'a', FINGERPRINT_TEXT_SIZE - 1);
    connect_to(address());
    expect_message("invite", "Join");
}

TEST(leaving_does_not_wait_for_the_server_and_the_goodbye_still_arrives) {
    rig_start(address());
    await_match();
    rig_before_frame = NULL;
    match_screen_leave(&app->screens, false);
    rig_frames(1);
    assert_on("");
    assert_non_null(app->play.closing.first);
    assert_int_equal(server_counters(server).players, 1);

    rig_before_frame = run_server;
    rig_until(!app->play.closing.first);
    assert_int_equal(server_counters(server).players, 0);
}

TEST(drawing_a_lobby_twice_changes_nothing) {
    connect_to(address());
    for (uint32_t tries = 0; !rig_widget("den"); tries++) {
        rig_expect_drawing_to_change_nothing();
        rig_wait_frame(tries, "the rooms");
    }
}

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

TEST(links_are_tidied_and_odd_ones_refused) {
    static const struct {
        const char *text, *url, *party;
        uint16_t port;
    } GOOD[] = {
        {" http://a.example:8000 \n", "http://a.example:8000/", "", 8000},
        {"https://a.example:8443/b/play?name=x&party=abc-def#top", "https://a.example:8443/b/",
         "ABCDEF", DEFAULT_PORT},
        {"http://a.example/display?party=", "http://a.example/display/", "", DEFAULT_PORT},
        {"a.example:9?party=abcdef", "", "ABCDEF", 9},
        {"HTTP://A.example/B?party=abc+def", "http://a.example/B/", "ABCDEF", DEFAULT_PORT},
        {"a.example:9/play?party=abcdef", "http://a.example:9/", "ABCDEF", 9},
        {"a.example/b/", "https://a.example/b/", "", DEFAULT_PORT},
    };
    GivenAddress address;
    Error error;
    for (size_t i = 0; i < COUNT_OF(GOOD); i++) {
        assert_true(address_parse(GOOD[i].text, &address, &error));
        assert_string_equal(address.site.url, GOOD[i].url);
        assert_string_equal(address.party, GOOD[i].party);
        assert_int_equal(address.invite.port, GOOD[i].port);
    }
    assert_true(address_parse("http://a.example/play?party=new", &address, &error) &&
                address.opens_party);
    const char *const bad[] = {"ftp://a.example/",
                               "http://me@a.example/",
                               "http:///play",
                               "http://a.example/b c",
                               "http://a.example/b\r\nHost:c",
                               "a.example/0011x",
                               "http://a.example/play?room=den&party=abcdef",
                               "http://a.example/play?room=a%00b"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(address_parse(bad[i], &address, &error));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EACH_DEVICE(the_online_screens_work, set_up, tear_down),
        SERVER_TEST(the_leaderboard_of_waves_has_the_best_wave),
        SERVER_TEST(nothing_is_broadcast_before_search_lan_is_pressed),
        SERVER_TEST(a_bad_address_says_so_and_leads_back),
        SERVER_TEST(an_unknown_host_says_so_and_leads_back),
        SERVER_TEST(a_slow_name_server_never_freezes_the_window),
        SERVER_TEST(a_wrong_password_says_so_and_the_right_one_can_be_typed),
        SERVER_TEST(a_full_room_says_so_and_leads_back),
        SERVER_TEST(a_kick_says_why_and_leads_back_from_any_screen),
        SERVER_TEST(an_invite_for_another_key_is_refused),
        SERVER_TEST(leaving_does_not_wait_for_the_server_and_the_goodbye_still_arrives),
        SERVER_TEST(drawing_a_lobby_twice_changes_nothing),
        cmocka_unit_test(links_are_tidied_and_odd_ones_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
