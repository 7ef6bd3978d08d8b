#include "client/app/store/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "config/value.h"

enum { INI_FORMAT = 1 };

static void find_folder(char path[PATH_SIZE], const char *variable, const char *below_home) {
    const char *base = getenv(variable);
    const char *home = getenv("HOME");
    int length = -1;
    /* The XDG specification says to ignore a relative path. */
    if (base && base[0] == '/') {
        length = snprintf(path, PATH_SIZE, "%s/ratsnake", base);
    } else if (home && home[0] != '\0') {
        length = snprintf(path, PATH_SIZE, "%s/%s/ratsnake", home, below_home);
    }
    if (length < 0 || length >= PATH_SIZE) {
        path[0] = '\0';
    }
}

Store store_open(Notices *notices) {
    Store store = {.notices = notices};
    find_folder(store.folders[FOLDER_CONFIG], "XDG_CONFIG_HOME", ".config");
    find_folder(store.folders[FOLDER_DATA], "XDG_DATA_HOME", ".local/share");
    return store;
}

bool store_prepare(const Store *store, StoredFile file, char path[PATH_SIZE], Error *error) {
    const char *folder = store->folders[file.folder];
    if (folder[0] == '\0') {
        return error_set(error, "there is no folder for %s, because HOME is not set", file.name);
    }
    return file_make_directories(folder, error) && path_join(path, folder, file.name, error);
}

bool store_find(const Store *store, StoredFile file, char path[PATH_SIZE]) {
    const char *folder = store->folders[file.folder];
    return folder[0] != '\0' && path_join(path, folder, file.name, &(Error){0}) &&
           file_exists(path);
}

bool store_write(const Store *store, StoredFile file, const void *bytes, size_t size) {
    char path[PATH_SIZE];
    Error error;
    if (store_prepare(store, file, path, &error) &&
        file_write(path, bytes, size, FILE_MODE_PUBLIC, &error)) {
        return true;
    }
    error_prefix(&error, "Could not save: ");
    notices_add(store->notices, &error);
    return false;
}

void store_set_aside(const Store *store, const char *path, const Error *why) {
    char aside[PATH_SIZE + 32];
    unsigned number = 1;
    do {
        snprintf(aside, sizeof aside, "%s.damaged-%u", path, number++);
    } while (file_exists(aside));

    Error notice = *why;
    if (rename(path, aside) == 0) {
        error_prefix(&notice, "A file could not be used, and was set aside as %s. ",
                     strrchr(aside, '/') + 1);
    }
    notices_add(store->notices, &notice);
}

typedef struct IniReading {
    const char *path;
    IniVisit visit;
    void *context;
    bool damaged;
    Error first_fault;
} IniReading;

static bool check_format(const IniEntry *entry, Error *error) {
    uint64_t format = INI_FORMAT;
    if (entry->key && text_equal_folded(entry->key, "format") &&
        !value_parse_whole(entry->value, 1, UINT32_MAX, &format, error)) {
        return error_prefix(error, "format: ");
    }
    return format <= INI_FORMAT || error_set(error, "it comes from a newer release of Ratsnake");
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
    IniReading *reading = context;
    bool good = strcmp(entry->section, "file") == 0
                    ? check_format(entry, error)
                    : reading->visit(reading->context, entry, error);
    if (!good && !reading->damaged) {
        reading->damaged = true;
        reading->first_fault = *error;
        error_prefix(&reading->first_fault, "%s:%u: ", reading->path, entry->line);
    }
    return true;
}

bool store_read_ini(const Store *store, StoredFile file, IniVisit visit, void *context) {
    char path[PATH_SIZE];
    if (!store_find(store, file, path)) {
        return true;
    }
    IniReading reading = {.path = path, .visit = visit, .context = context};
    Error error;
    if (ini_read_file(path, read_entry, &reading, &error) && !reading.damaged) {
        return true;
    }
    store_set_aside(store, path, reading.damaged ? &reading.first_fault : &error);
    return false;
}

void store_write_ini(const Store *store, StoredFile file,
                     void (*write)(const void *context, FILE *text), const void *context) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bytes, &size);
    CHECK(text);
    fprintf(text, "[file]\nformat = %d\n\n", INI_FORMAT);
    write(context, text);
    CHECK(fclose(text) == 0);
    store_write(store, file, bytes, size);
    free(bytes);
}
