#include "server/core/admission.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "proto/control/words.h"
#include "server/core/announce.h"
#include "server/core/member.h"
#include "server/core/room.h"
#include "server/core/session.h"

/* Beyond its players, an address may hold a few connections that browse or are about to resume. */
enum { SPARE_CONNECTIONS = 4 };

/* A join may open a room and a replay, and is announced to others. */
enum { JOINS_PER_SECOND = 2, SPARE_JOINS = 16 };

static const Rate GUESSES_PER_ADDRESS = {SECONDS(10), 5};

/* Where addresses say nothing, as behind some gateways, the whole server shares one allowance. */
static const Rate GUESSES_IN_ALL = {SECONDS(1) / 2, 30};

typedef struct Refusal {
    Rs__Farewell__Reason reason;
    const char *text; /* NULL if there is no objection */
} Refusal;

static const Refusal NO_OBJECTION = {0};

bool admission_address_is_crowded(const Server *server, PeerAddress address) {
    uint32_t limit = server->settings.max_per_address;
    uint32_t count = 0;
    for (uint32_t i = 0; limit > 0 && i < server->session_count; i++) {
        count +=
            peer_address_limit_key(server->sessions[i]->address) == peer_address_limit_key(address);
    }
    return limit > 0 && count >= 2 * limit + SPARE_CONNECTIONS;
}

void admission_explain(char sentence[SENTENCE_SIZE], const char *what, const char *reason) {
    char clean[CHAT_SIZE];
    words_clean_line(clean, sizeof clean, reason != NULL ? reason : "");
    snprintf(sentence, SENTENCE_SIZE, "%s%s%s", what, clean[0] != '\0' ? ": " : ".", clean);
}

bool admission_is_banned(const Server *server, const PublicKey *identity, PeerAddress address,
                         char sentence[SENTENCE_SIZE]) {
    const ServerHooks *hooks = &server->hooks;
    const char *reason =
        hooks->find_ban ? hooks->find_ban(hooks->context, identity, address) : NULL;
    if (reason != NULL) {
        admission_explain(sentence, "You are banned from this server", reason);
    }
    return reason != NULL;
}

const char *admission_password(const Server *server, const char *room_name) {
    const RoomSettings *named = room_settings(server, room_name);
    return named != NULL && named->password[0] != '\0' ? named->password
                                                       : server->settings.password;
}

static uint32_t bucket_of(const Session *session) {
    return (uint32_t)(random_mix(peer_address_limit_key(session->address)) % ADDRESS_BUCKETS);
}

static Refusal check_password(const Session *session, const Rs__Join *join) {
    Server *server = session->server;
    const char *password = admission_password(server, join->room);
    if (password[0] == '\0') {
        return NO_OBJECTION;
    }
    bool by_address = server->settings.max_per_address > 0;
    Rate rate = by_address ? GUESSES_PER_ADDRESS : GUESSES_IN_ALL;
    Limiter *guesses = &server->guesses[by_address ? bucket_of(session) : 0];
    if (!limiter_has_room(guesses, rate, server->now)) {
        return (Refusal){RS__FAREWELL__REASON__TOO_MANY_GUESSES,
                         "Too many wrong passwords. Wait a little, then try again."};
    }
    const ProtobufCBinaryData *proof = &join->password_proof;
    if (secure_check_password(&session->secure, password, proof->data, proof->len)) {
        return NO_OBJECTION;
    }
    if (proof->len == 0 || secure_check_password(&session->secure, "", proof->data, proof->len)) {
        return (Refusal){RS__FAREWELL__REASON__WRONG_PASSWORD, "This game needs a password."};
    }
    limiter_take(guesses, rate, server->now);
    return (Refusal){RS__FAREWELL__REASON__WRONG_PASSWORD, "The password is wrong."};
}

static bool has_free_seat(const Room *room) {
    return room->people_wanting_seats < room->seat_count;
}

static Refusal check_room(const Server *server, const Rs__Join *join) {
    if (join->room[0] == '\0') {
        return NO_OBJECTION;
    }
    const Room *room = room_find(server, join->room);
    if (room_settings(server, join->room) == NULL && (room == NULL || !room->quick_play)) {
        return (Refusal){RS__FAREWELL__REASON__NO_SUCH_ROOM,
                         "The server has no room of that name."};
    }
    if (room != NULL && !join->spectate && !has_free_seat(room)) {
        return (Refusal){RS__FAREWELL__REASON__ROOM_FULL, "That room is full."};
    }
    return NO_OBJECTION;
}

static uint32_t players_at(const Server *server, PeerAddress address) {
    uint32_t count = 0;
    for (uint32_t r = 0; r < server->room_count; r++) {
        const Room *room = server->rooms[r];
        for (uint32_t i = 0; i < room->member_count; i++) {
            count += !room->members[i]->info.is_bot &&
                     peer_address_limit_key(room->members[i]->address) ==
                         peer_address_limit_key(address);
        }
    }
    return count;
}

static bool has_idled_out(const Member *member, const void *context) {
    (void)context;
    return member->idled_out;
}

/* Comes last, since it may send an idle player away to make room. */
static Refusal check_capacity(const Session *session) {
    Server *server = session->server;
    uint32_t per_address = server->settings.max_per_address;
    if (server->draining) {
        return (Refusal){RS__FAREWELL__REASON__SHUTTING_DOWN,
                         "The server is closing and takes no new players."};
    }
    if (server->overload > 0) {
        return (Refusal){RS__FAREWELL__REASON__OVERLOADED,
                         "The server is too busy to take more players. Try again soon."};
    }
    if (per_address > 0 && players_at(server, session->address) >= per_address) {
        return (Refusal){RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS, CROWDED_ADDRESS_TEXT};
    }
    Rate join_rate = {SECONDS(1) / JOINS_PER_SECOND, 2 * per_address + SPARE_JOINS};
    if (per_address > 0 &&
        !limiter_take(&server->joins[bucket_of(session)], join_rate, server->now)) {
        return (Refusal){RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS,
                         "Your address has joined too often. Wait a little, then try again."};
    }
    Member *idler = server->people == server->settings.max_players
                        ? member_find(server, has_idled_out, NULL)
                        : NULL;
    if (idler != NULL) {
        member_dismiss(idler, RS__FAREWELL__REASON__IDLE,
                       "You were idle, and somebody else needed your place.");
    }
    if (server->people >= server->settings.max_players) {
        return (Refusal){RS__FAREWELL__REASON__SERVER_FULL, "The server is full."};
    }
    return NO_OBJECTION;
}

/* The fullest that has space, so that people meet and the emptier rooms can close. */
static Room *best_quick_room(const Server *server, bool needs_seat) {
    Room *best = NULL;
    for (uint32_t i = 0; i < server->room_count; i++) {
        Room *room = server->rooms[i];
        if (room->quick_play && (!needs_seat || has_free_seat(room)) &&
            (best == NULL || room->people_wanting_seats > best->people_wanting_seats)) {
            best = room;
        }
    }
    return best;
}

static void admit(Session *session, const Rs__Join *join) {
    Server *server = session->server;
    room_close_empty(server);
    Room *room = join->room[0] != '\0' ? room_find(server, join->room)
                                       : best_quick_room(server, !join->spectate);
    if (room == NULL) {
        room = room_open(server, room_settings(server, join->room), NULL);
    }
    PlayerInfo wish = {.skin = join->skin <= SKIN_COUNT ? (uint8_t)join->skin : 0};
    words_clean_name(wish.name, join->name);
    Member *member = member_add(room, wish);
    member_want_seat(member, !join->spectate);
    member_attach(member, session, false);
    announce_presence(member, true);
    server->counters.joins++;
}

typedef struct Claim {
    const PublicKey *identity;
    const uint8_t *token;
} Claim;

static bool is_claimed(const Member *member, const void *context) {
    const Claim *claim = context;
    return memcmp(&member->identity, claim->identity, sizeof(PublicKey)) == 0 &&
           sodium_memcmp(member->resume_token, claim->token, RESUME_TOKEN_SIZE) == 0;
}

static bool resume(Session *session, const Rs__Join *join) {
    Claim claim = {&session->identity, join->resume_token.data};
    Member *member = join->resume_token.len == RESUME_TOKEN_SIZE
                         ? member_find(session->server, is_claimed, &claim)
                         : NULL;
    if (member == NULL) {
        return false;
    }
    if (member->session != NULL) {
        session_dismiss(member->session, RS__FAREWELL__REASON__REPLACED,
                        "You have connected again from somewhere else.");
    }
    member_attach(member, session, true);
    session->server->counters.resumes++;
    return true;
}

static bool is_held_for(const Member *member, const void *identity) {
    return member->session == NULL && memcmp(&member->identity, identity, sizeof(PublicKey)) == 0;
}

/* A game that crashed has lost its token. Its old self must not keep the place and the name. */
static void release_held_seat(const Session *session) {
    Member *held = member_find(session->server, is_held_for, &session->identity);
    if (held != NULL) {
        member_remove(held, "joined anew");
    }
}

static bool claim_restored_run(Session *session) {
    Member *member = session->server->unclaimed;
    if (member != NULL) {
        session->server->unclaimed = NULL;
        member_attach(member, session, false);
    }
    return member != NULL;
}

void admission_join(Session *session, const Rs__Join *join) {
    char sentence[SENTENCE_SIZE];
    if (admission_is_banned(session->server, &session->identity, session->address, sentence)) {
        session_refuse(session, RS__FAREWELL__REASON__BANNED, sentence);
        return;
    }
    if (claim_restored_run(session) || resume(session, join)) {
        return;
    }
    release_held_seat(session);
    Refusal refusal = check_room(session->server, join);
    if (refusal.text == NULL) {
        refusal = check_password(session, join);
    }
    if (refusal.text == NULL) {
        refusal = check_capacity(session);
    }
    if (refusal.text != NULL) {
        session_refuse(session, refusal.reason, refusal.text);
    } else {
        admit(session, join);
    }
}
