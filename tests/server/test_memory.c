/* What cannot get its memory is refused, and everybody else plays on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/server/venue.h"
#include "tests/unit.h"

#define HUGE "seats=4096 max_length=11000 "

/* Lets the process map so much more. AddressSanitizer ends a program that meets such a limit. */
static void leave_megabytes(rlim_t megabytes) {
#ifdef __SANITIZE_ADDRESS__
    skip();
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
    skip();
#endif
#endif
    char line[128];
    FILE *sizes = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, sizes));
    fclose(sizes);
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur = strtoul(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + (megabytes << 20);
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST(a_join_is_refused_if_its_room_does_not_fit) {
    leave_megabytes(300);
    Venue *venue = venue_create(HUGE);
    for (char name[] = "a"; name[0] < 'h'; name[0]++) {
        venue_add_room(venue, name, "");
        guest_join(venue, (Knock){.room = name});
    }
    venue_run(venue, 4);
    assert_int_equal(venue->guests[0].snapshots, 2);
    assert_dismissed(&venue->guests[6], OVERLOADED);
    assert_true(venue->notices[NOTICE_NO_MEMORY] > 0);
    assert_false(guest_join(venue, (Knock){.room = "a"})->closed);
    guest_leave(&venue->guests[1]);
    assert_false(guest_join(venue, (Knock){.room = "g"})->closed);
    venue_destroy(venue);
}

TEST(a_room_closes_if_its_next_round_does_not_fit) {
    leave_megabytes(20);
    Venue *venue = venue_create("round_seconds=1");
    venue->settings.results_seconds = 1;
    Rules *rules = &venue_add_room(venue, "den", "")->rules;
    Guest *inside = guest_join(venue, (Knock){.room = "den"});
    Guest *neighbour = guest_join(venue, (Knock){0});
    rules->seats = 4096;
    rules->max_length = FIXED(11000);
    venue_reconfigure(venue);
    venue_run(venue, 3 * TICKS_PER_SECOND);
    assert_dismissed(inside, OVERLOADED);
    assert_int_equal(COUNT(neighbour, ROUND_START), 2);
    venue_destroy(venue);
}

TEST(a_saved_run_is_refused_or_plays_whatever_memory_is_left) {
    leave_megabytes(300);
    Venue *venue = venue_create_solo(HUGE);
    guest_join(venue, (Knock){0});
    venue_run(venue, 2);
    size_t size;
    uint8_t *saved = server_save_run(venue->server, &size);
    venue_destroy(venue);

    venue = venue_create_solo("");
    Error error;
    rlim_t megabytes = 0;
    for (leave_megabytes(1); !server_restore_run(venue->server, saved, size, &error);
         leave_megabytes(++megabytes)) {
        assert_non_null(strstr(error.text, "not enough memory"));
    }
    assert_true(megabytes > 20);
    Guest *guest = guest_join(venue, (Knock){0});
    venue_run(venue, 4);
    assert_int_equal(guest->snapshots, 2);
    venue_destroy(venue);
    free(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_join_is_refused_if_its_room_does_not_fit),
        cmocka_unit_test(a_room_closes_if_its_next_round_does_not_fit),
        cmocka_unit_test(a_saved_run_is_refused_or_plays_whatever_memory_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
