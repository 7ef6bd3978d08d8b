#include "server/room/announce.h"

#include <string.h>

#include "server/room/member.h"
#include "server/room/ranking.h"

void announce_to(const Member *member, const Rs__ServerMessage *message) {
    const RoomHooks *hooks = &member->room->hooks;
    hooks->send(hooks->context, member->recipient.to, message);
}

void announce_role(Member *member) {
    Rs__Role role = RS__ROLE__INIT;
    role.spectating = !member->wants_seat || member->waiting;
    role.why = member->waiting     ? RS__ROLE__WHY__NO_SEAT
               : member->idled_out ? RS__ROLE__WHY__IDLE
                                   : RS__ROLE__WHY__ASKED;
    announce_to(member, SERVER_MESSAGE(ROLE, role, &role));
}

void announce_round(Member *member) {
    const Room *room = member->room;
    StatedRules stated;
    control_from_rules(&stated, &room->rules, room->motion.arena);
    stated.start.round = room->round_number + member->round_shift;
    announce_to(member, SERVER_MESSAGE(ROUND_START, round_start, &stated.start));
}

/* Names go out on first sight. A recipient mirrors what its client has promised to remember. */
static const PlayerInfo *find_player(const Room *room, PlayerId player) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->info.id == player) {
            return &room->members[i]->info;
        }
    }
    for (uint32_t i = 0; i < min_u32(room->departed_count, DEPARTED_MAX); i++) {
        if (room->departed[i].id == player) {
            return &room->departed[i];
        }
    }
    return NULL;
}

void introduce(Introductions *introductions, PlayerId player) {
    if (player == 0) {
        return;
    }
    PlayerId *told = introductions->to->recipient.names_told[player % NAME_BUCKETS];
    for (uint32_t i = 0; i < NAMES_PER_BUCKET; i++) {
        if (told[i] == player) {
            return;
        }
    }
    const PlayerInfo *info = find_player(introductions->to->room, player);
    if (info == NULL) {
        return;
    }
    memmove(told + 1, told, (NAMES_PER_BUCKET - 1) * sizeof(PlayerId));
    told[0] = player;
    introductions->players[introductions->count++] = info;
    if (introductions->count == INTRODUCTIONS_MAX) {
        introductions_send(introductions);
    }
}

void introductions_send(Introductions *introductions) {
    if (introductions->count == 0) {
        return;
    }
    Rs__Player players[INTRODUCTIONS_MAX];
    Rs__Player *pointers[INTRODUCTIONS_MAX];
    Rs__Players message = RS__PLAYERS__INIT;
    message.players = pointers;
    message.n_players = introductions->count;
    for (uint32_t i = 0; i < introductions->count; i++) {
        players[i] = control_from_player(introductions->players[i]);
        pointers[i] = &players[i];
    }
    announce_to(introductions->to, SERVER_MESSAGE(PLAYERS, players, &message));
    introductions->count = 0;
}

void announce_overview(Member *member) {
    RoomRanking ranking = *ranking_current(member->room);
    Rs__Overview overview = RS__OVERVIEW__INIT;
    overview.n_top_players = overview.n_top_scores = min_u32(ranking.count, TOP_PLAYERS_MAX);
    overview.top_players = ranking.players;
    overview.top_scores = ranking.scores;
    overview.rank = member->seat != SEAT_NONE ? member->rank : 0;
    overview.seated = ranking.count;
    overview.dots = (ProtobufCBinaryData){ranking.dot_bytes, ranking.dots};
    overview.people = ranking.people;
    uint8_t burrows[OVERVIEW_BURROWS_MAX * 2];
    overview.burrows = (ProtobufCBinaryData){
        ranking_burrows_near(member->room, member->camera.centre, burrows), burrows};

    Introductions names = {.to = member};
    for (size_t i = 0; i < overview.n_top_players; i++) {
        introduce(&names, ranking.players[i]);
    }
    introductions_send(&names);
    announce_to(member, SERVER_MESSAGE(OVERVIEW, overview, &overview));
}

typedef struct ResultRow {
    Rs__Result result;
    Rs__Player player;
    Rs__Feats feats;
} ResultRow;

typedef struct AwardRow {
    Rs__Award award;
    Rs__Player player;
} AwardRow;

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
    row->result.feats = control_from_feats(&from->standing.feats, &row->feats);
    return &row->result;
}

static Rs__Award *fill_award(AwardRow *row, AwardKind kind, Award award, const PlayerInfo *winner) {
    row->player = control_from_player(winner);
    rs__award__init(&row->award);
    row->award.kind = kind;
    row->award.player = &row->player;
    row->award.amount = award.amount;
    return &row->award;
}

void announce_results(Member *member) {
    const Room *room = member->room;
    ResultRow rows[TOP_PLAYERS_MAX];
    ResultRow own;
    Rs__Result *top[TOP_PLAYERS_MAX];
    Rs__Results results = RS__RESULTS__INIT;
    results.top = top;
    AwardRow award_rows[AWARD_COUNT];
    Rs__Award *awards[AWARD_COUNT];
    results.awards = awards;
    for (uint32_t i = 0; i < room->result_count; i++) {
        if (i < TOP_PLAYERS_MAX) {
            top[results.n_top++] = fill_result(&rows[i], &room->results[i]);
        }
        if (room->results[i].info.id == member->info.id) {
            results.yours = fill_result(&own, &room->results[i]);
        }
        for (AwardKind kind = 0; kind < AWARD_COUNT; kind++) {
            Award award = room->honours.awards[kind];
            if (award.player == room->results[i].info.id) {
                awards[results.n_awards++] =
                    fill_award(&award_rows[kind], kind, award, &room->results[i].info);
            }
        }
    }
    results.total_score = room->honours.total_score;
    results.level = (uint32_t)member->level + 1;
    results.wave = world_round(room->world).wave;
    if (!room->policy->last_round) {
        results.next_round_ticks =
            (uint32_t)max_i32(tick_since(room->next_round_at, room->tick), 1);
    }
    announce_to(member, SERVER_MESSAGE(RESULTS, results, &results));
}

void announce_chat(Member *to, const Member *from, const char *text) {
    Rs__Player speaker;
    Rs__Chat chat = RS__CHAT__INIT;
    chat.text = (char *)text;
    if (from != NULL) {
        speaker = control_from_player(&from->info);
        chat.from = &speaker;
    }
    announce_to(to, SERVER_MESSAGE(CHAT, chat, &chat));
}

void room_tell(Member *member, const char *line) {
    if (member_is_connected(member)) {
        announce_chat(member, NULL, line);
    }
}

void announce_chat_to_all(const Room *room, const Member *from, const char *text) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (member_is_connected(room->members[i])) {
            announce_chat(room->members[i], from, text);
        }
    }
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
        if (room->members[i] != member && member_is_connected(room->members[i])) {
            announce_to(room->members[i], SERVER_MESSAGE(PRESENCE, presence, &presence));
        }
    }
}

/* In a large room, news goes only to those who could see the place. */
static bool is_within_earshot(const Member *member, Vec place) {
    const Room *room = member->room;
    Vec offset = arena_delta(&room->motion.arena, member->camera.centre, place);
    return room->seat_count <= SMALL_ROOM_SEATS || (abs_i32(offset.x) <= FIXED(VIEW_WIDTH / 2) &&
                                                    abs_i32(offset.y) <= FIXED(VIEW_HEIGHT / 2));
}

static bool should_hear_of(const Member *member, const Rs__Death *death, Vec place) {
    return member->info.id == death->player || member->info.id == death->rival ||
           is_within_earshot(member, place);
}

void announce_emote(const Member *from, Emote kind) {
    const Room *room = from->room;
    Rs__Player player = control_from_player(&from->info);
    Rs__Emote emote = RS__EMOTE__INIT;
    emote.kind = kind;
    emote.from = &player;
    for (uint32_t i = 0; i < room->member_count; i++) {
        const Member *member = room->members[i];
        if (member_is_connected(member) && is_within_earshot(member, from->camera.centre)) {
            announce_to(member, SERVER_MESSAGE(EMOTE, emote, &emote));
        }
    }
}

void announce_death(const Member *dead, const Event *event, uint32_t bounty) {
    const Room *room = dead->room;
    Standing standing = member_standing(dead);
    Rs__Death death = RS__DEATH__INIT;
    death.player = dead->info.id;
    death.cause = event->cause;
    if (event->other_seat != SEAT_NONE) {
        death.rival = world_standing(room->world, event->other_seat).player;
    }
    death.tick = room->tick;
    death.x = fixed_round(event->position.x);
    death.y = fixed_round(event->position.y);
    death.length = (uint32_t)fixed_round(standing.length);
    death.score = standing.score;
    death.bounty = bounty;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        if (member_is_connected(member) && should_hear_of(member, &death, event->position)) {
            Introductions names = {.to = member};
            introduce(&names, death.player);
            introduce(&names, death.rival);
            introductions_send(&names);
            announce_to(member, SERVER_MESSAGE(DEATH, death, &death));
        }
    }
}
