#include "tools/swarm/webrtc_visit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/link/webrtc_dial.h"
#include "os/clock.h"
#include "proto/io/http/http_client.h"
#include "server/host/http/json.h"

/* A server honours an offer for a minute, and from any number of clients. */
#define OFFER_USED_FOR SECONDS(30)

enum { OFFER_WAIT_MS = 2000 };

typedef struct FetchedOffer {
    WebrtcOffer offer;
    uint16_t port;
    Error failure; /* empty if there is an offer */
    Microseconds stale_at;
} FetchedOffer;

struct WebrtcVisit {
    WebrtcDial *dial;
    DialHooks hooks;
    Error failure;   /* why there is no offer, or empty */
    bool has_failed; /* to open, which only the service may report */
};

static bool copy_text(const cJSON *json, const char *key, char *text, size_t size) {
    const char *value = json_get_text(json, key);
    return value != NULL && value[0] != '\0' && (size_t)snprintf(text, size, "%s", value) < size;
}

/* The offer's addresses are not followed: a swarm sends only to the host that it was given. */
static bool read_offer(const char *body, FetchedOffer *fetched) {
    cJSON *json = cJSON_Parse(body);
    const cJSON *webrtc = cJSON_GetObjectItemCaseSensitive(json, "webrtc");
    double port = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(webrtc, "port"));
    WebrtcOffer *offer = &fetched->offer;
    bool is_whole = port >= 1 && port <= UINT16_MAX &&
                    copy_text(webrtc, "ufrag", offer->ufrag, sizeof offer->ufrag) &&
                    copy_text(webrtc, "password", offer->password, sizeof offer->password) &&
                    copy_text(webrtc, "fingerprint", offer->fingerprint, sizeof offer->fingerprint);
    fetched->port = is_whole ? (uint16_t)port : 0;
    cJSON_Delete(json);
    return is_whole;
}

static FetchedOffer fetch_offer(NetAddress page) {
    FetchedOffer fetched = {0};
    const HttpCall call = {page, "GET", "/connect", .timeout_ms = OFFER_WAIT_MS};
    unsigned status;
    char *body = http_call(&call, &status, &fetched.failure);
    if (body != NULL && !read_offer(body, &fetched)) {
        error_set(&fetched.failure, "There is no WebRTC offer there: /connect answered %u.",
                  status);
    }
    free(body);
    fetched.stale_at = clock_now() + OFFER_USED_FOR;
    return fetched;
}

WebrtcVisit *webrtc_visit_create(NetAddress page, DialHooks hooks) {
    /* One is shared, since each fetch holds up the whole swarm. */
    static FetchedOffer shared;
    if (clock_now() >= shared.stale_at) {
        shared = fetch_offer(page);
    }
    WebrtcVisit *visit = memory_new(1, sizeof *visit);
    *visit = (WebrtcVisit){webrtc_dial_create(peer_address_from_ipv4(page.ip), shared.port, hooks),
                           hooks, .failure = shared.failure};
    webrtc_dial_set_offer(visit->dial, &shared.offer);
    return visit;
}

void webrtc_visit_destroy(WebrtcVisit *visit) {
    webrtc_dial_destroy(visit->dial);
    free(visit);
}

void webrtc_visit_open(WebrtcVisit *visit) {
    visit->has_failed = visit->failure.text[0] != '\0';
    if (!visit->has_failed) {
        webrtc_dial_open(visit->dial);
    }
}

void webrtc_visit_send(WebrtcVisit *visit, Channel channel, const uint8_t *packet, size_t size) {
    webrtc_dial_send(visit->dial, channel, packet, size);
}

void webrtc_visit_close(WebrtcVisit *visit) {
    webrtc_dial_close(visit->dial);
}

void webrtc_visit_service(WebrtcVisit *visit) {
    if (visit->has_failed) {
        visit->has_failed = false;
        visit->hooks.lost(visit->hooks.context, visit->failure.text);
    }
    webrtc_dial_service(visit->dial);
}

/* What was sent has already left. */
void webrtc_visit_flush(WebrtcVisit *visit) {
    (void)visit;
}

bool webrtc_visit_is_closed(const WebrtcVisit *visit) {
    return webrtc_dial_is_closed(visit->dial);
}

DialTraffic webrtc_visit_traffic(const WebrtcVisit *visit) {
    return webrtc_dial_traffic(visit->dial);
}
