#include "tools/netsim/churn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "tools/netsim/draws.h"
#include "tools/netsim/match.h"

/* Everybody may act, and the audit reviews the server, once a turn. */
enum { TURNS_PER_SECOND = 10 };

/* A lost link is tried for 30 s, and a dead one may hold its seat for 15 s and then for 35 s. */
enum { HEALING_SECONDS_MAX = 45, EMPTYING_SECONDS_MAX = 60 };

/* The longest round trip, a client's frame and a turn, with some to spare. */
enum { FRESH_TICKS = TICKS_PER_SECOND / 2 };

/* One person at one machine, who comes and goes. */
typedef struct Visitor {
    KeyPair identity;
    NetPlace place;
    Conditions conditions;
    Client *client; /* NULL while the game is not running */
    const char *room;
    char party[PARTY_CODE_SIZE];
    uint32_t outage_ends, ban_ends; /* turns */
    bool is_kicked_by_operator, has_converged;

    /* What the client had when it was last looked at. */
    uint64_t joins, reconnects, round_shown;
    SceneLobby lobby;
    bool has_missed_lobby; /* while it reconnected */
    bool has_series_gain;  /* from a round whose results come next */
    uint32_t series_gain;
    uint64_t round_voted_in;
    Mode vote;
} Visitor;

typedef struct Churn {
    Random random;
    ServerSettings settings;
    NetMatch *match;
    Server *server;
    Audit *audit;
    EffectCounts *counts;
    uint32_t turn;
    Tick tick;
    uint32_t party_percent; /* of joins: some matches are mostly parties, and some have none */
    bool has_reloaded;
    Visitor *visitors;
    uint32_t visitor_count;
} Churn;

static bool once_in(Churn *churn, uint32_t seconds) {
    return random_below(&churn->random, seconds * TURNS_PER_SECOND) == 0;
}

static Visitor *draw_visitor(Churn *churn) {
    return &churn->visitors[random_below(&churn->random, churn->visitor_count)];
}

static bool is_playing(const Visitor *visitor) {
    return visitor->client != NULL && client_state(visitor->client) == CLIENT_PLAYING;
}

/* 0 unless the client has been welcomed. */
static PlayerId id_of(const Visitor *visitor) {
    return visitor->client != NULL ? client_round(visitor->client).own : 0;
}

/* The server's hooks. */

static bool is_banned(const Churn *churn, const Identity *identity) {
    for (uint32_t i = 0; i < churn->visitor_count; i++) {
        const Visitor *visitor = &churn->visitors[i];
        if (churn->turn < visitor->ban_ends &&
            identity_equal(&visitor->identity.public_key, identity)) {
            return true;
        }
    }
    return false;
}

static const char *find_ban(void *match, const Identity *identity, PeerAddress address) {
    (void)address;
    return is_banned(net_match_owner(match), identity) ? "" : NULL;
}

/* The first visitor moderates. */
static Rights find_rights(void *match, const Identity *identity, PeerAddress address) {
    (void)address;
    const Churn *churn = net_match_owner(match);
    bool is_first = identity_equal(&churn->visitors->identity.public_key, identity);
    return (Rights){.role = is_first ? ROLE_MODERATOR : ROLE_NONE};
}

static bool allow_sanction(void *match, const Sanction *sanction) {
    (void)match, (void)sanction;
    return true;
}

static void take_notice(void *match, const Notice *notice) {
    Churn *churn = net_match_owner(match);
    audit_notice(churn->audit, notice);
    if ((notice->type == NOTICE_JOINED || notice->type == NOTICE_RESUMED) &&
        is_banned(churn, notice->identity)) {
        audit_fail(churn->audit, "player %u came in despite a ban", notice->player);
    }
}

static void take_result(void *match, const RoundResult *result) {
    audit_result(((Churn *)net_match_owner(match))->audit, result);
}

/* The hunger is drawn so finely that it tells one set of settings from another. */
static void take_step(void *match, const char *room, Tick tick, World *world, Events events) {
    Churn *churn = net_match_owner(match);
    churn->tick = tick;
    audit_step(churn->audit, room, world, events);
    if (world_tick(world) == 1 && !rules_are_warm_up(world_rules(world))) {
        churn->counts->of[EFFECT_RELOAD] += churn->has_reloaded;
        if (world_rules(world)->hunger_seconds != churn->settings.rules.hunger_seconds) {
            audit_fail(churn->audit, "%s began a round by rules that have been replaced", room);
        }
    }
}

/* What clients are told. */

static const SceneSeriesPlace *own_place(const SceneLobby *lobby) {
    for (uint32_t i = 0; i < lobby->table_count; i++) {
        if (lobby->table[i].player.id == lobby->own) {
            return &lobby->table[i];
        }
    }
    return NULL;
}

static void follow_series(Visitor *visitor, const SceneLobby *before, const SceneLobby *lobby) {
    const SceneSeriesPlace *was = own_place(before), *is = own_place(lobby);
    if (!visitor->has_missed_lobby && lobby->rounds_played == before->rounds_played + 1 &&
        is != NULL && (was != NULL || before->rounds_played == 0)) {
        visitor->has_series_gain = true;
        visitor->series_gain = is->points - (was != NULL ? was->points : 0);
    }
}

static void check_series_gain(Churn *churn, const Visitor *visitor, uint32_t rank) {
    static const uint32_t POINTS_BY_RANK[] = {0, 10, 8, 6, 5, 4, 3, 2, 1};
    churn->counts->of[EFFECT_SERIES_POINTS]++;
    if (visitor->series_gain != (rank < COUNT_OF(POINTS_BY_RANK) ? POINTS_BY_RANK[rank] : 0)) {
        audit_fail(churn->audit, "player %u got %u points of a series for rank %u", id_of(visitor),
                   visitor->series_gain, rank);
    }
}

static void follow_lobby(Churn *churn, Visitor *visitor, const SceneLobby *lobby) {
    uint64_t *effects = churn->counts->of;
    const SceneLobby *before = &visitor->lobby;
    bool leads = lobby->leader == lobby->own;
    if (lobby->own != before->own && lobby->code[0] != '\0') {
        effects[lobby->entrant_count > 1 ? EFFECT_PARTY_JOINED : EFFECT_PARTY_OPENED]++;
        text_copy(visitor->party, sizeof visitor->party, lobby->code);
    } else if (lobby->own == before->own) {
        follow_series(visitor, before, lobby);
        effects[EFFECT_READY] += lobby->is_ready && !before->is_ready;
        effects[EFFECT_NEW_LEADER] += leads && before->leader != lobby->own;
        effects[EFFECT_SERIES] += leads && before->series_under_way && !lobby->series_under_way;
    }
    visitor->lobby = *lobby;
}

static void follow_client(NetMatch *match, const Client *client) {
    Churn *churn = net_match_owner(match);
    Visitor *visitor = churn->visitors;
    while (visitor->client != client) {
        visitor++;
    }
    ClientCounters counters = client_counters(client);
    ClientRound round = client_round(client);
    churn->counts->of[EFFECT_JOIN_ENET + visitor->place.link] += counters.joins - visitor->joins;
    visitor->joins = counters.joins;
    if (round.has_results && visitor->round_shown != counters.rounds) {
        visitor->round_shown = counters.rounds;
        visitor->has_missed_lobby = false;
        audit_shown(churn->audit, round.own, round.rank, round.score);
        if (visitor->has_series_gain) {
            check_series_gain(churn, visitor, round.rank);
        }
    }
    visitor->has_series_gain = false;
    if (visitor->reconnects != counters.reconnects) {
        visitor->reconnects = counters.reconnects;
        visitor->has_missed_lobby = true;
    }
    if (visitor->round_voted_in != 0 && visitor->round_voted_in != counters.rounds) {
        visitor->round_voted_in = 0;
        churn->counts->of[EFFECT_VOTE] += round.rules != NULL && !rules_are_warm_up(round.rules) &&
                                          (Mode)round.rules->mode == visitor->vote;
    }
    if (client_lobby(client) != NULL) {
        follow_lobby(churn, visitor, client_lobby(client));
    }
}

/* What players do. */

/* Half the time it is where they were, so that many come back to a round that they have left. */
static void choose_destination(Churn *churn, Visitor *visitor, ClientDef *def) {
    if (visitor->room == NULL || draw_chance(&churn->random, 50)) {
        bool wants_party = draw_chance(&churn->random, churn->party_percent);
        visitor->room = !wants_party && draw_chance(&churn->random, 25)
                            ? ROOM_NAMES[draw_between(&churn->random, 0, 1)]
                            : "";
        visitor->party[0] = '\0';
        for (int tries = 0; wants_party && tries < 3 && visitor->party[0] == '\0'; tries++) {
            memmove(visitor->party, draw_visitor(churn)->party, sizeof visitor->party);
        }
        def->opens_party = wants_party && visitor->party[0] == '\0';
    }
    def->room = visitor->room;
    def->party = visitor->party;
}

static void start_game(Churn *churn, Visitor *visitor) {
    ClientDef def = {.identity = visitor->identity,
                     .name = "Player",
                     .spectate = draw_chance(&churn->random, 10)};
    choose_destination(churn, visitor, &def);
    visitor->place.link = (NetLink)draw_between(&churn->random, NET_LINK_ENET, NET_LINK_WEBSOCKET);
    visitor->client = net_match_add_client_at(churn->match, def, visitor->place);
    visitor->joins = visitor->reconnects = visitor->round_shown = visitor->round_voted_in = 0;
    visitor->is_kicked_by_operator = false;

    /* The others do not steer, so they fall idle, and have to say that they are ready. */
    if (draw_chance(&churn->random, 75)) {
        Bot bot = bot_make_filler(random_u64(&churn->random));
        client_set_autopilot(visitor->client, &bot);
    }
}

static void check_decoding(Churn *churn, const Visitor *visitor) {
    if (client_counters(visitor->client).decode_errors > 0) {
        audit_fail(churn->audit, "player %u could not read a packet", id_of(visitor));
    }
}

static void stop_game(Churn *churn, Visitor *visitor) {
    check_decoding(churn, visitor);
    net_match_remove_client(churn->match, visitor->client);
    visitor->client = NULL;
}

static void leave(Churn *churn, Visitor *visitor) {
    client_leave(visitor->client);
    stop_game(churn, visitor);
}

static void note_farewell(Churn *churn, Visitor *visitor) {
    Rs__Farewell__Reason reason = client_end(visitor->client).reason;
    uint64_t *effects = churn->counts->of;
    if (visitor->joins > 0 && reason == RS__FAREWELL__REASON__KICKED) {
        effects[visitor->is_kicked_by_operator ? EFFECT_KICK : EFFECT_REMOVAL]++;
    }
    effects[EFFECT_BAN] += visitor->joins > 0 && reason == RS__FAREWELL__REASON__BANNED;
    effects[EFFECT_ROOM_CLOSED] +=
        visitor->joins > 0 && reason == RS__FAREWELL__REASON__NO_SUCH_ROOM;
    stop_game(churn, visitor);
}

/* Anybody may try these, and the server must heed only the leader. */
static void use_lobby(Churn *churn, Client *client, const SceneLobby *lobby) {
    if (lobby->phase == LOBBY_WAITING && once_in(churn, 1)) {
        SeriesPlan plan = lobby->plan;
        plan.mode = draw_between(&churn->random, 0, MODE_COUNT - 1);
        plan.bots = draw_between(&churn->random, 0, 3);
        plan.rounds = draw_between(&churn->random, 1, 2);
        client_plan_series(client, &plan);
    }
    if (lobby->phase != LOBBY_PLAYING && once_in(churn, 1)) {
        client_set_ready(client, draw_chance(&churn->random, 85));
    }
    if (once_in(churn, 4)) {
        client_start_series(client);
    }
    if (once_in(churn, 8)) {
        client_finish_series(client);
    }
    if (once_in(churn, 10)) {
        client_remove_player(client, id_of(draw_visitor(churn)));
    }
}

static void play(Churn *churn, Visitor *visitor) {
    Client *client = visitor->client;
    ClientRound round = client_round(client);
    if (round.has_results && round.rules != NULL && visitor->round_voted_in == 0 &&
        once_in(churn, 1)) {
        /* With no votes the rotation would go forward, so this one shows. */
        visitor->vote = (Mode)((round.rules->mode + MODE_COUNT - 1) % MODE_COUNT);
        visitor->round_voted_in = client_counters(client).rounds;
        client_vote(client, visitor->vote);
    }
    bool spectates = client_destination(client).spectate;
    if (once_in(churn, spectates ? 2 : 15)) {
        audit_wish_to_watch(churn->audit, round.own);
        client_set_spectating(client, !spectates);
    }
    if (once_in(churn, 20)) {
        client_moderate(client, RS__MODERATE__ACT__KICK, id_of(draw_visitor(churn)), 0);
    }
    if (client_lobby(client) != NULL) {
        use_lobby(churn, client, client_lobby(client));
    }
}

static void act_as_visitor(Churn *churn, Visitor *visitor) {
    if (visitor->client == NULL) {
        if (once_in(churn, 2) || (churn->turn == 0 && draw_chance(&churn->random, 70))) {
            start_game(churn, visitor);
        }
    } else if (once_in(churn, 20)) {
        leave(churn, visitor);
    } else if (once_in(churn, 30)) {
        audit_crash(churn->audit, id_of(visitor));
        stop_game(churn, visitor);
    } else if (once_in(churn, 40)) {
        net_match_change_port(churn->match, visitor->client);
    } else if (is_playing(visitor)) {
        play(churn, visitor);
    }
}

static void disturb_network(Churn *churn, Visitor *visitor) {
    if (churn->turn == 0 || once_in(churn, 20)) {
        visitor->conditions = draw_conditions(&churn->random);
    }
    if (once_in(churn, 40)) {
        uint32_t seconds_max = draw_chance(&churn->random, 10) ? 50 : 7;
        visitor->outage_ends =
            churn->turn + draw_between(&churn->random, 1, seconds_max * TURNS_PER_SECOND);
    }
    visitor->conditions.cut = churn->turn < visitor->outage_ends;
}

/* What the operator does. */

typedef struct RoomPick {
    Random *random;
    uint32_t seen;
    char name[ROOM_NAME_SIZE];
} RoomPick;

static void pick_room(void *context, const RoomStatus *room) {
    RoomPick *pick = context;
    if (random_below(pick->random, ++pick->seen) == 0) {
        text_copy(pick->name, sizeof pick->name, room->name);
    }
}

static void check_not_banned(void *context, const PlayerStatus *player) {
    Churn *churn = context;
    if (is_banned(churn, &player->identity)) {
        audit_fail(churn->audit, "player %u stayed despite a ban", player->info.id);
    }
}

static void act_as_operator(Churn *churn) {
    if (once_in(churn, 12)) {
        draw_settings(&churn->random, churn->visitor_count, &churn->settings);
        churn->has_reloaded = true;
        server_reconfigure(churn->server, &churn->settings);
    }
    if (once_in(churn, 15)) {
        Visitor *visitor = draw_visitor(churn);
        visitor->is_kicked_by_operator |= server_kick(churn->server, id_of(visitor), "");
    }
    if (once_in(churn, 25)) {
        draw_visitor(churn)->ban_ends =
            churn->turn + draw_between(&churn->random, 1, 4 * TURNS_PER_SECOND);
        server_enforce_bans(churn->server);
        server_each_player(churn->server, check_not_banned, churn);
    }
    RoomPick room = {.random = &churn->random};
    if (once_in(churn, 2)) {
        server_each_room(churn->server, pick_room, &room);
        churn->counts->of[EFFECT_START] +=
            server_start_room(churn->server, room.name) == START_DONE;
    } else if (once_in(churn, 10)) {
        server_each_room(churn->server, pick_room, &room);
        if (server_restart_room(churn->server, room.name) == START_DONE) {
            churn->counts->of[EFFECT_RESTART]++;
            audit_restart(churn->audit, room.name);
        }
    }
}

/* Turns. */

static Microseconds time_of(const Churn *churn) {
    return churn->turn * (SECONDS(1) / TURNS_PER_SECOND);
}

static bool is_sound(const Churn *churn) {
    return audit_fault(churn->audit) == NULL;
}

static void pass_turn(Churn *churn) {
    churn->turn++;
    net_match_run_until(churn->match, time_of(churn));
    audit_review(churn->audit, churn->server, time_of(churn));
    for (uint32_t i = 0; i < churn->visitor_count; i++) {
        Visitor *visitor = &churn->visitors[i];
        if (visitor->client == NULL) {
            continue;
        }
        check_decoding(churn, visitor);
        if (client_state(visitor->client) == CLIENT_ENDED) {
            note_farewell(churn, visitor);
        }
    }
}

static void pass_wild_turn(Churn *churn) {
    for (uint32_t i = 0; i < churn->visitor_count; i++) {
        disturb_network(churn, &churn->visitors[i]);
        act_as_visitor(churn, &churn->visitors[i]);
    }
    act_as_operator(churn);
    pass_turn(churn);
}

/* Healing. */

/* The server's word on one player and their room. */
typedef struct ServerView {
    PlayerId id;
    PlayerStatus player;
    RoomStatus room;
} ServerView;

static void find_player(void *context, const PlayerStatus *player) {
    ServerView *view = context;
    view->player = player->info.id == view->id ? *player : view->player;
}

static void find_room(void *context, const RoomStatus *room) {
    ServerView *view = context;
    view->room = strcmp(room->name, view->player.room) == 0 ? *room : view->room;
}

static bool lobby_agrees(const SceneLobby *lobby, const RoomStatus *room) {
    if (lobby == NULL) {
        return !room->waiting && room->party[0] == '\0';
    }
    return (lobby->phase != LOBBY_PLAYING) == room->waiting &&
           strcmp(lobby->code, room->party) == 0 &&
           lobby->entrant_count == min_u32(room->players + room->spectators, ENTRANTS_MAX);
}

static const char *disagreement(const Churn *churn, const Visitor *visitor) {
    ServerView truth = {.id = id_of(visitor)};
    server_each_player(churn->server, find_player, &truth);
    const Snapshot *newest = client_newest_snapshot(visitor->client);
    ClientRound round = client_round(visitor->client);
    if (!is_playing(visitor) || !truth.player.connected || newest == NULL || round.rules == NULL) {
        return "is not in a room";
    }
    server_each_room(churn->server, find_room, &truth);
    if (tick_since(churn->tick, newest->view.tick) > FRESH_TICKS) {
        return "gets no fresh snapshots";
    }
    if (!truth.room.waiting && memcmp(round.rules, truth.room.rules, sizeof(Rules)) != 0) {
        return "has other rules than their room";
    }
    if (round.has_results != (truth.room.round.phase == ROUND_OVER) ||
        audit_owes_result(churn->audit, truth.id)) {
        return "lacks the results, or has old ones";
    }
    if (newest->view.self.score != truth.player.score) {
        return "sees another score than the server";
    }
    return lobby_agrees(client_lobby(visitor->client), &truth.room)
               ? NULL
               : "sees another lobby than the server";
}

static void mend_networks(Churn *churn) {
    for (uint32_t i = 0; i < churn->visitor_count; i++) {
        Conditions *conditions = &churn->visitors[i].conditions;
        *conditions = (Conditions){.rtt_ms = conditions->rtt_ms};
    }
}

/* Play goes on, and news is always on its way, so each need only be seen to agree once. */
static void heal(Churn *churn) {
    mend_networks(churn);
    uint32_t deadline = churn->turn + HEALING_SECONDS_MAX * TURNS_PER_SECOND;
    for (bool all = false; !all && is_sound(churn);) {
        pass_turn(churn);
        all = true;
        for (uint32_t i = 0; i < churn->visitor_count; i++) {
            Visitor *visitor = &churn->visitors[i];
            const char *problem = visitor->client != NULL && !visitor->has_converged
                                      ? disagreement(churn, visitor)
                                      : NULL;
            visitor->has_converged = problem == NULL;
            all &= problem == NULL;
            if (problem != NULL && churn->turn >= deadline) {
                audit_fail(churn->audit, "player %u %s on a healed network", id_of(visitor),
                           problem);
            }
        }
    }
}

/* The end. */

static void drain(Churn *churn) {
    bool is_wild = draw_chance(&churn->random, 50);
    uint32_t deadline = churn->turn + churn->settings.drain_seconds * TURNS_PER_SECOND + 1;
    churn->counts->of[EFFECT_DRAIN] += server_counters(churn->server).rooms > 0;
    server_drain(churn->server, net_match_server_time(churn->match));
    while (server_counters(churn->server).rooms > 0 && is_sound(churn)) {
        if (churn->turn >= deadline) {
            audit_fail(churn->audit, "the drain has not ended by its deadline");
        }
        (is_wild ? pass_wild_turn : pass_turn)(churn);
    }
}

static void empty_server(Churn *churn) {
    mend_networks(churn);
    for (uint32_t i = 0; i < churn->visitor_count; i++) {
        if (churn->visitors[i].client != NULL) {
            leave(churn, &churn->visitors[i]);
        }
    }
    uint32_t deadline = churn->turn + EMPTYING_SECONDS_MAX * TURNS_PER_SECOND;
    do {
        pass_turn(churn);
    } while (!server_is_idle(churn->server) && churn->turn < deadline && is_sound(churn));
    ServerCounters left = server_counters(churn->server);
    if (left.sessions + left.players + left.spectators + left.bots + left.rooms + left.parties >
        0) {
        audit_fail(churn->audit,
                   "everybody has gone, and the server still counts %u sessions and %u rooms",
                   left.sessions, left.rooms);
    }
}

/* Some share an address, and the last is a second window of the one before. */
static void make_visitors(Churn *churn) {
    for (uint32_t i = 0; i < churn->visitor_count; i++) {
        Visitor *visitor = &churn->visitors[i];
        KeyPair own = draw_identity(&churn->random);
        bool is_twin = i > 0 && i == churn->visitor_count - 1 && draw_chance(&churn->random, 30);
        visitor->identity = is_twin ? visitor[-1].identity : own;
        visitor->place =
            (NetPlace){.conditions = &visitor->conditions,
                       .address = draw_between(&churn->random, 1, churn->visitor_count)};
    }
}

static void open_match(Churn *churn, uint64_t seed) {
    churn->party_percent = 40 * draw_between(&churn->random, 0, 2);
    draw_settings(&churn->random, churn->visitor_count, &churn->settings);
    NetMatchDef def = {.seed = seed,
                       .settings = &churn->settings,
                       .drift_ppm = 1000,
                       .hooks = {.notice = take_notice,
                                 .round_ended = take_result,
                                 .find_ban = find_ban,
                                 .find_rights = find_rights,
                                 .sanction = allow_sanction,
                                 .stepped = take_step},
                       .told = follow_client,
                       .owner = churn};
    def.frames_per_second = draw_between(&churn->random, 15, 30);
    def.near_wrap = draw_chance(&churn->random, 25);
    churn->match = net_match_create(&def);
    churn->server = net_match_server(churn->match);
}

bool churn_run(const ChurnDef *def, EffectCounts *counts, Error *error) {
    Churn *churn = memory_new(1, sizeof *churn);
    churn->random = random_seeded(def->seed, 2);
    churn->audit = audit_create(counts);
    churn->counts = counts;
    churn->visitors = memory_new(def->clients, sizeof(Visitor));
    churn->visitor_count = def->clients;
    make_visitors(churn);
    open_match(churn, def->seed);

    while (churn->turn < def->seconds * TURNS_PER_SECOND && is_sound(churn)) {
        pass_wild_turn(churn);
    }
    heal(churn);
    if (draw_chance(&churn->random, 80)) {
        drain(churn);
    }
    empty_server(churn);

    bool sound = is_sound(churn) || error_set(error, "%s", audit_fault(churn->audit));
    net_match_destroy(churn->match);
    audit_destroy(churn->audit);
    free(churn->visitors);
    free(churn);
    return sound;
}

void churn_print_counts(const EffectCounts *counts) {
#define EFFECT_LABEL(constant, label) label,
    static const char *const LABELS[] = {EACH_EFFECT(EFFECT_LABEL)};
    for (Effect effect = 0; effect < EFFECT_COUNT; effect++) {
        printf("%-32s %.0f\n", LABELS[effect], (double)counts->of[effect]);
    }
    for (int edition = EDITION_FIRST; edition <= EDITION_NEWEST; edition++) {
        for (Mode mode = 0; mode < MODE_COUNT; mode++) {
            char label[64];
            snprintf(label, sizeof label, "Rounds of %s, edition %d", mode_name(mode), edition);
            printf("%-32s %.0f\n", label, (double)counts->rounds[edition - 1][mode]);
        }
    }
}
