#include "server/core/session.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "server/core/member.h"
#include "server/core/notice.h"
#include "server/core/requests.h"

enum { HELLO_SECONDS = 10, LOBBY_SECONDS = 60, SILENCE_SECONDS = 15, LAG_TICKS_MAX = 40 };

/* Twice what a client sends, with room for the burst that follows a stall. */
static const Rate INPUT_RATE = {SECONDS(1) / 60, 120};
static const Rate CONTROL_RATE = {SECONDS(1) / 10, 30};

void session_open(Server *server, PeerId peer, PeerAddress address) {
    Session *session = memory_new(1, sizeof(Session));
    session->server = server;
    session->peer = peer;
    session->address = address;
    session->opened_at = session->heard_at = server->now;
    session->index = server->session_count++;
    server->sessions[session->index] = server->by_peer[peer] = session;
}

void session_forget(Session *session) {
    Server *server = session->server;
    if (session->member != NULL) {
        session->member->session = NULL;
        session->member->lost_at = server->now;
    }
    Session *last = server->sessions[--server->session_count];
    server->sessions[session->index] = last;
    last->index = session->index;
    server->by_peer[session->peer] = NULL;
    snapshot_encoder_destroy(session->encoder);
    sodium_memzero(&session->secure, sizeof session->secure);
    free(session);
}

void session_close(Session *session) {
    const ServerHooks *hooks = &session->server->hooks;
    PeerId peer = session->peer;
    session_forget(session);
    hooks->close(hooks->context, peer);
}

static void transmit(const Session *session, Channel channel, const uint8_t *packet, size_t size) {
    const ServerHooks *hooks = &session->server->hooks;
    hooks->send(hooks->context, session->peer, channel, packet, size);
}

void session_send(Session *session, const Rs__ServerMessage *message) {
    uint8_t bytes[SERVER_CONTROL_MAX - SEAL_OVERHEAD];
    uint8_t packet[SERVER_CONTROL_MAX];
    size_t size = control_pack(&message->base, bytes, sizeof bytes);
    CHECK(size > 0);
    size = secure_seal(&session->secure, CHANNEL_CONTROL, bytes, size, packet);
    transmit(session, CHANNEL_CONTROL, packet, size);
}

void session_send_state(Session *session, const uint8_t *bytes, size_t size) {
    uint8_t packet[PACKET_MAX];
    CHECK(size <= SNAPSHOT_MAX);
    transmit(session, CHANNEL_STATE, packet,
             secure_seal(&session->secure, CHANNEL_STATE, bytes, size, packet));
}

void session_dismiss(Session *session, Rs__Farewell__Reason reason, const char *text) {
    Rs__Farewell farewell = RS__FAREWELL__INIT;
    farewell.reason = reason;
    farewell.text = (char *)text;
    if (session->sealed) {
        SESSION_SEND(session, FAREWELL, farewell, &farewell);
    } else {
        Rs__ServerHello hello = RS__SERVER_HELLO__INIT;
        hello.refusal = &farewell;
        uint8_t bytes[PACKET_MAX];
        transmit(session, CHANNEL_CONTROL, bytes, control_pack(&hello.base, bytes, sizeof bytes));
    }
    session_close(session);
}

void session_refuse(Session *session, Rs__Farewell__Reason reason, const char *text) {
    session->server->counters.refusals++;
    notice_refusal(session, text);
    session_dismiss(session, reason, text);
}

static bool start_sealing(Session *session, const Rs__ClientHello *hello, const uint8_t *packet,
                          size_t size) {
    Server *server = session->server;
    KeyPair own_session = key_pair_generate();
    Rs__ServerHello reply = RS__SERVER_HELLO__INIT;
    reply.version = min_u32(hello->version_max, PROTOCOL_VERSION);
    reply.identity_key = (ProtobufCBinaryData){KEY_SIZE, server->identity.public_key.bytes};
    reply.session_key = (ProtobufCBinaryData){KEY_SIZE, own_session.public_key.bytes};
    uint8_t bytes[PACKET_MAX];
    Handshake handshake = {.side = SIDE_SERVER,
                           .own_identity = &server->identity,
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

static void receive_hello(Session *session, const uint8_t *packet, size_t size) {
    Rs__ClientHello *hello = rs__client_hello__unpack(NULL, size, packet);
    if (hello != NULL && hello->version_min > PROTOCOL_VERSION) {
        session_refuse(session, RS__FAREWELL__REASON__INCOMPATIBLE,
                       "The server's version of Ratsnake is too old for this game.");
    } else if (hello != NULL && hello->version_max < PROTOCOL_VERSION_MIN) {
        session_refuse(session, RS__FAREWELL__REASON__INCOMPATIBLE,
                       "This version of Ratsnake is too old for the server.");
    } else if (hello == NULL || hello->identity_key.len != KEY_SIZE ||
               hello->session_key.len != KEY_SIZE || !start_sealing(session, hello, packet, size)) {
        session->server->counters.packets_malformed++;
        session_refuse(session, RS__FAREWELL__REASON__INCOMPATIBLE,
                       "The server did not understand the greeting.");
    }
    rs__client_hello__free_unpacked(hello, NULL);
}

static void receive_input(Session *session, const uint8_t *bytes, size_t size) {
    Server *server = session->server;
    InputPacket input;
    if (!input_decode(&input, bytes, size, server->tick)) {
        server->counters.packets_malformed++;
        return;
    }
    if (session->member == NULL) {
        return;
    }
    if (input.has_snapshot) {
        session->has_acknowledged = true;
        session->acknowledged = input.snapshot_tick;
        session->lag_ticks = min_u32(server->tick - input.snapshot_tick, LAG_TICKS_MAX);
    }
    server->counters.inputs_late +=
        input_queue_add(&session->member->inputs, &input, server->tick + 1, server->now);
}

static void receive_control(Session *session, const uint8_t *bytes, size_t size) {
    Rs__ClientMessage *message = rs__client_message__unpack(NULL, size, bytes);
    if (message == NULL) {
        session->server->counters.packets_malformed++;
        return;
    }
    request_handle(session, message);
    rs__client_message__free_unpacked(message, NULL);
}

/* Opening comes before the limits, so that forgeries cannot use up a player's allowance. */
static void receive_sealed(Session *session, Channel channel, const uint8_t *packet, size_t size) {
    Server *server = session->server;
    uint8_t bytes[CLIENT_PACKET_MAX];
    if (!secure_open(&session->secure, channel, packet, size, bytes, &size)) {
        server->counters.packets_malformed++;
        return;
    }
    session->heard_at = server->now;
    if (channel == CHANNEL_STATE && limiter_take(&session->input_limit, INPUT_RATE, server->now)) {
        receive_input(session, bytes, size);
    } else if (channel == CHANNEL_CONTROL &&
               limiter_take(&session->control_limit, CONTROL_RATE, server->now)) {
        receive_control(session, bytes, size);
    } else {
        server->counters.packets_over_limit++;
    }
}

void session_receive(Session *session, Channel channel, const uint8_t *packet, size_t size) {
    if (size > CLIENT_PACKET_MAX || channel >= CHANNEL_COUNT ||
        (!session->sealed && channel != CHANNEL_CONTROL)) {
        session->server->counters.packets_malformed++;
    } else if (session->sealed) {
        receive_sealed(session, channel, packet, size);
    } else {
        receive_hello(session, packet, size);
    }
}

void session_check_time(Session *session) {
    Microseconds now = session->server->now;
    if (session->member == NULL) {
        if (time_since(now, session->opened_at) >
            SECONDS(session->sealed ? LOBBY_SECONDS : HELLO_SECONDS)) {
            session_dismiss(session, RS__FAREWELL__REASON__IDLE,
                            "The server closed the connection, since no room was joined.");
        }
    } else if (time_since(now, session->heard_at) > SECONDS(SILENCE_SECONDS)) {
        notice_member(session->member, NOTICE_LOST, "silent");
        session_close(session);
    }
}
