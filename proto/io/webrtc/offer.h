/* What a server tells a client, by some other way, so that it can open a WebRTC connection. */
#pragma once

enum { OFFER_UFRAG_SIZE = 17, OFFER_PASSWORD_SIZE = 33, OFFER_FINGERPRINT_SIZE = 96 };

typedef struct WebrtcOffer {
    char ufrag[OFFER_UFRAG_SIZE];
    char password[OFFER_PASSWORD_SIZE];
    char fingerprint[OFFER_FINGERPRINT_SIZE]; /* SHA-256, in upper-case hex with colons */
} WebrtcOffer;
