#include "server/link/enet/enet_link.h"

#include <errno.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "proto/io/enet_host.h"
#include "server/link/enet/divert.h"
#include "server/link/enet/shortcut.h"

#define SWEEP_INTERVAL MILLISECONDS(250)
#define HALF_OPEN_MAX SECONDS(4)
#define SERVICE_SPAN_MAX MILLISECONDS(5)

enum {
    SLOTS_MAX = ENET_PROTOCOL_MAXIMUM_PEER_ID,
    READS_PER_PASS = 1024,
    BACKLOG_MAX = 512 * 1024,
    BACKLOG_PER_PACKET = 256,
};

/* It goes with the ENetPeer of the same index. */
typedef struct EnetSlot {
    bool reserved; /* `peer` is its number in the table */
    bool open;
    bool overrun; /* its backlog passed the cap */
    PeerId peer;
    uint32_t backlog; /* the cost of reliable packets not yet acknowledged */
    UdpPath path;
    uint32_t connect_id;
    Shortcut shortcut;       /* once it is open */
    uint64_t queued_in;      /* the last pass in which ENet was given anything of this slot's */
    Microseconds heard_at;   /* or, while it is not open, when it began to open or close */
    Microseconds arrived_at; /* when its last datagram reached the socket */
} EnetSlot;

struct EnetLink {
    ServerLink base;
    PeerTable *table;
    UdpPort *port;
    ENetHost *host; /* its own socket is never bound, and only marks ENet's calls as this link's */
    Diversion diversion;
    PortGuest guest;
    Guard guard;
    ShortcutQueue snapshots;
    uint64_t pass; /* counts the times that ENet has worked off its queues, from 1 */
    uint64_t backlog_closes;
    Microseconds now, serviced_at, sweep_at;
    uint32_t reads_left;
    bool unread;
    EnetSlot slots[SLOTS_MAX];
};

static bool is_in_use(const EnetLink *link, size_t index) {
    return link->host->peers[index].state != ENET_PEER_STATE_DISCONNECTED;
}

static void release(EnetLink *link, size_t index) {
    EnetSlot *slot = &link->slots[index];
    if (slot->reserved) {
        slot->reserved = slot->open = false;
        peer_table_release(link->table, slot->peer, link->now);
    }
}

/* ENet gives up a connection that never opened without any event. Returns the first free slot. */
static uint32_t release_unused(EnetLink *link) {
    size_t first_free = link->host->peerCount;
    for (size_t i = link->host->peerCount; i-- > 0;) {
        if (!is_in_use(link, i)) {
            release(link, i);
            first_free = i;
        }
    }
    return (uint32_t)first_free;
}

static bool comes_from(const EnetSlot *slot, const UdpPath *path) {
    return udp_path_same_remote(&slot->path, path);
}

/* SLOTS_MAX if no connection comes from there. */
static size_t find_slot(const EnetLink *link, const UdpPath *path) {
    for (size_t i = 0; i < link->host->peerCount; i++) {
        if (comes_from(&link->slots[i], path) && is_in_use(link, i)) {
            return i;
        }
    }
    return SLOTS_MAX;
}

bool enet_link_has_peer(const EnetLink *link, const UdpPath *path) {
    return find_slot(link, path) < SLOTS_MAX;
}

/* ENet will give the connection its first free slot. */
static bool admit_connect(EnetLink *link, const UdpPath *from, DatagramSummary connect,
                          uint32_t *index) {
    size_t earlier = find_slot(link, from);
    if (earlier < SLOTS_MAX) {
        if (link->slots[earlier].connect_id == connect.connect_id) {
            return false; /* a repeat, whose answer ENet resends by itself */
        }
        /* The port has a new owner, who would give up before the old one timed out. */
        enet_peer_reset(&link->host->peers[earlier]);
    }
    *index = release_unused(link);
    PeerId peer = 0;
    PeerVerdict verdict = *index < SLOTS_MAX ? peer_table_reserve(link->table, &link->base, *index,
                                                                  from->remote, &peer)
                                             : PEER_TABLE_FULL;
    if (verdict != PEER_RESERVED) {
        guard_refuse(&link->guard, from, connect.cookie,
                     verdict == PEER_TABLE_FULL ? BUSY_FULL : BUSY_ADDRESS);
        return false;
    }
    link->host->peerCount += *index == link->host->peerCount;
    link->slots[*index] = (EnetSlot){.reserved = true,
                                     .peer = peer,
                                     .path = *from,
                                     .connect_id = connect.connect_id,
                                     .heard_at = link->now};
    return true;
}

/* What ENet still holds for a slot is not overtaken, and shares a datagram with what follows. */
static bool may_take_shortcut(const EnetLink *link, const EnetSlot *slot) {
    return slot->open && slot->queued_in != link->pass;
}

static void deliver(EnetLink *link, EnetSlot *slot, Channel channel, const uint8_t *packet,
                    size_t size) {
    slot->heard_at = link->now;
    peer_table_deliver(link->table, slot->peer, channel, packet, size, slot->arrived_at);
}

/* Whether ENet is to have the datagram. It runs inside enet_host_service, so the hooks that it
   calls may send and close, but must not service or flush. */
static bool admit(EnetLink *link, const UdpDatagram *datagram, uint32_t *index) {
    if (datagram->size > 0 && link->guest.claim != NULL &&
        link->guest.claim(link->guest.context, datagram)) {
        return false;
    }
    DatagramSummary summary = guard_inspect(&link->guard, datagram);
    if (summary.kind != DATAGRAM_SESSION) {
        return summary.kind == DATAGRAM_CONNECT &&
               admit_connect(link, &datagram->path, summary, index);
    }
    *index = summary.peer;
    if (*index >= link->host->peerCount || !comes_from(&link->slots[*index], &datagram->path)) {
        link->guard.malformed++;
        return false;
    }
    EnetSlot *slot = &link->slots[*index];
    slot->arrived_at = datagram->arrived_at;
    bool is_lone_input = summary.is_lone_state && slot->open;
    if (is_lone_input && !shortcut_accepts(&slot->shortcut, datagram)) {
        return false;
    }
    if (is_lone_input && may_take_shortcut(link, slot)) {
        deliver(link, slot, CHANNEL_STATE, datagram->bytes + LONE_STATE_HEADER_SIZE,
                datagram->size - LONE_STATE_HEADER_SIZE);
        return false;
    }
    slot->queued_in = link->pass;
    bool clogged = net_peer_is_clogged(&link->host->peers[*index]);
    link->guard.over_limit += clogged;
    return !clogged;
}

static size_t receive_for_enet(void *context, struct iovec buffer, uint32_t *index) {
    EnetLink *link = context;
    UdpDatagram datagram;
    while (link->reads_left > 0 && (link->unread = udp_port_receive(link->port, &datagram))) {
        link->reads_left--;
        if (admit(link, &datagram, index)) {
            CHECK(datagram.size <= buffer.iov_len);
            memcpy(buffer.iov_base, datagram.bytes, datagram.size);
            return datagram.size;
        }
    }
    return 0;
}

static void send_for_enet(void *context, uint32_t index, const struct iovec *parts, size_t count) {
    EnetLink *link = context;
    CHECK(index < SLOTS_MAX);
    udp_port_send(link->port, &link->slots[index].path, parts, count);
}

static uint32_t backlog_cost(const ENetPacket *packet) {
    return (uint32_t)packet->dataLength + BACKLOG_PER_PACKET;
}

static void leave_backlog(ENetPacket *packet) {
    EnetSlot *slot = packet->userData;
    slot->backlog -= backlog_cost(packet);
}

/* A peer that lets too much pile up is lost at the next sweep. */
static void send_packet(ServerLink *base, uint32_t index, Channel channel, const uint8_t *packet,
                        size_t size) {
    EnetLink *link = (EnetLink *)base;
    EnetSlot *slot = &link->slots[index];
    ENetPeer *peer = &link->host->peers[index];
    if (slot->overrun ||
        (channel == CHANNEL_STATE && may_take_shortcut(link, slot) &&
         shortcut_queue(&slot->shortcut, &link->snapshots, &slot->path, packet, size))) {
        return;
    }
    slot->queued_in = link->pass;
    if (channel == CHANNEL_STATE) {
        shortcut_leave_to_enet(&slot->shortcut, peer, packet, size);
        return;
    }
    ENetPacket *queued = net_peer_send(peer, channel, packet, size);
    if (queued != NULL) {
        queued->userData = slot;
        queued->freeCallback = leave_backlog;
        slot->backlog += backlog_cost(queued);
        slot->overrun = slot->backlog > BACKLOG_MAX;
    }
}

static void close_slot(ServerLink *base, uint32_t index) {
    EnetLink *link = (EnetLink *)base;
    link->slots[index].open = false;
    link->slots[index].heard_at = clock_now();
    enet_peer_disconnect_later(&link->host->peers[index], 0);
}

static void take_event(EnetLink *link, const ENetEvent *event) {
    EnetSlot *slot = &link->slots[event->peer->incomingPeerID];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        net_peer_tune(event->peer);
        slot->shortcut = shortcut_open(event->peer);
        slot->open = true;
        slot->heard_at = link->now;
        peer_table_open(link->table, slot->peer, link->now);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        deliver(link, slot, (Channel)event->channelID, event->packet->data,
                event->packet->dataLength);
        enet_packet_destroy(event->packet);
    } else {
        release(link, event->peer->incomingPeerID);
    }
}

/* ENet stops early at a connect, a disconnect and an error, which is never fatal. */
static void service_pass(EnetLink *link) {
    /* No bandwidth is limited, but ENet would say so to every peer whenever one comes or goes. */
    link->host->recalculateBandwidthLimits = 0;
    link->reads_left = READS_PER_PASS;
    link->unread = true;
    shortcut_send(&link->snapshots, link->port);
    ENetEvent event;
    int result = enet_host_service(link->host, &event, 0);
    link->pass++;
    link->unread |= result < 0 || (result > 0 && event.type != ENET_EVENT_TYPE_RECEIVE);
    for (; result > 0; result = enet_host_check_events(link->host, &event)) {
        take_event(link, &event);
    }
}

static bool has_expired(const EnetLink *link, uint32_t index) {
    const EnetSlot *slot = &link->slots[index];
    if (slot->open) {
        return slot->overrun ||
               net_peer_is_silent(&link->host->peers[index], slot->heard_at, link->now);
    }
    return is_in_use(link, index) && link->now > slot->heard_at + HALF_OPEN_MAX;
}

static void sweep(EnetLink *link) {
    for (uint32_t i = 0; i < link->host->peerCount; i++) {
        net_peer_limit_backoff(&link->host->peers[i]);
        if (has_expired(link, i)) {
            link->backlog_closes += link->slots[i].overrun;
            enet_peer_reset(&link->host->peers[i]);
        }
    }
    release_unused(link);
    link->sweep_at = link->now + SWEEP_INTERVAL;
}

/* ENet scans every slot on each pass, so it is shown only those up to the last in use. */
static void hide_free_slots(EnetLink *link) {
    while (link->host->peerCount > 0 && !is_in_use(link, link->host->peerCount - 1)) {
        release(link, --link->host->peerCount);
    }
}

static void excuse_stall(EnetLink *link) {
    Microseconds stall = net_stall(link->serviced_at, link->now);
    for (size_t i = 0; stall > 0 && i < link->host->peerCount; i++) {
        link->slots[i].heard_at += stall;
    }
    link->serviced_at = link->now;
}

/* Reads what has arrived, up to a bound, resends what is due, and sends what is queued. */
static Microseconds service(ServerLink *base) {
    EnetLink *link = (EnetLink *)base;
    link->now = link->guard.now = clock_now();
    link->guard.limits = peer_table_limits(link->table);
    excuse_stall(link);
    udp_port_begin_reading(link->port, link->now);
    net_set_enet_clock();
    divert_socket(&link->diversion);
    do {
        service_pass(link);
    } while (link->unread && clock_now() < link->now + SERVICE_SPAN_MAX);
    divert_socket(NULL);
    if (link->now >= link->sweep_at) {
        sweep(link);
    }
    hide_free_slots(link);
    udp_port_flush(link->port);
    return link->unread ? link->now : udp_port_end_reading(link->port);
}

static void flush(ServerLink *base) {
    EnetLink *link = (EnetLink *)base;
    net_set_enet_clock();
    shortcut_send(&link->snapshots, link->port);
    divert_socket(&link->diversion);
    enet_host_flush(link->host);
    link->pass++;
    divert_socket(NULL);
    udp_port_flush(link->port);
}

static bool is_idle(const ServerLink *base) {
    const EnetLink *link = (const EnetLink *)base;
    return link->host->peerCount == 0 && !link->unread;
}

static uint32_t ping_ms(const ServerLink *base, uint32_t index) {
    return ((const EnetLink *)base)->host->peers[index].roundTripTime;
}

static void add_counters(const ServerLink *base, LinkCounters *sum) {
    const EnetLink *link = (const EnetLink *)base;
    udp_port_add_counters(link->port, sum);
    sum->malformed += link->guard.malformed;
    sum->bad_cookies += link->guard.bad_cookies;
    sum->over_limit += link->guard.over_limit;
    sum->queries += link->guard.queries;
    sum->backlog_closes += link->backlog_closes;
    for (size_t i = 0; i < link->host->peerCount; i++) {
        sum->connections += is_in_use(link, i);
    }
}

static void destroy(ServerLink *base) {
    shortcut_free(&((EnetLink *)base)->snapshots);
    enet_host_destroy(((EnetLink *)base)->host);
    free(base);
}

static const ServerLinkKind KIND = {"enet", send_packet, close_slot,   ping_ms, service,
                                    flush,  is_idle,     add_counters, destroy};

EnetLink *enet_link_create(PeerTable *table, UdpPort *port, QueryHook query, Error *error) {
    ENetHost *host = net_host_create(NULL, SLOTS_MAX, NULL, NULL);
    if (host == NULL) {
        error_set(error, "cannot open a socket: %s", strerror(errno));
        return NULL;
    }
    host->peerCount = 0;
    EnetLink *link = memory_new(1, sizeof *link);
    link->base.kind = &KIND;
    link->pass = 1;
    link->table = table;
    link->port = link->guard.port = port;
    link->host = host;
    link->diversion = (Diversion){host->socket, link, receive_for_enet, send_for_enet};
    link->guard.query = query;
    gate_init(&link->guard.gate);
    peer_table_add_link(table, &link->base);
    return link;
}

void enet_link_share_port(EnetLink *link, PortGuest guest) {
    link->guest = guest;
}
