#include "client/app/store/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "config/value.h"

enum { INI_FORMAT = 1, ASIDE_NAME_SIZE = 96 };

bool store_write(Notices *notices, StoredFile file, const void *bytes, size_t size) {
    Error error;
    if (storage_write(file, bytes, size, &error)) {
        return true;
    }
    error_prefix(&error, "Could not save: ");
    notices_add(notices, &error);
    return false;
}

void store_name_file(StoredFile file, Error *error) {
    char place[PLACE_SIZE];
    error_prefix(error, "%s: ", storage_place(file, place, &(Error){0}) ? place : file.name);
}

void store_set_aside(Notices *notices, StoredFile file, const Error *why) {
    char aside[ASIDE_NAME_SIZE];
    unsigned number = 1;
    do {
        snprintf(aside, sizeof aside, "%s.damaged-%u", file.name, number++);
    } while (storage_has((StoredFile){file.folder, aside}));

    Error notice = *why;
    if (storage_rename(file, aside)) {
        error_prefix(&notice, "A file could not be used, and was set aside as %s. ", aside);
    }
    notices_add(notices, &notice);
}

typedef struct IniReading {
    const char *place;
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
        error_prefix(&reading->first_fault, "%s:%u: ", reading->place, entry->line);
    }
    return true;
}

bool store_read_ini(Notices *notices, StoredFile file, IniVisit visit, void *context) {
    char place[PLACE_SIZE];
    Error error;
    if (!storage_has(file) || !storage_place(file, place, &error)) {
        return true;
    }
    IniReading reading = {.place = place, .visit = visit, .context = context};
    size_t size;
    char *text = storage_read(file, INI_FILE_MAX, &size, &error);
    bool good =
        text && ini_read_text(place, text, size, read_entry, &reading, &error) && !reading.damaged;
    free(text);
    if (!good) {
        store_set_aside(notices, file, reading.damaged ? &reading.first_fault : &error);
    }
    return good;
}

bool store_write_ini(Notices *notices, StoredFile file,
                     void (*write)(const void *context, FILE *text), const void *context) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bytes, &size);
    CHECK(text);
    fprintf(text, "[file]\nformat = %d\n\n", INI_FORMAT);
    write(context, text);
    CHECK(fclose(text) == 0);
    bool written = store_write(notices, file, bytes, size);
    free(bytes);
    return written;
}

typedef struct RecordReader {
    const RecordFile *kind;
    char *records;
    uint32_t count;
    bool in_record;
} RecordReader;

typedef struct RecordWriter {
    const RecordFile *kind;
    const char *records;
    uint32_t count;
} RecordWriter;

static bool begin_record(RecordReader *reader, const IniEntry *entry, Error *error) {
    const RecordFile *kind = reader->kind;
    const char *section = kind->table.options[0].section;
    reader->in_record = false;
    if (strcmp(entry->section, section) != 0) {
        return error_set(error, "expected [%s], not [%s]", section, entry->section);
    }
    if (reader->count == kind->capacity) {
        return error_set(error, "there are more than %u entries", kind->capacity);
    }
    char *record = reader->records + reader->count++ * kind->record_size;
    memset(record, 0, kind->record_size);
    options_set_defaults(kind->table, record);
    reader->in_record = true;
    return true;
}

static bool read_record_entry(void *context, const IniEntry *entry, Error *error) {
    RecordReader *reader = context;
    if (!entry->key) {
        return begin_record(reader, entry, error);
    }
    if (!reader->in_record) {
        return error_set(error, "%s stands outside any entry", entry->key);
    }
    char *record = reader->records + (reader->count - 1) * reader->kind->record_size;
    return options_set(reader->kind->table, record, entry->section, entry->key, entry->value,
                       error);
}

uint32_t store_read_records(Notices *notices, const RecordFile *kind, void *records) {
    RecordReader reader = {.kind = kind, .records = records};
    if (!store_read_ini(notices, kind->file, read_record_entry, &reader)) {
        store_write_records(notices, kind, records, reader.count);
    }
    return reader.count;
}

static void write_records(const void *context, FILE *text) {
    const RecordWriter *writer = context;
    for (uint32_t i = 0; i < writer->count; i++) {
        const char *record = writer->records + i * writer->kind->record_size;
        options_write(writer->kind->table, record, false, text);
        fputc('\n', text);
    }
}

bool store_write_records(Notices *notices, const RecordFile *kind, const void *records,
                         uint32_t count) {
    return store_write_ini(notices, kind->file, write_records,
                           &(RecordWriter){kind, records, count});
}
