/* What a hub signs, so that one of its members can check it alone: a ticket for a seat, and a
   voucher for the address of a player whom it relays. */
#pragma once

#include "proto/io/address.h"

enum { TICKET_SECONDS = 15, TICKET_TEXT_SIZE = 57 };

/* Drawn at each start, since servers may share a key, and a restart forgets what was spent. */
typedef struct RunId {
    uint8_t bytes[8];
} RunId;

static inline bool run_id_equal(RunId a, RunId b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

typedef struct TicketKey {
    const char *token; /* the hub's; nothing is good under an empty one */
    RunId run;
} TicketKey;

/* Times are seconds on the server's own clock, so the two machines need not agree. */
typedef struct Ticket {
    uint64_t nonce;
    uint32_t expiry;
} Ticket;

/* `party` is a code, or empty. The ticket is good for that alone. */
void ticket_write(TicketKey key, Ticket ticket, const char *party, char text[TICKET_TEXT_SIZE]);
bool ticket_read(TicketKey key, const char *text, const char *party, uint32_t now, Ticket *ticket);

#define VOUCHER_HEADER "X-Ratsnake-Client"
enum { VOUCHER_TEXT_SIZE = TICKET_TEXT_SIZE + ADDRESS_TEXT_SIZE };

void voucher_write(TicketKey key, PeerAddress client, uint32_t now, char text[VOUCHER_TEXT_SIZE]);
bool voucher_read(TicketKey key, const char *text, uint32_t now, PeerAddress *client);
