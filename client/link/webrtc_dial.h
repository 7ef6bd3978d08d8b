/* A WebRTC connection to one server, made as a browser makes it, for tests and benchmarks. It works
   like a Dial. All of a process's WebRTC connections, a server's too, belong to one thread. */
#pragma once

#include "client/link/dial.h"
#include "proto/io/webrtc/offer.h"

typedef struct WebrtcDial WebrtcDial;

WebrtcDial *webrtc_dial_create(PeerAddress server, uint16_t port, DialHooks hooks);
void webrtc_dial_destroy(WebrtcDial *dial); /* takes NULL */

/* Call before an open. A server honours an offer for a minute. */
void webrtc_dial_set_offer(WebrtcDial *dial, const WebrtcOffer *offer);

/* These three fit ClientLink, and may be called from inside a hook. What is sent leaves at once. */
void webrtc_dial_open(WebrtcDial *dial);
void webrtc_dial_send(WebrtcDial *dial, Channel channel, const uint8_t *packet, size_t size);
void webrtc_dial_close(WebrtcDial *dial);

/* Reads what has arrived, and resends what is due. */
void webrtc_dial_service(WebrtcDial *dial);

/* True once the server has taken what was sent before a close, or has had a second to. */
bool webrtc_dial_is_closed(const WebrtcDial *dial);

DialTraffic webrtc_dial_traffic(const WebrtcDial *dial);
