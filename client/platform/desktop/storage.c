/* Files under the XDG directories. */
#include "client/platform/storage.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/file.h"
#include "proto/io/replay_file.h"
#include "proto/io/replay_folder.h"

_Static_assert((int)PLACE_SIZE == (int)PATH_SIZE, "a place is a path");

static bool find_folder(StoredFile file, char path[PATH_SIZE], Error *error) {
    UserFolder folder = file.folder == FOLDER_CONFIG ? USER_FOLDER_CONFIG : USER_FOLDER_DATA;
    return path_user_folder(path, folder, environ, error);
}

bool storage_place(StoredFile file, char place[PLACE_SIZE], Error *error) {
    char folder[PATH_SIZE];
    return find_folder(file, folder, error) && path_join(place, folder, file.name, error);
}

/* Gives the path, and makes its folder if that is missing. */
static bool prepare(StoredFile file, char path[PATH_SIZE], Error *error) {
    return find_folder(file, path, error) && file_make_directories(path, error) &&
           storage_place(file, path, error);
}

bool storage_has(StoredFile file) {
    char path[PATH_SIZE];
    return storage_place(file, path, &(Error){0}) && file_exists(path);
}

void *storage_read(StoredFile file, size_t limit, size_t *size, Error *error) {
    char path[PATH_SIZE];
    return storage_place(file, path, error) ? file_read(path, limit, size, error) : NULL;
}

bool storage_write(StoredFile file, const void *bytes, size_t size, Error *error) {
    char path[PATH_SIZE];
    return prepare(file, path, error) && file_write(path, bytes, size, FILE_MODE_PUBLIC, error);
}

/* A symbolic link stays, so that the next write goes where the player wants it. */
static bool remove_contents(const char *path) {
    char target[PATH_MAX];
    return realpath(path, target) && remove(target) == 0;
}

/* What a link leads to may be on another file system, so it is copied. */
static bool move_from_behind_link(const char *link, const char *to) {
    Error error;
    size_t size;
    void *bytes = file_read(link, INT32_MAX, &size, &error);
    bool copied = bytes && file_write(to, bytes, size, FILE_MODE_PRIVATE, &error);
    free(bytes);
    if (copied && !remove_contents(link)) {
        remove(to);
        return false;
    }
    return copied;
}

bool storage_rename(StoredFile file, const char *new_name) {
    char from[PATH_SIZE], to[PATH_SIZE];
    Error error;
    struct stat status;
    if (!storage_place(file, from, &error) ||
        !storage_place((StoredFile){file.folder, new_name}, to, &error) ||
        lstat(from, &status) != 0) {
        return false;
    }
    return S_ISLNK(status.st_mode) ? move_from_behind_link(from, to) : rename(from, to) == 0;
}

bool storage_remove(StoredFile file) {
    char path[PATH_SIZE];
    return storage_place(file, path, &(Error){0}) && remove_contents(path);
}

bool storage_load_or_create_secret(StoredFile file, uint8_t *secret, size_t size, Error *error) {
    char path[PATH_SIZE];
    return prepare(file, path, error) && file_load_or_create_secret(path, secret, size, error);
}

void storage_list(StoredFile folder, void (*visit)(void *context, const char *name, int64_t time),
                  void *context) {
    char path[PATH_SIZE];
    DIR *listing = storage_place(folder, path, &(Error){0}) ? opendir(path) : NULL;
    if (!listing) {
        return;
    }
    for (const struct dirent *file = readdir(listing); file; file = readdir(listing)) {
        struct stat status;
        if (fstatat(dirfd(listing), file->d_name, &status, 0) == 0 && S_ISREG(status.st_mode)) {
            visit(context, file->d_name, status.st_mtime);
        }
    }
    closedir(listing);
}

bool storage_open_replay(const char *place, ReplaySource *source, Error *error) {
    ReplayFile *file = memory_new(1, sizeof *file);
    if (!replay_file_open_source(file, place, source, error)) {
        free(file);
        return false;
    }
    source->context = file;
    return true;
}

void storage_close_replay(ReplaySource source) {
    replay_file_close(source.context);
    free(source.context);
}

bool storage_is_hidden(void) {
    return false;
}

#define ONLY_IF_HIDDEN() check_failed("a desktop's files are not hidden", __FILE__, __LINE__)

void storage_download_replay(const char *place) {
    (void)place;
    ONLY_IF_HIDDEN();
}

void storage_pick_replay(void) {
    ONLY_IF_HIDDEN();
}

void storage_export_player(void) {
    ONLY_IF_HIDDEN();
}

void storage_import_player(void) {
    ONLY_IF_HIDDEN();
}

/* Here, a Recordings is a ReplayFolder under another name. */
Recordings *recordings_open(StoredFile folder, uint64_t bytes_max, Error *error) {
    char path[PATH_SIZE];
    ReplayFolderDef def = {.path = path, .disk_bytes_max = bytes_max};
    return prepare(folder, path, error) ? (Recordings *)replay_folder_create(&def, error) : NULL;
}

ReplaySink recordings_begin(Recordings *recordings, const char *title) {
    return replay_folder_begin((ReplayFolder *)recordings, title);
}

bool recordings_take_problem(Recordings *recordings, Error *problem) {
    return replay_folder_take_problem((ReplayFolder *)recordings, problem);
}

void recordings_close(Recordings *recordings) {
    if (recordings) {
        replay_folder_destroy((ReplayFolder *)recordings);
    }
}
