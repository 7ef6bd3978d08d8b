#include "tests/link/rig.h"

#include <stdlib.h>

#include "base/memory.h"

static void note_packet(Received *received, Channel channel, size_t size) {
    received->packets[channel]++;
    received->last_size = size;
}

static void peer_connected(void *context, uint32_t peer, PeerAddress address, Microseconds now) {
    (void)now;
    Rig *rig = context;
    rig->connected++;
    rig->last_peer = peer;
    rig->last_address = address;
}

static void peer_received(void *rig, uint32_t peer, Channel channel, const uint8_t *packet,
                          size_t size, Microseconds now) {
    (void)peer;
    (void)packet;
    ((Rig *)rig)->arrived_at = now;
    note_packet(&((Rig *)rig)->received, channel, size);
}

static void peer_lost(void *rig, uint32_t peer, Microseconds now) {
    (void)peer;
    (void)now;
    ((Rig *)rig)->lost++;
}

static void answer_query(void *rig, A2sKind question, A2sPacket *answer) {
    (void)question;
    a2s_write_info(answer, &(ServerInfo){.name = "Den", .players = ((Rig *)rig)->connected});
}

void rig_listen(Rig *rig, NetAddress address) {
    Error error;
    rig->port = udp_port_create(address, &error);
    rig->table = peer_table_create((LinkLimits){100, 0, true},
                                   (PeerHooks){rig, peer_connected, peer_received, peer_lost});
    rig->link = enet_link_create(rig->table, rig->port, (QueryHook){rig, answer_query}, &error);
}

int rig_create(void **state) {
    Rig *rig = *state = memory_new(1, sizeof *rig);
    NetAddress loopback = {htonl(INADDR_LOOPBACK), 0};
    rig_listen(rig, loopback);
    rig->bare = net_host_create(&loopback, 1, NULL, NULL);
    return rig->port == NULL || rig->link == NULL || rig->bare == NULL;
}

int rig_destroy(void **state) {
    Rig *rig = *state;
    for (uint32_t i = 0; i < rig->caller_count; i++) {
        dial_destroy(rig->callers[i].dial);
    }
    enet_host_destroy(rig->bare);
    peer_table_destroy(rig->table);
    udp_port_destroy(rig->port);
    free(rig);
    return 0;
}

void rig_step(Rig *rig) {
    peer_table_service(rig->table);
    for (uint32_t i = 0; i < rig->caller_count; i++) {
        if (!rig->callers[i].frozen) {
            dial_service(rig->callers[i].dial);
        }
    }
    usleep(100);
}

static void caller_opened(void *caller) {
    ((Caller *)caller)->open = true;
}

static void caller_received(void *caller, Channel channel, const uint8_t *packet, size_t size) {
    (void)packet;
    note_packet(&((Caller *)caller)->received, channel, size);
}

static void caller_lost(void *caller, const char *why) {
    error_set(&((Caller *)caller)->lost, "%s", why);
}

Caller *rig_begin_call(Rig *rig) {
    Caller *caller = &rig->callers[rig->caller_count++];
    caller->dial = dial_create(udp_port_address(rig->port),
                               (DialHooks){caller, caller_opened, caller_received, caller_lost});
    dial_open(caller->dial);
    return caller;
}

Caller *rig_call(Rig *rig) {
    uint32_t before = rig->connected;
    Caller *caller = rig_begin_call(rig);
    RIG_UNTIL(rig, (caller->open && rig->connected > before) || caller->lost.text[0] != '\0');
    return caller;
}

void rig_send_bare(Rig *rig, const void *bytes, size_t size) {
    NetAddress server = udp_port_address(rig->port);
    struct sockaddr_in to = {
        .sin_family = AF_INET, .sin_port = htons(server.port), .sin_addr = {server.ip}};
    assert_int_equal(sendto(rig->bare->socket, bytes, size, 0, (struct sockaddr *)&to, sizeof to),
                     size);
}

size_t rig_receive_bare(Rig *rig, uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU]) {
    ssize_t size;
    RIG_UNTIL(rig, (size = recv(rig->bare->socket, bytes, ENET_PROTOCOL_MAXIMUM_MTU, 0)) > 0);
    return (size_t)size;
}

uint32_t rig_ask_cookie(Rig *rig) {
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    Knock knock;
    net_send_knock(rig->bare->socket, udp_port_address(rig->port), (Knock){.kind = KNOCK_ASK});
    assert_true(knock_read(bytes, rig_receive_bare(rig, bytes), &knock));
    return knock.value;
}

ENetPeer *rig_connect_bare(Rig *rig, uint32_t cookie_error) {
    uint32_t cookie = rig_ask_cookie(rig);
    ENetAddress server = net_enet_address(udp_port_address(rig->port));
    rig->bare->peers->mtu = ENET_PROTOCOL_MAXIMUM_MTU;
    ENetPeer *peer = enet_host_connect(rig->bare, &server, CHANNEL_COUNT, cookie + cookie_error);
    enet_host_flush(rig->bare);
    return peer;
}

ENetPeer *rig_open_bare(Rig *rig) {
    ENetPeer *peer = rig_connect_bare(rig, 0);
    uint32_t before = rig->connected;
    ENetEvent event;
    RIG_UNTIL(rig, enet_host_service(rig->bare, &event, 0) == 0 && rig->connected > before);
    return peer;
}

LinkCounters rig_counters(const Rig *rig) {
    return peer_table_counters(rig->table, NULL);
}
