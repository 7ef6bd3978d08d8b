#pragma once

#include "proto/control/control.h"

/* Wraps `body` as a ServerMessage's `field`, as in SERVER_MESSAGE(CHAT, chat, &line). */
#define SERVER_MESSAGE(FIELD, field, body)                                                         \
    (&(Rs__ServerMessage){.base = PROTOBUF_C_MESSAGE_INIT(&rs__server_message__descriptor),        \
                          .body_case = RS__SERVER_MESSAGE__BODY_##FIELD,                           \
                          .field = (body)})
