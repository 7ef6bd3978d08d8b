#include "server/host/web/site.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "server/host/http/http_listener.h"

#include "server/host/web/candidates.h"
#include "server/host/web/page.h"
#include "server/host/web/page_files.h"
#include "server/host/web/visitor.h"
#include "server/link/webrtc/webrtc_link.h"
#include "server/link/websocket/websocket_link.h"

/* A browser opens up to six for a moment, so one address's half of these serves a class. */
enum { CONNECTIONS_MAX = 512 };

struct Site {
    Host *host;
    HttpServer *http;
    WebsocketLink *websocket;
    WebrtcLink *webrtc;
    IceCandidates candidates;
    char accept[WEBSOCKET_ACCEPT_SIZE]; /* until the reply that holds it has been copied */
};

static void adopt_socket(void *site, const HttpHandover *handover) {
    websocket_link_adopt(((Site *)site)->websocket, handover->socket, handover->client,
                         handover->bytes, handover->size);
}

static HttpReply open_websocket(Site *site, const HttpRequest *request) {
    HttpReply reply = visitor_accept_websocket(request, site->accept);
    reply.take_over = adopt_socket;
    reply.client = visitor_address(request, site->host->config);
    const char *voucher = http_header(request, VOUCHER_HEADER);
    if (reply.status == HTTP_SWITCHING && voucher != NULL &&
        !voucher_read(host_ticket_key(site->host), voucher, host_seconds(site->host),
                      &reply.client)) {
        return page_refusal(HTTP_FORBIDDEN, "That is not the word of this server's hub.");
    }
    return reply;
}

/* Returns the game's port, as the offer has it. */
static uint16_t add_offer(Site *site, const HttpRequest *request, cJSON *json) {
    WebrtcOffer offer = webrtc_link_offer(site->webrtc, clock_now());
    cJSON *webrtc = cJSON_AddObjectToObject(json, "webrtc");
    candidates_add(&site->candidates, site->host, request, http_server_port(site->http), webrtc);
    json_add_text(webrtc, "ufrag", offer.ufrag);
    json_add_text(webrtc, "password", offer.password);
    json_add_text(webrtc, "fingerprint", offer.fingerprint);
    return (uint16_t)json_get_count(webrtc, "port");
}

static HttpReply describe_server(Site *site, const HttpRequest *request) {
    const Host *host = site->host;
    char fingerprint[FINGERPRINT_TEXT_SIZE];
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", host->config->game.name);
    json_add_text(json, "build", PAGE_BUILD);
    json_add_text(json, "fingerprint",
                  key_fingerprint(&host->data.identity.public_key, fingerprint));
    json_add_number(json, "port", add_offer(site, request, json));
    if (host->public_address[0] != '\0') {
        json_add_text(json, "invite", host->invite);
    }
    HttpReply reply = json_reply(json);
    reply.headers[0] = (HttpHeader){"Cache-Control", "no-store"};
    return reply;
}

/* A public port is a mapping of the game's, and is taken to cover both protocols. */
static uint16_t public_web_port(const Site *site) {
    uint16_t port = http_server_port(site->http);
    return port == udp_port_address(site->host->port).port ? host_invite(site->host).port : port;
}

static void own_url(const Site *site, char url[URL_SIZE]) {
    const HostConfig *config = site->host->config;
    Invite invite = host_invite(site->host);
    bool own_address =
        site->host->public_address[0] == '\0' && strcmp(config->web_bind, config->bind) != 0 &&
        strcmp(config->web_bind, "0.0.0.0") != 0 && strcmp(config->web_bind, "::") != 0;
    const char *name = own_address ? config->web_bind : invite.host;
    char endpoint[ENDPOINT_TEXT_SIZE];
    snprintf(url, URL_SIZE, "http://%s/", endpoint_format(name, public_web_port(site), endpoint));
}

static const char *page_url(const Site *site, const HttpRequest *request, char url[URL_SIZE]) {
    if (!visitor_page_url(request, site->host->config, url)) {
        own_url(site, url);
    }
    return url;
}

static HttpReply route(void *context, const HttpRequest *request) {
    Site *site = context;
    if (!http_has_method(request, "GET")) {
        HttpReply reply = page_refusal(HTTP_WRONG_METHOD, "This port takes only GET.");
        reply.headers[1] = (HttpHeader){"Allow", "GET, HEAD"};
        return reply;
    }
    if (strcmp(request->path, "/ws") == 0) {
        return open_websocket(site, request);
    }

    /* The answer is there by the time that the page has loaded and asks for it. */
    candidates_refresh(&site->candidates, site->host);
    if (strcmp(request->path, "/connect") == 0) {
        return describe_server(site, request);
    }
    char url[URL_SIZE];
    const ServerSettings *game = &site->host->config->game;
    return page_reply(request, (PageWords){game->name, page_url(site, request, url),
                                           .has_password = game->password[0] != '\0'});
}

bool site_link(const Site *site, char url[URL_SIZE]) {
    page_url(site, NULL, url);
    return page_is_built_in();
}

void site_describe(Site *site, Heartbeat *heartbeat, cJSON *json) {
    Host *host = site->host;
    heartbeat->web_port = http_server_port(site->http);
    heartbeat->public_web_port = public_web_port(site);
    peer_address_format(config_web_address(host->config), heartbeat->web_address);
    if (json != NULL) {
        candidates_refresh(&site->candidates, host);
        add_offer(site, NULL, json);
    }
}

bool site_suits_game_port(const HostConfig *config, uint16_t port) {
    return !config->web_enabled || config->web_port_chosen ||
           http_listener_is_free(config_web_address(config), port);
}

static bool open_port(Site *site, Error *error) {
    Host *host = site->host;
    const HostConfig *config = host->config;
    HttpServerDef def = {
        .purpose = "the page",
        .address = config_web_address(config),
        .port = config->web_port_chosen ? (uint16_t)config->web_port
                                        : udp_port_address(host->port).port,
        .connections_max = CONNECTIONS_MAX,
        .handler = route,
        .context = site,
    };
    site->http = service_open_port(&host->loop, def, config->web_port_chosen, error);
    return site->http != NULL;
}

Site *site_create(Host *host, EnetLink *enet, Error *error) {
    Site *site = memory_new(1, sizeof *site);
    site->host = host;
    site->websocket = websocket_link_create(host->peers, error);
    site->webrtc = webrtc_link_create(host->peers, enet, host->port, error);
    if (site->websocket == NULL || site->webrtc == NULL || !open_port(site, error)) {
        free(site);
        return NULL;
    }
    return site;
}

void site_destroy(Site *site) {
    if (site != NULL) {
        http_server_destroy(site->http);
        free(site);
    }
}
