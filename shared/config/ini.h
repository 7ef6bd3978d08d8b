/* INI text, however it was saved: with a byte-order mark, CRLF, indentation or quotes.

   A comment is a line that starts with ; or #, or follows a value after " ;" or " # ". Quotes
   around a value keep its spaces and comment marks, and have no escapes. For a value that
   neither kind of quote can hold there are triple quotes, in which \x22 is a double quote. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { INI_LINE_MAX = 65536, INI_FILE_MAX = 16 << 20, INI_SECTION_MAX = 48 };

/* The strings last for the call. For `[Room.Den]`, `section` is "room" and `label` is "Den". */
typedef struct IniEntry {
    const char *section; /* in lower case */
    const char *label;   /* as written; empty if the heading has no dot */
    const char *key;     /* as written, so compare with text_equal_folded; NULL for a heading */
    const char *value;   /* valid UTF-8; NULL for a heading */
    uint32_t line;
    bool maybe_cut; /* a comment such as ;abc, with no space after its mark, may be a value */
} IniEntry;

/* Called for each heading and each key, in order. False stops the reading, and the reader then
   puts "NAME:LINE: " in front of the error. */
typedef bool (*IniVisit)(void *context, const IniEntry *entry, Error *error);

/* `name` stands for the text in errors. The text needs no terminator. */
bool ini_read_text(const char *name, const char *text, size_t size, IniVisit visit, void *context,
                   Error *error);

/* Like ini_read_text, but a line that makes no sense is visited too: its first word is the key,
   and its section and value are empty. */
bool ini_salvage_text(const char *name, const char *text, size_t size, IniVisit visit,
                      void *context, Error *error);

/* Like ini_read_text, but a line with no = or :, such as `a > 1`, is a key with a NULL value. */
bool ini_read_statements(const char *name, const char *text, size_t size, IniVisit visit,
                         void *context, Error *error);

/* Writes `key = value`, so that any UTF-8 text reads back the same. */
void ini_write_key(FILE *file, const char *key, const char *value);
