#include "client/app/store/servers.h"

#include <string.h>

#include "base/check.h"
#include "base/text.h"

#define FIELD(field) OPTION_FIELD(KnownServer, field)

enum { FAVOURITES_MAX = KNOWN_SERVERS_MAX - RECENT_SERVERS_MAX };

static const Option OPTIONS[] = {
    {"server", "invite", OPTION_TEXT, FIELD(invite)},
    {"server", "name", OPTION_TEXT, FIELD(name)},
    {"server", "favourite", OPTION_BOOL, FIELD(favourite)},
};

static const RecordFile FILE_OF_SERVERS = {{FOLDER_CONFIG, "servers.ini"},
                                           {OPTIONS, COUNT_OF(OPTIONS)},
                                           sizeof(KnownServer),
                                           KNOWN_SERVERS_MAX};

void servers_load(Notices *notices, KnownServers *servers) {
    servers->count = store_read_records(notices, &FILE_OF_SERVERS, servers->items);
}

static const KnownServer *servers_find(const KnownServers *servers, const Invite *invite) {
    for (uint32_t i = 0; i < servers->count; i++) {
        Invite known;
        if (invite_parse(servers->items[i].invite, &known, &(Error){0}) &&
            known.port == invite->port && text_equal_folded(known.host, invite->host)) {
            return &servers->items[i];
        }
    }
    return NULL;
}

static KnownServer entry_for(const KnownServers *servers, const Invite *invite) {
    const KnownServer *known = servers_find(servers, invite);
    KnownServer entry = known ? *known : (KnownServer){0};
    if (!known || invite->fingerprint[0] != '\0') {
        invite_format(invite, entry.invite);
    }
    return entry;
}

static bool put_first(Notices *notices, const KnownServers *servers, const Invite *invite,
                      const KnownServer *entry) {
    const KnownServer *old = servers_find(servers, invite);
    KnownServers kept = {.items = {*entry}, .count = 1};
    uint32_t recent = !entry->favourite;
    for (uint32_t i = 0; i < servers->count && kept.count < KNOWN_SERVERS_MAX; i++) {
        const KnownServer *other = &servers->items[i];
        if (other != old && (other->favourite || recent++ < RECENT_SERVERS_MAX)) {
            kept.items[kept.count++] = *other;
        }
    }
    return store_write_records(notices, &FILE_OF_SERVERS, kept.items, kept.count);
}

void servers_remember(Notices *notices, const Invite *invite, const char *name) {
    KnownServers servers;
    servers_load(notices, &servers);
    KnownServer entry = entry_for(&servers, invite);
    if (name[0] != '\0') {
        text_copy(entry.name, sizeof entry.name, name);
    }
    put_first(notices, &servers, invite, &entry);
}

static uint32_t count_favourites(const KnownServers *servers) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < servers->count; i++) {
        count += servers->items[i].favourite;
    }
    return count;
}

bool servers_set_favourite(Notices *notices, const Invite *invite, bool favourite) {
    KnownServers servers;
    servers_load(notices, &servers);
    if (favourite && count_favourites(&servers) >= FAVOURITES_MAX) {
        Error error;
        error_set(&error, "You can keep at most %d favourite servers.", FAVOURITES_MAX);
        notices_add(notices, &error);
        return false;
    }
    KnownServer entry = entry_for(&servers, invite);
    entry.favourite = favourite;
    return put_first(notices, &servers, invite, &entry) ? favourite : !favourite;
}
