#include "proto/secure.h"

#include <sodium.h>
#include <string.h>

#include "base/check.h"

enum { COUNTER_SIZE = 2, TAG_SIZE = crypto_aead_chacha20poly1305_ietf_ABYTES };

_Static_assert(SEAL_OVERHEAD == COUNTER_SIZE + TAG_SIZE, "a packet is its counter, text and tag");
_Static_assert((int)SEAL_OVERHEAD <= (int)SEAL_RESERVE, "a sealed snapshot fits one packet");
_Static_assert(KEY_SIZE == crypto_kx_PUBLICKEYBYTES, "a key is one of the key exchange");

/* A packet that is further behind than this cannot be told from a replayed one. */
enum { LATE_WINDOW = 64 };

typedef struct Nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

static const char SESSION_LABEL[] = "ratsnake session 1";

static void require_sodium(void) {
    CHECK(sodium_init() >= 0);
}

KeyPair key_pair_generate(void) {
    require_sodium();
    KeyPair pair;
    crypto_kx_keypair(pair.public_key.bytes, pair.secret);
    return pair;
}

KeyPair key_pair_from_secret(const uint8_t secret[KEY_SIZE]) {
    require_sodium();
    KeyPair pair;
    memcpy(pair.secret, secret, KEY_SIZE);
    crypto_scalarmult_base(pair.public_key.bytes, pair.secret);
    return pair;
}

const char *key_fingerprint(const PublicKey *key, char text[FINGERPRINT_TEXT_SIZE]) {
    require_sodium();
    uint8_t hash[FINGERPRINT_TEXT_SIZE / 2];
    crypto_generichash(hash, sizeof hash, key->bytes, KEY_SIZE, NULL, 0);
    return sodium_bin2hex(text, FINGERPRINT_TEXT_SIZE, hash, sizeof hash);
}

static void absorb_sized(crypto_generichash_state *hash, const uint8_t *bytes, size_t size) {
    uint8_t prefix[2] = {(uint8_t)size, (uint8_t)(size >> 8)};
    crypto_generichash_update(hash, prefix, sizeof prefix);
    crypto_generichash_update(hash, bytes, size);
}

static bool absorb_exchange(crypto_generichash_state *hash, Side side, const KeyPair *own,
                            const PublicKey *peer) {
    uint8_t keys[2][KEY_SIZE]; /* toward the server, then toward the client */
    int failed = side == SIDE_CLIENT
                     ? crypto_kx_client_session_keys(keys[1], keys[0], own->public_key.bytes,
                                                     own->secret, peer->bytes)
                     : crypto_kx_server_session_keys(keys[0], keys[1], own->public_key.bytes,
                                                     own->secret, peer->bytes);
    if (failed == 0) {
        crypto_generichash_update(hash, keys[0], sizeof keys);
    }
    sodium_memzero(keys, sizeof keys);
    return failed == 0;
}

/* The two session keys give forward secrecy. Pairing each identity with the other side's session
   key shows that whoever can read the session holds that identity's secret. */
static bool derive_master(const Handshake *handshake, uint8_t master[KEY_SIZE]) {
    Side side = handshake->side;
    const KeyPair *own[] = {handshake->own_identity, handshake->own_session};
    const PublicKey *peer[] = {&handshake->peer_session, &handshake->peer_identity};
    int clients = side == SIDE_CLIENT ? 0 : 1; /* the pairing that holds the client's identity */

    crypto_generichash_state hash;
    crypto_generichash_init(&hash, NULL, 0, KEY_SIZE);
    absorb_sized(&hash, (const uint8_t *)SESSION_LABEL, strlen(SESSION_LABEL));
    absorb_sized(&hash, handshake->client_hello, handshake->client_hello_size);
    absorb_sized(&hash, handshake->server_hello, handshake->server_hello_size);
    bool sound = absorb_exchange(&hash, side, handshake->own_session, &handshake->peer_session) &&
                 absorb_exchange(&hash, side, own[clients], peer[clients]) &&
                 absorb_exchange(&hash, side, own[1 - clients], peer[1 - clients]);
    crypto_generichash_final(&hash, master, KEY_SIZE);
    sodium_memzero(&hash, sizeof hash);
    return sound;
}

bool secure_start(Secure *secure, const Handshake *handshake) {
    require_sodium();
    *secure = (Secure){0};
    uint8_t master[KEY_SIZE];
    bool sound = derive_master(handshake, master);
    bool client = handshake->side == SIDE_CLIENT;
    crypto_kdf_derive_from_key(secure->send_key, KEY_SIZE, client ? 1 : 2, "ratsnake", master);
    crypto_kdf_derive_from_key(secure->receive_key, KEY_SIZE, client ? 2 : 1, "ratsnake", master);
    crypto_kdf_derive_from_key(secure->binding, KEY_SIZE, 3, "ratsnake", master);
    sodium_memzero(master, sizeof master);
    return sound;
}

static Nonce nonce_for(Channel channel, uint64_t counter) {
    Nonce nonce = {{(uint8_t)channel}};
    for (int i = 0; i < 8; i++) {
        nonce.bytes[4 + i] = (uint8_t)(counter >> 8 * i);
    }
    return nonce;
}

size_t secure_seal(Secure *secure, Channel channel, const uint8_t *message, size_t size,
                   uint8_t *packet) {
    uint64_t counter = secure->next_to_send[channel]++;
    packet[0] = (uint8_t)counter;
    packet[1] = (uint8_t)(counter >> 8);
    Nonce nonce = nonce_for(channel, counter);
    crypto_aead_chacha20poly1305_ietf_encrypt(packet + COUNTER_SIZE, NULL, message, size, NULL, 0,
                                              NULL, nonce.bytes, secure->send_key);
    return size + SEAL_OVERHEAD;
}

static bool decrypt(const Secure *secure, Nonce nonce, const uint8_t *packet, size_t size,
                    uint8_t *message) {
    return crypto_aead_chacha20poly1305_ietf_decrypt(message, NULL, NULL, packet + COUNTER_SIZE,
                                                     size - COUNTER_SIZE, NULL, 0, nonce.bytes,
                                                     secure->receive_key) == 0;
}

/* Moves the window on to a new newest packet, which has left `skipped` others behind. */
static uint64_t overtake(uint64_t overtaken, uint32_t skipped) {
    if (skipped >= LATE_WINDOW - 1) {
        return ~(uint64_t)1;
    }
    return (overtaken << skipped | (((uint64_t)1 << skipped) - 1)) << 1;
}

Opening secure_open(Secure *secure, Channel channel, const uint8_t *packet, size_t size,
                    uint8_t *message, size_t *message_size) {
    if (size < SEAL_OVERHEAD) {
        return OPENING_FORGED;
    }

    /* The counter is taken to lie ahead, so an old packet gets the wrong nonce and fails. Control
       messages may not even skip, or somebody on the path could remove one unnoticed. */
    uint64_t expected = secure->next_expected[channel];
    uint16_t skipped = (uint16_t)((packet[0] | (uint32_t)packet[1] << 8) - expected);
    if (channel == CHANNEL_CONTROL && skipped != 0) {
        return OPENING_FORGED;
    }
    if (decrypt(secure, nonce_for(channel, expected + skipped), packet, size, message)) {
        secure->next_expected[channel] = expected + skipped + 1;
        if (channel == CHANNEL_STATE) {
            secure->overtaken = overtake(secure->overtaken, skipped);
        }
        *message_size = size - SEAL_OVERHEAD;
        return OPENING_OK;
    }

    uint32_t behind = UINT16_MAX - skipped;
    uint64_t missing = behind < LATE_WINDOW ? secure->overtaken & (uint64_t)1 << behind : 0;
    if (missing != 0 &&
        decrypt(secure, nonce_for(channel, expected - 1 - behind), packet, size, message)) {
        secure->overtaken &= ~missing;
        return OPENING_LATE;
    }
    return OPENING_FORGED;
}

void secure_prove_password(const Secure *secure, const char *password, uint8_t proof[PROOF_SIZE]) {
    crypto_generichash(proof, PROOF_SIZE, (const uint8_t *)password, strlen(password),
                       secure->binding, KEY_SIZE);
}

bool secure_check_password(const Secure *secure, const char *password, const uint8_t *proof,
                           size_t proof_size) {
    uint8_t expected[PROOF_SIZE];
    secure_prove_password(secure, password, expected);
    return proof_size == PROOF_SIZE && sodium_memcmp(expected, proof, PROOF_SIZE) == 0;
}
