#include "server/host/http/http_door.h"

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

static bool listen_on(HttpDoor *door, PeerAddress address, uint16_t port) {
    SocketAddress local = {.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    memcpy(&local.v6.sin6_addr, address.bytes, sizeof address.bytes);
    if (peer_address_is_ipv4(address)) {
        local.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
        memcpy(&local.v4.sin_addr, address.bytes + PEER_IPV4_OFFSET, sizeof local.v4.sin_addr);
    }
    door->socket = socket(local.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (door->socket < 0) {
        return false;
    }
    set_option(door->socket, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(door->socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    set_option(door->socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES_MAX);
    socklen_t size = sizeof local;
    if (bind(door->socket, &local.any, size) != 0 || listen(door->socket, BACKLOG) != 0 ||
        getsockname(door->socket, &local.any, &size) != 0) {
        int failure = errno;
        close(door->socket);
        errno = failure;
        return false;
    }
    door->port = ntohs(peer_address_is_ipv4(address) ? local.v4.sin_port : local.v6.sin6_port);
    return true;
}

bool http_door_open(HttpDoor *door, PeerAddress address, uint16_t port, uint32_t visits_max) {
    *door = (HttpDoor){.visits_max = visits_max};
    randombytes_buf(&door->group_key, sizeof door->group_key);
    return listen_on(door, address, port) ||
           (errno == EAFNOSUPPORT && peer_address_equal(address, (PeerAddress){0}) &&
            listen_on(door, peer_address_from_ipv4(INADDR_ANY), port));
}

bool http_door_is_free(PeerAddress address, uint16_t port) {
    HttpDoor door;
    return http_door_open(&door, address, port, 0) && close(door.socket) == 0;
}

void http_door_forget(HttpDoor *door, HttpVisit *visit) {
    if (visit->socket < 0) {
        return;
    }
    *(visit->older != NULL ? &visit->older->newer : &door->oldest) = visit->newer;
    *(visit->newer != NULL ? &visit->newer->older : &door->newest) = visit->older;
    door->group_sizes[visit->group]--;
    door->visit_count--;
    visit->socket = -1;
}

static void show_out(HttpDoor *door, HttpVisit *visit) {
    shutdown(visit->socket, SHUT_RDWR);
    http_door_forget(door, visit);
}

static HttpVisit *oldest_of_the_greediest(const HttpDoor *door) {
    HttpVisit *found = door->oldest;
    for (HttpVisit *visit = found; visit != NULL; visit = visit->newer) {
        found = door->group_sizes[visit->group] > door->group_sizes[found->group] ? visit : found;
    }
    return found;
}

void http_door_admit(HttpDoor *door, HttpVisit *visit, int socket, PeerAddress address) {
    uint64_t hash = random_mix(peer_address_limit_key(address) ^ door->group_key);
    *visit =
        (HttpVisit){.older = door->newest, .socket = socket, .group = hash % HTTP_ADDRESS_GROUPS};
    *(door->newest != NULL ? &door->newest->newer : &door->oldest) = visit;
    door->newest = visit;
    door->visit_count++;
    if (++door->group_sizes[visit->group] > door->visits_max / 2 ||
        door->visit_count > door->visits_max) {
        show_out(door, oldest_of_the_greediest(door));
    }
}

void http_door_expire(HttpDoor *door, Microseconds now) {
    for (HttpVisit *visit = door->oldest, *next; visit != NULL; visit = next) {
        next = visit->newer;
        if (now >= visit->deadline) {
            show_out(door, visit);
        }
    }
}
