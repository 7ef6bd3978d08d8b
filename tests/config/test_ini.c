#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "config/ini.h"
#include "tests/unit.h"

typedef struct Seen {
    char text[2 * INI_LINE_MAX];
    size_t length;
} Seen;

static bool note_entry(void *context, const IniEntry *entry, Error *error) {
    Seen *seen = context;
    char *end = seen->text + seen->length;
    size_t room = sizeof seen->text - seen->length;
    if (entry->key == NULL) {
        seen->length += (size_t)snprintf(end, room, "[%s|%s]", entry->section, entry->label);
        return true;
    }
    seen->length += (size_t)snprintf(end, room, "%s<%s>", entry->key,
                                     entry->value != NULL ? entry->value : "none");
    return strcmp(entry->key, "bad") != 0 || error_set(error, "refused");
}

/* What the text holds, or the error. */
static const char *read_sized(const char *text, size_t size) {
    static Seen seen;
    static Error error;
    seen.length = 0;
    seen.text[0] = '\0';
    return ini_read_text("a.ini", text, size, note_entry, &seen, &error) ? seen.text : error.text;
}

static const char *read_text(const char *text) {
    return read_sized(text, strlen(text));
}

TEST(a_file_reads_the_same_however_it_was_saved) {
    static const char *const texts[] = {
        "[room.Den]\na = 1\nb = two words\n",
        "\xEF\xBB\xBF[room.Den]\r\na = 1\r\nb = two words",
        "[room.Den]\n\xC2\xA0 a\xC2\xA0= 1\nb = two\xC2\xA0words\xC2\xA0",
        "[room.Den]\ra=1\rb=two words\r",
        "  [ ROOM.Den ] ; note\n\ta = 1\n\t\tb : two words  \n",
        "# note\n; caf\xE9\n\n[room.Den]\na = '1' ; note\nb = \"two words\" #note\n",
        "[room.Den]\na = 1 # note\nb = two words\t; note\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_string_equal(read_text(texts[i]), "[room|Den]a<1>b<two words>");
    }
}

TEST(comment_marks_inside_a_value_are_text) {
    assert_string_equal(read_text("[s]\na = \" x ; y \"\nb = Server #1\nc = p;q\nd = ; none\n"),
                        "[s|]a< x ; y >b<Server #1>c<p;q>d<>");
    assert_string_equal(read_text("[s]\nsteer = 0:-170 a=b\nq = 'tis fine\n"),
                        "[s|]steer<0:-170 a=b>q<'tis fine>");
}

TEST(empty_sections_are_reported) {
    assert_string_equal(read_text("[a]\n[b.c]\n[b.c]"), "[a|][b|c][b|c]");
}

TEST(an_error_names_the_file_and_the_line) {
    assert_string_equal(read_text("[s]\r\n\r\nbad = 1\r\nc = 2"), "a.ini:3: refused");
    assert_string_equal(read_text("[s]\nwords\nc = 2"),
                        "a.ini:2: expected `key = value`, not \"words\"");
    assert_string_equal(read_text("[s]\n  password hunter2"),
                        "a.ini:2: expected `key = value`, not \"password ...\"");
    assert_string_equal(read_text("[s]\nwords"), "a.ini:2: expected `key = value`, not \"words\"");
    assert_string_equal(read_text("\n[s\n"),
                        "a.ini:2: expected a heading such as [name], not \"[s\"");
    assert_string_equal(read_text("a = 1"), "a.ini:1: a needs a [section] heading above it");
    assert_string_equal(read_text("[s]\n= 1"), "a.ini:2: a key is missing before the value");
}

TEST(other_encodings_are_refused_by_name) {
    assert_non_null(strstr(read_text("[s]\na = caf\xE9"), "a.ini:2: this is not UTF-8"));
    assert_non_null(strstr(read_sized("\xFF\xFE[\0s\0]\0", 8), "a.ini:1: this is not UTF-8"));
}

TEST(a_line_may_be_64_kb_and_no_longer) {
    char *text = memory_new(INI_LINE_MAX + 8, 1);
    memset(text + sprintf(text, "[s]\na="), 'x', INI_LINE_MAX - 2);
    assert_int_equal(strlen(read_text(text)), strlen("[s|]a<>") + INI_LINE_MAX - 2);
    text[strlen(text)] = 'x';
    assert_string_equal(read_text(text), "a.ini:2: the line is longer than 65536 bytes");
    free(text);
}

static void assert_reads_back(const char *value) {
    char text[100];
    char expected[100];
    FILE *file = fmemopen(text, sizeof text, "w");
    fputs("[s]\n", file);
    ini_write_key(file, "k", value);
    fclose(file);
    snprintf(expected, sizeof expected, "[s|]k<%s>", value);
    assert_string_equal(read_text(text), expected);
}

TEST(a_written_value_reads_back_the_same) {
    assert_reads_back("\"Ace\" 'Bo' #1");
    /* Every text of up to five of the pieces that mean something to the reader. */
    static const char *const pieces[] = {"",  "\"",    "'",  " ",        ";",
                                         "#", "\\x22", "\n", "\xC2\xA0", "\f"};
    for (int number = 0; number < 100000; number++) {
        char value[32];
        snprintf(value, sizeof value, "%s%s%s%s%s", pieces[number % 10], pieces[number / 10 % 10],
                 pieces[number / 100 % 10], pieces[number / 1000 % 10], pieces[number / 10000]);
        assert_reads_back(value);
    }
}

TEST(only_triple_quotes_have_escapes) {
    assert_string_equal(read_text("[s]\na = \"\\x22\"\nb = \"\"\"\\x22\\x00\\xff\\\"\"\" ; note"),
                        "[s|]a<\\x22>b<\"\\x00\\xff\\>");
}

TEST(a_statement_needs_no_value) {
    static Seen seen;
    Error error;
    const char *text = "[s]\na > 1 ; x = y\nb >= 2\n";
    assert_true(ini_read_statements("a.ini", text, strlen(text), note_entry, &seen, &error));
    assert_string_equal(seen.text, "[s|]a > 1<none>b ><2>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(comment_marks_inside_a_value_are_text),
        cmocka_unit_test(empty_sections_are_reported),
        cmocka_unit_test(an_error_names_the_file_and_the_line),
        cmocka_unit_test(other_encodings_are_refused_by_name),
        cmocka_unit_test(a_line_may_be_64_kb_and_no_longer),
        cmocka_unit_test(a_written_value_reads_back_the_same),
        cmocka_unit_test(only_triple_quotes_have_escapes),
        cmocka_unit_test(a_statement_needs_no_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
