/* The routes that change something. Each leaves a line in the log. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/control/words.h"
#include "server/host/admin/routes.h"
#include "server/host/log.h"
#include "server/host/loop.h"

/* Whom a request is about: it gives exactly one of an id, a name and a target. */
typedef struct Selector {
    PlayerId id;
    const char *name;
    char target[ADDRESS_TEXT_SIZE]; /* an identity or an address, as a Ban has it */
    const char *room;               /* may be NULL */
} Selector;

typedef struct SelectedPlayer {
    PlayerId id;
    char name[NAME_SIZE];
    char identity[FINGERPRINT_TEXT_SIZE];
    char address[ADDRESS_TEXT_SIZE];
} SelectedPlayer;

typedef struct Matches {
    const Selector *selector;
    SelectedPlayer *people;
    uint32_t count, capacity;
} Matches;

static uint32_t get_count(const cJSON *body, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(body, key);
    return item != NULL ? (uint32_t)item->valuedouble : 0;
}

static void get_line(const cJSON *body, const char *key, char *line, size_t size) {
    const char *text = json_get_text(body, key);
    words_clean_line(line, size, text != NULL ? text : "");
}

static bool read_selector(const cJSON *body, Selector *selector, Error *error) {
    *selector = (Selector){.id = get_count(body, "id"),
                           .name = json_get_text(body, "name"),
                           .room = json_get_text(body, "room")};
    const char *identity = json_get_text(body, "identity");
    const char *address = json_get_text(body, "address");
    PeerAddress parsed;
    if ((selector->id != 0) + (selector->name != NULL) + (identity != NULL) + (address != NULL) !=
        1) {
        return error_set(error, "say who is meant with exactly one of id, name, identity, address");
    }
    if (identity != NULL) {
        return fingerprint_parse(identity, selector->target) ||
               error_set(error, "an identity is %d hex digits", FINGERPRINT_TEXT_SIZE - 1);
    }
    if (address != NULL) {
        return (peer_address_parse(address, &parsed) &&
                peer_address_format(parsed, selector->target) != NULL) ||
               error_set(error, "\"%.60s\" is not an IPv4 or IPv6 address", address);
    }
    return true;
}

static void match_player(void *context, const PlayerStatus *player) {
    Matches *matches = context;
    const Selector *selector = matches->selector;
    if (player->info.is_bot ||
        (selector->room != NULL && !text_equal_folded(selector->room, player->room))) {
        return;
    }
    SelectedPlayer person = {.id = player->info.id};
    text_copy(person.name, sizeof person.name, player->info.name);
    key_fingerprint(&player->identity, person.identity);
    peer_address_format(player->address, person.address);
    if (person.id == selector->id || strcmp(person.identity, selector->target) == 0 ||
        strcmp(person.address, selector->target) == 0 ||
        (selector->name != NULL && text_equal_folded(person.name, selector->name))) {
        matches->people =
            memory_reserve(matches->people, &matches->capacity, matches->count + 1, sizeof person);
        matches->people[matches->count++] = person;
    }
}

static HttpReply reply_count(const char *key, uint32_t count) {
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, key, count);
    return json_reply(json);
}

static HttpReply reply_done(const char *key) {
    cJSON *json = cJSON_CreateObject();
    json_add_bool(json, key, true);
    return json_reply(json);
}

static HttpReply act_on_matches(const AdminCall *call,
                                HttpReply (*act)(const AdminCall *call, const Matches *matches)) {
    Selector selector;
    Error error;
    if (!read_selector(call->body, &selector, &error)) {
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    Matches matches = {.selector = &selector};
    server_each_player(call->host->server, match_player, &matches);
    HttpReply reply =
        selector.name != NULL && matches.count > 1
            ? json_refusal(HTTP_CONFLICT, "several players have that name; give the room or the id")
            : act(call, &matches);
    free(matches.people);
    return reply;
}

static HttpReply kick_matches(const AdminCall *call, const Matches *matches) {
    if (matches->count == 0) {
        return json_refusal(HTTP_NOT_FOUND, "there is no such player");
    }
    char reason[BAN_REASON_SIZE];
    get_line(call->body, "reason", reason, sizeof reason);
    for (uint32_t i = 0; i < matches->count; i++) {
        const SelectedPlayer *person = &matches->people[i];
        LOG(LOG_INFO, "kicked", {"name", .text = person->name}, {"player", .number = person->id},
            {"reason", .text = reason});
        server_kick(call->host->server, person->id, reason);
    }
    return reply_count("kicked", matches->count);
}

HttpReply admin_kick(const AdminCall *call) {
    return act_on_matches(call, kick_matches);
}

static bool add_ban(const AdminCall *call, const char *target, const char *name) {
    uint32_t seconds = get_count(call->body, "seconds");
    Ban ban = {.created_at = time(NULL)};
    ban.expires_at = seconds == 0 ? 0 : ban.created_at + seconds;
    text_copy(ban.target, sizeof ban.target, target);
    text_copy(ban.name, sizeof ban.name, name);
    get_line(call->body, "reason", ban.reason, sizeof ban.reason);
    store_expire_bans(call->host->data.store, ban.created_at);
    if (!store_ban(call->host->data.store, &ban)) {
        return false;
    }
    LOG(LOG_INFO, "banned", {"target", .text = target}, {"name", .text = name},
        {"seconds", .number = seconds}, {"reason", .text = ban.reason});
    return true;
}

/* An identity or an address can be banned whether or not anybody is using it. */
static HttpReply ban_matches(const AdminCall *call, const Matches *matches) {
    const char *target = matches->selector->target;
    const SelectedPlayer *person = matches->count == 1 ? matches->people : NULL;
    bool with_address = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(call->body, "with_address"));
    if (person == NULL && (target[0] == '\0' || with_address)) {
        return json_refusal(HTTP_NOT_FOUND, "there is no such player");
    }
    const char *name = person != NULL ? person->name : "";
    target = target[0] == '\0' ? person->identity : target;
    if (!add_ban(call, target, name) || (with_address && !add_ban(call, person->address, name))) {
        return json_refusal(HTTP_CONFLICT, "the list of bans is full");
    }
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "banned", target);
    json_add_number(json, "kicked", server_enforce_bans(call->host->server));
    return json_reply(json);
}

HttpReply admin_ban(const AdminCall *call) {
    return act_on_matches(call, ban_matches);
}

HttpReply admin_unban(const AdminCall *call) {
    Selector selector;
    Error error;
    if (!read_selector(call->body, &selector, &error)) {
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    Store *store = call->host->data.store;
    uint32_t lifted = 0;
    for (uint32_t i = store_bans(store)->count; i-- > 0;) {
        const Ban *ban = &store_bans(store)->bans[i];
        if (strcmp(ban->target, selector.target) == 0 ||
            (selector.name != NULL && ban->name[0] != '\0' &&
             text_equal_folded(ban->name, selector.name))) {
            LOG(LOG_INFO, "unbanned", {"target", .text = ban->target}, {"name", .text = ban->name});
            lifted += store_unban(store, ban->target);
        }
    }
    return lifted > 0 ? reply_count("unbanned", lifted)
                      : json_refusal(HTTP_NOT_FOUND, "there is no such ban");
}

HttpReply admin_say(const AdminCall *call) {
    const char *room = json_get_text(call->body, "room");
    char line[HTTP_BODY_MAX];
    get_line(call->body, "text", line, sizeof line);
    if (line[0] == '\0' || strlen(line) >= CHAT_SIZE) {
        Error error;
        error_set(&error, "text must have 1 to %d bytes", CHAT_SIZE - 1);
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    if (!server_say(call->host->server, room, line)) {
        return json_refusal(HTTP_NOT_FOUND, "there is no such room");
    }
    LOG(LOG_INFO, "said", {"room", .text = room != NULL ? room : ""}, {"text", .text = line});
    return reply_done("said");
}

HttpReply admin_reload(const AdminCall *call) {
    Error error;
    return host_reload(call->host, &error) ? reply_done("reloaded")
                                           : json_refusal(HTTP_BAD_REQUEST, error.text);
}

HttpReply admin_drain(const AdminCall *call) {
    host_drain(call->host);
    return reply_done("draining");
}
