/* What an operator can do to a running server. */
#include "proto/control/words.h"
#include "server/core/admission.h"
#include "server/core/announce.h"
#include "server/core/member.h"
#include "server/core/room.h"
#include "server/core/session.h"

void server_reconfigure(Server *server, const ServerSettings *settings) {
    server->settings = *settings;
}

static bool has_id(const Member *member, const void *id) {
    return member->info.id == *(const PlayerId *)id;
}

bool server_kick(Server *server, PlayerId player, const char *reason) {
    Member *member = member_find(server, has_id, &player);
    if (member != NULL) {
        char sentence[SENTENCE_SIZE];
        admission_explain(sentence, "You were kicked from the server", reason);
        member_dismiss(member, RS__FAREWELL__REASON__KICKED, sentence);
    }
    return member != NULL;
}

uint32_t server_enforce_bans(Server *server) {
    uint32_t removed = 0;
    for (uint32_t r = 0; r < server->room_count; r++) {
        const Room *room = server->rooms[r];
        for (uint32_t i = room->member_count; i-- > 0;) {
            Member *member = room->members[i];
            char sentence[SENTENCE_SIZE];
            if (!member->info.is_bot &&
                admission_is_banned(server, &member->identity, member->address, sentence)) {
                member_dismiss(member, RS__FAREWELL__REASON__BANNED, sentence);
                removed++;
            }
        }
    }
    return removed;
}

bool server_say(Server *server, const char *room, const char *text) {
    const Room *only = room != NULL ? room_find(server, room) : NULL;
    if (room != NULL && only == NULL) {
        return room_settings(server, room) != NULL;
    }
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, text);
    for (uint32_t i = 0; i < server->session_count; i++) {
        Member *member = server->sessions[i]->member;
        if (member != NULL && (only == NULL || member->room == only)) {
            announce_chat(member, NULL, line);
        }
    }
    return true;
}

static void dismiss_lobby(Server *server, const char *text) {
    for (uint32_t i = server->session_count; i-- > 0;) {
        if (server->sessions[i]->member == NULL) {
            session_dismiss(server->sessions[i], RS__FAREWELL__REASON__SHUTTING_DOWN, text);
        }
    }
}

void server_drain(Server *server, Microseconds now) {
    if (server->draining) {
        return;
    }
    server->draining = true;
    server->drain_deadline = now + SECONDS(server->settings.drain_seconds);
    dismiss_lobby(server, DRAINED_TEXT);
    server_say(server, NULL, "The server will close after this round.");
}

bool server_is_draining(const Server *server) {
    return server->draining;
}

void server_shut_down(Server *server, const char *reason) {
    char text[CHAT_SIZE];
    words_clean_line(text, sizeof text, reason != NULL ? reason : "The server has shut down.");
    server->draining = true;
    for (uint32_t i = 0; i < server->room_count; i++) {
        room_dismiss_all(server->rooms[i], RS__FAREWELL__REASON__SHUTTING_DOWN, text);
    }
    dismiss_lobby(server, text);
    room_close_empty(server);
}
