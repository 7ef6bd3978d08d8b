/* The routes that keep order: kicks, bans, mutes, roles, and who was seen. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/value.h"
#include "server/host/admin/sanctions.h"
#include "server/host/admin/who.h"

enum { SEEN_LISTED_MAX = 1000, HOUSEHOLD_BITS = 64 };

static Listing listing_for(const AdminCall *call, const char *target, const char *name) {
    Listing listing = {0};
    text_copy(listing.target, sizeof listing.target, target);
    text_copy(listing.name, sizeof listing.name, name);
    admin_get_line(call, "reason", listing.note, sizeof listing.note);
    return listing;
}

static HttpReply kick(const AdminCall *call, const Who *who) {
    if (who->count == 0 || who->found[0].id == 0) {
        return who->count == 0 ? who_is_nobody()
                               : json_refusal(HTTP_NOT_FOUND, "that player has left");
    }
    if (who->name != NULL && who->count > 1) {
        return who_is_several(who);
    }
    for (const Somebody *person = who->found; person < who->found + who->count; person++) {
        Listing kicked = listing_for(call, person->identity, person->name);
        sanctions_log_kick(&kicked, person->id, OPERATOR);
        server_kick(call->server, person->id, kicked.note);
    }
    return json_reply_count("kicked", who->count);
}

HttpReply admin_kick(const AdminCall *call) {
    return who_act(call, kick);
}

/* A household gets a whole /64 of IPv6, and may use any address in it. */
static const char *household_of(const Somebody *person, char text[RANGE_TEXT_SIZE]) {
    AddressRange range;
    if (!address_range_parse(person->address, &range)) {
        return NULL;
    }
    range.bits = peer_address_is_ipv4(range.first) ? ADDRESS_BITS : HOUSEHOLD_BITS;
    return address_range_format(range, text);
}

/* An identity or an address can be listed whether or not anybody is using it. */
static HttpReply impose(const AdminCall *call, const Who *who, ListKind kind) {
    if (who->name != NULL && who->count > 1) {
        return who_is_several(who);
    }
    const Somebody *person = who->count == 1 ? who->found : NULL;
    bool with_address = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(call->body, "with_address"));
    if (person == NULL && (who->target[0] == '\0' || with_address)) {
        return who_is_nobody();
    }
    char text[RANGE_TEXT_SIZE];
    const char *address = with_address ? household_of(person, text) : "";
    if (address == NULL) {
        return json_refusal(HTTP_NOT_FOUND, "that player's address is no longer known");
    }
    /* A range is about nobody in particular. */
    const char *name = person != NULL && strchr(who->target, '/') == NULL ? person->name : "";
    const char *target = who->target[0] == '\0' ? person->identity : who->target;
    uint32_t seconds = json_get_count(call->body, "seconds");
    if (!sanctions_impose(call->store, kind, listing_for(call, target, name), seconds, OPERATOR) ||
        (with_address && !sanctions_impose(call->store, kind, listing_for(call, address, name),
                                           seconds, OPERATOR))) {
        return json_refusal(HTTP_CONFLICT, kind == LIST_BANS ? "the list of bans is full"
                                                             : "the list of mutes is full");
    }
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, kind == LIST_BANS ? "banned" : "muted", target);
    if (kind == LIST_BANS && call->server != NULL) {
        json_add_number(json, "kicked", server_enforce_bans(call->server));
    }
    return json_reply(json);
}

static HttpReply ban(const AdminCall *call, const Who *who) {
    return impose(call, who, LIST_BANS);
}

static HttpReply mute(const AdminCall *call, const Who *who) {
    return impose(call, who, LIST_MUTES);
}

HttpReply admin_ban(const AdminCall *call) {
    return who_act(call, ban);
}

HttpReply admin_mute(const AdminCall *call) {
    return who_act(call, mute);
}

/* A name lifts all that were made under it, or else that on the one player who has it. */
static uint32_t lift(const AdminCall *call, const Who *who, ListKind kind) {
    const Listings *list = store_listings(call->store, kind);
    uint32_t lifted = 0;
    for (uint32_t i = list->count; i-- > 0;) {
        const Listing *item = list->items[i];
        if (strcmp(item->target, who->target) == 0 || (who->name != NULL && item->name[0] != '\0' &&
                                                       text_equal_folded(item->name, who->name))) {
            lifted += sanctions_lift(call->store, kind, item->target, OPERATOR);
        }
    }
    if (lifted == 0 && who->count == 1 && !who->is_range) {
        lifted += sanctions_lift(call->store, kind, who->found[0].identity, OPERATOR);
    }
    return lifted;
}

static HttpReply unban(const AdminCall *call, const Who *who) {
    uint32_t lifted = lift(call, who, LIST_BANS);
    return lifted > 0 ? json_reply_count("unbanned", lifted)
                      : json_refusal(HTTP_NOT_FOUND, "there is no such ban");
}

static HttpReply unmute(const AdminCall *call, const Who *who) {
    uint32_t lifted = lift(call, who, LIST_MUTES);
    return lifted > 0 ? json_reply_count("unmuted", lifted)
                      : json_refusal(HTTP_NOT_FOUND, "there is no such mute");
}

HttpReply admin_unban(const AdminCall *call) {
    return who_act(call, unban);
}

HttpReply admin_unmute(const AdminCall *call) {
    return who_act(call, unmute);
}

static HttpReply give_role(const AdminCall *call, const Who *who) {
    const char *word = json_get_text(call->body, "role");
    uint32_t role;
    Error error;
    if (!value_parse_choice(word != NULL ? word : "", ROLE_NAMES, &role, &error)) {
        error_prefix(&error, "role: ");
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    bool has_identity = who->target[0] != '\0' && !who->is_range;
    if (!has_identity && who->count != 1) {
        return who->count == 0 ? who_is_nobody() : who_is_several(who);
    }
    Listing listing = listing_for(call, has_identity ? who->target : who->found[0].identity,
                                  who->count > 0 ? who->found[0].name : "");
    text_copy(listing.note, sizeof listing.note, ROLE_NAMES[role]);
    listing.created_at = time(NULL);
    if (role == ROLE_NONE) {
        store_remove(call->store, LIST_ROLES, listing.target);
    } else if (!store_put(call->store, LIST_ROLES, &listing)) {
        return json_refusal(HTTP_CONFLICT, "the list of roles is full");
    }
    LOG(LOG_INFO, "role given", {"name", .text = listing.name}, {"role", .text = listing.note},
        {"identity", .text = listing.target}, {"by", .text = OPERATOR.name});
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", listing.name);
    json_add_text(json, "identity", listing.target);
    json_add_text(json, "role", listing.note);
    return json_reply(json);
}

HttpReply admin_role(const AdminCall *call) {
    return who_act(call, give_role);
}

static HttpReply list_sanctions(const AdminCall *call, ListKind kind) {
    store_expire(call->store, time(NULL), 0);
    const Listings *listings = store_listings(call->store, kind);
    cJSON *list = cJSON_CreateArray();
    for (uint32_t i = 0; i < listings->count; i++) {
        const Listing *item = listings->items[i];
        cJSON *json = json_append_object(list);
        json_add_text(json, "name", item->name);
        json_add_text(json, "identity", listing_is_on_address(item) ? "" : item->target);
        json_add_text(json, "address", listing_is_on_address(item) ? item->target : "");
        json_add_text(json, "reason", item->note);
        json_add_number(json, "created_at", (double)item->created_at);
        json_add_number(json, "expires_at", (double)item->expires_at);
    }
    return json_reply(list);
}

HttpReply admin_bans(const AdminCall *call) {
    return list_sanctions(call, LIST_BANS);
}

HttpReply admin_mutes(const AdminCall *call) {
    return list_sanctions(call, LIST_MUTES);
}

HttpReply admin_roles(const AdminCall *call) {
    const Listings *roles = store_listings(call->store, LIST_ROLES);
    cJSON *list = cJSON_CreateArray();
    for (uint32_t i = 0; i < roles->count; i++) {
        cJSON *json = json_append_object(list);
        json_add_text(json, "name", roles->items[i]->name);
        json_add_text(json, "identity", roles->items[i]->target);
        json_add_text(json, "role", roles->items[i]->note);
    }
    return json_reply(list);
}

static int compare_latest_first(const void *first, const void *second) {
    const Listing *a = *(const Listing *const *)first, *b = *(const Listing *const *)second;
    int order = (a->created_at < b->created_at) - (a->created_at > b->created_at);
    return order != 0 ? order : strcmp(a->target, b->target);
}

/* Short words are often hex digits too, so an identity is found only by a longer beginning. */
static bool visit_matches(const Listing *visit, const char *text) {
    enum { IDENTITY_DIGITS_MIN = 6 };
    size_t length = strlen(text);
    return strcasestr(visit->name, text) != NULL || strncasecmp(visit->note, text, length) == 0 ||
           (length >= IDENTITY_DIGITS_MIN && strncasecmp(visit->target, text, length) == 0);
}

HttpReply admin_seen(const AdminCall *call) {
    const char *text = http_parameter(call->request, "text");
    const Listings *seen = store_listings(call->store, LIST_SEEN);
    const Listing **visits = memory_new(seen->count, sizeof(Listing *));
    size_t count = 0;
    for (uint32_t i = 0; i < seen->count; i++) {
        if (text == NULL || visit_matches(seen->items[i], text)) {
            visits[count++] = seen->items[i];
        }
    }
    qsort(visits, count, sizeof(Listing *), compare_latest_first);
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count && i < SEEN_LISTED_MAX; i++) {
        cJSON *json = json_append_object(list);
        json_add_text(json, "name", visits[i]->name);
        json_add_text(json, "identity", visits[i]->target);
        json_add_text(json, "address", visits[i]->note);
        json_add_number(json, "last_seen", (double)visits[i]->created_at);
    }
    free(visits);
    return json_reply(list);
}
