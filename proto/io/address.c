#include "proto/io/address.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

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
