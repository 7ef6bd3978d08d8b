/* What every lesson in the game has to keep to, and how a lesson's file is checked. */
#include <sodium.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "client/app/play/lessons.h"
#include "client/link/memory_uplink.h"
#include "tests/lessons/pupil.h"
#include "tests/unit.h"

enum { BEGINNER_TRIES = 10 };

static LessonBook book;

#define EACH_LESSON(scenario)                                                                      \
    for (const Scenario *(scenario) = lesson_book_open(&book)->lessons;                            \
         (scenario) < book.lessons + book.count; (scenario)++)

static int close_book(void **state) {
    (void)state;
    lesson_book_close(&book);
    return 0;
}

/* Steers as the file's solution does, but as a player would: through a client and a server. */
static Attempt play_through_server(const Scenario *scenario, bool steers) {
    Uplink *link = memory_uplink_create(&(SoloDef){.rules = scenario->match.world.rules,
                                                   .client.identity = key_pair_generate(),
                                                   .lesson = scenario},
                                        &(Error){0});
    assert_non_null(link);
    Tick start = client_newest_snapshot(link->client)->view.tick -
                 client_newest_snapshot(link->client)->view.round.elapsed_ticks;
    const ScriptedSnake *solution = &scenario->match.snakes[LESSON_SEAT];
    for (uint32_t turn = 0; memory_uplink_attempt(link).end == ATTEMPT_UNDER_WAY;) {
        PredictedHead head = client_predicted_head(link->client);
        if (steers && turn < solution->turn_count && head.snake != 0 &&
            head.tick - start >= solution->turns[turn].tick) {
            steering_set_target(client_steering(link->client), solution->turns[turn++].target);
        }
        uplink_advance(link, SECONDS(1) / TICKS_PER_SECOND / 3);
        assert_null(uplink_failure(link));
    }
    Attempt attempt = memory_uplink_attempt(link);
    uplink_destroy(link);
    return attempt;
}

static void expect_medal(const Scenario *scenario, Attempt attempt, Medal expected) {
    Medal medal = attempt_medal(&attempt, &scenario->lesson);
    if (medal != expected) {
        fail_msg("%s: %s, for %u in %u ticks", scenario->lesson.name, MEDAL_NAMES[medal],
                 attempt.amount, attempt.ticks);
    }
}

TEST(each_solution_wins_gold_through_a_client_and_the_server_core) {
    EACH_LESSON(scenario) {
        Attempt attempt = play_through_server(scenario, true);
        expect_medal(scenario, attempt, MEDAL_GOLD);
        assert_int_equal(attempt.ticks, scenario->ticks);
    }
    assert_true(book.count >= 10);
}

TEST(doing_nothing_wins_no_medal) {
    EACH_LESSON(scenario) {
        expect_medal(scenario, play_through_server(scenario, false), MEDAL_NONE);
    }
}

TEST(a_late_and_unskilled_hand_wins_a_medal_in_half_of_its_tries) {
    static const BotKind WAYS[] = {BOT_CHASER, BOT_TRAPPER, BOT_PENNER};
    EACH_LESSON(scenario) {
        uint32_t most = 0;
        for (size_t i = 0; i < COUNT_OF(WAYS) && 2 * most < BEGINNER_TRIES; i++) {
            uint32_t medals[MEDAL_COUNT] = {0};
            pupil_try_as_beginner(scenario, WAYS[i], BEGINNER_TRIES, medals);
            most = max_u32(most, BEGINNER_TRIES - medals[MEDAL_NONE]);
        }
        if (2 * most < BEGINNER_TRIES) {
            fail_msg("%s: only %u of %d", scenario->lesson.name, most, BEGINNER_TRIES);
        }
    }
}

TEST(no_two_lessons_share_a_name) {
    EACH_LESSON(scenario) {
        for (const Scenario *other = book.lessons; other < scenario; other++) {
            assert_false(text_equal_folded(other->lesson.name, scenario->lesson.name));
        }
    }
}

TEST(a_mark_is_met_on_its_very_tick_and_amount) {
    LessonDef race = {.target = 2, .marks = {0, 30, 20, 10}};
    assert_int_equal(attempt_medal(&(Attempt){2, 600, .end = ATTEMPT_REACHED_TARGET}, &race),
                     MEDAL_GOLD);
    assert_int_equal(attempt_medal(&(Attempt){2, 601, .end = ATTEMPT_REACHED_TARGET}, &race),
                     MEDAL_SILVER);
    assert_int_equal(attempt_medal(&(Attempt){1, 300, .end = ATTEMPT_DIED}, &race), MEDAL_NONE);
    LessonDef most = {.marks = {0, 3, 6, 9}};
    assert_int_equal(attempt_medal(&(Attempt){2, .end = ATTEMPT_OUT_OF_TIME}, &most), MEDAL_NONE);
    assert_int_equal(attempt_medal(&(Attempt){6, .end = ATTEMPT_DIED}, &most), MEDAL_SILVER);
}

#define WORDS "[lesson.a]\ntitle = A\ntext = Eat.\nunit = mice\n"
#define MARKS "bronze = 1\nsilver = 2\ngold = 3\n"
#define SNAKE "[snake.you]\nposition = 0 0\n"

TEST(a_lesson_ends_when_no_prey_is_left) {
    static const char TEXT[] =
        WORDS MARKS SNAKE "[match]\nspawns = off\n[mouse.m]\nposition = 90 0\nspeed = 0\n";
    Scenario scenario;
    assert_true(scenario_parse("t", TEXT, strlen(TEXT), &scenario, &(Error){0}));
    Attempt attempt = pupil_attempt(&scenario, NULL, NULL, NULL);
    assert_true(attempt.end == ATTEMPT_OUT_OF_PREY && attempt.amount == 1);
    scenario_free(&scenario);
}

TEST(a_faulty_lesson_is_refused_with_its_line) {
    static const char *const CASES[][2] = {
        {"[lesson]\n", "t:1: expected [lesson.NAME]"},
        {WORDS MARKS "[lesson.b]\n", "t:8: there is already a lesson on line 1"},
        {"[lesson.a]\n" MARKS SNAKE, "t:1: a lesson needs a title"},
        {WORDS MARKS, "t:1: a lesson's first snake"},
        {WORDS "bronze = 1\ngold = 3\n" SNAKE, "t:1: a lesson needs silver"},
        {WORDS "bronze = 2\nsilver = 2\ngold = 3\n" SNAKE, "t:6: silver must be more than bronze"},
        {WORDS MARKS "target = 1\n" SNAKE, "t:6: silver must be fewer seconds than bronze"},
        {WORDS "target = 1\nbronze = 301\n" SNAKE, "t:6: bronze is longer than round_seconds"},
        {WORDS "goal = fame\n", "t:5: goal: "},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Scenario scenario;
        Error error;
        assert_false(scenario_parse("t", CASES[i][0], strlen(CASES[i][0]), &scenario, &error));
        if (!strstr(error.text, CASES[i][1])) {
            fail_msg("expected \"%s\", not \"%s\"", CASES[i][1], error.text);
        }
    }
}

int main(void) {
    CHECK(sodium_init() >= 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_solution_wins_gold_through_a_client_and_the_server_core),
        cmocka_unit_test(doing_nothing_wins_no_medal),
        cmocka_unit_test(a_late_and_unskilled_hand_wins_a_medal_in_half_of_its_tries),
        cmocka_unit_test(no_two_lessons_share_a_name),
        cmocka_unit_test(a_mark_is_met_on_its_very_tick_and_amount),
        cmocka_unit_test(a_lesson_ends_when_no_prey_is_left),
        cmocka_unit_test(a_faulty_lesson_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, close_book);
}
