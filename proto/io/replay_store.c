#include "proto/io/replay_store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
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
} FolderFile;

struct ReplayStore {
    DIR *folder;
    FolderFile *finished; /* oldest first; those before `first` are gone */
    uint32_t first, count, capacity;
    uint64_t finished_bytes, in_progress_bytes, bytes_max, deleted;
};

static void add_finished(ReplayStore *store, const char *name, uint64_t size) {
    /* Closing the gap only once it is half of the list keeps the work for each file constant. */
    if (store->first > store->count / 2) {
        store->count -= store->first;
        memmove(store->finished, store->finished + store->first, store->count * sizeof(FolderFile));
        store->first = 0;
    }
    store->finished =
        memory_reserve(store->finished, &store->capacity, store->count + 1, sizeof(FolderFile));
    FolderFile *entry = &store->finished[store->count++];
    *entry = (FolderFile){.size = size};
    text_copy(entry->name, sizeof entry->name, name);
    store->finished_bytes += size;
}

/* Programs may share a folder. Each holds a lock on the files that it is writing, which the system
   lifts however the program ends. */
static bool delete_unless_in_use(const ReplayStore *store, const char *name) {
    int folder = dirfd(store->folder);
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    bool in_use = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    bool deleted = !in_use && unlinkat(folder, name, 0) == 0;
    if (file >= 0) {
        close(file);
    }
    return deleted;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const FolderFile *)a)->name, ((const FolderFile *)b)->name);
}

static void list_earlier_replays(ReplayStore *store) {
    for (const struct dirent *found; (found = readdir(store->folder)) != NULL;) {
        if (fnmatch(OWN_NAMES PART, found->d_name, 0) == 0) {
            delete_unless_in_use(store, found->d_name);
        }
        struct stat status;
        if (strlen(found->d_name) < REPLAY_NAME_SIZE && fnmatch(OWN_NAMES, found->d_name, 0) == 0 &&
            fstatat(dirfd(store->folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            add_finished(store, found->d_name, (uint64_t)status.st_size);
        }
    }
    if (store->count > 0) {
        qsort(store->finished, store->count, sizeof(FolderFile), compare_names);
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
    free(store->finished);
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
    int file = openat(dirfd(store->folder), part_name(replay, part),
                      O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return -1;
    }
    /* Until the lock is held, another program may take the file for a leftover. It may also have
       published a replay of this name since the first look. */
    flock(file, LOCK_EX);
    struct stat status;
    bool is_gone = fstat(file, &status) == 0 && status.st_nlink == 0;
    if (!is_gone && faccessat(dirfd(store->folder), replay->name, F_OK, 0) != 0) {
        return file;
    }
    if (!is_gone) {
        unlinkat(dirfd(store->folder), part, 0);
    }
    close(file);
    errno = EEXIST;
    return -1;
}

bool replay_store_begin(ReplayStore *store, StoredReplay *replay, time_t when, const char *title,
                        Error *error) {
    char stem[STEM_SIZE];
    make_stem(stem, when, title);
    snprintf(replay->name, sizeof replay->name, "%s.rsr", stem);
    for (int copy = 2;; copy++) {
        replay->file.descriptor = create_if_free(store, replay);
        if (replay->file.descriptor >= 0) {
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
    if (store->in_progress_bytes + size > store->bytes_max) {
        return false;
    }
    while (replay_store_bytes(store) + size > store->bytes_max) {
        /* One that another program is still writing is that program's to count. */
        const FolderFile *oldest = &store->finished[store->first++];
        store->deleted += delete_unless_in_use(store, oldest->name);
        store->finished_bytes -= oldest->size;
    }
    return true;
}

bool replay_store_append(ReplayStore *store, StoredReplay *replay, const uint8_t *bytes,
                         size_t size, Error *error) {
    if (!make_room(store, size)) {
        return error_set(error, "the replays in progress fill all the space allowed for replays");
    }
    bool written = replay_file_append(&replay->file, bytes, size);
    if (!written) {
        error_set(error, "%s", strerror(errno));
    }
    /* Half a chunk is of no use, and a full disk needs the space. */
    if (written || ftruncate(replay->file.descriptor, (off_t)replay->size) != 0) {
        replay->size += size;
        store->in_progress_bytes += size;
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
    store->in_progress_bytes -= replay->size;
    if (replay->published) {
        add_finished(store, replay->name, replay->size);
    } else {
        char part[PART_NAME_SIZE];
        unlinkat(dirfd(store->folder), part_name(replay, part), 0);
    }
    replay_file_close(&replay->file);
}

uint64_t replay_store_bytes(const ReplayStore *store) {
    return store->finished_bytes + store->in_progress_bytes;
}

uint64_t replay_store_deleted(const ReplayStore *store) {
    return store->deleted;
}
