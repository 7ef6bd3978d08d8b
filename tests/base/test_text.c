#include "base/error.h"
#include "base/text.h"
#include "tests/unit.h"

TEST(a_copy_never_splits_a_character) {
    char text[5];
    assert_false(text_copy(text, sizeof text, "ab\xE2\x82\xAC"));
    assert_string_equal(text, "ab");
    assert_true(text_copy(text, sizeof text, "a\xE2\x82\xAC"));
    assert_string_equal(text, "a\xE2\x82\xAC");
}

TEST(letter_case_is_no_difference) {
    assert_true(text_equal_folded("Snake_Speed", "snake_speed"));
    assert_false(text_equal_folded("snake", "snakes"));
    assert_int_equal(text_edit_distance("Snak_sped", "snake_speed"), 2);
}

TEST(context_goes_in_front_of_an_error) {
    Error error;
    assert_false(error_set(&error, "no key %s", "x"));
    assert_false(error_prefix(&error, "a.ini:%d: ", 3));
    assert_string_equal(error.text, "a.ini:3: no key x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_never_splits_a_character),
        cmocka_unit_test(letter_case_is_no_difference),
        cmocka_unit_test(context_goes_in_front_of_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
