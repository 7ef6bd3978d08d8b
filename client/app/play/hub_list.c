#include "client/app/play/hub_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "client/link/site_probe.h"
#include "sim/mode_table.h"

enum { LIST_TIMEOUT_MS = 15000 };

const char *hub_server_kind(const HubServer *server) {
    return server->is_member ? "Member" : "Guest";
}

const char *hub_server_name(const HubServer *server) {
    return server->name[0] != '\0' ? server->name : server->invite.host;
}

void hub_list_refresh(HubList *list, const char *hub_url) {
    fetch_release(list->call);
    list->call =
        fetch_start(&(FetchDef){hub_url, "v1/servers", NULL, LIST_TIMEOUT_MS, HUB_LIST_MAX});
    list->failure.text[0] = '\0';
}

void hub_list_release(HubList *list) {
    fetch_release(list->call);
    pinger_destroy(list->pinger);
    free(list->servers);
    free(list->entries);
    free((void *)list->rows);
    *list = (HubList){0};
}

static void replace_servers(HubList *list, HubServer *servers, uint32_t count) {
    hub_list_release(list);
    *list = (HubList){.servers = servers,
                      .entries = memory_new(count + 1, sizeof(HubListEntry)),
                      .count = count,
                      .rows = (HubListEntry **)memory_new(count + 1, sizeof(HubListEntry *)),
                      .pinger = pinger_create()};
    for (uint32_t i = 0; i < count; i++) {
        list->entries[i].server = &servers[i];
        list->players += servers[i].players;
    }
}

static bool take_reply(HubList *list, const char *hub_url, const FetchReply *reply) {
    uint32_t count;
    HubServer *servers = reply->status == 200 ? hub_servers_read(reply->body, &count) : NULL;
    if (servers) {
        replace_servers(list, servers, count);
        return true;
    }
    list->failure = site_explain_reply(reply, hub_url, "list of servers");
    fetch_release(list->call);
    list->call = NULL;
    return false;
}

bool hub_list_update(HubList *list, const char *hub_url) {
    for (PingResult result; list->pinger && pinger_next(list->pinger, &result);) {
        list->entries[result.tag].ping = result.answered ? PING_ANSWERED : PING_NONE;
        list->entries[result.tag].ping_ms = result.ms;
        list->has_new_pings |= result.answered;
    }
    const FetchReply *reply = list->call ? fetch_poll(list->call) : NULL;
    return reply && take_reply(list, hub_url, reply);
}

/* In any script, and in place. A letter whose small form has another length stays. */
static void lower_case(char *text) {
    utf8proc_uint8_t *at = (utf8proc_uint8_t *)text;
    utf8proc_int32_t letter;
    for (utf8proc_ssize_t size; *at != '\0' && (size = utf8proc_iterate(at, -1, &letter)) > 0;
         at += size) {
        utf8proc_uint8_t small[4];
        if (utf8proc_encode_char(utf8proc_tolower(letter), small) == size) {
            memcpy(at, small, (size_t)size);
        }
    }
}

static bool is_found(const HubServer *server, const char *search) {
    char facts[SERVER_NAME_SIZE + 2 * INVITE_TEXT_SIZE];
    snprintf(facts, sizeof facts, "%s %s %s %s %s:%u", server->name, hub_server_kind(server),
             mode_info(server->mode)->label, server->region, server->invite.host,
             server->invite.port);
    lower_case(facts);
    for (const char *word = search; *(word += strspn(word, " ")) != '\0';) {
        size_t length = strcspn(word, " ");
        if (!memmem(facts, strlen(facts), word, length)) {
            return false;
        }
        word += length;
    }
    return true;
}

static int compare_counts(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static const HubListEntry *entry_of(const void *row) {
    return *(HubListEntry *const *)row;
}

/* A guest may claim any number of players, so members come first. The hub's order breaks ties. */
static int by_players(const void *a, const void *b) {
    const HubServer *one = entry_of(a)->server, *other = entry_of(b)->server;
    int order = other->is_member - one->is_member;
    order = order != 0 ? order : compare_counts(other->players, one->players);
    return order != 0 ? order : (one > other) - (one < other);
}

static uint32_t ping_or_most(const HubListEntry *entry) {
    return entry->ping == PING_ANSWERED ? entry->ping_ms : UINT32_MAX;
}

static int by_ping(const void *a, const void *b) {
    int order = compare_counts(ping_or_most(entry_of(a)), ping_or_most(entry_of(b)));
    return order != 0 ? order : by_players(a, b);
}

static int by_name(const void *a, const void *b) {
    int order =
        strcasecmp(hub_server_name(entry_of(a)->server), hub_server_name(entry_of(b)->server));
    return order != 0 ? order : by_players(a, b);
}

static int by_mode(const void *a, const void *b) {
    int order = compare_counts(entry_of(a)->server->mode, entry_of(b)->server->mode);
    return order != 0 ? order : by_players(a, b);
}

void hub_list_arrange(HubList *list, const char *search, ListOrder order) {
    static int (*const COMPARISONS[ORDER_COUNT])(const void *,
                                                 const void *) = {[ORDER_PLAYERS] = by_players,
                                                                  [ORDER_PING] = by_ping,
                                                                  [ORDER_NAME] = by_name,
                                                                  [ORDER_MODE] = by_mode};
    char words[SERVER_NAME_SIZE];
    snprintf(words, sizeof words, "%s", search);
    lower_case(words);
    list->row_count = 0;
    list->has_new_pings = false;
    for (uint32_t i = 0; i < list->count; i++) {
        if (words[0] == '\0' || is_found(&list->servers[i], words)) {
            list->rows[list->row_count++] = &list->entries[i];
        }
    }
    if (list->row_count > 0) {
        qsort((void *)list->rows, list->row_count, sizeof(HubListEntry *), COMPARISONS[order]);
    }
}

void hub_list_ping(HubList *list, uint32_t first_row, uint32_t end_row) {
    for (uint32_t row = first_row; row < min_u32(end_row, list->row_count); row++) {
        HubListEntry *entry = list->rows[row];
        if (entry->ping != PING_UNASKED) {
            continue;
        }
        if (!pinger_ask(list->pinger, entry->server, (uint32_t)(entry - list->entries))) {
            return;
        }
        entry->ping = PING_ASKING;
    }
}
