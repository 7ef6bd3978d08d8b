#include "tests/app/home.h"

#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/fixed_chance.h"

static char home[64];

int home_set_up(void **state) {
    (void)state;
    fixed_chance_start();
    strcpy(home, "/tmp/ratsnake-XXXXXX");
    assert_non_null(mkdtemp(home));
    setenv("XDG_CONFIG_HOME", home_path("config"), 1);
    setenv("XDG_DATA_HOME", home_path("data"), 1);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int home_tear_down(void **state) {
    (void)state;
    home_fill_disk(false);
    return nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *home_path(const char *name) {
    static char path[PATH_SIZE];
    assert_true(path_join(path, home, name, &(Error){0}));
    return path;
}

void home_write(const char *name, const void *bytes, size_t size) {
    Error error;
    assert_true(file_make_directories(home_path("config/ratsnake"), &error));
    assert_true(file_make_directories(home_path("data/ratsnake"), &error));
    assert_true(file_write(home_path(name), bytes, size, FILE_MODE_PRIVATE, &error));
}

void home_write_text(const char *name, const char *text) {
    home_write(name, text, strlen(text));
}

void home_fill_disk(bool full) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = full ? 0 : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static char *read_whole(const char *path, size_t *size) {
    Error error;
    char *bytes = file_read(path, INI_FILE_MAX, size, &error);
    if (!bytes) {
        fail_msg("%s", error.text);
    }
    return bytes;
}

void home_copy_sample(const char *sample, const char *name) {
    char path[PATH_SIZE];
    size_t size;
    assert_true(path_join(path, TESTS_DIR "/formats", sample, &(Error){0}));
    char *bytes = read_whole(path, &size);
    home_write(name, bytes, size);
    free(bytes);
}

char *home_read(const char *name, size_t *size) {
    return read_whole(home_path(name), size);
}
