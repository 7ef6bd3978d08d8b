/* What a server tells its host about itself. */
#include "server/core/rooms.h"

static const char *code_of(const OpenRoom *open) {
    return open->party != NULL ? open->party->code : "";
}

static RoomStatus status_of_open_room(const Server *server, const OpenRoom *open) {
    RoomSummary summary = room_summary(open->room);
    uint32_t players = min_u32(summary.people_wanting_seats, summary.seats);
    return (RoomStatus){
        .name = summary.name,
        .rules = summary.rules,
        .party = code_of(open),
        .quick_play = open->quick_play,
        .waiting = summary.waiting,
        .has_password = rooms_password(server, summary.name)[0] != '\0',
        .players = players,
        .spectators = summary.people - players,
        .bots = summary.bots,
        .round_number = summary.round_number,
        .round = summary.round,
    };
}

ServerCounters server_counters(const Server *server) {
    ServerCounters counters = server->counters;
    const RoomCounters *rooms = &server->room_counters;
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        counters.rounds += counters.rounds_by_mode[mode] = rooms->rounds[mode];
    }
    counters.snapshots = rooms->snapshots;
    counters.snapshots_shed = rooms->snapshots_shed;
    counters.room_ticks_rested = rooms->ticks_rested;
    counters.inputs_late = rooms->inputs_late;
    counters.packets_malformed = server->sessions.packets_malformed;
    counters.packets_over_limit = server->sessions.packets_over_limit + rooms->requests_over_limit;
    counters.sessions = server->caller_count;
    counters.rooms = server->room_count;
    for (uint32_t i = 0; i < server->room_count; i++) {
        RoomStatus status = status_of_open_room(server, &server->rooms[i]);
        counters.players += status.players;
        counters.players_by_mode[status.rules->mode] += status.players;
        counters.rooms_by_mode[status.rules->mode]++;
        counters.parties += server->rooms[i].party != NULL;
        counters.spectators += status.spectators;
        counters.bots += status.bots;
        counters.bots_withheld += room_summary(server->rooms[i].room).bots_withheld;
    }
    return counters;
}

static void count_party(void *count, const char *code, uint32_t people) {
    (void)code, (void)people;
    ++*(uint32_t *)count;
}

Vacancies server_vacancies(const Server *server) {
    const ServerSettings *settings = &server->settings;
    Vacancies vacancies = {.people = server->person_count,
                           .room_seats = rules_seats(&settings->rules)};
    if (!server->draining && server->policy.overload == 0) {
        vacancies.places = server_unreserved_places(server);
    }
    for (uint32_t i = 0; i < server->room_count; i++) {
        const OpenRoom *open = &server->rooms[i];
        vacancies.open_seats += open->quick_play ? rooms_free_seats(open->room) : 0;
    }
    server_each_party(server, count_party, &vacancies.parties);
    vacancies.party_places =
        settings->max_parties - min_u32(vacancies.parties, settings->max_parties);
    return vacancies;
}

void server_each_room(const Server *server, void (*visit)(void *context, const RoomStatus *room),
                      void *context) {
    for (uint32_t i = 0; i < server->settings.room_count; i++) {
        const RoomSettings *named = &server->settings.rooms[i];
        const OpenRoom *open = rooms_find(server, named->name);
        RoomStatus status = {.name = named->name,
                             .rules = &named->rules,
                             .party = "",
                             .waiting = named->terms.start != START_NOW,
                             .has_password = rooms_password(server, named->name)[0] != '\0'};
        if (open != NULL) {
            status = status_of_open_room(server, open);
        }
        visit(context, &status);
    }
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (rooms_settings(server, room_name(server->rooms[i].room)) == NULL) {
            RoomStatus status = status_of_open_room(server, &server->rooms[i]);
            visit(context, &status);
        }
    }
}

static PlayerStatus status_of_member(const Server *server, const OpenRoom *open,
                                     const Member *member) {
    MemberStatus seen = room_member_status(member);
    PlayerStatus status = {
        .info = *seen.info,
        .room = room_name(open->room),
        .party = code_of(open),
        .spectating = seen.spectating,
        .score = seen.standing.score,
        .length = (uint32_t)fixed_round(seen.standing.length),
        .seconds_here = (uint32_t)(time_since(server->now, seen.joined_at) / SECONDS(1)),
        .alive = seen.standing.alive,
        .head = seen.head,
        .target = seen.target,
    };
    const Person *person = seen.owner;
    if (person != NULL) {
        status.connected = person->caller != NULL;
        status.peer = status.connected ? person->caller->session.peer : 0;
        status.address = person->address;
        status.identity = person->identity;
    }
    return status;
}

void server_each_player(const Server *server,
                        void (*visit)(void *context, const PlayerStatus *player), void *context) {
    for (uint32_t r = 0; r < server->room_count; r++) {
        const Room *room = server->rooms[r].room;
        const Member *member;
        for (uint32_t i = 0; (member = room_member_at(room, i)) != NULL; i++) {
            PlayerStatus status = status_of_member(server, &server->rooms[r], member);
            visit(context, &status);
        }
    }
}
