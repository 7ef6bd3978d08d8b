#include "base/memory.h"
#include "tests/unit.h"
#include "tools/netsim/flow.h"
#include "tools/netsim/web_pipe.h"

enum { INTERVAL_MS = 32, MESSAGES_MAX = 1000, MESSAGE_SIZE = 60 };

/* Both sides send a numbered state packet in each interval. */
typedef struct Talk {
    Conditions conditions;
    Pipe *pipe;
    Microseconds now;
    uint32_t sent;
    uint32_t delays_ms[2][MESSAGES_MAX]; /* by the sender; 0 for one that never came */
    uint32_t newest[2], overtaken[2];
} Talk;

static void listen_and_flush(Talk *talk, Side side) {
    Side from = side == SIDE_CLIENT ? SIDE_SERVER : SIDE_CLIENT;
    PipeEvent event;
    while (pipe_poll(talk->pipe, side, talk->now, &event)) {
        assert_int_not_equal(event.type, PIPE_LOST);
        if (event.type == PIPE_RECEIVED) {
            uint32_t number = event.packet[0] + 256U * event.packet[1];
            talk->delays_ms[from][number] = (uint32_t)(talk->now / 1000) - number * INTERVAL_MS;
            talk->overtaken[from] += number < talk->newest[from];
            talk->newest[from] = number;
        }
    }
    pipe_flush(talk->pipe, side, talk->now);
}

static void talk_until(Talk *talk, uint32_t count) {
    for (; talk->sent < count; talk->sent++) {
        const uint8_t packet[MESSAGE_SIZE] = {(uint8_t)talk->sent, (uint8_t)(talk->sent >> 8)};
        pipe_send(talk->pipe, SIDE_CLIENT, CHANNEL_STATE, packet, sizeof packet);
        pipe_send(talk->pipe, SIDE_SERVER, CHANNEL_STATE, packet, sizeof packet);
        for (uint32_t i = 0; i < INTERVAL_MS; i++, talk->now += MILLISECONDS(1)) {
            listen_and_flush(talk, SIDE_CLIENT);
            listen_and_flush(talk, SIDE_SERVER);
        }
    }
}

/* Packets 100 up to `last` are sent into an outage. */
static void talk_through_outage(Talk *talk, PipeMaker *make, uint32_t last) {
    *talk = (Talk){.conditions.rtt_ms = 100};
    talk->pipe = make(&talk->conditions, 1, 0);
    talk_until(talk, 100);
    talk->conditions.cut = true;
    talk_until(talk, last + 1);
    talk->conditions.cut = false;
    talk_until(talk, 300);
    pipe_destroy(talk->pipe);
}

TEST(over_tcp_a_lost_packet_holds_up_those_behind_it_until_a_fast_retransmit) {
    Talk talk;
    talk_through_outage(&talk, websocket_pipe_create, 100);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *delays = talk.delays_ms[side];
        assert_near(delays[99], 50, 1);

        /* The next packet, its acknowledgement, a quarter of a round trip, and the resend. */
        assert_near(delays[100], 100 + 25 + 50 + INTERVAL_MS / 2.0, 20);
        assert_int_equal(delays[101], delays[100] - INTERVAL_MS);
        assert_near(delays[110], 50, 1);
    }
}

TEST(over_sctp_a_lost_packet_is_gone_and_holds_up_nothing) {
    Talk talk;
    talk_through_outage(&talk, webrtc_pipe_create, 100);
    for (uint32_t side = 0; side < 2; side++) {
        assert_int_equal(talk.delays_ms[side][100], 0);
        assert_near(talk.delays_ms[side][101], 50, 1);
    }
}

static Segment send_one(Flow *flow, Microseconds now) {
    Segment segment;
    flow_write(flow, memory_new(1, sizeof(Parcel)), MESSAGE_SIZE, true);
    assert_true(flow_next_segment(flow, now, &segment));
    return segment;
}

/* Two packets go into silence, at a round trip of 100 ms and so a timeout of 300. */
static void assert_resends_at(bool thin_linear_timeouts, const uint32_t milliseconds[5]) {
    Flow *flow = flow_create(
        (FlowDef){true, SECONDS(1), MILLISECONDS(200), SECONDS(120), thin_linear_timeouts});
    flow_receive(flow, send_one(flow, 0), MILLISECONDS(50));
    flow_take_acknowledgement(flow, MILLISECONDS(50), MILLISECONDS(100));
    send_one(flow, SECONDS(1));
    send_one(flow, SECONDS(1));
    for (uint32_t i = 0; i < 5; i++) {
        Microseconds now = flow_timer(flow);
        assert_int_equal(now, SECONDS(1) + MILLISECONDS(milliseconds[i]));
        flow_run_timer(flow, now);
        Segment segment;
        assert_true(flow_next_segment(flow, now, &segment));
        assert_int_equal(segment.first, i == 0 ? 2 : 1);
        assert_false(flow_next_segment(flow, now, &segment));
    }
    flow_destroy(flow);
}

TEST(tcp_probes_with_its_newest_packet_and_then_backs_off_unless_told_that_it_is_thin) {
    assert_resends_at(false, (const uint32_t[]){202, 502, 1102, 2302, 4702});
    assert_resends_at(true, (const uint32_t[]){202, 502, 802, 1102, 1402});
}

TEST(an_answer_from_before_an_outage_lengthens_tcps_round_trip) {
    Flow *flow = flow_create((FlowDef){true, SECONDS(1), MILLISECONDS(200), SECONDS(120), false});
    flow_receive(flow, send_one(flow, 0), MILLISECONDS(50));
    flow_take_acknowledgement(flow, MILLISECONDS(50), MILLISECONDS(100));
    flow_receive(flow, send_one(flow, SECONDS(1)), SECONDS(1) + MILLISECONDS(50));
    Microseconds now = flow_timer(flow);
    flow_run_timer(flow, now);
    Segment lost;
    assert_true(flow_next_segment(flow, now, &lost));
    flow_take_acknowledgement(flow, SECONDS(3), SECONDS(3) + MILLISECONDS(100));
    assert_int_equal(flow_round_trip(flow), MILLISECONDS(100 + 2000 / 8));
    flow_destroy(flow);
}

TEST(only_inputs_over_tcp_pile_up_in_an_outage) {
    Talk talk;
    talk_through_outage(&talk, websocket_pipe_create, 160);
    assert_true(talk.delays_ms[SIDE_CLIENT][140] > 0);
    assert_int_equal(talk.delays_ms[SIDE_SERVER][140], 0);
    talk_through_outage(&talk, webrtc_pipe_create, 160);
    assert_int_equal(talk.delays_ms[SIDE_CLIENT][140], 0);
    assert_int_equal(talk.delays_ms[SIDE_SERVER][140], 0);
}

static uint32_t overtaken_in_jitter(PipeMaker *make) {
    Talk talk = {.conditions = {.rtt_ms = 100, .jitter_ms = 40}};
    talk.pipe = make(&talk.conditions, 1, 0);
    talk_until(&talk, MESSAGES_MAX);
    pipe_destroy(talk.pipe);
    return talk.overtaken[SIDE_CLIENT] + talk.overtaken[SIDE_SERVER];
}

TEST(jitter_reorders_a_data_channel_and_never_a_websocket) {
    assert_true(overtaken_in_jitter(webrtc_pipe_create) > 100);
    assert_int_equal(overtaken_in_jitter(websocket_pipe_create), 0);
}

static uint64_t header_bytes(PipeMaker *make, Side side) {
    Talk talk = {.conditions.rtt_ms = 100};
    talk.pipe = make(&talk.conditions, 1, 0);
    talk_until(&talk, 100);
    pipe_take_bytes_sent(talk.pipe, side);
    talk_until(&talk, 300);
    uint64_t bytes = pipe_take_bytes_sent(talk.pipe, side);
    pipe_destroy(talk.pipe);
    return bytes / 200 - MESSAGE_SIZE;
}

TEST(each_link_costs_its_own_headers) {
    assert_int_equal(header_bytes(webrtc_pipe_create, SIDE_SERVER), 93 + 16);
    assert_int_equal(header_bytes(websocket_pipe_create, SIDE_SERVER), 52 + 2 + 1);

    /* A client also masks its frames, and answers a ping with a packet of its own. */
    assert_in_range(header_bytes(websocket_pipe_create, SIDE_CLIENT), 52 + 6 + 1, 52 + 6 + 1 + 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(over_tcp_a_lost_packet_holds_up_those_behind_it_until_a_fast_retransmit),
        cmocka_unit_test(over_sctp_a_lost_packet_is_gone_and_holds_up_nothing),
        cmocka_unit_test(
            tcp_probes_with_its_newest_packet_and_then_backs_off_unless_told_that_it_is_thin),
        cmocka_unit_test(an_answer_from_before_an_outage_lengthens_tcps_round_trip),
        cmocka_unit_test(only_inputs_over_tcp_pile_up_in_an_outage),
        cmocka_unit_test(jitter_reorders_a_data_channel_and_never_a_websocket),
        cmocka_unit_test(each_link_costs_its_own_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
