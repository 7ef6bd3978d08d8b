/* One table describes a struct of settings, and gives its defaults, parsing and printing. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

typedef enum OptionType {
    OPTION_BOOL,    /* bool */
    OPTION_WHOLE,   /* uint32_t, from min to max */
    OPTION_DECIMAL, /* double, from min to max */
    OPTION_CHOICE,  /* uint32_t or an enum: an index into `choices` */
    OPTION_TEXT,    /* an array of char */
} OptionType;

typedef struct Option {
    const char *section;
    const char *key;
    OptionType type;
    size_t offset, size; /* from OPTION_FIELD */
    const char *initial; /* as it would be written in a file; NULL leaves the field alone */
    const char *help;
    double min, max;
    const char *const *choices; /* ends with NULL */
    bool secret;
} Option;

#define OPTION_FIELD(Struct, field)                                                                \
    .offset = offsetof(Struct, field), .size = sizeof(((Struct *)0)->field)

typedef struct OptionTable {
    const Option *options; /* those of one section stand together */
    size_t count;
} OptionTable;

enum { OPTION_TEXT_SIZE = 32 };

void options_set_defaults(OptionTable table, void *settings);

/* Ignores letter case. NULL if there is none. */
const Option *options_find(OptionTable table, const char *section, const char *key);

/* Changes nothing on an error, which names the key and what it takes. */
bool option_set(const Option *option, void *settings, const char *value, Error *error);

/* Finds and sets. For an unknown key, the error gives the nearest real one. */
bool options_set(OptionTable table, void *settings, const char *section, const char *key,
                 const char *value, Error *error);

/* Returns `buffer`, a constant, or text inside the settings. */
const char *option_format(const Option *option, const void *settings,
                          char buffer[OPTION_TEXT_SIZE]);

/* Writes every option as INI text. */
void options_write(OptionTable table, const void *settings, bool mask_secrets, FILE *file);

/* What stands for a secret that is set. */
extern const char OPTION_MASK[];
