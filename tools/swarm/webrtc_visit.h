/* A WebRTC connection as the page makes it: an offer from the site, and then a WebrtcDial. It
   is used as a Dial is, but is opened only once. */
#pragma once

#include "client/link/dial.h"
#include "tools/swarm/target.h"

typedef struct WebrtcVisit WebrtcVisit;

WebrtcVisit *webrtc_visit_create(const SwarmTarget *target, DialHooks hooks);
void webrtc_visit_destroy(WebrtcVisit *visit);

void webrtc_visit_open(WebrtcVisit *visit);
void webrtc_visit_send(WebrtcVisit *visit, Channel channel, const uint8_t *packet, size_t size);
void webrtc_visit_close(WebrtcVisit *visit);

void webrtc_visit_service(WebrtcVisit *visit);
void webrtc_visit_flush(WebrtcVisit *visit);

bool webrtc_visit_is_closed(const WebrtcVisit *visit);
DialTraffic webrtc_visit_traffic(const WebrtcVisit *visit);
