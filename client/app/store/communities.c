#include "client/app/store/communities.h"

#include <string.h>

#include "base/check.h"
#include "proto/control/words.h"

static const Option OPTIONS[] = {
    {"community", "url", OPTION_TEXT, OPTION_FIELD(Community, url)},
    {"community", "name", OPTION_TEXT, OPTION_FIELD(Community, name)},
};

static const RecordFile FILE_OF_COMMUNITIES = {{FOLDER_CONFIG, "communities.ini"},
                                               {OPTIONS, COUNT_OF(OPTIONS)},
                                               sizeof(Community),
                                               COMMUNITIES_MAX};

static void save(Notices *notices, const Communities *communities) {
    store_write_records(notices, &FILE_OF_COMMUNITIES, communities->items, communities->count);
}

/* The file may have been edited by hand. */
void communities_load(Notices *notices, Communities *communities) {
    uint32_t count = store_read_records(notices, &FILE_OF_COMMUNITIES, communities->items);
    communities->count = 0;
    Error fault = {""};
    for (uint32_t i = 0; i < count; i++) {
        Community stored = communities->items[i];
        GivenAddress address;
        if (address_parse_link(stored.url, &address, &fault)) {
            Community *kept = &communities->items[communities->count++];
            memcpy(kept->url, address.site.url, sizeof kept->url);
            words_clean_line(kept->name, sizeof kept->name, stored.name);
        }
    }
    if (communities->count < count) {
        store_name_file(FILE_OF_COMMUNITIES.file, &fault);
        store_set_aside(notices, FILE_OF_COMMUNITIES.file, &fault);
        save(notices, communities);
    }
}

bool communities_hold(const Communities *communities, const char *url) {
    for (uint32_t i = 0; i < communities->count; i++) {
        if (strcmp(communities->items[i].url, url) == 0) {
            return true;
        }
    }
    return false;
}

static void add_others(Notices *notices, const char *url, Communities *kept) {
    Communities known;
    communities_load(notices, &known);
    for (uint32_t i = 0; i < known.count && kept->count < COMMUNITIES_MAX; i++) {
        if (strcmp(known.items[i].url, url) != 0) {
            kept->items[kept->count++] = known.items[i];
        }
    }
}

void communities_choose(Notices *notices, const Community *community) {
    Communities kept = {.items = {*community}, .count = 1};
    add_others(notices, community->url, &kept);
    save(notices, &kept);
}

void communities_remember(Notices *notices, const Community *community) {
    Communities known;
    communities_load(notices, &known);
    if (!communities_hold(&known, community->url) && known.count < COMMUNITIES_MAX) {
        known.items[known.count++] = *community;
        save(notices, &known);
    }
}

void communities_forget(Notices *notices, const char *url) {
    Communities kept = {0};
    add_others(notices, url, &kept);
    save(notices, &kept);
}
