#include "server/link/webrtc/ice.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"

enum { OFFER_SECONDS = 60, UFRAG_LENGTH = OFFER_UFRAG_SIZE - 1, HEX = 16 };

void ice_init(Ice *ice, Microseconds now) {
    CHECK(sodium_init() >= 0);
    randombytes_buf(ice->key, sizeof ice->key);
    ice->began_at = now;
}

static uint32_t seconds_at(const Ice *ice, Microseconds now) {
    return (uint32_t)(time_since(now, ice->began_at) / SECONDS(1));
}

static void derive_password(const Ice *ice, WebrtcOffer *offer) {
    uint8_t hash[OFFER_PASSWORD_SIZE / 2];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)offer->ufrag, UFRAG_LENGTH, ice->key,
                       sizeof ice->key);
    sodium_bin2hex(offer->password, sizeof offer->password, hash, sizeof hash);
}

void ice_offer(const Ice *ice, Microseconds now, WebrtcOffer *offer) {
    snprintf(offer->ufrag, sizeof offer->ufrag, "%08x%08x", seconds_at(ice, now),
             randombytes_random());
    derive_password(ice, offer);
}

bool ice_answer(const Ice *ice, const StunMessage *check, const UdpDatagram *datagram,
                bool connected, Microseconds now, StunPacket *answer) {
    if (check->kind != STUN_REQUEST || check->username_size <= UFRAG_LENGTH ||
        check->username[UFRAG_LENGTH] != ':') {
        return false;
    }
    WebrtcOffer offer = {0};
    memcpy(offer.ufrag, check->username, UFRAG_LENGTH);
    uint64_t offered_at = strtoull(offer.ufrag, NULL, HEX) >> 32;
    if (!connected && seconds_at(ice, now) > offered_at + OFFER_SECONDS) {
        return false;
    }
    derive_password(ice, &offer);
    if (!stun_is_signed_with(check, offer.password)) {
        return false;
    }
    stun_write_success(answer, check->id, datagram->path.remote, datagram->path.remote_port,
                       offer.password);
    return answer->size <= datagram->size;
}
