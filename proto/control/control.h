/* Packing control messages, and turning their parts into the game's own types and back. */
#pragma once

#include "proto/control/control.pb-c.h"
#include "proto/wire.h"
#include "sim/command.h"

/* Wraps `body` as a ServerMessage's `field`, as in SERVER_MESSAGE(CHAT, chat, &line). */
#define SERVER_MESSAGE(FIELD, field, body)                                                         \
    (&(Rs__ServerMessage){.base = PROTOBUF_C_MESSAGE_INIT(&rs__server_message__descriptor),        \
                          .body_case = RS__SERVER_MESSAGE__BODY_##FIELD,                           \
                          .field = (body)})

/* Returns the size, or 0 if the message does not fit. */
size_t control_pack(const ProtobufCMessage *message, uint8_t *bytes, size_t capacity);

/* The result points into `info`. */
Rs__Player control_from_player(const PlayerInfo *info);

/* Cleans the name and bounds the skin, since the sender may be anybody. */
PlayerInfo control_to_player(const Rs__Player *player);

/* The result points into `feats`, or is NULL if there are none to tell of. */
Rs__Feats *control_from_feats(const Feats *feats, Rs__Feats *message);
Feats control_to_feats(const Rs__Feats *message);

Rs__Plan control_from_plan(const SeriesPlan *plan);

/* Brings each value within its range. Takes NULL. */
SeriesPlan control_to_plan(const Rs__Plan *message);

/* A RoundStart, and the lists that it points to. */
typedef struct StatedRules {
    Rs__RoundStart start;
    Rs__Rule rules[RULE_COUNT];
    Rs__Rule *pointers[RULE_COUNT];
} StatedRules;

void control_from_rules(StatedRules *stated, const Rules *rules, Arena arena);

/* Rules that this build does not know, or whose values it cannot hold, keep those of edition 1.
   False if the result is no usable set of rules. */
bool control_to_rules(const Rs__RoundStart *start, Rules *rules, Arena *arena);
