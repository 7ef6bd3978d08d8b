#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "sim/rank.h"
#include "tests/sim/scene.h"

TEST(every_mode_has_a_whole_row_with_a_label_of_its_own) {
    for (uint32_t mode = 0; mode < MODE_COUNT; mode++) {
        const ModeInfo *info = mode_info(mode);
        assert_true(info->label != NULL && info->label[0] != '\0');
        assert_true(info->blurb != NULL && info->blurb[0] != '\0');
        assert_in_range(info->seats_max, info->solo_bots + 1, SEATS_MAX);
        for (uint32_t other = mode + 1; other <= MODE_COUNT; other++) {
            assert_string_not_equal(info->label, mode_info(other)->label);
        }
    }
}

TEST(a_mode_of_a_newer_server_is_called_other) {
    assert_string_equal(mode_info(MODE_COUNT)->label, "Other");
    assert_string_equal(mode_info(UINT32_MAX)->label, "Other");
}

static void expect_scenario_with(const char *before, const char *name) {
    char start[64];
    snprintf(start, sizeof start, "%s%s", before, name);
    glob_t found;
    assert_int_equal(glob(TESTS_DIR "/scenarios/*/*.ini", 0, NULL, &found), 0);
    bool seen = false;
    for (size_t i = 0; i < found.gl_pathc && !seen; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        assert_non_null(file);
        for (char line[256]; !seen && fgets(line, sizeof line, file) != NULL;) {
            seen = strncmp(line, start, strlen(start)) == 0;
        }
        fclose(file);
    }
    globfree(&found);
    if (!seen) {
        fail_msg("no scenario has a line that starts with \"%s\"", start);
    }
}

TEST(every_mode_and_every_kind_of_creature_has_a_scenario) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        expect_scenario_with("mode = ", mode_name(mode));
    }
    for (CreatureKind kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        expect_scenario_with("[", creature_kind_name(kind));
    }
}

static void expect_order(RankBy by, const Seat seats[5], const uint32_t ranks[5]) {
    RankedSeat field[] = {{.seat = 4, .standing = {.score = 90, .alive_ticks = 100}},
                          {.seat = 3, .standing = {.score = 20, .alive_ticks = 900}},
                          {.seat = 2, .standing = {.score = 5, .alive_ticks = 50, .alive = true}},
                          {.seat = 1, .standing = {.score = 20, .alive_ticks = 900}},
                          {.seat = 0, .standing = {.score = 10, .alive_ticks = 900}}};
    rank_sort(field, 5, by);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(field[i].seat, seats[i]);
        assert_int_equal(field[i].rank, ranks[i]);
    }
}

TEST(equal_scores_share_a_rank_in_the_order_of_their_seats) {
    expect_order(RANK_BY_SCORE, (Seat[]){4, 1, 3, 0, 2}, (uint32_t[]){1, 2, 2, 4, 5});
}

TEST(survival_ranks_the_living_then_the_longest_lived_then_the_score) {
    expect_order(RANK_BY_SURVIVAL, (Seat[]){2, 1, 3, 0, 4}, (uint32_t[]){1, 2, 2, 4, 5});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_has_a_whole_row_with_a_label_of_its_own),
        cmocka_unit_test(a_mode_of_a_newer_server_is_called_other),
        cmocka_unit_test(every_mode_and_every_kind_of_creature_has_a_scenario),
        cmocka_unit_test(equal_scores_share_a_rank_in_the_order_of_their_seats),
        cmocka_unit_test(survival_ranks_the_living_then_the_longest_lived_then_the_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
