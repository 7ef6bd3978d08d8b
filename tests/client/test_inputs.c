/* When inputs are sent. Each frame here is one tick. */
#include "tests/client/puppet.h"

static bool frame_sends(Puppet *puppet) {
    uint32_t before = puppet->up.sent;
    puppet_frame(puppet);
    return puppet->up.sent != before;
}

static uint32_t frames_to_next_packet(Puppet *puppet) {
    uint32_t frames = 1;
    while (!frame_sends(puppet)) {
        assert_true(++frames < TICKS_PER_SECOND);
    }
    return frames;
}

static uint32_t packets_in_a_second(Puppet *puppet) {
    uint32_t before = puppet->up.sent;
    puppet_run(puppet, 1);
    return puppet->up.sent - before;
}

static float lead_of(const Puppet *puppet) {
    return instant_since_tick(puppet->scene->time, world_tick(puppet->world));
}

TEST(a_target_that_holds_is_sent_fifteen_times_a_second_at_any_frame_rate) {
    const uint32_t rates[] = {30, 60, 144};
    for (size_t i = 0; i < 3; i++) {
        Puppet *puppet = puppet_playing("", 100);
        puppet->frames_per_second = rates[i];
        steering_key(client_steering(puppet->client), STEER_UP, true, puppet->now);
        puppet_run(puppet, 1);
        assert_in_range(packets_in_a_second(puppet), 14, 16);
        steering_follow(client_steering(puppet->client), (Point){200, 130});
        puppet_run(puppet, 1);
        assert_in_range(packets_in_a_second(puppet), 14, 16);
        puppet_destroy(puppet);
    }
}

TEST(a_pointer_that_keeps_moving_is_sent_thirty_times_a_second) {
    Puppet *puppet = puppet_playing("arena_width=20000 arena_height=20000", 100);
    puppet_run(puppet, 4);
    float usual_lead = lead_of(puppet);
    uint32_t packets = 0;
    for (uint32_t frame = 0; frame < 3 * TICKS_PER_SECOND; frame++) {
        steering_follow(client_steering(puppet->client), (Point){200, (float)frame});
        packets += frame_sends(puppet);
    }
    assert_in_range(packets, 89, 92);

    /* Every other target then waits a tick for its packet, and must still be in time. */
    assert_near(lead_of(puppet), usual_lead + 1, 0.2);
    puppet_run(puppet, 7);
    assert_near(lead_of(puppet), usual_lead, 0.2);
    puppet_destroy(puppet);
}

TEST(a_change_of_target_reaches_the_server_in_time_whenever_it_is_made) {
    Puppet *puppet = puppet_playing("", 100);
    puppet_run(puppet, 2);
    for (int32_t wait = 0; wait < 8; wait++) {
        frames_to_next_packet(puppet);
        for (int32_t frame = 0; frame < wait; frame++) {
            puppet_frame(puppet);
        }
        steering_set_target(client_steering(puppet->client), angle_add(0, (wait + 1) * 8000));
        assert_int_equal(frames_to_next_packet(puppet), 1);
        PredictedHead predicted = client_predicted_head(puppet->client);
        while (world_tick(puppet->world) != predicted.tick) {
            puppet_frame(puppet);
        }
        assert_int_equal(world_self(puppet->world, 0).head.angle, predicted.pose.angle);
    }
    puppet_destroy(puppet);
}

static void expect_gaps_after_a_change(Puppet *puppet, Angle target, bool is_repeated) {
    steering_set_target(client_steering(puppet->client), target);
    frames_to_next_packet(puppet);
    assert_int_equal(frames_to_next_packet(puppet) <= 2, is_repeated);
    assert_in_range(frames_to_next_packet(puppet), 3, 4);
}

TEST(a_change_is_repeated_at_once_for_a_while_after_a_loss) {
    Puppet *puppet = puppet_playing("arena_width=20000", 100);
    expect_gaps_after_a_change(puppet, 100, false);
    puppet->mute = true;
    puppet_frame(puppet);
    puppet_frame(puppet);
    puppet->mute = false;
    puppet_run(puppet, 1);
    expect_gaps_after_a_change(puppet, 200, true);
    puppet_run(puppet, 12);
    expect_gaps_after_a_change(puppet, 300, false);
    puppet_destroy(puppet);
}

TEST(a_hard_turn_is_not_sent_anew_on_every_tick) {
    Puppet *puppet = puppet_playing("start_length=40", 100);
    steering_key(client_steering(puppet->client), STEER_TURN_LEFT, true, puppet->now);
    assert_near(puppet_run(puppet, 1)->own->turn_rate, 4.19, 0.05);
    assert_in_range(packets_in_a_second(puppet), 15, 19);
    puppet_destroy(puppet);
}

TEST(each_large_snapshot_is_acknowledged) {
    Puppet *puppet = puppet_playing("", 100);
    for (int32_t i = 0; i < 300; i++) {
        int32_t row = i / 20;
        puppet_put_mouse(puppet, (float)(i % 20) * 15, 60 + (float)row * 15, 600);
    }
    puppet_run(puppet, 0.2);
    assert_in_range(packets_in_a_second(puppet), 29, 31);
    puppet_destroy(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_that_holds_is_sent_fifteen_times_a_second_at_any_frame_rate),
        cmocka_unit_test(a_pointer_that_keeps_moving_is_sent_thirty_times_a_second),
        cmocka_unit_test(a_change_of_target_reaches_the_server_in_time_whenever_it_is_made),
        cmocka_unit_test(a_change_is_repeated_at_once_for_a_while_after_a_loss),
        cmocka_unit_test(a_hard_turn_is_not_sent_anew_on_every_tick),
        cmocka_unit_test(each_large_snapshot_is_acknowledged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
