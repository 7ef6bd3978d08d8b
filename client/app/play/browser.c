#include "client/app/play/browser.h"

#include <string.h>

#include "base/text.h"
#include "proto/control/words.h"

#define ASK_INTERVAL SECONDS(2)

enum { UNANSWERED_MAX = 2 };

static void add_known(Browser *browser, const KnownServers *known, bool favourites) {
    for (uint32_t i = 0; i < known->count; i++) {
        const KnownServer *server = &known->items[i];
        BrowserEntry entry = {.favourite = server->favourite};
        if (server->favourite == favourites &&
            invite_parse(server->invite, &entry.invite, &(Error){0})) {
            words_clean_line(entry.name, sizeof entry.name, server->name);
            entry.lookup = lookup_start(&entry.invite);
            browser->entries[browser->count++] = entry;
        }
    }
}

void browser_open(Browser *browser, const KnownServers *known) {
    browser_close(browser);
    browser->query = query_create();
    add_known(browser, known, true);
    add_known(browser, known, false);
}

void browser_close(Browser *browser) {
    for (uint32_t i = 0; i < browser->count; i++) {
        lookup_release(browser->entries[i].lookup);
    }
    if (browser->query) {
        query_destroy(browser->query);
    }
    memset(browser, 0, sizeof *browser);
}

static void await_lookup(BrowserEntry *entry) {
    LookupState state = lookup_poll(entry->lookup, &entry->address, &(Error){0});
    if (state != LOOKUP_PENDING) {
        lookup_release(entry->lookup);
        entry->lookup = NULL;
        entry->reach = state == LOOKUP_FOUND ? REACH_ASKING : REACH_UNKNOWN_HOST;
    }
}

static void ask_when_due(Browser *browser, BrowserEntry *entry, Microseconds now) {
    if (entry->asked_at != 0 && now - entry->asked_at < ASK_INTERVAL) {
        return;
    }
    if (entry->unanswered++ >= UNANSWERED_MAX) {
        entry->reach = REACH_SILENT;
    }
    entry->asked_at = now;
    query_ask(browser->query, entry->address);
}

/* Returns whether it was from a listed server. */
static bool note_answer(Browser *browser, const QueryAnswer *answer) {
    bool listed = false;
    for (uint32_t i = 0; i < browser->count; i++) {
        BrowserEntry *entry = &browser->entries[i];
        if (net_address_equal(entry->address, answer->address)) {
            entry->answer = *answer;
            entry->reach = REACH_ANSWERED;
            entry->unanswered = 0;
            words_clean_line(entry->name, sizeof entry->name, answer->info.name);
            listed = true;
        }
    }
    return listed;
}

static void add_found(Browser *browser, const QueryAnswer *answer, Microseconds now) {
    BrowserEntry *entry = &browser->entries[browser->count++];
    *entry = (BrowserEntry){.on_lan = true, .address = answer->address, .asked_at = now};
    net_ip_format(answer->address.ip, entry->invite.host);
    entry->invite.port = answer->address.port;
    note_answer(browser, answer);
}

void browser_update(Browser *browser, Microseconds now) {
    for (uint32_t i = 0; i < browser->count; i++) {
        BrowserEntry *entry = &browser->entries[i];
        if (entry->lookup) {
            await_lookup(entry);
        }
        if (!entry->lookup && entry->reach != REACH_UNKNOWN_HOST) {
            ask_when_due(browser, entry, now);
        }
    }
    QueryAnswer answer;
    while (query_next(browser->query, &answer)) {
        if (!note_answer(browser, &answer) && browser->has_searched &&
            browser->count < BROWSER_SERVERS_MAX) {
            add_found(browser, &answer, now);
        }
    }
}

void browser_search_lan(Browser *browser, Microseconds now) {
    browser->has_searched = true;
    browser->searched_at = now;
    query_search_lan(browser->query, DEFAULT_PORT);
}
