#include "server/core/people.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "proto/control/words.h"
#include "sim/motion.h"

/* A client keeps trying for 30 s, and may have noticed the loss later than the server. */
enum { SEAT_HELD_SECONDS = 35 };

Caller *caller_open(Server *server, PeerId peer, PeerAddress address) {
    Caller *caller = memory_new(1, sizeof(Caller));
    caller->session = session_open(&server->sessions, peer, server->now);
    caller->address = address;
    caller->index = server->caller_count++;
    server->callers[caller->index] = server->by_peer[peer] = caller;
    return caller;
}

void caller_forget(Server *server, Caller *caller) {
    if (caller->person != NULL) {
        room_disconnect(caller->member);
        caller->person->caller = NULL;
        caller->person->lost_at = server->now;
    }
    Caller *last = server->callers[--server->caller_count];
    server->callers[caller->index] = last;
    last->index = caller->index;
    server->by_peer[caller->session.peer] = NULL;
    session_end(&caller->session);
    free(caller);
}

void caller_close(Server *server, Caller *caller) {
    PeerId peer = caller->session.peer;
    caller_forget(server, caller);
    server->hooks.close(server->hooks.context, peer);
}

static const char *hub_to_try(const Server *server, const Caller *caller,
                              Rs__Farewell__Reason reason) {
    bool another_would_do =
        !caller->wants_named_room && (reason == RS__FAREWELL__REASON__SERVER_FULL ||
                                      reason == RS__FAREWELL__REASON__OVERLOADED ||
                                      reason == RS__FAREWELL__REASON__SHUTTING_DOWN);
    const ServerHooks *hooks = &server->hooks;
    return another_would_do && hooks->hub_link != NULL ? hooks->hub_link(hooks->context) : "";
}

void caller_dismiss(Server *server, Caller *caller, Rs__Farewell__Reason reason, const char *text) {
    session_send_farewell(&caller->session, reason, text, hub_to_try(server, caller, reason));
    caller_close(server, caller);
}

void caller_refuse(Server *server, Caller *caller, const char *name, Rs__Farewell__Reason reason,
                   const char *text) {
    const Session *session = &caller->session;
    server->counters.refusals++;
    server->counters.refusals_by_reason[reason]++;
    server_notify(server, (Notice){NOTICE_REFUSED, "", name, text, 0, caller->address,
                                   session->sealed ? &session->identity : NULL, reason});
    caller_dismiss(server, caller, reason, text);
}

/* The count skips 0, which stands for nobody. */
PlayerId people_new_id(Server *server) {
    server->last_player_id += server->last_player_id == UINT32_MAX ? 2 : 1;
    return server->last_player_id;
}

void person_notify(const Server *server, const Person *person, NoticeType type, const char *text) {
    const PlayerInfo *info = room_member_status(person->member).info;
    server_notify(server, (Notice){type, room_name(person->room), info->name, text, info->id,
                                   person->address, .identity = &person->identity});
}

Person *people_find(const Server *server, PlayerId player) {
    for (uint32_t i = 0; i < server->person_count; i++) {
        if (room_member_status(server->people[i]->member).info->id == player) {
            return server->people[i];
        }
    }
    return NULL;
}

void person_add(Server *server, Person *person) {
    person->lost_at = server->now;
    server->people = memory_reserve(server->people, &server->person_capacity,
                                    server->person_count + 1, sizeof(Person *));
    server->people[server->person_count++] = person;
}

/* Evens out the work of the ticks: first between odd and even ones, and then among the turns of
   that half, which decide who is skipped when under overload. */
static uint32_t quietest_turn(const Server *server) {
    uint32_t counts[SNAPSHOT_TURNS] = {0};
    uint32_t halves[TICKS_PER_SNAPSHOT] = {0};
    for (uint32_t i = 0; i < server->room_count; i++) {
        room_count_turns(server->rooms[i].room, counts);
    }
    for (uint32_t turn = 0; turn < SNAPSHOT_TURNS; turn++) {
        halves[turn % TICKS_PER_SNAPSHOT] += counts[turn];
    }
    uint32_t best = halves[1] < halves[0];
    for (uint32_t turn = best; turn < SNAPSHOT_TURNS; turn += TICKS_PER_SNAPSHOT) {
        best = counts[turn] < counts[best] ? turn : best;
    }
    return best;
}

static void welcome(Server *server, Person *person, bool resumed) {
    Rs__Player you = control_from_player(room_member_status(person->member).info);
    Rs__Welcome message = RS__WELCOME__INIT;
    message.you = &you;
    message.server_name = server->settings.name;
    message.room = (char *)room_name(person->room);
    message.resume_token = (ProtobufCBinaryData){RESUME_TOKEN_SIZE, person->resume_token};
    message.resumed = resumed;
    message.motion_revision = MOTION_REVISION;
    session_send(&person->caller->session, SERVER_MESSAGE(WELCOME, welcome, &message));
}

void person_attach(Server *server, Person *person, Caller *caller, bool resumed) {
    person->caller = caller;
    person->identity = caller->session.identity;
    person->address = caller->address;
    if (!resumed) {
        randombytes_buf(person->resume_token, sizeof person->resume_token);
    }
    caller->person = person;
    caller->member = person->member;

    welcome(server, person, resumed);
    bool sees_lobby = (caller->session.capabilities & CAPABILITY_LOBBY) != 0;
    RecipientDef recipient = {caller, person->identity, sees_lobby, quietest_turn(server)};
    room_connect(person->member, &recipient, server->now);
    char motd[CHAT_SIZE];
    words_clean_line(motd, sizeof motd, resumed ? "" : server->settings.motd);
    if (motd[0] != '\0') {
        room_tell(person->member, motd);
    }
    person_notify(server, person, resumed ? NOTICE_RESUMED : NOTICE_JOINED, "");
}

void person_move(Server *server, Person *person, Room *room) {
    person->member = room_move(person->member, room, quietest_turn(server), server->now);
    person->room = room;
    if (person->caller != NULL) {
        person->caller->member = person->member;
    }
    person_notify(server, person, NOTICE_MOVED, "");
}

void person_remove(Server *server, Person *person, const char *why) {
    if (person->caller != NULL) {
        caller_close(server, person->caller);
    }
    person_notify(server, person, NOTICE_LEFT, why);
    room_leave(person->member);
    if (server->unclaimed == person) {
        server->unclaimed = NULL;
    }
    uint32_t index = --server->person_count;
    while (server->people[index] != person) {
        index--;
    }
    memmove(&server->people[index], &server->people[index + 1],
            (server->person_count - index) * sizeof(Person *));
    free(person);
}

void person_dismiss(Server *server, Person *person, Rs__Farewell__Reason reason, const char *text) {
    if (person->caller != NULL) {
        caller_dismiss(server, person->caller, reason, text);
    }
    person_remove(server, person, text);
}

/* The identity is a copy, since it may belong to somebody who is freed here. */
void people_dismiss_identity(Server *server, Identity identity, Rs__Farewell__Reason reason,
                             const char *text) {
    for (uint32_t i = server->person_count; i-- > 0;) {
        if (identity_equal(&server->people[i]->identity, &identity)) {
            person_dismiss(server, server->people[i], reason, text);
        }
    }
}

void people_check_time(Server *server) {
    for (uint32_t i = server->caller_count; i-- > 0;) {
        Caller *caller = server->callers[i];
        if (caller->person == NULL && session_has_lingered(&caller->session, server->now)) {
            caller_dismiss(server, caller, RS__FAREWELL__REASON__IDLE,
                           "The server closed the connection, since no room was joined.");
        } else if (caller->person != NULL && session_is_silent(&caller->session, server->now)) {
            person_notify(server, caller->person, NOTICE_LOST, "silent");
            caller_close(server, caller);
        }
    }
    for (uint32_t i = server->person_count; i-- > 0;) {
        Person *person = server->people[i];
        if (person->caller == NULL && person != server->unclaimed &&
            time_since(server->now, person->lost_at) > SECONDS(SEAT_HELD_SECONDS)) {
            person_remove(server, person, "did not come back");
        }
    }
}
