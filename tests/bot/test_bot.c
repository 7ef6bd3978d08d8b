/* A bot as its callers meet it: time, odd views, odd rules and saving. */
#include <stdio.h>
#include <string.h>

#include "base/check.h"
#include "tests/unit.h"
#include "tools/balance/match.h"

enum { MIXED_SEATS = 6 };

/* A snake in the middle that faces right, with one creature to its left. */
typedef struct Scene {
    Rules rules;
    Vec ring[2];
    ViewSnake snakes[2];
    ViewCreature creature;
    ViewProp prop;
    View view;
} Scene;

static void set_scene(Scene *scene) {
    *scene = (Scene){.rules = rules_default(), .ring = {{FIXED(-12), 0}, {0, 0}}};
    scene->snakes[0] = (ViewSnake){.id = 1, .length = FIXED(120), .trail = {scene->ring, 1, 1, 2}};
    scene->creature = (ViewCreature){
        .id = 2, .position = {0, FIXED(300)}, .speed = FIXED(40), .run_speed = FIXED(80)};
    scene->view = (View){
        .self = {.player = 1, .snake = 1, .hunger = FIXED_ONE},
        .snakes = scene->snakes,
        .creatures = &scene->creature,
        .props = &scene->prop,
        .snake_count = 1,
        .creature_count = 1,
    };
}

static Angle steer_at(Bot *bot, Scene *scene, Tick tick) {
    scene->view.tick = tick;
    return bot_steer(bot, &scene->rules, &scene->view);
}

static Angle first_thought(Scene *scene) {
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    return steer_at(&bot, scene, 0);
}

static uint32_t thoughts_in_a_minute(int32_t skill, Tick start) {
    Scene scene;
    set_scene(&scene);
    Bot bot = bot_make(BOT_TRAPPER, skill, 1);
    uint32_t thoughts = 0;
    for (Tick i = 0; i < 60 * TICKS_PER_SECOND; i++) {
        thoughts += bot_wants_view(&bot, start + i);
        steer_at(&bot, &scene, start + i);
    }
    return thoughts;
}

TEST(a_skilled_bot_thinks_more_often) {
    assert_true(thoughts_in_a_minute(100, 0) > 2 * thoughts_in_a_minute(0, 0));
}

TEST(the_tick_may_wrap) {
    assert_int_equal(thoughts_in_a_minute(50, UINT32_MAX - 100), thoughts_in_a_minute(50, 0));
}

TEST(a_bot_that_wants_no_view_repeats_its_answer) {
    Scene scene;
    set_scene(&scene);
    Bot bot = bot_make(BOT_CHASER, 0, 1);
    Angle first = steer_at(&bot, &scene, 500);
    scene.creature.position.y = FIXED(-300);
    for (Tick tick = 500; !bot_wants_view(&bot, tick); tick++) {
        assert_int_equal(steer_at(&bot, &scene, tick), first);
    }
    assert_false(bot_wants_view(&bot, 501));
}

TEST(a_bot_thinks_afresh_when_the_tick_jumps_either_way) {
    static const Tick jumps[] = {499, 0, 100000, 500 + (Tick)INT32_MAX + 1};
    for (size_t i = 0; i < COUNT_OF(jumps); i++) {
        Scene scene;
        set_scene(&scene);
        Bot bot = bot_make(BOT_CHASER, BOT_SKILL_MAX, 1);
        steer_at(&bot, &scene, 500);
        scene.creature.position.y = FIXED(-300);
        assert_true(angle_offset(0, steer_at(&bot, &scene, jumps[i])) < 0);
    }
}

TEST(kinds_from_a_newer_server_are_ignored) {
    Scene scene;
    set_scene(&scene);
    scene.view.creature_count = 0;
    Angle with_nothing = first_thought(&scene);
    scene.view.creature_count = scene.view.prop_count = 1;
    scene.creature.kind = 200;
    scene.prop = (ViewProp){.id = 3, .position = {FIXED(90), 0}, .radius = FIXED(40), .kind = 200};
    assert_int_equal(first_thought(&scene), with_nothing);
    assert_int_equal(bot_avoid_hazards(&scene.rules, &scene.view, 0), 0);
}

TEST(a_wanted_heading_is_kept_unless_it_leads_into_a_hazard) {
    Scene scene;
    set_scene(&scene);
    scene.view.prop_count = 1;
    scene.prop = (ViewProp){.position = {FIXED(120), 0}, .radius = FIXED(40), .announced = true};
    assert_int_equal(bot_avoid_hazards(&scene.rules, &scene.view, ANGLE_HALF), ANGLE_HALF);
    assert_int_not_equal(bot_avoid_hazards(&scene.rules, &scene.view, 0), 0);
    scene.prop.kind = PROP_HEADSTONE;
    assert_int_equal(bot_avoid_hazards(&scene.rules, &scene.view, 0), 0);
}

TEST(a_rival_whose_trail_stops_short_is_avoided_unless_it_is_a_ghost) {
    Scene scene;
    set_scene(&scene);
    Vec ring[4] = {{FIXED(70), FIXED(-12)}, {FIXED(70), 0}, {FIXED(70), FIXED(12)}};
    scene.snakes[1] = (ViewSnake){
        .id = 3, .head = {ring[2], ANGLE_QUARTER}, .length = FIXED(4000), .trail = {ring, 3, 2, 3}};
    scene.view.snake_count = 2;
    assert_int_not_equal(bot_avoid_hazards(&scene.rules, &scene.view, 0), 0);
    scene.rules.rivals = RIVALS_GHOST;
    assert_int_equal(bot_avoid_hazards(&scene.rules, &scene.view, 0), 0);
}

TEST(a_bot_hunts_though_its_own_body_is_missing_from_the_view) {
    Scene scene;
    set_scene(&scene);
    scene.view.snake_count = 0;
    assert_int_equal(first_thought(&scene), ANGLE_QUARTER);
}

static BotMatch open_mixed_match(Rules rules, uint64_t seed) {
    rules.seats = MIXED_SEATS;
    BotMatch match = match_open(&(WorldDef){.rules = rules, .seed = seed});
    for (Seat seat = 0; seat < (Seat)MIXED_SEATS; seat++) {
        BotKind kind = seat < BOT_KIND_COUNT ? (BotKind)seat : BOT_TRAPPER;
        match_join(&match, seat, kind, match_draw_skill(&match));
    }
    return match;
}

TEST(a_saved_bot_plays_on_as_it_would_have) {
    for (int32_t mode = 0; mode < MODE_COUNT; mode++) {
        Rules rules = rules_default();
        rules.mode = mode;
        BotMatch kept = open_mixed_match(rules, 5);
        BotMatch reloaded = open_mixed_match(rules, 5);
        for (int tick = 0; tick < 90 * TICKS_PER_SECOND; tick++) {
            uint8_t bytes[BOT_SAVE_SIZE];
            Bot *bot = &reloaded.bots[tick % MIXED_SEATS];
            bot_save(bot, bytes);
            memset(bot, 0, sizeof *bot);
            assert_true(bot_load(bot, bytes));
            match_step(&kept);
            match_step(&reloaded);
        }
        assert_int_equal(world_hash(kept.world), world_hash(reloaded.world));
        match_close(&kept);
        match_close(&reloaded);
    }
}

TEST(a_damaged_save_is_refused_or_gives_a_bot_that_can_be_saved_again) {
    Scene scene;
    set_scene(&scene);
    uint32_t refused = 0;
    for (uint32_t bit = 0; bit < BOT_SAVE_SIZE * 8; bit++) {
        uint8_t bytes[BOT_SAVE_SIZE];
        Bot bot = bot_make(BOT_TRAPPER, 50, 1);
        steer_at(&bot, &scene, 10);
        bot_save(&bot, bytes);
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        if (!bot_load(&bot, bytes)) {
            refused++;
            continue;
        }
        steer_at(&bot, &scene, 100);
        bot_save(&bot, bytes);
        assert_true(bot_load(&bot, bytes));
    }
    assert_true(refused > 100);
}

TEST(the_stored_sample_of_a_saved_bot_still_loads) {
    uint8_t bytes[BOT_SAVE_SIZE];
    FILE *file = fopen(TESTS_DIR "/formats/bot-v1.bin", "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, sizeof bytes, file), sizeof bytes);
    fclose(file);
    Bot bot;
    assert_true(bot_load(&bot, bytes));
    assert_int_equal(bot.kind, BOT_TRAPPER);
    assert_int_equal(bot.skill, 73);
    assert_int_equal(bot.random.state, 0x0123456789ABCDEF);
    assert_int_equal(bot.plan, BOT_COIL);
    assert_int_equal(bot.prey, 41);
    assert_int_equal(bot.waypoint.y, FIXED(-200));
}

/* Under UBSan this also shows that no legal rule makes a bot's arithmetic overflow. */
TEST(bots_stay_sane_with_rules_at_the_ends_of_their_ranges) {
    Random random = random_seeded(3, 0);
    for (uint64_t seed = 0; seed < 150; seed++) {
        Rules rules = rules_default();
        for (int i = 0; i < 30; i++) {
            Rules changed = rules;
            Error error;
            const RuleInfo *rule = rule_at(random_below(&random, (uint32_t)rule_count()));
            rule_set(&changed, rule, random_below(&random, 2) ? rule->min : rule->max);
            changed.seats = MIXED_SEATS;
            rules = rules_check(&changed, &error) ? changed : rules;
        }
        BotMatch match = open_mixed_match(rules, seed);
        for (int tick = 0; tick < 200; tick++) {
            match_step(&match);
        }
        uint8_t bytes[BOT_SAVE_SIZE];
        bot_save(&match.bots[BOT_TRAPPER], bytes);
        assert_true(bot_load(&match.bots[BOT_TRAPPER], bytes));
        match_close(&match);
    }
}

TEST(empty_seats_get_trappers_of_mixed_skill) {
    int32_t lowest = BOT_SKILL_MAX;
    int32_t highest = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        Bot bot = bot_make_filler(seed);
        assert_int_equal(bot.kind, BOT_TRAPPER);
        lowest = min_i32(lowest, bot.skill);
        highest = max_i32(highest, bot.skill);
    }
    assert_true(highest - lowest >= 40);
}

TEST(a_late_bot_gives_each_target_that_much_later_also_after_a_reload) {
    Rules rules = rules_default();
    Bot prompt = bot_make(BOT_CIRCLER, BOT_SKILL_MAX, 1);
    Bot late = prompt;
    late.late_ticks = BOT_LATE_TICKS_MAX;
    Angle targets[200];
    for (Tick tick = 0; tick < 200; tick++) {
        View view = {.tick = tick + UINT16_MAX - 50,
                     .self = {.snake = 1, .head.angle = (Angle)(7 + tick * 99)}};
        targets[tick] = bot_steer(&prompt, &rules, &view);
        Angle expected = tick < BOT_LATE_TICKS_MAX ? 7 : targets[tick - BOT_LATE_TICKS_MAX];
        assert_int_equal(bot_steer(&late, &rules, &view), expected);
        uint8_t bytes[BOT_SAVE_SIZE];
        bot_save(&late, bytes);
        assert_true(bot_load(&late, bytes));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skilled_bot_thinks_more_often),
        cmocka_unit_test(the_tick_may_wrap),
        cmocka_unit_test(a_bot_that_wants_no_view_repeats_its_answer),
        cmocka_unit_test(a_bot_thinks_afresh_when_the_tick_jumps_either_way),
        cmocka_unit_test(kinds_from_a_newer_server_are_ignored),
        cmocka_unit_test(a_wanted_heading_is_kept_unless_it_leads_into_a_hazard),
        cmocka_unit_test(a_rival_whose_trail_stops_short_is_avoided_unless_it_is_a_ghost),
        cmocka_unit_test(a_bot_hunts_though_its_own_body_is_missing_from_the_view),
        cmocka_unit_test(a_saved_bot_plays_on_as_it_would_have),
        cmocka_unit_test(a_damaged_save_is_refused_or_gives_a_bot_that_can_be_saved_again),
        cmocka_unit_test(the_stored_sample_of_a_saved_bot_still_loads),
        cmocka_unit_test(bots_stay_sane_with_rules_at_the_ends_of_their_ranges),
        cmocka_unit_test(empty_seats_get_trappers_of_mixed_skill),
        cmocka_unit_test(a_late_bot_gives_each_target_that_much_later_also_after_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
