#include "proto/io/address.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

#include "config/value.h"

static const char SEPARATORS[] = ", \t";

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

const char *endpoint_format(const char *host, uint16_t port, char text[ENDPOINT_TEXT_SIZE]) {
    snprintf(text, ENDPOINT_TEXT_SIZE, strchr(host, ':') != NULL ? "[%s]:%u" : "%s:%u", host, port);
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

PeerAddress peer_address_of_socket(const struct sockaddr *address) {
    struct sockaddr_in6 internet = {0};
    if (address->sa_family == AF_INET) {
        return peer_address_from_ipv4(ip_of(address));
    }
    if (address->sa_family == AF_INET6) {
        memcpy(&internet, address, sizeof internet);
    }
    PeerAddress peer;
    memcpy(peer.bytes, &internet.sin6_addr, sizeof peer.bytes);
    return peer;
}

bool peer_address_parse(const char *text, PeerAddress *address) {
    uint32_t ip;
    if (net_ip_parse(text, &ip)) {
        *address = peer_address_from_ipv4(ip);
        return true;
    }
    return inet_pton(AF_INET6, text, address->bytes) == 1 &&
           !peer_address_equal(*address, (PeerAddress){0});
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

bool address_range_parse(const char *given, AddressRange *range) {
    char text[2 * ADDRESS_TEXT_SIZE];
    if (snprintf(text, sizeof text, "%s", given) >= (int)sizeof text) {
        return false;
    }
    char *slash = strchr(text, '/');
    if (slash != NULL) {
        *slash = '\0';
    }
    uint32_t mapped_bits = strchr(text, ':') == NULL ? 8 * PEER_IPV4_OFFSET : 0;
    uint64_t bits = 128 - mapped_bits;
    Error ignored;
    *range = (AddressRange){0};
    bool valid = (strcmp(text, "::") == 0 || peer_address_parse(text, &range->first)) &&
                 (slash == NULL || value_parse_whole(slash + 1, 0, bits, &bits, &ignored));
    range->bits = mapped_bits + (uint32_t)bits;
    return valid;
}

bool address_ranges_parse(const char *text, AddressRanges *ranges, Error *error) {
    ranges->count = 0;
    while (*(text += strspn(text, SEPARATORS)) != '\0') {
        int length = (int)strcspn(text, SEPARATORS);
        char word[2 * ADDRESS_TEXT_SIZE];
        snprintf(word, sizeof word, "%.*s", length, text);
        if (ranges->count == ADDRESS_RANGES_MAX) {
            return error_set(error, "there may be at most %d addresses or ranges",
                             ADDRESS_RANGES_MAX);
        }
        if (length >= (int)sizeof word ||
            !address_range_parse(word, &ranges->ranges[ranges->count++])) {
            return error_set(error,
                             "expected an address or a range such as 10.0.0.0/8, not \"%.*s\"",
                             length < 60 ? length : 60, text);
        }
        text += length;
    }
    return true;
}

const char *address_range_format(AddressRange range, char text[RANGE_TEXT_SIZE]) {
    for (uint32_t bit = range.bits; bit < ADDRESS_BITS; bit++) {
        range.first.bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    }
    char first[ADDRESS_TEXT_SIZE];
    peer_address_format(range.first, first);
    uint32_t mapped_bits = peer_address_is_ipv4(range.first) ? 8 * PEER_IPV4_OFFSET : 0;
    snprintf(text, RANGE_TEXT_SIZE, range.bits == ADDRESS_BITS ? "%s" : "%s/%u",
             first[0] != '\0' ? first : "::", (range.bits - mapped_bits) % 256);
    return text;
}

bool address_range_holds(AddressRange range, PeerAddress address) {
    uint32_t whole = range.bits / 8;
    uint32_t rest = range.bits % 8;
    return memcmp(range.first.bytes, address.bytes, whole) == 0 &&
           (rest == 0 || (range.first.bytes[whole] ^ address.bytes[whole]) >> (8 - rest) == 0);
}

bool address_ranges_hold(const AddressRanges *ranges, PeerAddress address) {
    for (uint32_t i = 0; i < ranges->count; i++) {
        if (address_range_holds(ranges->ranges[i], address)) {
            return true;
        }
    }
    return false;
}

/* Some proxies add the port, as in 192.0.2.1:5000 and [2001:db8::1]:5000. */
static PeerAddress forwarded_entry(const char *text, int length) {
    char word[2 * ADDRESS_TEXT_SIZE];
    bool bracketed = text[0] == '[';
    snprintf(word, sizeof word, "%.*s", length - bracketed, text + bracketed);
    char *end = strchr(word, bracketed ? ']' : ':');
    if (end != NULL && (bracketed || strchr(end + 1, ':') == NULL)) {
        *end = '\0';
    }
    PeerAddress address;
    return peer_address_parse(word, &address) ? address : (PeerAddress){0};
}

void forwarding_add(Forwarding *trail, const char *list) {
    while (*(list += strspn(list, SEPARATORS)) != '\0') {
        int length = (int)strcspn(list, SEPARATORS);
        PeerAddress entry = forwarded_entry(list, length);
        if (!trail->begun || !address_ranges_hold(trail->proxies, entry)) {
            trail->client = entry;
        }
        trail->begun = true;
        list += length;
    }
}

PeerAddress forwarding_client(const Forwarding *trail, PeerAddress peer) {
    bool known = !peer_address_equal(trail->client, (PeerAddress){0});
    return known && address_ranges_hold(trail->proxies, peer) ? trail->client : peer;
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

/* Linux lists the routes of one destination with the preferred one first. */
static void find_default_interface(char name[IF_NAMESIZE]) {
    FILE *routes = fopen("/proc/self/net/route", "re");
    char line[256];
    char destination[9];
    char mask[9];
    bool found = false;
    while (!found && routes != NULL && fgets(line, sizeof line, routes) != NULL) {
        found = sscanf(line, "%15s %8s %*s %*s %*s %*s %*s %8s", name, destination, mask) == 3 &&
                strcmp(destination, "00000000") == 0 && strcmp(mask, "00000000") == 0;
    }
    name[found ? IF_NAMESIZE - 1 : 0] = '\0';
    if (routes != NULL) {
        fclose(routes);
    }
}

uint32_t net_local_address(void) {
    uint32_t ip = htonl(INADDR_LOOPBACK);
    char preferred[IF_NAMESIZE];
    find_default_interface(preferred);
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0) {
        return ip;
    }
    const struct ifaddrs *best = NULL;
    for (const struct ifaddrs *at = interfaces; at != NULL; at = at->ifa_next) {
        if (is_usable(at) && (best == NULL || (strcmp(at->ifa_name, preferred) == 0 &&
                                               strcmp(best->ifa_name, preferred) != 0))) {
            best = at;
        }
    }
    ip = best != NULL ? ip_of(best->ifa_addr) : ip;
    freeifaddrs(interfaces);
    return ip;
}
