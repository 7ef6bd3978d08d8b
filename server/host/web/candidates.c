#include "server/host/web/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "server/host/log.h"

/* A home's address changes from time to time. */
#define FRESH_FOR SECONDS(60)

/* Splits HOST, HOST:PORT or [IPV6]:PORT, with anything after a slash left out. 0 for no port. */
static uint16_t split_authority(const char *text, char name[HOST_NAME_SIZE]) {
    bool bracketed = text[0] == '[';
    const char *start = text + bracketed;
    size_t length = strcspn(start, bracketed ? "]" : ":/");
    snprintf(name, HOST_NAME_SIZE, "%.*s", (int)length, start);
    const char *rest = start + length + (start[length] == ']');
    unsigned long port = *rest == ':' ? strtoul(rest + 1, NULL, 10) : 0;
    return port <= UINT16_MAX ? (uint16_t)port : 0;
}

/* Empty if neither the operator nor a fleet has given one. */
static void public_name(const Host *host, char name[HOST_NAME_SIZE]) {
    const char *given = host->node_ip[0] != '\0' ? host->node_ip : host->public_address;
    const char *in_url = strstr(host->config->public_url, "//");
    split_authority(given[0] == '\0' && in_url != NULL ? in_url + 2 : given, name);
}

static void take_answer(uv_getaddrinfo_t *lookup, int status, struct addrinfo *answers) {
    IceCandidates *candidates = lookup->data;
    candidates->looking = false;
    if (status != 0) {
        LOG(LOG_WARNING, "cannot look the server's public name up, which WebRTC needs",
            {"error", .text = uv_strerror(status)});
        return;
    }
    candidates->found_count = 0;
    for (const struct addrinfo *at = answers;
         at != NULL && candidates->found_count < PUBLIC_ADDRESSES_MAX; at = at->ai_next) {
        candidates->found[candidates->found_count++] = peer_address_of_socket(at->ai_addr);
    }
    uv_freeaddrinfo(answers);
}

void candidates_refresh(IceCandidates *candidates, Host *host) {
    char name[HOST_NAME_SIZE];
    public_name(host, name);
    if (name[0] == '\0' || peer_address_parse(name, &candidates->found[0])) {
        candidates->found_count = name[0] != '\0';
    } else if (!candidates->looking && clock_now() >= candidates->fresh_until) {
        candidates->fresh_until = clock_now() + FRESH_FOR;
        candidates->lookup.data = candidates;
        candidates->looking =
            uv_getaddrinfo(&host->loop, &candidates->lookup, take_answer, name, NULL,
                           &(struct addrinfo){.ai_socktype = SOCK_DGRAM}) == 0;
    }
}

/* Not every browser sends WebRTC to loopback, so that is left for when there is nothing else. */
static void add_address(cJSON *list, PeerAddress address) {
    char text[ADDRESS_TEXT_SIZE];
    peer_address_format(address, text);
    bool useful = text[0] != '\0' && strncmp(text, "127.", 4) != 0 && strcmp(text, "::1") != 0;
    for (const cJSON *item = list->child; item != NULL; item = item->next) {
        useful = useful && strcmp(item->valuestring, text) != 0;
    }
    if (useful) {
        cJSON_AddItemToArray(list, json_text(text));
    }
}

void candidates_add(const IceCandidates *candidates, const Host *host, const HttpRequest *request,
                    uint16_t web_port, cJSON *offer) {
    cJSON *list = cJSON_AddArrayToObject(offer, "addresses");
    for (uint32_t i = 0; i < candidates->found_count; i++) {
        add_address(list, candidates->found[i]);
    }

    /* What led the visitor to the page is likely to lead to the game, also through a mapped port.
     */
    const char *asked = request != NULL ? http_header(request, "Host") : NULL;
    char name[HOST_NAME_SIZE];
    uint16_t asked_port = split_authority(asked != NULL ? asked : "", name);
    PeerAddress address;
    if (peer_address_parse(name, &address)) {
        add_address(list, address);
    }
    bool direct = request != NULL && http_header(request, "X-Forwarded-For") == NULL;
    if (direct) {
        add_address(list, http_local_address(request));
    }

    Invite invite = host_invite(host);
    if (list->child == NULL && peer_address_parse(invite.host, &address)) {
        cJSON_AddItemToArray(list, json_text(invite.host));
    }
    bool is_mapped =
        direct && asked_port != 0 && host->public_address[0] == '\0' && web_port == invite.port;
    json_add_number(offer, "port", is_mapped ? asked_port : invite.port);
}
