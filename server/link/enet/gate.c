#include "server/link/enet/gate.h"

#include <sodium.h>
#include <string.h>

#include "base/check.h"

#define COOKIE_PERIOD SECONDS(10)

_Static_assert(GATE_KEY_SIZE == crypto_shorthash_KEYBYTES, "the key is SipHash's");

void gate_init(Gate *gate) {
    CHECK(sodium_init() >= 0);
    *gate = (Gate){0};
    crypto_shorthash_keygen(gate->key);
}

static uint32_t keyed_hash(const Gate *gate, const uint64_t *words, size_t count) {
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)words, count * sizeof *words, gate->key);
    return (uint32_t)hash;
}

uint32_t gate_cookie(const Gate *gate, const UdpPath *from, Microseconds now) {
    uint64_t words[] = {0, 0, from->remote_port, now / COOKIE_PERIOD};
    memcpy(words, from->remote.bytes, sizeof from->remote.bytes);
    return keyed_hash(gate, words, COUNT_OF(words));
}

uint32_t gate_previous_cookie(const Gate *gate, const UdpPath *from, Microseconds now) {
    return gate_cookie(gate, from, now - COOKIE_PERIOD);
}

bool gate_accepts(const Gate *gate, const UdpPath *from, uint32_t cookie, Microseconds now) {
    return cookie == gate_cookie(gate, from, now) ||
           cookie == gate_previous_cookie(gate, from, now);
}

bool gate_allows(Gate *gate, GateRate rate, PeerAddress address, uint32_t limit, Microseconds now) {
    if (gate->second != now / SECONDS(1)) {
        gate->second = now / SECONDS(1);
        memset(gate->counts, 0, sizeof gate->counts);
    }
    /* Addresses that share a bucket in one second are apart in the next. */
    const uint64_t words[] = {peer_address_limit_key(address), gate->second};
    uint32_t bucket = keyed_hash(gate, words, COUNT_OF(words)) % GATE_BUCKETS;
    uint16_t *count = &gate->counts[rate][bucket];
    if (*count >= limit || *count == UINT16_MAX) {
        return false;
    }
    (*count)++;
    return true;
}
