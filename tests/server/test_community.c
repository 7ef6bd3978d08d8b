/* What keeps public rooms lively and in order. */
#include "base/text.h"
#include "tests/server/venue.h"
#include "tests/unit.h"

static Venue *open_venue(const char *rules) {
    Venue *venue = venue_create(rules);
    venue->settings.results_seconds = 1;
    venue_reconfigure(venue);
    return venue;
}

static Guest *join(Venue *venue, const char *name, uint32_t address) {
    return guest_join(venue, (Knock){name, .address = address});
}

static void run_until(Guest *guest, Rs__ServerMessage__BodyCase kind) {
    uint32_t before = guest_count(guest, kind);
    for (int tick = 0; guest_count(guest, kind) == before; tick++) {
        assert_true(tick < 120 * TICKS_PER_SECOND);
        venue_run(guest->venue, 1);
    }
}

#define RUN_UNTIL(guest, KIND) run_until(guest, RS__SERVER_MESSAGE__BODY_##KIND)

/* Each room is opened by a full house, which then leaves its first person alone. */
static void leave_alone_in_rooms(Venue *venue, Guest **left, uint32_t rooms, uint32_t apart) {
    uint32_t seats = (uint32_t)venue->settings.rules.seats;
    for (uint32_t i = 0; i < rooms * seats; i++) {
        join(venue, "Ada", i);
        venue_run(venue, i % seats == 0 ? apart : 0);
    }
    for (uint32_t i = 0; i < rooms * seats; i++) {
        if (i % seats == 0) {
            left[i / seats] = &venue->guests[i];
        } else {
            guest_leave(&venue->guests[i]);
        }
    }
    assert_int_equal(server_counters(venue->server).rooms, rooms);
}

TEST(six_people_alone_in_six_rooms_meet_after_one_round) {
    for (uint32_t apart = 0; apart <= 30; apart += 30) {
        Venue *venue = open_venue("seats=6 round_seconds=5");
        Guest *left[6];
        leave_alone_in_rooms(venue, left, 6, apart);
        venue_run(venue, 9 * TICKS_PER_SECOND);
        assert_int_equal(server_counters(venue->server).rooms, 1);
        RUN_UNTIL(left[0], RESULTS);
        for (int i = 0; i < 6; i++) {
            const Rs__Results *results = LAST(left[i], RESULTS)->results;
            assert_int_equal(results->n_top, 6);
            assert_int_equal(results->yours->player->id, guest_player(left[i])->id);
            assert_int_equal(COUNT(left[i], WELCOME), 1);

            /* A client of 1.0 keeps the results up unless the round's number changes. */
            assert_int_equal(LAST(left[i], ROUND_START)->round_start->round,
                             COUNT(left[i], ROUND_START));
        }
        venue_destroy(venue);
    }
}

TEST(rooms_merge_only_between_rounds_and_only_if_all_fit) {
    Venue *venue = open_venue("seats=3 round_seconds=5");
    venue_add_room(venue, "den", "");
    Guest *left[2];
    leave_alone_in_rooms(venue, left, 2, 0);
    guest_join(venue, (Knock){.room = "quick-1"});
    Guest *second = guest_join(venue, (Knock){.room = "quick-2"});
    guest_join(venue, (Knock){.room = "den"});
    venue_run(venue, 7 * TICKS_PER_SECOND);
    guest_leave(second);
    guest_drop(left[1]);
    venue_run(venue, 3 * TICKS_PER_SECOND);
    assert_int_equal(server_counters(venue->server).rooms, 3);
    venue_run(venue, 3 * TICKS_PER_SECOND);
    assert_int_equal(server_counters(venue->server).rooms, 2);

    Guest *back = guest_join(venue, (Knock){.resumes = left[1]});
    assert_true(LAST(back, WELCOME)->welcome->resumed);
    guest_say(back, "hello");
    assert_told(left[0], "hello");
    venue_destroy(venue);
}

/* The crowd's room may have put off the very tick of the last snapshot that the old room sent. */
TEST(after_a_move_into_a_crowd_an_old_acknowledgement_names_no_new_snapshot) {
    for (uint32_t delay = 0; delay < TICKS_PER_SNAPSHOT; delay++) {
        Venue *venue = open_venue("seats=1 round_seconds=1");
        venue_run(venue, delay);
        Guest *moved = guest_join(venue, (Knock){0});
        venue->settings.rules.seats = 65;
        venue->settings.rules.round_seconds = 60;
        venue_reconfigure(venue);
        for (uint32_t i = 0; i < 64; i++) {
            guest_join(venue, (Knock){.address = i});
        }
        Tick last = 0;
        for (uint32_t i = 0; i < 600 && server_counters(venue->server).rooms == 2; i++) {
            last = moved->snapshots > 0 ? guest_view(moved)->tick : 0;
            venue_run(venue, 1);
        }
        assert_int_equal(server_counters(venue->server).rooms, 1);

        /* Whatever the new room has sent is lost, and the old room's last is acknowledged. */
        snapshot_decoder_reset(moved->decoder, LAST(moved, ROUND_START)->round_start->round);
        guest_send_input(moved, &(InputPacket){.has_snapshot = true, .snapshot_tick = last});
        venue_run(venue, 4);
        assert_int_equal(guest_view(moved)->self.player, guest_player(moved)->id);
        venue_destroy(venue);
    }
}

static Venue *open_rotating(void) {
    Venue *venue = open_venue("round_seconds=1 hunger_seconds=2 wave_lives=1");
    venue->settings.terms.rotation = (Rotation){{MODE_HUNT, MODE_WAVES, MODE_SURVIVAL}, 3};
    venue_reconfigure(venue);
    return venue;
}

TEST(with_no_votes_the_rotation_turns_and_each_mode_has_its_own_defaults) {
    Venue *venue = open_rotating();
    Guest *ada = join(venue, "Ada", 1);
    const Mode expected[] = {MODE_WAVES, MODE_SURVIVAL, MODE_HUNT};
    for (int i = 0; i < 3; i++) {
        RUN_UNTIL(ada, ROUND_START);
        venue_run(venue, 1);
        assert_int_equal(guest_mode(ada), expected[i]);
        assert_int_equal(world_rules(venue->world)->rivals, i == 0 ? RIVALS_GHOST : RIVALS_DEADLY);
    }
    venue_destroy(venue);
}

TEST(the_most_votes_win_but_one_address_has_only_three) {
    for (uint32_t others = 2; others <= 4; others += 2) {
        Venue *venue = open_rotating();
        for (uint32_t i = 0; i < 8 + others; i++) {
            join(venue, "Ada", i < 8 ? 1 : i);
        }
        Guest *last = &venue->guests[7 + others];
        guest_vote(last, MODE_HUNT); /* too early */
        RUN_UNTIL(last, BALLOT);
        assert_int_equal(LAST(last, BALLOT)->ballot->yours, 0);
        assert_int_equal(LAST(last, BALLOT)->ballot->n_modes, 2); /* Waves seats too few */
        for (uint32_t i = 0; i < 8 + others; i++) {
            guest_vote(&venue->guests[i], MODE_WAVES);
            guest_vote(&venue->guests[i], 99);
            guest_vote(&venue->guests[i], i < 8 ? MODE_SURVIVAL : MODE_HUNT);
            guest_vote(&venue->guests[i], i < 8 ? MODE_SURVIVAL : MODE_HUNT);
        }
        RUN_UNTIL(last, ROUND_START);
        const Rs__Ballot *ballot = LAST(last, BALLOT)->ballot;
        assert_true(ballot->votes[0] == 8 && ballot->votes[1] == others);
        assert_int_equal(guest_mode(last), others == 2 ? MODE_SURVIVAL : MODE_HUNT);
        assert_int_equal(ballot->winner, guest_mode(last));
        venue_destroy(venue);
    }
}

TEST(the_motd_greets_a_newcomer_once) {
    Venue *venue = open_venue("");
    text_copy(venue->settings.motd, CHAT_SIZE, "Be kind.\nFinals at eight.");
    venue_reconfigure(venue);
    Guest *ada = join(venue, "Ada", 1);
    join(venue, "Bo", 2);
    assert_string_equal(LAST(ada, CHAT)->chat->text, "Be kind. Finals at eight.");
    assert_true(COUNT(ada, CHAT) == 1 && LAST(ada, CHAT)->chat->from == NULL);
    guest_drop(ada);
    assert_int_equal(COUNT(guest_join(venue, (Knock){.resumes = ada}), CHAT), 0);
    venue_destroy(venue);
}

TEST(emotes_are_limited_for_each_person_and_each_address) {
    Venue *venue = open_venue("");
    Guest *ada = join(venue, "Ada", 1);
    guest_emote(ada, 99);
    for (uint32_t i = 0; i < 10; i++) {
        Guest *pest = join(venue, "Pest", 2);
        for (int times = 0; times < (i == 0 ? 5 : 3); times++) {
            guest_emote(pest, EMOTE_OOPS);
        }
        assert_true(i > 0 || COUNT(ada, EMOTE) == 3);
    }
    assert_in_range(COUNT(ada, EMOTE), 4, 16);
    guest_emote(ada, EMOTE_NICE);
    const Rs__Emote *last = LAST(ada, EMOTE)->emote;
    assert_true(last->kind == EMOTE_NICE && last->from->id == guest_player(ada)->id);
    venue_destroy(venue);
}

TEST(one_persons_emotes_do_not_use_up_those_of_their_address) {
    Venue *venue = open_venue("");
    Guest *pest = join(venue, "Pest", 2);
    Guest *sister = join(venue, "Ada", 2);
    for (int times = 0; times < 20; times++) {
        guest_emote(pest, EMOTE_OOPS);
    }
    guest_emote(sister, EMOTE_NICE);
    assert_int_equal(COUNT(pest, EMOTE), 4);
    venue_destroy(venue);
}

static void moderate(Guest *by, Rs__Moderate__Act act, const Guest *target, uint32_t seconds) {
    Rs__Moderate request = RS__MODERATE__INIT;
    request.act = act;
    request.player = guest_player(target)->id;
    request.seconds = seconds;
    GUEST_SEND(by, MODERATE, moderate, &request);
}

TEST(a_moderator_mutes_kicks_and_bans) {
    Venue *venue = open_venue("");
    Guest *mod = guest_join(venue, (Knock){"Mo", .role = ROLE_MODERATOR});
    Guest *troll = join(venue, "Troll", 1);
    moderate(mod, RS__MODERATE__ACT__MUTE, troll, 3600);
    assert_true(LAST(mod, PEOPLE)->people->people[0]->is_muted);
    guest_say(troll, "boo");
    guest_emote(troll, EMOTE_OOPS);
    assert_told(troll, "muted for 1 hour");
    assert_told(mod, "Troll is muted for 1 hour.");
    assert_int_equal(COUNT(mod, EMOTE), 0);
    moderate(mod, RS__MODERATE__ACT__UNMUTE, troll, 0);
    guest_say(troll, "sorry");
    assert_told(mod, "sorry");

    moderate(mod, RS__MODERATE__ACT__KICK, troll, 0);
    assert_dismissed(troll, KICKED);
    moderate(mod, RS__MODERATE__ACT__BAN, troll, 0);
    assert_told(mod, "has left");
    Guest *back = guest_join(venue, (Knock){.same_identity_as = troll});
    Guest *twin = guest_join(venue, (Knock){.same_identity_as = troll});
    moderate(mod, RS__MODERATE__ACT__BAN, back, 0);
    assert_dismissed(back, BANNED);
    assert_dismissed(twin, BANNED);
    assert_int_equal(venue->sanctions, 4);
    venue_destroy(venue);
}

TEST(nobody_else_moderates_and_moderators_cannot_touch_each_other) {
    Venue *venue = open_venue("");
    Guest *mod = guest_join(venue, (Knock){"Mo", .role = ROLE_MODERATOR});
    Guest *other = guest_join(venue, (Knock){"Flo", .role = ROLE_MODERATOR});
    Guest *member = guest_join(venue, (Knock){"Em", .role = ROLE_MEMBER});
    Guest *ada = join(venue, "Ada", 1);
    ada->rights.muted = true;
    for (Rs__Moderate__Act act = 0; act <= RS__MODERATE__ACT__BAN + 1; act++) {
        moderate(mod, act, other, 0);
        moderate(mod, act, mod, 0);
        moderate(member, act, ada, 0);
        moderate(ada, act, ada, 0);
    }
    assert_told(mod, "cannot do that to a moderator");
    assert_told(member, "Only a moderator");
    GUEST_SEND(member, LIST_PEOPLE, list_people, &(Rs__Empty)RS__EMPTY__INIT);
    const Rs__People *people = LAST(member, PEOPLE)->people;
    assert_true(!people->you_moderate && people->people[0]->is_moderator);
    assert_true(people->n_people == 3 && !people->people[2]->is_muted);

    mod->rights.role = ROLE_NONE;
    moderate(mod, RS__MODERATE__ACT__KICK, ada, 0);
    assert_true(venue->sanctions == 0 && !ada->closed && !other->closed);
    venue_destroy(venue);
}

TEST(the_last_places_are_reserved_for_those_with_a_role) {
    Venue *venue = open_venue("");
    venue->settings.max_players = 3;
    venue->settings.reserved_seats = 2;
    venue_reconfigure(venue);
    assert_false(join(venue, "Ada", 1)->closed);
    Guest *bo = join(venue, "Bo", 2);
    assert_dismissed(bo, SERVER_FULL);
    assert_false(guest_join(venue, (Knock){.role = ROLE_MEMBER})->closed);
    assert_false(guest_join(venue, (Knock){.role = ROLE_MODERATOR})->closed);
    assert_true(guest_join(venue, (Knock){.role = ROLE_MODERATOR})->closed);
    assert_int_equal(
        server_counters(venue->server).refusals_by_reason[RS__FAREWELL__REASON__SERVER_FULL], 2);
    venue_destroy(venue);
}

TEST(no_name_passes_for_the_servers) {
    Venue *venue = open_venue("seats=64");
    text_copy(venue->settings.name, SERVER_NAME_SIZE, "The Den of a Thousand Mice");
    venue_reconfigure(venue);
    const char *const taken[] = {"Server",      "[SERVER]",
                                 "S e r v e r", "Sеrvеr",
                                 "5erver:",     "Ｓｅｒｖｅｒ",
                                 "Sérver",      "Server 2",
                                 "Server2",     "the admin",
                                 "AdmIn",       "Adm1n",
                                 "operator",    "The Den of a Thousand Mice"};
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        const char *given = guest_player(join(venue, taken[i], (uint32_t)i))->name;
        assert_memory_equal(given, "Snake", 5);
    }
    const char *const harmless[] = {"Observer", "Badminton", "Den", "Servo", "1234", "蛇"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++) {
        assert_string_equal(guest_player(join(venue, harmless[i], 99))->name, harmless[i]);
    }
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(six_people_alone_in_six_rooms_meet_after_one_round),
        cmocka_unit_test(rooms_merge_only_between_rounds_and_only_if_all_fit),
        cmocka_unit_test(after_a_move_into_a_crowd_an_old_acknowledgement_names_no_new_snapshot),
        cmocka_unit_test(with_no_votes_the_rotation_turns_and_each_mode_has_its_own_defaults),
        cmocka_unit_test(the_most_votes_win_but_one_address_has_only_three),
        cmocka_unit_test(the_motd_greets_a_newcomer_once),
        cmocka_unit_test(emotes_are_limited_for_each_person_and_each_address),
        cmocka_unit_test(one_persons_emotes_do_not_use_up_those_of_their_address),
        cmocka_unit_test(a_moderator_mutes_kicks_and_bans),
        cmocka_unit_test(nobody_else_moderates_and_moderators_cannot_touch_each_other),
        cmocka_unit_test(the_last_places_are_reserved_for_those_with_a_role),
        cmocka_unit_test(no_name_passes_for_the_servers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
