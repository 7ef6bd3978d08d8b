/* What an operator can do to a running server. */
#include <string.h>

#include "proto/control/words.h"
#include "server/core/admission.h"
#include "server/core/people.h"
#include "server/core/rooms.h"

void server_reconfigure(Server *server, const ServerSettings *settings) {
    server->settings = *settings;
    rooms_update_policy(server);
    rooms_update_lobbies(server);
}

bool server_kick(Server *server, PlayerId player, const char *reason) {
    Person *person = people_find(server, player);
    if (person != NULL) {
        char sentence[SENTENCE_SIZE];
        admission_explain(sentence, "You were kicked from the server", reason);
        person_dismiss(server, person, RS__FAREWELL__REASON__KICKED, sentence);
    }
    return person != NULL;
}

uint32_t server_enforce_bans(Server *server) {
    uint32_t removed = 0;
    for (uint32_t i = server->person_count; i-- > 0;) {
        Person *person = server->people[i];
        char sentence[SENTENCE_SIZE];
        if (admission_is_banned(server, &person->identity, person->address, sentence)) {
            person_dismiss(server, person, RS__FAREWELL__REASON__BANNED, sentence);
            removed++;
        }
    }
    return removed;
}

static bool has_fingerprint(const Identity *identity, const void *fingerprint) {
    char text[FINGERPRINT_TEXT_SIZE];
    return strcmp(key_fingerprint(identity, text), fingerprint) == 0;
}

void server_forget(Server *server, const char *fingerprint) {
    for (uint32_t i = 0; i < server->room_count; i++) {
        room_forget(server->rooms[i].room, has_fingerprint, fingerprint);
    }
}

static StartOutcome order_room(Server *server, const char *name, bool (*order)(Room *room)) {
    const OpenRoom *open = rooms_find(server, name);
    if (open == NULL) {
        return rooms_settings(server, name) != NULL ? START_ROOM_EMPTY : START_NO_SUCH_ROOM;
    }
    return !server->draining && order(open->room) ? START_DONE : START_NOT_NOW;
}

StartOutcome server_start_room(Server *server, const char *room) {
    return order_room(server, room, room_force_start);
}

StartOutcome server_restart_room(Server *server, const char *room) {
    StartOutcome outcome = order_room(server, room, room_restart);
    if (outcome == START_DONE) {
        server_say(server, room, "The operator has restarted the round.");
    }
    return outcome;
}

bool server_say(Server *server, const char *room, const char *text) {
    const OpenRoom *only = room != NULL ? rooms_find(server, room) : NULL;
    if (room != NULL && only == NULL) {
        return rooms_settings(server, room) != NULL;
    }
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, text);
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (only == NULL || only == &server->rooms[i]) {
            room_say(server->rooms[i].room, line);
        }
    }
    return true;
}

/* From now on nobody is admitted, so those who have not joined yet need not wait. */
static void close_the_door(Server *server, const char *text) {
    server->draining = true;
    rooms_update_policy(server);
    for (uint32_t i = server->caller_count; i-- > 0;) {
        if (server->callers[i]->person == NULL) {
            caller_dismiss(server, server->callers[i], RS__FAREWELL__REASON__SHUTTING_DOWN, text);
        }
    }
}

void server_drain(Server *server, Microseconds now) {
    if (server->draining) {
        return;
    }
    server->drain_deadline = now + SECONDS(server->settings.drain_seconds);
    close_the_door(server, DRAINED_TEXT);
    server_say(server, NULL, "The server will close after this round.");
}

bool server_is_draining(const Server *server) {
    return server->draining;
}

void server_shut_down(Server *server, const char *reason) {
    char text[CHAT_SIZE];
    words_clean_line(text, sizeof text, reason != NULL ? reason : "The server has shut down.");
    close_the_door(server, text);
    for (uint32_t i = 0; i < server->room_count; i++) {
        rooms_dismiss_all(server, server->rooms[i].room, RS__FAREWELL__REASON__SHUTTING_DOWN, text);
    }
    rooms_close_empty(server);
}
