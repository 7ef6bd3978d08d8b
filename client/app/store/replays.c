#include "client/app/store/replays.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "proto/io/replay_file.h"

const StoredFile FOLDER_OF_REPLAYS = {FOLDER_DATA, "replays"};
const StoredFile FOLDER_OF_HOST = {FOLDER_DATA, "host"};
static const StoredFile FOLDER_OF_HOSTED_REPLAYS = {FOLDER_DATA, "host/replays"};

static bool find_folder(const Store *store, bool hosted, char folder[PATH_SIZE]) {
    return store_find(store, hosted ? FOLDER_OF_HOSTED_REPLAYS : FOLDER_OF_REPLAYS, folder);
}

bool replays_path(const Store *store, const ReplayEntry *entry, char path[PATH_SIZE],
                  Error *error) {
    char folder[PATH_SIZE];
    if (!find_folder(store, entry->hosted, folder)) {
        return error_set(error, "the folder of %s is gone", entry->name);
    }
    return path_join(path, folder, entry->name, error);
}

static void insert_by_time(ReplayList *list, const ReplayEntry *entry) {
    uint32_t index = 0;
    while (index < list->count && list->items[index].time > entry->time) {
        index++;
    }
    if (index < REPLAYS_LISTED_MAX) {
        list->count = min_u32(list->count + 1, REPLAYS_LISTED_MAX);
        memmove(&list->items[index + 1], &list->items[index],
                (list->count - 1 - index) * sizeof *entry);
        list->items[index] = *entry;
    }
}

static void consider(const Store *store, ReplayList *list, const char *name, bool hosted) {
    const char *extension = strrchr(name, '.');
    ReplayEntry entry = {.hosted = hosted};
    char path[PATH_SIZE];
    struct stat status;
    if (extension && text_equal_folded(extension, ".rsr") &&
        text_copy(entry.name, sizeof entry.name, name) &&
        replays_path(store, &entry, path, &(Error){0}) && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        entry.time = status.st_mtime;
        insert_by_time(list, &entry);
    }
}

static void list_folder(const Store *store, ReplayList *list, bool hosted) {
    char path[PATH_SIZE];
    DIR *folder = find_folder(store, hosted, path) ? opendir(path) : NULL;
    if (!folder) {
        return;
    }
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        consider(store, list, file->d_name, hosted);
    }
    closedir(folder);
}

void replays_list(const Store *store, ReplayList *list) {
    list->count = 0;
    list_folder(store, list, false);
    list_folder(store, list, true);
}

void replays_examine(const Store *store, ReplayEntry *entry) {
    char path[PATH_SIZE];
    ReplayFile file;
    ReplayReader *reader;
    Error error;
    entry->examined = true;
    entry->readable = replays_path(store, entry, path, &error) &&
                      replay_file_open(&file, path, &reader, &error) == REPLAY_OK;
    if (entry->readable) {
        const ReplayInfo *info = replay_info(reader);
        entry->mode = (uint32_t)info->rules.mode;
        entry->difficulty = (uint32_t)info->rules.difficulty;
        entry->seconds = info->frame_count / TICKS_PER_SECOND;
        replay_close(reader);
        replay_file_close(&file);
    }
}
