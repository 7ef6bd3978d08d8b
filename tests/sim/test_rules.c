#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tests/sim/scene.h"

static void expect_parse_error(const char *name, const char *value, const char *words) {
    Rules rules = rules_default();
    Rules before = rules;
    Error error;
    assert_false(rules_parse(&rules, name, value, &error));
    assert_non_null(strstr(error.text, words));
    assert_memory_equal(&rules, &before, sizeof rules);
}

static void expect_check_error(const char *settings, const char *words) {
    Rules rules = rules_with(settings);
    Error error;
    assert_false(rules_check(&rules, &error));
    assert_non_null(strstr(error.text, words));
}

TEST(every_default_and_limit_reads_back_from_its_text) {
    for (size_t i = 0; i < rule_count(); i++) {
        const RuleInfo *rule = rule_at(i);
        assert_int_equal(rule->offset, i * sizeof(int32_t));
        const int32_t values[] = {rule->initial, rule->min, rule->max};
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            Rules rules = {0};
            Error error;
            char text[RULE_TEXT_MAX];
            assert_true(
                rules_parse(&rules, rule->name, rule_format(rule, values[j], text), &error));
            assert_int_equal(rule_get(&rules, rule), values[j]);
        }
    }
}

TEST(names_and_choices_ignore_letter_case) {
    assert_int_equal(rules_with("Difficulty=FRENZY").difficulty, DIFFICULTY_FRENZY);
}

TEST(a_bad_rule_is_refused_with_what_would_do) {
    expect_parse_error("snake_sped", "1", "did you mean \"snake_speed\"");
    expect_parse_error("mode", "race", "mode must be hunt, survival");
    expect_parse_error("difficulty", "brutal", "easy, normal, hard or frenzy");
    expect_parse_error("seats", "0", "from 1 to 4096");
    expect_parse_error("seats", "2.5", "whole number");
    expect_parse_error("seats", "4294967297", "whole number");
    expect_parse_error("bots", "", "whole number");
    expect_parse_error("snake_speed", "fast", "snake_speed must be a number");
}

TEST(rules_that_contradict_each_other_are_refused) {
    expect_check_error("start_length=5000", "max_length");
    expect_check_error("mouse_speed_min=90 mouse_speed_max=80", "mouse_speed_max (80)");
    expect_check_error("arena_height=199", "arena_height must be at least 200");
    expect_check_error("mode=waves arena_width=500", "at least 800 in waves");
    expect_check_error("seats=4096 max_length=50000", "to fit in memory");
}

TEST(a_wrapping_arena_never_shows_a_patch_of_grass_twice) {
    Rules rules = rules_with("mode=waves seats=1");
    Arena arena = rules_arena(&rules);
    assert_true(arena.width >= FIXED(VIEW_WIDTH) + 2 * rules.grass_radius);
    assert_true(arena.height >= FIXED(VIEW_HEIGHT) + 2 * rules.grass_radius);
}

static Rules draw_extreme_rules(Random *random) {
    Rules rules =
        rules_of_edition(random_between(random, EDITION_FIRST, EDITION_NEWEST), MODE_HUNT);
    for (size_t i = 0; i < rule_count(); i++) {
        const RuleInfo *rule = rule_at(i);
        uint32_t choice = random_below(random, 8);
        if (choice < 2) {
            rule_set(&rules, rule, choice == 0 ? rule->min : rule->max);
        }
    }
    rules.mode = (int32_t)random_below(random, MODE_COUNT);
    rules.seats = 3;
    return rules;
}

TEST(any_legal_rules_play_the_same_when_reloaded) {
    Random random = random_seeded(5, 0);
    for (uint64_t played = 0; played < 120;) {
        WorldDef def = {.rules = draw_extreme_rules(&random), .seed = played};
        Error error;
        if (!rules_check(&def.rules, &error)) {
            continue;
        }
        World *world = world_create(&def);
        World *reloaded = world_create(&def);
        join_all(world);
        join_all(reloaded);
        for (int tick = 0; tick < 120; tick++) {
            step_chasing(world);
            step_chasing(reloaded);
            reloaded = tick % 8 == 0 ? reload(reloaded) : reloaded;
        }
        assert_int_equal(world_hash(reloaded), world_hash(world));
        world_destroy(world);
        world_destroy(reloaded);
        played++;
    }
}

static void format_row(const RuleInfo *rule, char *row, size_t size) {
    char texts[4][RULE_TEXT_MAX];
    char range[128] = "";
    if (rule->type == RULE_CHOICE) {
        for (int32_t i = 0; i <= rule->max; i++) {
            size_t used = strlen(range);
            snprintf(range + used, sizeof range - used, "%s%s", i > 0 ? ", " : "",
                     rule->choices[i]);
        }
    } else {
        snprintf(range, sizeof range, "%s to %s", rule_format(rule, rule->min, texts[0]),
                 rule_format(rule, rule->max, texts[1]));
    }
    Rules newest = rules_of_edition(EDITION_NEWEST, MODE_HUNT);
    int32_t value = rule_get(&newest, rule);
    snprintf(row, size, "| `%s` | %s | %s | %s | %s |\n", rule->name,
             rule_format(rule, value, texts[2]),
             value != rule->initial ? rule_format(rule, rule->initial, texts[3]) : "", range,
             rule->help);
}

/* Skips to the next row of a table that begins with a name in backquotes. */
static bool read_row(FILE *page, char *line, int size) {
    while (fgets(line, size, page) != NULL) {
        if (strncmp(line, "| `", 3) == 0) {
            return true;
        }
    }
    line[0] = '\0';
    return false;
}

TEST(the_docs_list_every_rule_as_the_table_has_it) {
    FILE *page = fopen(TESTS_DIR "/../docs/rules.md", "r");
    assert_non_null(page);
    char line[512] = "";
    while (strcmp(line, "## Named rules\n") != 0) {
        assert_non_null(fgets(line, sizeof line, page));
    }
    uint32_t wrong = 0;
    for (size_t i = 0; i < rule_count(); i++) {
        char row[512];
        format_row(rule_at(i), row, sizeof row);
        if (!read_row(page, line, sizeof line) || strcmp(line, row) != 0) {
            print_error("docs/rules.md should say: %s", row);
            wrong++;
        }
    }
    wrong += read_row(page, line, sizeof line);
    fclose(page);
    assert_int_equal(wrong, 0);
}

TEST(an_edition_gives_defaults_and_overrides_nothing_that_was_named) {
    RuleChanges changes = {0};
    Error error;
    assert_true(rule_changes_parse(&changes, "meal_length", "60", &error));
    assert_true(rule_changes_parse(&changes, "edition", "2", &error));
    Rules rules = rule_changes_apply(&changes, EDITION_FIRST);
    assert_int_equal(rules.meal_length, FIXED(60));
    assert_true(rules_have_pens(&rules));
    assert_false(rule_changes_parse(&changes, "edition", "3", &error));
    assert_non_null(strstr(error.text, "from 1 to 2"));
}

/* Release 1.0 could not run it again, and must not try. */
TEST(any_later_rule_that_is_on_changes_the_revision) {
    Rules rules = rules_with("mode=waves snake_speed=200");
    assert_int_equal(rules_revision(&rules), 1);
    rules.pen_points_max = 2;
    assert_int_equal(rules_revision(&rules), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_default_and_limit_reads_back_from_its_text),
        cmocka_unit_test(names_and_choices_ignore_letter_case),
        cmocka_unit_test(a_bad_rule_is_refused_with_what_would_do),
        cmocka_unit_test(rules_that_contradict_each_other_are_refused),
        cmocka_unit_test(a_wrapping_arena_never_shows_a_patch_of_grass_twice),
        cmocka_unit_test(any_legal_rules_play_the_same_when_reloaded),
        cmocka_unit_test(the_docs_list_every_rule_as_the_table_has_it),
        cmocka_unit_test(an_edition_gives_defaults_and_overrides_nothing_that_was_named),
        cmocka_unit_test(any_later_rule_that_is_on_changes_the_revision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
