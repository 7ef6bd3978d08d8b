#include "server/host/admin/sanctions.h"

#include <time.h>

#include "base/text.h"
#include "config/value.h"

const char *const ROLE_NAMES[] = {"none", "member", "moderator", NULL};

/* No player can have that name. */
const Actor OPERATOR = {"operator", ""};

PlayerRole role_of_name(const char *name) {
    uint32_t role = ROLE_NONE;
    value_parse_choice(name, ROLE_NAMES, &role, &(Error){0});
    return role;
}

static const char *identity_of(const Listing *listing) {
    return listing_is_on_address(listing) ? "" : listing->target;
}

bool sanctions_impose(Store *store, ListKind kind, Listing listing, uint32_t seconds, Actor by) {
    listing.created_at = time(NULL);
    listing.expires_at = seconds == 0 ? 0 : listing.created_at + seconds;
    store_expire(store, listing.created_at, 0);
    if (!store_put(store, kind, &listing)) {
        return false;
    }
    LOG(LOG_INFO, kind == LIST_BANS ? "banned" : "muted", {"target", .text = listing.target},
        {"name", .text = listing.name}, {"seconds", .number = seconds},
        {"reason", .text = listing.note}, {"identity", .text = identity_of(&listing)},
        {"by", .text = by.name}, {"by_identity", .text = by.identity});
    return true;
}

bool sanctions_lift(Store *store, ListKind kind, const char *target, Actor by) {
    const Listing *listing = listings_get(store_listings(store, kind), target);
    if (listing == NULL) {
        return false;
    }
    LOG(LOG_INFO, kind == LIST_BANS ? "unbanned" : "unmuted", {"target", .text = target},
        {"name", .text = listing->name}, {"identity", .text = identity_of(listing)},
        {"by", .text = by.name}, {"by_identity", .text = by.identity});
    return store_remove(store, kind, target);
}

void sanctions_log_kick(const Listing *who, PlayerId player, Actor by) {
    LOG(LOG_INFO, "kicked", {"name", .text = who->name}, {"player", .number = player},
        {"reason", .text = who->note}, {"identity", .text = who->target}, {"by", .text = by.name},
        {"by_identity", .text = by.identity});
}

bool sanctions_take_from_moderator(Store *store, const Sanction *sanction) {
    char identity[FINGERPRINT_TEXT_SIZE];
    Actor by = {sanction->by_name, key_fingerprint(sanction->by_identity, identity)};
    Listing who = {0};
    key_fingerprint(sanction->identity, who.target);
    text_copy(who.name, sizeof who.name, sanction->name);
    switch (sanction->act) {
    case RS__MODERATE__ACT__MUTE:
        return sanctions_impose(store, LIST_MUTES, who, sanction->seconds, by);
    case RS__MODERATE__ACT__BAN:
        return sanctions_impose(store, LIST_BANS, who, sanction->seconds, by);
    case RS__MODERATE__ACT__UNMUTE:
        return sanctions_lift(store, LIST_MUTES, who.target, by);
    default:
        sanctions_log_kick(&who, sanction->player, by);
        return true;
    }
}
