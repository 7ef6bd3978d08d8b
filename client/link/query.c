#include "client/link/query.h"

#include <stdlib.h>

#include "base/memory.h"
#include "os/clock.h"
#include "proto/io/enet_host.h"

#define SEARCH_SPAN SECONDS(3)

enum { PENDING_MAX = 128, NETWORKS_MAX = 16, READS_PER_CALL_MAX = 256 };

/* A server that has been asked. Its port is 0 once it has answered. */
typedef struct Pending {
    NetAddress address;
    Microseconds asked_at;
    bool challenged;
} Pending;

struct Query {
    ENetSocket socket;
    Pending pending[PENDING_MAX]; /* the oldest gives way */
    uint32_t next_pending;
    Microseconds search_ends_at;
};

Query *query_create(void) {
    Query *query = memory_new(1, sizeof *query);
    query->socket = ENET_SOCKET_NULL;
    return query;
}

void query_destroy(Query *query) {
    if (query != NULL) {
        enet_socket_destroy(query->socket);
        free(query);
    }
}

static void send_question(Query *query, NetAddress to, uint32_t challenge) {
    if (query->socket == ENET_SOCKET_NULL) {
        query->socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
        enet_socket_set_option(query->socket, ENET_SOCKOPT_NONBLOCK, 1);
        enet_socket_set_option(query->socket, ENET_SOCKOPT_BROADCAST, 1);
        net_filter_datagrams(query->socket);
    }
    A2sPacket packet;
    a2s_write_request(&packet, (A2sRequest){A2S_ASK_INFO, challenge});
    net_send_datagram(query->socket, to, packet.bytes, packet.size);
}

static Pending *find_pending(Query *query, NetAddress address) {
    for (size_t i = 0; i < PENDING_MAX && address.port != 0; i++) {
        if (net_address_equal(query->pending[i].address, address)) {
            return &query->pending[i];
        }
    }
    return NULL;
}

static Pending *start_pending(Query *query, NetAddress address) {
    Pending *pending = find_pending(query, address);
    if (pending == NULL) {
        pending = &query->pending[query->next_pending++ % PENDING_MAX];
    }
    *pending = (Pending){.address = address, .asked_at = clock_now()};
    return pending;
}

void query_ask(Query *query, NetAddress server) {
    start_pending(query, server);
    send_question(query, server, A2S_NO_CHALLENGE);
}

void query_search_lan(Query *query, uint16_t port) {
    LocalNetwork networks[NETWORKS_MAX];
    uint32_t count = net_local_networks(networks, NETWORKS_MAX);
    for (uint32_t i = 0; i < count; i++) {
        if (networks[i].broadcast != 0) {
            send_question(query, (NetAddress){networks[i].broadcast, port}, A2S_NO_CHALLENGE);
        }
    }
    query->search_ends_at = clock_now() + SEARCH_SPAN;
}

/* Outside a search, only a server that was asked gets an answer to its challenge, and only one. */
static void take_challenge(Query *query, NetAddress from, uint32_t challenge) {
    const Pending *pending = find_pending(query, from);
    bool searching = clock_now() < query->search_ends_at;
    if (searching || (pending != NULL && !pending->challenged)) {
        start_pending(query, from)->challenged = true;
        send_question(query, from, challenge);
    }
}

static bool take_datagram(Query *query, NetAddress from, const uint8_t *bytes, size_t size,
                          QueryAnswer *answer) {
    uint32_t challenge;
    if (a2s_read_challenge(bytes, size, &challenge)) {
        take_challenge(query, from, challenge);
        return false;
    }
    Pending *pending = find_pending(query, from);
    if (pending == NULL || !a2s_read_info(bytes, size, &answer->info)) {
        return false;
    }
    answer->address = from;
    answer->ping_ms = (uint32_t)((clock_now() - pending->asked_at) / MILLISECONDS(1));
    *pending = (Pending){0};
    return true;
}

bool query_next(Query *query, QueryAnswer *answer) {
    for (int i = 0; i < READS_PER_CALL_MAX && query->socket != ENET_SOCKET_NULL; i++) {
        uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
        ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
        ENetAddress from;
        int size = enet_socket_receive(query->socket, &from, &buffer, 1);
        if (size <= 0) {
            return false;
        }
        if (take_datagram(query, (NetAddress){from.host, from.port}, bytes, (size_t)size, answer)) {
            return true;
        }
    }
    return false;
}
