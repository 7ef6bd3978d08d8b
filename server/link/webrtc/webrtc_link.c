#include "server/link/webrtc/webrtc_link.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/limiter.h"
#include "base/memory.h"
#include "os/clock.h"
#include "proto/io/enet_host.h"
#include "proto/io/webrtc/data_channels.h"
#include "proto/link/datagram.h"
#include "server/link/webrtc/ice.h"

#define SWEEP_INTERVAL MILLISECONDS(50)
#define HALF_OPEN_MAX SECONDS(5) /* as long as a client tries */

/* Once handshakes have taken this long in one service, the rest are dropped, and sent again. */
#define HANDSHAKE_SPAN_MAX MILLISECONDS(2)

/* The same for checks and hellos from addresses that have proven nothing. */
#define STRANGER_SPAN_MAX MILLISECONDS(1)

/* A second, for each connection that an address may have. An opening takes about four. A forger can
   use up somebody else's share, who then plays over WebSocket, but cannot aim a flood at them. */
enum { STRANGER_DATAGRAMS_PER_SLOT = 8 };

enum { BUCKETS = 1024 };

/* Several times what a client sends, with room for the burst after the longest stall. */
static const Rate CHUNK_RATE = {SECONDS(1) / 400, 1500};
static const Rate CHECK_RATE = {SECONDS(1) / 50, 50};

typedef struct WebrtcPeer WebrtcPeer;

struct WebrtcPeer {
    WebrtcLink *link;
    WebrtcPeer *next; /* in its bucket */
    uint32_t slot;
    PeerId id;
    UdpPath path;
    Microseconds deadline; /* by which it must have opened or closed; 0 while it is open */
    Limiter chunk_limit, check_limit;
    DataChannels channels;
};

struct WebrtcLink {
    ServerLink base;
    PeerTable *table;
    EnetLink *enet;
    UdpPort *port;
    DtlsListener
        *listener; /* NULL until it is needed, or if OpenSSL could not make a certificate */
    bool certificate_tried;
    Ice ice;
    Gate gate;
    uint8_t bucket_key[crypto_shorthash_KEYBYTES];
    LinkCounters counters;
    const UdpDatagram *datagram; /* the one being read */
    Microseconds now, serviced_at, sweep_at, handshake_span, stranger_span;
    uint32_t slots_end; /* one past the last in use */
    WebrtcPeer *buckets[BUCKETS];
    WebrtcPeer *slots[PEERS_MAX];
};

/* The place that points to the source's connection, or where that would go. */
static WebrtcPeer **find_place(WebrtcLink *link, const UdpPath *path) {
    uint64_t words[] = {0, 0, path->remote_port};
    memcpy(words, path->remote.bytes, sizeof path->remote.bytes);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)words, sizeof words, link->bucket_key);
    WebrtcPeer **place = &link->buckets[hash % BUCKETS];
    while (*place != NULL && !udp_path_same_remote(&(*place)->path, path)) {
        place = &(*place)->next;
    }
    return place;
}

static void free_peer(WebrtcLink *link, WebrtcPeer *peer) {
    link->counters.backlog_closes += peer->channels.overrun;
    link->counters.connections--;
    data_channels_stop(&peer->channels);
    *find_place(link, &peer->path) = peer->next;
    link->slots[peer->slot] = NULL;
    while (link->slots_end > 0 && link->slots[link->slots_end - 1] == NULL) {
        link->slots_end--;
    }
    free(peer);
}

static void release(WebrtcLink *link, WebrtcPeer *peer) {
    PeerId id = peer->id;
    free_peer(link, peer);
    peer_table_release(link->table, id, link->now);
}

static void send_to_peer(void *context, const uint8_t *bytes, size_t size) {
    WebrtcPeer *peer = context;
    udp_port_send(peer->link->port, &peer->path, &(struct iovec){(void *)bytes, size}, 1);
}

static void reply(void *context, const uint8_t *bytes, size_t size) {
    WebrtcLink *link = context;
    udp_port_send(link->port, &link->datagram->path, &(struct iovec){(void *)bytes, size}, 1);
}

static void on_opened(void *context) {
    WebrtcPeer *peer = context;
    peer->deadline = 0;
    peer_table_open(peer->link->table, peer->id, peer->link->now);
}

static void on_received(void *context, Channel channel, const uint8_t *packet, size_t size) {
    WebrtcPeer *peer = context;
    peer_table_deliver(peer->link->table, peer->id, channel, packet, size,
                       peer->link->datagram->arrived_at);
}

static bool has_time_for_handshake(WebrtcLink *link) {
    bool has_time = link->handshake_span < HANDSHAKE_SPAN_MAX;
    link->counters.over_limit += !has_time;
    return has_time;
}

/* For a proven address. NULL if it is over a limit. */
static WebrtcPeer *admit(WebrtcLink *link, const UdpPath *path) {
    uint32_t rate = peer_table_limits(link->table).slots_per_address;
    uint32_t slot = 0;
    while (slot < link->slots_end && link->slots[slot] != NULL) {
        slot++;
    }
    PeerId id;
    if (!has_time_for_handshake(link)) {
        return NULL;
    }
    if ((rate > 0 && !gate_allows(&link->gate, GATE_CONNECTS, path->remote, rate, link->now)) ||
        peer_table_reserve(link->table, &link->base, slot, path->remote, &id) != PEER_RESERVED) {
        link->counters.over_limit++;
        return NULL;
    }
    WebrtcPeer *peer = memory_new(1, sizeof *peer);
    *peer = (WebrtcPeer){
        .link = link, .slot = slot, .id = id, .path = *path, .deadline = link->now + HALF_OPEN_MAX};
    *find_place(link, path) = link->slots[slot] = peer;
    link->slots_end += slot == link->slots_end;
    if (link->counters.connections++ == 0) {
        /* The link was not serviced while it was idle, which was no stall. */
        link->serviced_at = link->now;
        associations_advance(link->now);
    }
    return peer;
}

static void greet(WebrtcLink *link, const UdpDatagram *hello) {
    const DtlsCookies cookies = {gate_cookie(&link->gate, &hello->path, link->now),
                                 gate_previous_cookie(&link->gate, &hello->path, link->now)};
    Dtls *dtls =
        dtls_listen(link->listener, hello->bytes, hello->size, cookies, (Outlet){link, reply});
    link->stranger_span += clock_now() - link->now;
    if (dtls == NULL) {
        return;
    }
    WebrtcPeer *peer = admit(link, &hello->path);
    if (peer == NULL) {
        dtls_destroy(dtls);
        return;
    }
    data_channels_start(&peer->channels, dtls, CLIENT_PACKET_MAX,
                        (ChannelHooks){peer, send_to_peer, on_opened, on_received}, link->now);
    link->handshake_span += clock_now() - link->now;
}

/* Only what the peer itself sealed is counted, so no forger can have it dropped. */
static bool is_flooding(WebrtcLink *link, WebrtcPeer *peer, uint64_t chunks) {
    for (; chunks > 0; chunks--) {
        if (!limiter_take(&peer->chunk_limit, CHUNK_RATE, link->now)) {
            link->counters.over_limit++;
            return true;
        }
    }
    return false;
}

static void feed(WebrtcLink *link, WebrtcPeer *peer, const UdpDatagram *datagram) {
    bool shaking_hands = !dtls_is_open(peer->channels.dtls);
    if (shaking_hands && !has_time_for_handshake(link)) {
        return;
    }
    uint64_t chunks_before = peer->channels.chunks_heard;
    data_channels_feed(&peer->channels, datagram->bytes, datagram->size, link->now);
    if (shaking_hands) {
        link->handshake_span += clock_now() - link->now;
    }
    if (peer->channels.ended ||
        is_flooding(link, peer, peer->channels.chunks_heard - chunks_before)) {
        release(link, peer);
    }
}

static void answer_check(WebrtcLink *link, const StunMessage *check, bool connected) {
    StunPacket answer;
    if (ice_answer(&link->ice, check, link->datagram, connected, link->now, &answer)) {
        reply(link, answer.bytes, answer.size);
    } else {
        link->counters.bad_cookies++;
    }
    link->stranger_span += connected ? 0 : clock_now() - link->now;
}

/* A check or a hello costs many times what ENet's guards spend on junk. `peer` may be NULL. */
static bool may_answer(WebrtcLink *link, WebrtcPeer *peer, PeerAddress address) {
    if (peer != NULL) {
        return limiter_take(&peer->check_limit, CHECK_RATE, link->now);
    }
    uint32_t rate = STRANGER_DATAGRAMS_PER_SLOT * peer_table_limits(link->table).slots_per_address;
    return link->stranger_span < STRANGER_SPAN_MAX &&
           (rate == 0 || gate_allows(&link->gate, GATE_QUERIES, address, rate, link->now));
}

/* A datagram of ENet's can begin like STUN or DTLS, and anybody can forge a source. So the whole
   datagram must have the form, and a source that ENet is talking to is left to ENet. */
static bool claim(void *context, const UdpDatagram *datagram) {
    WebrtcLink *link = context;
    if (link->listener == NULL || datagram->path.remote_port == 0) {
        return false;
    }
    StunMessage check;
    bool is_check = stun_read(datagram->bytes, datagram->size, &check);
    if (!is_check && dtls_count_records(datagram->bytes, datagram->size) == 0) {
        return false;
    }
    WebrtcPeer *peer = *find_place(link, &datagram->path);
    link->now = clock_now();
    if ((is_check || peer == NULL) && !may_answer(link, peer, datagram->path.remote)) {
        bool may_be_enets =
            datagram_from_client(datagram->bytes, datagram->size).kind != DATAGRAM_BAD;
        link->counters.over_limit += !may_be_enets;
        return !may_be_enets;
    }
    if (peer == NULL && enet_link_has_peer(link->enet, &datagram->path)) {
        return false;
    }
    link->datagram = datagram;
    if (is_check) {
        answer_check(link, &check, peer != NULL);
    } else if (peer != NULL) {
        feed(link, peer, datagram);
    } else {
        greet(link, datagram);
    }
    link->datagram = NULL;
    return true;
}

static void send_packet(ServerLink *base, uint32_t slot, Channel channel, const uint8_t *packet,
                        size_t size) {
    data_channels_send(&((WebrtcLink *)base)->slots[slot]->channels, channel, packet, size);
}

static void close_slot(ServerLink *base, uint32_t slot) {
    WebrtcPeer *peer = ((WebrtcLink *)base)->slots[slot];
    peer->deadline = clock_now() + HALF_OPEN_MAX;
    data_channels_close(&peer->channels);
}

static uint32_t ping_ms(const ServerLink *base, uint32_t slot) {
    return association_ping_ms(((const WebrtcLink *)base)->slots[slot]->channels.association);
}

static void watch(WebrtcLink *link, WebrtcPeer *peer, Microseconds stall) {
    data_channels_excuse(&peer->channels, stall);
    peer->deadline += peer->deadline != 0 ? stall : 0;
    Microseconds limit =
        peer->deadline != 0 ? peer->deadline : peer->channels.heard_at + LINK_SILENCE_MAX;
    if (peer->channels.ended || link->now > limit) {
        release(link, peer);
    } else if (!peer->channels.opened) {
        dtls_resend(peer->channels.dtls);
    }
}

/* Starting OpenSSL takes 4 MB and 4 ms. A server that nobody has visited saves the first, and the
   second is spent on its first visitor, before there is any round to hold up. */
static void make_certificate(WebrtcLink *link) {
    if (!link->certificate_tried) {
        link->certificate_tried = true;
        link->listener = dtls_listener_create();
    }
}

/* The ENet link has just read the port, so only the timers are left. */
static Microseconds service(ServerLink *base) {
    WebrtcLink *link = (WebrtcLink *)base;
    link->handshake_span = link->stranger_span = 0;
    if (!link->certificate_tried && !peer_table_is_idle(link->table)) {
        make_certificate(link);
    }
    if (link->counters.connections == 0) {
        return UINT64_MAX;
    }
    link->now = clock_now();
    Microseconds stall = net_stall(link->serviced_at, link->now);
    link->serviced_at = link->now;
    associations_advance(link->now);
    if (link->now >= link->sweep_at) {
        link->sweep_at = link->now + SWEEP_INTERVAL;
        for (uint32_t slot = 0; slot < link->slots_end; slot++) {
            if (link->slots[slot] != NULL) {
                watch(link, link->slots[slot], stall);
            }
        }
    }
    udp_port_flush(link->port);
    return link->now + SWEEP_INTERVAL;
}

/* What was sent is already in the port's batch, which the ENet link flushes next. */
static void flush(ServerLink *base) {
    (void)base;
}

static bool is_idle(const ServerLink *base) {
    return ((const WebrtcLink *)base)->counters.connections == 0;
}

/* The port's traffic is counted once, by the ENet link. */
static void add_counters(const ServerLink *base, LinkCounters *sum) {
    const LinkCounters *own = &((const WebrtcLink *)base)->counters;
    sum->bad_cookies += own->bad_cookies;
    sum->over_limit += own->over_limit;
    sum->backlog_closes += own->backlog_closes;
    sum->connections += own->connections;
}

static void destroy(ServerLink *base) {
    WebrtcLink *link = (WebrtcLink *)base;
    while (link->slots_end > 0) {
        free_peer(link, link->slots[link->slots_end - 1]);
    }
    udp_port_flush(link->port);
    enet_link_share_port(link->enet, (PortGuest){0});
    dtls_listener_destroy(link->listener);
    free(link);
}

static const ServerLinkKind KIND = {"webrtc", send_packet, close_slot,   ping_ms, service,
                                    flush,    is_idle,     add_counters, destroy};

WebrtcLink *webrtc_link_create(PeerTable *table, EnetLink *enet, UdpPort *port, Error *error) {
    (void)error; /* without a certificate, browsers play over WebSocket */
    WebrtcLink *link = memory_new(1, sizeof *link);
    link->base.kind = &KIND;
    link->table = table;
    link->enet = enet;
    link->port = port;
    ice_init(&link->ice, clock_now());
    gate_init(&link->gate);
    crypto_shorthash_keygen(link->bucket_key);
    peer_table_add_link(table, &link->base);
    enet_link_share_port(enet, (PortGuest){link, claim});
    return link;
}

WebrtcOffer webrtc_link_offer(WebrtcLink *link, Microseconds now) {
    WebrtcOffer offer = {0};
    make_certificate(link);
    if (link->listener != NULL) {
        ice_offer(&link->ice, now, &offer);
        memcpy(offer.fingerprint, dtls_listener_fingerprint(link->listener),
               sizeof offer.fingerprint);
    }
    return offer;
}
