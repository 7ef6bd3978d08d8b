/* A server core with guests that speak the protocol bare, so that a test can bend it. */
#pragma once

#include <string.h>

#include "proto/control/control.h"
#include "proto/snapshot/input.h"
#include "server/core/server.h"

enum { GUESTS_MAX = 160 };

typedef struct Venue Venue;

typedef struct Guest {
    Venue *venue;
    PeerId peer;
    uint32_t address;
    KeyPair identity, session_key;
    uint8_t hello[128];
    size_t hello_size;
    Secure secure;
    bool sealed, closed;
    bool is_old; /* a client of release 1.0 */
    Rights rights;
    bool banned;
    bool silent; /* sends no input, as in an outage */

    Rs__ServerHello *server_hello;
    Rs__ServerMessage **messages;
    uint32_t message_count, message_capacity;
    SnapshotDecoder *decoder;
    uint32_t snapshots;
    size_t snapshot_size; /* of the newest */

    bool steers;
    Angle target;
    int32_t turn; /* added to the target on every tick */
} Guest;

struct Venue {
    ServerSettings settings;
    Server *server;
    Microseconds now;
    Tick tick;
    Guest guests[GUESTS_MAX];
    uint32_t guest_count;

    World *world; /* the last one stepped */
    uint32_t banned_address;
    uint32_t rounds_ended;
    PlayerResult winner, last_placed, leaver; /* of the last round; zero if there was none */
    uint32_t leaver_count;
    bool unranked;
    uint32_t sanctions, replays, tickets_spent;
    uint8_t *replay; /* if settings.record is on */
    uint32_t replay_size, replay_capacity;
    uint32_t notices[NOTICE_RECOVERED + 1];

    /* The clock of a timed venue, which each step moves on by what `step_cost` says. */
    Microseconds work;
    Microseconds (*step_cost)(World *world);
};

/* Takes settings as "key=value" rules separated by spaces. There are no bots unless they say so.
   Its tick starts just before it wraps. */
Venue *venue_create(const char *rules);
Venue *venue_create_solo(const char *rules);
Venue *venue_create_timed(const char *rules, Microseconds (*step_cost)(World *world));
void venue_destroy(Venue *venue);

/* Call after changing venue->settings. */
void venue_reconfigure(Venue *venue);
RoomSettings *venue_add_room(Venue *venue, const char *name, const char *password);

/* Guests that are not silent send an input before every tick. */
void venue_run(Venue *venue, uint32_t ticks);

typedef struct Knock {
    const char *name, *room, *password, *party;
    const char *ticket; /* the hub is taken to have signed "good" */
    bool opens_party, is_old, is_bot;
    PlayerRole role;
    uint32_t address;
    uint32_t skin;
    bool spectate;
    const Guest *resumes;
    const Guest *same_identity_as;
    bool without_token; /* when resuming: with the identity alone */
    bool with_own_key;  /* when resuming: with the token, but not the identity */
} Knock;

Guest *guest_connect(Venue *venue, uint32_t address);
void guest_greet(Guest *guest, uint32_t version_min, uint32_t version_max);
Guest *guest_join(Venue *venue, Knock knock);
void guest_drop(Guest *guest);

void guest_send(Guest *guest, const Rs__ClientMessage *message);
void guest_send_sealed(Guest *guest, Channel channel, const uint8_t *bytes, size_t size);
void guest_send_input(Guest *guest, const InputPacket *input);
void guest_say(Guest *guest, const char *text);
void guest_leave(Guest *guest);
void guest_set_role(Guest *guest, bool spectate);
void guest_set_ready(Guest *guest, bool ready);
void guest_vote(Guest *guest, Mode mode);
void guest_emote(Guest *guest, uint32_t kind);

#define GUEST_SEND(guest, FIELD, field, body)                                                      \
    guest_send((guest), &(Rs__ClientMessage){                                                      \
                            .base = PROTOBUF_C_MESSAGE_INIT(&rs__client_message__descriptor),      \
                            .body_case = RS__CLIENT_MESSAGE__BODY_##FIELD,                         \
                            .field = (body)})

/* The newest message of a kind, which must have come, and how many have. */
#define LAST(guest, KIND) guest_last((guest), RS__SERVER_MESSAGE__BODY_##KIND)
#define COUNT(guest, KIND) guest_count((guest), RS__SERVER_MESSAGE__BODY_##KIND)
const Rs__ServerMessage *guest_last(const Guest *guest, Rs__ServerMessage__BodyCase kind);
uint32_t guest_count(const Guest *guest, Rs__ServerMessage__BodyCase kind);

#define assert_dismissed(guest, REASON)                                                            \
    assert_true((guest)->closed &&LAST(guest, FAREWELL)->farewell->reason ==                       \
                RS__FAREWELL__REASON__##REASON)

const Rs__Player *guest_player(const Guest *guest);
const Snapshot *guest_snapshot(const Guest *guest);
const View *guest_view(const Guest *guest);

/* The mode of the round that the guest was last told of, and its last line of chat. */
Mode guest_mode(const Guest *guest);
#define assert_told(guest, words) assert_non_null(strstr(LAST(guest, CHAT)->chat->text, words))

/* How often the server has told this guest that player's name. */
uint32_t guest_times_told(const Guest *guest, PlayerId player);
