/* Names and chat lines, which are cleaned whatever their bytes. */
#include <stdlib.h>
#include <string.h>

#include "proto/control/words.h"
#include "tests/fuzz/fuzz.h"

static void check_clean(const char *line) {
    check_one_clean_line(line);
    CHECK(strstr(line, "\xE2\x80\x8B") == NULL); /* a zero-width space */
    CHECK(strstr(line, "\xE2\x80\x8F") == NULL); /* a right-to-left mark */
}

void fuzz_one(Bytes input) {
    char *text = bytes_to_text(input);
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, text);
    check_clean(line);

    char name[NAME_SIZE];
    words_clean_name(name, text);
    check_clean(name);
    CHECK(name[0] != '\0' && words_names_clash(name, name));

    /* Numbering has to end: two numbers never give names that pass for each other. */
    char second[NAME_SIZE];
    char third[NAME_SIZE];
    words_number_name(second, name, 2);
    words_number_name(third, name, 3);
    check_clean(second);
    CHECK(!words_names_clash(second, third));
    free(text);
}

void fuzz_write_seeds(void) {
    seed_write(bytes_of_text("  Ada \t Lovelace, who has a long name\n"));
    seed_write(
        bytes_of_text("Zoe\xCC\x88\xCC\x88\xE2\x80\x8B\xE2\x80\x8F\xEF\xBC\xA1\xEF\xB7\xBA"));
    seed_write(bytes_of_text("\xF0\x9F\x90\x8D\xE1\x84\x80\xE1\x85\xA1\xD0\x90\xFF\xC0\x80"));
}
