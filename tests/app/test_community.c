/* Playing through a hub: adding its community, finding a seat, and being sent on. */
#include <stdlib.h>

#include "client/app/store/servers.h"
#include "client/link/enet_uplink.h"
#include "client/link/site_probe.h"
#include "tests/app/audit.h"
#include "tests/app/mock_hub.h"

#define FULL "Every server is full just now."

/* These tests pass many frames, and look at no pixel. */
WRAP(int, SDL_RenderGeometry,
     (SDL_Renderer * renderer, SDL_Texture *texture, const SDL_Vertex *vertices, int vertex_count,
      const int *indices, int index_count)) {
    (void)renderer, (void)texture, (void)vertices, (void)vertex_count, (void)indices,
        (void)index_count;
    return 0;
}

WRAP(void, SDL_RenderPresent, (SDL_Renderer * renderer)) {
    SDL_RenderFlush(renderer);
}

static int set_up(void **state) {
    hub = (MockHub){0};
    start_server();
    return home_set_up(state);
}

#define HUB_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, den_tear_down)

static void click(const char *widget) {
    choose(DEVICE_MOUSE, widget);
}

static void start_as_a_regular(void) {
    mock_hub_remember();
    rig_start("");
}

static bool is_playing(void) {
    return app->play.link && client_state(app->play.link->client) == CLIENT_PLAYING &&
           app->play.scene;
}

static void play_online(void) {
    start_as_a_regular();
    click("Play online");
    rig_until(is_playing() && rig_is_on("Match"));
}

static void join_the_den_directly(void) {
    rig_start("");
    match_screen_join(&app->screens, &(JoinPlan){.invite = invite});
    rig_until(is_playing());
}

/* What is at the den's address afterwards has another key, and knows nobody. */
static void replace_server(void) {
    server_shut_down(server, NULL);
    server_key++;
    rig_until(client_state(app->play.link->client) != CLIENT_PLAYING);
    restart_server();
}

static bool wish_names(const char *host, unsigned port) {
    char from[INVITE_TEXT_SIZE];
    snprintf(from, sizeof from, "\"from\":\"%s:%u\"", host, port);
    return strstr(hub.last_wish, from) != NULL;
}

TEST(play_online_leads_to_adding_a_community_and_is_then_one_press) {
    rig_start("");
    click("Play online");
    assert_on("Add a community");
    type_text("hub.example/snakes/play?name=Ada");
    click("Add");
    rig_until(rig_is_on("Servers") && rig_shows("Snake Club"));
    click("Back");
    assert_on("");
    rig_quit();

    rig_start("");
    click("Play online");
    rig_until(is_playing());
    assert_string_equal(hub.last_url, MOCK_HUB_URL "v1/play");
    assert_string_equal(hub.last_wish, "{}");
    assert_string_equal(last_ticket, "ticket-1");
    KnownServers known;
    servers_load(&app->notices, &known);
    assert_int_equal(known.count, 0);
}

TEST(a_partys_link_adds_its_community_and_keeps_its_code) {
    rig_start("");
    click("Play online");
    type_text("Https://Hub.example/snakes/play?party=abcdef");
    click("Add");
    rig_until(rig_is_on("Friends") && rig_shows("ABCDEF"));
    Communities known;
    communities_load(&app->notices, &known);
    assert_string_equal(known.items[0].url, MOCK_HUB_URL);
}

TEST(a_link_that_does_not_answer_is_not_added) {
    hub.is_down = true;
    rig_start("");
    click("Play online");
    type_text(MOCK_HUB_URL);
    click("Add");
    rig_until(rig_is_on("Message") && rig_shows("no answer from the mock"));
    Communities known;
    communities_load(&app->notices, &known);
    assert_int_equal(known.count, 0);
}

TEST(stored_communities_open_and_can_be_chosen_and_forgotten) {
    home_copy_sample("communities-v1.ini", "config/ratsnake/communities.ini");
    rig_start("");
    Communities known;
    communities_load(&app->notices, &known);
    assert_int_equal(known.count, 2);
    assert_string_equal(known.items[1].url, "http://192.0.2.7:7289/");
    communities_choose(&app->notices, &known.items[1]);
    click("Join a game");
    click("Forget");
    communities_load(&app->notices, &known);
    assert_int_equal(known.count, 1);
    assert_string_equal(known.items[0].name, "Snake Club");
    assert_int_equal(app->notices.count, 0);
}

TEST(a_hand_written_community_needs_no_scheme_and_a_bad_one_is_not_lost_in_silence) {
    static const char TEXT[] = "[community]\nurl = my hub\n[community]\nurl = hub.example/snakes\n";
    store_write(&(Notices){0}, (StoredFile){FOLDER_CONFIG, "communities.ini"}, TEXT, strlen(TEXT));
    rig_start("");
    assert_int_equal(app->notices.count, 1);
    assert_non_null(strstr(app->notices.items[0].text, "my hub"));
    assert_true(storage_has((StoredFile){FOLDER_CONFIG, "communities.ini.damaged-1"}));
    click("Play online");
    rig_until(is_playing());
    assert_string_equal(hub.last_url, MOCK_HUB_URL "v1/play");
}

TEST(a_full_house_is_a_wait_that_honours_retry_after) {
    hub = (MockHub){.refusal = 503, .sentence = FULL, .retry_after_seconds = 8};
    start_as_a_regular();
    click("Play online");
    rig_until(rig_shows(FULL));
    Microseconds first = hub.played_at;
    rig_pass(60);
    assert_on("Connecting");
    assert_in_range(hub.plays, 6, 8);
    assert_true(hub.played_at - first >= (hub.plays - 1) * SECONDS(8));
    hub.refusal = 0;
    rig_pass(10);
    rig_until(is_playing());
}

TEST(a_game_that_nobody_watches_gives_up_waiting) {
    hub = (MockHub){.refusal = 503, .sentence = FULL, .retry_after_seconds = 2};
    rig_start(MOCK_HUB_URL " --autopilot");
    rig_pass(25);
    assert_false(app->quitting);
    rig_pass(10);
    assert_true(app->quitting);
    assert_int_equal(app->exit_status, EXIT_FAILED);
}

TEST(the_wait_outlasts_a_restart_of_the_hub_but_not_its_end) {
    hub = (MockHub){.refusal = 503, .sentence = FULL};
    start_as_a_regular();
    click("Play online");
    rig_until(rig_shows(FULL));
    hub.is_down = true;
    rig_pass(20);
    assert_on("Connecting");
    rig_pass(15);
    assert_true(rig_is_on("Message") && rig_shows("no answer from the mock"));
}

TEST(a_site_that_answers_something_else_is_explained) {
    hub.description = "<html>";
    rig_start("");
    click("Play online");
    type_text(MOCK_HUB_URL);
    click("Add");
    rig_until(rig_is_on("Message"));
    assert_true(rig_shows("its answer is something else"));
    const FetchReply redirect = {.body = "", .status = 308};
    assert_non_null(strstr(site_explain_reply(&redirect, "http://a/", "seat").text, "Try"));
    assert_null(strstr(site_explain_reply(&redirect, "https://a/", "seat").text, "Try"));
}

TEST(the_wait_can_be_cancelled) {
    hub = (MockHub){.refusal = 503, .sentence = FULL};
    start_as_a_regular();
    click("Play online");
    rig_pass(1);
    click("Cancel");
    assert_on("");
    uint32_t plays = hub.plays;
    rig_pass(5);
    assert_int_equal(hub.plays, plays);
}

TEST(a_wrong_code_shows_the_hubs_sentence) {
    hub = (MockHub){.refusal = 404, .sentence = "No party\\nhas that code."};
    rig_start(MOCK_HUB_URL "play?party=abcdef");
    rig_until(rig_is_on("Message") && rig_shows("No party has that code."));
    assert_non_null(strstr(hub.last_wish, "\"party\":\"ABCDEF\""));
    assert_int_equal(hub.plays, 1);
}

TEST(a_server_that_is_sent_to_and_silent_is_reported_to_the_hub) {
    Listener *silent =
        listener_create((NetAddress){listener_address(listener).ip, 0},
                        (ListenerLimits){.slots = 1}, (ListenerHooks){0}, &(Error){0});
    char address[ADDRESS_TEXT_SIZE];
    hub.next_invite = net_address_format(listener_address(silent), address);
    play_online();
    assert_int_equal(hub.plays, 2);
    assert_true(wish_names("127.0.0.1", listener_address(silent).port));
    listener_destroy(silent);
}

TEST(servers_that_all_refuse_are_not_tried_for_ever) {
    hub_url = MOCK_HUB_URL;
    server_drain(server, rig_now);
    start_as_a_regular();
    click("Play online");
    rig_until(rig_is_on("Message"));
    assert_true(rig_shows("closing"));
    assert_int_equal(hub.plays, 4);
}

TEST(a_farewell_with_a_hub_leads_to_a_new_round_under_a_new_key) {
    hub_url = MOCK_HUB_URL;
    join_the_den_directly();
    replace_server();
    rig_until(is_playing() || !app->play.link);
    assert_on("Match");
    assert_true(wish_names(invite.host, invite.port));
    assert_string_equal(last_ticket, "ticket-1");
    assert_int_equal(client_counters(app->play.link->client).joins, 2);
    assert_int_equal(app->notices.count, 0);
}

TEST(the_key_that_the_hub_names_is_pinned) {
    char wrong[INVITE_TEXT_SIZE];
    snprintf(wrong, sizeof wrong, "127.0.0.1:%u/%032d", invite.port, 0);
    hub.next_invite = wrong;
    start_as_a_regular();
    click("Play online");
    rig_until(rig_is_on("Message") && rig_shows("not the one in the invite"));
}

TEST(a_farewell_is_followed_only_to_http_or_https) {
    hub_url = "file:///snakes/";
    join_the_den_directly();
    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    rig_pass(10);
    assert_int_equal(hub.plays, 0);
}

static Listener *impostor;

static void refuse_and_name_a_hub(void *context, uint32_t peer, Channel channel,
                                  const uint8_t *packet, size_t size, Microseconds now) {
    (void)context, (void)packet, (void)size, (void)now;
    Rs__Farewell farewell = RS__FAREWELL__INIT;
    farewell.reason = RS__FAREWELL__REASON__SERVER_FULL;
    farewell.hub = MOCK_HUB_URL;
    Rs__ServerHello hello = RS__SERVER_HELLO__INIT;
    hello.refusal = &farewell;
    uint8_t bytes[PACKET_MAX];
    listener_send(impostor, peer, channel, bytes, control_pack(&hello.base, bytes, sizeof bytes));
}

static void ignore_arrival(void *context, uint32_t peer, NetAddress address, Microseconds now) {
    (void)context, (void)peer, (void)address, (void)now;
}

static void ignore_loss(void *context, uint32_t peer, Microseconds now) {
    (void)context, (void)peer, (void)now;
}

TEST(a_server_that_has_not_proved_its_key_sends_nobody_elsewhere) {
    impostor = listener_create(
        (NetAddress){listener_address(listener).ip, 0}, (ListenerLimits){.slots = 1},
        (ListenerHooks){NULL, ignore_arrival, refuse_and_name_a_hub, ignore_loss, NULL},
        &(Error){0});
    char command[128];
    snprintf(command, sizeof command, "127.0.0.1:%u/%032d --password secret",
             listener_address(impostor).port, 0);
    rig_start(command);
    rig_until((listener_service(impostor), listener_flush(impostor),
               rig_is_on("Message") || is_playing()));
    assert_int_equal(hub.plays, 0);
    assert_true(rig_shows("The server is full."));
    listener_destroy(impostor);
}

TEST(with_the_hub_down_it_waits_for_a_restart_or_for_the_hub) {
    hub_url = MOCK_HUB_URL;
    play_online();
    hub.is_down = true;
    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    restart_server();
    rig_until(is_playing() && rig_is_on("Match"));

    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    rig_before_frame = NULL;
    server_key++;
    restart_server();
    hub.is_down = false;
    rig_until(!rig_is_on("Waiting"));
    rig_before_frame = run_server;
    rig_until(is_playing());
}

TEST(a_seat_on_a_server_that_has_crashed_is_replaced_through_the_hub) {
    play_online();
    rig_before_frame = NULL;
    server_key++;
    restart_server();
    rig_until((rig_pass(0.25F), hub.plays == 2));
    rig_before_frame = run_server;
    rig_until(is_playing());
}

TEST(people_in_a_named_room_wait_for_their_own_server) {
    hub_url = MOCK_HUB_URL;
    rig_start(MOCK_HUB_URL " --room den --password secret");
    rig_until(is_playing());
    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    assert_int_equal(hub.plays, 1);
}

static const SceneLobby *lobby(void) {
    return is_playing() ? client_lobby(app->play.link->client) : NULL;
}

static void open_party_with_friend(void) {
    hub_url = MOCK_HUB_URL;
    start_as_a_regular();
    click("Play with friends");
    click("Start a party");
    rig_until(lobby());
    assert_string_equal(lobby()->code, "HUBHUB");
    bring_friend_to_party("HUBHUB");
    client_plan_series(app->play.link->client, &(SeriesPlan){MODE_WAVES, .rounds = 7});
    rig_until(lobby()->plan.rounds == 7 && client_lobby(friend->client)->plan.rounds == 7);
}

TEST(a_party_moves_with_its_plan_and_a_slow_leader_leads_again) {
    open_party_with_friend();
    Uplink *follower = friend;
    server_shut_down(server, NULL);
    server_key++;
    hub.holds_answers = true;
    rig_until(hub.plays == 2 && client_state(follower->client) == CLIENT_SEEKING);
    restart_server();

    /* The leader's answer is held, while the follower gets there and is turned away. */
    hub.holds_answers = false;
    rig_until(hub.plays == 4 || client_state(follower->client) == CLIENT_PLAYING);
    mock_hub_let_go();
    rig_until(lobby() && lobby()->entrant_count == 2 &&
              client_state(follower->client) == CLIENT_PLAYING);
    assert_int_equal(lobby()->leader, lobby()->own);
    assert_string_equal(lobby()->code, "HUBHUB");
    assert_int_equal(lobby()->plan.rounds, 7);
    rig_until(rig_is_on("Lobby"));
}

TEST(a_party_whose_leader_never_comes_opens_without_them) {
    open_party_with_friend();
    replace_server();
    match_screen_leave(&app->screens, false);
    rig_until(client_counters(friend->client).joins == 2 && client_lobby(friend->client));
    assert_int_equal(client_lobby(friend->client)->plan.rounds, 7);
}

TEST(a_community_that_is_down_is_not_taken_for_a_server) {
    char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%u/", invite.port);
    Community community = {0};
    text_copy(community.url, sizeof community.url, url);
    communities_choose(&(Notices){0}, &community);
    hub.is_down = true;
    rig_start("");
    click("Play with friends");
    click("Start a party");
    rig_until(rig_is_on("Message") || is_playing());
    assert_true(rig_shows("no answer from the mock"));
}

TEST(a_link_that_asks_for_a_new_party_opens_none_under_a_mistyped_code) {
    hub = (MockHub){.refusal = 404, .sentence = "No party has that code."};
    rig_start("");
    click("Join a game");
    type_text(MOCK_HUB_URL "play?party=new");
    click("Connect");
    click("Code");
    type_text("abcdef");
    click("Join");
    rig_until(rig_is_on("Message"));
    assert_non_null(strstr(hub.last_wish, "\"opens_party\":false"));
}

TEST(a_party_that_is_moved_to_a_locked_server_keeps_its_code_and_plan) {
    open_party_with_friend();
    text_copy(settings.password, sizeof settings.password, "open");
    replace_server();
    rig_until(rig_is_on("Friends"));
    assert_true(rig_shows("HUBHUB"));
    type_text("open");
    click("Join");
    rig_until(lobby());
    assert_string_equal(lobby()->code, "HUBHUB");
    assert_int_equal(lobby()->plan.rounds, 7);
}

TEST(a_locked_server_that_the_hub_picks_asks_for_its_password) {
    text_copy(settings.password, sizeof settings.password, "open");
    server_reconfigure(server, &settings);
    start_as_a_regular();
    click("Play online");
    rig_until(rig_is_on("Server") && rig_shows("This server needs one"));
    type_text("open");
    click("Quick play");
    rig_until(is_playing());
}

TEST(a_pages_link_leads_to_the_port_and_key_that_it_names) {
    char description[128], fingerprint[FINGERPRINT_TEXT_SIZE];
    KeyPair key = key_pair_from_secret((uint8_t[KEY_SIZE]){1, 2, 3});
    snprintf(description, sizeof description, "{\"port\": %u, \"fingerprint\": \"%s\"}",
             invite.port, key_fingerprint(&key.public_key, fingerprint));
    hub.description = description;
    rig_start("https://127.0.0.1:8443/snakes/play?name=Bo");
    rig_until(is_playing());
    assert_string_equal(hub.last_url, "https://127.0.0.1:8443/snakes/connect");
    assert_string_equal(app->play.link->finder.server.fingerprint, fingerprint);
}

TEST(a_links_room_and_spectate_count_when_given_and_when_pasted) {
    char link[96], command[128];
    snprintf(link, sizeof link, "127.0.0.1:%u/play?room=d%%65n&spectate=1", invite.port);
    snprintf(command, sizeof command, "http://%s --password secret", link);
    hub.is_down = true;
    rig_start(command);
    rig_until(is_playing());
    ClientDestination to = client_destination(app->play.link->client);
    assert_true(to.spectate && strcmp(to.room, "den") == 0);
    rig_quit();

    rig_start("");
    click("Join a game");
    type_text(link);
    click("Connect");
    rig_until(rig_is_on("Server"));
    click("Password");
    type_text("secret");
    click("Follow the link");
    rig_until(is_playing());
    to = client_destination(app->play.link->client);
    assert_true(to.spectate && strcmp(to.room, "den") == 0);
}

TEST(a_pages_link_still_works_if_only_udp_gets_through) {
    char link[64];
    snprintf(link, sizeof link, "http://127.0.0.1:%u/", invite.port);
    hub.is_down = true;
    rig_start(link);
    rig_until(is_playing());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HUB_TEST(play_online_leads_to_adding_a_community_and_is_then_one_press),
        HUB_TEST(a_partys_link_adds_its_community_and_keeps_its_code),
        HUB_TEST(a_link_that_does_not_answer_is_not_added),
        HUB_TEST(stored_communities_open_and_can_be_chosen_and_forgotten),
        HUB_TEST(a_hand_written_community_needs_no_scheme_and_a_bad_one_is_not_lost_in_silence),
        HUB_TEST(a_full_house_is_a_wait_that_honours_retry_after),
        HUB_TEST(a_game_that_nobody_watches_gives_up_waiting),
        HUB_TEST(the_wait_outlasts_a_restart_of_the_hub_but_not_its_end),
        HUB_TEST(a_site_that_answers_something_else_is_explained),
        HUB_TEST(the_wait_can_be_cancelled),
        HUB_TEST(a_wrong_code_shows_the_hubs_sentence),
        HUB_TEST(a_server_that_is_sent_to_and_silent_is_reported_to_the_hub),
        HUB_TEST(servers_that_all_refuse_are_not_tried_for_ever),
        HUB_TEST(a_farewell_with_a_hub_leads_to_a_new_round_under_a_new_key),
        HUB_TEST(the_key_that_the_hub_names_is_pinned),
        HUB_TEST(a_farewell_is_followed_only_to_http_or_https),
        HUB_TEST(a_server_that_has_not_proved_its_key_sends_nobody_elsewhere),
        HUB_TEST(with_the_hub_down_it_waits_for_a_restart_or_for_the_hub),
        HUB_TEST(a_seat_on_a_server_that_has_crashed_is_replaced_through_the_hub),
        HUB_TEST(people_in_a_named_room_wait_for_their_own_server),
        HUB_TEST(a_party_moves_with_its_plan_and_a_slow_leader_leads_again),
        HUB_TEST(a_party_whose_leader_never_comes_opens_without_them),
        HUB_TEST(a_community_that_is_down_is_not_taken_for_a_server),
        HUB_TEST(a_link_that_asks_for_a_new_party_opens_none_under_a_mistyped_code),
        HUB_TEST(a_party_that_is_moved_to_a_locked_server_keeps_its_code_and_plan),
        HUB_TEST(a_locked_server_that_the_hub_picks_asks_for_its_password),
        HUB_TEST(a_pages_link_leads_to_the_port_and_key_that_it_names),
        HUB_TEST(a_links_room_and_spectate_count_when_given_and_when_pasted),
        HUB_TEST(a_pages_link_still_works_if_only_udp_gets_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
