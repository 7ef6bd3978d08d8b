/* The link of browsers: WebRTC data channels, as a guest on the game's UDP port. */
#pragma once

#include "proto/io/webrtc/offer.h"
#include "server/link/enet/enet_link.h"

typedef struct WebrtcLink WebrtcLink;

/* The link joins the table, which owns it. The ENet link reads the port for it. */
WebrtcLink *webrtc_link_create(PeerTable *table, EnetLink *enet, UdpPort *port, Error *error);

/* What a client needs to connect within the next minute. Nothing is stored for it. If OpenSSL
   could make no certificate, the strings are empty, and clients refuse them. */
WebrtcOffer webrtc_link_offer(WebrtcLink *link, Microseconds now);
