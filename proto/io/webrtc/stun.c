#include "proto/io/webrtc/stun.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include "base/check.h"
#include "proto/io/enet_host.h"

enum {
    HEADER_SIZE = 20,
    MAGIC_OFFSET = 4,
    ID_OFFSET = 8,
    MESSAGE_MAX = 1280,
    ATTRIBUTE_HEADER_SIZE = 4,
    SIGNATURE_SIZE = 20,
    CHECKSUM_SIZE = 4,
    CHECKSUM_MASK = 0x5354554E,

    USERNAME = 0x0006,
    MESSAGE_INTEGRITY = 0x0008,
    XOR_MAPPED_ADDRESS = 0x0020,
    PRIORITY = 0x0024,
    USE_CANDIDATE = 0x0025,
    FINGERPRINT = 0x8028,
    ICE_CONTROLLING = 0x802A,
};

static const uint8_t MAGIC[] = {0x21, 0x12, 0xA4, 0x42};

static size_t get_16(const uint8_t *bytes) {
    return (size_t)bytes[0] << 8 | bytes[1];
}

static void put_16(uint8_t *bytes, size_t value) {
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

static size_t attribute_span(size_t value_size) {
    return ATTRIBUTE_HEADER_SIZE + (value_size + 3) / 4 * 4;
}

/* In network byte order. ENet's checksum is the same CRC-32. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    return net_checksum(bytes, size) ^ htonl(CHECKSUM_MASK);
}

/* What is signed claims a length as if the signature were the last attribute. */
static bool sign(const uint8_t *bytes, size_t size, const char *password,
                 uint8_t signature[SIGNATURE_SIZE]) {
    uint8_t copy[MESSAGE_MAX];
    memcpy(copy, bytes, size);
    put_16(copy + 2, size + attribute_span(SIGNATURE_SIZE) - HEADER_SIZE);
    return HMAC(EVP_sha1(), password, (int)strlen(password), copy, size, signature, NULL) != NULL;
}

static bool has_header(const uint8_t *bytes, size_t size) {
    return size >= HEADER_SIZE && size <= MESSAGE_MAX &&
           memcmp(bytes + MAGIC_OFFSET, MAGIC, sizeof MAGIC) == 0 &&
           (get_16(bytes) == STUN_REQUEST || get_16(bytes) == STUN_SUCCESS) &&
           get_16(bytes + 2) == size - HEADER_SIZE;
}

bool stun_read(const uint8_t *bytes, size_t size, StunMessage *message) {
    if (!has_header(bytes, size)) {
        return false;
    }
    *message = (StunMessage){(StunKind)get_16(bytes), bytes, bytes + ID_OFFSET, NULL, 0, 0};
    for (size_t at = HEADER_SIZE; at + ATTRIBUTE_HEADER_SIZE <= size;) {
        size_t type = get_16(bytes + at);
        size_t length = get_16(bytes + at + 2);
        const uint8_t *value = bytes + at + ATTRIBUTE_HEADER_SIZE;
        size_t end = at + attribute_span(length);
        bool is_covered = message->signed_size == 0;
        if (end > size) {
            return false;
        }
        if (type == FINGERPRINT) {
            uint32_t expected = checksum(bytes, at);
            return !is_covered && end == size && length == CHECKSUM_SIZE &&
                   memcmp(value, &expected, CHECKSUM_SIZE) == 0;
        }
        if (is_covered && type == USERNAME) {
            message->username = value;
            message->username_size = length;
        } else if (is_covered && type == MESSAGE_INTEGRITY && length == SIGNATURE_SIZE) {
            message->signed_size = at;
        }
        at = end;
    }
    return false;
}

bool stun_is_signed_with(const StunMessage *message, const char *password) {
    uint8_t expected[SIGNATURE_SIZE];
    const uint8_t *given = message->bytes + message->signed_size + ATTRIBUTE_HEADER_SIZE;
    return sign(message->bytes, message->signed_size, password, expected) &&
           CRYPTO_memcmp(expected, given, SIGNATURE_SIZE) == 0;
}

static void begin(StunPacket *packet, StunKind kind, const uint8_t id[STUN_ID_SIZE]) {
    *packet = (StunPacket){.size = HEADER_SIZE};
    put_16(packet->bytes, kind);
    memcpy(packet->bytes + MAGIC_OFFSET, MAGIC, sizeof MAGIC);
    memcpy(packet->bytes + ID_OFFSET, id, STUN_ID_SIZE);
}

static void add(StunPacket *packet, size_t type, const void *value, size_t size) {
    CHECK(packet->size + attribute_span(size) <= sizeof packet->bytes);
    uint8_t *at = packet->bytes + packet->size;
    put_16(at, type);
    put_16(at + 2, size);
    memcpy(at + ATTRIBUTE_HEADER_SIZE, value, size);
    packet->size += attribute_span(size);
}

static void finish(StunPacket *packet, const char *password) {
    uint8_t signature[SIGNATURE_SIZE] = {0};
    sign(packet->bytes, packet->size, password, signature);
    add(packet, MESSAGE_INTEGRITY, signature, sizeof signature);
    put_16(packet->bytes + 2, packet->size + attribute_span(CHECKSUM_SIZE) - HEADER_SIZE);
    uint32_t sum = checksum(packet->bytes, packet->size);
    add(packet, FINGERPRINT, &sum, sizeof sum);
}

void stun_write_request(StunPacket *packet, const uint8_t id[STUN_ID_SIZE], const char *username,
                        const char *password) {
    static const uint8_t PEER_REFLEXIVE[] = {110, 0xFF, 0xFF, 0xFF};
    begin(packet, STUN_REQUEST, id);
    add(packet, USERNAME, username, strlen(username));
    add(packet, PRIORITY, PEER_REFLEXIVE, sizeof PEER_REFLEXIVE);
    add(packet, ICE_CONTROLLING, id, sizeof(uint64_t)); /* any random number breaks a tie */
    add(packet, USE_CANDIDATE, "", 0);
    finish(packet, password);
}

void stun_write_success(StunPacket *packet, const uint8_t id[STUN_ID_SIZE], PeerAddress address,
                        uint16_t port, const char *password) {
    begin(packet, STUN_SUCCESS, id);
    size_t skipped = peer_address_is_ipv4(address) ? PEER_IPV4_OFFSET : 0;
    size_t size = sizeof address.bytes - skipped;
    uint8_t value[4 + sizeof address.bytes] = {0, skipped > 0 ? 1 : 2};
    put_16(value + 2, port ^ get_16(MAGIC));
    for (size_t i = 0; i < size; i++) {
        value[4 + i] = address.bytes[skipped + i] ^ packet->bytes[MAGIC_OFFSET + i];
    }
    add(packet, XOR_MAPPED_ADDRESS, value, 4 + size);
    finish(packet, password);
}
