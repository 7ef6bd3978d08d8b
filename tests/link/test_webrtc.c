/* The WebRTC link, with native clients. They reach it through a relay that can lose datagrams. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "base/check.h"
#include "client/link/webrtc_dial.h"
#include "proto/io/webrtc/data_channels.h"
#include "server/link/webrtc/ice.h"
#include "server/link/webrtc/webrtc_link.h"
#include "tests/link/rig.h"

enum { GUESTS_MAX = 24, STEPS_MAX = 100000 };

static const uint8_t PAYLOAD[SERVER_CONTROL_MAX];

typedef struct Guest {
    WebrtcDial *dial;
    bool open, frozen;
    Error lost;
    Received received;
    uint32_t next_number; /* of the control packets that hold one */
} Guest;

typedef struct Stage {
    Rig *rig;
    WebrtcLink *link;
    WebrtcOffer offer;
    Guest guests[GUESTS_MAX];
    uint32_t guest_count;

    /* The rig's bare socket is the relay, for one guest. */
    bool relays, cut;
    uint32_t relayed, lose_every;
    NetAddress relayed_guest;
} Stage;

static Stage stage;

static int stage_create(void **state) {
    int failed = rig_create(state);
    stage = (Stage){.rig = *state};
    Error error;
    stage.link = webrtc_link_create(stage.rig->table, stage.rig->link, stage.rig->port, &error);
    stage.offer = webrtc_link_offer(stage.link, clock_now());
    return failed;
}

static int stage_destroy(void **state) {
    for (uint32_t i = 0; i < stage.guest_count; i++) {
        webrtc_dial_destroy(stage.guests[i].dial);
    }
    return rig_destroy(state);
}

#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, stage_create, stage_destroy)

static void relay(void) {
    uint8_t bytes[UDP_DATAGRAM_MAX];
    ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
    NetAddress server = udp_port_address(stage.rig->port);
    ENetAddress from;
    for (int size; (size = enet_socket_receive(stage.rig->bare->socket, &from, &buffer, 1)) > 0;) {
        assert_true(size + 48 <= 1280);
        bool upward = from.port != server.port;
        if (upward) {
            stage.relayed_guest = (NetAddress){from.host, from.port};
        }
        stage.relayed++;
        if (!stage.cut && (stage.lose_every == 0 || stage.relayed % stage.lose_every != 0)) {
            net_send_datagram(stage.rig->bare->socket, upward ? server : stage.relayed_guest, bytes,
                              (size_t)size);
        }
    }
}

static void step(void) {
    rig_step(stage.rig);
    if (stage.relays) {
        relay();
    }
    for (uint32_t i = 0; i < stage.guest_count; i++) {
        if (!stage.guests[i].frozen) {
            webrtc_dial_service(stage.guests[i].dial);
        }
    }
}

#define UNTIL(condition)                                                                           \
    for (int steps = 0; !(condition); steps++) {                                                   \
        assert_true(steps < STEPS_MAX);                                                            \
        step();                                                                                    \
    }

static void guest_opened(void *guest) {
    ((Guest *)guest)->open = true;
}

static void guest_received(void *context, Channel channel, const uint8_t *packet, size_t size) {
    Guest *guest = context;
    guest->received.packets[channel]++;
    guest->received.last_size = size;
    if (channel == CHANNEL_CONTROL && size == sizeof guest->next_number) {
        assert_memory_equal(packet, &guest->next_number, size);
        guest->next_number++;
    }
}

static void guest_lost(void *guest, const char *why) {
    error_set(&((Guest *)guest)->lost, "%s", why);
}

static Guest *begin_visit(const char *host, uint16_t port) {
    Guest *guest = &stage.guests[stage.guest_count++];
    PeerAddress address;
    assert_true(peer_address_parse(host, &address));
    guest->dial = webrtc_dial_create(address, port,
                                     (DialHooks){guest, guest_opened, guest_received, guest_lost});
    webrtc_dial_set_offer(guest->dial, &stage.offer);
    webrtc_dial_open(guest->dial);
    return guest;
}

static Guest *begin_direct_visit(void) {
    return begin_visit("127.0.0.1", udp_port_address(stage.rig->port).port);
}

static Guest *visit(void) {
    uint32_t before = stage.rig->connected;
    stage.relays = true;
    Guest *guest = begin_visit("127.0.0.1", stage.rig->bare->address.port);
    UNTIL(guest->open && stage.rig->connected > before);
    return guest;
}

static void send_down(Channel channel, const void *packet, size_t size) {
    peer_table_send(stage.rig->table, stage.rig->last_peer, channel, packet, size);
}

static LinkCounters counters(void) {
    return peer_table_counters(stage.rig->table, "webrtc");
}

static uint32_t thread_count(void) {
    DIR *folder = opendir("/proc/self/task");
    assert_non_null(folder);
    uint32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

static void usrsctp_starts_only_with_the_first_connection(void **state) {
    (void)state;
    assert_int_equal(thread_count(), 1);
    visit();
    assert_int_equal(thread_count(), 2);
}

static void the_longest_packets_cross_both_channels_both_ways(void **state) {
    Rig *rig = *state;
    Guest *guest = visit();
    assert_string_equal(peer_table_link_name(rig->table, rig->last_peer), "webrtc");
    const size_t longest_down[] = {SERVER_CONTROL_MAX, PACKET_MAX};
    for (Channel channel = CHANNEL_COUNT; channel-- > 0;) {
        webrtc_dial_send(guest->dial, channel, PAYLOAD, CLIENT_PACKET_MAX);
        send_down(channel, PAYLOAD, longest_down[channel]);
        UNTIL(rig->received.packets[channel] == 1 && guest->received.packets[channel] == 1);
        assert_int_equal(rig->received.last_size, CLIENT_PACKET_MAX);
        assert_int_equal(guest->received.last_size, longest_down[channel]);
    }
}

static void the_longest_snapshot_is_one_datagram(void **state) {
    visit();
    uint64_t before = rig_counters(*state).datagrams_out;
    send_down(CHANNEL_STATE, PAYLOAD, PACKET_MAX);
    assert_int_equal(rig_counters(*state).datagrams_out - before, 1);
}

static void many_open_at_once_beside_enet(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    for (int i = 0; i < GUESTS_MAX; i++) {
        begin_direct_visit();
    }
    UNTIL(rig->connected == GUESTS_MAX + 1);
    for (PeerId peer = 0; peer <= GUESTS_MAX; peer++) {
        peer_table_send(rig->table, peer, CHANNEL_CONTROL, PAYLOAD, 9);
    }
    for (int i = 0; i < GUESTS_MAX; i++) {
        UNTIL(stage.guests[i].received.packets[CHANNEL_CONTROL] == 1);
    }
    UNTIL(caller->received.last_size == 9);
    assert_int_equal(rig_counters(rig).malformed, 0);
}

static void under_loss_it_opens_and_control_packets_come_in_order(void **state) {
    (void)state;
    stage.lose_every = 5;
    Guest *guest = visit();
    for (uint32_t number = 0; number < 60; number++) {
        send_down(CHANNEL_CONTROL, &number, sizeof number);
        step();
    }
    UNTIL(guest->next_number == 60);
}

static void an_outage_leaves_one_old_snapshot_and_resends_none(void **state) {
    (void)state;
    Guest *guest = visit();
    stage.cut = true;
    for (int i = 0; i < 200; i++) {
        send_down(CHANNEL_STATE, PAYLOAD, 1000);
    }
    step();
    stage.cut = false;
    UNTIL((send_down(CHANNEL_STATE, PAYLOAD, 7), guest->received.last_size == 7));
    assert_in_range(guest->received.packets[CHANNEL_STATE], 1, 8);
    assert_true(webrtc_dial_traffic(guest->dial).bytes_down < 4000);
}

static void ping_is_the_round_trip(void **state) {
    Rig *rig = *state;
    visit();
    for (int steps = 0; peer_table_ping_ms(rig->table, rig->last_peer) < 10; steps++) {
        assert_true(steps < 200);
        send_down(CHANNEL_STATE, PAYLOAD, 7);
        usleep(20000); /* the network's delay */
        step();
    }
}

static void a_client_that_does_not_read_is_dropped_at_the_cap(void **state) {
    Rig *rig = *state;
    const size_t sizes[] = {1, SERVER_CONTROL_MAX};
    const int counts[] = {3000, 40};
    for (uint32_t i = 0; i < 2; i++) {
        Guest *guest = begin_direct_visit();
        UNTIL(guest->open && rig->connected == i + 1);
        guest->frozen = true;
        for (int sent = 0; sent < counts[i]; sent++) {
            send_down(CHANNEL_CONTROL, PAYLOAD, sizes[i]);
        }
        UNTIL(rig->lost == i + 1);
        assert_int_equal(counters().backlog_closes, i + 1);
    }
}

static void a_packet_over_the_limit_ends_the_connection(void **state) {
    Rig *rig = *state;
    Guest *guest = visit();
    webrtc_dial_send(guest->dial, CHANNEL_CONTROL, PAYLOAD, CLIENT_PACKET_MAX + 1);
    UNTIL(rig->lost == 1 && guest->lost.text[0] != '\0');
    assert_int_equal(rig->received.packets[CHANNEL_CONTROL], 0);
}

static void what_the_server_sent_before_its_close_arrives(void **state) {
    Rig *rig = *state;
    Guest *guest = visit();
    send_down(CHANNEL_CONTROL, PAYLOAD, SERVER_CONTROL_MAX);
    peer_table_close(rig->table, rig->last_peer);
    UNTIL(guest->lost.text[0] != '\0' && peer_table_is_idle(rig->table));
    assert_int_equal(guest->received.last_size, SERVER_CONTROL_MAX);
    assert_string_equal(guest->lost.text, "The connection to the server ended.");
    assert_int_equal(rig->lost, 0);
}

static void a_client_leaves_and_returns_and_the_link_is_idle_between(void **state) {
    Rig *rig = *state;
    Guest *guest = begin_direct_visit();
    for (uint32_t round = 1; round <= 5; round++) {
        UNTIL(guest->open && rig->connected == round);
        webrtc_dial_send(guest->dial, CHANNEL_CONTROL, PAYLOAD, 3);
        webrtc_dial_close(guest->dial);
        UNTIL(rig->lost == round && webrtc_dial_is_closed(guest->dial));
        assert_int_equal(rig->received.packets[CHANNEL_CONTROL], round);
        UNTIL(peer_table_is_idle(rig->table));
        guest->open = false;
        webrtc_dial_open(guest->dial);
    }
}

/* Runs a client just until the server has a place for it. */
static void leave_half_open(void) {
    uint32_t before = counters().connections;
    Guest *guest = begin_direct_visit();
    guest->frozen = true;
    UNTIL(counters().connections > before || (webrtc_dial_service(guest->dial), false));
}

static void stuck_connections_end_and_free_their_places_and_a_quiet_one_stays(void **state) {
    Rig *rig = *state;
    Guest *quiet = begin_direct_visit();
    UNTIL(quiet->open && rig->connected == 1);
    Guest *never_closes = begin_direct_visit();
    UNTIL(never_closes->open && rig->connected == 2);
    never_closes->frozen = true;
    peer_table_close(rig->table, rig->last_peer);
    visit();
    stage.cut = true;
    leave_half_open();
    UNTIL(counters().connections == 1);
    assert_int_equal(rig->connected, 3);
    assert_int_equal(rig->lost, 1);
    assert_string_equal(quiet->lost.text, "");
    assert_string_equal(peer_table_link_name(rig->table, 0), "webrtc");
    for (uint32_t i = 1; i <= 3; i++) {
        begin_direct_visit();
        UNTIL(rig->connected == 3 + i);
    }
}

static void handshakes_count_toward_an_addresss_share(void **state) {
    Rig *rig = *state;
    peer_table_set_limits(rig->table, (LinkLimits){100, 2, true});
    rig_call(rig);
    visit();
    uint64_t before = counters().over_limit;
    begin_direct_visit();
    UNTIL(counters().over_limit > before + 1);
    assert_int_equal(counters().connections, 1);
}

static void a_client_refuses_another_certificate(void **state) {
    Rig *rig = *state;
    stage.offer.fingerprint[0] = stage.offer.fingerprint[0] == 'A' ? 'B' : 'A';
    Guest *guest = begin_direct_visit();
    UNTIL(guest->lost.text[0] != '\0' && peer_table_is_idle(rig->table));
    assert_string_equal(guest->lost.text, "The WebRTC handshake failed.");
    assert_int_equal(rig->connected, 0);
}

static StunPacket write_check(const WebrtcOffer *offer) {
    char username[STUN_USERNAME_MAX];
    snprintf(username, sizeof username, "%s:", offer->ufrag);
    StunPacket check;
    stun_write_request(&check, PAYLOAD, username, offer->password);
    return check;
}

static size_t send_check(const WebrtcOffer *offer) {
    StunPacket check = write_check(offer);
    rig_send_bare(stage.rig, check.bytes, check.size);
    return check.size;
}

/* After a stall DTLS repeats its hello at once, which would upset the counts. */
static void send_once(void *context, const uint8_t *bytes, size_t size) {
    size_t *last_size = context;
    if (size != *last_size) {
        rig_send_bare(stage.rig, bytes, size);
    }
    *last_size = size;
}

static size_t send_hello(DataChannels *channels) {
    static size_t size;
    size = 0;
    data_channels_start(channels, dtls_connect(stage.offer.fingerprint), PACKET_MAX,
                        (ChannelHooks){.context = &size, .send = send_once}, clock_now());
    return size;
}

static void an_unproven_address_gets_no_more_than_it_sent_and_no_memory(void **state) {
    Rig *rig = *state;
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    size_t asked = send_check(&stage.offer);
    assert_in_range(rig_receive_bare(rig, bytes), 1, asked);

    DataChannels channels;
    asked = send_hello(&channels);
    size_t size = rig_receive_bare(rig, bytes);
    assert_in_range(size, 1, asked);

    /* The reply ends with the cookie. A wrong one only earns the right one again. */
    bytes[size - 1] ^= 1;
    data_channels_feed(&channels, bytes, size, clock_now());
    assert_int_equal(rig_receive_bare(rig, bytes), size);
    assert_int_equal(rig_counters(rig).datagrams_out, 3);
    assert_true(peer_table_is_idle(rig->table));
    data_channels_stop(&channels);
}

static void a_check_with_the_wrong_password_gets_no_answer(void **state) {
    WebrtcOffer other = webrtc_link_offer(stage.link, clock_now());
    memcpy(other.password, stage.offer.password, sizeof other.password);
    send_check(&other);
    UNTIL(counters().bad_cookies == 1);
    assert_int_equal(rig_counters(*state).datagrams_out, 0);
}

static void a_live_enet_peer_is_never_diverted(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_open_bare(rig);
    DataChannels channels;
    send_check(&stage.offer);
    send_hello(&channels);
    data_channels_stop(&channels);
    net_peer_send(peer, CHANNEL_CONTROL, PAYLOAD, 7);
    enet_host_flush(rig->bare);
    UNTIL(rig->received.last_size == 7);
    assert_int_equal(rig_counters(rig).malformed, 2);
}

static void forged_records_do_not_end_a_connection(void **state) {
    Rig *rig = *state;
    Guest *guest = visit();
    for (uint8_t type = 20; type <= 23; type++) {
        for (uint8_t length = 0; length < 40; length++) {
            for (uint8_t epoch = 0; epoch < 3; epoch++) {
                uint8_t record[64] = {type, 0xFE, 0xFD, 0, epoch, [8] = 1, [12] = length, 2, 40};
                rig_send_bare(rig, record, 13U + length);
            }
            step();
        }
    }
    webrtc_dial_send(guest->dial, CHANNEL_CONTROL, PAYLOAD, 7);
    UNTIL(rig->received.last_size == 7 || rig->lost > 0);
    assert_int_equal(rig->lost, 0);
}

static void an_address_gets_only_so_many_answers_a_second(void **state) {
    Rig *rig = *state;
    peer_table_set_limits(rig->table, (LinkLimits){100, 2, true});
    Microseconds began = clock_now();
    for (int i = 0; i < 100; i++) {
        DataChannels channels;
        send_check(&stage.offer);
        send_hello(&channels);
        data_channels_stop(&channels);
        step();
    }
    UNTIL(rig_counters(rig).datagrams_in == 200);
    uint64_t seconds = clock_now() / SECONDS(1) - began / SECONDS(1) + 1;
    assert_in_range(rig_counters(rig).datagrams_out, 1, 16 * seconds);
    assert_int_equal(counters().over_limit, 200 - rig_counters(rig).datagrams_out);
}

static void a_player_is_heard_behind_more_checks_than_there_is_time_for(void **state) {
    Rig *rig = *state;
    Guest *guest = begin_direct_visit();
    UNTIL(guest->open && rig->connected == 1);
    uint64_t before = counters().over_limit;
    for (int i = 0; i < 2000; i++) {
        send_check(&stage.offer);
    }
    UNTIL((webrtc_dial_send(guest->dial, CHANNEL_STATE, PAYLOAD, 7), rig->received.last_size == 7));

    /* A system with small socket buffers drops most of them itself. */
    assert_true(counters().over_limit > before || rig_counters(rig).socket_drops > 0);
}

static void a_players_own_checks_are_limited_too(void **state) {
    Rig *rig = *state;
    visit();
    uint64_t before = counters().over_limit;
    for (int sent = 0; counters().over_limit == before; sent++) {
        assert_true(sent < 500);
        send_check(&stage.offer);
        step();
    }
    assert_int_equal(rig->lost, 0);
}

static void a_flood_of_genuine_packets_ends_the_connection(void **state) {
    Rig *rig = *state;
    Guest *guest = begin_direct_visit();
    UNTIL(guest->open && rig->connected == 1);
    uint64_t before = counters().over_limit;
    for (int rounds = 0; rig->lost == 0; rounds++) {
        assert_true(rounds < 2000);
        for (int i = 0; i < 20; i++) {
            webrtc_dial_send(guest->dial, CHANNEL_CONTROL, PAYLOAD, 1);
        }
        step();
    }
    assert_true(counters().over_limit > before);
    assert_true(rig->received.packets[CHANNEL_CONTROL] > 500);
}

static void an_offer_expires_unless_its_source_is_connected(void **state) {
    (void)state;
    Ice ice;
    ice_init(&ice, SECONDS(1000));
    WebrtcOffer offer;
    ice_offer(&ice, SECONDS(1100), &offer);
    StunPacket request = write_check(&offer);
    StunMessage check;
    assert_true(stun_read(request.bytes, request.size, &check));
    UdpDatagram datagram = {.bytes = request.bytes, .size = request.size};
    StunPacket answer;
    assert_true(ice_answer(&ice, &check, &datagram, false, SECONDS(1160), &answer));
    assert_false(ice_answer(&ice, &check, &datagram, false, SECONDS(1161), &answer));
    assert_true(ice_answer(&ice, &check, &datagram, true, SECONDS(9000), &answer));
}

/* A client's socket is connected, so it takes no reply from any address but the one it asked. */
static void a_port_on_every_address_serves_both_families(void **state) {
    Rig *rig = *state;
    Error error;
    peer_table_destroy(rig->table);
    udp_port_destroy(rig->port);
    rig_listen(rig, (NetAddress){htonl(INADDR_ANY), 0});
    assert_true(udp_port_has_ipv6(rig->port));
    stage.link = webrtc_link_create(rig->table, rig->link, rig->port, &error);
    stage.offer = webrtc_link_offer(stage.link, clock_now());
    const char *hosts[] = {"::1", "2001:db8::1", "2001:db8::2", "127.0.0.2"};
    for (uint32_t i = 0; i < COUNT_OF(hosts); i++) {
        Guest *guest = begin_visit(hosts[i], udp_port_address(rig->port).port);
        UNTIL(guest->open && rig->connected == i + 1);
        assert_int_equal(peer_address_is_ipv4(rig->last_address), strchr(hosts[i], ':') == NULL);
        send_down(CHANNEL_STATE, PAYLOAD, PACKET_MAX);
        UNTIL(guest->received.last_size == PACKET_MAX);
    }
}

int main(int count, char **arguments) {
    /* e2e.networks runs this one, in a network of its own. */
    if (count == 2 && strcmp(arguments[1], "--own-network") == 0) {
        const struct CMUnitTest wide[] = {STAGE_TEST(a_port_on_every_address_serves_both_families)};
        return cmocka_run_group_tests(wide, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        STAGE_TEST(usrsctp_starts_only_with_the_first_connection),
        STAGE_TEST(the_longest_packets_cross_both_channels_both_ways),
        STAGE_TEST(the_longest_snapshot_is_one_datagram),
        STAGE_TEST(many_open_at_once_beside_enet),
        STAGE_TEST(under_loss_it_opens_and_control_packets_come_in_order),
        STAGE_TEST(an_outage_leaves_one_old_snapshot_and_resends_none),
        STAGE_TEST(ping_is_the_round_trip),
        STAGE_TEST(a_client_that_does_not_read_is_dropped_at_the_cap),
        STAGE_TEST(a_packet_over_the_limit_ends_the_connection),
        STAGE_TEST(what_the_server_sent_before_its_close_arrives),
        STAGE_TEST(a_client_leaves_and_returns_and_the_link_is_idle_between),
        STAGE_TEST(stuck_connections_end_and_free_their_places_and_a_quiet_one_stays),
        STAGE_TEST(handshakes_count_toward_an_addresss_share),
        STAGE_TEST(a_client_refuses_another_certificate),
        STAGE_TEST(an_unproven_address_gets_no_more_than_it_sent_and_no_memory),
        STAGE_TEST(a_check_with_the_wrong_password_gets_no_answer),
        STAGE_TEST(a_live_enet_peer_is_never_diverted),
        STAGE_TEST(forged_records_do_not_end_a_connection),
        STAGE_TEST(an_address_gets_only_so_many_answers_a_second),
        STAGE_TEST(a_player_is_heard_behind_more_checks_than_there_is_time_for),
        STAGE_TEST(a_players_own_checks_are_limited_too),
        STAGE_TEST(a_flood_of_genuine_packets_ends_the_connection),
        cmocka_unit_test(an_offer_expires_unless_its_source_is_connected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
