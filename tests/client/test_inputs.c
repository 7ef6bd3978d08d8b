/* When inputs are sent. Each frame here is one tick. */
#include "base/random.h"
#include "client/core/steering_state.h"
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

typedef struct Steered {
    uint32_t packets_a_second;
    int32_t worst_miss; /* of a tick's turn, beside the one that was asked for */
} Steered;

/* Steers by a new target on every tick for three seconds. The server must do just what the client
   predicted, and the client must need no more lead for that than before. */
static Steered steer_restlessly(const char *settings, int32_t (*target_at)(int32_t frame)) {
    enum { FRAMES = 3 * TICKS_PER_SECOND };
    Puppet *puppet = puppet_playing(settings, 100);
    Motion motion = motion_from_rules(world_rules(puppet->world));
    puppet_run(puppet, 10);
    float usual_lead = lead_of(puppet);
    PredictedHead heads[FRAMES + 1] = {client_predicted_head(puppet->client)};
    Steered steered = {0};
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        Angle target = angle_add(0, target_at(frame));
        steering_set_target(client_steering(puppet->client), target);
        steered.packets_a_second += frame_sends(puppet);
        heads[frame + 1] = client_predicted_head(puppet->client);
        Angle asked = angle_turn_toward(heads[frame].pose.angle, target, motion.max_turn);
        steered.worst_miss =
            max_i32(steered.worst_miss, abs_i32(angle_offset(asked, heads[frame + 1].pose.angle)));
        int32_t reached = tick_since(world_tick(puppet->world), heads[0].tick);
        if (reached >= 0) {
            assert_int_equal(world_self(puppet->world, 0).head.angle, heads[reached].pose.angle);
        }
    }
    assert_near(lead_of(puppet), usual_lead, 0.1);
    puppet_destroy(puppet);
    steered.packets_a_second /= 3;
    return steered;
}

enum { DEGREE = ANGLE_FULL / 360 };

#define ROOMY "arena_width=20000 arena_height=20000"

/* From side to side by 60 degrees, with a tremble of half a degree. */
static int32_t sweeping_hand(int32_t frame) {
    return (int32_t)(60 * DEGREE * sinf((float)frame / 20)) +
           (int32_t)(random_mix((uint64_t)frame) % DEGREE) - DEGREE / 2;
}

static int32_t sweep_and_dodge(int32_t frame) {
    return frame * DEGREE + (frame + 1) / 31 % 2 * 40 * DEGREE;
}

static int32_t shaking_hand(int32_t frame) {
    return (int32_t)(random_mix((uint64_t)frame) % ANGLE_QUARTER) - ANGLE_QUARTER / 2;
}

TEST(a_pointer_that_keeps_moving_is_sent_thirty_times_a_second_and_needs_no_more_lead) {
    Steered steered = steer_restlessly(ROOMY, sweeping_hand);
    assert_in_range(steered.packets_a_second, 30, 31);
    assert_in_range(steered.worst_miss, 1, 2 * DEGREE);
}

TEST(a_dodge_is_never_held_up_by_the_guess_that_went_before_it) {
    Steered steered = steer_restlessly(ROOMY, sweep_and_dodge);
    assert_in_range(steered.packets_a_second, 30, 33);
    assert_in_range(steered.worst_miss, 0, 2 * DEGREE);
}

static int32_t sweep_and_flick(int32_t frame) {
    return frame * DEGREE + (frame + 1) / 31 % 2 * 6 * DEGREE;
}

TEST(a_guess_must_be_as_close_for_a_snake_that_turns_faster) {
    Steered steered = steer_restlessly(ROOMY " snake_turn_rate=3600", sweep_and_flick);
    assert_in_range(steered.worst_miss, 0, 2 * DEGREE);
}

TEST(a_snake_that_turns_fast_does_not_swing_past_a_pointer_that_stops) {
    for (int32_t moves = 1; moves <= 8; moves++) {
        Puppet *puppet = puppet_playing("snake_turn_rate=3600", 100);
        for (int32_t frame = 1; frame < 12; frame++) {
            Angle target = angle_add(0, min_i32(frame, moves) * 20 * DEGREE);
            steering_set_target(client_steering(puppet->client), target);
            puppet_frame(puppet);
            Angle heading = client_predicted_head(puppet->client).pose.angle;
            assert_true(angle_offset(target, heading) <= 4 * DEGREE);
        }
        puppet_destroy(puppet);
    }
}

/* Each target of a lap depends on the head, so a guess that is a little off would make it weave. */
TEST(a_lap_is_steered_just_as_planned_by_thirty_inputs_a_second) {
    Puppet *puppet = puppet_playing("start_length=600", 100);
    Motion motion = motion_from_rules(world_rules(puppet->world));
    Steering *steering = client_steering(puppet->client);
    steering_key(steering, STEER_TURN_LEFT, true, puppet->now);
    puppet_run(puppet, 1);
    uint32_t packets = 0;
    for (uint32_t frame = 0; frame < 2 * TICKS_PER_SECOND; frame++) {
        Pose head = client_predicted_head(puppet->client).pose;
        packets += frame_sends(puppet);
        Pose planned = motion_step_head(&motion, head, lap_target(&steering->lap, &motion, head));
        assert_int_equal(client_predicted_head(puppet->client).pose.angle, planned.angle);
    }
    assert_in_range(packets, 59, 61);
    puppet_destroy(puppet);
}

TEST(the_wildest_steering_stays_well_within_the_servers_limit) {
    assert_in_range(steer_restlessly(ROOMY, shaking_hand).packets_a_second, 34, 45);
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
        cmocka_unit_test(
            a_pointer_that_keeps_moving_is_sent_thirty_times_a_second_and_needs_no_more_lead),
        cmocka_unit_test(a_dodge_is_never_held_up_by_the_guess_that_went_before_it),
        cmocka_unit_test(a_guess_must_be_as_close_for_a_snake_that_turns_faster),
        cmocka_unit_test(a_snake_that_turns_fast_does_not_swing_past_a_pointer_that_stops),
        cmocka_unit_test(a_lap_is_steered_just_as_planned_by_thirty_inputs_a_second),
        cmocka_unit_test(the_wildest_steering_stays_well_within_the_servers_limit),
        cmocka_unit_test(a_change_of_target_reaches_the_server_in_time_whenever_it_is_made),
        cmocka_unit_test(a_change_is_repeated_at_once_for_a_while_after_a_loss),
        cmocka_unit_test(a_hard_turn_is_not_sent_anew_on_every_tick),
        cmocka_unit_test(each_large_snapshot_is_acknowledged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
