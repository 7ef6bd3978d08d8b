/* The player's files, under the XDG directories. No failure here stops the game: it is a notice. */
#pragma once

#include "client/app/notices.h"
#include "config/ini.h"
#include "config/options.h"
#include "os/file.h"

typedef enum Folder { FOLDER_CONFIG, FOLDER_DATA, FOLDER_COUNT } Folder;

typedef struct Store {
    char folders[FOLDER_COUNT][PATH_SIZE]; /* empty if there is no home directory */
    Notices *notices;
} Store;

typedef struct StoredFile {
    Folder folder;
    const char *name;
} StoredFile;

Store store_open(Notices *notices);

/* Gives the path, and makes its folder if that is missing. */
bool store_prepare(const Store *store, StoredFile file, char path[PATH_SIZE], Error *error);

/* Gives the path if there is such a file. */
bool store_find(const Store *store, StoredFile file, char path[PATH_SIZE]);

/* Atomically. */
bool store_write(const Store *store, StoredFile file, const void *bytes, size_t size);

/* Renames an unusable file to a name that is still free, and tells the player why and where. */
void store_set_aside(const Store *store, const char *path, const Error *why);

/* INI files begin with their format's number. Reading goes on past a bad value, so that the rest is
   kept. It returns false if the file had to be set aside, and so is worth writing again. */
bool store_read_ini(const Store *store, StoredFile file, IniVisit visit, void *context);
void store_write_ini(const Store *store, StoredFile file,
                     void (*write)(const void *context, FILE *text), const void *context);

/* An array of structs, stored as one section each. */
typedef struct RecordFile {
    StoredFile file;
    OptionTable table;
    size_t record_size;
    uint32_t capacity;
} RecordFile;

uint32_t store_read_records(const Store *store, const RecordFile *kind, void *records);
void store_write_records(const Store *store, const RecordFile *kind, const void *records,
                         uint32_t count);
