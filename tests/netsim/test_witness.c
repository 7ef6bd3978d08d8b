/* Each measure is given a case that it must pass and one that it must fail. */
#include "client/core/point.h"
#include "sim/place.h"
#include "tests/unit.h"
#include "tools/netsim/witness.h"

/* The snake runs right from the origin at 3 a tick. It eats the mouse at tick 27, and hits the
   rock at tick 82. */
typedef struct Trial {
    World *world;
    EntityId mouse, rock;
    Tally tally;
    Witness *witness;
} Trial;

static void begin(Trial *trial) {
    *trial =
        (Trial){.world = world_create(&(WorldDef){.rules = rules_default(), .spawns_off = true})};
    Error error;
    CreatureDef mouse = creature_def(CREATURE_MOUSE, (Vec){FIXED(100), 0});
    mouse.traits.awareness = 0;
    assert_true(world_place_snake(trial->world, 0, 1, &(SnakeDef){0}, &error));
    trial->mouse = world_place_creature(trial->world, &mouse, &error);
    trial->rock =
        world_place_prop(trial->world, &(PropDef){PROP_ROCK, {FIXED(300), 0}, FIXED(48)}, &error);
    trial->witness = witness_create(&trial->tally);
}

static void end(Trial *trial) {
    witness_finish(trial->witness);
    witness_destroy(trial->witness);
    world_destroy(trial->world);
}

/* Draws the mouse and the rock so much further along than they are. */
static Tally play(float mouse_error, float rock_error) {
    Trial trial;
    begin(&trial);
    EntityId own = world_self(trial.world, 0).snake;
    for (Tick tick = 1; tick < 100; tick++) {
        witness_step(trial.witness, tick, trial.world, 0, world_step(trial.world, NULL, 0));
        const Point points[] = {{3 * (float)tick, 0}, {3 * (float)tick - 120, 0}};
        SceneSnake snake = {.id = own, .is_own = true, .points = points, .point_count = 2};
        SceneCreature mouse = {.id = trial.mouse, .position = {100 + mouse_error, 0}};
        SceneProp rock = {.id = trial.rock, .position = {300 + rock_error, 0}, .radius = 48};
        witness_frame(trial.witness, &(Scene){.rules = world_rules(trial.world),
                                              .arena_size = {2000, 2000},
                                              .seconds = tick / 60.0,
                                              .time = instant_at(tick),
                                              .snakes = &snake,
                                              .creatures = &mouse,
                                              .props = &rock,
                                              .snake_count = 1,
                                              .creature_count = 1,
                                              .prop_count = 1,
                                              .own = &snake});
    }
    end(&trial);
    return trial.tally;
}

TEST(a_shown_bite_is_confirmed_only_within_six_ticks) {
    const float errors[] = {0, 18, -18, 21, -21};
    for (int i = 0; i < 5; i++) {
        Tally tally = play(errors[i], 0);
        assert_true(tally.bites_total == 1 && tally.bites_shown == 1);
        assert_int_equal(tally.bites_confirmed, i < 3);
        assert_int_equal(tally.bites_foreseen, i < 3);
    }
    Tally never_shown = play(5000, 0);
    assert_true(never_shown.bites_total == 1 && never_shown.bites_shown == 0);
    assert_int_equal(never_shown.bites_foreseen, 0);
}

TEST(a_crash_is_unseen_only_if_the_killer_was_drawn_over_ten_units_clear) {
    Tally seen = play(0, 10.5F);
    Tally unseen = play(0, 11.5F);
    assert_true(seen.crashes_total == 1 && seen.crashes_unseen == 0);
    assert_true(unseen.crashes_total == 1 && unseen.crashes_unseen == 1);
}

TEST(a_rock_is_no_rival_and_a_crash_that_happens_is_no_phantom) {
    Tally tally = play(0, 0);
    assert_true(tally.crashes_total == 1 && tally.rival_crashes_total == 0);
    assert_int_equal(tally.phantom_crashes, 0);
    assert_int_equal(play(0, -200).phantom_crashes, 1);
}

/* A meeting of the own snake, which runs right from the origin, with a straight rival. */
typedef struct Meeting {
    Vec place;
    Angle angle;

    /* From one tick to the other, the rival is drawn wrongly, or the own head stands still. */
    Tick from, to;
    Point error;
    bool shielded, stops;
} Meeting;

/* The snake dies on this one's side at tick 45, and on that one's head at tick 48. */
static const Meeting CROSSING = {.place = {FIXED(150), 0}, .angle = ANGLE_QUARTER};
static const Meeting ONCOMING = {.place = {FIXED(303), 0}, .angle = ANGLE_HALF};

/* This one runs alongside, 5 units clear of the snout. */
static const Meeting ALONGSIDE = {.place = {FIXED(100), FIXED(22)}};

static Tally meet(Meeting meeting, Meeting drawing) {
    Rules rules = rules_default();
    Trial trial = {.world = world_create(&(WorldDef){.rules = rules, .spawns_off = true})};
    trial.witness = witness_create(&trial.tally);
    Error error;
    SnakeDef rival = {.head = {meeting.place, meeting.angle}, .length = FIXED(300)};
    assert_true(world_place_snake(trial.world, 0, 1, &(SnakeDef){0}, &error));
    assert_true(world_place_snake(trial.world, 1, 2, &rival, &error));
    Point stride = point_from_vec(vec_from_angle(meeting.angle, FIXED(3)));
    SceneSnake snakes[] = {{.id = world_self(trial.world, 0).snake, .is_own = true},
                           {.id = world_self(trial.world, 1).snake, .shielded = drawing.shielded}};
    for (Tick tick = 1; tick < 55; tick++) {
        bool is_wrong = tick >= drawing.from && tick <= drawing.to;
        float x = 3 * (float)(is_wrong && drawing.stops ? drawing.from : tick);
        Point head = point_plus(point_from_vec(meeting.place), point_times(stride, (float)tick));
        head = is_wrong ? point_plus(head, drawing.error) : head;
        const Point points[] = {
            {x, 0}, {x - 120, 0}, head, point_minus(head, point_times(stride, 100))};
        for (size_t i = 0; i < 2; i++) {
            snakes[i].points = points + 2 * i;
            snakes[i].point_count = 2;
        }
        witness_frame(trial.witness, &(Scene){.rules = &rules,
                                              .arena_size = {2000, 2000},
                                              .time = instant_at(tick),
                                              .snakes = snakes,
                                              .snake_count = 2,
                                              .own = snakes});
        witness_step(trial.witness, tick, trial.world, 0, world_step(trial.world, NULL, 0));
    }
    end(&trial);
    return trial.tally;
}

static bool is_unseen(Meeting meeting, Tick from, Tick to, Point error) {
    Tally tally = meet(meeting, (Meeting){.from = from, .to = to, .error = error});
    assert_int_equal(tally.rival_crashes_total, 1);
    return tally.rival_crashes_unseen == 1;
}

TEST(a_rivals_piece_must_be_drawn_within_ten_units_throughout_the_last_100_ms) {
    assert_false(is_unseen(CROSSING, 1, 99, (Point){9.5F, 0}));
    assert_true(is_unseen(CROSSING, 1, 99, (Point){10.5F, 0}));
    assert_true(is_unseen(CROSSING, 1, 99, (Point){-10.5F, 0}));
    assert_false(is_unseen(CROSSING, 1, 38, (Point){900, 0}));
    assert_true(is_unseen(CROSSING, 1, 39, (Point){900, 0}));
    assert_true(is_unseen(CROSSING, 42, 42, (Point){900, 0}));
}

TEST(a_piece_that_is_not_laid_yet_is_the_rivals_head) {
    assert_false(is_unseen(ONCOMING, 1, 99, (Point){0, 9.5F}));
    assert_true(is_unseen(ONCOMING, 42, 42, (Point){0, 10.5F}));
    assert_true(is_unseen(ONCOMING, 42, 42, (Point){11, 0}));
}

TEST(a_head_that_sinks_into_a_rival_or_stops_at_it_and_lives_is_one_phantom) {
    const struct {
        Meeting drawing;
        uint64_t phantoms;
    } cases[] = {
        {{.from = 10, .to = 30, .error = {0, -4.5F}}, 0},
        {{.from = 10, .to = 30, .error = {0, -5.5F}}, 1},
        {{.from = 10, .to = 30, .error = {0, -5.5F}, .shielded = true}, 0},
        {{.from = 10, .to = 20, .stops = true}, 1},
        {{.from = 10, .to = 20, .stops = true, .error = {0, 50}}, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Tally tally = meet(ALONGSIDE, cases[i].drawing);
        assert_int_equal(tally.crashes_total, 0);
        assert_int_equal(tally.phantom_crashes, cases[i].phantoms);
    }
}

TEST(a_later_death_does_not_excuse_a_phantom) {
    assert_int_equal(meet(CROSSING, (Meeting){0}).phantom_crashes, 0);
    Meeting early = {.from = 10, .to = 20, .error = {-100, 0}};
    assert_int_equal(meet(CROSSING, early).phantom_crashes, 1);
}

static Tally deliver(void (*before_encoding)(View *), void (*before_decoding)(View *)) {
    Trial trial;
    begin(&trial);
    witness_step(trial.witness, 1, trial.world, 0, world_step(trial.world, NULL, 0));
    Snapshot snapshot = {.view = *world_view_all(trial.world)};
    before_encoding(&snapshot.view);
    witness_encoded(trial.witness, &snapshot);
    before_decoding(&snapshot.view);
    witness_decoded(trial.witness, &snapshot);
    end(&trial);
    return trial.tally;
}

static void leave_alone(View *view) {
    (void)view;
}

static void drop_the_mouse(View *view) {
    view->creature_count = 0;
}

static void age_the_mouse(View *view) {
    static ViewCreature old;
    old = view->creatures[0];
    old.tick -= 12;
    view->creatures = &old;
}

TEST(a_view_that_changes_on_the_way_is_a_mismatch) {
    assert_int_equal(deliver(leave_alone, leave_alone).views_mismatched, 0);
    assert_int_equal(deliver(leave_alone, drop_the_mouse).views_mismatched, 1);
}

TEST(what_is_held_back_from_the_screen_counts_as_stale) {
    Tally fresh = deliver(leave_alone, leave_alone);
    Tally aged = deliver(age_the_mouse, leave_alone);
    Tally unknown = deliver(drop_the_mouse, leave_alone);
    assert_near(tally_stale_p99_ms(&fresh), 0, 0);
    assert_near(tally_stale_p99_ms(&aged), 200, 0);
    assert_near(tally_stale_p99_ms(&unknown), 1000, 0);
}

TEST(the_99th_percentile_leaves_out_one_correction_in_a_hundred) {
    Tally tally = {0};
    for (int i = 0; i < 200; i++) {
        tally_add_correction(&tally, i < 2 ? 50 : 0);
    }
    assert_near(tally_correction_p99(&tally), 0, 0);
    tally_add_correction(&tally, 4);
    assert_near(tally_correction_p99(&tally), 4, 0);
    tally_free(&tally);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shown_bite_is_confirmed_only_within_six_ticks),
        cmocka_unit_test(a_crash_is_unseen_only_if_the_killer_was_drawn_over_ten_units_clear),
        cmocka_unit_test(a_rock_is_no_rival_and_a_crash_that_happens_is_no_phantom),
        cmocka_unit_test(a_rivals_piece_must_be_drawn_within_ten_units_throughout_the_last_100_ms),
        cmocka_unit_test(a_piece_that_is_not_laid_yet_is_the_rivals_head),
        cmocka_unit_test(a_head_that_sinks_into_a_rival_or_stops_at_it_and_lives_is_one_phantom),
        cmocka_unit_test(a_later_death_does_not_excuse_a_phantom),
        cmocka_unit_test(a_view_that_changes_on_the_way_is_a_mismatch),
        cmocka_unit_test(what_is_held_back_from_the_screen_counts_as_stale),
        cmocka_unit_test(the_99th_percentile_leaves_out_one_correction_in_a_hundred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
