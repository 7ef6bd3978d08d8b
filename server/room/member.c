#include "server/room/member.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/control/words.h"
#include "proto/skin_numbers.h"

static bool name_key_is_taken(const Room *room, uint64_t key) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->name_key == key) {
            return true;
        }
    }
    return false;
}

bool member_name_is_taken(const Room *room, const char *name) {
    return name_key_is_taken(room, words_name_key(name));
}

/* Numbers are tried from 2, then in leaps, so that a crowd with one name is still quick to seat. */
static void choose_name(Member *member, const char *wish) {
    enum { NUMBERS_IN_ORDER = 20 };
    char clean[NAME_SIZE];
    words_clean_name(clean, wish);
    text_copy(member->info.name, NAME_SIZE, clean);
    member->name_key = words_name_key(clean);
    for (uint32_t number = 2; name_key_is_taken(member->room, member->name_key); number++) {
        if (number == NUMBERS_IN_ORDER) {
            number = max_u32(number, member->room->member_count);
        }
        words_number_name(member->info.name, clean, number);
        member->name_key = words_name_key(member->info.name);
    }
}

/* An earned skin is given only to whoever wishes for it, and counts as a use of its twin. */
static uint8_t choose_skin(const Room *room, uint8_t wish) {
    uint8_t best = skin_exists(wish - 1U) ? (uint8_t)(wish - 1) : 0;
    for (uint32_t skin = 0; skin < SKIN_COUNT; skin++) {
        if (room->skin_uses[skin] < room->skin_uses[best % SKIN_COUNT]) {
            best = (uint8_t)skin;
        }
    }
    return best;
}

Member *member_add(Room *room, PlayerInfo wish) {
    Member *member = memory_new(1, sizeof(Member));
    member->room = room;
    member->seat = member->camera.watched = SEAT_NONE;
    member->camera.held_until = room->tick;
    member->joined_at = room->now;
    member->info.id = wish.id;
    member->info.is_bot = wish.is_bot;
    member->info.is_guest_bot = wish.is_guest_bot;
    member->info.skin = choose_skin(room, wish.skin);
    choose_name(member, wish.name);

    room->skin_uses[member->info.skin % SKIN_COUNT]++;
    room->members = memory_reserve(room->members, &room->member_capacity, room->member_count + 1,
                                   sizeof(Member *));
    room->members[room->member_count++] = member;
    room->people += !wish.is_bot;
    return member;
}

void member_remove(Member *member) {
    Room *room = member->room;
    uint32_t index = 0;
    while (room->members[index] != member) {
        index++;
    }

    /* Order is kept, since the longest here get the next free seat. */
    for (room->member_count--; index < room->member_count; index++) {
        room->members[index] = room->members[index + 1];
    }
    room->skin_uses[member->info.skin % SKIN_COUNT]--;
    room->people -= !member->info.is_bot;
    room->departed[room->departed_count++ % DEPARTED_MAX] = member->info;
    free(member);
}

Standing member_standing(const Member *member) {
    if (member->seat == SEAT_NONE) {
        return (Standing){0};
    }
    Standing standing = world_standing(member->room->world, member->seat);
    if (standing.player != member->info.id) {
        return (Standing){0};
    }
    const Standing *earlier = &member->earlier;
    standing.best_length = max_i32(standing.best_length, earlier->best_length);
    standing.meals += earlier->meals;
    standing.deaths += earlier->deaths;
    standing.alive_ticks += earlier->alive_ticks;
    for (CatchStyle style = 0; style < STYLE_COUNT; style++) {
        standing.feats.catches[style] += earlier->feats.catches[style];
    }
    standing.feats.pens += earlier->feats.pens;
    standing.feats.best_pen = max_u32(standing.feats.best_pen, earlier->feats.best_pen);
    standing.feats.bounties += earlier->feats.bounties;
    if (standing.last_cause == DEATH_NONE) {
        standing.last_cause = earlier->last_cause;
    }
    return standing;
}

PlayerResult member_result(const Member *member, uint32_t rank) {
    uint32_t waves = world_round(member->room->world).wave - member->waves_missed;
    return (PlayerResult){member->info, member->identity, rank, waves, member_standing(member)};
}

ViewSelf member_self(const Member *member) {
    if (member->seat == SEAT_NONE) {
        return (ViewSelf){0};
    }
    ViewSelf self = world_self(member->room->world, member->seat);
    return self.player == member->info.id ? self : (ViewSelf){0};
}

bool member_is_in_the_running(const Member *member) {
    ViewSelf self = member_self(member);
    return self.snake != 0 || self.respawn_ticks > 0;
}
