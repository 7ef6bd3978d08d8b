/* A well-behaved client, and the habits of ENet that the link has to work around. */
#include "base/check.h"
#include "client/link/query.h"
#include "proto/io/pool.h"
#include "tests/link/rig.h"

static const uint8_t PAYLOAD[SERVER_CONTROL_MAX];

static void the_largest_packets_cross_both_ways(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, SERVER_CONTROL_MAX);
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, CLIENT_PACKET_MAX);
    RIG_UNTIL(rig, caller->received.last_size == SERVER_CONTROL_MAX &&
                       rig->received.last_size == CLIENT_PACKET_MAX);
    assert_int_equal(rig_counters(rig).malformed, 0);
}

static void a_full_snapshot_is_one_datagram_with_42_bytes_of_headers(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 1);
    RIG_UNTIL(rig, rig->received.last_size == 1);
    peer_table_flush(rig->table);
    LinkCounters before = rig_counters(rig);
    peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, PACKET_MAX);
    peer_table_flush(rig->table);
    assert_int_equal(rig_counters(rig).datagrams_out - before.datagrams_out, 1);

    /* A ping that falls due just then rides along, for 6 bytes more. */
    assert_in_range(rig_counters(rig).bytes_out - before.bytes_out, PACKET_MAX + 42,
                    PACKET_MAX + 48);
    RIG_UNTIL(rig, caller->received.last_size == PACKET_MAX);
}

static void the_checksum_is_enets(void **state) {
    (void)state;
    uint8_t bytes[DATAGRAM_MAX] = {0};
    for (size_t size = 0; size < sizeof bytes; size++) {
        assert_int_equal(net_checksum(bytes, size),
                         enet_crc32(&(ENetBuffer){.data = bytes, .dataLength = size}, 1));
        bytes[size] = (uint8_t)(size * size + 7);
    }
}

static void a_snapshot_shares_the_datagram_of_a_control_message(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    peer_table_flush(rig->table);
    LinkCounters before = rig_counters(rig);
    peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, 10);
    peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, 100);
    peer_table_flush(rig->table);
    assert_int_equal(rig_counters(rig).datagrams_out - before.datagrams_out, 1);
    RIG_UNTIL(rig, caller->received.packets[CHANNEL_STATE] == 1);
    assert_int_equal(caller->received.packets[CHANNEL_CONTROL], 1);
}

static void a_lone_input_does_not_overtake_one_that_came_with_a_message(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 1);
    dial_send(caller->dial, CHANNEL_STATE, PAYLOAD, 2);
    dial_flush(caller->dial);
    dial_send(caller->dial, CHANNEL_STATE, PAYLOAD, 3);
    dial_flush(caller->dial);
    RIG_UNTIL(rig, rig->received.packets[CHANNEL_STATE] == 2);
    assert_int_equal(rig->received.last_size, 3);
}

static enet_uint32 wrong_checksum(const ENetBuffer *buffers, size_t count) {
    return enet_crc32(buffers, count) + 1;
}

static void a_lone_input_needs_its_connections_checksum(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_open_bare(rig);
    enet_host_flush(rig->bare);
    rig_step(rig);
    for (size_t size = 1; size <= 2; size++) {
        rig->bare->checksum = size == 1 ? wrong_checksum : enet_crc32;
        net_peer_send(peer, CHANNEL_STATE, PAYLOAD, size);
        enet_host_flush(rig->bare);
        rig_step(rig);
    }
    RIG_UNTIL(rig, rig->received.last_size == 2);
    assert_int_equal(rig->received.packets[CHANNEL_STATE], 1);
}

static void a_lone_input_that_is_late_or_repeated_is_dropped(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_open_bare(rig);
    enet_host_flush(rig->bare);
    rig_step(rig);
    static const enet_uint16 NUMBERS[] = {5, 5, 4, 6};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        peer->channels[CHANNEL_STATE].outgoingUnreliableSequenceNumber = NUMBERS[i];
        net_peer_send(peer, CHANNEL_STATE, PAYLOAD, i + 1);
        enet_host_flush(rig->bare);
    }
    RIG_UNTIL(rig, rig->received.last_size == COUNT_OF(NUMBERS));
    assert_int_equal(rig->received.packets[CHANNEL_STATE], 2);
}

/* A control message that waits to leave makes an input go through ENet. */
static void a_repeat_is_dropped_whichever_way_the_first_went(void **state) {
    Rig *rig = *state;
    ENetPeer *peer = rig_open_bare(rig);
    static const struct {
        enet_uint16 number;
        bool through_enet;
    } INPUTS[] = {{5, false}, {5, true}, {6, true}, {6, false}, {7, false}};
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        peer_table_flush(rig->table);
        if (INPUTS[i].through_enet) {
            peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, 1);
        }
        uint64_t before = rig_counters(rig).datagrams_in;
        peer->channels[CHANNEL_STATE].outgoingUnreliableSequenceNumber = INPUTS[i].number;
        net_peer_send(peer, CHANNEL_STATE, PAYLOAD, i + 1);
        enet_host_flush(rig->bare);
        RIG_UNTIL(rig, rig_counters(rig).datagrams_in > before);
    }
    RIG_UNTIL(rig, rig->received.last_size == COUNT_OF(INPUTS));
    assert_int_equal(rig->received.packets[CHANNEL_STATE], 3);
}

/* ENet's count of unreliable packets is full after 36 minutes of play. */
static void snapshots_and_inputs_go_on_past_enets_count(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    for (uint32_t sent = 0; sent < UINT16_MAX + 200;) {
        for (int i = 0; i < 50; i++, sent++) {
            peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, 1);
            dial_send(caller->dial, CHANNEL_STATE, PAYLOAD, 1);
            if (sent > UINT16_MAX - 200) {
                dial_flush(caller->dial);
            }
        }
        RIG_UNTIL(rig, caller->received.packets[CHANNEL_STATE] == sent &&
                           rig->received.packets[CHANNEL_STATE] == sent);
    }
}

static void no_snapshot_is_throttled_when_the_round_trip_grows(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    for (uint32_t i = 0; i < 300; i++) {
        peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, 1);
        peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, 100);
        peer_table_service(rig->table);
        clock_skip(MILLISECONDS(i < 250 ? 40 : 140));
        RIG_UNTIL(rig, caller->received.packets[CHANNEL_STATE] == i + 1);
    }
}

static void a_lost_control_message_does_not_hold_up_snapshots(void **state) {
    Rig *rig = *state;
    rig_open_bare(rig);
    uint8_t lost[ENET_PROTOCOL_MAXIMUM_MTU];
    peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, 500);
    while (rig_receive_bare(rig, lost) < 500) {
    }
    peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, 100);
    peer_table_flush(rig->table);
    ENetEvent event;
    assert_int_equal(enet_host_service(rig->bare, &event, 20000), 1);
    assert_int_equal(event.channelID, CHANNEL_STATE);
    enet_packet_destroy(event.packet);

    RIG_UNTIL(rig, enet_host_service(rig->bare, &event, 0) == 1);
    assert_int_equal(event.packet->dataLength, 500);
    enet_packet_destroy(event.packet);
}

static void what_was_sent_before_a_close_arrives(void **state) {
    Rig *rig = *state;
    Caller *dismissed = rig_call(rig);
    Caller *leaving = rig_call(rig);
    peer_table_send(rig->table, 0, CHANNEL_CONTROL, PAYLOAD, 5);
    peer_table_close(rig->table, 0);
    dial_send(leaving->dial, CHANNEL_CONTROL, PAYLOAD, 6);
    dial_close(leaving->dial);
    RIG_UNTIL(rig, peer_table_is_idle(rig->table) && dial_is_closed(leaving->dial) &&
                       dismissed->lost.text[0] != '\0');
    assert_int_equal(dismissed->received.last_size, 5);
    assert_int_equal(rig->received.last_size, 6);
    assert_int_equal(rig->lost, 1);
    assert_string_equal(leaving->lost.text, "");
}

static void a_slot_is_free_at_once_when_both_ends_close(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 1);
    RIG_UNTIL(rig, rig->received.last_size == 1);
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 2);
    dial_close(caller->dial);
    caller->frozen = true;
    RIG_UNTIL(rig, rig->received.last_size == 2);
    peer_table_close(rig->table, 0);
    peer_table_flush(rig->table);
    caller->frozen = false;
    RIG_UNTIL(rig, dial_is_closed(caller->dial));
    for (int i = 0; i < 100; i++) {
        rig_step(rig);
    }
    assert_true(peer_table_is_idle(rig->table));
}

static void only_a_silent_peer_is_lost(void **state) {
    Rig *rig = *state;
    Caller *quiet = rig_call(rig);
    rig_call(rig)->frozen = true;
    Microseconds began = clock_now();
    RIG_UNTIL(rig, (clock_skip(MILLISECONDS(20)), rig->lost == 1));
    assert_true(clock_now() - began > SECONDS(4));
    RIG_UNTIL(rig, (clock_skip(MILLISECONDS(20)), clock_now() - began > SECONDS(30)));
    assert_int_equal(rig->lost, 1);
    assert_string_equal(quiet->lost.text, "");
}

static void a_caller_whose_snapshots_have_stopped_outlasts_outages_of_3_s(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, 1);
    RIG_UNTIL(rig, caller->received.packets[CHANNEL_STATE] == 1);
    for (int i = 0; i < 3; i++) {
        Microseconds outage_at = clock_now() + MILLISECONDS(2600);
        RIG_UNTIL(rig, (clock_skip(MILLISECONDS(20)), clock_now() > outage_at));
        while (clock_now() < outage_at + SECONDS(3)) {
            clock_skip(MILLISECONDS(20));
            dial_service(caller->dial);
        }
    }
    assert_string_equal(caller->lost.text, "");
}

static void a_packet_has_the_time_of_its_arrival_and_not_of_its_reading(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);

    /* The system takes a moment to start stamping, so the first packets may have no time. */
    bool stamped = false;
    for (uint32_t i = 1; i <= 100 && !stamped; i++) {
        Microseconds before = clock_now();
        dial_send(caller->dial, CHANNEL_STATE, PAYLOAD, 1);
        dial_flush(caller->dial);
        Microseconds after = clock_now();
        usleep(20000);
        RIG_UNTIL(rig, rig->received.packets[CHANNEL_STATE] == i);
        stamped =
            rig->arrived_at + MILLISECONDS(2) > before && rig->arrived_at < after + MILLISECONDS(2);
    }
    assert_true(stamped);
}

static void assert_enet_follows_a_skip(Rig *rig, void (*act)(Rig *rig)) {
    clock_skip(SECONDS(1000));
    enet_uint32 before = (enet_uint32)(clock_now() / 1000);
    act(rig);
    enet_uint32 counted = enet_time_get();
    assert_in_range(counted - before + 3, 0, 100000);
}

static void service_server(Rig *rig) {
    peer_table_service(rig->table);
}

static void flush_server(Rig *rig) {
    peer_table_flush(rig->table);
}

static void service_caller(Rig *rig) {
    dial_service(rig->callers[0].dial);
}

static void flush_caller(Rig *rig) {
    dial_flush(rig->callers[0].dial);
}

static void enet_keeps_time_by_the_monotonic_clock(void **state) {
    Rig *rig = *state;
    rig_call(rig);
    assert_enet_follows_a_skip(rig, flush_server);
    assert_enet_follows_a_skip(rig, flush_caller);
    assert_enet_follows_a_skip(rig, service_server);
    assert_enet_follows_a_skip(rig, service_caller);
}

static void a_connection_survives_the_wrap_of_the_millisecond_counter(void **state) {
    Rig *rig = *state;
    clock_skip(MILLISECONDS((enet_uint32)(0U - clock_now() / 1000 - 2000U)));
    Caller *caller = rig_call(rig);
    for (uint32_t i = 1; i <= 100; i++) {
        clock_skip(MILLISECONDS(100));
        dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 1);
        RIG_UNTIL(rig, rig->received.packets[CHANNEL_CONTROL] == i);
    }
    assert_int_equal(rig->lost, 0);
    assert_string_equal(caller->lost.text, "");
}

static void exchange_a_tick(Rig *rig) {
    uint32_t inputs = rig->received.packets[CHANNEL_STATE] + rig->caller_count;
    for (uint32_t i = 0; i < rig->caller_count; i++) {
        peer_table_send(rig->table, i, CHANNEL_STATE, PAYLOAD, 100);
        dial_send(rig->callers[i].dial, CHANNEL_STATE, PAYLOAD, 30);
    }
    RIG_UNTIL(rig, rig->received.packets[CHANNEL_STATE] == inputs);
}

static void steady_play_shares_system_calls_and_reuses_memory(void **state) {
    Rig *rig = *state;
    while (rig->caller_count < RIG_CALLERS) {
        rig_call(rig);
    }
    exchange_a_tick(rig);
    uint64_t misses = pool_misses();
    uint64_t calls = rig_counters(rig).system_calls;
    for (int i = 0; i < 100; i++) {
        exchange_a_tick(rig);
    }
    int datagrams = 100 * 2 * RIG_CALLERS;
    assert_in_range(rig_counters(rig).system_calls - calls, 200, datagrams / 4);
    assert_in_range(pool_misses() - misses, 0, datagrams / 20);
}

static void a_query_gets_the_name_and_the_players(void **state) {
    Rig *rig = *state;
    rig_call(rig);
    Query *query = query_create();
    QueryAnswer answer;
    assert_false(query_next(query, &answer));
    query_ask(query, udp_port_address(rig->port));
    RIG_UNTIL(rig, query_next(query, &answer));
    assert_string_equal(answer.info.name, "Den");
    assert_int_equal(answer.info.players, 1);
    assert_true(net_address_equal(answer.address, udp_port_address(rig->port)));
    query_destroy(query);
}

static void a_caller_that_stalls_at_any_point_of_opening_still_connects(void **state) {
    Rig *rig = *state;
    for (uint32_t steps_before = 0; steps_before < 3; steps_before++) {
        Caller *caller = rig_begin_call(rig);
        for (uint32_t i = 0; i < steps_before; i++) {
            rig_step(rig);
        }
        peer_table_service(rig->table);
        if (caller->open) {
            break;
        }
        caller->frozen = true;
        for (int i = 0; i < 100; i++) {
            clock_skip(MILLISECONDS(250));
            rig_step(rig);
        }
        caller->frozen = false;
        RIG_UNTIL(rig, rig->connected > steps_before || caller->lost.text[0] != '\0');
        assert_string_equal(caller->lost.text, "");
    }
    assert_true(rig->connected >= 2);
}

/* With a fifth lost each way, ENet's own four tries in as many seconds are too few. */
static void both_ends_repeat_their_part_of_opening_four_times_a_second(void **state) {
    Rig *rig = *state;
    Dial *dial = rig_begin_call(rig)->dial;
    for (int steps = 0; dial_traffic(dial).bytes_down == 0; steps++) {
        assert_true(steps < 20000);
        rig_step(rig);
    }
    uint32_t connects = 0, answers = 0;
    for (int i = 0; i < 60; i++) {
        clock_skip(MILLISECONDS(50));
        uint64_t before = dial_traffic(dial).bytes_up;
        dial_service(dial);
        connects += dial_traffic(dial).bytes_up > before;
    }
    assert_in_range(connects, 9, 16);

    rig_connect_bare(rig, 0);
    for (int i = 0; i < 60; i++) {
        clock_skip(MILLISECONDS(50));
        peer_table_service(rig->table);
        uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
        answers += recv(rig->bare->socket, bytes, sizeof bytes, 0) > 0;
    }
    assert_in_range(answers, 8, 16);
}

static void a_stall_of_both_ends_is_not_taken_for_silence(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    for (int i = 0; i < 10; i++) {
        rig_step(rig);
    }
    clock_skip(SECONDS(8));
    rig_step(rig);
    assert_int_equal(rig->lost, 0);
    assert_string_equal(caller->lost.text, "");
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 1);
    RIG_UNTIL(rig, rig->received.packets[CHANNEL_CONTROL] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_largest_packets_cross_both_ways),
        FIXTURE_TEST(a_full_snapshot_is_one_datagram_with_42_bytes_of_headers),
        cmocka_unit_test(the_checksum_is_enets),
        FIXTURE_TEST(a_snapshot_shares_the_datagram_of_a_control_message),
        FIXTURE_TEST(a_lone_input_does_not_overtake_one_that_came_with_a_message),
        FIXTURE_TEST(a_lone_input_needs_its_connections_checksum),
        FIXTURE_TEST(a_lone_input_that_is_late_or_repeated_is_dropped),
        FIXTURE_TEST(a_repeat_is_dropped_whichever_way_the_first_went),
        FIXTURE_TEST(snapshots_and_inputs_go_on_past_enets_count),
        FIXTURE_TEST(no_snapshot_is_throttled_when_the_round_trip_grows),
        FIXTURE_TEST(a_lost_control_message_does_not_hold_up_snapshots),
        FIXTURE_TEST(what_was_sent_before_a_close_arrives),
        FIXTURE_TEST(a_slot_is_free_at_once_when_both_ends_close),
        FIXTURE_TEST(only_a_silent_peer_is_lost),
        FIXTURE_TEST(a_caller_whose_snapshots_have_stopped_outlasts_outages_of_3_s),
        FIXTURE_TEST(a_packet_has_the_time_of_its_arrival_and_not_of_its_reading),
        FIXTURE_TEST(enet_keeps_time_by_the_monotonic_clock),
        FIXTURE_TEST(a_connection_survives_the_wrap_of_the_millisecond_counter),
        FIXTURE_TEST(steady_play_shares_system_calls_and_reuses_memory),
        FIXTURE_TEST(a_query_gets_the_name_and_the_players),
        FIXTURE_TEST(a_caller_that_stalls_at_any_point_of_opening_still_connects),
        FIXTURE_TEST(both_ends_repeat_their_part_of_opening_four_times_a_second),
        FIXTURE_TEST(a_stall_of_both_ends_is_not_taken_for_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
