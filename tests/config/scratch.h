/* A fixture: a folder of the test's own, which is removed afterwards. */
#pragma once

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/file.h"
#include "tests/unit.h"

#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, scratch_create, scratch_remove)

typedef struct Scratch {
    char folder[32];
    char path[PATH_SIZE];
} Scratch;

static inline int scratch_create(void **state) {
    static Scratch scratch;
    scratch = (Scratch){.folder = "/tmp/ratsnake-XXXXXX"};
    *state = &scratch;
    return mkdtemp(scratch.folder) == NULL;
}

static inline int scratch_remove_one(const char *path, const struct stat *status, int kind,
                                     struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static inline int scratch_remove(void **state) {
    const Scratch *scratch = *state;
    return nftw(scratch->folder, scratch_remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

/* Lasts until the next call. */
static inline const char *scratch_path(void **state, const char *name) {
    Scratch *scratch = *state;
    snprintf(scratch->path, sizeof scratch->path, "%s/%s", scratch->folder, name);
    return scratch->path;
}
