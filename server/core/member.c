#include "server/core/member.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/control/words.h"
#include "server/core/announce.h"
#include "server/core/notice.h"
#include "server/core/seating.h"
#include "server/core/session.h"
#include "server/core/viewer.h"

static bool name_is_taken(const Room *room, uint64_t key) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->name_key == key) {
            return true;
        }
    }
    return false;
}

/* Numbers are tried from 2, then in leaps, so that a crowd with one name is still quick to seat. */
static void choose_name(Member *member, const char *wish) {
    enum { NUMBERS_IN_ORDER = 20 };
    char clean[NAME_SIZE];
    words_clean_name(clean, wish);
    text_copy(member->info.name, NAME_SIZE, clean);
    member->name_key = words_name_key(clean);
    for (uint32_t number = 2; name_is_taken(member->room, member->name_key); number++) {
        if (number == NUMBERS_IN_ORDER) {
            number = max_u32(number, member->room->member_count);
        }
        words_number_name(member->info.name, clean, number);
        member->name_key = words_name_key(member->info.name);
    }
}

static uint8_t choose_skin(const Room *room, uint8_t wish) {
    uint8_t best = wish > 0 && wish <= SKIN_COUNT ? (uint8_t)(wish - 1) : 0;
    for (uint32_t skin = 0; skin < SKIN_COUNT; skin++) {
        if (room->skin_uses[skin] < room->skin_uses[best]) {
            best = (uint8_t)skin;
        }
    }
    return best;
}

static PlayerId next_player_id(Server *server) {
    server->last_player_id += server->last_player_id == UINT32_MAX ? 2 : 1;
    return server->last_player_id;
}

Member *member_add(Room *room, PlayerInfo wish) {
    Member *member = memory_new(1, sizeof(Member));
    member->room = room;
    member->seat = member->camera.watched = SEAT_NONE;
    member->camera.held_until = room->server->tick;
    member->joined_at = member->lost_at = room->server->now;
    member->info.id = wish.id != 0 ? wish.id : next_player_id(room->server);
    member->info.is_bot = wish.is_bot;
    member->info.skin = choose_skin(room, wish.skin);
    choose_name(member, wish.name);

    room->skin_uses[member->info.skin]++;
    room->members = memory_reserve(room->members, &room->member_capacity, room->member_count + 1,
                                   sizeof(Member *));
    room->members[room->member_count++] = member;
    room->people += !wish.is_bot;
    room->server->people += !wish.is_bot;
    return member;
}

void member_attach(Member *member, Session *session, bool resumed) {
    Server *server = session->server;
    member->session = session;
    member->identity = session->identity;
    member->address = session->address;
    member->inputs = (InputQueue){0};
    if (!resumed) {
        randombytes_buf(member->resume_token, sizeof member->resume_token);
    }
    session->member = member;
    session->turn = viewer_choose_turn(member->room);
    session->encoder = snapshot_encoder_create();
    session->overview_due = server->tick;

    announce_welcome(member, resumed);
    announce_role(member);
    announce_round(member);
    if (member->room->over) {
        announce_results(member);
    }
    notice_member(member, resumed ? NOTICE_RESUMED : NOTICE_JOINED, "");
}

void member_want_seat(Member *member, bool wants) {
    Room *room = member->room;
    room->people_wanting_seats += (uint32_t)wants - member->wants_seat;
    room->seating_changed = true;
    member->wants_seat = wants;
    member->waiting = member->idled_out = false;
    member->idle_ticks = 0;
    if (!wants) {
        seating_vacate(member);
    }
}

static void unlist(Member *member) {
    Room *room = member->room;
    uint32_t index = 0;
    while (room->members[index] != member) {
        index++;
    }

    /* Order is kept, since the longest here get the next free seat. */
    for (room->member_count--; index < room->member_count; index++) {
        room->members[index] = room->members[index + 1];
    }
    room->skin_uses[member->info.skin]--;
    room->people -= !member->info.is_bot;
    room->server->people -= !member->info.is_bot;
    room->departed[room->departed_count++ % DEPARTED_MAX] = member->info;
}

void member_remove(Member *member, const char *why) {
    Server *server = member->room->server;
    if (member->session != NULL) {
        session_close(member->session);
    }
    member_want_seat(member, false);
    unlist(member);
    if (!member->info.is_bot) {
        announce_presence(member, false);
        notice_member(member, NOTICE_LEFT, why);
    }
    if (server->unclaimed == member) {
        server->unclaimed = NULL;
    }
    free(member);
}

void member_dismiss(Member *member, Rs__Farewell__Reason reason, const char *text) {
    if (member->session != NULL) {
        session_dismiss(member->session, reason, text);
    }
    member_remove(member, text);
}

Standing member_standing(const Member *member) {
    if (member->seat == SEAT_NONE) {
        return (Standing){0};
    }
    Standing standing = world_standing(member->room->world, member->seat);
    return standing.player == member->info.id ? standing : (Standing){0};
}

ViewSelf member_self(const Member *member) {
    if (member->seat == SEAT_NONE) {
        return (ViewSelf){0};
    }
    ViewSelf self = world_self(member->room->world, member->seat);
    return self.player == member->info.id ? self : (ViewSelf){0};
}

Member *member_find(const Server *server,
                    bool (*matches)(const Member *member, const void *context),
                    const void *context) {
    for (uint32_t r = 0; r < server->room_count; r++) {
        const Room *room = server->rooms[r];
        for (uint32_t i = 0; i < room->member_count; i++) {
            if (!room->members[i]->info.is_bot && matches(room->members[i], context)) {
                return room->members[i];
            }
        }
    }
    return NULL;
}
