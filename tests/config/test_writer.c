#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

#include "os/writer.h"
#include "tests/unit.h"

/* A disk that takes one job for each permit, and refuses as many as it is told to. */
typedef struct SlowDisk {
    sem_t permits;
    _Atomic int refusals;
    char text[32];
} SlowDisk;

static bool write_to_disk(void *context, const void *job, size_t size) {
    SlowDisk *disk = context;
    sem_wait(&disk->permits);
    if (disk->refusals-- > 0) {
        return false;
    }
    memcpy(disk->text + strlen(disk->text), job, size);
    return true;
}

static Writer *start(SlowDisk *disk, unsigned permits, Microseconds retry_after) {
    sem_init(&disk->permits, 0, permits);
    return writer_create(&(WriterDef){write_to_disk, disk, 4, retry_after});
}

TEST(a_stuck_disk_costs_what_is_over_the_limit_and_never_blocks_the_caller) {
    SlowDisk disk = {0};
    Writer *writer = start(&disk, 0, 0);
    assert_true(writer_submit(writer, "abc", 3));
    assert_false(writer_submit(writer, "XX", 2));
    assert_true(writer_submit(writer, "d", 1));
    writer_insist(writer, "ef", 2);
    assert_false(writer_flush(writer, MILLISECONDS(1)));
    assert_int_equal(writer_counters(writer).waiting, 3);
    assert_int_equal(writer_counters(writer).dropped, 1);
    for (int i = 0; i < 3; i++) {
        sem_post(&disk.permits);
    }
    assert_int_equal(writer_destroy(writer), 0);
    assert_string_equal(disk.text, "abcdef");
}

TEST(a_job_that_fails_is_tried_again) {
    SlowDisk disk = {.refusals = 3};
    Writer *writer = start(&disk, 100, MILLISECONDS(1));
    writer_submit(writer, "a", 1);
    assert_true(writer_flush(writer, SECONDS(60)));
    assert_string_equal(disk.text, "a");
    assert_int_equal(writer_counters(writer).failures, 3);
    assert_int_equal(writer_counters(writer).writes, 1);
    writer_destroy(writer);
}

TEST(a_job_that_fails_holds_up_no_other) {
    SlowDisk disk = {.refusals = 1};
    Writer *writer = start(&disk, 100, SECONDS(3600));
    writer_submit(writer, "a", 1);
    writer_submit(writer, "b", 1);
    while (writer_counters(writer).writes == 0) {
        writer_flush(writer, MILLISECONDS(1));
    }
    assert_int_equal(writer_destroy(writer), 0);
    assert_string_equal(disk.text, "ba");
}

TEST(closing_waits_for_no_retry_and_counts_what_is_left) {
    SlowDisk disk = {.refusals = 100};
    Writer *writer = start(&disk, 100, SECONDS(3600));
    writer_submit(writer, "a", 1);
    writer_submit(writer, "b", 1);
    assert_int_equal(writer_destroy(writer), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stuck_disk_costs_what_is_over_the_limit_and_never_blocks_the_caller),
        cmocka_unit_test(a_job_that_fails_is_tried_again),
        cmocka_unit_test(a_job_that_fails_holds_up_no_other),
        cmocka_unit_test(closing_waits_for_no_retry_and_counts_what_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
