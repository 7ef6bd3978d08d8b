/* Reading and writing the player's files. No failure here stops the game: the functions of this
   folder add it to the `notices` that they are given. */
#pragma once

#include "client/app/notices.h"
#include "client/platform/storage.h"
#include "config/ini.h"
#include "config/options.h"

bool store_write(Notices *notices, StoredFile file, const void *bytes, size_t size);

/* Puts the file's place in front of an error about its contents. */
void store_name_file(StoredFile file, Error *error);

/* Renames an unusable file to a name that is still free, and tells the player why and where. */
void store_set_aside(Notices *notices, StoredFile file, const Error *why);

/* INI files begin with their format's number. Reading goes on past a bad value, so that the rest is
   kept. It returns false if the file had to be set aside, and so is worth writing again. */
bool store_read_ini(Notices *notices, StoredFile file, IniVisit visit, void *context);
bool store_write_ini(Notices *notices, StoredFile file,
                     void (*write)(const void *context, FILE *text), const void *context);

/* An array of structs, stored as one section each. */
typedef struct RecordFile {
    StoredFile file;
    OptionTable table;
    size_t record_size;
    uint32_t capacity;
} RecordFile;

uint32_t store_read_records(Notices *notices, const RecordFile *kind, void *records);
bool store_write_records(Notices *notices, const RecordFile *kind, const void *records,
                         uint32_t count);
