#include "tools/sim/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"

void path_list_add(PathList *list, const char *path) {
    size_t size = strlen(path) + 1;
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(char *));
    list->items[list->count++] = memcpy(memory_new(size, 1), path, size);
}

bool path_list_has(const PathList *list, const char *path) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], path) == 0) {
            return true;
        }
    }
    return false;
}

void path_list_free(PathList *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (PathList){0};
}

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

bool path_make_folder(const char *path, Error *error) {
    char parent[PATH_SIZE];
    for (size_t end = 1; end <= strlen(path) && end < sizeof parent; end++) {
        if (path[end] == '/' || path[end] == '\0') {
            text_copy(parent, end + 1, path);
            mkdir(parent, 0777);
        }
    }
    return file_make_directories(path, error); /* which says why, if it is still missing */
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_same_file(const char *path, const char *other_path) {
    struct stat file;
    struct stat other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_dev == other.st_dev &&
           file.st_ino == other.st_ino;
}

size_t path_length_without_ini(const char *path) {
    size_t length = strlen(path);
    size_t ending = strlen(".ini");
    return length > ending && text_equal_folded(path + length - ending, ".ini") ? length - ending
                                                                                : length;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool add_folder(PathList *list, const char *folder, Error *error);

static bool add_entry(PathList *list, const char *folder, const char *name, Error *error) {
    char path[PATH_SIZE];
    struct stat status;
    if (!path_join(path, folder, name, error)) {
        return false;
    }
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return add_folder(list, path, error);
    }
    if (path_length_without_ini(name) < strlen(name)) {
        path_list_add(list, path);
    }
    return true;
}

static bool add_folder(PathList *list, const char *folder, Error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        return error_set(error, "cannot read %.300s: %s", folder, strerror(errno));
    }
    bool added = true;
    for (int i = 0; i < count; i++) {
        added = added && add_entry(list, folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return added;
}

bool path_list_add_scenarios(PathList *list, const char *path, Error *error) {
    if (!path_is_folder(path)) {
        path_list_add(list, path);
        return true;
    }
    char folder[PATH_SIZE];
    text_copy(folder, sizeof folder, path);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--) {
        folder[length - 1] = '\0';
    }
    uint32_t before = list->count;
    return add_folder(list, folder, error) &&
           (list->count > before || error_set(error, "%.300s holds no .ini file", path));
}
