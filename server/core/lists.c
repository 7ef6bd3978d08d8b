#include "server/core/lists.h"

#include <string.h>

enum { ROOMS_LISTED_MAX = 2 * NAMED_ROOMS_MAX };

typedef struct RoomList {
    Rs__Rooms message;
    Rs__Room rooms[ROOMS_LISTED_MAX];
    Rs__Room *pointers[ROOMS_LISTED_MAX];
} RoomList;

static void list_room(void *context, const RoomStatus *status) {
    RoomList *list = context;
    if (list->message.n_rooms == ROOMS_LISTED_MAX || status->party[0] != '\0') {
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

void lists_send_rooms(const Server *server, Session *session) {
    RoomList list;
    rs__rooms__init(&list.message);
    list.message.rooms = list.pointers;
    server_each_room(server, list_room, &list);
    session_send(session, SERVER_MESSAGE(ROOMS, rooms, &list.message));
}

void lists_send_leaderboard(const Server *server, Session *session, const Rs__AskLeaderboard *ask) {
    const ServerHooks *hooks = &server->hooks;
    LeaderboardEntry entries[LEADERBOARD_MAX];
    Rs__Record records[LEADERBOARD_MAX];
    Rs__Record *pointers[LEADERBOARD_MAX];
    Rs__Leaderboard board = RS__LEADERBOARD__INIT;
    board.mode = ask->mode;
    board.edition = ask->edition != 0 ? ask->edition : (uint32_t)server->settings.rules.edition;
    board.records = pointers;
    if (hooks->leaderboard != NULL && board.mode < MODE_COUNT && board.edition <= EDITION_NEWEST) {
        board.n_records =
            hooks->leaderboard(hooks->context, board.edition, (Mode)board.mode, entries);
    }
    for (size_t i = 0; i < board.n_records; i++) {
        Rs__Record *record = pointers[i] = &records[i];
        rs__record__init(record);
        record->name = entries[i].name;
        record->best_score = entries[i].best_score;
        record->best_wave = entries[i].best_wave;
        record->rounds = entries[i].rounds;
        record->wins = entries[i].wins;
        record->is_you = memcmp(&entries[i].identity, &session->identity, sizeof(Identity)) == 0;
    }
    session_send(session, SERVER_MESSAGE(LEADERBOARD, leaderboard, &board));
}
