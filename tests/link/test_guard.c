/* What the ENet link does with clients that break the rules. */
#include "tests/link/rig.h"

static const uint8_t PAYLOAD[SERVER_CONTROL_MAX];

static void a_connect_without_its_cookie_takes_no_slot(void **state) {
    Rig *rig = *state;
    rig_connect_bare(rig, 1);
    RIG_UNTIL(rig, rig_counters(rig).bad_cookies == 1);
    assert_int_equal(rig_counters(rig).connections, 0);
    assert_true(peer_table_is_idle(rig->table));
}

static void a_half_open_connection_loses_its_slot_in_seconds(void **state) {
    Rig *rig = *state;
    rig_connect_bare(rig, 0);
    RIG_UNTIL(rig, rig_counters(rig).connections == 1);
    for (int i = 0; i < 20; i++) {
        clock_skip(MILLISECONDS(250));
        rig_step(rig);
    }
    assert_int_equal(rig_counters(rig).connections, 0);
    assert_int_equal(rig->connected + rig->lost, 0);
}

static void no_reply_to_a_stranger_is_larger_than_its_request(void **state) {
    Rig *rig = *state;
    uint8_t reply[ENET_PROTOCOL_MAXIMUM_MTU];
    A2sPacket request;
    for (A2sKind kind = A2S_ASK_INFO; kind <= A2S_ASK_RULES; kind++) {
        a2s_write_request(&request, (A2sRequest){kind, A2S_NO_CHALLENGE});
        rig_send_bare(rig, request.bytes, request.size - 1);
        rig_send_bare(rig, request.bytes, request.size);
        assert_in_range(rig_receive_bare(rig, reply), 1, request.size);
    }
    knock_write((Knock){.kind = KNOCK_ASK}, request.bytes);
    rig_send_bare(rig, request.bytes, KNOCK_SIZE - 1);
    rig_send_bare(rig, request.bytes, KNOCK_SIZE);
    assert_in_range(rig_receive_bare(rig, reply), 1, KNOCK_SIZE);
    assert_int_equal(rig_counters(rig).datagrams_out, 4);
    assert_int_equal(rig_counters(rig).queries, 0);
}

static void a_reply_is_never_answered(void **state) {
    Rig *rig = *state;
    A2sPacket reply;
    a2s_write_challenge(&reply, 1);
    rig_send_bare(rig, reply.bytes, reply.size);
    knock_write((Knock){.kind = KNOCK_COOKIE}, reply.bytes);
    rig_send_bare(rig, reply.bytes, KNOCK_SIZE);
    RIG_UNTIL(rig, rig_counters(rig).malformed == 2);
    assert_int_equal(rig_counters(rig).datagrams_out, 0);
}

static void a_caller_is_told_when_there_is_no_slot(void **state) {
    Rig *rig = *state;
    peer_table_set_limits(rig->table, (LinkLimits){.slots = 1});
    assert_true(rig_call(rig)->open);
    assert_string_equal(rig_call(rig)->lost.text, "The server is full.");
    peer_table_set_limits(rig->table, (LinkLimits){.slots = 9, .slots_per_address = 1});
    assert_string_equal(rig_call(rig)->lost.text,
                        "The server has too many connections from your address.");
}

static void empty_and_oversized_datagrams_are_counted_and_stop_nothing(void **state) {
    Rig *rig = *state;
    rig_send_bare(rig, PAYLOAD, 0);
    rig_send_bare(rig, PAYLOAD, 9000);
    assert_true(rig_call(rig)->open);
    assert_int_equal(rig_counters(rig).malformed, 2);
}

static void one_service_reads_past_enets_256_datagrams(void **state) {
    Rig *rig = *state;
    for (int i = 0; i < 300; i++) {
        rig_send_bare(rig, PAYLOAD, 10);
    }
    /* A pass that runs out of time says so, by not being idle. */
    do {
        peer_table_service(rig->table);
    } while (!peer_table_is_idle(rig->table));
    assert_int_equal(rig_counters(rig).malformed, 300);
}

static void the_receive_buffer_is_raised_and_its_drops_are_counted(void **state) {
    Rig *rig = *state;
    int enets_own;
    socklen_t size = sizeof enets_own;
    assert_int_equal(getsockopt(rig->bare->socket, SOL_SOCKET, SO_RCVBUF, &enets_own, &size), 0);
    uint32_t granted = rig_counters(rig).receive_buffer_bytes;
    assert_true(granted >= (uint32_t)enets_own);
    uint32_t sent = granted / sizeof PAYLOAD + 10;
    for (uint32_t i = 0; i < sent; i++) {
        rig_send_bare(rig, PAYLOAD, sizeof PAYLOAD);
    }
    RIG_UNTIL(rig, rig_counters(rig).socket_drops + rig_counters(rig).malformed == sent);
    assert_true(rig_counters(rig).socket_drops > 0);
}

static void a_claimed_mtu_is_not_used(void **state) {
    Rig *rig = *state;
    rig_open_bare(rig);
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, 4000);
    for (size_t total = 0; total < 4000;) {
        size_t size = rig_receive_bare(rig, bytes);
        assert_true(size <= DATAGRAM_MAX);
        total += size;
    }
}

static void a_disconnect_with_the_wrong_connection_id_is_ignored(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_open_bare(rig);
    uint64_t before = rig_counters(rig).datagrams_in;
    peer->connectID++;
    enet_peer_disconnect_now(peer, 0);
    RIG_UNTIL(rig, rig_counters(rig).datagrams_in > before);
    assert_int_equal(rig->lost, 0);
}

static void messages_behind_a_gap_cannot_pile_up(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_open_bare(rig);
    peer->channels[CHANNEL_CONTROL].outgoingReliableSequenceNumber++;
    for (int i = 0; i < 1000; i++) {
        net_peer_send(peer, CHANNEL_CONTROL, PAYLOAD, 1);
    }
    enet_host_flush(rig->bare);
    RIG_UNTIL(rig, rig_counters(rig).over_limit > 0);
    assert_int_equal(rig->received.packets[CHANNEL_CONTROL], 0);
}

static void a_peer_that_takes_nothing_is_dropped_at_its_backlog_cap(void **state) {
    Rig *rig = *state;
    rig_call(rig)->frozen = true;
    Caller *reader = rig_call(rig);
    for (uint32_t i = 1; i <= 40; i++) {
        peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, sizeof PAYLOAD);
        peer_table_send(rig->table, 1, CHANNEL_CONTROL, PAYLOAD, sizeof PAYLOAD);
        RIG_UNTIL(rig, reader->received.packets[CHANNEL_CONTROL] == i);
    }
    clock_skip(MILLISECONDS(300));
    RIG_UNTIL(rig, rig->lost == 1);
    assert_int_equal(rig_counters(rig).backlog_closes, 1);
    assert_int_equal(rig_counters(rig).connections, 1);
}

static void a_datagram_from_port_0_is_dropped_unanswered(void **state) {
    Rig *rig = *state;
    uint8_t knock[KNOCK_SIZE];
    knock_write((Knock){.kind = KNOCK_ASK}, knock);

    /* No ordinary socket sends from there, so a guard is called as the link would call it. */
    Guard guard = {.port = rig->port};
    UdpDatagram datagram = {.bytes = knock, .size = sizeof knock};
    assert_int_equal(guard_inspect(&guard, &datagram).kind, DATAGRAM_BAD);
    assert_int_equal(guard.malformed, 1);
    assert_int_equal(rig_counters(rig).datagrams_out, 0);
}

static enet_uint32 wrong_checksum(const ENetBuffer *buffers, size_t count) {
    return enet_crc32(buffers, count) + 1;
}

/* After a crash, the system or a router may give the next game the same port. */
static void a_new_connection_from_the_port_of_a_dead_one_opens_at_once(void **state) {
    Rig *rig = *state;
    uint32_t cookie = rig_ask_cookie(rig);
    enet_peer_reset(rig_open_bare(rig));
    ENetAddress server = net_enet_address(udp_port_address(rig->port));
    enet_host_connect(rig->bare, &server, CHANNEL_COUNT, cookie);
    enet_host_flush(rig->bare);
    uint64_t read = rig_counters(rig).datagrams_in;
    RIG_UNTIL(rig, rig_counters(rig).datagrams_in > read);
    assert_int_equal(rig->lost, 1);
    RIG_UNTIL(rig, enet_host_service(rig->bare, &(ENetEvent){0}, 0) == 0 && rig->connected == 2);
    assert_int_equal(rig_counters(rig).connections, 1);
}

static void a_connect_that_enet_rejects_keeps_no_place(void **state) {
    Rig *rig = *state;
    peer_table_set_limits(rig->table, (LinkLimits){.slots = 1});
    rig->bare->checksum = wrong_checksum;
    rig_connect_bare(rig, 0);
    RIG_UNTIL(rig, rig_counters(rig).datagrams_in == 2);
    assert_true(rig_call(rig)->open);
}

/* ENet reports the opening after it has freed the peer's channels. */
static void a_connection_may_open_and_close_in_one_datagram(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_connect_bare(rig, 0);
    ENetEvent event;
    RIG_UNTIL(rig, enet_host_service(rig->bare, &event, 0) == 1);
    enet_peer_ping(peer);
    ENetOutgoingCommand *queued = enet_list_back(&peer->outgoingCommands);
    queued->command.header.command =
        ENET_PROTOCOL_COMMAND_DISCONNECT | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
    enet_host_flush(rig->bare);
    RIG_UNTIL(rig, rig->lost == 1);
    assert_int_equal(rig->connected, 1);
    assert_true(rig_call(rig)->open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_connect_without_its_cookie_takes_no_slot),
        FIXTURE_TEST(a_half_open_connection_loses_its_slot_in_seconds),
        FIXTURE_TEST(no_reply_to_a_stranger_is_larger_than_its_request),
        FIXTURE_TEST(a_reply_is_never_answered),
        FIXTURE_TEST(a_caller_is_told_when_there_is_no_slot),
        FIXTURE_TEST(empty_and_oversized_datagrams_are_counted_and_stop_nothing),
        FIXTURE_TEST(one_service_reads_past_enets_256_datagrams),
        FIXTURE_TEST(the_receive_buffer_is_raised_and_its_drops_are_counted),
        FIXTURE_TEST(a_claimed_mtu_is_not_used),
        FIXTURE_TEST(a_disconnect_with_the_wrong_connection_id_is_ignored),
        FIXTURE_TEST(messages_behind_a_gap_cannot_pile_up),
        FIXTURE_TEST(a_peer_that_takes_nothing_is_dropped_at_its_backlog_cap),
        FIXTURE_TEST(a_new_connection_from_the_port_of_a_dead_one_opens_at_once),
        FIXTURE_TEST(a_connect_that_enet_rejects_keeps_no_place),
        FIXTURE_TEST(a_connection_may_open_and_close_in_one_datagram),
        FIXTURE_TEST(a_datagram_from_port_0_is_dropped_unanswered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
