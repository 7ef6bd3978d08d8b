#include "server/link/enet/guard.h"

enum { QUERIES_PER_SECOND_MAX = 30 };

static bool within_rate(Guard *guard, GateRate rate, const UdpPath *from, uint32_t limit) {
    bool allowed = guard->limits.slots_per_address == 0 ||
                   gate_allows(&guard->gate, rate, from->remote, limit, guard->now);
    guard->over_limit += !allowed;
    return allowed;
}

static void reply_knock(Guard *guard, const UdpPath *to, KnockKind kind, uint32_t echo,
                        uint32_t value) {
    uint8_t bytes[KNOCK_SIZE];
    knock_write((Knock){kind, LINK_VERSION, echo, value}, bytes);
    udp_port_send(guard->port, to, &(struct iovec){bytes, sizeof bytes}, 1);
}

void guard_refuse(Guard *guard, const UdpPath *path, uint32_t cookie, BusyReason reason) {
    guard->over_limit++;
    reply_knock(guard, path, KNOCK_BUSY, cookie, reason);
}

static void answer_query(Guard *guard, const UdpPath *from, A2sRequest request) {
    A2sPacket answer;
    if (!gate_accepts(&guard->gate, from, request.challenge, guard->now)) {
        a2s_write_challenge(&answer, gate_cookie(&guard->gate, from, guard->now));
    } else if (within_rate(guard, GATE_QUERIES, from, QUERIES_PER_SECOND_MAX)) {
        guard->query.answer(guard->query.context, request.kind, &answer);
        guard->queries++;
    } else {
        return;
    }
    udp_port_send(guard->port, from, &(struct iovec){answer.bytes, answer.size}, 1);
}

static void answer_marked(Guard *guard, const UdpDatagram *datagram) {
    const UdpPath *from = &datagram->path;
    Knock knock;
    A2sRequest request;
    if (knock_read(datagram->bytes, datagram->size, &knock) && knock.kind == KNOCK_ASK) {
        reply_knock(guard, from, KNOCK_COOKIE, knock.echo,
                    gate_cookie(&guard->gate, from, guard->now));
    } else if (!a2s_read_request(datagram->bytes, datagram->size, &request)) {
        guard->malformed++;
    } else if (guard->limits.queries) {
        answer_query(guard, from, request);
    }
}

/* Unguarded, one connect from a forged address holds a slot for half a minute. */
static bool may_connect(Guard *guard, const UdpPath *from, uint32_t cookie) {
    if (!gate_accepts(&guard->gate, from, cookie, guard->now)) {
        guard->bad_cookies++;
        return false;
    }
    return within_rate(guard, GATE_CONNECTS, from, guard->limits.slots_per_address);
}

DatagramSummary guard_inspect(Guard *guard, const UdpDatagram *datagram) {
    const DatagramSummary stopped = {.kind = DATAGRAM_BAD};

    /* Nothing can be sent to port 0, and the port's IPv6 is only for its guest. */
    bool answerable =
        datagram->path.remote_port != 0 && peer_address_is_ipv4(datagram->path.remote);
    if (answerable && datagram_is_marked(datagram->bytes, datagram->size)) {
        answer_marked(guard, datagram);
        return stopped;
    }
    DatagramSummary summary = datagram_from_client(datagram->bytes, datagram->size);
    if (!answerable || summary.kind == DATAGRAM_BAD) {
        guard->malformed++;
        return stopped;
    }
    bool passes =
        summary.kind == DATAGRAM_SESSION || may_connect(guard, &datagram->path, summary.cookie);
    return passes ? summary : stopped;
}
