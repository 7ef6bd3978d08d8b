/* A server's dealings with its hub, as a member or as a guest. No call here waits for the hub, but
   for the last. Those after the first take NULL, for a server that has none. See docs/hub.md. */
#pragma once

#include "server/host/host.h"

typedef struct Membership Membership;

Membership *membership_start(Host *host);

/* Sends a heartbeat now, so that the hub hears of a drain before the first player asks it. */
void membership_hurry(Membership *membership);

void membership_note_visit(Membership *membership, const Listing *visit);
void membership_report_round(Membership *membership, const RoundResult *result, int64_t now);

/* These three are the core's hooks. */
bool membership_spend_ticket(Membership *membership, const char *text, const char *party);
bool membership_take_party_code(Membership *membership, char code[PARTY_CODE_SIZE]);
const char *membership_link(const Membership *membership);

/* The community's, or NULL if the hub has not sent it. */
const Leaderboard *membership_leaderboard(const Membership *membership, uint32_t edition,
                                          Mode mode);

typedef struct MembershipStatus {
    bool is_in_trouble;
    uint32_t reports_waiting;
} MembershipStatus;

MembershipStatus membership_status(const Membership *membership);

/* Hands in what is waiting and takes its leave, once the last round has ended. It does wait. */
void membership_end(Membership *membership);

/* Call once the loop has closed its handles. */
void membership_destroy(Membership *membership);
