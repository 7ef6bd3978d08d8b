/* Costly rooms and an overloaded host. The clock counts work, and the load is worked out. */
#include "tests/server/venue.h"
#include "tests/unit.h"

enum { REPORT_TICKS = TICKS_PER_SECOND / 2, PEOPLE = 48, USUAL_SNAPSHOTS = PEOPLE * 15 };

static Venue *busy_venue(const char *rules) {
    Venue *venue = venue_create(rules);
    for (uint32_t i = 0; i < PEOPLE; i++) {
        guest_join(venue, (Knock){.address = i + 1});
    }
    return venue;
}

static void run_at(Venue *venue, uint32_t percent, uint32_t reports) {
    server_report_load(venue->server, percent);
    venue_run(venue, reports * REPORT_TICKS);
}

/* Plays a host whose load is `fixed`, and `for_snapshots` more if it sends them all. Returns the
   percentage of the snapshots that it sent over the second half of the time. */
static uint32_t run_host(Venue *venue, uint32_t fixed, uint32_t for_snapshots, uint32_t seconds) {
    uint64_t counted = 0;
    for (uint32_t report = 0; report < 2 * seconds; report++) {
        uint64_t before = server_counters(venue->server).snapshots;
        venue_run(venue, REPORT_TICKS);
        uint32_t sent = (uint32_t)(server_counters(venue->server).snapshots - before);
        server_report_load(venue->server,
                           min_u32(fixed + for_snapshots * sent / USUAL_SNAPSHOTS, 100));
        counted += report >= seconds ? sent : 0;
    }
    return (uint32_t)(100 * counted / ((uint64_t)seconds * USUAL_SNAPSHOTS));
}

TEST(a_spike_or_a_freeze_sheds_nothing_and_refuses_nobody) {
    Venue *venue = busy_venue("");
    for (int spike = 0; spike < 3; spike++) {
        run_at(venue, 65, 2);
        server_report_load(venue->server, 100);
        venue->now += spike == 2 ? SECONDS(10) : 0;
        venue_run(venue, 4 * REPORT_TICKS);
        assert_false(guest_join(venue, (Knock){0})->closed);
    }
    assert_int_equal(server_counters(venue->server).snapshots_shed, 0);
    venue_destroy(venue);
}

TEST(shedding_is_in_proportion_to_the_overload) {
    Venue *venue = busy_venue("");
    assert_in_range(run_host(venue, 25, 70, 10), 80, 95);
    assert_in_range(run_host(venue, 25, 120, 10), 45, 56);
    Guest *newcomer = guest_join(venue, (Knock){0});
    assert_dismissed(newcomer, OVERLOADED);
    assert_true(venue->notices[NOTICE_OVERLOADED] > 0);
    venue_destroy(venue);
}

TEST(shedding_ends_when_the_full_load_would_fit) {
    Venue *venue = busy_venue("");
    assert_int_equal(run_host(venue, 100, 100, 14), 33);
    assert_int_equal(run_host(venue, 60, 28, 16), 100);
    assert_false(guest_join(venue, (Knock){0})->closed);
    assert_int_equal(venue->notices[NOTICE_RECOVERED], 1);
    venue_destroy(venue);
}

static void expect_on_every_tick(Venue *venue, uint32_t snapshots) {
    for (uint32_t tick = 0; tick < TICKS_PER_SECOND; tick++) {
        uint64_t before = server_counters(venue->server).snapshots;
        venue_run(venue, 1);
        assert_int_equal(server_counters(venue->server).snapshots - before, snapshots);
    }
}

TEST(an_overloaded_server_spreads_its_rooms_evenly_over_the_ticks) {
    Venue *venue = busy_venue("seats=4");
    expect_on_every_tick(venue, PEOPLE / 2);
    run_at(venue, 100, 16);
    expect_on_every_tick(venue, PEOPLE / 6);
    venue_destroy(venue);
}

static Microseconds by_the_pair(World *world) {
    Microseconds snakes = world_view_all(world)->snake_count;
    return snakes * snakes;
}

static Microseconds costliest_tick(Venue *venue, uint32_t ticks) {
    Microseconds most = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        Microseconds before = venue->work;
        venue_run(venue, 1);
        most = venue->work - before > most ? venue->work - before : most;
    }
    return most;
}

static void add_room_of_bots(Venue *venue, const char *name, int32_t bots) {
    Rules *rules = &venue_add_room(venue, name, "")->rules;
    rules->seats = rules->bots = bots;
    venue_reconfigure(venue);
}

static void note_bots(void *bots, const RoomStatus *room) {
    ((uint32_t *)bots)[room->name[0] - 'a'] = room->bots;
}

TEST(costly_rooms_seat_fewer_bots_and_a_modest_one_keeps_its_own) {
    Venue *venue = venue_create_timed("round_seconds=6", by_the_pair);
    venue->settings.results_seconds = 1;
    add_room_of_bots(venue, "a", 2048);
    add_room_of_bots(venue, "b", 2048);
    add_room_of_bots(venue, "c", 40);
    guest_join(venue, (Knock){.room = "a"});
    guest_join(venue, (Knock){.room = "b"});
    Guest *neighbour = guest_join(venue, (Knock){.room = "c"});
    assert_in_range(costliest_tick(venue, 1), 1, MILLISECONDS(4));

    /* This takes in the start of the next round. */
    assert_in_range(costliest_tick(venue, 9 * TICKS_PER_SECOND - 1), 1, MILLISECONDS(50));
    assert_in_range(costliest_tick(venue, TICKS_PER_SECOND), MILLISECONDS(6), MILLISECONDS(11));
    uint32_t bots[3];
    server_each_room(venue->server, note_bots, bots);
    assert_in_range(bots[0], 45, 70);
    assert_in_range(bots[1], 45, 70);
    assert_int_equal(bots[2], 39);
    assert_int_equal(server_counters(venue->server).bots_withheld, 2 * 2047 - bots[0] - bots[1]);
    assert_int_equal(neighbour->snapshots, 300);
    assert_int_equal(venue->notices[NOTICE_FEWER_BOTS], 2);
    venue_destroy(venue);
}

static Microseconds by_the_snake(World *world) {
    return world_view_all(world)->snake_count;
}

TEST(bots_come_back_once_they_fit) {
    Venue *venue = venue_create_timed("seats=110 bots=110", by_the_pair);
    guest_join(venue, (Knock){0});
    venue_run(venue, 2 * TICKS_PER_SECOND);
    assert_in_range(server_counters(venue->server).bots, 80, 102);
    venue->step_cost = by_the_snake;
    venue_run(venue, 6 * TICKS_PER_SECOND);
    assert_int_equal(server_counters(venue->server).bots, 109);
    venue_destroy(venue);
}

static Microseconds slow_with_two_seats(World *world) {
    return world_rules(world)->seats == 2 ? MILLISECONDS(20) : 0;
}

TEST(a_costly_room_without_bots_slows_alone) {
    Venue *venue = venue_create_timed("", slow_with_two_seats);
    venue_add_room(venue, "slow", "")->rules.seats = 2;
    venue_reconfigure(venue);
    Guest *inside = guest_join(venue, (Knock){.room = "slow"});
    Guest *neighbour = guest_join(venue, (Knock){0});
    venue_run(venue, 10 * TICKS_PER_SECOND);
    assert_in_range(venue->work, SECONDS(5), MILLISECONDS(6200));
    assert_in_range(inside->snapshots, 140, 160);
    assert_int_equal(neighbour->snapshots, 300);
    assert_int_equal(venue->notices[NOTICE_ROOM_SLOWED], 1);
    venue_destroy(venue);
}

static uint32_t snakes_after_a_tick(const char *rules) {
    Venue *venue = venue_create(rules);
    for (uint32_t i = 0; i < 100; i++) {
        guest_join(venue, (Knock){.address = i + 1});
    }
    venue_run(venue, 1);
    uint32_t snakes = world_view_all(venue->world)->snake_count;
    venue_run(venue, 1);
    assert_int_equal(world_view_all(venue->world)->snake_count, 100);
    venue_destroy(venue);
    return snakes;
}

TEST(a_crowd_is_seated_over_several_ticks_unless_the_round_would_close_to_it) {
    assert_int_equal(snakes_after_a_tick("seats=100"), 64);
    assert_int_equal(snakes_after_a_tick("seats=100 mode=survival join_seconds=0"), 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spike_or_a_freeze_sheds_nothing_and_refuses_nobody),
        cmocka_unit_test(shedding_is_in_proportion_to_the_overload),
        cmocka_unit_test(shedding_ends_when_the_full_load_would_fit),
        cmocka_unit_test(an_overloaded_server_spreads_its_rooms_evenly_over_the_ticks),
        cmocka_unit_test(costly_rooms_seat_fewer_bots_and_a_modest_one_keeps_its_own),
        cmocka_unit_test(bots_come_back_once_they_fit),
        cmocka_unit_test(a_costly_room_without_bots_slows_alone),
        cmocka_unit_test(a_crowd_is_seated_over_several_ticks_unless_the_round_would_close_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
