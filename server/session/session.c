#include "server/session/session.h"

#include <sodium.h>
#include <string.h>

#include "base/check.h"

enum { HELLO_SECONDS = 10, BROWSING_SECONDS = 60, SILENCE_SECONDS = 15 };

/* A third more than a client ever sends, with room for the burst that follows a stall. */
static const Rate INPUT_RATE = {SECONDS(1) / 60, 120};
static const Rate CONTROL_RATE = {SECONDS(1) / 10, 30};

/* A list is up to a thousand times the size of its request. */
static const Rate LIST_RATE = {SECONDS(1) / 2, 16};

Session session_open(SessionHome *home, PeerId peer, Microseconds now) {
    return (Session){.home = home, .peer = peer, .opened_at = now, .heard_at = now};
}

void session_end(Session *session) {
    sodium_memzero(&session->secure, sizeof session->secure);
}

static void transmit(const Session *session, Channel channel, const uint8_t *packet, size_t size) {
    session->home->send(session->home->context, session->peer, channel, packet, size);
}

void session_send(Session *session, const Rs__ServerMessage *message) {
    uint8_t bytes[SERVER_CONTROL_MAX - SEAL_OVERHEAD];
    uint8_t packet[SERVER_CONTROL_MAX];
    size_t size = control_pack(&message->base, bytes, sizeof bytes);
    CHECK(size > 0);
    size = secure_seal(&session->secure, CHANNEL_CONTROL, bytes, size, packet);
    transmit(session, CHANNEL_CONTROL, packet, size);
}

void session_send_snapshot(Session *session, const uint8_t *bytes, size_t size) {
    uint8_t packet[PACKET_MAX];
    CHECK(size <= SNAPSHOT_MAX);
    transmit(session, CHANNEL_STATE, packet,
             secure_seal(&session->secure, CHANNEL_STATE, bytes, size, packet));
}

void session_send_farewell(Session *session, Rs__Farewell__Reason reason, const char *text,
                           const char *hub) {
    Rs__Farewell farewell = RS__FAREWELL__INIT;
    farewell.hub = (char *)hub;
    farewell.reason = reason;
    farewell.text = (char *)text;
    if (session->sealed) {
        session_send(session, SERVER_MESSAGE(FAREWELL, farewell, &farewell));
    } else {
        Rs__ServerHello hello = RS__SERVER_HELLO__INIT;
        hello.refusal = &farewell;
        uint8_t bytes[PACKET_MAX];
        transmit(session, CHANNEL_CONTROL, bytes, control_pack(&hello.base, bytes, sizeof bytes));
    }
}

static bool start_sealing(Session *session, const Rs__ClientHello *hello, const uint8_t *packet,
                          size_t size) {
    KeyPair *identity = &session->home->identity;
    KeyPair own_session = key_pair_generate();
    Rs__ServerHello reply = RS__SERVER_HELLO__INIT;
    reply.version = min_u32(hello->version_max, PROTOCOL_VERSION);
    reply.capabilities = session->capabilities = hello->capabilities & CAPABILITIES;
    reply.identity_key = (ProtobufCBinaryData){KEY_SIZE, identity->public_key.bytes};
    reply.session_key = (ProtobufCBinaryData){KEY_SIZE, own_session.public_key.bytes};
    uint8_t bytes[PACKET_MAX];
    Handshake handshake = {.side = SIDE_SERVER,
                           .own_identity = identity,
                           .own_session = &own_session,
                           .client_hello = packet,
                           .client_hello_size = size,
                           .server_hello = bytes,
                           .server_hello_size = control_pack(&reply.base, bytes, sizeof bytes)};
    memcpy(handshake.peer_identity.bytes, hello->identity_key.data, KEY_SIZE);
    memcpy(handshake.peer_session.bytes, hello->session_key.data, KEY_SIZE);
    session->sealed = secure_start(&session->secure, &handshake);
    sodium_memzero(&own_session, sizeof own_session);
    if (session->sealed) {
        session->identity = handshake.peer_identity;
        transmit(session, CHANNEL_CONTROL, bytes, handshake.server_hello_size);
    }
    return session->sealed;
}

static Receipt receive_hello(Session *session, const uint8_t *packet, size_t size) {
    Rs__ClientHello *hello = rs__client_hello__unpack(NULL, size, packet);
    const char *why = NULL;
    if (hello != NULL && hello->version_min > PROTOCOL_VERSION) {
        why = "The server's version of Ratsnake is too old for this game.";
    } else if (hello != NULL && hello->version_max < PROTOCOL_VERSION_MIN) {
        why = "This version of Ratsnake is too old for the server.";
    } else if (hello == NULL || hello->identity_key.len != KEY_SIZE ||
               hello->session_key.len != KEY_SIZE || !start_sealing(session, hello, packet, size)) {
        session->home->packets_malformed++;
        why = "The server did not understand the greeting.";
    }
    rs__client_hello__free_unpacked(hello, NULL);
    return (Receipt){.kind = why != NULL ? RECEIPT_INCOMPATIBLE : RECEIPT_NOTHING, .why = why};
}

static bool is_within_rate(Session *session, Limiter *limiter, Rate rate, Microseconds now) {
    bool allowed = limiter_take(limiter, rate, now);
    session->home->packets_over_limit += !allowed;
    return allowed;
}

/* Opening comes before the limits, so that forgeries cannot use up a player's allowance. */
static Receipt receive_sealed(Session *session, Channel channel, const uint8_t *packet, size_t size,
                              Tick tick, Microseconds now) {
    Receipt receipt = {.kind = RECEIPT_NOTHING};
    uint8_t bytes[CLIENT_PACKET_MAX];
    Opening opening = secure_open(&session->secure, channel, packet, size, bytes, &size);
    if (opening != OPENING_OK) {
        session->home->packets_malformed += opening == OPENING_FORGED;
        return receipt;
    }
    session->heard_at = now;
    if (channel == CHANNEL_STATE &&
        is_within_rate(session, &session->input_limit, INPUT_RATE, now)) {
        receipt.kind =
            input_decode(&receipt.input, bytes, size, tick) ? RECEIPT_INPUT : RECEIPT_NOTHING;
    } else if (channel == CHANNEL_CONTROL &&
               is_within_rate(session, &session->control_limit, CONTROL_RATE, now)) {
        receipt.request = rs__client_message__unpack(NULL, size, bytes);
        receipt.kind = receipt.request != NULL ? RECEIPT_REQUEST : RECEIPT_NOTHING;
    } else {
        return receipt;
    }
    session->home->packets_malformed += receipt.kind == RECEIPT_NOTHING;
    return receipt;
}

Receipt session_receive(Session *session, Channel channel, const uint8_t *packet, size_t size,
                        Tick tick, Microseconds now) {
    if (size > CLIENT_PACKET_MAX || channel >= CHANNEL_COUNT ||
        (!session->sealed && channel != CHANNEL_CONTROL)) {
        session->home->packets_malformed++;
        return (Receipt){.kind = RECEIPT_NOTHING};
    }
    return session->sealed ? receive_sealed(session, channel, packet, size, tick, now)
                           : receive_hello(session, packet, size);
}

bool session_may_list(Session *session, Microseconds now) {
    return is_within_rate(session, &session->list_limit, LIST_RATE, now);
}

bool session_has_lingered(const Session *session, Microseconds now) {
    return time_since(now, session->opened_at) >
           SECONDS(session->sealed ? BROWSING_SECONDS : HELLO_SECONDS);
}

bool session_is_silent(const Session *session, Microseconds now) {
    return time_since(now, session->heard_at) > SECONDS(SILENCE_SECONDS);
}
