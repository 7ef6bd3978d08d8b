/* The session with a server: handshake, sealing, timeouts, reconnecting, and moving to another. */
#pragma once

#include "client/core/client.h"

typedef enum Phase {
    PHASE_SEEKING, /* it has no server */
    PHASE_UNOPENED,
    PHASE_OPENING,
    PHASE_GREETING, /* our hello is out */
    PHASE_JOINING,  /* sealed from here on */
    PHASE_JOINED,
    PHASE_BROWSING,
    PHASE_ENDED,
} Phase;

enum { HELLO_SIZE_MAX = 128, END_TEXT_SIZE = 512 };

/* Times are seconds on the client's own clock. */
typedef struct Connection {
    ClientLink link;
    KeyPair identity;
    char fingerprint[FINGERPRINT_TEXT_SIZE]; /* the invite's, or else that of the first hello */
    char name[4 * NAME_SIZE];                /* as typed: the server cleans and shortens it */
    char room[2 * ROOM_NAME_SIZE];
    char password[PASSWORD_SIZE];
    char party[PARTY_CODE_SIZE];
    bool opens_party, has_plan, leads_party;
    SeriesPlan plan; /* of its party, in case that has to be opened again */
    uint32_t skin, level;
    bool spectate, is_bot, browse, no_reconnect, is_impatient, opens_slowly;

    bool can_move, has_hub;
    bool is_referred;        /* the last farewell said that another server would do */
    char hub[SITE_URL_SIZE]; /* that a farewell has named */
    char ticket[TICKET_SIZE_MAX];
    double defers_until; /* it leaves the opening of its party to the leader */
    bool has_deferred;   /* in its last join */

    Phase phase;
    bool link_active;
    bool reconnecting;
    bool awaits_restart; /* it is reconnecting, to a server that said that it was stopping */
    double pause;        /* before the next attempt */
    double updated_at, phase_began, last_heard, lost_at;
    uint32_t retries;         /* of a first connection */
    double handshake_seconds; /* from hello to hello */

    KeyPair session;
    uint8_t hello[HELLO_SIZE_MAX];
    size_t hello_size;
    Secure secure;
    bool has_token;
    uint8_t token[RESUME_TOKEN_SIZE];

    bool ended_by_choice;
    Rs__Farewell__Reason end_reason; /* these two also say why it is seeking */
    char end_text[END_TEXT_SIZE];

    uint64_t bytes_down, bytes_up; /* with an estimate of the headers */
    uint64_t reconnects;
} Connection;

typedef enum Arrival { ARRIVAL_MESSAGE, ARRIVAL_NOTHING, ARRIVAL_MALFORMED } Arrival;

typedef struct OpenedMessage {
    size_t size;
    uint8_t bytes[SERVER_CONTROL_MAX + SEAL_RESERVE];
} OpenedMessage;

void connection_init(Connection *connection, const ClientDef *def);
void connection_wipe(Connection *connection);

void connection_update(Connection *connection, double now);
void connection_opened(Connection *connection, double now);
void connection_lost(Connection *connection, const char *why, double now);

/* Deals with the handshake itself, and unseals anything else into `message`. */
Arrival connection_receive(Connection *connection, Channel channel, const uint8_t *packet,
                           size_t size, double now, OpenedMessage *message);

void connection_welcomed(Connection *connection, const Rs__Welcome *welcome);
void connection_note_party(Connection *connection, const char *code, SeriesPlan plan, bool leads);
void connection_dismissed(Connection *connection, const Rs__Farewell *farewell, double now);

ClientSearch connection_search(const Connection *connection);
void connection_move(Connection *connection, const GrantedSeat *seat, double now);
void connection_stop_seeking(Connection *connection, const char *why, double now);

/* Both do nothing until the handshake is over. */
void connection_send(Connection *connection, Channel channel, const uint8_t *message, size_t size);
void connection_send_control(Connection *connection, const Rs__ClientMessage *message);

/* Sends a control message with that body, as in CONNECTION_SEND(connection, SAY, say, &say). */
#define CONNECTION_SEND(connection, NAME, field, body)                                             \
    connection_send_control(                                                                       \
        connection,                                                                                \
        &(Rs__ClientMessage){.base = PROTOBUF_C_MESSAGE_INIT(&rs__client_message__descriptor),     \
                             .body_case = RS__CLIENT_MESSAGE__BODY_##NAME,                         \
                             .field = (body)})

void connection_end(Connection *connection, Rs__Farewell__Reason reason, const char *text);
void connection_leave(Connection *connection);

ClientState connection_state(const Connection *connection);
double connection_patience_left(const Connection *connection, double now);
