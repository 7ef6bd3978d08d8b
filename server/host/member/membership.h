/* A server's dealings with its hub, as a member or as a guest. Only membership_end waits for the
 * hub. All but the first take NULL, for a server that has no hub. See docs/hub.md. */
#pragma once

#include "server/host/host.h"

typedef struct Membership Membership;

Membership *membership_start(Host *host);

/* Call after a reload, which may give a guest the token, or take it from a member. */
void membership_follow_settings(Membership *membership);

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

/* Sends what is waiting and a last heartbeat. Call once the last round has ended. */
void membership_end(Membership *membership);

/* Call once the loop has closed its handles. */
void membership_destroy(Membership *membership);
