/* Keeps its own books of a server's people, seats, scores and results, from the server's notices,
   the worlds' events and what clients were shown. It shares no code with the rooms, so that the two
   can be held against each other. */
#pragma once

#include "server/core/server.h"

/* What may come of an action. One that is never counted is not being tested. */
#define EACH_EFFECT(X)                                                                             \
    X(EFFECT_JOIN_ENET, "Joins over ENet")                                                         \
    X(EFFECT_JOIN_WEBRTC, "Joins over WebRTC")                                                     \
    X(EFFECT_JOIN_WEBSOCKET, "Joins over WebSocket")                                               \
    X(EFFECT_SECOND_WINDOW, "Joins in a second window")                                            \
    X(EFFECT_REFUSAL, "Refusals")                                                                  \
    X(EFFECT_LEAVE, "Leaves")                                                                      \
    X(EFFECT_CRASH, "Crashes")                                                                     \
    X(EFFECT_RETURN_AFTER_CRASH, "Returns after a crash")                                          \
    X(EFFECT_RETURN_WITH_SCORE, "Returns to a score")                                              \
    X(EFFECT_LINK_LOST, "Links lost")                                                              \
    X(EFFECT_RESUME, "Resumes")                                                                    \
    X(EFFECT_SEAT_EXPIRED, "Held seats that ran out")                                              \
    X(EFFECT_SPECTATE, "Seats given up to watch")                                                  \
    X(EFFECT_PARTY_OPENED, "Parties opened")                                                       \
    X(EFFECT_PARTY_JOINED, "Parties joined")                                                       \
    X(EFFECT_READY, "Marked ready")                                                                \
    X(EFFECT_SERIES, "Series finished")                                                            \
    X(EFFECT_SERIES_POINTS, "Series points checked")                                               \
    X(EFFECT_NEW_LEADER, "Leaders who took over")                                                  \
    X(EFFECT_VOTE, "Votes that chose the mode")                                                    \
    X(EFFECT_RELOAD, "Rounds by reloaded rules")                                                   \
    X(EFFECT_ROOM_CLOSED, "Sent from a closed room")                                               \
    X(EFFECT_START, "Starts by the operator")                                                      \
    X(EFFECT_RESTART, "Restarts by the operator")                                                  \
    X(EFFECT_KICK, "Kicked by the operator")                                                       \
    X(EFFECT_REMOVAL, "Kicked by a player")                                                        \
    X(EFFECT_BAN, "Banned")                                                                        \
    X(EFFECT_MOVE, "Moved by a merge")                                                             \
    X(EFFECT_DRAIN, "Drains of a busy server")                                                     \
    X(EFFECT_LEAVER_STORED, "Leavers' scores stored")                                              \
    X(EFFECT_RESULT_SHOWN, "Results shown to players")

#define EFFECT_CONSTANT(constant, label) constant,
typedef enum Effect { EACH_EFFECT(EFFECT_CONSTANT) EFFECT_COUNT } Effect;

/* Pooled over matches. All zero is a valid start. */
typedef struct EffectCounts {
    uint64_t of[EFFECT_COUNT];
    uint64_t rounds[EDITION_NEWEST][MODE_COUNT]; /* that were finished; the first is edition 1 */
} EffectCounts;

typedef struct Audit Audit;

Audit *audit_create(EffectCounts *counts);
void audit_destroy(Audit *audit);

/* Only the first fault is kept, since the others follow from it. */
__attribute__((format(printf, 2, 3))) void audit_fail(Audit *audit, const char *format, ...);

/* NULL while all is well. */
const char *audit_fault(const Audit *audit);

/* From the server's hooks. */
void audit_notice(Audit *audit, const Notice *notice);
void audit_step(Audit *audit, const char *room, const World *world, Events events);
void audit_result(Audit *audit, const RoundResult *result);

/* What players and the operator have done, of which the server gives no notice. */
void audit_crash(Audit *audit, PlayerId player);
void audit_wish_to_watch(Audit *audit, PlayerId player);
void audit_restart(Audit *audit, const char *room);

/* A client has been given the results of a round. The rank is 0 if they have no row for it. */
void audit_shown(Audit *audit, PlayerId player, uint32_t rank, uint32_t score);

/* Whether a result has been sent on a connection that still stands, and has not been shown. */
bool audit_owes_result(const Audit *audit, PlayerId player);

/* Holds the server's lists and counts against the books. Call it just after a tick. */
void audit_review(Audit *audit, const Server *server, Microseconds now);

/* A lobby's round, which counts for nothing, is the only one that is as long as can be. */
static inline bool rules_are_warm_up(const Rules *rules) {
    return rules->round_seconds == rule_find("round_seconds")->max;
}
