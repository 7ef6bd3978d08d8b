#include "server/host/http/http_listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sodium.h>
#include <unistd.h>

#include "base/random.h"
#include "proto/io/socket_address.h"

enum {
    BACKLOG = 512,

    /* What the system holds for a client that does not read. Accepted sockets inherit it. */
    UNSENT_BYTES_MAX = 32768,
};

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

static bool listen_on(HttpListener *listener, PeerAddress address, uint16_t port) {
    SocketAddress local = socket_address_of(address, port);
    listener->socket = socket(local.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener->socket < 0) {
        return false;
    }
    set_option(listener->socket, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(listener->socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    set_option(listener->socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES_MAX);
    socklen_t size = sizeof local;
    if (bind(listener->socket, &local.any, size) != 0 || listen(listener->socket, BACKLOG) != 0 ||
        getsockname(listener->socket, &local.any, &size) != 0) {
        int failure = errno;
        close(listener->socket);
        errno = failure;
        return false;
    }
    listener->port = ntohs(peer_address_is_ipv4(address) ? local.v4.sin_port : local.v6.sin6_port);
    return true;
}

bool http_listener_open(HttpListener *listener, PeerAddress address, uint16_t port,
                        uint32_t slots_max) {
    *listener = (HttpListener){.slots_max = slots_max};
    randombytes_buf(&listener->group_key, sizeof listener->group_key);
    return listen_on(listener, address, port) ||
           (errno == EAFNOSUPPORT && peer_address_equal(address, (PeerAddress){0}) &&
            listen_on(listener, peer_address_from_ipv4(INADDR_ANY), port));
}

bool http_listener_is_free(PeerAddress address, uint16_t port) {
    HttpListener listener;
    return http_listener_open(&listener, address, port, 0) && close(listener.socket) == 0;
}

void http_listener_forget(HttpListener *listener, HttpSlot *slot) {
    if (slot->socket < 0) {
        return;
    }
    *(slot->older != NULL ? &slot->older->newer : &listener->oldest) = slot->newer;
    *(slot->newer != NULL ? &slot->newer->older : &listener->newest) = slot->older;
    listener->group_sizes[slot->group]--;
    listener->slot_count--;
    slot->socket = -1;
}

static void evict(HttpListener *listener, HttpSlot *slot) {
    shutdown(slot->socket, SHUT_RDWR);
    http_listener_forget(listener, slot);
}

static HttpSlot *oldest_of_largest_group(const HttpListener *listener) {
    HttpSlot *found = listener->oldest;
    for (HttpSlot *slot = found; slot != NULL; slot = slot->newer) {
        found =
            listener->group_sizes[slot->group] > listener->group_sizes[found->group] ? slot : found;
    }
    return found;
}

void http_listener_admit(HttpListener *listener, HttpSlot *slot, int socket, PeerAddress address) {
    uint64_t hash = random_mix(peer_address_limit_key(address) ^ listener->group_key);
    *slot = (HttpSlot){
        .older = listener->newest, .socket = socket, .group = hash % HTTP_ADDRESS_GROUPS};
    *(listener->newest != NULL ? &listener->newest->newer : &listener->oldest) = slot;
    listener->newest = slot;
    listener->slot_count++;
    if (++listener->group_sizes[slot->group] > listener->slots_max / 2 ||
        listener->slot_count > listener->slots_max) {
        evict(listener, oldest_of_largest_group(listener));
    }
}

void http_listener_expire(HttpListener *listener, Microseconds now) {
    for (HttpSlot *slot = listener->oldest, *next; slot != NULL; slot = next) {
        next = slot->newer;
        if (now >= slot->deadline) {
            evict(listener, slot);
        }
    }
}
