/* One connection: its handshake, its sealed packets and its end. */
#pragma once

#include "server/core/state.h"

void session_open(Server *server, PeerId peer, PeerAddress address);
void session_receive(Session *session, Channel channel, const uint8_t *packet, size_t size);

/* Ends a session that has been silent, or in the lobby, for too long. */
void session_check_time(Session *session);

void session_send(Session *session, const Rs__ServerMessage *message);
void session_send_state(Session *session, const uint8_t *bytes, size_t size);

/* Sends `body` as the ServerMessage's `field`, as in SESSION_SEND(session, CHAT, chat, &line). */
#define SESSION_SEND(session, FIELD, field, body)                                                  \
    session_send((session), &(Rs__ServerMessage){                                                  \
                                .base = PROTOBUF_C_MESSAGE_INIT(&rs__server_message__descriptor),  \
                                .body_case = RS__SERVER_MESSAGE__BODY_##FIELD,                     \
                                .field = (body)})

/* All four free the session, and leave its member, if any, in the room without a connection. */
void session_forget(Session *session);
void session_close(Session *session);
void session_dismiss(Session *session, Rs__Farewell__Reason reason, const char *text);
void session_refuse(Session *session, Rs__Farewell__Reason reason, const char *text);
