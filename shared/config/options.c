#include "config/options.h"

#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "config/ini.h"
#include "config/value.h"

const char OPTION_MASK[] = "********";

void options_set_defaults(OptionTable table, void *settings) {
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = &table.options[i];
        Error error;
        CHECK(option->initial == NULL || option_set(option, settings, option->initial, &error));
    }
}

const Option *options_find(OptionTable table, const char *section, const char *key) {
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = &table.options[i];
        if (text_equal_folded(option->section, section) && text_equal_folded(option->key, key)) {
            return option;
        }
    }
    return NULL;
}

static bool set_whole(const Option *option, uint32_t *field, const char *value, Error *error) {
    uint64_t number;
    if (!value_parse_whole(value, (uint64_t)option->min, (uint64_t)option->max, &number, error)) {
        return false;
    }
    *field = (uint32_t)number;
    return true;
}

static bool set_field(const Option *option, void *field, const char *value, Error *error) {
    switch (option->type) {
    case OPTION_BOOL:
        CHECK(option->size == sizeof(bool));
        return value_parse_bool(value, field, error);
    case OPTION_WHOLE:
        CHECK(option->size == sizeof(uint32_t));
        return set_whole(option, field, value, error);
    case OPTION_DECIMAL:
        CHECK(option->size == sizeof(double));
        return value_parse_decimal(value, option->min, option->max, field, error);
    case OPTION_CHOICE:
        CHECK(option->size == sizeof(uint32_t));
        return value_parse_choice(value, option->choices, field, error);
    case OPTION_TEXT:
        break;
    }
    if (strlen(value) >= option->size) {
        return error_set(error, "expected at most %zu bytes, not %zu", option->size - 1,
                         strlen(value));
    }
    return text_copy(field, option->size, value);
}

bool option_set(const Option *option, void *settings, const char *value, Error *error) {
    return set_field(option, (char *)settings + option->offset, value, error) ||
           error_prefix(error, "%s.%s: ", option->section, option->key);
}

static bool fail_unknown(OptionTable table, const char *section, const char *key, Error *error) {
    Nearest here = {.typed = key};
    Nearest heading = {.typed = section};
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = &table.options[i];
        nearest_consider(&heading, option->section);
        if (text_equal_folded(option->section, section)) {
            nearest_consider(&here, option->key);
        } else if (text_equal_folded(option->key, key)) {
            return error_set(error, "unknown key %s in [%.60s]; it belongs under [%s]", key,
                             section, option->section);
        }
    }
    if (here.best == NULL) {
        return error_set(error, "unknown section [%.60s]; did you mean [%s]?", section,
                         heading.best);
    }
    return error_set(error, "unknown key %.60s in [%s]; did you mean %s?", key, section, here.best);
}

bool options_set(OptionTable table, void *settings, const char *section, const char *key,
                 const char *value, Error *error) {
    const Option *option = options_find(table, section, key);
    return option != NULL ? option_set(option, settings, value, error)
                          : fail_unknown(table, section, key, error);
}

const char *option_format(const Option *option, const void *settings,
                          char buffer[OPTION_TEXT_SIZE]) {
    const void *field = (const char *)settings + option->offset;
    switch (option->type) {
    case OPTION_BOOL:
        return *(const bool *)field ? "on" : "off";
    case OPTION_WHOLE:
        snprintf(buffer, OPTION_TEXT_SIZE, "%u", *(const uint32_t *)field);
        return buffer;
    case OPTION_DECIMAL:
        snprintf(buffer, OPTION_TEXT_SIZE, "%.10g", *(const double *)field);
        return buffer;
    case OPTION_CHOICE:
        return option->choices[*(const uint32_t *)field];
    case OPTION_TEXT:
        break;
    }
    return field;
}

void options_write(OptionTable table, const void *settings, bool mask_secrets, FILE *file) {
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = &table.options[i];
        if (i == 0 || strcmp(option->section, table.options[i - 1].section) != 0) {
            fprintf(file, "%s[%s]\n", i == 0 ? "" : "\n", option->section);
        }
        char buffer[OPTION_TEXT_SIZE];
        const char *value = option_format(option, settings, buffer);
        bool masked = mask_secrets && option->secret && value[0] != '\0';
        ini_write_key(file, option->key, masked ? OPTION_MASK : value);
    }
}
