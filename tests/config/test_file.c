#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "os/file.h"
#include "tests/config/scratch.h"

static Error error;

static void put(const char *path, const char *text) {
    assert_true(file_write(path, text, strlen(text), FILE_MODE_PUBLIC, &error));
}

static void a_file_past_its_limit_is_refused(void **state) {
    const char *path = scratch_path(state, "five");
    size_t size;
    put(path, "12345");
    char *text = file_read(path, 5, &size, &error);
    assert_string_equal(text, "12345");
    free(text);
    assert_null(file_read(path, 4, &size, &error));
    assert_non_null(strstr(error.text, "five is larger than 4 bytes"));
    assert_null(file_read("/dev/zero", 100000, &size, &error));
    assert_null(file_read(scratch_path(state, "."), 100, &size, &error));
}

static void directories_are_made_with_their_parents(void **state) {
    assert_true(file_make_directories(scratch_path(state, "a/b/c/"), &error));
    assert_true(file_make_directories(scratch_path(state, "a/b"), &error));
    put(scratch_path(state, "a/b/c/file"), "");
    assert_false(file_make_directories(scratch_path(state, "a/b/c/file"), &error));
}

static void a_secret_is_made_once_for_its_owner_alone(void **state) {
    const char *path = scratch_path(state, "key");
    uint8_t first[32] = {0};
    uint8_t second[32] = {1};
    struct stat status;
    assert_true(file_load_or_create_secret(path, first, sizeof first, &error));
    assert_true(file_load_or_create_secret(path, second, sizeof second, &error));
    assert_memory_equal(first, second, sizeof first);
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_damaged_secret_is_reported_and_kept(void **state) {
    const char *path = scratch_path(state, "key");
    uint8_t secret[4];
    char line[16];
    put(path, "0102zz04\n");
    assert_false(file_load_or_create_secret(path, secret, sizeof secret, &error));
    assert_true(file_read_line(path, line, sizeof line, &error));
    assert_string_equal(line, "0102zz04");
}

static void a_line_reads_the_same_however_it_was_saved(void **state) {
    const char *path = scratch_path(state, "password");
    char line[16];
    put(path, "\xEF\xBB\xBF open up \r\n\r\n");
    assert_true(file_read_line(path, line, sizeof line, &error));
    assert_string_equal(line, "open up");
    put(path, "one\ntwo\n");
    assert_false(file_read_line(path, line, sizeof line, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_file_past_its_limit_is_refused),
        FIXTURE_TEST(directories_are_made_with_their_parents),
        FIXTURE_TEST(a_secret_is_made_once_for_its_owner_alone),
        FIXTURE_TEST(a_damaged_secret_is_reported_and_kept),
        FIXTURE_TEST(a_line_reads_the_same_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
