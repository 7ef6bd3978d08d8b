/* The audit must fail when it should. Here it follows a real world, and is given false results. */
#include <string.h>

#include "tests/unit.h"
#include "tools/netsim/audit.h"

enum { PLAYER = 7 };

static const Identity IDENTITY = {{1}};

typedef struct Books {
    EffectCounts counts;
    Audit *audit;
    World *world;
    PlayerResult rows[2];
    RoundResult result; /* true, until a test bends it */
} Books;

static void step(Books *books, const Command *commands, uint32_t count) {
    audit_step(books->audit, "den", books->world, world_step(books->world, commands, count));
}

static void tell(Books *books, NoticeType type, const char *text) {
    audit_notice(books->audit,
                 &(Notice){type, "den", .player = PLAYER, .identity = &IDENTITY, .text = text});
}

/* One player, who runs straight on until they have eaten. */
static int play_a_round(void **state) {
    Books *books = *state = test_calloc(1, sizeof *books);
    WorldDef def = {.rules = rules_default(), .seed = 1};
    def.rules.eat_distance = FIXED(200);
    books->world = world_create(&def);
    books->audit = audit_create(&books->counts);
    audit_notice(books->audit, &(Notice){NOTICE_ROUND_STARTED, .room = "den"});
    tell(books, NOTICE_JOINED, "");
    step(books, &(Command){COMMAND_JOIN, .player = PLAYER}, 1);
    while (world_standing(books->world, 0).score == 0) {
        assert_true(world_tick(books->world) < 10000);
        step(books, NULL, 0);
    }
    books->rows[0] = books->rows[1] = (PlayerResult){.info.id = PLAYER,
                                                     .identity = IDENTITY,
                                                     .rank = 1,
                                                     .standing = world_standing(books->world, 0)};
    books->result = (RoundResult){"den", world_rules(books->world), .round.phase = ROUND_OVER,
                                  .players = books->rows, .player_count = 1};
    return 0;
}

static int clear_up(void **state) {
    Books *books = *state;
    audit_destroy(books->audit);
    world_destroy(books->world);
    test_free(books);
    return 0;
}

static void assert_fault(const Books *books, const char *words) {
    assert_non_null(audit_fault(books->audit));
    assert_non_null(strstr(audit_fault(books->audit), words));
}

static void a_true_result_passes_once(void **state) {
    Books *books = *state;
    audit_result(books->audit, &books->result);
    assert_true(audit_owes_result(books->audit, PLAYER));
    audit_shown(books->audit, PLAYER, 1, books->rows->standing.score);
    assert_false(audit_owes_result(books->audit, PLAYER));
    assert_null(audit_fault(books->audit));
    audit_result(books->audit, &books->result);
    assert_fault(books, "twice");
}

static void a_wrong_score_is_found(void **state) {
    Books *books = *state;
    books->rows->standing.score++;
    audit_result(books->audit, &books->result);
    assert_fault(books, "who had");
}

static void a_doubled_row_is_found(void **state) {
    Books *books = *state;
    books->result.player_count = 2;
    audit_result(books->audit, &books->result);
    assert_fault(books, "a row too many");
}

static void a_missing_row_is_found(void **state) {
    Books *books = *state;
    books->result.player_count = 0;
    audit_result(books->audit, &books->result);
    assert_fault(books, "no row");
}

static void a_round_that_is_dropped_is_found(void **state) {
    Books *books = *state;
    audit_notice(books->audit, &(Notice){NOTICE_ROUND_STARTED, .room = "den"});
    assert_fault(books, "never stored");
}

static void a_return_without_the_score_is_found(void **state) {
    Books *books = *state;
    step(books, &(Command){.type = COMMAND_LEAVE}, 1);
    assert_null(audit_fault(books->audit));
    step(books, &(Command){COMMAND_JOIN, .player = PLAYER}, 1);
    assert_fault(books, "has earned");
}

static void a_result_that_is_shown_wrongly_is_found(void **state) {
    Books *books = *state;
    audit_result(books->audit, &books->result);
    audit_shown(books->audit, PLAYER, 2, books->rows->standing.score);
    assert_fault(books, "was shown");
}

static void a_row_under_another_identity_is_found(void **state) {
    Books *books = *state;
    books->rows->identity = (Identity){{2}};
    audit_result(books->audit, &books->result);
    assert_fault(books, "another identity");
}

static void a_leaver_who_is_not_stored_is_found(void **state) {
    Books *books = *state;
    tell(books, NOTICE_LEFT, "left");
    books->result.player_count = 0;
    audit_result(books->audit, &books->result);
    assert_fault(books, "did not store a leaver");
}

static void a_seat_that_outlasts_its_player_is_found(void **state) {
    Books *books = *state;
    tell(books, NOTICE_LEFT, "left");
    step(books, NULL, 0);
    assert_fault(books, "is not there");
}

static void a_second_seat_is_found(void **state) {
    Books *books = *state;
    step(books, &(Command){COMMAND_JOIN, .seat = 1, .player = PLAYER}, 1);
    assert_fault(books, "two seats");
}

static void a_seat_that_is_not_held_is_found(void **state) {
    Books *books = *state;
    tell(books, NOTICE_LOST, "");
    tell(books, NOTICE_LEFT, "did not come back");
    assert_fault(books, "not held long enough");
}

static void an_id_that_is_used_again_is_found(void **state) {
    Books *books = *state;
    tell(books, NOTICE_JOINED, "");
    assert_fault(books, "given out twice");
}

static void leaving_twice_is_found(void **state) {
    Books *books = *state;
    tell(books, NOTICE_LEFT, "left");
    tell(books, NOTICE_LEFT, "left");
    assert_fault(books, "tells of player");
}

static void a_step_after_the_result_is_found(void **state) {
    Books *books = *state;
    audit_result(books->audit, &books->result);
    step(books, NULL, 0);
    assert_fault(books, "has ended");
}

#define AUDIT_TEST(name) cmocka_unit_test_setup_teardown(name, play_a_round, clear_up)

int main(void) {
    const struct CMUnitTest tests[] = {
        AUDIT_TEST(a_true_result_passes_once),
        AUDIT_TEST(a_wrong_score_is_found),
        AUDIT_TEST(a_doubled_row_is_found),
        AUDIT_TEST(a_missing_row_is_found),
        AUDIT_TEST(a_round_that_is_dropped_is_found),
        AUDIT_TEST(a_return_without_the_score_is_found),
        AUDIT_TEST(a_result_that_is_shown_wrongly_is_found),
        AUDIT_TEST(a_row_under_another_identity_is_found),
        AUDIT_TEST(a_leaver_who_is_not_stored_is_found),
        AUDIT_TEST(a_seat_that_outlasts_its_player_is_found),
        AUDIT_TEST(a_second_seat_is_found),
        AUDIT_TEST(a_seat_that_is_not_held_is_found),
        AUDIT_TEST(an_id_that_is_used_again_is_found),
        AUDIT_TEST(leaving_twice_is_found),
        AUDIT_TEST(a_step_after_the_result_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
