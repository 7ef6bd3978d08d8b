#include "config/value.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static bool find_word(const char *text, const char *const *words, uint32_t *index) {
    for (uint32_t i = 0; words[i] != NULL; i++) {
        if (text_equal_folded(text, words[i])) {
            *index = i;
            return true;
        }
    }
    return false;
}

static bool consists_of(const char *text, const char *characters) {
    return text[0] != '\0' && text[strspn(text, characters)] == '\0';
}

bool value_parse_bool(const char *text, bool *value, Error *error) {
    static const char *const pairs[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};
    uint32_t index;
    if (!find_word(text, pairs, &index)) {
        return error_set(error, "expected on or off, not \"%.60s\"", text);
    }
    *value = index % 2 == 1;
    return true;
}

bool value_parse_whole(const char *text, uint64_t min, uint64_t max, uint64_t *value,
                       Error *error) {
    const char *digits = text[0] == '+' ? text + 1 : text;
    errno = 0;
    uint64_t number = strtoull(digits, NULL, 10);
    if (!consists_of(digits, "0123456789") || errno != 0 || number < min || number > max) {
        return error_set(error,
                         "expected a whole number from %" PRIu64 " to %" PRIu64 ", not \"%.60s\"",
                         min, max, text);
    }
    *value = number;
    return true;
}

bool value_parse_decimal(const char *text, double min, double max, double *value, Error *error) {
    char *end;
    double number = strtod(text, &end);
    if (!consists_of(text, "0123456789+-.eE") || *end != '\0' || number < min || number > max) {
        return error_set(error, "expected a number from %.10g to %.10g, not \"%.60s\"", min, max,
                         text);
    }
    *value = number;
    return true;
}

bool value_parse_choice(const char *text, const char *const *choices, uint32_t *index,
                        Error *error) {
    if (find_word(text, choices, index)) {
        return true;
    }
    error_set(error, "expected %s", choices[0]);
    for (size_t i = 1; choices[i] != NULL; i++) {
        error_set(error, "%s%s%s", error->text, choices[i + 1] == NULL ? " or " : ", ", choices[i]);
    }
    return error_set(error, "%s, not \"%.60s\"", error->text, text);
}

void nearest_consider(Nearest *nearest, const char *word) {
    uint32_t distance = text_edit_distance(nearest->typed, word);
    if (nearest->best == NULL || distance < nearest->distance) {
        nearest->best = word;
        nearest->distance = distance;
    }
}

const char *nearest_word(const char *typed, const char *const *words) {
    Nearest nearest = {.typed = typed};
    for (size_t i = 0; words[i] != NULL; i++) {
        nearest_consider(&nearest, words[i]);
    }
    return nearest.best;
}

bool value_parse_assignment(const char *text, const char *only_section, Assignment *assignment,
                            Error *error) {
    size_t length = strcspn(text, "=");
    char name[ASSIGNMENT_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    char *first_dot = strchr(name, '.');
    char *last_dot = strrchr(name, '.');
    if (first_dot != NULL && text[length] == '=') {
        *first_dot = *last_dot = '\0';
        text_copy(assignment->section, ASSIGNMENT_NAME_SIZE, name);
        text_copy(assignment->label, ASSIGNMENT_NAME_SIZE,
                  first_dot < last_dot ? first_dot + 1 : "");
        text_copy(assignment->key, ASSIGNMENT_NAME_SIZE, last_dot + 1);
        assignment->value = text + length + 1;
        if (only_section == NULL ||
            (first_dot == last_dot && text_equal_folded(name, only_section))) {
            return true;
        }
    }
    /* What follows the name may be a secret. */
    int shown = (int)strcspn(text, "=: ");
    return error_set(error, "expected %s.KEY=VALUE at \"%.*s\"",
                     only_section != NULL ? only_section : "SECTION", shown < 60 ? shown : 60,
                     text);
}
