#include "proto/control/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/check.h"
#include "base/random.h"
#include "base/text.h"

enum {
    TEXT_READ_MAX = 1024, /* bytes; what lies beyond could not fit anyway */
    MARKS_MAX = 3,        /* on one letter: enough for any script, too few to draw over others */
    BRAILLE_BLANK = 0x2800,
};

static const char NAMELESS[] = "Snake";

/* Greek and Cyrillic letters, and one Latin one, that look like the plain letter beside them. */
static const struct {
    int32_t letter;
    char looks_like;
} LOOKALIKES[] = {
    {0x3B1, 'a'}, {0x3B2, 'b'}, {0x3B5, 'e'}, {0x3B6, 'z'}, {0x3B7, 'h'}, {0x3B9, 'i'},
    {0x3BA, 'k'}, {0x3BC, 'm'}, {0x3BD, 'n'}, {0x3BF, 'o'}, {0x3C1, 'p'}, {0x3C4, 't'},
    {0x3C5, 'y'}, {0x3C7, 'x'}, {0x430, 'a'}, {0x432, 'b'}, {0x435, 'e'}, {0x43A, 'k'},
    {0x43C, 'm'}, {0x43D, 'h'}, {0x43E, 'o'}, {0x440, 'p'}, {0x441, 'c'}, {0x442, 't'},
    {0x443, 'y'}, {0x445, 'x'}, {0x455, 's'}, {0x456, 'i'}, {0x458, 'j'}, {0x131, 'i'},
};

/* Returns the next character and moves on; -1 for a byte that is no UTF-8. */
static int32_t next_character(const char **text) {
    int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*text, -1, &character);
    *text += length > 0 ? length : 1;
    return length > 0 ? character : -1;
}

static bool is_space(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return (character >= '\t' && character <= '\r') || character == BRAILLE_BLANK ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

static bool is_invisible(int32_t character) {
    const utf8proc_property_t *property = utf8proc_get_property(character);
    return property->ignorable || property->category == UTF8PROC_CATEGORY_CN ||
           property->category >= UTF8PROC_CATEGORY_CC;
}

static bool is_mark(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

/* Keeps the visible characters that fit, with single spaces between words. */
static void keep_visible(char *line, size_t size, const char *text, uint32_t characters_max) {
    size_t length = 0;
    uint32_t characters = 0;
    uint32_t marks = MARKS_MAX; /* so that none stands without a letter */
    bool space_due = false;
    while (*text != '\0') {
        const char *start = text;
        int32_t character = next_character(&text);
        if (character >= 0 && is_space(character)) {
            space_due = length > 0;
            marks = MARKS_MAX;
            continue;
        }
        if (character < 0 || is_invisible(character) ||
            (is_mark(character) && marks >= MARKS_MAX)) {
            continue;
        }
        marks = is_mark(character) ? marks + 1 : 0;
        characters += (uint32_t)space_due + (marks == 0);
        size_t bytes = (size_t)(text - start);
        if (characters > characters_max || length + space_due + bytes >= size) {
            break;
        }
        if (space_due) {
            line[length++] = ' ';
        }
        memcpy(line + length, start, bytes);
        length += bytes;
        space_due = false;
    }
    line[length] = '\0';
}

/* The caller frees the result. */
static char *normalise(const char *text, utf8proc_option_t options) {
    char bounded[TEXT_READ_MAX];
    char visible[TEXT_READ_MAX];
    text_copy(bounded, sizeof bounded, text);
    keep_visible(visible, sizeof visible, bounded, UINT32_MAX);
    uint8_t *normal = NULL;
    utf8proc_map((const uint8_t *)visible, 0, &normal,
                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | options);
    CHECK(normal != NULL);
    return (char *)normal;
}

void words_clean_line(char *line, size_t size, const char *text) {
    char *normal = normalise(text, 0);
    keep_visible(line, size, normal, UINT32_MAX);
    free(normal);
}

void words_clean_name(char name[NAME_SIZE], const char *text) {
    char *normal = normalise(text, UTF8PROC_COMPAT);
    keep_visible(name, NAME_SIZE, normal, NAME_CHARACTERS_MAX);
    free(normal);
    if (name[0] == '\0') {
        text_copy(name, NAME_SIZE, NAMELESS);
    }
}

static int32_t plain_lookalike(int32_t character) {
    for (size_t i = 0; i < COUNT_OF(LOOKALIKES); i++) {
        if (LOOKALIKES[i].letter == character) {
            return LOOKALIKES[i].looks_like;
        }
    }
    return character;
}

uint64_t words_name_key(const char *name) {
    char *folded = normalise(name, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
    uint64_t key = 1;
    for (const char *at = folded; *at != '\0';) {
        key = random_mix(key + (uint32_t)plain_lookalike(next_character(&at)));
    }
    free(folded);
    return key;
}

bool words_names_clash(const char *a, const char *b) {
    return words_name_key(a) == words_name_key(b);
}

/* Digits and signs that stand in for letters, and letters that stand in for each other. */
static int32_t plain_letter(int32_t character) {
    static const char signs[] = "0134578@$l", letters[] = "oieastbasi";
    character = plain_lookalike(character);
    const char *sign = character > 0 && character < 0x80 ? strchr(signs, character) : NULL;
    return sign != NULL ? letters[sign - signs] : character;
}

static bool is_letter(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

typedef struct Spelling {
    int32_t letters[TEXT_READ_MAX];
    bool begins_word[TEXT_READ_MAX];
    uint32_t count;
} Spelling;

static void spell(Spelling *spelling, const char *text) {
    char *folded = normalise(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
    bool in_word = false;
    spelling->count = 0;
    for (const char *at = folded; *at != '\0' && spelling->count < TEXT_READ_MAX;) {
        int32_t character = next_character(&at);
        int32_t letter = plain_letter(character);
        if (is_letter(letter)) {
            spelling->begins_word[spelling->count] = !in_word || !is_letter(character);
            spelling->letters[spelling->count++] = letter;
        }
        in_word = is_letter(character);
    }
    free(folded);
}

/* Whether the letters stand in the name as whole words, however they are spaced. */
static bool has_words(const Spelling *name, const char *text) {
    Spelling words;
    spell(&words, text);
    for (uint32_t i = 0, end = words.count; words.count > 0 && end <= name->count; i++, end++) {
        if (name->begins_word[i] && (end == name->count || name->begins_word[end]) &&
            memcmp(&name->letters[i], words.letters, words.count * sizeof(int32_t)) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_spelled_as(const Spelling *name, const char *text) {
    Spelling other;
    spell(&other, text);
    return other.count > 0 && other.count == name->count &&
           memcmp(name->letters, other.letters, other.count * sizeof(int32_t)) == 0;
}

bool words_name_is_official(const char *name, const char *server_name) {
    static const char *const TITLES[] = {"server",   "admin",     "administrator",
                                         "operator", "moderator", "console"};
    char clean[NAME_SIZE];
    char as_a_name[NAME_SIZE];
    words_clean_name(clean, name);
    words_clean_name(as_a_name, server_name);
    Spelling spelling;
    spell(&spelling, clean);
    bool is_official = words_names_clash(clean, as_a_name) || is_spelled_as(&spelling, as_a_name);
    for (size_t i = 0; i < COUNT_OF(TITLES); i++) {
        is_official = is_official || has_words(&spelling, TITLES[i]);
    }
    return is_official;
}

void words_number_name(char numbered[NAME_SIZE], const char *name, uint32_t number) {
    char suffix[16];
    uint32_t length = (uint32_t)snprintf(suffix, sizeof suffix, " %u", number);
    char stem[NAME_SIZE];
    keep_visible(stem, NAME_SIZE - length, name, NAME_CHARACTERS_MAX - length);
    size_t stem_length = strlen(stem);
    text_copy(numbered, NAME_SIZE, stem);
    text_copy(numbered + stem_length, NAME_SIZE - stem_length, suffix);
}
