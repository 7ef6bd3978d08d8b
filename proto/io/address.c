#include "proto/io/address.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "config/value.h"

bool fingerprint_parse(const char *text, char fingerprint[FINGERPRINT_TEXT_SIZE]) {
    size_t digits = FINGERPRINT_TEXT_SIZE - 1;
    if (strlen(text) != digits || strspn(text, "0123456789abcdefABCDEF") != digits) {
        return false;
    }
    for (size_t i = 0; i <= digits; i++) {
        fingerprint[i] = (char)tolower((unsigned char)text[i]);
    }
    return true;
}

static bool parse_fingerprint(const char *text, Invite *invite, Error *error) {
    return fingerprint_parse(text, invite->fingerprint) ||
           error_set(error, "the key after the / should be %d hex digits",
                     FINGERPRINT_TEXT_SIZE - 1);
}

static bool parse_port(const char *text, Invite *invite, Error *error) {
    uint64_t port;
    if (!value_parse_whole(text, 1, UINT16_MAX, &port, error)) {
        return error_prefix(error, "as the port, ");
    }
    invite->port = (uint16_t)port;
    return true;
}

static bool parse_host(const char *text, Invite *invite, Error *error) {
    bool valid = text[0] != '\0';
    for (const char *at = text; *at != '\0'; at++) {
        valid = valid && (isalnum((unsigned char)*at) || strchr(".-_", *at) != NULL);
    }
    return (valid && text_copy(invite->host, sizeof invite->host, text)) ||
           error_set(error, "expected HOST, HOST:PORT or an invite");
}

/* Ends the text at the mark and returns what followed, or NULL if there is no mark. */
static char *cut_at(char *text, char mark) {
    char *found = strchr(text, mark);
    if (found == NULL) {
        return NULL;
    }
    *found = '\0';
    return found + 1;
}

static bool parse_parts(char *word, Invite *invite, Error *error) {
    if (strstr(word, "://") != NULL) {
        return error_set(error, "expected HOST, HOST:PORT or an invite, without a scheme");
    }
    const char *fingerprint = cut_at(word, '/');
    const char *port = cut_at(word, ':');
    if (port != NULL && strchr(port, ':') != NULL) {
        return error_set(error, "only IPv4 is supported");
    }
    return parse_host(word, invite, error) && (port == NULL || parse_port(port, invite, error)) &&
           (fingerprint == NULL || parse_fingerprint(fingerprint, invite, error));
}

bool invite_parse(const char *text, Invite *invite, Error *error) {
    *invite = (Invite){.port = DEFAULT_PORT};
    char word[INVITE_TEXT_SIZE];
    bool whole = text_copy(word, sizeof word, text + strspn(text, " \t\r\n"));
    for (size_t end = strlen(word); end > 0 && isspace((unsigned char)word[end - 1]); end--) {
        word[end - 1] = '\0';
    }
    bool ok = whole ? parse_parts(word, invite, error) : error_set(error, "it is too long");
    return ok || error_prefix(error, "\"%.80s\" is not an address: ", text);
}

const char *invite_format(const Invite *invite, char text[INVITE_TEXT_SIZE]) {
    snprintf(text, INVITE_TEXT_SIZE, "%s:%u%s%s", invite->host, invite->port,
             invite->fingerprint[0] != '\0' ? "/" : "", invite->fingerprint);
    return text;
}

static uint32_t ip_of(const struct sockaddr *address) {
    struct sockaddr_in internet;
    memcpy(&internet, address, sizeof internet);
    return internet.sin_addr.s_addr;
}

bool invite_resolve(const Invite *invite, NetAddress *address, Error *error) {
    const struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *found;
    int failure = getaddrinfo(invite->host, NULL, &wanted, &found);
    if (failure != 0) {
        return error_set(error, "cannot find %s: %s", invite->host, gai_strerror(failure));
    }
    *address = (NetAddress){ip_of(found->ai_addr), invite->port};
    freeaddrinfo(found);

    /* People copy 0.0.0.0 from a server's `listening on` line, and mean this machine. */
    if (address->ip == htonl(INADDR_ANY)) {
        address->ip = htonl(INADDR_LOOPBACK);
    }
    return true;
}

const char *net_address_format(NetAddress address, char text[ADDRESS_TEXT_SIZE]) {
    size_t length = strlen(net_ip_format(address.ip, text));
    snprintf(text + length, ADDRESS_TEXT_SIZE - length, ":%u", address.port);
    return text;
}

bool net_ip_parse(const char *text, uint32_t *ip) {
    return inet_pton(AF_INET, text, ip) == 1;
}

const char *net_ip_format(uint32_t ip, char text[ADDRESS_TEXT_SIZE]) {
    return inet_ntop(AF_INET, &ip, text, ADDRESS_TEXT_SIZE);
}

static bool is_usable(const struct ifaddrs *interface) {
    return interface->ifa_addr != NULL && interface->ifa_addr->sa_family == AF_INET &&
           (interface->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
}

const char *peer_address_format(PeerAddress address, char text[ADDRESS_TEXT_SIZE]) {
    text[0] = '\0';
    if (peer_address_is_ipv4(address)) {
        inet_ntop(AF_INET, address.bytes + PEER_IPV4_OFFSET, text, ADDRESS_TEXT_SIZE);
    } else if (!peer_address_equal(address, (PeerAddress){0})) {
        inet_ntop(AF_INET6, address.bytes, text, ADDRESS_TEXT_SIZE);
    }
    return text;
}

uint32_t net_local_networks(LocalNetwork *networks, uint32_t capacity) {
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0) {
        return 0;
    }
    uint32_t count = 0;
    for (struct ifaddrs *at = interfaces; at != NULL && count < capacity; at = at->ifa_next) {
        if (is_usable(at)) {
            uint32_t ip = ip_of(at->ifa_addr);
            bool broadcasts = (at->ifa_flags & IFF_BROADCAST) != 0 && at->ifa_netmask != NULL;
            networks[count++] = (LocalNetwork){ip, broadcasts ? ip | ~ip_of(at->ifa_netmask) : 0};
        }
    }
    freeifaddrs(interfaces);
    return count;
}

uint32_t net_local_address(void) {
    LocalNetwork first;
    return net_local_networks(&first, 1) == 1 ? first.ip : htonl(INADDR_LOOPBACK);
}
