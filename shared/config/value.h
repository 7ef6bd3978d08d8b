/* Values as people type them. An error says what was expected; the caller adds the key or flag. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* yes, on, true and 1, or no, off, false and 0, in any letter case. */
bool value_parse_bool(const char *text, bool *value, Error *error);

bool value_parse_whole(const char *text, uint64_t min, uint64_t max, uint64_t *value, Error *error);
bool value_parse_decimal(const char *text, double min, double max, double *value, Error *error);

/* `choices` ends with NULL. Letter case is ignored. */
bool value_parse_choice(const char *text, const char *const *choices, uint32_t *index,
                        Error *error);

enum { ASSIGNMENT_NAME_SIZE = 160 };

/* SECTION.KEY=VALUE or SECTION.LABEL.KEY=VALUE, as --set takes it. */
typedef struct Assignment {
    char section[ASSIGNMENT_NAME_SIZE], label[ASSIGNMENT_NAME_SIZE], key[ASSIGNMENT_NAME_SIZE];
    const char *value; /* points into the text */
} Assignment;

/* With an `only_section`, any other section and any label are refused. */
bool value_parse_assignment(const char *text, const char *only_section, Assignment *assignment,
                            Error *error);

/* Finds the known word that a misspelt one is closest to: start with {.typed = word}. */
typedef struct Nearest {
    const char *typed;
    const char *best; /* NULL until a word has been considered */
    uint32_t distance;
} Nearest;

void nearest_consider(Nearest *nearest, const char *word);

/* The same over a list that ends with NULL. */
const char *nearest_word(const char *typed, const char *const *words);
