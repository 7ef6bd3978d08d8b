/* ICE-lite with no memory: a ufrag holds the time of its offer, and the password is a keyed hash of
   the ufrag. Anybody can get an offer, so a check proves nothing about its source address. */
#pragma once

#include "proto/io/webrtc/offer.h"
#include "proto/io/webrtc/stun.h"
#include "server/link/udp_port.h"

enum { ICE_KEY_SIZE = 32 };

typedef struct Ice {
    uint8_t key[ICE_KEY_SIZE];
    Microseconds began_at; /* so that a ufrag does not tell how long the machine has been up */
} Ice;

void ice_init(Ice *ice, Microseconds now);

/* Fills in the ufrag and the password. */
void ice_offer(const Ice *ice, Microseconds now, WebrtcOffer *offer);

/* False if the check deserves no answer, or is smaller than its answer. An offer is good for a
   minute, and after that only from a source that is `connected`, which keeps checking. */
bool ice_answer(const Ice *ice, const StunMessage *check, const UdpDatagram *datagram,
                bool connected, Microseconds now, StunPacket *answer);
