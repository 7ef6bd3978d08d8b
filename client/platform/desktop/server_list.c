/* Servers are asked by status queries over UDP. */
#include "client/platform/server_list.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/link/lookup.h"
#include "client/link/query.h"
#include "proto/control/words.h"

#define ASK_INTERVAL SECONDS(2)

enum { SERVERS_MAX = 100, UNANSWERED_MAX = 2 };

typedef struct AskedServer {
    ListedServer listed;
    Lookup *lookup; /* NULL once that is settled */
    NetAddress address;
    Microseconds asked_at;
    uint32_t unanswered;
} AskedServer;

struct ServerList {
    AskedServer servers[SERVERS_MAX];
    uint32_t count;
    Query *query;
    bool has_searched;
};

ServerList *server_list_create(void) {
    ServerList *list = memory_new(1, sizeof *list);
    list->query = query_create();
    return list;
}

void server_list_destroy(ServerList *list) {
    if (!list) {
        return;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        lookup_release(list->servers[i].lookup);
    }
    query_destroy(list->query);
    free(list);
}

void server_list_add(ServerList *list, const ListedServer *server) {
    if (list->count < SERVERS_MAX) {
        list->servers[list->count++] =
            (AskedServer){.listed = *server, .lookup = lookup_start(&server->invite)};
    }
}

static void await_lookup(AskedServer *server) {
    LookupState state = lookup_poll(server->lookup, &server->address, &(Error){0});
    if (state != LOOKUP_PENDING) {
        lookup_release(server->lookup);
        server->lookup = NULL;
        server->listed.reach = state == LOOKUP_FOUND ? REACH_ASKING : REACH_UNKNOWN_HOST;
    }
}

static void ask_when_due(ServerList *list, AskedServer *server, Microseconds now) {
    if (server->asked_at != 0 && now - server->asked_at < ASK_INTERVAL) {
        return;
    }
    if (server->unanswered++ >= UNANSWERED_MAX) {
        server->listed.reach = REACH_SILENT;
    }
    server->asked_at = now;
    query_ask(list->query, server->address);
}

/* Returns whether it was from a listed server. */
static bool note_answer(ServerList *list, const QueryAnswer *answer) {
    bool known = false;
    for (uint32_t i = 0; i < list->count; i++) {
        ListedServer *listed = &list->servers[i].listed;
        if (net_address_equal(list->servers[i].address, answer->address)) {
            list->servers[i].unanswered = 0;
            listed->reach = REACH_ANSWERED;
            listed->players = answer->info.players;
            listed->ping_ms = answer->ping_ms;
            listed->has_password = answer->info.has_password;
            words_clean_line(listed->name, sizeof listed->name, answer->info.name);
            known = true;
        }
    }
    return known;
}

static void add_found(ServerList *list, const QueryAnswer *answer, Microseconds now) {
    AskedServer *server = &list->servers[list->count++];
    *server = (AskedServer){.listed.on_lan = true, .address = answer->address, .asked_at = now};
    net_ip_format(answer->address.ip, server->listed.invite.host);
    server->listed.invite.port = answer->address.port;
    note_answer(list, answer);
}

void server_list_update(ServerList *list, Microseconds now) {
    for (uint32_t i = 0; i < list->count; i++) {
        AskedServer *server = &list->servers[i];
        if (server->lookup) {
            await_lookup(server);
        }
        if (!server->lookup && server->listed.reach != REACH_UNKNOWN_HOST) {
            ask_when_due(list, server, now);
        }
    }
    QueryAnswer answer;
    while (query_next(list->query, &answer)) {
        if (!note_answer(list, &answer) && list->has_searched && list->count < SERVERS_MAX) {
            add_found(list, &answer, now);
        }
    }
}

void server_list_search_lan(ServerList *list) {
    list->has_searched = true;
    query_search_lan(list->query, DEFAULT_PORT);
}

uint32_t server_list_count(const ServerList *list) {
    return list->count;
}

ListedServer *server_list_at(ServerList *list, uint32_t index) {
    return &list->servers[index].listed;
}
