#include "client/app/store/saves.h"

#include <SDL_endian.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/check.h"
#include "base/memory.h"

static const char SIGNATURE[8] = {'R', 'S', 'N', 'K', 'S', 'A', 'V', 'E'};

static const size_t SUMMARY_FIELDS[] = {
    offsetof(RunSummary, mode),    offsetof(RunSummary, difficulty), offsetof(RunSummary, bots),
    offsetof(RunSummary, score),   offsetof(RunSummary, length),     offsetof(RunSummary, wave),
    offsetof(RunSummary, seconds), offsetof(RunSummary, time),       offsetof(RunSummary, edition),
};

enum {
    SAVE_FORMAT = 2,
    SAVE_FILE_MAX = 64 << 20,
    WORD = sizeof(uint32_t),
    SUMMARY_AT = sizeof SIGNATURE + WORD,
    HEADER_SIZE = SUMMARY_AT + COUNT_OF(SUMMARY_FIELDS) * WORD,
    CHECKSUM_SIZE = sizeof(uint64_t),
    SAVE_NAME_SIZE = 32,
};

static StoredFile file_of(Mode mode, char name[SAVE_NAME_SIZE]) {
    snprintf(name, SAVE_NAME_SIZE, "%s.save", mode_name(mode));
    return (StoredFile){FOLDER_DATA, name};
}

/* Between little-endian and this machine's order, either way. */
static void copy_word(void *to, const void *from) {
    uint32_t word;
    memcpy(&word, from, WORD);
    word = SDL_SwapLE32(word);
    memcpy(to, &word, WORD);
}

static uint64_t checksum(const uint8_t *bytes, size_t size) {
    return SDL_SwapLE64(XXH64(bytes, size, 0));
}

bool save_write(Notices *notices, const Save *save) {
    size_t covered = HEADER_SIZE + save->size;
    uint8_t *file = memory_new(covered + CHECKSUM_SIZE, 1);
    memcpy(file, SIGNATURE, sizeof SIGNATURE);
    copy_word(file + sizeof SIGNATURE, &(uint32_t){SAVE_FORMAT});
    for (size_t i = 0; i < COUNT_OF(SUMMARY_FIELDS); i++) {
        copy_word(file + SUMMARY_AT + i * WORD, (const char *)&save->summary + SUMMARY_FIELDS[i]);
    }
    memcpy(file + HEADER_SIZE, save->bytes, save->size);
    memcpy(file + covered, &(uint64_t){checksum(file, covered)}, CHECKSUM_SIZE);

    char name[SAVE_NAME_SIZE];
    bool written =
        store_write(notices, file_of(save->summary.mode, name), file, covered + CHECKSUM_SIZE);
    free(file);
    return written;
}

static uint32_t format_of(const uint8_t *file) {
    uint32_t format;
    copy_word(&format, file + sizeof SIGNATURE);
    return format;
}

static size_t header_size(const uint8_t *file) {
    return format_of(file) == 1 ? HEADER_SIZE - WORD : HEADER_SIZE;
}

static bool is_whole(const uint8_t *file, size_t size) {
    if (size < SUMMARY_AT || size < header_size(file) + CHECKSUM_SIZE ||
        memcmp(file, SIGNATURE, sizeof SIGNATURE) != 0) {
        return false;
    }
    size_t covered = size - CHECKSUM_SIZE;
    return memcmp(file + covered, &(uint64_t){checksum(file, covered)}, CHECKSUM_SIZE) == 0;
}

/* Takes the file's memory over. */
static Save unwrap(uint8_t *file, size_t size) {
    size_t header = header_size(file);
    Save save = {{.edition = EDITION_FIRST}, file, size - header - CHECKSUM_SIZE};
    for (size_t i = 0; SUMMARY_AT + i * WORD < header; i++) {
        copy_word((char *)&save.summary + SUMMARY_FIELDS[i], file + SUMMARY_AT + i * WORD);
    }
    memmove(file, file + header, save.size);
    return save;
}

Save save_read(Notices *notices, Mode mode) {
    char name[SAVE_NAME_SIZE];
    StoredFile stored = file_of(mode, name);
    if (!storage_has(stored)) {
        return (Save){0};
    }
    Error error;
    size_t size;
    uint8_t *file = storage_read(stored, SAVE_FILE_MAX, &size, &error);
    if (!file) {
        store_set_aside(notices, stored, &error);
        return (Save){0};
    }
    if (!is_whole(file, size)) {
        error_set(&error, "the saved run is cut short or altered");
    } else if (format_of(file) > SAVE_FORMAT) {
        error_set(&error, "the saved run needs a newer release of Ratsnake");
    } else {
        Save save = unwrap(file, size);
        const RunSummary *run = &save.summary;
        if (run->mode != mode || run->difficulty >= DIFFICULTY_COUNT) {
            error_set(&error, "this is no run of %s", mode_name(mode));
        } else if (run->edition < EDITION_FIRST || run->edition > EDITION_NEWEST) {
            error_set(&error, "this release of Ratsnake has no edition %u", run->edition);
        } else {
            return save;
        }
    }
    free(file);
    save_set_aside(notices, mode, &error);
    return (Save){0};
}

uint64_t save_hash(const uint8_t *bytes, size_t size) {
    return XXH64(bytes, size, 0);
}

void save_set_aside(Notices *notices, Mode mode, const Error *why) {
    char name[SAVE_NAME_SIZE];
    StoredFile stored = file_of(mode, name);
    Error error = *why;
    store_name_file(stored, &error);
    store_set_aside(notices, stored, &error);
}

void save_remove(Notices *notices, Mode mode) {
    char name[SAVE_NAME_SIZE];
    StoredFile stored = file_of(mode, name);
    if (storage_has(stored) && !storage_remove(stored)) {
        Error error = {"could not remove the finished run"};
        store_name_file(stored, &error);
        notices_add(notices, &error);
    }
}
