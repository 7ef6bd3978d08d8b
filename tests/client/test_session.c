/* The client against the real server core. */
#include <string.h>

#include "base/text.h"
#include "client/core/point.h"
#include "tests/unit.h"
#include "tools/netsim/match.h"

static ServerSettings settings;
static Tally tally;

static void default_settings(void) {
    server_settings_default(&settings);
    settings.rules.seats = 4;
    settings.rules.bots = 0;
    settings.rules.hunger_seconds = FIXED(300);
}

static NetMatch *open_match(Conditions conditions, double drift_ppm) {
    tally = (Tally){0};
    return net_match_create(&(NetMatchDef){.seed = 1,
                                           .settings = &settings,
                                           .conditions = conditions,
                                           .drift_ppm = drift_ppm,
                                           .frames_per_second = 60,
                                           .tally = &tally});
}

static void close_match(NetMatch *match) {
    net_match_destroy(match);
    tally_free(&tally);
    assert_int_equal(tally.views_mismatched + tally.decode_errors, 0);
}

static Client *add_hunter(NetMatch *match, const char *name) {
    Client *client = net_match_add_client(match, (ClientDef){.name = name});
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    client_set_autopilot(client, &bot);
    return client;
}

static NetMatch *hunting_alone(Client **client) {
    default_settings();
    NetMatch *match = open_match((Conditions){.rtt_ms = 80}, 0);
    *client = add_hunter(match, "Ada");
    net_match_run(match, 15);
    assert_true(net_match_next_frame(match, 0)->score > 0);
    return match;
}

static void cut_for(NetMatch *match, double seconds) {
    net_match_conditions(match)->cut = true;
    net_match_run(match, seconds);
    net_match_conditions(match)->cut = false;
}

static void assert_same_seat(NetMatch *match, Client *client, ViewSelf before) {
    Error error;
    assert_true(net_match_heal(match, &error));
    ViewSelf after = client_newest_snapshot(client)->view.self;
    assert_true(after.player == before.player && after.score >= before.score);
    assert_int_equal(server_counters(net_match_server(match)).joins, 1);
    assert_int_equal(net_match_next_frame(match, 0)->link.quality, LINK_GOOD);
}

TEST(a_two_second_outage_costs_no_reconnect_and_no_life) {
    Client *client;
    NetMatch *match = hunting_alone(&client);
    ViewSelf before = client_newest_snapshot(client)->view.self;
    cut_for(match, 2);
    assert_int_equal(net_match_next_frame(match, 0)->link.quality, LINK_WEAK);
    assert_same_seat(match, client, before);
    assert_int_equal(client_newest_snapshot(client)->view.self.snake, before.snake);
    assert_int_equal(client_counters(client).reconnects, 0);
    close_match(match);
}

TEST(after_an_outage_of_up_to_thirty_seconds_the_seat_and_score_come_back) {
    const double outages[] = {3.5, 6, 17, 29.5};
    for (int i = 0; i < 4; i++) {
        Client *client;
        NetMatch *match = hunting_alone(&client);
        ViewSelf before = client_newest_snapshot(client)->view.self;
        cut_for(match, outages[i]);
        assert_int_equal(net_match_next_frame(match, 0)->link.quality, LINK_RECONNECTING);
        assert_same_seat(match, client, before);
        assert_int_equal(client_counters(client).reconnects, 1);
        close_match(match);
    }
}

TEST(after_a_change_of_port_the_same_snake_is_steered_again_within_seconds) {
    Client *client;
    NetMatch *match = hunting_alone(&client);
    ViewSelf before = client_newest_snapshot(client)->view.self;
    net_match_change_ports(match);
    net_match_run(match, 4);
    assert_int_equal(client_counters(client).reconnects, 1);
    assert_int_equal(client_predicted_head(client).snake, before.snake);
    assert_same_seat(match, client, before);
    close_match(match);
}

TEST(inputs_stay_in_time_when_clocks_drift_and_the_route_changes) {
    default_settings();
    NetMatch *match = open_match((Conditions){0}, 5000);
    add_hunter(match, "Ada");
    const double round_trips[] = {40, 140, 600, 0, 250};
    for (int i = 0; i < 5; i++) {
        net_match_conditions(match)->rtt_ms = round_trips[i];
        net_match_run(match, 6);
        uint64_t late = server_counters(net_match_server(match)).inputs_late;
        net_match_run(match, 6);
        assert_int_equal(server_counters(net_match_server(match)).inputs_late, late);
        const Scene *scene = net_match_next_frame(match, 0);
        assert_near(scene->link.ping_ms, round_trips[i] + 12, 15);
        assert_int_equal(scene->link.quality, round_trips[i] > 300 ? LINK_WEAK : LINK_GOOD);
    }
    close_match(match);
}

TEST(the_interpolation_delay_follows_the_jitter_up_and_down) {
    Client *client;
    NetMatch *match = hunting_alone(&client);
    assert_near(net_match_next_frame(match, 0)->link.delay_ms, 40, 6);
    net_match_conditions(match)->jitter_ms = 40;
    net_match_run(match, 5);
    assert_true(net_match_next_frame(match, 0)->link.delay_ms > 70);
    net_match_conditions(match)->jitter_ms = 0;
    net_match_run(match, 15);
    assert_near(net_match_next_frame(match, 0)->link.delay_ms, 40, 6);
    close_match(match);
}

TEST(fewer_snapshots_from_a_busy_server_are_not_taken_for_loss) {
    Client *client;
    NetMatch *match = hunting_alone(&client);
    server_report_load(net_match_server(match), 100);
    net_match_run(match, 15);
    assert_true(server_counters(net_match_server(match)).snapshots_shed > 100);
    const Scene *scene = net_match_next_frame(match, 0);
    assert_true(scene->link.loss < 0.02F && scene->link.delay_ms > 66);
    close_match(match);
}

TEST(a_refusal_says_why) {
    default_settings();
    settings.max_players = 1;
    text_copy(settings.password, sizeof settings.password, "cheese");
    NetMatch *match = open_match((Conditions){.rtt_ms = 80}, 0);
    Client *wrong = net_match_add_client(match, (ClientDef){.password = "chalk"});
    net_match_run(match, 1);
    Client *first = net_match_add_client(match, (ClientDef){.password = "cheese"});
    net_match_run(match, 1);
    Client *second = net_match_add_client(match, (ClientDef){.password = "cheese"});
    net_match_run(match, 1);
    assert_int_equal(client_end(wrong).reason, RS__FAREWELL__REASON__WRONG_PASSWORD);
    assert_int_equal(client_state(first), CLIENT_PLAYING);
    assert_int_equal(client_state(second), CLIENT_ENDED);
    assert_non_null(strstr(client_end(second).text, "full"));
    close_match(match);
}

TEST(a_kicked_player_does_not_reconnect_and_one_who_leaves_frees_the_seat) {
    Client *kicked;
    NetMatch *match = hunting_alone(&kicked);
    Client *leaver = add_hunter(match, "Bo");
    net_match_run(match, 1);
    server_kick(net_match_server(match), client_newest_snapshot(kicked)->view.self.player,
                "Manners");
    client_leave(leaver);
    net_match_run(match, 5);
    assert_non_null(strstr(client_end(kicked).text, "Manners"));
    assert_true(client_end(leaver).by_choice);
    assert_int_equal(server_counters(net_match_server(match)).players, 0);
    close_match(match);
}

TEST(a_browser_lists_the_rooms_without_joining) {
    Client *player;
    NetMatch *match = hunting_alone(&player);
    Client *browser = net_match_add_client(match, (ClientDef){.browse = true});
    net_match_run(match, 1);
    assert_int_equal(client_state(browser), CLIENT_BROWSING);
    client_ask_rooms(browser);
    client_ask_leaderboard(browser, 0, MODE_WAVES);
    net_match_run(match, 10);
    assert_int_equal(client_state(browser), CLIENT_BROWSING);
    assert_int_equal(client_rooms(browser)->rooms[0]->players, 1);
    assert_int_equal(client_leaderboard(browser)->mode, MODE_WAVES);
    close_match(match);
}

TEST(a_spectator_follows_a_snake_and_reads_the_chat_and_the_scores) {
    Client *player;
    NetMatch *match = hunting_alone(&player);
    net_match_add_client(match, (ClientDef){.spectate = true});
    net_match_run(match, 2);
    client_say(player, "Hello");
    net_match_run(match, 1);
    const Scene *scene = net_match_next_frame(match, 1);
    assert_true(scene->spectating && scene->own == NULL);
    assert_string_equal(scene->watched->name, "Ada");
    assert_near(point_norm(point_minus(scene->snakes[0].points[0], scene->camera)), 0, 0.1);
    assert_string_equal(scene->top[0].player->name, "Ada");
    const FeedLine *line = &scene->feed[scene->feed_count - 1];
    assert_string_equal(line->text, "Hello");
    assert_near(line->seconds_ago, 0.9, 0.1);
    close_match(match);
}

TEST(a_round_ends_with_results_and_the_next_starts_straight) {
    default_settings();
    settings.rules.round_seconds = 10;
    settings.results_seconds = 2;
    NetMatch *match = open_match((Conditions){.rtt_ms = 200}, 0);
    Client *client = add_hunter(match, "Ada");
    net_match_run(match, 11.5);
    const Scene *scene = net_match_next_frame(match, 0);
    assert_true(scene->results.top_count == 1 && scene->results.own.rank == 1);
    client_set_autopilot(client, NULL);
    while (net_match_next_frame(match, 0)->round.phase == ROUND_OVER) {
    }
    float heading = net_match_next_frame(match, 0)->own->heading;
    net_match_run(match, 1);
    scene = net_match_next_frame(match, 0);
    assert_true(scene->own->heading == heading && scene->results.top_count == 0);
    assert_int_equal(tally.correction_count, 0);
    close_match(match);
}

TEST(a_player_who_never_steers_idles_out_and_can_come_back) {
    default_settings();
    settings.idle_seconds = 20;
    NetMatch *match = open_match((Conditions){.rtt_ms = 80}, 0);
    Client *client = net_match_add_client(match, (ClientDef){0});
    net_match_run(match, 40);
    assert_true(net_match_next_frame(match, 0)->idled_out && client_counters(client).deaths > 0);
    client_set_spectating(client, false);
    net_match_run(match, 3);
    assert_non_null(net_match_next_frame(match, 0)->own);
    close_match(match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_two_second_outage_costs_no_reconnect_and_no_life),
        cmocka_unit_test(after_an_outage_of_up_to_thirty_seconds_the_seat_and_score_come_back),
        cmocka_unit_test(after_a_change_of_port_the_same_snake_is_steered_again_within_seconds),
        cmocka_unit_test(inputs_stay_in_time_when_clocks_drift_and_the_route_changes),
        cmocka_unit_test(the_interpolation_delay_follows_the_jitter_up_and_down),
        cmocka_unit_test(fewer_snapshots_from_a_busy_server_are_not_taken_for_loss),
        cmocka_unit_test(a_refusal_says_why),
        cmocka_unit_test(a_kicked_player_does_not_reconnect_and_one_who_leaves_frees_the_seat),
        cmocka_unit_test(a_browser_lists_the_rooms_without_joining),
        cmocka_unit_test(a_spectator_follows_a_snake_and_reads_the_chat_and_the_scores),
        cmocka_unit_test(a_round_ends_with_results_and_the_next_starts_straight),
        cmocka_unit_test(a_player_who_never_steers_idles_out_and_can_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
