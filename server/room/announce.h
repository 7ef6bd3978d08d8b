/* The control messages that tell a room's members what is going on. */
#pragma once

#include "server/room/state.h"

/* Each of these goes to the member given, who must be connected. */
void announce_to(const Member *member, const Rs__ServerMessage *message);
void announce_role(Member *member);
void announce_round(Member *member);
void announce_overview(Member *member);
void announce_results(Member *member);

/* `from` is NULL for the operator. */
void announce_chat(Member *to, const Member *from, const char *text);
void announce_chat_to_all(const Room *room, const Member *from, const char *text);

/* These go to whoever in the member's room should know. */
void announce_presence(const Member *member, bool joined);
void announce_emote(const Member *from, Emote kind);
void announce_death(const Member *dead, const Event *event, uint32_t bounty);

enum { INTRODUCTIONS_MAX = 12 };

/* Gathers names that a member has not been told yet, to send them in few messages. */
typedef struct Introductions {
    Member *to;
    uint32_t count;
    const PlayerInfo *players[INTRODUCTIONS_MAX];
} Introductions;

void introduce(Introductions *introductions, PlayerId player);
void introductions_send(Introductions *introductions);
