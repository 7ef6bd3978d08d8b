#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/file.h"
#include "tests/config/scratch.h"

static Error error;

static void put(const char *path, const char *text) {
    assert_true(file_write(path, text, strlen(text), FILE_MODE_PUBLIC, &error));
}

static void assert_holds(const char *path, const char *text) {
    char line[64];
    assert_true(file_read_line(path, line, sizeof line, &error));
    assert_string_equal(line, text);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_file_is_written_through_its_links_and_keeps_its_permissions(void **state) {
    assert_true(file_make_directories(scratch_path(state, "dotfiles"), &error));
    assert_int_equal(symlink("dotfiles/hop", scratch_path(state, "link")), 0);
    assert_int_equal(symlink("real", scratch_path(state, "dotfiles/hop")), 0);
    put(scratch_path(state, "link"), "first");
    assert_int_equal(chmod(scratch_path(state, "dotfiles/real"), 0640), 0);
    put(scratch_path(state, "link"), "second");
    assert_holds(scratch_path(state, "dotfiles/real"), "second");
    assert_int_equal(mode_of(scratch_path(state, "dotfiles/real")) & 0777, 0640);
    assert_true(S_ISLNK(mode_of(scratch_path(state, "link"))));

    assert_int_equal(symlink("loop", scratch_path(state, "loop")), 0);
    assert_false(file_write(scratch_path(state, "loop"), "", 0, FILE_MODE_PUBLIC, &error));
}

static void what_is_no_ordinary_file_is_written_to_and_not_replaced(void **state) {
    const char *path = scratch_path(state, "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    put(path, "abc");
    char got[8];
    assert_int_equal(read(reader, got, sizeof got), 3);
    close(reader);
    assert_true(S_ISFIFO(mode_of(path)));
}

/* A limit on the size of files fails a write halfway, just as a full disk does. */
static void a_full_disk_leaves_the_old_contents_and_nothing_else(void **state) {
    const char *path = scratch_path(state, "save");
    put(path, "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool written = file_write(path, "much longer", 11, FILE_MODE_PUBLIC, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_holds(path, "old");
    glob_t others;
    assert_int_equal(glob(scratch_path(state, "save?*"), 0, NULL, &others), GLOB_NOMATCH);
}

TEST(a_tilde_is_the_home_folder_or_an_error) {
    char *const home[] = {"HOME=/home/ada", NULL};
    char path[PATH_SIZE] = "~/snakes";
    assert_true(path_expand(path, path, home, &error));
    assert_string_equal(path, "/home/ada/snakes");
    assert_true(path_expand(path, "./~/a~", home, &error));
    assert_string_equal(path, "./~/a~");
    assert_false(path_expand(path, "~bo/snakes", home, &error));
    assert_false(path_expand(path, "~", NULL, &error));
}

TEST(a_relative_xdg_variable_is_ignored) {
    char *const environment[] = {"HOME=/h", "XDG_DATA_HOME=data", "XDG_CONFIG_HOME=/c", NULL};
    char path[PATH_SIZE];
    assert_true(path_user_folder(path, USER_FOLDER_DATA, environment, &error));
    assert_string_equal(path, "/h/.local/share/ratsnake");
    assert_true(path_user_folder(path, USER_FOLDER_CONFIG, environment, &error));
    assert_string_equal(path, "/c/ratsnake");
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
    assert_int_equal(mode_of(scratch_path(state, "a/b")) & 0777, 0700);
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
        FIXTURE_TEST(a_file_is_written_through_its_links_and_keeps_its_permissions),
        FIXTURE_TEST(what_is_no_ordinary_file_is_written_to_and_not_replaced),
        FIXTURE_TEST(a_full_disk_leaves_the_old_contents_and_nothing_else),
        cmocka_unit_test(a_tilde_is_the_home_folder_or_an_error),
        cmocka_unit_test(a_relative_xdg_variable_is_ignored),
        FIXTURE_TEST(a_file_past_its_limit_is_refused),
        FIXTURE_TEST(directories_are_made_with_their_parents),
        FIXTURE_TEST(a_secret_is_made_once_for_its_owner_alone),
        FIXTURE_TEST(a_damaged_secret_is_reported_and_kept),
        FIXTURE_TEST(a_line_reads_the_same_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
