#include "server/host/web/visitor.h"

#include <string.h>

#include "server/host/web/page.h"

static bool header_has(const HttpRequest *request, const char *name, const char *word) {
    const char *value = http_header(request, name);
    return value != NULL && strcasestr(value, word) != NULL;
}

PeerAddress visitor_address(const HttpRequest *request, const HostConfig *config) {
    AddressRanges proxies = config_trusted_proxies(config);
    return http_true_address(request, &proxies);
}

bool visitor_page_url(const HttpRequest *request, const HostConfig *config, char url[URL_SIZE]) {
    static const char HOST_CHARACTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-:[]";
    const char *asked = request != NULL ? http_header(request, "Host") : NULL;
    snprintf(url, URL_SIZE, "%s", config->public_url);
    if (url[0] == '\0' && asked != NULL && asked[strspn(asked, HOST_CHARACTERS)] == '\0') {
        snprintf(url, URL_SIZE, "%s://%.300s/",
                 header_has(request, "X-Forwarded-Proto", "https") ? "https" : "http", asked);
    }
    return url[0] != '\0';
}

HttpReply visitor_accept_websocket(const HttpRequest *request, char accept[WEBSOCKET_ACCEPT_SIZE]) {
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
    if (key == NULL || !websocket_accept_key(key, accept)) {
        return page_refusal(HTTP_BAD_REQUEST, "The Sec-WebSocket-Key is missing or malformed.");
    }
    return (HttpReply){HTTP_SWITCHING,
                       .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Accept", accept}}};
}
