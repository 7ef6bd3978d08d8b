/* A bot's command, and its answers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "tests/unit.h"
#include "tools/bots/answers.h"
#include "tools/bots/command.h"

/* Each expected word stands in square brackets. */
static void assert_splits(const char *text, const char *expected) {
    Error error;
    char **words = command_split(text, "/home/a b", &error);
    assert_non_null(words);
    char joined[ERROR_TEXT_MAX] = "";
    for (char **word = words; *word != NULL; word++) {
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "[%s]", *word);
    }
    assert_string_equal(joined, expected);
    free(words);
}

TEST(a_command_is_split_as_a_shell_would) {
    assert_splits(" \tpython3  bot.py\n-v ", "[python3][bot.py][-v]");
    assert_splits("a'b c'\"d e\"f '' \"\"", "[ab cd ef][][]");
    assert_splits("a\\ b \\'c \\\\ d\\", "[a b]['c][\\][d\\]");
    assert_splits("'a\\' \"b\\\"c\\d\\$\" \"it's\"", "[a\\][b\"c\\d$][it's]");
    assert_splits("a \\\n b\\\nc", "[a][bc]");
    assert_splits("  ", "");
}

TEST(nothing_but_the_home_folder_is_expanded) {
    assert_splits("a; $(b) `c` $HOME * >d |e", "[a;][$(b)][`c`][$HOME][*][>d][|e]");
    assert_splits("~/a '~/b' c~/ ~d", "[/home/a b/a][~/b][c~/][~d]");
}

TEST(an_open_quote_is_refused) {
    Error error;
    assert_null(command_split("a 'b", NULL, &error));
    assert_null(command_split("a \"b\\\"", NULL, &error));
    assert_string_equal(error.text, "the command has a \" that is never closed");
}

TEST(only_a_lone_known_name_is_a_built_in_bot) {
    Error error;
    BotCommand command;
    assert_true(bot_command_parse("trapper:80", &command, &error));
    assert_true(command.words == NULL && command.kind == BOT_TRAPPER && command.skill == 80);
    assert_true(bot_command_parse("ace", &command, &error));
    assert_true(command.words == NULL && command.kind == BOT_ACE && command.skill == 100);
    const char *const programs[] = {"./ace", "aces", "ace --fast"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        assert_true(bot_command_parse(programs[i], &command, &error));
        assert_non_null(command.words);
        free(command.words);
    }
    assert_false(bot_command_parse("trapper:101", &command, &error));
    assert_false(bot_command_parse("trapper:", &command, &error));
}

static void print(AnswerReader *reader, const char *text) {
    memcpy(reader->bytes + reader->size, text, strlen(text));
    reader->size += strlen(text);
}

static void assert_takes(AnswerReader *reader, Angle expected) {
    Angle target;
    Error error;
    assert_int_equal(answer_take(reader, &target, &error), ANSWER_TAKEN);
    assert_int_equal(target, expected);
}

TEST(answers_may_come_in_pieces_and_in_any_number_of_degrees) {
    AnswerReader reader = {0};
    Angle target;
    Error error;
    print(&reader, "{\"target\": 9");
    assert_int_equal(answer_take(&reader, &target, &error), ANSWER_INCOMPLETE);
    print(&reader, "0}\r\n\n {\"why\":[1],\"target\":-450}\n{\"target\":3.6000000225e10}\n");
    assert_takes(&reader, ANGLE_QUARTER);
    assert_takes(&reader, 3 * ANGLE_QUARTER);
    assert_takes(&reader, 5 * ANGLE_FULL / 8);
    assert_int_equal(answer_take(&reader, &target, &error), ANSWER_INCOMPLETE);
}

static void assert_refused(const char *line, const char *reason) {
    AnswerReader reader = {0};
    Angle target;
    Error error;
    print(&reader, line);
    assert_int_equal(answer_take(&reader, &target, &error), ANSWER_REFUSED);
    assert_non_null(strstr(error.text, reason));
}

TEST(nonsense_is_refused_and_quoted_harmlessly) {
    assert_refused("90\n", "`90`, which is not a JSON object");
    assert_refused("{\"target\": 1} {\"target\": 2}\n", "not a JSON object");
    assert_refused("{\"target\": NaN}\n", "not a JSON object");
    assert_refused("\033[2Jhi\n", "`?[2Jhi`");
    assert_refused("{\"angle\": 1}\n", "no number");
    assert_refused("{\"target\": \"1\"}\n", "no number");
    assert_refused("{\"target\": null}\n", "no number");
    assert_refused("{\"target\": 1e999}\n", "no number");
}

TEST(an_endless_line_and_endless_blank_lines_are_floods) {
    char flood[ANSWER_SIZE_MAX + 1] = {0};
    assert_refused(memset(flood, 'x', ANSWER_SIZE_MAX), "flooded");
    assert_refused(memset(flood, '\n', ANSWER_SIZE_MAX), "flooded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_is_split_as_a_shell_would),
        cmocka_unit_test(nothing_but_the_home_folder_is_expanded),
        cmocka_unit_test(an_open_quote_is_refused),
        cmocka_unit_test(only_a_lone_known_name_is_a_built_in_bot),
        cmocka_unit_test(answers_may_come_in_pieces_and_in_any_number_of_degrees),
        cmocka_unit_test(nonsense_is_refused_and_quoted_harmlessly),
        cmocka_unit_test(an_endless_line_and_endless_blank_lines_are_floods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
