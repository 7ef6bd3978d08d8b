/* The seats that the hub has handed out, until their tickets are spent or lapse. No I/O. */
#pragma once

#include "base/limiter.h"
#include "server/hub/directory.h"

/* What an address has in hand. Addresses are hashed, so now and then two share one. */
typedef struct AddressAccount {
    uint32_t held;
    Limiter lapses, wrong_codes;
} AddressAccount;

typedef struct Promise {
    ServerRef server;
    uint32_t account;
    bool is_open;
    Microseconds lapses_at;
} Promise;

/* All last equally long, so they stand in a ring in the order of their nonces. */
typedef struct Promises {
    Directory *directory;
    AddressAccount *accounts;
    uint64_t account_key;
    Promise *ring;
    uint32_t capacity; /* a power of two */
    uint64_t first_nonce, next_nonce;
    uint64_t lapsed;
} Promises;

/* A member may need one more heartbeat to report a ticket that came at the last moment. */
#define PROMISE_LASTS SECONDS(TICKET_SECONDS + HEARTBEAT_SECONDS)

void promises_init(Promises *promises, Directory *directory);
void promises_free(Promises *promises);

AddressAccount *promises_account(const Promises *promises, PeerAddress address);

/* Whether that address may have one more. A limit of 0 is none. */
bool promises_allow(const Promises *promises, const AddressAccount *account, uint32_t limit,
                    Microseconds now);

Ticket promises_make(Promises *promises, ServerEntry *server, AddressAccount *account,
                     Microseconds now);

/* That server has seen the ticket. Harmless for one that is not its own, or is settled. */
void promises_settle(Promises *promises, const ServerEntry *server, uint64_t nonce);

void promises_expire(Promises *promises, Microseconds now);
