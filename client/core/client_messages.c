/* The control messages of a session, both ways. */
#include "client/core/client_state.h"

#include "base/text.h"
#include "client/core/point.h"

static void read_welcome(Client *client, const Rs__Welcome *welcome) {
    if (client->connection.phase != PHASE_JOINING) {
        return;
    }
    connection_welcomed(&client->connection, welcome);
    client->same_motion = welcome->motion_revision == MOTION_REVISION;
    if (welcome->you != NULL) {
        PlayerInfo you = control_to_player(welcome->you);
        roster_put(&client->news.roster, &you);
        client->news.own = you.id;
    }
    /* The route may be another, and so may the server's tick if it has restarted. */
    clock_reset(&client->clock, client->connection.handshake_seconds);
    client->prediction = (Prediction){0};
    client->pace = (InputPace){0};
    client->has_round = client->has_round && welcome->resumed;
    if (!welcome->resumed) {
        client->counters.joins++;
        news_forget_lobby(&client->news);
        rs__server_message__free_unpacked(client->people, NULL);
        client->people = NULL;
    }
}

static void read_round_start(Client *client, const Rs__RoundStart *start) {
    Rules rules;
    Arena arena;
    if (!control_to_rules(start, &rules, &arena)) {
        connection_end(&client->connection, RS__FAREWELL__REASON__INCOMPATIBLE,
                       "The server plays by rules that this version cannot follow.");
        return;
    }
    if (!client->has_round || start->round != client->round) {
        client->counters.rounds++;
        news_begin_round(&client->news);
    }
    client->has_round = true;
    client->round = start->round;
    client->rules = rules;
    client->motion = motion_from_rules(&rules);
    client->motion.arena = arena;
    client->prediction.snake = client->prediction.steered = 0;
    snapshot_decoder_reset(client->decoder, start->round);
    display_begin_round(client->display);
}

static void read_death(Client *client, const Rs__Death *death) {
    DeathReport report = {
        .player = death->player,
        .rival = death->rival,
        .cause = death_cause_from_wire(death->cause),
        .tick = death->tick,
        .contact = point_to_vec((Point){(float)death->x, (float)death->y}),
        .length = death->length,
        .score = death->score,
        .bounty = death->bounty,
    };
    if (report.player == client->news.own) {
        client->counters.deaths++;
        client->latest_death = report;
    }
    news_note_death(&client->news, &report);
    if (client->display != NULL && client->display->stage != NULL) {
        stage_note_death(client->display->stage, &report);
    }
}

static void read_role(Client *client, const Rs__Role *role) {
    client->spectating = role->spectating;
    client->idled_out = role->spectating && role->why == RS__ROLE__WHY__IDLE;
    client->awaits_seat = role->spectating && role->why == RS__ROLE__WHY__NO_SEAT;
}

static void read_lobby(Client *client, const Rs__ServerMessage *message) {
    news_note_message(&client->news, message);
    const SceneLobby *lobby = client_lobby(client);
    connection_note_party(&client->connection, lobby->code, lobby->plan,
                          lobby->leader == lobby->own);
    bool is_bot = client->has_autopilot || client->connection.is_bot;
    if (is_bot && lobby->phase == LOBBY_WAITING && !lobby->is_ready) {
        client_set_ready(client, true);
    }
}

/* Swaps the message with the one that was kept, which the caller then frees. */
static void keep(Rs__ServerMessage **kept, Rs__ServerMessage **message) {
    Rs__ServerMessage *old = *kept;
    *kept = *message;
    *message = old;
}

bool client_read_message(Client *client, const OpenedMessage *packed) {
    Rs__ServerMessage *message = rs__server_message__unpack(NULL, packed->size, packed->bytes);
    if (message == NULL) {
        return false;
    }
    switch (message->body_case) {
    case RS__SERVER_MESSAGE__BODY_WELCOME:
        read_welcome(client, message->welcome);
        break;
    case RS__SERVER_MESSAGE__BODY_FAREWELL:
        connection_dismissed(&client->connection, message->farewell, client->now);
        break;
    case RS__SERVER_MESSAGE__BODY_ROUND_START:
        read_round_start(client, message->round_start);
        break;
    case RS__SERVER_MESSAGE__BODY_DEATH:
        read_death(client, message->death);
        break;
    case RS__SERVER_MESSAGE__BODY_ROLE:
        read_role(client, message->role);
        break;
    case RS__SERVER_MESSAGE__BODY_ROOMS:
        keep(&client->rooms, &message);
        break;
    case RS__SERVER_MESSAGE__BODY_LEADERBOARD:
        keep(&client->leaderboard, &message);
        break;
    case RS__SERVER_MESSAGE__BODY_PEOPLE:
        keep(&client->people, &message);
        break;
    case RS__SERVER_MESSAGE__BODY_LOBBY:
        read_lobby(client, message);
        break;
    default:
        news_note_message(&client->news, message);
    }
    rs__server_message__free_unpacked(message, NULL);
    return true;
}

const SceneLobby *client_lobby(const Client *client) {
    return client->news.has_lobby ? client->news.lobby : NULL;
}

const Rs__People *client_people(const Client *client) {
    return client->people != NULL ? client->people->people : NULL;
}

const Rs__Rooms *client_rooms(const Client *client) {
    return client->rooms != NULL ? client->rooms->rooms : NULL;
}

const Rs__Leaderboard *client_leaderboard(const Client *client) {
    return client->leaderboard != NULL ? client->leaderboard->leaderboard : NULL;
}

void client_say(Client *client, const char *text) {
    char line[CHAT_SIZE];
    text_copy(line, sizeof line, text);
    Rs__Say say = RS__SAY__INIT;
    say.text = line;
    CONNECTION_SEND(&client->connection, SAY, say, &say);
}

void client_set_spectating(Client *client, bool spectate) {
    client->connection.spectate = spectate;
    Rs__SetRole role = RS__SET_ROLE__INIT;
    role.spectate = spectate;
    CONNECTION_SEND(&client->connection, SET_ROLE, set_role, &role);
}

void client_watch_next(Client *client, int32_t step) {
    Rs__Watch watch = RS__WATCH__INIT;
    watch.step = step;
    CONNECTION_SEND(&client->connection, WATCH, watch, &watch);
}

void client_emote(Client *client, Emote emote) {
    Rs__Emote message = RS__EMOTE__INIT;
    message.kind = emote;
    CONNECTION_SEND(&client->connection, EMOTE, emote, &message);
}

void client_vote(Client *client, Mode mode) {
    Rs__Vote vote = RS__VOTE__INIT;
    vote.mode = mode;
    CONNECTION_SEND(&client->connection, VOTE, vote, &vote);
}

void client_set_ready(Client *client, bool ready) {
    Rs__Ready message = RS__READY__INIT;
    message.ready = ready;
    CONNECTION_SEND(&client->connection, READY, ready, &message);
}

#define SEND_LEAD(client, ACT, field, value)                                                       \
    CONNECTION_SEND(&(client)->connection, LEAD, lead,                                             \
                    (&(Rs__Lead){.base = PROTOBUF_C_MESSAGE_INIT(&rs__lead__descriptor),           \
                                 .act_case = RS__LEAD__ACT_##ACT,                                  \
                                 .field = (value)}))

void client_plan_series(Client *client, const SeriesPlan *plan) {
    Rs__Plan message = control_from_plan(plan);
    SEND_LEAD(client, PLAN, plan, &message);
}

void client_start_series(Client *client) {
    Rs__Empty empty = RS__EMPTY__INIT;
    SEND_LEAD(client, START, start, &empty);
}

void client_finish_series(Client *client) {
    Rs__Empty empty = RS__EMPTY__INIT;
    SEND_LEAD(client, FINISH, finish, &empty);
}

void client_remove_player(Client *client, PlayerId player) {
    SEND_LEAD(client, REMOVE, remove, player);
}

void client_moderate(Client *client, Rs__Moderate__Act act, PlayerId player, uint32_t seconds) {
    Rs__Moderate message = RS__MODERATE__INIT;
    message.act = act;
    message.player = player;
    message.seconds = seconds;
    CONNECTION_SEND(&client->connection, MODERATE, moderate, &message);
}

void client_ask_people(Client *client) {
    Rs__Empty empty = RS__EMPTY__INIT;
    CONNECTION_SEND(&client->connection, LIST_PEOPLE, list_people, &empty);
}

void client_ask_rooms(Client *client) {
    Rs__Empty empty = RS__EMPTY__INIT;
    CONNECTION_SEND(&client->connection, LIST_ROOMS, list_rooms, &empty);
}

void client_ask_leaderboard(Client *client, uint32_t edition, Mode mode) {
    Rs__AskLeaderboard ask = RS__ASK_LEADERBOARD__INIT;
    ask.edition = edition;
    ask.mode = mode;
    CONNECTION_SEND(&client->connection, ASK_LEADERBOARD, ask_leaderboard, &ask);
}
