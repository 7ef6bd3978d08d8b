#include "tools/swarm/webrtc_visit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/link/fetch.h"
#include "client/link/hub_messages.h"
#include "client/link/webrtc_dial.h"
#include "server/host/http/json.h"

enum { OFFER_WAIT_MS = 4000 };

struct WebrtcVisit {
    uint32_t ip;
    DialHooks hooks;
    Fetch *offer;     /* NULL once it has come */
    WebrtcDial *dial; /* NULL until then */
    bool is_wanted;   /* between the open and the close */
};

static bool copy_text(const cJSON *json, const char *key, char *text, size_t size) {
    const char *value = json_get_text(json, key);
    return value != NULL && value[0] != '\0' && (size_t)snprintf(text, size, "%s", value) < size;
}

/* The offer's addresses are not followed: a swarm sends only to the host of the server's invite. */
static bool read_offer(const char *body, WebrtcOffer *offer, uint16_t *port) {
    cJSON *json = cJSON_Parse(body);
    const cJSON *webrtc = cJSON_GetObjectItemCaseSensitive(json, "webrtc");
    uint32_t number = json_get_count(webrtc, "port");
    bool is_whole = number >= 1 && number <= UINT16_MAX &&
                    copy_text(webrtc, "ufrag", offer->ufrag, sizeof offer->ufrag) &&
                    copy_text(webrtc, "password", offer->password, sizeof offer->password) &&
                    copy_text(webrtc, "fingerprint", offer->fingerprint, sizeof offer->fingerprint);
    *port = (uint16_t)number;
    cJSON_Delete(json);
    return is_whole;
}

WebrtcVisit *webrtc_visit_create(const SwarmTarget *target, DialHooks hooks) {
    char route[2 * INVITE_TEXT_SIZE];
    snprintf(route, sizeof route, "connect%s", target->query);
    WebrtcVisit *visit = memory_new(1, sizeof *visit);
    *visit = (WebrtcVisit){target->address.ip, hooks,
                           .offer = fetch_start(&(FetchDef){target->site, route, NULL,
                                                            OFFER_WAIT_MS, HUB_ANSWER_MAX})};
    return visit;
}

void webrtc_visit_destroy(WebrtcVisit *visit) {
    fetch_release(visit->offer);
    webrtc_dial_destroy(visit->dial);
    free(visit);
}

void webrtc_visit_open(WebrtcVisit *visit) {
    visit->is_wanted = true;
}

void webrtc_visit_send(WebrtcVisit *visit, Channel channel, const uint8_t *packet, size_t size) {
    webrtc_dial_send(visit->dial, channel, packet, size);
}

void webrtc_visit_close(WebrtcVisit *visit) {
    visit->is_wanted = false;
    if (visit->dial != NULL) {
        webrtc_dial_close(visit->dial);
    }
}

static void take_offer(WebrtcVisit *visit, const FetchReply *reply) {
    WebrtcOffer offer = {0};
    uint16_t port;
    Error failure = reply->error;
    if (reply->body != NULL && read_offer(reply->body, &offer, &port)) {
        visit->dial = webrtc_dial_create(peer_address_from_ipv4(visit->ip), port, visit->hooks);
        webrtc_dial_set_offer(visit->dial, &offer);
        webrtc_dial_open(visit->dial);
        return;
    }
    if (reply->body != NULL) {
        error_set(&failure, "There is no WebRTC offer there: /connect answered %u.", reply->status);
    }
    visit->hooks.lost(visit->hooks.context, failure.text);
}

void webrtc_visit_service(WebrtcVisit *visit) {
    const FetchReply *reply =
        visit->is_wanted && visit->offer != NULL ? fetch_poll(visit->offer) : NULL;
    if (reply != NULL) {
        take_offer(visit, reply);
        fetch_release(visit->offer);
        visit->offer = NULL;
    }
    if (visit->dial != NULL) {
        webrtc_dial_service(visit->dial);
    }
}

/* What was sent has already left. */
void webrtc_visit_flush(WebrtcVisit *visit) {
    (void)visit;
}

bool webrtc_visit_is_closed(const WebrtcVisit *visit) {
    return visit->dial == NULL || webrtc_dial_is_closed(visit->dial);
}

DialTraffic webrtc_visit_traffic(const WebrtcVisit *visit) {
    return visit->dial != NULL ? webrtc_dial_traffic(visit->dial) : (DialTraffic){0};
}
