#include "client/app/store/replays.h"

#include <string.h>

#include "base/text.h"

const StoredFile FOLDER_OF_REPLAYS = {FOLDER_DATA, "replays"};
const StoredFile FOLDER_OF_HOST = {FOLDER_DATA, "host"};
static const StoredFile FOLDER_OF_HOSTED_REPLAYS = {FOLDER_DATA, "host/replays"};

bool replays_place(const ReplayEntry *entry, char place[PLACE_SIZE], Error *error) {
    StoredFile folder = entry->hosted ? FOLDER_OF_HOSTED_REPLAYS : FOLDER_OF_REPLAYS;
    char name[2 * LISTED_NAME_SIZE];
    snprintf(name, sizeof name, "%s/%s", folder.name, entry->name);
    return storage_place((StoredFile){folder.folder, name}, place, error);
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

typedef struct ReplaySearch {
    ReplayList *list;
    bool hosted;
} ReplaySearch;

static void consider(void *context, const char *name, int64_t time) {
    const ReplaySearch *search = context;
    const char *extension = strrchr(name, '.');
    ReplayEntry entry = {.hosted = search->hosted, .time = time};
    if (extension && text_equal_folded(extension, ".rsr") &&
        text_copy(entry.name, sizeof entry.name, name)) {
        insert_by_time(search->list, &entry);
    }
}

void replays_list(ReplayList *list) {
    list->count = 0;
    storage_list(FOLDER_OF_REPLAYS, consider, &(ReplaySearch){list, false});
    storage_list(FOLDER_OF_HOSTED_REPLAYS, consider, &(ReplaySearch){list, true});
}

void replays_examine(ReplayEntry *entry, const char *player) {
    char place[PLACE_SIZE];
    ReplaySource source;
    Error error;
    entry->examined = true;
    if (!replays_place(entry, place, &error) || !storage_open_replay(place, &source, &error)) {
        return;
    }
    ReplayReader *reader;
    entry->readable = replay_open(source, &reader, &error) == REPLAY_OK;
    if (entry->readable) {
        const ReplayInfo *info = replay_info(reader);
        entry->mode = (uint32_t)info->rules.mode;
        entry->difficulty = (uint32_t)info->rules.difficulty;
        entry->seconds = info->frame_count / TICKS_PER_SECOND;
        entry->edition = (uint32_t)info->rules.edition;
        entry->outcome = replay_outcome(reader, player);
        replay_close(reader);
    }
    storage_close_replay(source);
}
