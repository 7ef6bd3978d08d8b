#include "server/host/web/site.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "server/host/http/http_door.h"
#include "server/host/log.h"
#include "server/host/web/directions.h"
#include "server/host/web/page.h"
#include "server/host/web/page_files.h"
#include "server/link/webrtc/webrtc_link.h"
#include "server/link/websocket/websocket_link.h"

/* A browser opens up to six for a moment, so one address's half of these serves a class. */
enum { CONNECTIONS_MAX = 512 };

struct Site {
    Host *host;
    HttpServer *http;
    WebsocketLink *websocket;
    WebrtcLink *webrtc;
    Directions directions;
    char accept[WEBSOCKET_ACCEPT_SIZE]; /* until the reply that holds it has been copied */
};

static bool header_has(const HttpRequest *request, const char *name, const char *word) {
    const char *value = http_header(request, name);
    return value != NULL && strcasestr(value, word) != NULL;
}

static AddressRanges trusted_proxies(const Site *site) {
    AddressRanges proxies;
    Error error;
    CHECK(address_ranges_parse(site->host->config->trusted_proxies, &proxies, &error));
    return proxies;
}

static void adopt_socket(void *context, int socket, PeerAddress client, const uint8_t *bytes,
                         size_t size) {
    websocket_link_adopt(((Site *)context)->websocket, socket, client, bytes, size);
}

static HttpReply open_websocket(Site *site, const HttpRequest *request) {
    const char *key = http_header(request, "Sec-WebSocket-Key");
    const char *version = http_header(request, "Sec-WebSocket-Version");
    if (strcmp(request->method, "GET") != 0 || !header_has(request, "Upgrade", "websocket") ||
        version == NULL || strcmp(version, "13") != 0) {
        HttpReply reply = page_refusal(
            HTTP_UPGRADE_REQUIRED,
            "This is a WebSocket. A proxy has to pass on the Upgrade and Connection headers.");
        reply.headers[1] = (HttpHeader){"Sec-WebSocket-Version", "13"};
        return reply;
    }
    if (key == NULL || !websocket_accept_key(key, site->accept)) {
        return page_refusal(HTTP_BAD_REQUEST, "The Sec-WebSocket-Key is missing or malformed.");
    }
    AddressRanges proxies = trusted_proxies(site);
    return (HttpReply){
        HTTP_SWITCHING,
        .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Accept", site->accept}},
        .take_over = adopt_socket, .client = http_true_address(request, &proxies)};
}

static HttpReply describe_server(Site *site, const HttpRequest *request) {
    const Host *host = site->host;
    char fingerprint[FINGERPRINT_TEXT_SIZE];
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", host->config->game.name);
    json_add_text(json, "build", PAGE_BUILD);
    json_add_text(json, "fingerprint",
                  key_fingerprint(&host->data.identity.public_key, fingerprint));
    WebrtcOffer offer = webrtc_link_offer(site->webrtc, clock_now());
    cJSON *webrtc = cJSON_AddObjectToObject(json, "webrtc");
    directions_add(&site->directions, host, request, http_server_port(site->http), webrtc);
    json_add_text(webrtc, "ufrag", offer.ufrag);
    json_add_text(webrtc, "password", offer.password);
    json_add_text(webrtc, "fingerprint", offer.fingerprint);
    HttpReply reply = json_reply(json);
    reply.headers[0] = (HttpHeader){"Cache-Control", "no-store"};
    return reply;
}

static void own_url(const Site *site, char url[URL_SIZE]) {
    const HostConfig *config = site->host->config;
    Invite invite;
    Error error;
    CHECK(invite_parse(site->host->invite, &invite, &error));

    /* A public port is a mapping of the game's, and is taken to cover both protocols. */
    bool shares_port = http_server_port(site->http) == udp_port_address(site->host->port).port;
    bool own_address =
        config->public_address[0] == '\0' && strcmp(config->web_bind, config->bind) != 0 &&
        strcmp(config->web_bind, "0.0.0.0") != 0 && strcmp(config->web_bind, "::") != 0;
    const char *name = own_address ? config->web_bind : invite.host;
    snprintf(url, URL_SIZE, strchr(name, ':') != NULL ? "http://[%s]:%u/" : "http://%s:%u/", name,
             shares_port ? invite.port : http_server_port(site->http));
}

/* Link previews need a whole address. Without a setting, it is the one that the visitor used. */
static const char *page_url(const Site *site, const HttpRequest *request, char url[URL_SIZE]) {
    static const char HOST_CHARACTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-:[]";
    const char *asked = request != NULL ? http_header(request, "Host") : NULL;
    if (site->host->config->public_url[0] != '\0') {
        snprintf(url, URL_SIZE, "%s", site->host->config->public_url);
    } else if (asked != NULL && asked[strspn(asked, HOST_CHARACTERS)] == '\0') {
        snprintf(url, URL_SIZE, "%s://%.300s/",
                 header_has(request, "X-Forwarded-Proto", "https") ? "https" : "http", asked);
    } else {
        own_url(site, url);
    }
    return url;
}

static HttpReply route(void *context, const HttpRequest *request) {
    Site *site = context;
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
        HttpReply reply = page_refusal(HTTP_WRONG_METHOD, "This port takes only GET.");
        reply.headers[1] = (HttpHeader){"Allow", "GET, HEAD"};
        return reply;
    }
    if (strcmp(request->path, "/ws") == 0) {
        return open_websocket(site, request);
    }

    /* The answer is there by the time that the page has loaded and asks for it. */
    directions_refresh(&site->directions, site->host);
    if (strcmp(request->path, "/connect") == 0) {
        return describe_server(site, request);
    }
    char url[URL_SIZE];
    const ServerSettings *game = &site->host->config->game;
    return page_reply(
        request, (PageWords){game->name, page_url(site, request, url), game->password[0] != '\0'});
}

bool site_link(const Site *site, char url[URL_SIZE]) {
    page_url(site, NULL, url);
    return page_is_built_in();
}

static PeerAddress bound_address(const HostConfig *config) {
    PeerAddress address = {0};
    if (strcmp(config->web_bind, "0.0.0.0") != 0) {
        peer_address_parse(config->web_bind, &address);
    }
    return address;
}

bool site_suits_game_port(const HostConfig *config, uint16_t port) {
    return !config->web_enabled || config->web_port_chosen ||
           http_door_is_free(bound_address(config), port);
}

/* What the operator chose has to work. The default port may be another program's, as it could be
   before the server had a page. */
static bool open_port(Site *site, Error *error) {
    Host *host = site->host;
    const HostConfig *config = host->config;
    HttpServerDef def = {
        .purpose = "the page",
        .address = bound_address(config),
        .port = config->web_port_chosen ? (uint16_t)config->web_port
                                        : udp_port_address(host->port).port,
        .connections_max = CONNECTIONS_MAX,
        .handler = route,
        .context = site,
    };
    site->http = http_server_create(&host->loop, &def, error);
    if (site->http == NULL && !config->web_port_chosen) {
        LOG(LOG_WARNING, "taking a free port for the page instead", {"error", .text = error->text});
        def.port = 0;
        site->http = http_server_create(&host->loop, &def, error);
    }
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
