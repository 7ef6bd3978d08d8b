/* Every datagram passes here before ENet sees it. An address that has not shown its cookie takes
   no memory, and never gets a reply longer than what it sent. */
#include "server/link/listener_state.h"

enum { QUERIES_PER_SECOND_MAX = 30 };

static bool within_rate(Listener *listener, GateRate rate, NetAddress from, uint32_t limit) {
    bool allowed = listener->limits.slots_per_address == 0 ||
                   gate_allows(&listener->gate, rate, from.ip, limit, listener->now);
    listener->counters.over_limit += !allowed;
    return allowed;
}

static void count_reply(Listener *listener, size_t size) {
    listener->counters.datagrams_out++;
    listener->counters.bytes_out += size + DATAGRAM_HEADERS;
}

static void reply_knock(Listener *listener, NetAddress to, Knock knock) {
    link_send_knock(listener->host->socket, to, knock);
    count_reply(listener, KNOCK_SIZE);
}

static void answer_query(Listener *listener, NetAddress from, A2sRequest request) {
    A2sPacket answer;
    if (!gate_accepts(&listener->gate, from, request.challenge, listener->now)) {
        a2s_write_challenge(&answer, gate_cookie(&listener->gate, from, listener->now));
    } else if (within_rate(listener, GATE_QUERIES, from, QUERIES_PER_SECOND_MAX)) {
        listener->hooks.answer(listener->hooks.context, request.kind, &answer);
        listener->counters.queries++;
    } else {
        return;
    }
    link_send_datagram(listener->host->socket, from, answer.bytes, answer.size);
    count_reply(listener, answer.size);
}

static void answer_marked(Listener *listener, NetAddress from, const uint8_t *bytes, size_t size) {
    Knock knock;
    A2sRequest request;
    if (knock_read(bytes, size, &knock) && knock.kind == KNOCK_ASK) {
        uint32_t cookie = gate_cookie(&listener->gate, from, listener->now);
        reply_knock(listener, from,
                    (Knock){.kind = KNOCK_COOKIE, .echo = knock.echo, .value = cookie});
    } else if (!a2s_read_request(bytes, size, &request)) {
        listener->counters.malformed++;
    } else if (listener->limits.queries) {
        answer_query(listener, from, request);
    }
}

typedef struct Census {
    uint32_t taken, from_ip;
    size_t first_free; /* the slot that ENet will give to the next connection */
    bool already_here;
} Census;

static Census take_census(const ENetHost *host, NetAddress from) {
    Census census = {.first_free = host->peerCount};
    for (size_t i = host->peerCount; i-- > 0;) {
        const ENetPeer *peer = &host->peers[i];
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            census.first_free = i;
            continue;
        }
        census.taken++;
        census.from_ip += peer->address.host == from.ip;
        census.already_here |= peer->address.host == from.ip && peer->address.port == from.port;
    }
    return census;
}

static bool find_slot(Listener *listener, NetAddress from, uint32_t cookie) {
    ListenerLimits limits = listener->limits;
    Census census = take_census(listener->host, from);
    if (census.already_here) {
        return false; /* a repeat, whose answer ENet resends by itself */
    }
    bool full = census.taken >= limits.slots || census.first_free == LISTENER_SLOTS_MAX;
    if (full || (limits.slots_per_address > 0 && census.from_ip >= limits.slots_per_address)) {
        listener->counters.over_limit++;
        Knock busy = {.kind = KNOCK_BUSY, .echo = cookie, .value = full ? BUSY_FULL : BUSY_ADDRESS};
        reply_knock(listener, from, busy);
        return false;
    }
    listener->host->peerCount += census.first_free == listener->host->peerCount;
    listener->slots[census.first_free] = (Slot){.heard_at = listener->now};
    return true;
}

/* Unguarded, one connect from a forged address holds a slot for half a minute. */
static bool admit_connect(Listener *listener, NetAddress from, uint32_t cookie) {
    if (!gate_accepts(&listener->gate, from, cookie, listener->now)) {
        listener->counters.bad_cookies++;
        return false;
    }
    return within_rate(listener, GATE_CONNECTS, from, listener->limits.slots_per_address) &&
           find_slot(listener, from, cookie);
}

static bool admit_session(Listener *listener, NetAddress from, uint16_t index) {
    ENetPeer *peer = index < listener->host->peerCount ? &listener->host->peers[index] : NULL;
    if (peer == NULL || peer->address.host != from.ip || peer->address.port != from.port) {
        listener->counters.malformed++;
        return false;
    }
    Microseconds arrived_at = time_since(listener->now, batch_waited(listener->batch));
    listener->slots[index].arrived_at =
        arrived_at > listener->serviced_at ? arrived_at : listener->serviced_at;
    bool clogged = link_is_clogged(peer);
    listener->counters.over_limit += clogged;
    return !clogged;
}

static bool admit(Listener *listener, NetAddress from, const uint8_t *bytes, size_t size) {
    /* Nothing can be sent to port 0. */
    if (from.port != 0 && datagram_is_marked(bytes, size)) {
        answer_marked(listener, from, bytes, size);
        return false;
    }
    Datagram datagram = datagram_from_client(bytes, size);
    if (from.port == 0 || datagram.kind == DATAGRAM_BAD) {
        listener->counters.malformed++;
        return false;
    }
    return datagram.kind == DATAGRAM_CONNECT ? admit_connect(listener, from, datagram.cookie)
                                             : admit_session(listener, from, datagram.peer);
}

int guard_intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    return !admit(link_owner(host), link_sender(host), host->receivedData,
                  host->receivedDataLength);
}
