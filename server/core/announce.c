#include "server/core/announce.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/core/member.h"
#include "server/core/ranking.h"
#include "server/core/session.h"

void announce_welcome(Member *member, bool resumed) {
    Rs__Player you = control_from_player(&member->info);
    Rs__Welcome welcome = RS__WELCOME__INIT;
    welcome.you = &you;
    welcome.server_name = member->room->server->settings.name;
    welcome.room = member->room->name;
    welcome.resume_token = (ProtobufCBinaryData){RESUME_TOKEN_SIZE, member->resume_token};
    welcome.resumed = resumed;
    welcome.motion_revision = MOTION_REVISION;
    SESSION_SEND(member->session, WELCOME, welcome, &welcome);
}

void announce_role(Member *member) {
    Rs__Role role = RS__ROLE__INIT;
    role.spectating = !member->wants_seat || member->waiting;
    role.why = member->waiting     ? RS__ROLE__WHY__NO_SEAT
               : member->idled_out ? RS__ROLE__WHY__IDLE
                                   : RS__ROLE__WHY__ASKED;
    SESSION_SEND(member->session, ROLE, role, &role);
}

void announce_round(Member *member) {
    const Room *room = member->room;
    Rs__Rule *rules = memory_new(rule_count(), sizeof(Rs__Rule));
    Rs__RoundStart start = RS__ROUND_START__INIT;
    start.round = room->round_number;
    start.arena_width = (uint32_t)room->motion.arena.width;
    start.arena_height = (uint32_t)room->motion.arena.height;
    start.arena_wraps = room->motion.arena.wraps;
    start.rules = memory_new(rule_count(), sizeof(Rs__Rule *));
    start.n_rules = rule_count();
    for (size_t i = 0; i < rule_count(); i++) {
        rs__rule__init(&rules[i]);
        rules[i].name = (char *)rule_at(i)->name;
        rules[i].value = rule_get(&room->rules, rule_at(i));
        start.rules[i] = &rules[i];
    }
    SESSION_SEND(member->session, ROUND_START, round_start, &start);
    free(start.rules);
    free(rules);
}

void announce_overview(Member *member) {
    Ranking ranking = *ranking_current(member->room);
    Rs__Overview overview = RS__OVERVIEW__INIT;
    overview.n_top_players = overview.n_top_scores = min_u32(ranking.count, TOP_PLAYERS_MAX);
    overview.top_players = ranking.players;
    overview.top_scores = ranking.scores;
    overview.rank = member->seat != SEAT_NONE ? member->rank : 0;
    overview.seated = ranking.count;
    overview.dots = (ProtobufCBinaryData){ranking.dot_bytes, ranking.dots};

    Introductions names = {.to = member};
    for (size_t i = 0; i < overview.n_top_players; i++) {
        introduce(&names, ranking.players[i]);
    }
    introductions_send(&names);
    SESSION_SEND(member->session, OVERVIEW, overview, &overview);
}

typedef struct ResultRow {
    Rs__Result result;
    Rs__Player player;
} ResultRow;

static Rs__Result *fill_result(ResultRow *row, const PlayerResult *from) {
    row->player = control_from_player(&from->info);
    rs__result__init(&row->result);
    row->result.player = &row->player;
    row->result.rank = from->rank;
    row->result.score = from->standing.score;
    row->result.best_length = (uint32_t)fixed_round(from->standing.best_length);
    row->result.meals = from->standing.meals;
    row->result.deaths = from->standing.deaths;
    row->result.alive_ticks = from->standing.alive_ticks;
    row->result.last_cause = from->standing.last_cause;
    return &row->result;
}

void announce_results(Member *member) {
    const Room *room = member->room;
    const Server *server = room->server;
    ResultRow rows[TOP_PLAYERS_MAX];
    ResultRow own;
    Rs__Result *top[TOP_PLAYERS_MAX];
    Rs__Results results = RS__RESULTS__INIT;
    results.top = top;
    for (uint32_t i = 0; i < room->result_count; i++) {
        if (i < TOP_PLAYERS_MAX) {
            top[results.n_top++] = fill_result(&rows[i], &room->results[i]);
        }
        if (room->results[i].info.id == member->info.id) {
            results.yours = fill_result(&own, &room->results[i]);
        }
    }
    results.wave = world_round(room->world).wave;
    if (!server->single_round && !server->draining) {
        results.next_round_ticks =
            (uint32_t)max_i32(tick_since(room->next_round_at, server->tick), 1);
    }
    SESSION_SEND(member->session, RESULTS, results, &results);
}

void announce_chat(Member *to, const Member *from, const char *text) {
    Rs__Player speaker;
    Rs__Chat chat = RS__CHAT__INIT;
    chat.text = (char *)text;
    if (from != NULL) {
        speaker = control_from_player(&from->info);
        chat.from = &speaker;
    }
    SESSION_SEND(to->session, CHAT, chat, &chat);
}

void announce_presence(const Member *member, bool joined) {
    const Room *room = member->room;
    if (room->closing || room->seat_count > SMALL_ROOM_SEATS ||
        room->people > 2 * SMALL_ROOM_SEATS) {
        return;
    }
    Rs__Player player = control_from_player(&member->info);
    Rs__Presence presence = RS__PRESENCE__INIT;
    presence.player = &player;
    presence.joined = joined;
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i] != member && room->members[i]->session != NULL) {
            SESSION_SEND(room->members[i]->session, PRESENCE, presence, &presence);
        }
    }
}

static bool should_hear_of(const Member *member, const Rs__Death *death, Vec place) {
    const Room *room = member->room;
    Vec offset = arena_delta(&room->motion.arena, member->camera.centre, place);
    return room->seat_count <= SMALL_ROOM_SEATS || member->info.id == death->player ||
           member->info.id == death->rival ||
           (abs_i32(offset.x) <= FIXED(VIEW_WIDTH / 2) &&
            abs_i32(offset.y) <= FIXED(VIEW_HEIGHT / 2));
}

void announce_death(const Member *dead, const Event *event) {
    const Room *room = dead->room;
    Standing standing = member_standing(dead);
    Rs__Death death = RS__DEATH__INIT;
    death.player = dead->info.id;
    death.cause = event->cause;
    if (event->other_seat != SEAT_NONE) {
        death.rival = world_standing(room->world, event->other_seat).player;
    }
    death.tick = room->server->tick;
    death.x = fixed_round(event->position.x);
    death.y = fixed_round(event->position.y);
    death.length = (uint32_t)fixed_round(standing.length);
    death.score = standing.score;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        if (member->session != NULL && should_hear_of(member, &death, event->position)) {
            Introductions names = {.to = member};
            introduce(&names, death.player);
            introduce(&names, death.rival);
            introductions_send(&names);
            SESSION_SEND(member->session, DEATH, death, &death);
        }
    }
}
