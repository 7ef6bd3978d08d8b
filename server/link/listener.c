#include <asm/socket.h>
#include <errno.h>
#include <linux/sock_diag.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "server/link/listener_state.h"

#define SWEEP_INTERVAL MILLISECONDS(250)
#define HALF_OPEN_MAX SECONDS(4)
#define SERVICE_SPAN_MAX MILLISECONDS(5)
#define SERVICE_INTERVAL_MAX MILLISECONDS(50)

enum {
    SOCKET_BUFFER_BYTES = 4 << 20,
    BUFFER_BYTES_PER_DATAGRAM = 1024, /* what the system charges for a small one, rounded up */
    ENET_READS_PER_PASS = 256,
    BACKLOG_MAX = 512 * 1024,
    BACKLOG_PER_PACKET = 256,
};

/* The system may grant less, so the size is read back. */
static uint32_t raise_buffers(ENetSocket socket) {
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    int granted = 0;
    socklen_t size = sizeof granted;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &granted, &size);
    return (uint32_t)granted;
}

Listener *listener_create(NetAddress bind, ListenerLimits limits, ListenerHooks hooks,
                          Error *error) {
    Listener *listener = memory_new(1, sizeof *listener);
    listener->host = link_host_create(&bind, LISTENER_SLOTS_MAX, guard_intercept, listener);
    if (listener->host == NULL) {
        const char *reason = errno == EADDRINUSE ? "the port is already in use" : strerror(errno);
        char address[ADDRESS_TEXT_SIZE];
        error_set(error, "cannot listen on UDP %s: %s", net_address_format(bind, address), reason);
        free(listener);
        return NULL;
    }
    /* ENet scans every slot on each pass, so it is shown only those up to the last in use. */
    listener->host->peerCount = 0;
    listener->batch = batch_create(listener->host->socket);
    listener->hooks = hooks;
    listener->limits = limits;
    listener->counters.receive_buffer_bytes = raise_buffers(listener->host->socket);
    gate_init(&listener->gate);
    return listener;
}

void listener_destroy(Listener *listener) {
    if (listener != NULL) {
        enet_host_destroy(listener->host);
        batch_destroy(listener->batch);
        free(listener);
    }
}

void listener_set_limits(Listener *listener, ListenerLimits limits) {
    listener->limits = limits;
}

NetAddress listener_address(const Listener *listener) {
    return (NetAddress){listener->host->address.host, listener->host->address.port};
}

int listener_socket(const Listener *listener) {
    return listener->host->socket;
}

static uint32_t backlog_cost(const ENetPacket *packet) {
    return (uint32_t)packet->dataLength + BACKLOG_PER_PACKET;
}

static void leave_backlog(ENetPacket *packet) {
    Slot *slot = packet->userData;
    slot->backlog -= backlog_cost(packet);
}

void listener_send(Listener *listener, uint32_t peer, Channel channel, const uint8_t *packet,
                   size_t size) {
    CHECK(peer < LISTENER_SLOTS_MAX);
    Slot *slot = &listener->slots[peer];
    if (!slot->open || slot->overrun) {
        return;
    }
    ENetPacket *queued = link_send(&listener->host->peers[peer], channel, packet, size);
    if (queued != NULL && channel == CHANNEL_CONTROL) {
        queued->userData = slot;
        queued->freeCallback = leave_backlog;
        slot->backlog += backlog_cost(queued);
        slot->overrun = slot->backlog > BACKLOG_MAX;
    }
}

void listener_close(Listener *listener, uint32_t peer) {
    CHECK(peer < LISTENER_SLOTS_MAX);
    Slot *slot = &listener->slots[peer];
    if (slot->open) {
        slot->open = false;
        slot->heard_at = clock_now();
        enet_peer_disconnect_later(&listener->host->peers[peer], 0);
    }
}

static void report_lost(Listener *listener, uint32_t peer) {
    if (listener->slots[peer].open) {
        listener->slots[peer].open = false;
        listener->hooks.lost(listener->hooks.context, peer, listener->now);
    }
}

static void take_event(Listener *listener, const ENetEvent *event) {
    const ListenerHooks *hooks = &listener->hooks;
    uint32_t peer = event->peer->incomingPeerID;
    Slot *slot = &listener->slots[peer];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        link_tune(event->peer);
        slot->open = true;
        slot->heard_at = listener->now;
        NetAddress from = {event->peer->address.host, event->peer->address.port};
        hooks->connected(hooks->context, peer, from, listener->now);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        slot->heard_at = listener->now;
        hooks->received(hooks->context, peer, (Channel)event->channelID, event->packet->data,
                        event->packet->dataLength, slot->arrived_at);
        enet_packet_destroy(event->packet);
    } else {
        report_lost(listener, peer);
    }
}

/* True if there may be more to read: ENet stops at a connect, a disconnect, an error, which is
   never fatal, and after a fixed number of datagrams. */
static bool service_pass(Listener *listener) {
    ENetHost *host = listener->host;

    /* No bandwidth is limited, but ENet would say so to every peer whenever one comes or goes. */
    host->recalculateBandwidthLimits = 0;
    enet_uint32 before = host->totalReceivedPackets;
    ENetEvent event;
    int result = enet_host_service(host, &event, 0);
    bool stopped_early = result < 0 || (result > 0 && event.type != ENET_EVENT_TYPE_RECEIVE);
    if (result > 0) {
        take_event(listener, &event);
    }
    while (enet_host_check_events(host, &event) > 0) {
        take_event(listener, &event);
    }
    return stopped_early || host->totalReceivedPackets - before >= ENET_READS_PER_PASS;
}

static bool has_expired(const Listener *listener, uint32_t index) {
    const Slot *slot = &listener->slots[index];
    const ENetPeer *peer = &listener->host->peers[index];
    if (slot->open) {
        return slot->overrun || link_is_silent(peer, slot->heard_at, listener->now);
    }
    return peer->state != ENET_PEER_STATE_DISCONNECTED &&
           listener->now > slot->heard_at + HALF_OPEN_MAX;
}

static void sweep(Listener *listener) {
    for (uint32_t i = 0; i < listener->host->peerCount; i++) {
        if (has_expired(listener, i)) {
            listener->counters.backlog_closes += listener->slots[i].overrun;
            enet_peer_reset(&listener->host->peers[i]);
            report_lost(listener, i);
        }
    }
    listener->sweep_at = listener->now + SWEEP_INTERVAL;
}

static void hide_free_slots(ENetHost *host) {
    while (host->peerCount > 0 &&
           host->peers[host->peerCount - 1].state == ENET_PEER_STATE_DISCONNECTED) {
        host->peerCount--;
    }
}

static void count_traffic(Listener *listener) {
    ENetHost *host = listener->host;
    ListenerCounters *counters = &listener->counters;
    counters->datagrams_in += host->totalReceivedPackets;
    counters->datagrams_out += host->totalSentPackets;
    counters->bytes_in += host->totalReceivedData + host->totalReceivedPackets * DATAGRAM_HEADERS;
    counters->bytes_out += host->totalSentData + host->totalSentPackets * DATAGRAM_HEADERS;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
}

/* How long a quarter of the socket's buffer lasts at the rate just seen. */
static Microseconds time_to_spare(const Listener *listener) {
    uint64_t room = listener->counters.receive_buffer_bytes / BUFFER_BYTES_PER_DATAGRAM / 4;
    Microseconds since = listener->now - listener->serviced_at;
    since = since < SERVICE_INTERVAL_MAX ? since : SERVICE_INTERVAL_MAX;
    uint64_t arrived = listener->host->totalReceivedPackets;
    Microseconds span = arrived > room / 8 ? since * room / arrived : SERVICE_INTERVAL_MAX;
    return span < SERVICE_INTERVAL_MAX ? span : SERVICE_INTERVAL_MAX;
}

static void excuse_stall(Listener *listener) {
    Microseconds stall = link_stall(listener->serviced_at, listener->now);
    for (size_t i = 0; stall > 0 && i < listener->host->peerCount; i++) {
        listener->slots[i].heard_at += stall;
    }
}

Microseconds listener_service(Listener *listener) {
    listener->now = clock_now();
    excuse_stall(listener);
    batch_begin(listener->batch);
    do {
        listener->unread = service_pass(listener);
    } while (listener->unread && clock_now() < listener->now + SERVICE_SPAN_MAX);
    if (listener->now >= listener->sweep_at) {
        sweep(listener);
    }
    batch_end(listener->batch);
    hide_free_slots(listener->host);

    Microseconds next = listener->now + (listener->unread ? 0 : time_to_spare(listener));
    listener->serviced_at = listener->now;
    count_traffic(listener);
    return next;
}

void listener_flush(Listener *listener) {
    batch_begin(listener->batch);
    enet_host_flush(listener->host);
    batch_end(listener->batch);
    count_traffic(listener);
}

bool listener_is_idle(const Listener *listener) {
    return listener->host->peerCount == 0 && !listener->unread;
}

uint32_t listener_ping_ms(const Listener *listener, uint32_t peer) {
    CHECK(peer < LISTENER_SLOTS_MAX);
    return listener->host->peers[peer].roundTripTime;
}

ListenerCounters listener_counters(const Listener *listener) {
    ListenerCounters counters = listener->counters;
    BatchCounters batch = batch_counters(listener->batch);
    counters.send_failures = batch.send_failures;
    counters.system_calls = batch.system_calls;
    for (size_t i = 0; i < listener->host->peerCount; i++) {
        counters.connections += listener->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED;
    }
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof memory;
    getsockopt(listener->host->socket, SOL_SOCKET, SO_MEMINFO, memory, &size);
    counters.socket_drops = memory[SK_MEMINFO_DROPS];
    return counters;
}
