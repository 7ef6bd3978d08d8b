#include "tests/unit.h"
#include "tools/netsim/enet_pipe.h"

typedef struct Counts {
    uint32_t control, state, longest_gap;
    uint32_t last_state;
    bool lost;
} Counts;

static void poll_server(Pipe *pipe, Microseconds now, Counts *counts) {
    PipeEvent event;
    while (pipe_poll(pipe, SIDE_SERVER, now, &event)) {
        counts->lost |= event.type == PIPE_LOST;
        if (event.type != PIPE_RECEIVED) {
            continue;
        }
        uint32_t number = event.packet[0] + 256U * event.packet[1];
        if (event.channel == CHANNEL_CONTROL) {
            assert_int_equal(number, ++counts->control);
            continue;
        }
        assert_true(number > counts->last_state);
        uint32_t gap = number - counts->last_state - 1;
        counts->longest_gap = gap > counts->longest_gap ? gap : counts->longest_gap;
        counts->last_state = number;
        counts->state++;
    }
}

static void run(Pipe *pipe, Microseconds *now, uint32_t milliseconds, Counts *counts) {
    for (uint32_t i = 0; i < milliseconds; i++) {
        *now += MILLISECONDS(1);
        pipe_flush(pipe, SIDE_CLIENT, *now);
        poll_server(pipe, *now, counts);
        pipe_flush(pipe, SIDE_SERVER, *now);
        PipeEvent event;
        while (pipe_poll(pipe, SIDE_CLIENT, *now, &event)) {
        }
    }
}

/* Sends 2,000 numbered state packets, 30 ms apart, and a control packet with every twentieth. */
static Counts exchange(Conditions wanted) {
    Conditions conditions = {.rtt_ms = wanted.rtt_ms};
    Microseconds now = 0;
    Counts counts = {0};
    Pipe *pipe = enet_pipe_create(&conditions, 1, now);
    run(pipe, &now, 1000, &counts);
    conditions = wanted;
    for (uint32_t number = 1; number <= 2000; number++) {
        pipe_send(pipe, SIDE_CLIENT, CHANNEL_STATE,
                  (const uint8_t[]){(uint8_t)number, (uint8_t)(number >> 8)}, 2);
        if (number % 20 == 0) {
            const uint8_t large[3000] = {(uint8_t)(number / 20)};
            pipe_send(pipe, SIDE_CLIENT, CHANNEL_CONTROL, large, sizeof large);
        }
        run(pipe, &now, 30, &counts);
    }
    conditions.loss = 0;
    run(pipe, &now, 20000, &counts);
    pipe_destroy(pipe);
    return counts;
}

TEST(loss_takes_its_share_of_state_packets_and_no_control_packet) {
    Counts counts = exchange((Conditions){.rtt_ms = 100, .loss = 0.2});
    assert_near(counts.state, 1600, 60);
    assert_int_equal(counts.control, 100);
    assert_true(counts.longest_gap < 8);
}

TEST(bursts_lose_as_many_but_together) {
    Counts counts = exchange((Conditions){.rtt_ms = 100, .loss = 0.1, .burst = 6});
    assert_near(counts.state, 1800, 90);
    assert_true(counts.longest_gap > 8);
}

TEST(a_state_packet_that_is_overtaken_is_dropped) {
    assert_int_equal(exchange((Conditions){.rtt_ms = 100, .jitter_ms = 10}).state, 2000);
    assert_in_range(exchange((Conditions){.rtt_ms = 100, .jitter_ms = 40}).state, 1400, 1800);
}

TEST(a_stall_delays_and_loses_nothing) {
    Conditions conditions = {.rtt_ms = 100, .stall_ms = 300};
    NetRoute route = route_make(1, 0);
    Microseconds longest = 0;
    for (Microseconds now = 0; now < SECONDS(20); now += MILLISECONDS(1)) {
        Microseconds arrival;
        assert_true(route_carry(&route, &conditions, now, &arrival));
        assert_true(arrival - now >= MILLISECONDS(50));
        longest = arrival - now > longest ? arrival - now : longest;
    }
    assert_near(longest, MILLISECONDS(350), MILLISECONDS(1));
}

TEST(bytes_are_counted_with_every_header_acknowledgement_and_ping) {
    Conditions conditions = {.rtt_ms = 20};
    Microseconds now = 0;
    Counts counts = {0};
    Pipe *pipe = enet_pipe_create(&conditions, 1, now);
    run(pipe, &now, 100, &counts);
    pipe_take_bytes_sent(pipe, SIDE_CLIENT);
    pipe_take_bytes_sent(pipe, SIDE_SERVER);
    const uint8_t packet[100] = {1};
    pipe_send(pipe, SIDE_CLIENT, CHANNEL_STATE, packet, sizeof packet);
    run(pipe, &now, 100, &counts);
    assert_int_equal(pipe_take_bytes_sent(pipe, SIDE_CLIENT), 28 + 10 + 4 + 100);
    pipe_send(pipe, SIDE_CLIENT, CHANNEL_CONTROL, packet, sizeof packet);
    run(pipe, &now, 100, &counts);
    assert_int_equal(pipe_take_bytes_sent(pipe, SIDE_CLIENT), 28 + 10 + 4 + 100);
    assert_int_equal(pipe_take_bytes_sent(pipe, SIDE_SERVER), 28 + 10 + 4);
    run(pipe, &now, 1200, &counts);
    assert_int_equal(pipe_take_bytes_sent(pipe, SIDE_SERVER), (28 + 8 + 4) + (28 + 10 + 4));
    pipe_sever(pipe);
    run(pipe, &now, 6000, &counts);
    assert_true(counts.lost);
    pipe_destroy(pipe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loss_takes_its_share_of_state_packets_and_no_control_packet),
        cmocka_unit_test(bursts_lose_as_many_but_together),
        cmocka_unit_test(a_state_packet_that_is_overtaken_is_dropped),
        cmocka_unit_test(a_stall_delays_and_loses_nothing),
        cmocka_unit_test(bytes_are_counted_with_every_header_acknowledgement_and_ping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
