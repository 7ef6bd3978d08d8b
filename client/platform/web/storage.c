/* The player's files in the browser's storage. A place is a name such as data/identity.key. */
#include "client/platform/storage.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "client/platform/web/browser.h"

/* The page holds every replay in memory. */
enum { REPLAY_BYTES_MAX = 32 << 20, SECRET_SIZE_MAX = 64 };

static const char *place_of(StoredFile file, char place[PLACE_SIZE]) {
    snprintf(place, PLACE_SIZE, "%s/%s", file.folder == FOLDER_CONFIG ? "config" : "data",
             file.name);
    return place;
}

bool storage_place(StoredFile file, char place[PLACE_SIZE], Error *error) {
    (void)error;
    place_of(file, place);
    return true;
}

bool storage_has(StoredFile file) {
    char place[PLACE_SIZE];
    return browser_file_has(place_of(file, place));
}

void *storage_read(StoredFile file, size_t limit, size_t *size, Error *error) {
    char place[PLACE_SIZE];
    void *bytes = browser_file_read(place_of(file, place), size);
    if (!bytes) {
        error_set(error, "%s: the browser does not have it", place);
    } else if (*size > limit) {
        error_set(error, "%s: it is larger than %zu bytes", place, limit);
        free(bytes);
        return NULL;
    }
    return bytes;
}

bool storage_write(StoredFile file, const void *bytes, size_t size, Error *error) {
    char place[PLACE_SIZE];
    char *failure = browser_file_write(place_of(file, place), bytes, size);
    bool written = !failure || error_set(error, "%s: %s", place, failure);
    free(failure);
    return written;
}

bool storage_rename(StoredFile file, const char *new_name) {
    size_t size;
    Error error;
    void *bytes = storage_read(file, SIZE_MAX, &size, &error);
    bool copied = bytes && storage_write((StoredFile){file.folder, new_name}, bytes, size, &error);
    free(bytes);
    return copied && storage_remove(file);
}

bool storage_remove(StoredFile file) {
    char place[PLACE_SIZE];
    bool had = browser_file_has(place_of(file, place));
    browser_file_remove(place);
    return had;
}

/* One line of hex digits, as on a desktop, so that a key can move between the two. */
bool storage_load_or_create_secret(StoredFile file, uint8_t *secret, size_t size, Error *error) {
    CHECK(size <= SECRET_SIZE_MAX);
    char line[2 * SECRET_SIZE_MAX + 2];
    if (!storage_has(file)) {
        randombytes_buf(secret, size);
        sodium_bin2hex(line, sizeof line, secret, size);
        line[2 * size] = '\n';
        return storage_write(file, line, 2 * size + 1, error);
    }
    size_t length;
    size_t found = 0;
    char *text = storage_read(file, sizeof line, &length, error);
    if (!text) {
        return false;
    }
    bool good = sodium_hex2bin(secret, size, text, length, "\r\n", &found, NULL) == 0;
    free(text);
    return (good && found == size) ||
           error_set(error, "%s: expected %zu hex digits", file.name, 2 * size);
}

/* Only replays are ever listed. */
void storage_list(StoredFile folder, void (*visit)(void *context, const char *name, int64_t time),
                  void *context) {
    char start[PLACE_SIZE];
    size_t length = strlen(place_of(folder, start));
    double time;
    char *place;
    for (uint32_t i = 0; (place = browser_replay_at(i, &time)) != NULL; i++) {
        if (strncmp(place, start, length) == 0 && place[length] == '/') {
            visit(context, place + length + 1, (int64_t)time);
        }
        free(place);
    }
}

static size_t read_at(void *place, uint64_t offset, uint8_t *bytes, size_t size) {
    return browser_replay_read(place, (double)offset, bytes, size);
}

bool storage_open_replay(const char *place, ReplaySource *source, Error *error) {
    if (!browser_replay_has(place)) {
        return error_set(error, "%s: the browser does not have it", place);
    }
    *source = (ReplaySource){strdup(place), read_at};
    CHECK(source->context);
    return true;
}

void storage_close_replay(ReplaySource source) {
    free(source.context);
}

bool storage_is_hidden(void) {
    return true;
}

void storage_download_replay(const char *place) {
    browser_replay_download(place);
}

void storage_pick_replay(void) {
    browser_replay_pick();
}

void storage_export_player(void) {
    browser_export_player();
}

void storage_import_player(void) {
    browser_import_player();
}

struct Recordings {
    StoredFile folder;
    size_t bytes_max;
    Error problem;
};

typedef struct BrowserRecording {
    Recordings *recordings;
    char place[PLACE_SIZE];
    uint8_t *header; /* held back, so that a run without a frame leaves no replay */
    size_t header_size;
    bool cut_short;
} BrowserRecording;

Recordings *recordings_open(StoredFile folder, uint64_t bytes_max, Error *error) {
    (void)error;
    Recordings *recordings = memory_new(1, sizeof *recordings);
    recordings->folder = folder;
    recordings->bytes_max = bytes_max < REPLAY_BYTES_MAX ? (size_t)bytes_max : REPLAY_BYTES_MAX;
    return recordings;
}

static void append(BrowserRecording *recording, const uint8_t *bytes, size_t size) {
    Recordings *recordings = recording->recordings;
    if (!recording->cut_short &&
        !browser_replay_append(recording->place, bytes, size, recordings->bytes_max)) {
        recording->cut_short = true;
        error_set(&recordings->problem, "The replay is cut short: a browser keeps at most %zu MB.",
                  recordings->bytes_max >> 20);
    }
}

static void write_chunk(void *context, const ReplayChunk *chunk) {
    BrowserRecording *recording = context;
    if (chunk->type == REPLAY_CHUNK_HEADER) {
        recording->header = replay_chunk_pack(chunk, &recording->header_size);
        return;
    }
    if (recording->header && chunk->frame_count > 0) {
        append(recording, recording->header, recording->header_size);
        free(recording->header);
        recording->header = NULL;
    }
    if (!recording->header) {
        size_t size;
        uint8_t *bytes = replay_chunk_pack(chunk, &size);
        append(recording, bytes, size);
        free(bytes);
    }
}

static void close_recording(void *context) {
    free(((BrowserRecording *)context)->header);
    free(context);
}

ReplaySink recordings_begin(Recordings *recordings, const char *title) {
    BrowserRecording *recording = memory_new(1, sizeof *recording);
    recording->recordings = recordings;
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime(&now));
    unsigned number = 1;
    do {
        char name[PLACE_SIZE / 2];
        /* The first has no number: with a precision of 0, a zero prints as nothing. */
        snprintf(name, sizeof name, "%s/%s-%s%s%.0u.rsr", recordings->folder.name, stamp, title,
                 number > 1 ? "-" : "", number > 1 ? number : 0);
        place_of((StoredFile){recordings->folder.folder, name}, recording->place);
        number++;
    } while (browser_replay_has(recording->place));
    return (ReplaySink){recording, write_chunk, close_recording};
}

bool recordings_take_problem(Recordings *recordings, Error *problem) {
    *problem = recordings->problem;
    recordings->problem.text[0] = '\0';
    return problem->text[0] != '\0';
}

void recordings_close(Recordings *recordings) {
    free(recordings);
}
