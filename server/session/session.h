/* One connection: its handshake, its sealed packets and what it may send how often. It says what
   has arrived and leaves the acting to its owner, so it knows nothing of rooms or of the server. */
#pragma once

#include "base/limiter.h"
#include "proto/control/control.h"
#include "proto/link/peer.h"
#include "proto/secure.h"
#include "proto/snapshot/input.h"

/* What all the sessions of a server share. It outlives them. */
typedef struct SessionHome {
    KeyPair identity;
    void *context;
    void (*send)(void *context, PeerId peer, Channel channel, const uint8_t *packet, size_t size);
    uint64_t packets_malformed, packets_over_limit;
} SessionHome;

/* The owner may read its fields. */
typedef struct Session {
    SessionHome *home;
    PeerId peer;
    bool sealed; /* the hellos have been exchanged */
    Microseconds opened_at, heard_at;
    Limiter input_limit, control_limit, list_limit;
    Secure secure;
    Identity identity;     /* the client's, once sealed */
    uint64_t capabilities; /* those that both ends have */
} Session;

Session session_open(SessionHome *home, PeerId peer, Microseconds now);

/* Wipes its keys. */
void session_end(Session *session);

typedef enum ReceiptKind {
    RECEIPT_NOTHING, /* it was a hello, or it was dropped and counted */
    RECEIPT_INPUT,
    RECEIPT_REQUEST,
    RECEIPT_INCOMPATIBLE, /* the two ends cannot talk, so the connection has to end */
} ReceiptKind;

typedef struct Receipt {
    ReceiptKind kind;
    InputPacket input;
    Rs__ClientMessage *request; /* for the caller to free */
    const char *why;            /* they are incompatible, as a sentence for the player */
} Receipt;

/* `tick` is the last one stepped, near which an input's ticks are taken to lie. */
Receipt session_receive(Session *session, Channel channel, const uint8_t *packet, size_t size,
                        Tick tick, Microseconds now);

/* These two are for a sealed session. */
void session_send(Session *session, const Rs__ServerMessage *message);
void session_send_snapshot(Session *session, const uint8_t *bytes, size_t size);

/* The last thing to send, before or after the handshake. */
void session_send_farewell(Session *session, Rs__Farewell__Reason reason, const char *text,
                           const char *hub);

/* Counts a request for a list, and says whether it may be answered. */
bool session_may_list(Session *session, Microseconds now);

/* Whether it has been open for longer than anybody needs to join a room. */
bool session_has_lingered(const Session *session, Microseconds now);
bool session_is_silent(const Session *session, Microseconds now);
