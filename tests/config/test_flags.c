#include <string.h>

#include "base/check.h"
#include "config/flags.h"
#include "config/value.h"
#include "tests/unit.h"

typedef struct Parsed {
    bool ok, json, seed_given;
    int status, repeats;
    const char *name;
    uint32_t count, mode;
    uint64_t seed;
    double seconds;
    Arguments arguments;
} Parsed;

static bool count_repeat(void *context, const char *value, Error *error) {
    ((Parsed *)context)->repeats++;
    return strcmp(value, "bad") != 0 || error_set(error, "refused");
}

/* The result lasts until the next call. */
static Parsed parse(const char *line) {
    static char text[200];
    static char *words[20] = {"program"};
    static const char *const modes[] = {"hunt", "waves", NULL};
    int count = 1;
    memcpy(text, line, strlen(line) + 1);
    for (char *word = strtok(text, " "); word != NULL; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    Parsed parsed = {.count = 7};
    const Flag flags[] = {
        {"json", NULL, "", .on = &parsed.json},
        {"name", "TEXT", "", .text = &parsed.name},
        {"count", "N", "", .whole = &parsed.count, .min = 1, .max = 9},
        {"seed", "N", "", .whole64 = &parsed.seed, .given = &parsed.seed_given},
        {"seconds", "S", "", .decimal = &parsed.seconds},
        {"mode", "MODE", "", .choice = &parsed.mode, .choices = modes},
        {"set", "X", "", .each = count_repeat, .context = &parsed},
    };
    const Usage usage = {"program", "A [B]", "", flags, COUNT_OF(flags), 1, .max_arguments = 2};
    parsed.ok = flags_parse(&usage, count, words, &parsed.arguments, &parsed.status);
    return parsed;
}

TEST(flags_and_arguments_mix_in_any_order) {
    Parsed parsed = parse("a --json --name=x=y --seconds 1.5 --set 1 b --set 2 --mode WAVES");
    assert_true(parsed.ok && parsed.json && !parsed.seed_given);
    assert_string_equal(parsed.name, "x=y");
    assert_near(parsed.seconds, 1.5, 0);
    assert_int_equal(parsed.repeats, 2);
    assert_int_equal(parsed.mode, 1);
    assert_int_equal(parsed.count, 7);
    assert_int_equal(parsed.arguments.count, 2);
    assert_string_equal(parsed.arguments.values[1], "b");
}

TEST(a_value_or_a_late_argument_may_look_like_a_flag) {
    Parsed parsed = parse("--name --help -- --json");
    assert_true(parsed.ok && !parsed.json);
    assert_string_equal(parsed.name, "--help");
    assert_string_equal(parsed.arguments.values[0], "--json");
}

TEST(a_seed_keeps_all_64_bits) {
    Parsed parsed = parse("a --seed 18446744073709551615");
    assert_true(parsed.seed_given && parsed.seed == UINT64_MAX);
}

TEST(bad_usage_exits_with_2) {
    static const char *const lines[] = {"",
                                        "a b c",
                                        "a --jsn",
                                        "a -json",
                                        "a --count",
                                        "a --count 0",
                                        "a --count 10",
                                        "a --count 1x",
                                        "a --seed -1",
                                        "a --seed 18446744073709551616",
                                        "a --seconds inf",
                                        "a --seconds -1",
                                        "a --seconds 1e999",
                                        "a --mode x",
                                        "a --set bad"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Parsed parsed = parse(lines[i]);
        assert_false(parsed.ok);
        assert_int_equal(parsed.status, EXIT_BAD_INPUT);
    }
}

TEST(version_needs_no_arguments) {
    Parsed parsed = parse("--version");
    assert_false(parsed.ok);
    assert_int_equal(parsed.status, EXIT_OK);
}

TEST(yes_on_and_true_mean_the_same) {
    static const char *const words[] = {"No", "YES", "off", "On", "false", "True", "0", "1"};
    Error error;
    bool value;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        assert_true(value_parse_bool(words[i], &value, &error));
        assert_int_equal(value, i % 2);
    }
    assert_false(value_parse_bool("maybe", &value, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_and_arguments_mix_in_any_order),
        cmocka_unit_test(a_value_or_a_late_argument_may_look_like_a_flag),
        cmocka_unit_test(a_seed_keeps_all_64_bits),
        cmocka_unit_test(bad_usage_exits_with_2),
        cmocka_unit_test(version_needs_no_arguments),
        cmocka_unit_test(yes_on_and_true_mean_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
