#include "server/room/lobby.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "server/room/announce.h"

enum { COUNTDOWN_TICKS = 3 * TICKS_PER_SECOND, ROUNDS_AT_FIRST = 3 };

static bool has_leader(const Room *room) {
    return room->terms.start == START_LEADER;
}

static SeriesPlan plan_of_rules(const Rules *rules, uint32_t rounds) {
    return (SeriesPlan){(uint32_t)rules->mode, (uint32_t)rules->difficulty,
                        min_u32((uint32_t)rules->bots, SERIES_SNAKES_MAX),
                        (uint32_t)rules->bot_skill, rounds};
}

void lobby_init(Room *room, const RoomDef *def, const Rules *rules) {
    Lobby *lobby = &room->lobby;
    lobby->plan = def->plan != NULL ? *def->plan : plan_of_rules(rules, ROUNDS_AT_FIRST);
    text_copy(lobby->code, sizeof lobby->code, def->code != NULL ? def->code : "");
    text_copy(lobby->link, sizeof lobby->link, def->link != NULL ? def->link : "");
}

/* A leader whose link is lost leads again when they are back. */
const Member *room_leader(const Room *room) {
    for (uint32_t i = 0; has_leader(room) && i < room->member_count; i++) {
        if (room->members[i]->recipient.sees_lobby) {
            return room->members[i];
        }
    }
    return NULL;
}

void room_bar(Room *room, const Identity *identity) {
    room->lobby.barred[room->lobby.barred_count++ % BARRED_MAX] = *identity;
}

bool room_bars(const Room *room, const Identity *identity) {
    for (uint32_t i = 0; i < min_u32(room->lobby.barred_count, BARRED_MAX); i++) {
        if (identity_equal(&room->lobby.barred[i], identity)) {
            return true;
        }
    }
    return false;
}

static bool has_counted_down(const Lobby *lobby, Tick tick) {
    return lobby->phase == RS__LOBBY__PHASE__COUNTDOWN && tick_since(tick, lobby->starts_at) >= 0;
}

bool lobby_is_due(const Room *room, Tick tick) {
    return room->lobby.interrupted || has_counted_down(&room->lobby, tick) ||
           (room_warms_up(room) && world_round(room->world).phase == ROUND_OVER);
}

bool lobby_comes_next(const Room *room) {
    const Lobby *lobby = &room->lobby;
    if (room_warms_up(room)) {
        return lobby->phase == RS__LOBBY__PHASE__WAITING;
    }
    return room->terms.start != START_NOW && (lobby->interrupted || !lobby->series.under_way);
}

/* Snakes move as they will in the round, close together, and nothing can kill them. */
Rules lobby_warm_up_rules(const Room *room, const Rules *planned) {
    Rules rules = *planned;
    rules.seats = has_leader(room) ? planned->seats : (int32_t)rules_seats(planned);
    rules.mode = MODE_HUNT;
    rules.bots = rules.nest_mice = rules.obstacle_cover_percent = 0;
    rules.obstacle_seconds = rules.shield_seconds = rules.finale_seconds = 0;
    rules.rivals = RIVALS_GHOST;
    rules.arena_wraps = 1;
    rules.arena_width = rules.arena_height = 0;
    rules.area_per_seat = min_i32(rules.area_per_seat, 150000);
    rules.max_length = min_i32(rules.max_length, rules.start_length + FIXED(600));
    rules.round_seconds = rule_find("round_seconds")->max;
    rules.hunger_seconds = rule_find("hunger_seconds")->max;
    return rules;
}

static bool is_ready(const Member *member) {
    return member->ready || !member->recipient.sees_lobby;
}

typedef struct Readiness {
    uint32_t players, ready;
} Readiness;

/* Nobody waits for a spectator, or for somebody whose link is lost. */
static Readiness count_ready(const Room *room) {
    Readiness count = {0};
    for (uint32_t i = 0; i < room->member_count; i++) {
        const Member *member = room->members[i];
        bool plays = member->wants_seat && member_is_connected(member);
        count.players += plays;
        count.ready += plays && is_ready(member);
    }
    return count;
}

/* A Lobby message, and the lists that it points to. */
typedef struct LobbyNews {
    Rs__Lobby message;
    Rs__Plan plan;
    Rs__Player players[ENTRANTS_MAX], placed[TOP_PLAYERS_MAX + 1];
    Rs__Entrant entrants[ENTRANTS_MAX], *entrant_pointers[ENTRANTS_MAX];
    Rs__SeriesPlace places[TOP_PLAYERS_MAX + 1], *place_pointers[TOP_PLAYERS_MAX + 1];
} LobbyNews;

static void add_entrant(LobbyNews *news, const Member *member) {
    size_t index = news->message.n_entrants++;
    Rs__Entrant *entrant = news->entrant_pointers[index] = &news->entrants[index];
    news->players[index] = control_from_player(&member->info);
    rs__entrant__init(entrant);
    entrant->player = &news->players[index];
    entrant->ready = member_is_connected(member) && is_ready(member);
    entrant->spectating = !member->wants_seat;
}

static void add_place(LobbyNews *news, const SeriesRow *row) {
    size_t index = news->message.n_table++;
    Rs__SeriesPlace *place = news->place_pointers[index] = &news->places[index];
    news->placed[index] = control_from_player(&row->info);
    rs__series_place__init(place);
    place->player = &news->placed[index];
    place->rank = row->rank;
    place->points = row->points;
    place->wins = row->wins;
}

static void gather_news(LobbyNews *news, Room *room) {
    Lobby *lobby = &room->lobby;
    Rs__Lobby *message = &news->message;
    const Member *leader = room_leader(room);
    Readiness readiness = count_ready(room);
    news->plan = control_from_plan(&lobby->plan);
    rs__lobby__init(message);
    message->phase = lobby->phase;
    if (lobby->phase == RS__LOBBY__PHASE__COUNTDOWN) {
        message->countdown_ticks = (uint32_t)max_i32(tick_since(lobby->starts_at, room->tick), 0);
    }
    message->waits_for_operator = room->terms.start == START_OPERATOR;
    message->leader = leader != NULL ? leader->info.id : 0;
    message->plan = &news->plan;
    message->code = lobby->code;
    message->link = lobby->link;
    message->players = readiness.players;
    message->ready = readiness.ready;
    message->rounds_played = lobby->series.rounds_played;
    message->series_under_way = lobby->series.under_way;
    message->entrants = news->entrant_pointers;
    message->table = news->place_pointers;
    for (uint32_t i = 0; i < room->member_count && message->n_entrants < ENTRANTS_MAX; i++) {
        if (!room->members[i]->info.is_bot) {
            add_entrant(news, room->members[i]);
        }
    }
}

static void send_news(LobbyNews *news, Member *member) {
    const SeriesTable *series = &member->room->lobby.series;
    news->message.you_are_ready = member->ready;
    news->message.n_table = 0;
    for (uint32_t i = 0; i < series->row_count; i++) {
        if (i < TOP_PLAYERS_MAX || series->rows[i].info.id == member->info.id) {
            add_place(news, &series->rows[i]);
        }
    }
    announce_to(member, SERVER_MESSAGE(LOBBY, lobby, &news->message));
}

static void publish(Room *room) {
    LobbyNews news;
    gather_news(&news, room);
    room->lobby.bulletin = (Bulletin){.told_at = room->tick};
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->recipient.sees_lobby) {
            send_news(&news, room->members[i]);
        }
    }
}

static const char *phase_in_words(const Room *room) {
    if (room->lobby.phase == RS__LOBBY__PHASE__COUNTDOWN) {
        return "The round starts in 3 seconds.";
    }
    return room->terms.start == START_OPERATOR
               ? "This is a warm-up. The round starts when the operator starts it."
               : "This is a warm-up. You count as ready, and the round starts once all others are.";
}

static void tell_those_who_cannot_see(const Room *room, const char *line) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (!room->members[i]->recipient.sees_lobby) {
            room_tell(room->members[i], line);
        }
    }
}

void lobby_greet(Member *member) {
    Room *room = member->room;
    lobby_note_change(room);
    if (member->recipient.sees_lobby && room->lobby.in_use) {
        LobbyNews news;
        gather_news(&news, room);
        send_news(&news, member);
    } else if (room_warms_up(room)) {
        room_tell(member, phase_in_words(room));
    }
}

static void enter_phase(Room *room, Rs__Lobby__Phase phase) {
    Lobby *lobby = &room->lobby;
    lobby->phase = phase;
    lobby->starts_at = room->tick + COUNTDOWN_TICKS;
    lobby->in_use |= room_warms_up(room);
    if (lobby->in_use) {
        publish(room);
    }
    if (room_warms_up(room)) {
        tell_those_who_cannot_see(room, phase_in_words(room));
    }
}

void lobby_note_round_start(Room *room, const Rules *planned, bool is_warm_up) {
    Lobby *lobby = &room->lobby;
    lobby->forced = lobby->interrupted;
    lobby->interrupted = false;
    lobby->planned = *planned;
    lobby->plan = has_leader(room) ? lobby->plan : plan_of_rules(planned, 1);
    if (!is_warm_up && has_leader(room) && !lobby->series.under_way) {
        series_begin(&lobby->series);
    }
    room->only_for_entrants = !is_warm_up && room->terms.start != START_NOW && !has_leader(room);
    for (uint32_t i = 0; i < room->member_count; i++) {
        room->members[i]->entered = room->members[i]->wants_seat;
        room->members[i]->ready = false;
    }
    enter_phase(room, !is_warm_up     ? RS__LOBBY__PHASE__PLAYING
                      : lobby->forced ? RS__LOBBY__PHASE__COUNTDOWN
                                      : RS__LOBBY__PHASE__WAITING);
    lobby->bulletin.changed = is_warm_up; /* everybody may count as ready already */
}

static void finish_series(Room *room) {
    SeriesTable *series = &room->lobby.series;
    series->under_way = false;
    if (series->row_count > 0) {
        char line[CHAT_SIZE];
        snprintf(line, sizeof line, "The series is over. %s is first, with %u points.",
                 series->rows[0].info.name, series->rows[0].points);
        tell_those_who_cannot_see(room, line);
    }
}

void lobby_note_results(Room *room) {
    Lobby *lobby = &room->lobby;
    lobby->interrupted = false;
    if (!lobby->series.under_way) {
        return;
    }
    series_add_round(&lobby->series, room->results, room->result_count);
    if (lobby->series.rounds_played >= lobby->plan.rounds || lobby->series.is_cut_short ||
        !has_leader(room)) {
        finish_series(room);
    }
    publish(room);
}

void lobby_note_change(Room *room) {
    room->lobby.bulletin.changed = true;
}

static bool should_count_down(const Room *room) {
    Readiness count = count_ready(room);
    return room->lobby.forced || room->terms.start == START_NOW ||
           (room->terms.start != START_OPERATOR && count.players > 0 &&
            count.ready == count.players);
}

void lobby_update(Room *room) {
    Lobby *lobby = &room->lobby;
    if (!lobby->in_use || !room_take_bulletin(room, &lobby->bulletin)) {
        return;
    }
    bool counts_down = lobby->phase == RS__LOBBY__PHASE__COUNTDOWN;
    if (room_warms_up(room) && should_count_down(room) != counts_down) {
        enter_phase(room, counts_down ? RS__LOBBY__PHASE__WAITING : RS__LOBBY__PHASE__COUNTDOWN);
    } else {
        publish(room);
    }
}

/* A leader's lobby shows their own plan, and a countdown ends in the new rules anyway. */
bool room_warm_up_is_stale(const Room *room, const Rules *planned) {
    const Lobby *lobby = &room->lobby;
    return lobby->phase == RS__LOBBY__PHASE__WAITING && !lobby->forced && !has_leader(room) &&
           memcmp(&lobby->planned, planned, sizeof *planned) != 0;
}

bool room_force_start(Room *room) {
    if (!room_warms_up(room)) {
        return false;
    }
    room->lobby.forced = true;
    lobby_note_change(room);
    return true;
}

bool room_restart(Room *room) {
    room->lobby.interrupted = !room_warms_up(room) && !room->over;
    return room->lobby.interrupted;
}

void lobby_take_ready(Member *member, bool ready) {
    if (room_warms_up(member->room) && member->ready != ready) {
        member->ready = ready;
        lobby_note_change(member->room);
    }
}

void lobby_take_plan(Member *member, const Rs__Plan *plan) {
    Room *room = member->room;
    Lobby *lobby = &room->lobby;
    if (member == room_leader(room) && lobby->phase == RS__LOBBY__PHASE__WAITING) {
        lobby->plan = control_to_plan(plan);
        lobby->planned.mode = (int32_t)lobby->plan.mode;
        lobby->planned.difficulty = (int32_t)lobby->plan.difficulty;
        lobby_note_change(room);
    }
}

bool lobby_take_finish(Member *member) {
    Room *room = member->room;
    Lobby *lobby = &room->lobby;
    if (member != room_leader(room) || !lobby->series.under_way || room_warms_up(room)) {
        return false;
    }
    lobby->series.is_cut_short = true;
    if (room->over) {
        finish_series(room);
        publish(room);
    }
    return !room->over;
}
