#include "server/core/admission.h"

#include <sodium.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/control/words.h"
#include "proto/link/invite.h"
#include "server/core/guesses.h"
#include "server/core/parties.h"
#include "server/core/people.h"
#include "server/core/rooms.h"

#define CROWDED_ADDRESS_TEXT "Too many players are already connected from your address."

/* Beyond its players, an address may hold a few connections that browse or are about to resume. */
enum { SPARE_CONNECTIONS = 4 };

/* A join may open a room and a replay, and is announced to others. A class that shares an address
   may all come and go a few times. */
enum { JOINS_PER_SECOND = 2, JOINS_PER_PLAYER = 4, SPARE_JOINS = 16 };

/* What one more person's snapshots may come to need. */
enum { SPARE_BYTES_PER_JOIN = 1 << 20 };

/* A game that runs sends many packets a second. */
#define ABSENT_AFTER SECONDS(1)

typedef struct Objection {
    Rs__Farewell__Reason reason;
    const char *text; /* NULL if there is no objection */
} Objection;

static const Objection NO_OBJECTION = {0};
static const Objection NO_MEMORY = {RS__FAREWELL__REASON__OVERLOADED,
                                    "The server has too little memory for that room."};

static bool share_limits(PeerAddress a, PeerAddress b) {
    return peer_address_limit_key(a) == peer_address_limit_key(b);
}

void admission_connect(Server *server, PeerId peer, PeerAddress address) {
    uint32_t limit = server->settings.max_per_address;
    uint32_t count = 0;
    for (uint32_t i = 0; limit > 0 && i < server->caller_count; i++) {
        count += share_limits(server->callers[i]->address, address);
    }
    Caller *caller = caller_open(server, peer, address);
    if (limit > 0 && count >= 2 * limit + SPARE_CONNECTIONS) {
        caller_refuse(server, caller, "", RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS,
                      CROWDED_ADDRESS_TEXT);
    }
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

/* The checks of a newcomer. */

static Objection check_password(Server *server, const Caller *caller, const Rs__Join *join) {
    const char *password = rooms_password(server, join->room);
    if (password[0] == '\0') {
        return NO_OBJECTION;
    }
    if (!guesses_remain(server, caller)) {
        return (Objection){RS__FAREWELL__REASON__TOO_MANY_GUESSES,
                           "Too many wrong passwords. Wait a little, then try again."};
    }
    const Secure *secure = &caller->session.secure;
    const ProtobufCBinaryData *proof = &join->password_proof;
    if (secure_check_password(secure, password, proof->data, proof->len)) {
        return NO_OBJECTION;
    }
    if (proof->len == 0 || secure_check_password(secure, "", proof->data, proof->len)) {
        return (Objection){RS__FAREWELL__REASON__WRONG_PASSWORD, "This game needs a password."};
    }
    guesses_note_wrong(server, caller);
    return (Objection){RS__FAREWELL__REASON__WRONG_PASSWORD, "The password is wrong."};
}

static PlayerRole role_of(const Server *server, const Caller *caller) {
    return server_rights(server, &caller->session.identity, caller->address).role;
}

static Objection check_join_rate(Server *server, const Caller *caller) {
    uint32_t per_address = server->settings.max_per_address;
    Rate rate = {SECONDS(1) / JOINS_PER_SECOND, JOINS_PER_PLAYER * per_address + SPARE_JOINS};
    if (per_address > 0 &&
        !limiter_take(&server->joins[address_bucket(caller->address)], rate, server->now)) {
        return (Objection){RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS,
                           "Your address has joined too often. Wait a little, then try again."};
    }
    return NO_OBJECTION;
}

/* The host remembers who knocked, so knocking counts as joining does. */
static Objection check_whitelist(Server *server, const Caller *caller,
                                 char sentence[SENTENCE_SIZE]) {
    if (!server->settings.whitelist || role_of(server, caller) != ROLE_NONE) {
        return NO_OBJECTION;
    }
    Objection too_often = check_join_rate(server, caller);
    char identity[FINGERPRINT_TEXT_SIZE];
    snprintf(sentence, SENTENCE_SIZE,
             "Only members may join this server. Ask its operator to add you to the whitelist. "
             "Your identity is %s.",
             key_fingerprint(&caller->session.identity, identity));
    return too_often.text != NULL ? too_often
                                  : (Objection){RS__FAREWELL__REASON__NOT_WHITELISTED, sentence};
}

static bool is_for_party(const Rs__Join *join) {
    return join->party[0] != '\0' || join->opens_party;
}

static Objection check_party(Server *server, const Caller *caller, const Rs__Join *join) {
    bool has_code = join->party[0] != '\0';
    bool may_be_guess = has_code && !caller->has_ticket; /* the hub counts its own */
    if (may_be_guess && !guesses_remain(server, caller)) {
        return (Objection){RS__FAREWELL__REASON__TOO_MANY_GUESSES,
                           "Too many wrong codes. Wait a little, then try again."};
    }
    if (!is_for_party(join) || parties_find(server, join->party) != NULL) {
        return NO_OBJECTION;
    }
    if (may_be_guess) {
        guesses_note_wrong(server, caller);
    }
    char code[PARTY_CODE_SIZE];
    if (!join->opens_party || (has_code && !party_code_parse(join->party, code, &(Error){0}))) {
        return (Objection){RS__FAREWELL__REASON__NO_SUCH_PARTY,
                           "No party has that code. It may be mistyped, or have expired: a party "
                           "closes a minute after its last person leaves."};
    }
    return (Objection){RS__FAREWELL__REASON__TOO_MANY_PARTIES,
                       parties_objection(server, caller->address)};
}

/* The open room that the join names, or whose code it has, or NULL. */
static Room *room_asked_for(const Server *server, const Rs__Join *join) {
    if (is_for_party(join)) {
        const Party *party = parties_find(server, join->party);
        return party != NULL ? party->room : NULL;
    }
    const OpenRoom *open = rooms_find(server, join->room);
    return open != NULL && open->party == NULL ? open->room : NULL;
}

/* That room, if the newcomer wants a seat in it and finds none. */
static const Room *full_room(const Server *server, const Rs__Join *join) {
    const Room *room = room_asked_for(server, join);
    return room != NULL && !join->spectate && rooms_free_seats(room) == 0 ? room : NULL;
}

static bool seems_gone(const Server *server, const Person *person) {
    return person->caller == NULL ||
           time_since(server->now, person->caller->session.heard_at) >= ABSENT_AFTER;
}

/* Somebody from the caller's address whose game seems gone, and whose place would do for the
   caller. On a shared machine that may well be the caller, under a new identity. So one of the
   same name comes first, and then whoever has been gone longest. */
static Person *find_absentee(const Server *server, const Caller *caller, const Rs__Join *join) {
    const Room *full = full_room(server, join);
    Person *found = NULL;
    Microseconds found_since = UINT64_MAX;
    for (uint32_t i = 0; server->settings.max_per_address > 0 && i < server->person_count; i++) {
        Person *person = server->people[i];
        Microseconds since = person->caller ? person->caller->session.heard_at : person->lost_at;
        if (!share_limits(person->address, caller->address) || !seems_gone(server, person)) {
            continue;
        }
        MemberStatus status = room_member_status(person->member);
        if (full != NULL && (person->room != full || status.spectating)) {
            continue;
        }
        if (text_equal_folded(status.info->name, join->name)) {
            return person;
        }
        if (since < found_since) {
            found = person;
            found_since = since;
        }
    }
    return found;
}

static Objection check_room_exists(const Server *server, const Rs__Join *join) {
    const OpenRoom *open = rooms_find(server, join->room);
    if (join->room[0] != '\0' && rooms_settings(server, join->room) == NULL &&
        (open == NULL || !open->quick_play)) {
        return (Objection){RS__FAREWELL__REASON__NO_SUCH_ROOM,
                           "The server has no room of that name."};
    }
    return NO_OBJECTION;
}

static Objection check_room(const Server *server, const Caller *caller, const Rs__Join *join,
                            const Person *absentee) {
    const Room *room = room_asked_for(server, join);
    const Identity *identity = &caller->session.identity;
    if (room != NULL && room_bars(room, identity)) {
        return (Objection){RS__FAREWELL__REASON__KICKED,
                           "The leader has removed you from that party."};
    }
    if ((full_room(server, join) != NULL && absentee == NULL) ||
        (room != NULL && is_for_party(join) && room_summary(room).people >= ENTRANTS_MAX)) {
        return (Objection){RS__FAREWELL__REASON__ROOM_FULL,
                           is_for_party(join) ? "That party is full." : "That room is full."};
    }
    const RoomSettings *named = rooms_settings(server, join->room);
    bool would_watch = join->spectate || (room != NULL && room_is_closed_to(room, identity));
    if (would_watch && named != NULL && !named->terms.spectators &&
        role_of(server, caller) != ROLE_MODERATOR) {
        return (Objection){RS__FAREWELL__REASON__NO_SPECTATORS,
                           join->spectate
                               ? "That room takes no spectators."
                               : "That room's round has begun, and it takes no spectators."};
    }
    return NO_OBJECTION;
}

static uint32_t players_at(const Server *server, PeerAddress address) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < server->person_count; i++) {
        count += share_limits(server->people[i]->address, address);
    }
    return count;
}

static void dismiss_an_idler(Server *server) {
    for (uint32_t i = 0; i < server->person_count; i++) {
        if (room_member_status(server->people[i]->member).idled_out) {
            person_dismiss(server, server->people[i], RS__FAREWELL__REASON__IDLE,
                           "You were idle, and somebody else needed your place.");
            return;
        }
    }
}

/* Comes last, since it may send an absent or idle player away to make room. */
static Objection check_capacity(Server *server, const Caller *caller, const Rs__Join *join,
                                Person *absentee) {
    uint32_t per_address = server->settings.max_per_address;
    if (server->draining) {
        return (Objection){RS__FAREWELL__REASON__SHUTTING_DOWN,
                           "The server is closing and takes no new players."};
    }
    if (server->policy.overload > 0) {
        return (Objection){RS__FAREWELL__REASON__OVERLOADED,
                           "The server is too busy to take more players. Try again soon."};
    }
    if (!memory_can_spare(SPARE_BYTES_PER_JOIN)) {
        return NO_MEMORY;
    }
    uint32_t neighbours = per_address > 0 ? players_at(server, caller->address) : 0;
    if (per_address > 0 && neighbours >= per_address + (absentee != NULL)) {
        return (Objection){RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS, CROWDED_ADDRESS_TEXT};
    }
    Objection too_often = check_join_rate(server, caller);
    if (too_often.text != NULL) {
        return too_often;
    }
    uint32_t places = role_of(server, caller) == ROLE_NONE ? server_unreserved_places(server)
                                                           : server->settings.max_players;
    if (absentee != NULL && (neighbours == per_address || full_room(server, join) != NULL ||
                             server->person_count == places)) {
        person_dismiss(server, absentee, RS__FAREWELL__REASON__REPLACED,
                       "You were away, and somebody from your address needed your place.");
    }
    if (server->person_count == places) {
        dismiss_an_idler(server);
    }
    if (server->person_count >= places && !caller->has_ticket) {
        return (Objection){
            RS__FAREWELL__REASON__SERVER_FULL,
            server->person_count < server->settings.max_players
                ? "The server is full, but for the places that members have reserved."
                : "The server is full."};
    }
    return NO_OBJECTION;
}

/* Choosing a room, and coming in. */

/* The fullest that has space, so that people meet and the emptier rooms can close. */
static const OpenRoom *best_quick_room(const Server *server, const Caller *caller,
                                       bool needs_seat) {
    const OpenRoom *best = NULL;
    uint32_t best_players = 0;
    for (uint32_t i = 0; i < server->room_count; i++) {
        const OpenRoom *open = &server->rooms[i];
        uint32_t players = room_summary(open->room).people_wanting_seats;
        if (open->quick_play && (!needs_seat || rooms_free_seats(open->room) > 0) &&
            !room_bars(open->room, &caller->session.identity) &&
            (best == NULL || players > best_players)) {
            best = open;
            best_players = players;
        }
    }
    return best;
}

/* A room that the join may go to, with a round that the caller has left. */
static Room *room_left_earlier(const Server *server, const Caller *caller, const Rs__Join *join) {
    for (uint32_t i = 0; i < server->room_count; i++) {
        Room *room = server->rooms[i].room;
        bool asked_for = join->room[0] != '\0' ? text_equal_folded(room_name(room), join->room)
                                               : server->rooms[i].quick_play;
        if (asked_for && (join->spectate || rooms_free_seats(room) > 0) &&
            !room_bars(room, &caller->session.identity) &&
            room_remembers(room, &caller->session.identity)) {
            return room;
        }
    }
    return NULL;
}

/* NULL if a room must be opened, and there is not the memory for it. */
static Room *choose_room(Server *server, const Caller *caller, const Rs__Join *join) {
    if (is_for_party(join)) {
        Party *party = parties_find(server, join->party);
        party = party != NULL ? party : parties_add(server, caller->address, join);
        return party->room != NULL ? party->room : rooms_open_party(server, party);
    }
    Room *earlier = room_left_earlier(server, caller, join);
    if (earlier != NULL) {
        return earlier;
    }
    rooms_close_empty(server);
    const OpenRoom *open = join->room[0] != '\0' ? rooms_find(server, join->room)
                                                 : best_quick_room(server, caller, !join->spectate);
    return open != NULL ? open->room : rooms_open(server, rooms_settings(server, join->room));
}

static Objection admit(Server *server, Caller *caller, const Rs__Join *join) {
    Room *room = choose_room(server, caller, join);
    if (room == NULL) {
        return NO_MEMORY;
    }
    Person *person = memory_new(1, sizeof(Person));
    person->room = room;
    bool is_official =
        !server->single_round && words_name_is_official(join->name, server->settings.name);
    MemberDef def = {.id = people_new_id(server),
                     .name = is_official ? "" : join->name,
                     .skin = join->skin,
                     .spectate = join->spectate != 0,
                     .owner = person,
                     .level = join->level,
                     .is_guest_bot = join->is_bot != 0};
    if (server->settings.max_per_address > 0) {
        /* The low bit keeps it from being 0, which stands for none. */
        def.household = random_mix(peer_address_limit_key(caller->address)) | 1;
    }
    person->member = room_join(person->room, &def, server->now);
    person_add(server, person);
    person_attach(server, person, caller, false);
    server->counters.joins++;
    return NO_OBJECTION;
}

static bool has_identity(const Person *person, const Caller *caller) {
    return identity_equal(&person->identity, &caller->session.identity);
}

static void replace_connection(Server *server, const Person *person) {
    if (person->caller != NULL) {
        caller_dismiss(server, person->caller, RS__FAREWELL__REASON__REPLACED,
                       "You have connected again from somewhere else.");
    }
}

static bool resume(Server *server, Caller *caller, ProtobufCBinaryData token) {
    for (uint32_t i = 0; token.len == RESUME_TOKEN_SIZE && i < server->person_count; i++) {
        Person *person = server->people[i];
        if (has_identity(person, caller) &&
            sodium_memcmp(person->resume_token, token.data, RESUME_TOKEN_SIZE) == 0) {
            replace_connection(server, person);
            person_attach(server, person, caller, true);
            server->counters.resumes++;
            return true;
        }
    }
    return false;
}

/* A game that crashed has lost its token. Its old self must not keep the place, the name and
   the score, even if the game is back before its link has timed out. */
static void release_held_seat(Server *server, const Caller *caller) {
    for (uint32_t i = 0; i < server->person_count; i++) {
        Person *person = server->people[i];
        if (has_identity(person, caller) && seems_gone(server, person)) {
            replace_connection(server, person);
            person_remove(server, person, "joined anew");
            return;
        }
    }
}

static bool claim_restored_run(Server *server, Caller *caller) {
    Person *person = server->unclaimed;
    if (person != NULL) {
        server->unclaimed = NULL;
        person_attach(server, person, caller, false);
    }
    return person != NULL;
}

/* Who somebody is comes before the code, so that a stranger learns nothing of parties. */
static Objection check_newcomer(Server *server, const Caller *caller, const Rs__Join *join,
                                char sentence[SENTENCE_SIZE]) {
    Person *absentee = find_absentee(server, caller, join);
    Objection objection = check_room_exists(server, join);
    if (objection.text == NULL) {
        objection = check_password(server, caller, join);
    }
    if (objection.text == NULL) {
        objection = check_whitelist(server, caller, sentence);
    }
    if (objection.text == NULL) {
        objection = check_party(server, caller, join);
    }
    if (objection.text == NULL) {
        objection = check_room(server, caller, join, absentee);
    }
    return objection.text != NULL ? objection : check_capacity(server, caller, join, absentee);
}

/* Whatever comes of the join, so that the hub can give the seat to somebody else. */
static bool spend_ticket(const Server *server, const Rs__Join *join) {
    char code[PARTY_CODE_SIZE];
    party_code_parse(join->party, code, &(Error){0});
    return join->ticket[0] != '\0' && server->hooks.spend_ticket != NULL &&
           server->hooks.spend_ticket(server->hooks.context, join->ticket, code);
}

void admission_join(Server *server, Caller *caller, const Rs__Join *request) {
    /* A room's own password must not stand in for the server's, which guards the parties. */
    Rs__Join join = *request;
    join.room = is_for_party(request) ? (char *)"" : request->room;
    caller->has_ticket = spend_ticket(server, &join);
    caller->wants_named_room = rooms_settings(server, join.room) != NULL;

    char sentence[SENTENCE_SIZE];
    Objection objection = {RS__FAREWELL__REASON__BANNED, sentence};
    if (!admission_is_banned(server, &caller->session.identity, caller->address, sentence)) {
        if (claim_restored_run(server, caller) || resume(server, caller, join.resume_token)) {
            return;
        }
        release_held_seat(server, caller);
        objection = check_newcomer(server, caller, &join, sentence);
    }
    if (objection.text == NULL) {
        objection = admit(server, caller, &join);
    }
    if (objection.text != NULL) {
        char name[NAME_SIZE];
        words_clean_name(name, join.name);
        caller_refuse(server, caller, name, objection.reason, objection.text);
    }
}
