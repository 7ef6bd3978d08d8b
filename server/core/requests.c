#include "server/core/requests.h"

#include <string.h>

#include "proto/control/words.h"
#include "server/core/admission.h"
#include "server/core/announce.h"
#include "server/core/camera.h"
#include "server/core/member.h"
#include "server/core/notice.h"
#include "server/core/session.h"

enum { ROOMS_LISTED_MAX = 2 * NAMED_ROOMS_MAX };

static const Rate CHAT_PER_PLAYER = {SECONDS(2), 4};

/* So that what a client receives does not grow with the size of its room. */
static const Rate CHAT_PER_ROOM = {SECONDS(1) / 4, 16};

/* A new seat is a new, shielded snake, and sends a bot away. */
static const Rate SEATS_PER_PLAYER = {SECONDS(5), 3};

/* A list is up to a thousand times the size of its request. */
static const Rate LISTS_PER_SESSION = {SECONDS(1) / 2, 16};

static void say(Member *member, const char *text) {
    Room *room = member->room;
    Microseconds now = room->server->now;
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, text);
    if (line[0] == '\0') {
        return;
    }
    if (!room->server->settings.chat) {
        announce_chat(member, NULL, "Chat is turned off on this server.");
        return;
    }
    if (!limiter_take(&member->chat_limit, CHAT_PER_PLAYER, now) ||
        !limiter_take(&room->chat_limit, CHAT_PER_ROOM, now)) {
        room->server->counters.packets_over_limit++;
        announce_chat(member, NULL, "That was not sent: there is too much chat at the moment.");
        return;
    }
    notice_member(member, NOTICE_CHAT, line);
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->session != NULL) {
            announce_chat(room->members[i], member, line);
        }
    }
}

static void set_role(Member *member, bool spectate) {
    Server *server = member->room->server;
    bool changes = member->wants_seat == spectate;
    if (changes && !spectate && !limiter_take(&member->seat_limit, SEATS_PER_PLAYER, server->now)) {
        server->counters.packets_over_limit++;
        announce_chat(member, NULL, "Wait a few seconds before you play again.");
    } else if (changes) {
        member_want_seat(member, !spectate);
    }
    announce_role(member);
}

typedef struct RoomList {
    Rs__Rooms message;
    Rs__Room rooms[ROOMS_LISTED_MAX];
    Rs__Room *pointers[ROOMS_LISTED_MAX];
} RoomList;

static void list_room(void *context, const RoomStatus *status) {
    RoomList *list = context;
    if (list->message.n_rooms == ROOMS_LISTED_MAX) {
        return;
    }
    Rs__Room *room = &list->rooms[list->message.n_rooms];
    list->pointers[list->message.n_rooms++] = room;
    rs__room__init(room);
    room->name = (char *)status->name;
    room->mode = (uint32_t)status->rules->mode;
    room->difficulty = (uint32_t)status->rules->difficulty;
    room->players = status->players;
    room->seats = rules_seats(status->rules);
    room->has_password = status->has_password;
}

static bool may_list(Session *session) {
    bool allowed = limiter_take(&session->list_limit, LISTS_PER_SESSION, session->server->now);
    session->server->counters.packets_over_limit += !allowed;
    return allowed;
}

static void send_rooms(Session *session) {
    if (!may_list(session)) {
        return;
    }
    RoomList list;
    rs__rooms__init(&list.message);
    list.message.rooms = list.pointers;
    server_each_room(session->server, list_room, &list);
    SESSION_SEND(session, ROOMS, rooms, &list.message);
}

static void send_leaderboard(Session *session, uint32_t mode) {
    if (!may_list(session)) {
        return;
    }
    const ServerHooks *hooks = &session->server->hooks;
    LeaderboardEntry entries[LEADERBOARD_MAX];
    Rs__Record records[LEADERBOARD_MAX];
    Rs__Record *pointers[LEADERBOARD_MAX];
    Rs__Leaderboard board = RS__LEADERBOARD__INIT;
    board.mode = mode;
    board.records = pointers;
    if (hooks->leaderboard != NULL && mode < MODE_COUNT) {
        board.n_records = hooks->leaderboard(hooks->context, (Mode)mode, entries);
    }
    for (size_t i = 0; i < board.n_records; i++) {
        Rs__Record *record = pointers[i] = &records[i];
        rs__record__init(record);
        record->name = entries[i].name;
        record->best_score = entries[i].best_score;
        record->best_wave = entries[i].best_wave;
        record->rounds = entries[i].rounds;
        record->wins = entries[i].wins;
        record->is_you = memcmp(&entries[i].identity, &session->identity, sizeof(PublicKey)) == 0;
    }
    SESSION_SEND(session, LEADERBOARD, leaderboard, &board);
}

static void handle_in_room(Member *member, const Rs__ClientMessage *message) {
    switch (message->body_case) {
    case RS__CLIENT_MESSAGE__BODY_LEAVE:
        member_remove(member, "left");
        break;
    case RS__CLIENT_MESSAGE__BODY_SAY:
        say(member, message->say->text);
        break;
    case RS__CLIENT_MESSAGE__BODY_SET_ROLE:
        set_role(member, message->set_role->spectate != 0);
        break;
    case RS__CLIENT_MESSAGE__BODY_WATCH:
        camera_step(member, message->watch->step);
        break;
    default:
        break;
    }
}

void request_handle(Session *session, const Rs__ClientMessage *message) {
    if (message->body_case == RS__CLIENT_MESSAGE__BODY_LIST_ROOMS) {
        send_rooms(session);
    } else if (message->body_case == RS__CLIENT_MESSAGE__BODY_ASK_LEADERBOARD) {
        send_leaderboard(session, message->ask_leaderboard->mode);
    } else if (session->member != NULL) {
        handle_in_room(session->member, message);
    } else if (message->body_case == RS__CLIENT_MESSAGE__BODY_JOIN) {
        admission_join(session, message->join);
    } else if (message->body_case == RS__CLIENT_MESSAGE__BODY_LEAVE) {
        session_close(session);
    }
}
