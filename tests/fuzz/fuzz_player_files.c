/* The files that the game keeps for a player. The first byte picks the file, and the rest is its
   contents. A saved run is given a true checksum. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "client/app/store/achievements.h"
#include "client/app/store/communities.h"
#include "client/app/store/saves.h"
#include "client/app/store/servers.h"
#include "client/app/store/settings.h"
#include "os/file.h"
#include "tests/fuzz/fuzz.h"

typedef enum Kind { SETTINGS, SERVERS, RUNS, SAVE, PROGRESS, COMMUNITIES, KIND_COUNT } Kind;

enum { CHECKSUM_SIZE = sizeof(uint64_t), SEED_SIZE_MAX = 1 << 16 };

static const char *const NAMES[KIND_COUNT] = {"settings.ini", "servers.ini",  "runs.ini",
                                              "hunt.save",    "progress.ini", "communities.ini"};

/* In memory, since the store waits for each write to reach the disk. */
static char folder[] = "/dev/shm/ratsnake-fuzz-XXXXXX";
static Notices notices;

static char files[PATH_SIZE];

static void remove_folder(void) {
    rmdir(files);
    rmdir(folder);
}

static void open_store(void) {
    if (files[0] == '\0') {
        Error error;
        CHECK(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
        CHECK(path_join(files, folder, "ratsnake", &error) && file_make_directories(files, &error));
        CHECK(setenv("XDG_CONFIG_HOME", folder, 1) == 0 && setenv("XDG_DATA_HOME", folder, 1) == 0);
    }
    notices.count = 0;
}

static const char *path_of(Kind kind, const char *suffix) {
    static char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/ratsnake/%s%s", folder, NAMES[kind], suffix);
    return path;
}

static void put_file(Kind kind, Bytes contents) {
    FILE *file = fopen(path_of(kind, ""), "wb");
    CHECK(file != NULL);
    fwrite(contents.data, 1, contents.size, file);
    if (kind == SAVE) {
        fwrite(&(uint64_t){htole64(XXH64(contents.data, contents.size, 0))}, CHECKSUM_SIZE, 1,
               file);
    }
    CHECK(fclose(file) == 0);
}

static void load(Kind kind) {
    static KnownServers servers;
    static Runs runs;
    if (kind == SETTINGS) {
        PlayerSettings settings = settings_load(&notices);
        settings_save(&notices, &settings);
    } else if (kind == SERVERS) {
        servers_load(&notices, &servers);
        servers_remember(&notices, &(Invite){"localhost", DEFAULT_PORT, ""}, "The den");
    } else if (kind == COMMUNITIES) {
        communities_choose(&notices, &(Community){"https://example.org/", "Snake Club"});
    } else if (kind == RUNS) {
        runs_load(&notices, &runs);
        runs_add(&notices, &runs,
                 &(RunSummary){.edition = 2, .score = 120, .length = 300, .seconds = 41});
    } else if (kind == PROGRESS) {
        Achievements achievements = {0};
        achievements_load(&notices, &achievements);
        achievements_add_lesson(&achievements, &(LessonRecord){"chase", MEDAL_SILVER, 4, 900});
        CHECK(rewards_unlocked(&achievements) < 1U << EARNED_SKIN_COUNT);
        achievements_save(&notices, &achievements);
    } else {
        free(save_read(&notices, MODE_HUNT).bytes);
    }
}

void fuzz_one(Bytes input) {
    if (input.size == 0) {
        return;
    }
    open_store();
    Kind kind = input.data[0] % KIND_COUNT;
    put_file(kind, (Bytes){input.data + 1, input.size - 1});
    load(kind);

    /* Whatever was there, what the game has written in its place reads without a complaint. */
    notices.count = 0;
    load(kind);
    CHECK(notices.count == 0);
    unlink(path_of(kind, ""));
    unlink(path_of(kind, ".damaged-1"));
}

void fuzz_write_seeds(void) {
    open_store();
    save_write(&notices,
               &(Save){{.mode = MODE_HUNT, .edition = 2, .score = 120}, (uint8_t[]){1, 2, 3}, 3});
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        load(kind);
        size_t size;
        Error error;
        uint8_t *bytes = file_read(path_of(kind, ""), SEED_SIZE_MAX, &size, &error);
        CHECK(bytes != NULL);
        seed_add((Bytes){&(uint8_t){(uint8_t)kind}, 1});
        seed_write((Bytes){bytes, kind == SAVE ? size - CHECKSUM_SIZE : size});
        free(bytes);
        unlink(path_of(kind, ""));
    }
}
