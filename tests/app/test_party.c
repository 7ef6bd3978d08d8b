/* Parties, votes, emotes, moderating and a server's restart, as the player meets them. */
#include <string.h>

#include "base/text.h"
#include "client/app/store/servers.h"
#include "client/app/ui/phrase.h"
#include "client/link/enet_uplink.h"
#include "tests/app/den.h"
#include "tests/app/hands.h"

static Device device;

static int set_up(void **state) {
    device = *state ? *(Device *)*state : DEVICE_KEYBOARD;
    start_server();
    settings.rules.round_seconds = 2;
    settings.results_seconds = 1;
    server_reconfigure(server, &settings);
    return home_set_up(state);
}

#define PARTY_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, den_tear_down)

static const SceneLobby *lobby(void) {
    return client_lobby(app->play.link->client);
}

static void join(JoinPlan plan, const char *screen) {
    plan.invite = invite;
    match_screen_join(&app->screens, &plan);
    rig_until(rig_is_on(screen) && app->play.scene);
}

static bool feed_has(FeedType type, const char *words) {
    const Scene *scene = app->play.scene;
    for (uint32_t i = 0; i < scene->feed_count; i++) {
        if (scene->feed[i].type == type && strstr(scene->feed[i].text, words)) {
            return true;
        }
    }
    return false;
}

static void a_series_is_planned_played_and_played_again(void **state) {
    start_with_device(state);
    servers_remember(&app->notices, &invite, "");
    choose(device, "Play with friends");
    choose(device, "Start a party");
    rig_until(rig_is_on("Lobby"));
    bring_friend_to_party(lobby()->code);
    rig_until(lobby()->entrant_count == 2);
    client_plan_series(app->play.link->client, &(SeriesPlan){.rounds = 1});
    rig_until(lobby()->plan.rounds == 1);
    choose(device, "Difficulty");
    rig_until(client_lobby(friend->client)->plan.difficulty != 0);

    choose(device, "Warm up");
    rig_until(rig_is_on("Match") && app->play.scene->own);
    device_points(device)      ? choose(device, "Back to the lobby")
    : device == DEVICE_GAMEPAD ? pad_tap(SDL_CONTROLLER_BUTTON_B)
                               : tap_key(SDL_SCANCODE_ESCAPE);
    choose(device, "Ready");
    rig_until(rig_shows("1 of 2 ready"));
    client_set_ready(friend->client, true);
    rig_until(rig_is_on("Match") && rig_shows("3"));
    rig_until(rig_is_on("Podium"));
    choose(device, "Rematch");
    rig_until(rig_shows("1 of 2 ready"));
    choose(device, "Start now");
    rig_until(lobby()->series_under_way);
    assert_on("Match");
}

TEST(a_code_is_typed_as_it_is_read_out_and_a_wrong_one_says_so) {
    rig_start("");
    servers_remember(&app->notices, &invite, "");
    bring_friend_to_party(NULL);
    const char *code = client_lobby(friend->client)->code;
    choose(device, "Play with friends");
    const char *const typed[][2] = {{"l0l", "not a party's code"}, {"zzz zzz", "No party has"}};
    for (int i = 0; i < 2; i++) {
        walk_to(device, "Code");
        tap_key_with(KMOD_CTRL, SDL_SCANCODE_A);
        type_text(typed[i][0]);
        tap_key(SDL_SCANCODE_RETURN);
        rig_until(rig_shows(typed[i][1]));
        choose(device, "OK");
    }
    tap_key_with(KMOD_CTRL, SDL_SCANCODE_A);
    type_text(phrase("%.3s %s", code, code + 3).text);
    tap_key(SDL_SCANCODE_RETURN);
    rig_until(rig_is_on("Lobby"));
    assert_null(rig_widget("Rounds"));
    client_leave(friend->client);
    rig_until(rig_widget("Rounds"));
}

static void choose_name(const char *name) {
    choose(DEVICE_MOUSE, "Choose your name");
    type_text(name);
    choose(device, "Done");
    rig_until(rig_is_on("Lobby") && rig_shows(name));
    assert_string_equal(app->profile.settings.name, name);
    assert_null(rig_widget("Choose your name"));
}

TEST(a_friend_who_came_by_a_link_chooses_a_name_in_the_lobby) {
    rig_start("");
    bring_friend_to_party(NULL);
    JoinPlan plan = {0};
    text_copy(plan.party, sizeof plan.party, client_lobby(friend->client)->code);
    join(plan, "Lobby");
    choose_name("Ada");
    const SceneLobby *seen;
    rig_until((seen = client_lobby(friend->client))->entrant_count == 2 &&
              strcmp(seen->entrants[1].player.name, "Ada") == 0);
    assert_int_equal(seen->leader, seen->own);
}

TEST(a_leader_who_chooses_a_name_keeps_the_party_its_plan_and_the_lead) {
    rig_start("");
    join((JoinPlan){.opens_party = true, .series.rounds = 7}, "Lobby");
    Phrase code = phrase("%s", lobby()->code);
    choose_name("Ada");
    rig_until(lobby()->entrant_count == 1 && lobby()->leader == lobby()->own);
    assert_string_equal(lobby()->code, code.text);
    assert_int_equal(lobby()->plan.rounds, 7);
}

TEST(the_leader_removes_somebody_and_ends_a_series) {
    rig_start("");
    join((JoinPlan){.opens_party = true}, "Lobby");
    bring_friend_to_party(lobby()->code);
    rig_until(rig_widget("Remove"));
    assert_null(rig_widget("Choose your name"));
    choose(DEVICE_MOUSE, "Remove");
    choose(device, "Remove");
    rig_until(client_state(friend->client) == CLIENT_ENDED && rig_widget("Start alone"));
    choose(device, "Start alone");
    rig_until(lobby()->series_under_way);
    open_match_menu(device);
    choose(device, "End the series");
    choose(device, "End it");
    rig_until(rig_is_on("Podium"));
    assert_int_equal(lobby()->rounds_played, 1);
}

static void the_results_take_a_vote_and_an_emote_is_one_press(void **state) {
    settings.terms.rotation = (Rotation){{MODE_HUNT, MODE_SURVIVAL, MODE_WAVES}, 3};
    settings.results_seconds = 3;
    server_reconfigure(server, &settings);
    start_with_device(state);
    bring_friend("", "");
    join((JoinPlan){0}, "Match");
    if (device == DEVICE_TOUCH) {
        point_at(device, (Point){600, 400});
        rig_until(rig_widget("Nice!"));
        choose(device, "Nice!");
    } else {
        device == DEVICE_GAMEPAD ? pad_tap(SDL_CONTROLLER_BUTTON_LEFTSTICK)
                                 : tap_key(SDL_SCANCODE_2);
    }
    rig_until(feed_has(FEED_EMOTE, ""));
    assert_on("Match");

    rig_until(rig_widget("Waves"));
    choose(device, "Waves");
    rig_until(rig_shows("Waves: 1"));
    assert_on("Match");
    rig_until(app->play.scene->rules->mode == MODE_WAVES);
}

TEST(a_moderator_acts_from_the_list_of_players) {
    rig_start("");
    bring_friend("", "");
    join((JoinPlan){0}, "Match");
    open_match_menu(device);
    choose(device, "Players");
    rig_until(client_people(app->play.link->client));
    assert_true(rig_widget("Bo") && !rig_widget("Moderate"));
    choose(device, "Back");

    moderator = app->profile.identity.public_key;
    choose(device, "Players");
    rig_until(rig_widget("Moderate"));
    choose(device, "Moderate");
    choose(device, "Ban for a day");
    rig_until(feed_has(FEED_OPERATOR, "Bo is banned for 1 day"));
    rig_until(client_end(friend->client).reason == RS__FAREWELL__REASON__BANNED);
}

TEST(a_guest_bot_is_among_the_players_that_a_moderator_can_kick) {
    rig_start("");
    moderator = app->profile.identity.public_key;
    friend = enet_uplink_create(
        &(WebSite){0}, &invite,
        (ClientDef){.identity = key_pair_generate(), .name = "Robo", .is_bot = true});
    rig_until(client_state(friend->client) == CLIENT_PLAYING);
    join((JoinPlan){0}, "Match");
    open_match_menu(device);
    choose(device, "Players");
    rig_until(rig_widget("Robo") && rig_widget("Moderate"));
    choose(device, "Moderate");
    choose(device, "Kick");
    rig_until(client_end(friend->client).reason == RS__FAREWELL__REASON__KICKED);
}

static void bring(const char *name, const char *party) {
    uplink_destroy(friend);
    friend = enet_uplink_create(
        &(WebSite){0}, &invite,
        (ClientDef){.identity = key_pair_generate(), .name = name, .party = party});
    rig_until(client_state(friend->client) != CLIENT_CONNECTING);
}

/* A server numbers its players afresh at each start, so Cy gets the id that was Bo's. */
static void restart_with_cy_for_bo(const char *party) {
    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    uplink_destroy(friend);
    friend = NULL;
    restart_server();
    rig_until(!rig_is_on("Waiting"));
    bring("Cy", party);
}

TEST(after_a_restart_a_moderator_cannot_hit_whoever_has_an_old_id) {
    settings.rules.bots = 0;
    settings.rules.round_seconds = 600;
    server_reconfigure(server, &settings);
    rig_start("");
    moderator = app->profile.identity.public_key;
    join((JoinPlan){0}, "Match");
    bring("Bo", NULL);
    client_say(friend->client, "boo");
    rig_until(feed_has(FEED_CHAT, "boo"));
    open_match_menu(device);
    choose(device, "Players");
    rig_until(rig_widget("Moderate"));
    choose(device, "Moderate");
    restart_with_cy_for_bo(NULL);
    assert_on("Players");
    choose(device, "Back");
    choose(device, "Players");
    rig_until(rig_widget("Cy") && rig_widget("Moderate"));
    choose(device, "Moderate");
    assert_true(rig_shows("Cy") && !rig_shows("Bo"));
    choose(device, "Kick");
    rig_until(feed_has(FEED_OPERATOR, "Cy is kicked"));
}

TEST(after_a_restart_a_leader_cannot_remove_whoever_has_an_old_id) {
    rig_start("");
    join((JoinPlan){.opens_party = true}, "Lobby");
    Phrase code = phrase("%s", lobby()->code);
    bring("Bo", code.text);
    rig_until(rig_widget("Remove"));
    choose(DEVICE_MOUSE, "Remove");
    restart_with_cy_for_bo(code.text);
    rig_until(lobby() && lobby()->entrant_count == 2);
    assert_on("Lobby");
}

TEST(a_podium_does_not_outlast_the_points_that_it_shows) {
    rig_start("");
    join((JoinPlan){.opens_party = true}, "Lobby");
    client_plan_series(app->play.link->client, &(SeriesPlan){.rounds = 1});
    client_start_series(app->play.link->client);
    rig_until(rig_is_on("Podium"));
    restart_with_cy_for_bo(NULL);
    rig_until(!rig_is_on("Match"));
    assert_on("Lobby");
}

/* Opening a party again counts as a wrong code, so many at once use the allowance up. */
TEST(a_party_comes_back_although_codes_are_refused_for_a_while) {
    settings.max_per_address = 4;
    server_reconfigure(server, &settings);
    rig_start("");
    join((JoinPlan){.opens_party = true}, "Lobby");
    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    restart_server();
    for (int i = 0; i < 5; i++) {
        bring("Bo", "222222");
    }
    rig_until(server_counters(server).refusals_by_reason[RS__FAREWELL__REASON__TOO_MANY_GUESSES]);
    rig_pass(10);
    rig_until(!rig_is_on("Waiting"));
    rig_until(rig_is_on("Lobby"));
}

TEST(a_player_waits_for_a_restart_and_the_party_comes_back_with_its_plan) {
    rig_start("");
    join((JoinPlan){.opens_party = true}, "Lobby");
    client_plan_series(app->play.link->client, &(SeriesPlan){MODE_WAVES, .rounds = 7});
    rig_until(lobby()->plan.rounds == 7);
    char code[PARTY_CODE_SIZE];
    text_copy(code, sizeof code, lobby()->code);

    /* A drain may take longer than the wait, which begins anew with each refusal. */
    server_drain(server, rig_now);
    rig_until(rig_is_on("Waiting") && rig_shows("2:00"));
    rig_until(server_counters(server).refusals == 2 && rig_shows("2:00"));
    restart_server();
    rig_until(rig_is_on("Lobby") && lobby());
    assert_string_equal(lobby()->code, code);
    assert_true(lobby()->plan.rounds == 7 && lobby()->plan.mode == MODE_WAVES);

    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    rig_before_frame = NULL;
    rig_pass(110);
    assert_on("Waiting");
    rig_pass(12);
    assert_true(rig_is_on("Message") && rig_shows("has not come back"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EACH_DEVICE(a_series_is_planned_played_and_played_again, set_up, den_tear_down),
        EACH_DEVICE(the_results_take_a_vote_and_an_emote_is_one_press, set_up, den_tear_down),
        PARTY_TEST(a_code_is_typed_as_it_is_read_out_and_a_wrong_one_says_so),
        PARTY_TEST(a_friend_who_came_by_a_link_chooses_a_name_in_the_lobby),
        PARTY_TEST(a_leader_who_chooses_a_name_keeps_the_party_its_plan_and_the_lead),
        PARTY_TEST(the_leader_removes_somebody_and_ends_a_series),
        PARTY_TEST(a_moderator_acts_from_the_list_of_players),
        PARTY_TEST(a_guest_bot_is_among_the_players_that_a_moderator_can_kick),
        PARTY_TEST(after_a_restart_a_moderator_cannot_hit_whoever_has_an_old_id),
        PARTY_TEST(after_a_restart_a_leader_cannot_remove_whoever_has_an_old_id),
        PARTY_TEST(a_podium_does_not_outlast_the_points_that_it_shows),
        PARTY_TEST(a_party_comes_back_although_codes_are_refused_for_a_while),
        PARTY_TEST(a_player_waits_for_a_restart_and_the_party_comes_back_with_its_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
