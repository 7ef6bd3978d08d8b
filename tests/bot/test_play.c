/* Bots in scenes that are set by hand, in a real world. */
#include "sim/place.h"
#include "tests/unit.h"
#include "tools/balance/match.h"

enum { SEEDS = 24 };

typedef struct Outcome {
    uint32_t events[EVENT_TYPE_COUNT];
    uint32_t crashes;
    DeathCause cause;
} Outcome;

static Rules quiet_rules(Mode mode) {
    Rules rules = rules_default();
    rules.mode = (int32_t)mode;
    rules.seats = 4;
    rules.arena_width = FIXED(2400);
    rules.arena_height = FIXED(1600);
    return rules;
}

static BotMatch open_scene(Rules rules, uint64_t seed) {
    return match_open(&(WorldDef){.rules = rules, .seed = seed, .spawns_off = true});
}

static Vec at(int x, int y) {
    return (Vec){FIXED(x), FIXED(y)};
}

static void put_snake(BotMatch *match, Seat seat, Vec position, int degrees, int length) {
    Error error;
    SnakeDef def = {{position, angle_from_degrees(FIXED(degrees))}, .length = FIXED(length)};
    assert_true(world_place_snake(match->world, seat, seat + 1U, &def, &error));
}

/* A lone trapper in Waves, left of the middle and facing it. */
static BotMatch open_waves(uint64_t seed, Fixed hunger) {
    Error error;
    BotMatch match = open_scene(quiet_rules(MODE_WAVES), seed);
    SnakeDef def = {.head.position = at(-250, 0), .length = FIXED(600), .hunger = hunger};
    assert_true(world_place_snake(match.world, 0, 1, &def, &error));
    match_take_over(&match, 0, BOT_TRAPPER, BOT_SKILL_MAX);
    return match;
}

static void put_creature(BotMatch *match, CreatureKind kind, Vec position, int speed) {
    Error error;
    CreatureDef def = creature_def(kind, position);
    def.traits.speed = FIXED(speed);
    assert_int_not_equal(world_place_creature(match->world, &def, &error), 0);
}

static void put_prop(BotMatch *match, PropKind kind, Vec position, int radius) {
    Error error;
    PropDef def = {kind, position, FIXED(radius)};
    assert_int_not_equal(world_place_prop(match->world, &def, &error), 0);
}

static Outcome play(BotMatch *match, int seconds) {
    Outcome outcome = {0};
    for (int tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        Events events = match_step(match);
        for (uint32_t i = 0; i < events.count; i++) {
            const Event *event = &events.items[i];
            outcome.events[event->type]++;
            if (event->type == EVENT_DEATH) {
                outcome.cause = event->cause;
                outcome.crashes += event->cause != DEATH_HUNGER;
            }
        }
    }
    return outcome;
}

static Outcome play_out(BotMatch *match, int seconds) {
    Outcome outcome = play(match, seconds);
    match_close(match);
    return outcome;
}

static uint32_t catches(BotKind kind, int length, int mouse_speed) {
    uint32_t caught = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_HUNT), seed);
        put_snake(&match, 0, at(-300, 0), 15 * (int)seed, length);
        put_creature(&match, CREATURE_MOUSE, at(0, 0), mouse_speed);
        match_take_over(&match, 0, kind, BOT_SKILL_MAX);
        caught += play_out(&match, 12).events[EVENT_EAT];
    }
    return caught;
}

TEST(a_slow_mouse_is_run_down) {
    assert_int_equal(catches(BOT_CHASER, 120, 40), SEEDS);
    assert_int_equal(catches(BOT_TRAPPER, 120, 40), SEEDS);
}

TEST(only_a_trapper_catches_a_mouse_that_is_faster_than_a_snake) {
    assert_in_range(catches(BOT_CHASER, 1400, 130), 0, SEEDS / 4);
    assert_in_range(catches(BOT_TRAPPER, 1400, 130), SEEDS - 2, SEEDS);
}

TEST(every_bot_turns_away_from_a_corner_at_every_pace) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        for (int kind = 0; kind < BOT_KIND_COUNT; kind++) {
            Rules rules = quiet_rules(MODE_HUNT);
            rules.difficulty = (int32_t)(seed % DIFFICULTY_COUNT);
            BotMatch match = open_scene(rules, seed);
            put_snake(&match, 0, at(1080, 680), 6 * (int)seed, 300);
            put_creature(&match, CREATURE_MOUSE, at(1180, 780), 0);
            match_take_over(&match, 0, (BotKind)kind, seed < 8 ? 0 : BOT_SKILL_MAX);
            assert_int_equal(play_out(&match, 10).crashes, 0);
        }
    }
}

TEST(a_bot_goes_round_a_solid_prop_to_its_prey) {
    static const PropKind solids[] = {PROP_ROCK, PROP_BUSH, PROP_MUSHROOM};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_HUNT), seed);
        put_snake(&match, 0, at(-250, 0), 0, 120);
        put_prop(&match, solids[seed % 3], at(0, (int)seed - SEEDS / 2), 70);
        put_creature(&match, CREATURE_MOUSE, at(200, 0), 0);
        match_take_over(&match, 0, BOT_CHASER, 4 * (int32_t)seed);
        Outcome outcome = play_out(&match, 5);
        assert_int_equal(outcome.crashes, 0);
        assert_int_equal(outcome.events[EVENT_EAT], 1);
    }
}

TEST(a_bot_does_not_cross_a_rival_to_reach_its_prey) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_HUNT), seed);
        put_snake(&match, 0, at(-150, -400), 5 * (int)seed - 60, 120);
        put_snake(&match, 1, at(0, -200), 90, 590);
        put_creature(&match, CREATURE_MOUSE, at(150, -400), 0);
        match_take_over(&match, 0, BOT_TRAPPER, 4 * (int32_t)seed);
        assert_int_equal(play_out(&match, 5).crashes, 0);
    }
}

TEST(two_bots_after_one_mouse_do_not_meet_head_on) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_HUNT), seed);
        put_snake(&match, 0, at(-300, 0), 0, 300);
        put_snake(&match, 1, at(300, 2 * (int)seed), 180, 300);
        put_creature(&match, CREATURE_MOUSE, at(0, 0), 0);
        match_take_over(&match, 0, BOT_CHASER, 4 * (int32_t)seed);
        match_take_over(&match, 1, BOT_CHASER, 4 * (int32_t)seed);
        assert_int_equal(play_out(&match, 5).crashes, 0);
    }
}

TEST(a_shielded_bot_waits_outside_the_notice_of_its_prey_and_then_strikes) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_HUNT), seed);
        match_join(&match, 0, seed % 2 ? BOT_TRAPPER : BOT_CHASER, BOT_SKILL_MAX);
        match_step(&match);
        Pose head = world_self(match.world, 0).head;
        put_creature(&match, CREATURE_MOUSE,
                     vec_add(head.position, vec_from_angle(head.angle, FIXED(150))), 0);
        assert_int_equal(play(&match, 1).events[EVENT_STARTLE], 0);
        assert_int_equal(play_out(&match, 3).events[EVENT_EAT], 1);
    }
}

TEST(a_circler_stays_where_it_is_and_starves) {
    BotMatch match = open_scene(quiet_rules(MODE_HUNT), 1);
    put_snake(&match, 0, at(0, 0), 0, 120);
    put_creature(&match, CREATURE_MOUSE, at(300, 0), 0);
    match_take_over(&match, 0, BOT_CIRCLER, 50);
    Outcome outcome = play(&match, 60);
    assert_int_equal(outcome.cause, DEATH_HUNGER);
    assert_int_equal(outcome.events[EVENT_EAT], 0);
    assert_in_range(vec_length(world_standing(match.world, 0).position), 0, FIXED(100));
    match_close(&match);
}

TEST(a_griefer_cuts_up_a_rival_that_does_not_look_out) {
    uint32_t kills = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_HUNT), seed);
        put_snake(&match, 0, at(-200 + 10 * (int)seed, 300), -90, 400);
        put_snake(&match, 1, at(-600, 0), 0, 120);
        match_take_over(&match, 0, BOT_GRIEFER, BOT_SKILL_MAX);
        play(&match, 6);
        kills += world_standing(match.world, 1).last_cause == DEATH_RIVAL;
        match_close(&match);
    }
    assert_in_range(kills, SEEDS / 2, SEEDS);
}

TEST(a_bot_hunts_and_dodges_across_a_seam) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        BotMatch match = open_scene(quiet_rules(MODE_WAVES), seed);
        put_snake(&match, 0, at(1050, 0), 0, 120);
        put_prop(&match, PROP_ROCK, at(-1190, (int)seed - SEEDS / 2), 50);
        put_creature(&match, CREATURE_VOLE, at(-950, 0), 0);
        match_take_over(&match, 0, BOT_TRAPPER, BOT_SKILL_MAX);
        Outcome outcome = play_out(&match, 4);
        assert_int_equal(outcome.crashes, 0);
        assert_int_equal(outcome.events[EVENT_EAT], 1);
    }
}

TEST(a_toad_is_eaten_only_on_a_full_stomach) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bool full = seed % 2;
        BotMatch match = open_waves(seed, full ? FIXED_ONE : FIXED_ONE / 2);
        put_creature(&match, CREATURE_TOAD, at(0, 0), 0);
        put_creature(&match, CREATURE_MOUSE, at(530, 0), 0);
        assert_int_equal(play_out(&match, 3).events[EVENT_EAT], full);
    }
}

TEST(jelly_is_fetched_unless_hunger_presses) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bool full = seed % 2;
        BotMatch match = open_waves(seed, full ? FIXED_ONE : FIXED_ONE / 4);
        put_prop(&match, PROP_JELLY, at(-200, 250), 0);
        put_creature(&match, CREATURE_MOUSE, at(0, -400), 0);
        assert_int_equal(play_out(&match, 3).events[EVENT_JELLY], full);
    }
}

TEST(a_bot_turns_on_weasels_that_go_for_its_tail) {
    uint32_t eaten = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Error error;
        BotMatch match = open_waves(seed, FIXED_ONE);
        for (int i = 0; i < 3; i++) {
            CreatureDef weasel = creature_def(CREATURE_WEASEL, at(-500 + 50 * i, 300));
            assert_int_not_equal(world_place_creature(match.world, &weasel, &error), 0);
        }
        eaten += play_out(&match, 20).events[EVENT_EAT];
    }
    assert_in_range(eaten, SEEDS * 3 / 4, 3 * SEEDS);
}

TEST(a_team_mate_leaves_prey_to_whoever_is_nearer) {
    BotMatch match = open_waves(1, FIXED_ONE);
    put_snake(&match, 1, at(0, 180), -90, 120);
    put_creature(&match, CREATURE_MOUSE, at(0, 0), 0);
    put_creature(&match, CREATURE_MOUSE, at(-850, -450), 0);
    match_step(&match);
    assert_true(angle_offset(0, match.bots[0].target) < -ANGLE_QUARTER);
    match_close(&match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_mouse_is_run_down),
        cmocka_unit_test(only_a_trapper_catches_a_mouse_that_is_faster_than_a_snake),
        cmocka_unit_test(every_bot_turns_away_from_a_corner_at_every_pace),
        cmocka_unit_test(a_bot_goes_round_a_solid_prop_to_its_prey),
        cmocka_unit_test(a_bot_does_not_cross_a_rival_to_reach_its_prey),
        cmocka_unit_test(two_bots_after_one_mouse_do_not_meet_head_on),
        cmocka_unit_test(a_shielded_bot_waits_outside_the_notice_of_its_prey_and_then_strikes),
        cmocka_unit_test(a_circler_stays_where_it_is_and_starves),
        cmocka_unit_test(a_griefer_cuts_up_a_rival_that_does_not_look_out),
        cmocka_unit_test(a_bot_hunts_and_dodges_across_a_seam),
        cmocka_unit_test(a_toad_is_eaten_only_on_a_full_stomach),
        cmocka_unit_test(jelly_is_fetched_unless_hunger_presses),
        cmocka_unit_test(a_bot_turns_on_weasels_that_go_for_its_tail),
        cmocka_unit_test(a_team_mate_leaves_prey_to_whoever_is_nearer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
