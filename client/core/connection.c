#include "client/core/connection.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "proto/control/words.h"

/* In seconds. */
#define OPEN_PATIENCE 5.0
#define ANSWER_PATIENCE 8.0
#define SILENCE_BEFORE_RECONNECTING 3.0
#define SILENCE_BEFORE_GIVING_UP 6.0 /* for a client that may not reconnect */
#define REOPEN_PATIENCE 2.5
#define REOPEN_PAUSE 0.5
#define RECONNECT_PATIENCE 30.0
#define RESTART_PATIENCE 120.0
#define RESTART_PAUSE 1.0
#define DRAIN_PAUSE 4.0 /* it is still there, and logs each refusal */
#define LEADER_PATIENCE 8.0
#define UPDATE_GAP_MAX 0.5

enum { SLOW_LINK_RETRIES = 5 };

/* IP and UDP, and ENet's header, checksum and command. */
enum { HEADER_BYTES = 42 };

static const char *const ABSENT = "No server answered at that address.";
static const char *const MUTE = "The server took the connection, but did not answer.";
static const char *const VANISHED = "The connection to the server was lost.";
static const char *const STAYED_AWAY = "The server has shut down, and has not come back.";
static const char *const NO_PARTIES = "That server's version of Ratsnake is too old for parties.";
static const char *const FOREIGN = "That is not a Ratsnake server that this version can play on.";
static const char *const OTHER_KEY = "That server's key is not the one in the invite.";
static const char *const CHANGED_KEY = "The server came back with another key. Join it afresh.";

/* For a farewell that brings no words of its own. */
static const char *const FAREWELLS[] = {
    [RS__FAREWELL__REASON__OTHER] = "The server closed the connection.",
    [RS__FAREWELL__REASON__INCOMPATIBLE] = "The server runs an incompatible version.",
    [RS__FAREWELL__REASON__SERVER_FULL] = "The server is full.",
    [RS__FAREWELL__REASON__ROOM_FULL] = "That room is full.",
    [RS__FAREWELL__REASON__NO_SUCH_ROOM] = "The server has no such room.",
    [RS__FAREWELL__REASON__WRONG_PASSWORD] = "The password is wrong.",
};

static void copy_if_given(char *destination, size_t size, const char *text) {
    text_copy(destination, size, text != NULL ? text : "");
}

void connection_init(Connection *connection, const ClientDef *def) {
    *connection = (Connection){
        .link = def->link,
        .identity = def->identity,
        .skin = def->skin,
        .level = def->level,
        .opens_party = def->opens_party,
        .spectate = def->spectate,
        .is_bot = def->is_bot,
        .browse = def->browse,
        .no_reconnect = def->no_reconnect,
        .is_impatient = def->is_impatient,
        .opens_slowly = def->opens_slowly,
        .has_plan = def->plan != NULL,
        .plan = def->plan != NULL ? *def->plan : (SeriesPlan){0},
        .can_move = def->can_move && !def->browse,
        .has_hub = def->has_hub && !def->browse,
        .phase = def->seeks_server ? PHASE_SEEKING : PHASE_UNOPENED,
    };
    copy_if_given(connection->fingerprint, sizeof connection->fingerprint, def->server_fingerprint);
    copy_if_given(connection->name, sizeof connection->name, def->name);
    copy_if_given(connection->room, sizeof connection->room, def->room);
    copy_if_given(connection->party, sizeof connection->party, def->party);
    copy_if_given(connection->password, sizeof connection->password, def->password);
}

void connection_wipe(Connection *connection) {
    sodium_memzero(connection, sizeof *connection);
}

static void enter(Connection *connection, Phase phase, double now) {
    connection->phase = phase;
    connection->phase_began = now;
}

static void close_link(Connection *connection) {
    if (connection->link_active) {
        connection->link_active = false;
        connection->link.close(connection->link.context);
    }
}

void connection_end(Connection *connection, Rs__Farewell__Reason reason, const char *text) {
    if (connection->phase == PHASE_ENDED) {
        return;
    }
    close_link(connection);
    connection->phase = PHASE_ENDED;
    connection->end_reason = reason;
    text_copy(connection->end_text, sizeof connection->end_text, text);
}

static bool may_reconnect(const Connection *connection) {
    return connection->has_token && !connection->no_reconnect;
}

static void seek(Connection *connection, Rs__Farewell__Reason reason, const char *text) {
    close_link(connection);
    connection->phase = PHASE_SEEKING;
    connection->end_reason = reason;
    text_copy(connection->end_text, sizeof connection->end_text, text);
}

/* Somebody who chose a room on this very server has no use for another. */
static bool hub_may_replace(const Connection *connection) {
    return connection->has_hub && (connection->room[0] == '\0' || connection->ticket[0] != '\0');
}

/* This attempt is over. Somebody who has a seat to go back to tries again. */
static void fail(Connection *connection, const char *text, double now) {
    if (!connection->has_token && hub_may_replace(connection)) {
        seek(connection, RS__FAREWELL__REASON__OTHER, text);
        return;
    }
    if (!may_reconnect(connection)) {
        connection_end(connection, RS__FAREWELL__REASON__OTHER, text);
        return;
    }
    /* The first attempt does not wait. The pause keeps a link that fails at once from spinning. */
    connection->pause = connection->awaits_restart ? RESTART_PAUSE
                        : connection->reconnecting ? REOPEN_PAUSE
                                                   : 0;
    if (!connection->reconnecting) {
        connection->reconnecting = true;
        connection->lost_at = now;
    }
    close_link(connection);
    enter(connection, PHASE_UNOPENED, now);
}

static void open_link(Connection *connection, double now) {
    enter(connection, PHASE_OPENING, now);
    connection->link_active = true;
    connection->link.open(connection->link.context);
}

/* TCP doubles its wait after each loss, and nothing in a page can stop that but to begin again. An
   address that refuses the connection is still reported at once. */
static void time_out(Connection *connection, const char *text, double now) {
    if (connection->opens_slowly && !connection->has_token && !hub_may_replace(connection) &&
        connection->retries++ < SLOW_LINK_RETRIES) {
        close_link(connection);
        enter(connection, PHASE_UNOPENED, now);
    } else {
        fail(connection, text, now);
    }
}

static void check_patience(Connection *connection, double now) {
    double waited = now - connection->phase_began;
    double silence = now - connection->last_heard;
    Phase phase = connection->phase;
    bool is_hasty = connection->reconnecting && !connection->opens_slowly;
    if (phase == PHASE_OPENING && waited > (is_hasty ? REOPEN_PATIENCE : OPEN_PATIENCE)) {
        time_out(connection, ABSENT, now);
    } else if ((phase == PHASE_GREETING || phase == PHASE_JOINING) && waited > ANSWER_PATIENCE) {
        time_out(connection, MUTE, now);
    } else if (phase == PHASE_JOINED &&
               silence > (may_reconnect(connection) ? SILENCE_BEFORE_RECONNECTING
                                                    : SILENCE_BEFORE_GIVING_UP)) {
        fail(connection, VANISHED, now);
    }
}

/* While the client itself stood still, it could not have heard the server. */
static void excuse_own_stall(Connection *connection, double now) {
    double stall = now - connection->updated_at - UPDATE_GAP_MAX;
    connection->updated_at = now;
    if (stall > 0) {
        connection->phase_began = fmin(connection->phase_began + stall, now);
        connection->last_heard = fmin(connection->last_heard + stall, now);
        connection->lost_at = fmin(connection->lost_at + stall, now);
    }
}

double connection_patience_left(const Connection *connection, double now) {
    bool waits_long = connection->awaits_restart && !connection->is_impatient;
    return connection->lost_at + (waits_long ? RESTART_PATIENCE : RECONNECT_PATIENCE) - now;
}

static void give_up_reconnecting(Connection *connection) {
    if (connection->awaits_restart) {
        connection_end(connection, RS__FAREWELL__REASON__SHUTTING_DOWN, STAYED_AWAY);
    } else if (hub_may_replace(connection)) {
        seek(connection, RS__FAREWELL__REASON__OTHER, VANISHED);
    } else {
        connection_end(connection, RS__FAREWELL__REASON__OTHER, VANISHED);
    }
}

void connection_update(Connection *connection, double now) {
    excuse_own_stall(connection, now);
    if (connection->phase == PHASE_SEEKING || connection->phase == PHASE_ENDED) {
        return;
    }
    check_patience(connection, now);
    if (connection->reconnecting && connection_patience_left(connection, now) < 0) {
        give_up_reconnecting(connection);
    }
    if (connection->phase == PHASE_UNOPENED && now - connection->phase_began >= connection->pause) {
        open_link(connection, now);
    }
}

static void send_packet(Connection *connection, Channel channel, const uint8_t *packet,
                        size_t size) {
    connection->bytes_up += size + HEADER_BYTES;
    connection->link.send(connection->link.context, channel, packet, size);
}

void connection_opened(Connection *connection, double now) {
    if (connection->phase != PHASE_OPENING) {
        return;
    }
    connection->session = key_pair_generate();
    Rs__ClientHello hello = RS__CLIENT_HELLO__INIT;
    hello.version_min = PROTOCOL_VERSION_MIN;
    hello.version_max = PROTOCOL_VERSION;
    hello.capabilities = CAPABILITIES;
    hello.identity_key = (ProtobufCBinaryData){KEY_SIZE, connection->identity.public_key.bytes};
    hello.session_key = (ProtobufCBinaryData){KEY_SIZE, connection->session.public_key.bytes};
    connection->hello_size = control_pack(&hello.base, connection->hello, HELLO_SIZE_MAX);
    enter(connection, PHASE_GREETING, now);
    send_packet(connection, CHANNEL_CONTROL, connection->hello, connection->hello_size);
}

void connection_lost(Connection *connection, const char *why, double now) {
    if (!connection->link_active) {
        return;
    }
    connection->link_active = false;
    const char *usual = connection->phase == PHASE_OPENING ? ABSENT : VANISHED;
    fail(connection, why != NULL ? why : usual, now);
}

static bool is_sealed(const Connection *connection) {
    return connection->phase >= PHASE_JOINING && connection->phase != PHASE_ENDED;
}

void connection_send(Connection *connection, Channel channel, const uint8_t *message, size_t size) {
    if (!is_sealed(connection)) {
        return;
    }
    uint8_t packet[CLIENT_PACKET_MAX];
    CHECK(size + SEAL_OVERHEAD <= sizeof packet);
    size_t sealed = secure_seal(&connection->secure, channel, message, size, packet);
    send_packet(connection, channel, packet, sealed);
}

void connection_send_control(Connection *connection, const Rs__ClientMessage *message) {
    uint8_t bytes[CLIENT_PACKET_MAX - SEAL_RESERVE];
    size_t size = control_pack(&message->base, bytes, sizeof bytes);
    connection_send(connection, CHANNEL_CONTROL, bytes, size);
}

static void send_join(Connection *connection, double now) {
    uint8_t proof[PROOF_SIZE];
    Rs__Join join = RS__JOIN__INIT;
    join.name = connection->name;
    join.room = connection->room;
    Rs__Plan plan = control_from_plan(&connection->plan);
    join.party = connection->party;
    connection->has_deferred = now < connection->defers_until;
    join.opens_party = connection->opens_party && !connection->has_deferred;
    join.ticket = connection->ticket;
    join.plan = connection->has_plan ? &plan : NULL;
    join.skin = connection->skin;
    join.level = connection->level;
    join.spectate = connection->spectate;
    join.is_bot = connection->is_bot;
    if (connection->password[0] != '\0') {
        secure_prove_password(&connection->secure, connection->password, proof);
        join.password_proof = (ProtobufCBinaryData){sizeof proof, proof};
    }
    if (connection->has_token) {
        join.resume_token = (ProtobufCBinaryData){RESUME_TOKEN_SIZE, connection->token};
    }
    CONNECTION_SEND(connection, JOIN, join, &join);
}

/* Until the server notices that the old link is dead, that link may be what fills its limits.
   After a restart, each party that opens again counts as a wrong code. */
static bool may_pass(Rs__Farewell__Reason reason) {
    return reason == RS__FAREWELL__REASON__SERVER_FULL ||
           reason == RS__FAREWELL__REASON__TOO_MANY_FROM_ADDRESS ||
           reason == RS__FAREWELL__REASON__TOO_MANY_GUESSES ||
           reason == RS__FAREWELL__REASON__OVERLOADED;
}

/* While a server drains it says so again and again, and each time the wait begins anew. Its players
   come back spread over a second, by their keys. */
static void await_restart(Connection *connection, double now) {
    bool has_said_so_before = connection->awaits_restart;
    connection->awaits_restart = true;
    fail(connection, STAYED_AWAY, now);
    connection->lost_at = now;
    connection->pause = (has_said_so_before ? DRAIN_PAUSE : RESTART_PAUSE) +
                        connection->identity.public_key.bytes[0] / 256.0;
}

static void obey_farewell(Connection *connection, Rs__Farewell__Reason reason, const char *text,
                          double now) {
    if (reason == RS__FAREWELL__REASON__SHUTTING_DOWN && may_reconnect(connection)) {
        await_restart(connection, now);
    } else if (connection->awaits_restart && connection->room[0] != '\0' &&
               reason == RS__FAREWELL__REASON__NO_SUCH_ROOM) {
        connection->room[0] = '\0'; /* quick-play rooms end with their server */
        fail(connection, text, now);
    } else if (connection->reconnecting && may_pass(reason)) {
        fail(connection, text, now);
    } else {
        connection_end(connection, reason, text);
    }
}

static bool another_server_would_do(Rs__Farewell__Reason reason) {
    return reason == RS__FAREWELL__REASON__SERVER_FULL ||
           reason == RS__FAREWELL__REASON__OVERLOADED ||
           reason == RS__FAREWELL__REASON__SHUTTING_DOWN;
}

/* A server that cannot reach its hub names none, but a client that came through one still may.
   Anybody on the way could write a farewell that is not sealed, and its hub would lead past the
   invite's key, to a server that then gets the party's code and a proof of the password. */
static bool take_referral(Connection *connection, const Rs__Farewell *farewell) {
    if (!connection->can_move || !another_server_would_do(farewell->reason)) {
        return false;
    }
    if (is_sealed(connection) && site_url_parse(farewell->hub, connection->hub, &(Error){0})) {
        connection->room[0] = '\0'; /* it names none to people in a named room */
        return true;
    }
    return hub_may_replace(connection);
}

void connection_dismissed(Connection *connection, const Rs__Farewell *farewell, double now) {
    char text[END_TEXT_SIZE];
    words_clean_line(text, sizeof text, farewell->text);
    if (text[0] == '\0') {
        size_t reason = (size_t)farewell->reason;
        text_copy(text, sizeof text, FAREWELLS[reason < COUNT_OF(FAREWELLS) ? reason : 0]);
    }
    bool came_too_soon = connection->phase == PHASE_JOINING && connection->has_deferred &&
                         farewell->reason == RS__FAREWELL__REASON__NO_SUCH_PARTY;
    connection->is_referred = take_referral(connection, farewell);
    if (came_too_soon || (connection->is_referred && !connection->awaits_restart)) {
        seek(connection, farewell->reason, text);
    } else {
        obey_farewell(connection, farewell->reason, text, now);
    }
}

static bool follows_leader(const Connection *connection) {
    return connection->has_token && connection->party[0] != '\0' && !connection->leads_party;
}

ClientSearch connection_search(const Connection *connection) {
    ClientState state = connection_state(connection);
    return (ClientSearch){
        .is_wanted =
            state == CLIENT_SEEKING || (state == CLIENT_WAITING && connection->is_referred),
        .hub = connection->hub,
        .follows_leader = follows_leader(connection),
        .came_too_soon = connection->end_reason == RS__FAREWELL__REASON__NO_SUCH_PARTY,
    };
}

void connection_move(Connection *connection, const GrantedSeat *seat, double now) {
    close_link(connection);
    if (follows_leader(connection)) {
        connection->defers_until = now + LEADER_PATIENCE; /* whoever opens a party leads it */
    }
    memcpy(connection->fingerprint, seat->invite.fingerprint, sizeof connection->fingerprint);
    memcpy(connection->ticket, seat->ticket, sizeof connection->ticket);
    if (seat->party[0] != '\0') {
        memcpy(connection->party, seat->party, sizeof connection->party);
        connection->opens_party = seat->opens_party;
    }
    connection->has_hub |= seat->ticket[0] != '\0';
    connection->has_token = connection->reconnecting = connection->awaits_restart = false;
    connection->pause = 0;
    connection->retries = 0;
    enter(connection, PHASE_UNOPENED, now);
}

void connection_stop_seeking(Connection *connection, const char *why, double now) {
    if (connection->phase == PHASE_SEEKING) {
        char text[END_TEXT_SIZE];
        text_copy(text, sizeof text, why != NULL ? why : connection->end_text);
        obey_farewell(connection, connection->end_reason, text, now);
    }
}

/* Pins the first key that it sees, so that a reconnection cannot reach another server. */
static bool trust_key(Connection *connection, const PublicKey *key) {
    char fingerprint[FINGERPRINT_TEXT_SIZE];
    key_fingerprint(key, fingerprint);
    if (connection->fingerprint[0] == '\0') {
        memcpy(connection->fingerprint, fingerprint, sizeof fingerprint);
    }
    return text_equal_folded(connection->fingerprint, fingerprint);
}

static bool is_compatible(const Rs__ServerHello *hello) {
    return hello->version >= PROTOCOL_VERSION_MIN && hello->version <= PROTOCOL_VERSION &&
           hello->identity_key.len == KEY_SIZE && hello->session_key.len == KEY_SIZE;
}

static void start_sealing(Connection *connection, const Rs__ServerHello *hello,
                          const uint8_t *packet, size_t size, double now) {
    Handshake handshake = {
        .side = SIDE_CLIENT,
        .own_identity = &connection->identity,
        .own_session = &connection->session,
        .client_hello = connection->hello,
        .client_hello_size = connection->hello_size,
        .server_hello = packet,
        .server_hello_size = size,
    };
    memcpy(handshake.peer_identity.bytes, hello->identity_key.data, KEY_SIZE);
    memcpy(handshake.peer_session.bytes, hello->session_key.data, KEY_SIZE);
    if (!trust_key(connection, &handshake.peer_identity)) {
        connection_end(connection, RS__FAREWELL__REASON__OTHER,
                       connection->reconnecting ? CHANGED_KEY : OTHER_KEY);
        return;
    }
    if (!secure_start(&connection->secure, &handshake)) {
        connection_end(connection, RS__FAREWELL__REASON__INCOMPATIBLE, FOREIGN);
        return;
    }
    if ((connection->party[0] != '\0' || connection->opens_party) &&
        (hello->capabilities & CAPABILITY_LOBBY) == 0) {
        connection_end(connection, RS__FAREWELL__REASON__INCOMPATIBLE, NO_PARTIES);
        return;
    }
    connection->handshake_seconds = now - connection->phase_began;
    enter(connection, connection->browse ? PHASE_BROWSING : PHASE_JOINING, now);
    if (!connection->browse) {
        send_join(connection, now);
    }
}

static void receive_hello(Connection *connection, const uint8_t *packet, size_t size, double now) {
    Rs__ServerHello *hello = rs__server_hello__unpack(NULL, size, packet);
    if (hello != NULL && hello->refusal != NULL) {
        connection_dismissed(connection, hello->refusal, now);
    } else if (hello != NULL && is_compatible(hello)) {
        start_sealing(connection, hello, packet, size, now);
    } else {
        connection_end(connection, RS__FAREWELL__REASON__INCOMPATIBLE, FOREIGN);
    }
    rs__server_hello__free_unpacked(hello, NULL);
}

Arrival connection_receive(Connection *connection, Channel channel, const uint8_t *packet,
                           size_t size, double now, OpenedMessage *message) {
    connection->bytes_down += size + HEADER_BYTES;
    if (channel >= CHANNEL_COUNT || size > sizeof message->bytes) {
        return ARRIVAL_MALFORMED;
    }
    if (connection->phase == PHASE_GREETING && channel == CHANNEL_CONTROL) {
        receive_hello(connection, packet, size, now);
        return ARRIVAL_NOTHING;
    }
    if (!is_sealed(connection)) {
        return ARRIVAL_NOTHING;
    }
    Opening opening =
        secure_open(&connection->secure, channel, packet, size, message->bytes, &message->size);
    if (opening != OPENING_OK) {
        return opening == OPENING_LATE ? ARRIVAL_NOTHING : ARRIVAL_MALFORMED;
    }

    /* Over TCP, messages may still trickle in on a link that is too stuck to play on. */
    if (channel == CHANNEL_STATE || connection->phase != PHASE_JOINED) {
        connection->last_heard = now;
    }
    return ARRIVAL_MESSAGE;
}

void connection_welcomed(Connection *connection, const Rs__Welcome *welcome) {
    connection->phase = PHASE_JOINED;
    connection->reconnects += connection->reconnecting;
    connection->reconnecting = connection->awaits_restart = connection->is_referred = false;
    connection->ticket[0] = '\0';
    connection->defers_until = 0;
    connection->has_token = welcome->resume_token.len == RESUME_TOKEN_SIZE;
    if (connection->has_token) {
        memcpy(connection->token, welcome->resume_token.data, RESUME_TOKEN_SIZE);
    }
}

void connection_note_party(Connection *connection, const char *code, SeriesPlan plan, bool leads) {
    if (code[0] != '\0') {
        text_copy(connection->party, sizeof connection->party, code);
        connection->opens_party = connection->has_plan = true;
        connection->plan = plan;
        connection->leads_party = leads;
    }
}

void connection_leave(Connection *connection) {
    if (connection->phase == PHASE_ENDED) {
        return;
    }
    Rs__Empty empty = RS__EMPTY__INIT;
    CONNECTION_SEND(connection, LEAVE, leave, &empty);
    connection->ended_by_choice = true;
    connection_end(connection, RS__FAREWELL__REASON__OTHER, "You left the game.");
}

ClientState connection_state(const Connection *connection) {
    switch (connection->phase) {
    case PHASE_JOINED:
        return CLIENT_PLAYING;
    case PHASE_BROWSING:
        return CLIENT_BROWSING;
    case PHASE_SEEKING:
        return CLIENT_SEEKING;
    case PHASE_ENDED:
        return CLIENT_ENDED;
    default:
        return connection->awaits_restart ? CLIENT_WAITING
               : connection->reconnecting ? CLIENT_RECONNECTING
                                          : CLIENT_CONNECTING;
    }
}
