/* The two STUN messages that ICE-lite needs: a client's check, and its answer (RFC 8489). */
#pragma once

#include <stddef.h>

#include "proto/link/peer.h"

enum { STUN_ID_SIZE = 12, STUN_WRITTEN_MAX = 128, STUN_USERNAME_MAX = 40 };

typedef enum StunKind { STUN_REQUEST = 0x0001, STUN_SUCCESS = 0x0101 } StunKind;

/* It points into the bytes that it was read from. */
typedef struct StunMessage {
    StunKind kind;
    const uint8_t *bytes, *id;
    const uint8_t *username; /* "the server's ufrag:the client's", with no terminator */
    size_t username_size;
    size_t signed_size; /* what comes before the signature */
} StunMessage;

typedef struct StunPacket {
    uint8_t bytes[STUN_WRITTEN_MAX];
    size_t size;
} StunPacket;

/* False unless the message is whole, has a signature, and ends with a true checksum. */
bool stun_read(const uint8_t *bytes, size_t size, StunMessage *message);
bool stun_is_signed_with(const StunMessage *message, const char *password);

/* The username has at most STUN_USERNAME_MAX bytes. */
void stun_write_request(StunPacket *packet, const uint8_t id[STUN_ID_SIZE], const char *username,
                        const char *password);

/* Tells the asker which address and port its request came from. */
void stun_write_success(StunPacket *packet, const uint8_t id[STUN_ID_SIZE], PeerAddress address,
                        uint16_t port, const char *password);
