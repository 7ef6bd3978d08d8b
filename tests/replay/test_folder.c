/* The folder that a server records into. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "os/file.h"
#include "proto/io/replay_file.h"
#include "proto/io/replay_folder.h"
#include "proto/io/replay_store.h"
#include "tests/replay/tape.h"
#include "tests/unit.h"

enum { QUEUE_BYTES = 200000 };

static const char MATCH[] = "[match]\nticks = 700\n[rules]\nbots = 2\n";

typedef struct Fixture {
    char path[PATH_SIZE];
    uint32_t replay_size;
    glob_t files;
    Error problem;
} Fixture;

/* Sorted by name. */
static size_t list(Fixture *fixture, const char *pattern) {
    char path[PATH_SIZE];
    Error error;
    assert_true(path_join(path, fixture->path, pattern, &error));
    globfree(&fixture->files);
    fixture->files = (glob_t){0};
    return glob(path, 0, NULL, &fixture->files) == 0 ? fixture->files.gl_pathc : 0;
}

static int set_up(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    Tape tape = {0};
    record_scenario(MATCH, tape_sink(&tape));
    fixture->replay_size = tape.size;
    free(tape.bytes);
    strcpy(fixture->path, "replays-XXXXXX");
    return mkdtemp(fixture->path) == NULL;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    for (size_t i = list(fixture, "*"); i > 0; i--) {
        unlink(fixture->files.gl_pathv[i - 1]);
    }
    int status = rmdir(fixture->path);
    globfree(&fixture->files);
    free(fixture);
    return status;
}

static ReplayFolder *open_folder(const Fixture *fixture, uint64_t disk_bytes, size_t queue_bytes) {
    Error error;
    ReplayFolder *folder =
        replay_folder_create(&(ReplayFolderDef){fixture->path, disk_bytes, queue_bytes}, &error);
    assert_non_null(folder);
    return folder;
}

static void pause_briefly(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static uint64_t endings(ReplayFolder *folder) {
    ReplayFolderCounters counters = replay_folder_counters(folder);
    return counters.finished + counters.cut_short;
}

static void wait_for_endings(Fixture *fixture, ReplayFolder *folder, uint64_t count) {
    while (endings(folder) < count) {
        pause_briefly();
    }
    replay_folder_take_problem(folder, &fixture->problem);
}

static void record_and_wait(Fixture *fixture, ReplayFolder *folder, const char *title) {
    uint64_t before = endings(folder);
    record_scenario(MATCH, replay_folder_begin(folder, title));
    wait_for_endings(fixture, folder, before + 1);
}

static ReplayStatus read_only_match(Fixture *fixture, const char *pattern, uint32_t *frames) {
    assert_int_equal(list(fixture, pattern), 1);
    ReplayFile file;
    ReplaySource source;
    Error error;
    assert_true(replay_file_open_source(&file, fixture->files.gl_pathv[0], &source, &error));
    ReplayStatus status = read_through(source, frames, &error);
    replay_file_close(&file);
    return status;
}

static void put_file(const Fixture *fixture, const char *name) {
    char path[PATH_SIZE];
    Error error;
    void *zeros = calloc(fixture->replay_size, 1);
    assert_true(path_join(path, fixture->path, name, &error));
    assert_true(file_write(path, zeros, fixture->replay_size, FILE_MODE_PUBLIC, &error));
    free(zeros);
}

static void title_cannot_leave_the_folder_or_overwrite_a_replay(void **state) {
    Fixture *fixture = *state;
    ReplayFolder *folder = open_folder(fixture, UINT64_MAX, 0);
    for (int i = 0; i < 4; i++) {
        record_scenario(MATCH, replay_folder_begin(folder, i == 0 ? "../a b" : "den"));
    }
    replay_folder_destroy(folder);
    uint32_t frames;
    assert_int_equal(read_only_match(fixture, "2*-___a_b.rsr", &frames), REPLAY_END);
    assert_int_equal(frames, 701);
    assert_int_equal(list(fixture, "*-den*.rsr"), 3);
}

static void oldest_replays_go_first_and_other_files_never(void **state) {
    Fixture *fixture = *state;
    put_file(fixture, "20010101-000000-older.rsr");
    put_file(fixture, "20020101-000000-old.rsr");
    put_file(fixture, "1-best-match.rsr");
    ReplayFolder *folder = open_folder(fixture, fixture->replay_size * 5 / 2, 0);
    record_and_wait(fixture, folder, "first");
    assert_int_equal(list(fixture, "*-older.rsr"), 0);
    assert_int_equal(list(fixture, "*-old.rsr"), 1);
    record_and_wait(fixture, folder, "second");
    record_and_wait(fixture, folder, "third");
    ReplayFolderCounters counters = replay_folder_counters(folder);
    replay_folder_destroy(folder);
    assert_int_equal(counters.deleted, 3);
    assert_int_equal(counters.disk_bytes, 2 * fixture->replay_size);
    assert_int_equal(list(fixture, "*"), 3);
    assert_int_equal(list(fixture, "*-second.rsr") + list(fixture, "*-third.rsr"), 2);
    assert_int_equal(list(fixture, "1-best-match.rsr"), 1);
}

static void assert_cut_but_readable(Fixture *fixture, const char *reason) {
    uint32_t frames;
    assert_non_null(strstr(fixture->problem.text, reason));
    assert_int_equal(read_only_match(fixture, "*-cut.rsr", &frames), REPLAY_CUT);
    assert_in_range(frames, 120, 600);
}

static void replay_larger_than_the_cap_is_cut_short(void **state) {
    Fixture *fixture = *state;
    ReplayFolder *folder = open_folder(fixture, fixture->replay_size / 2, 0);
    record_and_wait(fixture, folder, "cut");
    assert_true(replay_folder_counters(folder).disk_bytes <= fixture->replay_size / 2);
    replay_folder_destroy(folder);
    assert_cut_but_readable(fixture, "space allowed");
}

/* A limit on the size of files fails a write halfway, just as a full disk does. */
static void recording_goes_on_after_the_disk_was_full(void **state) {
    Fixture *fixture = *state;
    ReplayFolder *folder = open_folder(fixture, UINT64_MAX, 0);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){fixture->replay_size / 2, usual.rlim_max});
    record_and_wait(fixture, folder, "cut");
    setrlimit(RLIMIT_FSIZE, &usual);
    record_and_wait(fixture, folder, "whole");
    replay_folder_destroy(folder);
    assert_cut_but_readable(fixture, "File too large");
    uint32_t frames;
    assert_int_equal(read_only_match(fixture, "*-whole.rsr", &frames), REPLAY_END);
}

static void write_third_chunk_too_large(void *context, const ReplayChunk *chunk) {
    static const uint8_t large[QUEUE_BYTES + 1];
    const ReplaySink *sink = context;
    ReplayChunk swollen = {chunk->type, chunk->first_frame, chunk->frame_count, large,
                           sizeof large};
    sink->write(sink->context, chunk->first_frame == 240 ? &swollen : chunk);
}

static void pass_close_on(void *context) {
    const ReplaySink *sink = context;
    sink->close(sink->context);
}

static void replay_that_overruns_the_queue_ends_without_a_gap(void **state) {
    Fixture *fixture = *state;
    ReplayFolder *folder = open_folder(fixture, UINT64_MAX, QUEUE_BYTES);
    ReplaySink sink = replay_folder_begin(folder, "cut");
    record_scenario(MATCH, (ReplaySink){&sink, write_third_chunk_too_large, pass_close_on});
    wait_for_endings(fixture, folder, 1);
    replay_folder_destroy(folder);
    uint32_t frames;
    assert_non_null(strstr(fixture->problem.text, "does not keep up"));
    assert_int_equal(read_only_match(fixture, "*-cut.rsr", &frames), REPLAY_CUT);
    assert_int_equal(frames, 240);
}

static void replay_with_no_tick_on_disk_leaves_no_file(void **state) {
    Fixture *fixture = *state;
    put_file(fixture, "20010101-000000-killed.rsr.part");
    ReplayFolder *folder = open_folder(fixture, UINT64_MAX, 0);
    ReplaySink sink = replay_folder_begin(folder, "early");
    sink.write(sink.context, &(ReplayChunk){REPLAY_CHUNK_HEADER, 0, 0, (const uint8_t *)"", 0});
    while (replay_folder_counters(folder).disk_bytes == 0) {
        pause_briefly();
    }
    assert_int_equal(list(fixture, "*.rsr"), 0);
    sink.close(sink.context);
    replay_folder_destroy(folder);
    assert_int_equal(list(fixture, "*"), 0);
}

static void replays_in_progress_survive_another_program_in_the_folder(void **state) {
    Fixture *fixture = *state;
    Error error;
    ReplayStore *first = replay_store_open(fixture->path, UINT64_MAX, &error);
    StoredReplay replays[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        assert_true(replay_store_begin(first, &replays[i], 0, "first", &error));
        assert_true(replay_store_append(first, &replays[i], (const uint8_t *)"12", 2, &error));
    }
    assert_true(replay_store_publish(first, &replays[0], &error));

    ReplayFolder *second = open_folder(fixture, fixture->replay_size, 0);
    record_and_wait(fixture, second, "second");
    replay_folder_destroy(second);
    assert_true(replay_store_publish(first, &replays[1], &error));
    replay_store_end(first, &replays[0]);
    replay_store_end(first, &replays[1]);
    replay_store_close(first);
    assert_int_equal(list(fixture, "*-first*.rsr"), 2);
    uint32_t frames;
    assert_int_equal(read_only_match(fixture, "*-second.rsr", &frames), REPLAY_END);
}

static void thousands_of_replays_over_the_limit_go_oldest_first(void **state) {
    Fixture *fixture = *state;
    Error error;
    put_file(fixture, "kept");
    char original[PATH_SIZE];
    assert_true(path_join(original, fixture->path, "kept", &error));
    for (int i = 0; i < 3000; i++) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%.100s/20010101-%06d-old.rsr", fixture->path, i);
        assert_int_equal(link(original, path), 0);
    }
    ReplayFolder *folder = open_folder(fixture, 4 * (uint64_t)fixture->replay_size, 0);
    record_and_wait(fixture, folder, "first");
    record_and_wait(fixture, folder, "second");
    assert_int_equal(replay_folder_counters(folder).deleted, 2998);
    replay_folder_destroy(folder);
    assert_int_equal(list(fixture, "*-00299[89]-old.rsr"), 2);
    assert_int_equal(list(fixture, "*.rsr"), 4);
}

TEST(folder_that_cannot_be_made_is_named) {
    Error error;
    const char *path = TESTS_DIR "/unit.h/replays";
    assert_null(replay_folder_create(&(ReplayFolderDef){path, 1, 0}, &error));
    assert_non_null(strstr(error.text, path));
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(title_cannot_leave_the_folder_or_overwrite_a_replay),
        IN_A_FOLDER(oldest_replays_go_first_and_other_files_never),
        IN_A_FOLDER(replay_larger_than_the_cap_is_cut_short),
        IN_A_FOLDER(recording_goes_on_after_the_disk_was_full),
        IN_A_FOLDER(replay_that_overruns_the_queue_ends_without_a_gap),
        IN_A_FOLDER(replay_with_no_tick_on_disk_leaves_no_file),
        IN_A_FOLDER(replays_in_progress_survive_another_program_in_the_folder),
        IN_A_FOLDER(thousands_of_replays_over_the_limit_go_oldest_first),
        cmocka_unit_test(folder_that_cannot_be_made_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
