/* Parties and other rooms with a lobby. */
#include <ctype.h>
#include <stdio.h>

#include "base/text.h"
#include "proto/link/invite.h"
#include "tests/server/venue.h"
#include "tests/unit.h"

enum { A_MOMENT = 20, COUNTDOWN = 3 * TICKS_PER_SECOND + A_MOMENT };

#define LEAD(guest, ACT, field, value)                                                             \
    GUEST_SEND(guest, LEAD, lead,                                                                  \
               (&(Rs__Lead){.base = PROTOBUF_C_MESSAGE_INIT(&rs__lead__descriptor),                \
                            .act_case = RS__LEAD__ACT_##ACT,                                       \
                            .field = (value)}))
#define assert_phase(guest, PHASE)                                                                 \
    assert_int_equal(lobby_of(guest)->phase, RS__LOBBY__PHASE__##PHASE)

static Rs__Empty empty = RS__EMPTY__INIT;

static const Rs__Lobby *lobby_of(const Guest *guest) {
    return LAST(guest, LOBBY)->lobby;
}

static Venue *open_venue(void) {
    Venue *venue = venue_create("round_seconds=2");
    venue->settings.results_seconds = 1;
    venue_reconfigure(venue);
    return venue;
}

static Guest *open_party(Venue *venue, uint32_t address) {
    return guest_join(venue, (Knock){"Ada", .opens_party = true, .address = address});
}

static Guest *join_party(const Guest *friend, const char *name) {
    return guest_join(friend->venue, (Knock){name, .party = lobby_of(friend)->code, .address = 9});
}

static void plan(Guest *guest, SeriesPlan wish) {
    Rs__Plan message = control_from_plan(&wish);
    LEAD(guest, PLAN, plan, &message);
    venue_run(guest->venue, A_MOMENT);
}

static void run_until_results(Guest *guest) {
    uint32_t before = COUNT(guest, RESULTS);
    for (int tick = 0; COUNT(guest, RESULTS) == before; tick++) {
        assert_true(tick < 60 * TICKS_PER_SECOND);
        venue_run(guest->venue, 1);
    }
}

static void pass_time(Venue *venue, uint32_t seconds) {
    venue->now += SECONDS(seconds);
}

TEST(a_party_is_private_and_its_code_is_easy_to_type) {
    Venue *venue = open_venue();
    Guest *ada = open_party(venue, 1);
    const char *code = lobby_of(ada)->code;
    assert_true(strlen(code) == 6 && strspn(code, PARTY_CODE_LETTERS) == 6);
    assert_null(strpbrk(PARTY_CODE_LETTERS, "0O1I"));
    char typed[16];
    snprintf(typed, sizeof typed, " %.3s-%s", code, code + 3);
    for (char *at = typed; *at != '\0'; at++) {
        *at = (char)tolower(*at);
    }
    Guest *bo = guest_join(venue, (Knock){"Bo", .party = typed});
    const char *room = LAST(ada, WELCOME)->welcome->room;
    assert_string_equal(LAST(bo, WELCOME)->welcome->room, room);

    Guest *stranger = guest_join(venue, (Knock){"Cy", .address = 2});
    assert_string_not_equal(LAST(stranger, WELCOME)->welcome->room, room);
    GUEST_SEND(stranger, LIST_ROOMS, list_rooms, &empty);
    assert_int_equal(LAST(stranger, ROOMS)->rooms->n_rooms, 1);
    Guest *by_name = guest_join(venue, (Knock){.room = room});
    assert_dismissed(by_name, NO_SUCH_ROOM);
    venue_destroy(venue);
}

TEST(the_warm_up_harms_nobody_and_counts_for_nothing) {
    Venue *venue = venue_create("hunger_seconds=2 round_seconds=2 obstacle_seconds=1");
    venue->settings.terms.record = true;
    venue->settings.idle_seconds = 1;
    venue_reconfigure(venue);
    Guest *ada = open_party(venue, 1);
    Guest *bo = join_party(ada, "Bo");
    bo->steers = true;
    bo->turn = 90;
    venue_run(venue, 60 * TICKS_PER_SECOND);
    assert_true(guest_view(ada)->self.snake != 0 && !LAST(ada, ROLE)->role->spectating);
    assert_int_equal(COUNT(ada, DEATH) + COUNT(ada, RESULTS), 0);
    guest_leave(ada);
    guest_leave(bo);
    venue_run(venue, 1);
    assert_int_equal(venue->rounds_ended + venue->replays + venue->notices[NOTICE_ROUND_STARTED],
                     0);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(a_series_waits_for_all_earns_points_and_returns_to_the_lobby) {
    Venue *venue = open_venue();
    Guest *ada = open_party(venue, 1);
    Guest *bo = join_party(ada, "Bo");
    plan(ada, (SeriesPlan){MODE_HUNT, DIFFICULTY_HARD, 3, BOT_SKILL_GENTLE, 2});
    assert_int_equal(lobby_of(bo)->plan->rounds, 2);
    guest_set_ready(ada, true);
    venue_run(venue, 2 * COUNTDOWN);
    assert_phase(bo, WAITING);
    assert_true(lobby_of(bo)->ready == 1 && lobby_of(bo)->entrants[0]->ready);

    guest_set_ready(bo, true);
    venue_run(venue, A_MOMENT);
    assert_phase(ada, COUNTDOWN);
    guest_set_ready(bo, false);
    venue_run(venue, COUNTDOWN);
    assert_phase(ada, WAITING);
    guest_set_ready(bo, true);

    static const uint32_t POINTS[] = {0, 10, 8, 6};
    uint32_t earned = 0;
    for (uint32_t round = 1; round <= 2; round++) {
        run_until_results(bo);
        earned += POINTS[LAST(bo, RESULTS)->results->yours->rank];
        assert_int_equal(lobby_of(bo)->rounds_played, round);
        assert_int_equal(lobby_of(bo)->series_under_way, round < 2);
    }
    assert_true(venue->unranked && world_rules(venue->world)->difficulty == DIFFICULTY_HARD);
    venue_run(venue, 2 * COUNTDOWN);
    const Rs__Lobby *after = lobby_of(bo);
    assert_true(after->phase == RS__LOBBY__PHASE__WAITING && after->ready == 0);
    assert_int_equal(after->n_table, 3);
    for (size_t i = 0; i < 3; i++) {
        earned -= after->table[i]->player->id == guest_player(bo)->id ? after->table[i]->points : 0;
    }
    assert_int_equal(earned, 0);

    /* The rematch begins from nothing. */
    LEAD(ada, START, start, &empty);
    venue_run(venue, COUNTDOWN);
    assert_true(lobby_of(bo)->series_under_way && lobby_of(bo)->n_table == 0);
    assert_int_equal(COUNT(bo, WELCOME) + COUNT(bo, FAREWELL), 1);
    venue_destroy(venue);
}

TEST(only_the_leader_leads_and_the_longest_there_comes_next) {
    Venue *venue = open_venue();
    Guest *ada = open_party(venue, 1);
    Guest *bo = join_party(ada, "Bo");
    Guest *cy = join_party(ada, "Cy");
    Guest *outsider = guest_join(venue, (Knock){"Di", .address = 2});
    plan(bo, (SeriesPlan){MODE_WAVES, .rounds = 1});
    LEAD(bo, START, start, &empty);
    LEAD(bo, REMOVE, remove, guest_player(cy)->id);
    LEAD(ada, REMOVE, remove, guest_player(outsider)->id);
    LEAD(ada, REMOVE, remove, guest_player(ada)->id);
    venue_run(venue, COUNTDOWN);
    assert_phase(cy, WAITING);
    assert_true(lobby_of(cy)->plan->mode == MODE_HUNT && !cy->closed && !outsider->closed);

    guest_leave(ada);
    plan(bo, (SeriesPlan){MODE_WAVES, 99, 9999, 99, 9999});
    assert_int_equal(lobby_of(cy)->leader, guest_player(bo)->id);
    assert_true(lobby_of(cy)->plan->bots == 16 && lobby_of(cy)->plan->rounds == 9);
    LEAD(bo, REMOVE, remove, guest_player(cy)->id);
    assert_dismissed(cy, KICKED);
    Guest *again = guest_join(venue, (Knock){.party = lobby_of(bo)->code, .same_identity_as = cy});
    assert_dismissed(again, KICKED);

    LEAD(bo, START, start, &empty);
    venue_run(venue, COUNTDOWN);
    assert_int_equal(guest_mode(bo), MODE_WAVES);
    LEAD(bo, FINISH, finish, &empty);
    venue_run(venue, TICKS_PER_SECOND + A_MOMENT);
    assert_true(lobby_of(bo)->phase == RS__LOBBY__PHASE__WAITING && lobby_of(bo)->n_table > 0);
    venue_destroy(venue);
}

TEST(nobody_waits_for_a_spectator_or_a_lost_link_and_points_outlast_leaving) {
    Venue *venue = open_venue();
    Guest *ada = open_party(venue, 1);
    Guest *bo = join_party(ada, "Bo");
    guest_set_role(join_party(ada, "Cy"), true);
    guest_drop(join_party(ada, "Di"));
    guest_set_ready(ada, true);
    guest_set_ready(bo, true);
    run_until_results(bo);
    size_t rows = lobby_of(bo)->n_table;
    guest_leave(bo);
    bo = guest_join(venue, (Knock){"Bo", .party = lobby_of(ada)->code, .same_identity_as = bo});
    run_until_results(bo);
    assert_true(lobby_of(bo)->rounds_played == 2 && lobby_of(bo)->n_table == rows);
    venue_destroy(venue);
}

TEST(a_code_lasts_a_minute_past_the_last_person_and_then_says_so) {
    Venue *venue = open_venue();
    Guest *ada = open_party(venue, 1);
    plan(ada, (SeriesPlan){MODE_SURVIVAL, .rounds = 5});
    guest_leave(ada);
    venue_run(venue, 1);
    pass_time(venue, 59);
    Guest *bo = join_party(ada, "Bo");
    assert_true(lobby_of(bo)->plan->rounds == 5 && lobby_of(bo)->leader == guest_player(bo)->id);
    guest_leave(bo);
    venue_run(venue, 1);
    pass_time(venue, 61);
    Guest *late = join_party(ada, "Cy");
    assert_dismissed(late, NO_SUCH_PARTY);
    assert_non_null(strstr(LAST(late, FAREWELL)->farewell->text, "expired"));

    Guest *back = guest_join(venue, (Knock){.party = lobby_of(ada)->code, .opens_party = true});
    assert_string_equal(lobby_of(back)->code, lobby_of(ada)->code);
    venue_destroy(venue);
}

TEST(one_address_can_use_up_neither_the_parties_nor_the_codes) {
    Venue *venue = open_venue();
    venue->settings.max_parties = 6;
    venue->settings.max_per_address = 16;
    venue_reconfigure(venue);
    for (int i = 0; i < 3; i++) {
        guest_leave(open_party(venue, 1));
    }
    Guest *greedy = open_party(venue, 1);
    assert_dismissed(greedy, TOO_MANY_PARTIES);
    Guest *ada = open_party(venue, 2);
    assert_false(ada->closed || open_party(venue, 3)->closed || open_party(venue, 4)->closed);
    assert_true(open_party(venue, 5)->closed);

    for (int i = 0; i < 16; i++) {
        Guest *guesser =
            guest_join(venue, (Knock){.party = "222222", .opens_party = i % 2, .address = 7});
        assert_true(guesser->closed);
    }
    Guest *lucky = guest_join(venue, (Knock){.party = lobby_of(ada)->code, .address = 7});
    assert_dismissed(lucky, TOO_MANY_GUESSES);
    assert_false(join_party(ada, "Bo")->closed);
    venue_destroy(venue);
}

TEST(no_code_gets_past_the_password_the_whitelist_or_a_ban) {
    Venue *venue = open_venue();
    venue_add_room(venue, "den", "other");
    const char *code = lobby_of(open_party(venue, 1))->code;
    text_copy(venue->settings.password, PASSWORD_SIZE, "cheese");
    venue->settings.whitelist = true;
    venue->banned_address = 4;
    venue_reconfigure(venue);
    Guest *guest = guest_join(venue, (Knock){"", "den", "other", code, .role = ROLE_MEMBER});
    assert_dismissed(guest, WRONG_PASSWORD);
    guest = guest_join(venue, (Knock){.password = "cheese", .party = code});
    assert_dismissed(guest, NOT_WHITELISTED);
    guest = guest_join(venue, (Knock){"", "", "cheese", code, .role = ROLE_MEMBER, .address = 4});
    assert_dismissed(guest, BANNED);
    assert_false(guest_join(venue, (Knock){"", "", "cheese", code, .role = ROLE_MEMBER})->closed);
    venue_destroy(venue);
}

static RoomSettings *add_final(Venue *venue, RoomStart start) {
    RoomSettings *room = venue_add_room(venue, "final", "");
    room->terms.start = start;
    venue_reconfigure(venue);
    return room;
}

TEST(a_client_of_1_0_counts_as_ready_and_is_told_what_it_waits_for) {
    Venue *venue = open_venue();
    add_final(venue, START_READY);
    Guest *ada = guest_join(venue, (Knock){"Ada", .room = "final"});
    Guest *old = guest_join(venue, (Knock){"Old", "final", .is_old = true});
    venue_run(venue, COUNTDOWN);
    assert_told(old, "once all others are");
    assert_true(guest_view(old)->self.snake != 0);
    guest_set_ready(ada, true);
    venue_run(venue, A_MOMENT);
    assert_told(old, "starts in 3 seconds");
    run_until_results(old);

    /* Alone, it goes from round to round. */
    guest_leave(ada);
    run_until_results(old);
    run_until_results(old);
    assert_int_equal(COUNT(old, LOBBY), 0);
    venue_destroy(venue);
}

TEST(a_final_waits_for_the_operator_and_a_restart_leaves_no_result) {
    Venue *venue = open_venue();
    add_final(venue, START_OPERATOR);
    assert_int_equal(server_start_room(venue->server, "nowhere"), START_NO_SUCH_ROOM);
    assert_int_equal(server_start_room(venue->server, "final"), START_ROOM_EMPTY);
    Guest *ada = guest_join(venue, (Knock){"Ada", .room = "final"});
    guest_set_ready(ada, true);
    LEAD(ada, START, start, &empty);
    venue_run(venue, 2 * COUNTDOWN);
    assert_phase(ada, WAITING);
    assert_int_equal(server_restart_room(venue->server, "final"), START_NOT_NOW);

    assert_int_equal(server_start_room(venue->server, "FINAL"), START_DONE);
    venue_run(venue, COUNTDOWN);
    assert_phase(ada, PLAYING);
    Guest *late = guest_join(venue, (Knock){"Late", .room = "final"});
    venue_run(venue, A_MOMENT);
    assert_true(LAST(late, ROLE)->role->spectating && guest_view(late)->self.snake == 0);
    assert_int_equal(server_start_room(venue->server, "final"), START_NOT_NOW);

    assert_int_equal(server_restart_room(venue->server, "final"), START_DONE);
    venue_run(venue, 2);
    assert_phase(ada, COUNTDOWN);
    run_until_results(late);
    assert_true(venue->rounds_ended == 1 && !venue->unranked);
    assert_int_equal(LAST(late, RESULTS)->results->n_top, 2);
    venue_run(venue, 2 * COUNTDOWN);
    assert_phase(ada, WAITING);
    venue_destroy(venue);
}

TEST(each_room_has_its_own_terms) {
    Venue *venue = open_venue();
    add_final(venue, START_NOW)->terms = (RoomTerms){.record = true};
    venue_reconfigure(venue);
    Guest *onlooker = guest_join(venue, (Knock){.room = "final", .spectate = true});
    assert_dismissed(onlooker, NO_SPECTATORS);
    Guest *referee =
        guest_join(venue, (Knock){.room = "final", .spectate = true, .role = ROLE_MODERATOR});
    Guest *ada = guest_join(venue, (Knock){"Ada", .room = "final"});
    guest_set_role(ada, true);
    assert_told(ada, "no spectators");
    guest_say(ada, "hello");
    assert_told(ada, "turned off");
    run_until_results(ada);
    assert_true(venue->unranked && COUNT(referee, CHAT) == 0 && !referee->closed);

    Guest *bo = guest_join(venue, (Knock){"Bo", .address = 2});
    guest_say(bo, "hello");
    assert_told(bo, "hello");
    assert_int_equal(venue->replays, 1);
    venue_destroy(venue);
}

TEST(a_drain_does_not_wait_for_a_lobby_and_a_reload_can_end_one) {
    Venue *venue = open_venue();
    RoomSettings *final = add_final(venue, START_OPERATOR);
    Guest *ada = guest_join(venue, (Knock){"Ada", .room = "final"});
    Guest *bo = open_party(venue, 1);
    final->terms.start = START_NOW;
    venue_reconfigure(venue);
    venue_run(venue, COUNTDOWN);
    assert_phase(ada, PLAYING);
    server_drain(venue->server, venue->now);
    venue_run(venue, 1);
    assert_dismissed(bo, SHUTTING_DOWN);
    assert_true(!ada->closed && venue->rounds_ended == 0);
    venue_destroy(venue);
}

TEST(a_lobby_follows_a_reload_without_waiting_for_a_round) {
    Venue *venue = open_venue();
    RoomSettings *final = add_final(venue, START_OPERATOR);
    final->rules.seats = 1;
    venue_reconfigure(venue);
    Guest *ada = guest_join(venue, (Knock){"Ada", .room = "final"});
    venue_reconfigure(venue);
    assert_int_equal(COUNT(ada, ROUND_START), 1);

    final->rules.seats = 2;
    final->rules.difficulty = DIFFICULTY_HARD;
    venue_reconfigure(venue);
    Guest *old = guest_join(venue, (Knock){"Old", "final", .is_old = true});
    venue_run(venue, COUNTDOWN);
    assert_false(old->closed);
    assert_phase(ada, WAITING);
    assert_int_equal(lobby_of(ada)->plan->difficulty, DIFFICULTY_HARD);

    venue->settings.room_count = 0;
    venue_reconfigure(venue);
    assert_dismissed(ada, NO_SUCH_ROOM);
    assert_dismissed(old, NO_SUCH_ROOM);
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_party_is_private_and_its_code_is_easy_to_type),
        cmocka_unit_test(the_warm_up_harms_nobody_and_counts_for_nothing),
        cmocka_unit_test(a_series_waits_for_all_earns_points_and_returns_to_the_lobby),
        cmocka_unit_test(only_the_leader_leads_and_the_longest_there_comes_next),
        cmocka_unit_test(nobody_waits_for_a_spectator_or_a_lost_link_and_points_outlast_leaving),
        cmocka_unit_test(a_code_lasts_a_minute_past_the_last_person_and_then_says_so),
        cmocka_unit_test(one_address_can_use_up_neither_the_parties_nor_the_codes),
        cmocka_unit_test(no_code_gets_past_the_password_the_whitelist_or_a_ban),
        cmocka_unit_test(a_client_of_1_0_counts_as_ready_and_is_told_what_it_waits_for),
        cmocka_unit_test(a_final_waits_for_the_operator_and_a_restart_leaves_no_result),
        cmocka_unit_test(each_room_has_its_own_terms),
        cmocka_unit_test(a_drain_does_not_wait_for_a_lobby_and_a_reload_can_end_one),
        cmocka_unit_test(a_lobby_follows_a_reload_without_waiting_for_a_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
