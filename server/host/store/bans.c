#include "server/host/store/bans.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void ban_list_free(BanList *list) {
    free(list->bans);
    *list = (BanList){0};
}

/* Gives the target's place, whether or not it is there. */
static bool locate(const BanList *list, const char *target, uint32_t *index) {
    uint32_t low = 0;
    uint32_t high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(list->bans[middle].target, target) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *index = low;
    return low < list->count && strcmp(list->bans[low].target, target) == 0;
}

void ban_list_put(BanList *list, const Ban *ban) {
    uint32_t index;
    if (!locate(list, ban->target, &index)) {
        list->bans = memory_reserve(list->bans, &list->capacity, list->count + 1, sizeof *ban);
        memmove(list->bans + index + 1, list->bans + index, (list->count - index) * sizeof *ban);
        list->count++;
    }
    list->bans[index] = *ban;
}

const Ban *ban_list_get(const BanList *list, const char *target) {
    uint32_t index;
    return locate(list, target, &index) ? &list->bans[index] : NULL;
}

bool ban_list_remove(BanList *list, const char *target) {
    uint32_t index;
    if (!locate(list, target, &index)) {
        return false;
    }
    list->count--;
    memmove(list->bans + index, list->bans + index + 1, (list->count - index) * sizeof(Ban));
    return true;
}

static bool is_in_force(const Ban *ban, int64_t now) {
    return ban->expires_at == 0 || now < ban->expires_at;
}

void ban_list_expire(BanList *list, int64_t now) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (is_in_force(&list->bans[i], now)) {
            list->bans[kept++] = list->bans[i];
        }
    }
    list->count = kept;
}

static const Ban *find_target(const BanList *list, const char *target, int64_t now) {
    const Ban *ban = ban_list_get(list, target);
    return ban != NULL && is_in_force(ban, now) ? ban : NULL;
}

const Ban *ban_list_find(const BanList *list, const PublicKey *identity, PeerAddress address,
                         int64_t now) {
    char text[ADDRESS_TEXT_SIZE];
    const Ban *ban = find_target(list, key_fingerprint(identity, text), now);
    return ban != NULL ? ban : find_target(list, peer_address_format(address, text), now);
}

bool ban_is_on_address(const Ban *ban) {
    return strpbrk(ban->target, ".:") != NULL;
}
