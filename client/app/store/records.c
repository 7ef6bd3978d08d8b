#include <string.h>

#include "client/app/store/store.h"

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

void store_write_records(Notices *notices, const RecordFile *kind, const void *records,
                         uint32_t count) {
    store_write_ini(notices, kind->file, write_records, &(RecordWriter){kind, records, count});
}
