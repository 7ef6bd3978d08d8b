#include "proto/io/replay_store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

enum { STEM_SIZE = 56, PART_NAME_SIZE = REPLAY_NAME_SIZE + 8, NAME_TRIES_MAX = 10000 };

/* Only files of this form count and are ever deleted, so renaming a replay keeps it. */
#define FOUR_DIGITS "[0-9][0-9][0-9][0-9]"
#define OWN_NAMES FOUR_DIGITS FOUR_DIGITS "-" FOUR_DIGITS "[0-9][0-9]-*.rsr"
#define PART ".part"

typedef struct FolderFile {
    char name[REPLAY_NAME_SIZE];
    uint64_t size;
    bool in_progress;
} FolderFile;

struct ReplayStore {
    DIR *folder;
    FolderFile *entries; /* oldest first */
    uint32_t count, capacity;
    uint64_t bytes, bytes_max, deleted;
};

static void add_entry(ReplayStore *store, const char *name, uint64_t size, bool in_progress) {
    store->entries =
        memory_reserve(store->entries, &store->capacity, store->count + 1, sizeof(FolderFile));
    FolderFile *entry = &store->entries[store->count++];
    *entry = (FolderFile){.size = size, .in_progress = in_progress};
    text_copy(entry->name, sizeof entry->name, name);
    store->bytes += size;
}

static void delete_entry(ReplayStore *store, FolderFile *entry, const char *file_name) {
    unlinkat(dirfd(store->folder), file_name, 0);
    store->bytes -= entry->size;
    store->count--;
    memmove(entry, entry + 1, (size_t)(store->entries + store->count - entry) * sizeof *entry);
}

/* The caller knows that it is there, and near the end. */
static FolderFile *find_in_progress(ReplayStore *store, const char *name) {
    FolderFile *entry = &store->entries[store->count - 1];
    while (!entry->in_progress || strcmp(entry->name, name) != 0) {
        entry--;
    }
    return entry;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const FolderFile *)a)->name, ((const FolderFile *)b)->name);
}

static void list_earlier_replays(ReplayStore *store) {
    for (const struct dirent *found; (found = readdir(store->folder)) != NULL;) {
        if (fnmatch(OWN_NAMES PART, found->d_name, 0) == 0) {
            unlinkat(dirfd(store->folder), found->d_name, 0);
        }
        struct stat status;
        if (strlen(found->d_name) < REPLAY_NAME_SIZE && fnmatch(OWN_NAMES, found->d_name, 0) == 0 &&
            fstatat(dirfd(store->folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            add_entry(store, found->d_name, (uint64_t)status.st_size, false);
        }
    }
    if (store->count > 0) {
        qsort(store->entries, store->count, sizeof(FolderFile), compare_names);
    }
}

ReplayStore *replay_store_open(const char *path, uint64_t bytes_max, Error *error) {
    bool usable = (mkdir(path, 0777) == 0 || errno == EEXIST) && access(path, W_OK) == 0;
    DIR *folder = usable ? opendir(path) : NULL;
    if (folder == NULL) {
        error_set(error, "cannot keep replays in %s as uid %u: %s", path, (unsigned)geteuid(),
                  strerror(errno));
        return NULL;
    }
    ReplayStore *store = memory_new(1, sizeof *store);
    store->folder = folder;
    store->bytes_max = bytes_max;
    list_earlier_replays(store);
    return store;
}

void replay_store_close(ReplayStore *store) {
    closedir(store->folder);
    free(store->entries);
    free(store);
}

static bool is_safe_in_a_name(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '-';
}

static void make_stem(char stem[STEM_SIZE], time_t when, const char *title) {
    struct tm parts;
    size_t length = strftime(stem, STEM_SIZE, "%Y%m%d-%H%M%S-", gmtime_r(&when, &parts));
    for (; *title != '\0' && length + 1 < STEM_SIZE; title++) {
        stem[length++] = is_safe_in_a_name(*title) ? *title : '_';
    }
    stem[length] = '\0';
}

static const char *part_name(const StoredReplay *replay, char name[PART_NAME_SIZE]) {
    snprintf(name, PART_NAME_SIZE, "%s" PART, replay->name);
    return name;
}

static int create_if_free(const ReplayStore *store, const StoredReplay *replay) {
    if (faccessat(dirfd(store->folder), replay->name, F_OK, 0) == 0) {
        errno = EEXIST;
        return -1;
    }
    char part[PART_NAME_SIZE];
    return openat(dirfd(store->folder), part_name(replay, part),
                  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool replay_store_begin(ReplayStore *store, StoredReplay *replay, time_t when, const char *title,
                        Error *error) {
    char stem[STEM_SIZE];
    make_stem(stem, when, title);
    snprintf(replay->name, sizeof replay->name, "%s.rsr", stem);
    for (int copy = 2;; copy++) {
        replay->file.descriptor = create_if_free(store, replay);
        if (replay->file.descriptor >= 0) {
            add_entry(store, replay->name, 0, true);
            return true;
        }
        if (errno != EEXIST || copy == NAME_TRIES_MAX) {
            return error_set(error, "%s", strerror(errno));
        }
        snprintf(replay->name, sizeof replay->name, "%s_%d.rsr", stem, copy);
    }
}

/* Deletes nothing unless that makes enough room. */
static bool make_room(ReplayStore *store, size_t size) {
    if (store->bytes + size <= store->bytes_max) {
        return true;
    }
    uint64_t needed = size;
    for (uint32_t i = 0; i < store->count; i++) {
        needed += store->entries[i].in_progress ? store->entries[i].size : 0;
    }
    if (needed > store->bytes_max) {
        return false;
    }
    for (FolderFile *entry = store->entries; store->bytes + size > store->bytes_max;) {
        if (entry->in_progress) {
            entry++;
        } else {
            delete_entry(store, entry, entry->name);
            store->deleted++;
        }
    }
    return true;
}

bool replay_store_append(ReplayStore *store, StoredReplay *replay, const uint8_t *bytes,
                         size_t size, Error *error) {
    if (!make_room(store, size)) {
        return error_set(error, "the replays in progress fill all the space allowed for replays");
    }
    FolderFile *entry = find_in_progress(store, replay->name);
    bool written = replay_file_append(&replay->file, bytes, size);
    if (!written) {
        error_set(error, "%s", strerror(errno));
    }
    /* Half a chunk is of no use, and a full disk needs the space. */
    if (written || ftruncate(replay->file.descriptor, (off_t)entry->size) != 0) {
        entry->size += size;
        store->bytes += size;
    }
    return written;
}

bool replay_store_publish(ReplayStore *store, StoredReplay *replay, Error *error) {
    char part[PART_NAME_SIZE];
    int folder = dirfd(store->folder);
    replay->published =
        replay->published || renameat(folder, part_name(replay, part), folder, replay->name) == 0;
    return replay->published || error_set(error, "%s", strerror(errno));
}

void replay_store_end(ReplayStore *store, StoredReplay *replay) {
    if (replay->file.descriptor < 0) {
        return;
    }
    replay_file_close(&replay->file);
    FolderFile *entry = find_in_progress(store, replay->name);
    entry->in_progress = false;
    if (!replay->published) {
        char part[PART_NAME_SIZE];
        delete_entry(store, entry, part_name(replay, part));
    }
}

uint64_t replay_store_bytes(const ReplayStore *store) {
    return store->bytes;
}

uint64_t replay_store_deleted(const ReplayStore *store) {
    return store->deleted;
}
