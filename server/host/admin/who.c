#include "server/host/admin/who.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static bool read_who(const cJSON *body, Who *who, Error *error) {
    *who = (Who){.id = json_get_count(body, "id"),
                 .name = json_get_text(body, "name"),
                 .room = json_get_text(body, "room")};
    const char *identity = json_get_text(body, "identity");
    const char *address = json_get_text(body, "address");
    if ((who->id != 0) + (who->name != NULL) + (identity != NULL) + (address != NULL) != 1) {
        return error_set(error, "say who is meant with exactly one of id, name, identity, address");
    }
    if (identity != NULL) {
        return fingerprint_parse(identity, who->target) ||
               error_set(error, "an identity is %d hex digits", FINGERPRINT_TEXT_SIZE - 1);
    }
    if (address != NULL) {
        who->is_range = address_range_parse(address, &who->range) && strcmp(address, "::") != 0;
        return (who->is_range && address_range_format(who->range, who->target) != NULL) ||
               error_set(error, "\"%.60s\" is not an IPv4 or IPv6 address, or a range of them",
                         address);
    }
    return true;
}

static bool is_meant(const Who *who, const Somebody *somebody) {
    PeerAddress address;
    if (who->is_range) {
        return peer_address_parse(somebody->address, &address) &&
               peer_address_is_ipv4(address) == peer_address_is_ipv4(who->range.first) &&
               address_range_holds(who->range, address);
    }
    if (who->name != NULL) {
        return somebody->name[0] != '\0' && text_equal_folded(somebody->name, who->name);
    }
    return who->id != 0 ? somebody->id == who->id : strcmp(somebody->identity, who->target) == 0;
}

static void add(Who *who, const Somebody *somebody) {
    who->found = memory_reserve(who->found, &who->capacity, who->count + 1, sizeof *somebody);
    who->found[who->count++] = *somebody;
}

static void consider_player(void *context, const PlayerStatus *player) {
    Who *who = context;
    if (player->info.is_bot || (who->room != NULL && !text_equal_folded(who->room, player->room))) {
        return;
    }
    Somebody somebody = {.id = player->info.id};
    text_copy(somebody.name, sizeof somebody.name, player->info.name);
    key_fingerprint(&player->identity, somebody.identity);
    peer_address_format(player->address, somebody.address);
    if (is_meant(who, &somebody)) {
        add(who, &somebody);
    }
}

/* A few are enough to show that a request means more than one. */
enum { ABSENT_MAX = 8 };

static void consider_absent(Who *who, const char *identity, const char *name, const char *address) {
    Somebody somebody = {0};
    text_copy(somebody.name, sizeof somebody.name, name);
    text_copy(somebody.identity, sizeof somebody.identity, identity);
    text_copy(somebody.address, sizeof somebody.address, address);
    for (uint32_t i = 0; i < who->count; i++) {
        if (strcmp(who->found[i].identity, identity) == 0) {
            return;
        }
    }
    if (who->count < ABSENT_MAX && is_meant(who, &somebody)) {
        add(who, &somebody);
    }
}

/* Who was seen comes first, since only that list has addresses. */
static void find_absent(Who *who, Store *store) {
    for (ListKind kind = LIST_SEEN + 1; kind-- > 0;) {
        const Listings *list = store_listings(store, kind);
        for (uint32_t i = 0; i < list->count; i++) {
            const Listing *item = list->items[i];
            if (!listing_is_on_address(item)) {
                consider_absent(who, item->target, item->name, kind == LIST_SEEN ? item->note : "");
            }
        }
    }
    for (uint32_t edition = EDITION_FIRST; edition <= EDITION_NEWEST; edition++) {
        for (Mode mode = 0; mode < MODE_COUNT; mode++) {
            Leaderboard board = store_leaderboard(store, edition, mode);
            for (uint32_t i = 0; i < board.count; i++) {
                char identity[FINGERPRINT_TEXT_SIZE];
                key_fingerprint(&board.entries[i].identity, identity);
                consider_absent(who, identity, board.entries[i].name, "");
            }
        }
    }
}

HttpReply who_act(const AdminCall *call, HttpReply (*act)(const AdminCall *call, const Who *who)) {
    Who who;
    Error error;
    if (!read_who(call->body, &who, &error)) {
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    if (call->server != NULL) {
        server_each_player(call->server, consider_player, &who);
    }
    if (who.count == 0 && who.room == NULL && who.id == 0) {
        find_absent(&who, call->store);
    }
    HttpReply reply = act(call, &who);
    free(who.found);
    return reply;
}

HttpReply who_is_nobody(void) {
    return json_refusal(HTTP_NOT_FOUND, "there is no such player");
}

HttpReply who_is_several(const Who *who) {
    if (who->found[0].id != 0 && who->name != NULL) {
        return json_refusal(HTTP_CONFLICT,
                            "several players have that name; give the room or the id");
    }
    Error error;
    error_set(&error, "that could be several players, such as %s or %s; give one's identity",
              who->found[0].identity, who->found[1].identity);
    return json_refusal(HTTP_CONFLICT, error.text);
}
