#include <string.h>

#include "proto/control/words.h"
#include "tests/unit.h"

/* Spelt in bytes, since compilers warn of direction-changing characters in source. */
static const char RIGHT_TO_LEFT_ADA[] = {'\xE2', '\x80', '\xAE', 'A', 'd', 'a', '\0'};

static void expect_name(const char *given, const char *expected) {
    char name[NAME_SIZE];
    words_clean_name(name, given);
    assert_string_equal(name, expected);
    words_clean_name(name, expected);
    assert_string_equal(name, expected);
}

TEST(invisible_and_direction_changing_characters_are_removed) {
    expect_name("A\u200Bd\u00ADa\uFEFF", "Ada");
    expect_name(RIGHT_TO_LEFT_ADA, "Ada");
    expect_name("Ada\u3164\u2800\uFE0F", "Ada");
    expect_name("\x1B[31mAda\a", "[31mAda");
    expect_name("  Ada \r\n\t Byron\u00A0", "Ada Byron");
}

TEST(a_name_is_normalised_and_other_scripts_are_kept) {
    expect_name("Zoe\u0308", "Zo\u00EB");
    expect_name("\uFF21\uFF44\uFF41", "Ada");
    expect_name("蛇 Змея نور", "蛇 Змея نور");
    expect_name("नमस्ते", "नमस्ते");
}

TEST(no_name_is_refused) {
    expect_name("", "Snake");
    expect_name("\u200B\u0301", "Snake");
    expect_name("\xFF\xC0\x80"
                "Ada\xE2\x82",
                "Ada");
}

TEST(a_long_name_is_cut_between_characters) {
    expect_name("abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrst");
    expect_name("🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍", "🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍🐍");
    expect_name("x\u0316\u0316\u0316\u0316\u0316\u0316", "x\u0316\u0316\u0316");
}

TEST(a_number_always_fits_behind_a_name) {
    char name[NAME_SIZE];
    words_number_name(name, "Ada", 2);
    assert_string_equal(name, "Ada 2");
    words_number_name(name, "abcdefghijklmnopqrst", 123);
    assert_string_equal(name, "abcdefghijklmnop 123");
}

TEST(names_that_look_alike_clash) {
    assert_true(words_names_clash("Ada", "aDA"));
    assert_true(words_names_clash("Ada", "\u0410d\u0430"));
    assert_false(words_names_clash("Ada", "Ada 2"));
}

TEST(chat_stays_on_one_line_and_within_its_buffer) {
    char flood[5000];
    memset(flood, 'a', sizeof flood - 1);
    flood[sizeof flood - 1] = '\0';
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, flood);
    assert_int_equal(strlen(line), CHAT_SIZE - 1);
    words_clean_line(line, sizeof line, "hi\nserver: \"x\"; 100% ½");
    assert_string_equal(line, "hi server: \"x\"; 100% ½");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invisible_and_direction_changing_characters_are_removed),
        cmocka_unit_test(a_name_is_normalised_and_other_scripts_are_kept),
        cmocka_unit_test(no_name_is_refused),
        cmocka_unit_test(a_long_name_is_cut_between_characters),
        cmocka_unit_test(a_number_always_fits_behind_a_name),
        cmocka_unit_test(names_that_look_alike_clash),
        cmocka_unit_test(chat_stays_on_one_line_and_within_its_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
