/* What a server tells its host about itself. */
#include "server/core/admission.h"
#include "server/core/member.h"
#include "server/core/room.h"

static uint32_t players_in(const Room *room) {
    return min_u32(room->people_wanting_seats, room->seat_count);
}

ServerCounters server_counters(const Server *server) {
    ServerCounters counters = server->counters;
    counters.sessions = server->session_count;
    counters.rooms = server->room_count;
    for (uint32_t i = 0; i < server->room_count; i++) {
        const Room *room = server->rooms[i];
        counters.players += players_in(room);
        counters.spectators += room->people - players_in(room);
        counters.bots += room->member_count - room->people;
    }
    return counters;
}

static RoomStatus status_of_open_room(const Room *room) {
    return (RoomStatus){
        .name = room->name,
        .rules = &room->rules,
        .quick_play = room->quick_play,
        .has_password = admission_password(room->server, room->name)[0] != '\0',
        .players = players_in(room),
        .spectators = room->people - players_in(room),
        .bots = room->member_count - room->people,
        .round_number = room->round_number,
        .round = room_round(room),
    };
}

void server_each_room(const Server *server, void (*visit)(void *context, const RoomStatus *room),
                      void *context) {
    for (uint32_t i = 0; i < server->settings.room_count; i++) {
        const RoomSettings *named = &server->settings.rooms[i];
        const Room *open = room_find(server, named->name);
        RoomStatus status = {.name = named->name,
                             .rules = &named->rules,
                             .has_password = admission_password(server, named->name)[0] != '\0'};
        if (open != NULL) {
            status = status_of_open_room(open);
        }
        visit(context, &status);
    }
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (room_settings(server, server->rooms[i]->name) == NULL) {
            RoomStatus status = status_of_open_room(server->rooms[i]);
            visit(context, &status);
        }
    }
}

static PlayerStatus status_of_member(const Member *member) {
    Standing standing = member_standing(member);
    return (PlayerStatus){
        .info = member->info,
        .room = member->room->name,
        .connected = member->session != NULL,
        .spectating = !member->info.is_bot && (!member->wants_seat || member->waiting),
        .peer = member->session != NULL ? member->session->peer : 0,
        .address = member->address,
        .identity = member->identity,
        .score = standing.score,
        .length = (uint32_t)fixed_round(standing.length),
        .seconds_here =
            (uint32_t)(time_since(member->room->server->now, member->joined_at) / SECONDS(1)),
        .alive = standing.alive,
        .head = member_self(member).head,
    };
}

void server_each_player(const Server *server,
                        void (*visit)(void *context, const PlayerStatus *player), void *context) {
    for (uint32_t r = 0; r < server->room_count; r++) {
        const Room *room = server->rooms[r];
        for (uint32_t i = 0; i < room->member_count; i++) {
            PlayerStatus status = status_of_member(room->members[i]);
            visit(context, &status);
        }
    }
}
