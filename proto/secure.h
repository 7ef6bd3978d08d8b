/* Identities and the sealed session, built from libsodium's key exchange, hash and AEAD. */
#pragma once

#include <stdbool.h>

#include "proto/wire.h"

enum {
    KEY_SIZE = sizeof(Identity),
    PROOF_SIZE = 32,
    RESUME_TOKEN_SIZE = 16,
    SEAL_OVERHEAD = 18,
    FINGERPRINT_TEXT_SIZE = 33, /* 32 lower-case hex digits */
};

typedef Identity PublicKey;

typedef struct KeyPair {
    PublicKey public_key;
    uint8_t secret[KEY_SIZE];
} KeyPair;

/* From the system's random source. */
KeyPair key_pair_generate(void);

/* The secret is all that needs storing. */
KeyPair key_pair_from_secret(const uint8_t secret[KEY_SIZE]);

const char *key_fingerprint(const PublicKey *key, char text[FINGERPRINT_TEXT_SIZE]);

typedef enum Side { SIDE_CLIENT, SIDE_SERVER } Side;

/* What one side knows after the two hellos. */
typedef struct Handshake {
    Side side;
    const KeyPair *own_identity;
    const KeyPair *own_session;
    PublicKey peer_identity;
    PublicKey peer_session;
    const uint8_t *client_hello; /* both exactly as sent, so that neither can be altered */
    size_t client_hello_size;
    const uint8_t *server_hello;
    size_t server_hello_size;
} Handshake;

typedef struct Secure {
    uint8_t send_key[KEY_SIZE];
    uint8_t receive_key[KEY_SIZE];
    uint8_t binding[KEY_SIZE];
    uint64_t next_to_send[CHANNEL_COUNT];
    uint64_t next_expected[CHANNEL_COUNT];
    uint64_t overtaken; /* bit i: the state packet i before the newest has not come yet */
} Secure;

/* False if one of the peer's keys is unusable. */
bool secure_start(Secure *secure, const Handshake *handshake);

/* `packet` needs room for SEAL_OVERHEAD more than the message. Returns the packet's size. */
size_t secure_seal(Secure *secure, Channel channel, const uint8_t *message, size_t size,
                   uint8_t *packet);

typedef enum Opening {
    OPENING_OK,
    OPENING_LATE,   /* genuine, but overtaken: not every link drops those, as ENet does */
    OPENING_FORGED, /* or damaged, or replayed */
} Opening;

/* `message` needs room for the packet's size, and holds something only after OPENING_OK. */
Opening secure_open(Secure *secure, Channel channel, const uint8_t *packet, size_t size,
                    uint8_t *message, size_t *message_size);

/* Shows that a password is known, in a way that is worthless in any other session. */
void secure_prove_password(const Secure *secure, const char *password, uint8_t proof[PROOF_SIZE]);
bool secure_check_password(const Secure *secure, const char *password, const uint8_t *proof,
                           size_t proof_size);
