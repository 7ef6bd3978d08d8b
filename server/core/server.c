/* The server's life, its tick, and the routing of what arrives. */
#include <sodium.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "server/core/admission.h"
#include "server/core/load.h"
#include "server/core/moderation.h"
#include "server/core/parties.h"
#include "server/core/people.h"
#include "server/core/rooms.h"

/* Each person has a limit too. This one keeps an address from flooding a room with many. */
static const Rate EMOTES_PER_ADDRESS = {SECONDS(1) / 2, 16};

/* An input is queued near the start of a member, which can be fetched while it is decrypted. */
enum { MEMBER_HOT_BYTES = 320 };

Server *server_create(const ServerDef *def) {
    Server *server = memory_new(1, sizeof(Server));
    server->settings = *def->settings;
    server->hooks = def->hooks;
    server->sessions = (SessionHome){
        .identity = def->identity, .context = def->hooks.context, .send = def->hooks.send};
    server->next_room_seed = def->seed;
    server->single_round = def->single_round;
    server->tick = def->first_tick;
    rooms_update_policy(server);
    return server;
}

void server_destroy(Server *server) {
    if (server == NULL) {
        return;
    }

    /* The host may be half gone already, so nothing is sent or logged from here. */
    server->hooks.notice = NULL;
    server->hooks.round_ended = NULL;
    while (server->caller_count > 0) {
        caller_forget(server, server->callers[0]);
    }
    server_shut_down(server, NULL);
    parties_free(server);
    free(server->rooms);
    free(server->people);
    sodium_memzero(&server->sessions, sizeof server->sessions);
    free(server);
}

static Caller *caller_of(Server *server, PeerId peer, Microseconds now) {
    CHECK(peer < PEERS_MAX);
    server->now = now;
    return server->by_peer[peer];
}

void server_peer_connected(Server *server, PeerId peer, PeerAddress address, Microseconds now) {
    server_peer_lost(server, peer, now);
    admission_connect(server, peer, address);
}

/* The lists that a client may ask for, also before it has joined. */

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

static void send_rooms(const Server *server, Session *session) {
    RoomList list;
    rs__rooms__init(&list.message);
    list.message.rooms = list.pointers;
    server_each_room(server, list_room, &list);
    session_send(session, SERVER_MESSAGE(ROOMS, rooms, &list.message));
}

static void send_leaderboard(const Server *server, Session *session,
                             const Rs__AskLeaderboard *ask) {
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
        record->is_you = identity_equal(&entries[i].identity, &session->identity);
    }
    session_send(session, SERVER_MESSAGE(LEADERBOARD, leaderboard, &board));
}

/* Routing. */

/* One that the room will drop must not be charged to everybody at the address. */
static bool may_emote(Server *server, const Caller *caller) {
    Limiter *emotes = &server->emotes[address_bucket(caller->address)];
    return moderation_lets_speak(server, caller) &&
           (server->settings.max_per_address == 0 ||
            !room_lets_emote(caller->member, server->now) ||
            limiter_take(emotes, EMOTES_PER_ADDRESS, server->now));
}

static void route_from_person(Server *server, Caller *caller, const Rs__ClientMessage *request) {
    Rs__ClientMessage__BodyCase kind = request->body_case;
    if ((kind == RS__CLIENT_MESSAGE__BODY_SAY && !moderation_lets_speak(server, caller)) ||
        (kind == RS__CLIENT_MESSAGE__BODY_EMOTE && !may_emote(server, caller))) {
        return;
    }
    if (kind == RS__CLIENT_MESSAGE__BODY_LIST_PEOPLE &&
        session_may_list(&caller->session, server->now)) {
        moderation_send_people(server, caller);
    } else if (kind == RS__CLIENT_MESSAGE__BODY_MODERATE) {
        moderation_take_request(server, caller, request->moderate);
    } else if (kind == RS__CLIENT_MESSAGE__BODY_LEAD &&
               request->lead->act_case == RS__LEAD__ACT_REMOVE) {
        moderation_remove_from_party(server, caller, request->lead->remove);
    } else {
        room_take_request(caller->member, request, server->now);
    }
}

/* May free the caller. A request that is unknown, or out of place, is ignored. */
static void route_request(Server *server, Caller *caller, const Rs__ClientMessage *request) {
    Session *session = &caller->session;
    Rs__ClientMessage__BodyCase kind = request->body_case;
    if (kind == RS__CLIENT_MESSAGE__BODY_LIST_ROOMS && session_may_list(session, server->now)) {
        send_rooms(server, session);
    } else if (kind == RS__CLIENT_MESSAGE__BODY_ASK_LEADERBOARD &&
               session_may_list(session, server->now)) {
        send_leaderboard(server, session, request->ask_leaderboard);
    } else if (kind == RS__CLIENT_MESSAGE__BODY_LEAVE && caller->person != NULL) {
        person_remove(server, caller->person, "left");
    } else if (kind == RS__CLIENT_MESSAGE__BODY_LEAVE) {
        caller_close(server, caller);
    } else if (caller->person != NULL) {
        route_from_person(server, caller, request);
    } else if (kind == RS__CLIENT_MESSAGE__BODY_JOIN) {
        admission_join(server, caller, request->join);
    }
}

void server_peer_received(Server *server, PeerId peer, Channel channel, const uint8_t *packet,
                          size_t size, Microseconds now) {
    Caller *caller = caller_of(server, peer, now);
    if (caller == NULL) {
        return;
    }
    memory_prefetch(caller, sizeof *caller);
    if (caller->member != NULL) {
        memory_prefetch(caller->member, MEMBER_HOT_BYTES);
    }
    Receipt receipt = session_receive(&caller->session, channel, packet, size, server->tick, now);
    if (receipt.kind == RECEIPT_INPUT && caller->member != NULL) {
        room_take_input(caller->member, &receipt.input, now);
    } else if (receipt.kind == RECEIPT_REQUEST) {
        route_request(server, caller, receipt.request);
        rs__client_message__free_unpacked(receipt.request, NULL);
    } else if (receipt.kind == RECEIPT_INCOMPATIBLE) {
        caller_refuse(server, caller, "", RS__FAREWELL__REASON__INCOMPATIBLE, receipt.why);
    }
}

void server_peer_lost(Server *server, PeerId peer, Microseconds now) {
    Caller *caller = caller_of(server, peer, now);
    if (caller == NULL) {
        return;
    }
    if (caller->person != NULL) {
        person_notify(server, caller->person, NOTICE_LOST, "connection lost");
    }
    caller_forget(server, caller);
}

void server_tick(Server *server, Microseconds now) {
    server->now = now;
    server->tick++;
    server->counters.ticks++;
    if (server->tick % TICKS_PER_SECOND == 0) {
        people_check_time(server);
    }
    load_update(server);
    rooms_tick(server);
    if (server->person_count == 0) {
        load_forget(server);
    }
}

bool server_is_idle(const Server *server) {
    return server->caller_count == 0 && server->room_count == 0;
}

void server_pass_time(Server *server, Microseconds now) {
    server->now = server_is_idle(server) ? now : server->now;
}
