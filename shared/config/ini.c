#include "config/ini.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

enum { KEY_MAX = 198 }; /* with the blanks that follow it */

typedef struct IniReader {
    const char *next, *end;
    char *line; /* the current one, trimmed */
    bool takes_statements, skips_bad_lines;
    char heading[INI_SECTION_MAX + 1]; /* the entry's section and label point into this */
    bool has_heading;
    IniEntry entry;
    Error *error;
} IniReader;

static const char NOT_UTF8[] = "this is not UTF-8 text; save the file as UTF-8";
static const char BLANKS[] = " \t\f\v";
static const char TRIPLE_QUOTE[] = "\"\"\"";
static const char NO_BREAK_SPACE[] = "\xC2\xA0";

static bool is_blank(char letter) {
    return letter != '\0' && strchr(BLANKS, letter) != NULL;
}

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && is_blank(text[length - 1])) {
        text[--length] = '\0';
    }
    return text;
}

/* A # needs a space after it too, so that `name = Server #1` keeps its number. */
static bool starts_comment(const char *text) {
    return text[0] == ';' || (text[0] == '#' && (text[1] == '\0' || is_blank(text[1])));
}

static bool is_only_comment(const char *text) {
    text += strspn(text, BLANKS);
    return text[0] == '\0' || text[0] == ';' || text[0] == '#';
}

static char *closing_quote(char *value) {
    if (value[0] != '"' && value[0] != '\'') {
        return NULL;
    }
    char *quote = strchr(value + 1, value[0]);
    while (quote != NULL && !is_only_comment(quote + 1)) {
        quote = strchr(quote + 1, value[0]);
    }
    return quote;
}

static size_t length_before_comment(const char *text) {
    size_t length = 0;
    while (text[length] != '\0' && !(is_blank(text[length]) && starts_comment(text + length + 1))) {
        length++;
    }
    return length;
}

static char *without_comment(char *text) {
    text[length_before_comment(text)] = '\0';
    return trim(text);
}

/* Only ASCII can be escaped, so the text stays valid UTF-8. Gives 0 for anything else. */
static char escaped_letter(const char *text) {
    bool is_escape = text[0] == '\\' && text[1] == 'x' && text[2] >= '0' && text[2] <= '7' &&
                     isxdigit((unsigned char)text[3]);
    return is_escape ? (char)strtol((char[]){text[2], text[3], '\0'}, NULL, 16) : '\0';
}

/* NULL, with nothing changed, unless the value is in triple quotes. */
static char *unescape(char *value) {
    char *end = strncmp(value, TRIPLE_QUOTE, 3) == 0 ? strchr(value + 3, '"') : NULL;
    if (end == NULL || strncmp(end, TRIPLE_QUOTE, 3) != 0 || !is_only_comment(end + 3)) {
        return NULL;
    }
    char *to = value;
    for (const char *from = value + 3; from < end;) {
        char letter = escaped_letter(from);
        *to++ = letter != '\0' ? letter : *from;
        from += letter != '\0' ? 4 : 1;
    }
    *to = '\0';
    return value;
}

static void take_value(IniEntry *entry, char *text) {
    char *value = text + strspn(text, BLANKS);
    entry->value = unescape(value);
    if (entry->value != NULL) {
        return;
    }
    char *quote = closing_quote(value);
    if (quote != NULL) {
        *quote = '\0';
        entry->value = value + 1;
        return;
    }
    const char *rest = text + length_before_comment(text);
    entry->maybe_cut = rest[0] != '\0' && rest[1] == ';' && rest[2] != '\0' && !is_blank(rest[2]);
    entry->value = without_comment(text);
}

static bool is_utf8(const char *text) {
    while (*text != '\0') {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, &character);
        if (size <= 0) {
            return false;
        }
        text += size;
    }
    return true;
}

/* Text copied from a web page has no-break spaces. Those after a quote may be meant. */
static void use_plain_spaces(char *line) {
    const char *from = line;
    char *to = line;
    while (*from != '\0' && *from != '"') {
        bool no_break = strncmp(from, NO_BREAK_SPACE, 2) == 0;
        *to++ = no_break ? ' ' : *from;
        from += no_break ? 2 : 1;
    }
    memmove(to, from, strlen(from) + 1);
}

static bool take_line(IniReader *reader) {
    const char *stop = reader->next;
    while (stop < reader->end && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    size_t length = (size_t)(stop - reader->next);
    const char *start = reader->next;
    bool crlf = reader->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    reader->next = stop == reader->end ? stop : stop + 1 + crlf;
    reader->entry.line++;
    if (length > INI_LINE_MAX) {
        return error_set(reader->error, "the line is longer than %d bytes", INI_LINE_MAX);
    }
    if (memchr(start, '\0', length) != NULL) {
        return error_set(reader->error, "%s", NOT_UTF8);
    }
    memcpy(reader->line, start, length);
    reader->line[length] = '\0';
    use_plain_spaces(reader->line);
    const char *trimmed = trim(reader->line);
    memmove(reader->line, trimmed, strlen(trimmed) + 1);
    return true;
}

static bool parse_heading(IniReader *reader) {
    const char *line = reader->line;
    size_t length = strcspn(line + 1, "];");
    reader->has_heading = false; /* the keys under a bad heading are not the previous one's */
    if (line[1 + length] != ']' || !is_only_comment(line + length + 2)) {
        return error_set(reader->error, "expected a heading such as [name], not \"%.60s\"", line);
    }
    if (length > INI_SECTION_MAX) {
        return error_set(reader->error, "the heading is longer than %d bytes", INI_SECTION_MAX);
    }
    char *heading = memcpy(reader->heading, line + 1, length);
    heading[length] = '\0';
    reader->has_heading = length > 0;
    char *dot = strchr(heading, '.');
    reader->entry.label = "";
    if (dot != NULL) {
        *dot = '\0';
        reader->entry.label = trim(dot + 1);
    }
    for (char *at = heading; *at != '\0'; at++) {
        *at = *at >= 'A' && *at <= 'Z' ? (char)(*at - 'A' + 'a') : *at;
    }
    reader->entry.section = trim(heading);
    return true;
}

static bool parse_key(IniReader *reader) {
    char *line = reader->line;
    size_t length = strcspn(line, "=:");
    if (reader->takes_statements && length >= length_before_comment(line)) {
        reader->entry.key = without_comment(line);
        return true;
    }
    bool is_key = line[length] != '\0' && length <= KEY_MAX;
    for (size_t i = 1; is_key && i < length; i++) {
        is_key = line[i] != ';' || !is_blank(line[i - 1]);
    }
    if (!is_key) {
        /* What follows the first word may be a secret. */
        int word = (int)strcspn(line, " \t");
        return error_set(reader->error, "expected `key = value`, not \"%.*s%s\"",
                         word < 60 ? word : 60, line, line[word] != '\0' ? " ..." : "");
    }
    line[length] = '\0';
    reader->entry.key = trim(line);
    take_value(&reader->entry, line + length + 1);
    return true;
}

static bool parse_entry(IniReader *reader) {
    IniEntry *entry = &reader->entry;
    entry->key = entry->value = NULL;
    entry->maybe_cut = false;
    bool is_text = is_utf8(reader->line); /* parsing cuts the line up */
    if (!(reader->line[0] == '[' ? parse_heading(reader) : parse_key(reader))) {
        return false;
    }
    if (!is_text) {
        return error_set(reader->error, "%s", NOT_UTF8);
    }
    if (entry->key != NULL && entry->key[0] == '\0') {
        return error_set(reader->error, "a key is missing before the value");
    }
    return entry->key == NULL || reader->has_heading ||
           error_set(reader->error, "%.60s needs a [section] heading above it", entry->key);
}

static bool visit_bad_line(IniReader *reader, IniVisit visit, void *context) {
    reader->line[strcspn(reader->line, " \t=:")] = '\0';
    IniEntry entry = {"", "", reader->line, "", .line = reader->entry.line};
    return visit(context, &entry, reader->error);
}

static bool read_all(IniReader *reader, const char *name, const char *text, size_t size,
                     IniVisit visit, void *context) {
    if (size > INI_FILE_MAX) {
        return error_set(reader->error, "%s is larger than %d bytes", name, INI_FILE_MAX);
    }
    reader->next = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    reader->end = text + size;
    reader->line = memory_new(INI_LINE_MAX + 1, 1);
    bool ok = true;
    while (ok && reader->next < reader->end) {
        bool taken = take_line(reader);
        if (taken && is_only_comment(reader->line)) {
            continue;
        }
        if (taken && parse_entry(reader)) {
            ok = visit(context, &reader->entry, reader->error);
        } else {
            ok = reader->skips_bad_lines && (!taken || visit_bad_line(reader, visit, context));
        }
    }
    free(reader->line);
    return ok || error_prefix(reader->error, "%s:%u: ", name, reader->entry.line);
}

bool ini_read_text(const char *name, const char *text, size_t size, IniVisit visit, void *context,
                   Error *error) {
    return read_all(&(IniReader){.error = error}, name, text, size, visit, context);
}

bool ini_read_statements(const char *name, const char *text, size_t size, IniVisit visit,
                         void *context, Error *error) {
    IniReader reader = {.takes_statements = true, .error = error};
    return read_all(&reader, name, text, size, visit, context);
}

bool ini_salvage_text(const char *name, const char *text, size_t size, IniVisit visit,
                      void *context, Error *error) {
    IniReader reader = {.skips_bad_lines = true, .error = error};
    return read_all(&reader, name, text, size, visit, context);
}

static bool needs_no_quotes(const char *value) {
    return strpbrk(value, ";#\r\n") == NULL && strstr(value, NO_BREAK_SPACE) == NULL &&
           value[0] != '"' && value[0] != '\'' && !is_blank(value[0]) &&
           !is_blank(value[strlen(value) - 1]);
}

/* Only a double quote protects a no-break space, and a quote inside might close the value. */
static bool fits_in_quotes(const char *value, char quote) {
    return strchr(value, quote) == NULL && strpbrk(value, "\r\n") == NULL &&
           (quote == '"' || strstr(value, NO_BREAK_SPACE) == NULL);
}

static void write_escaped(FILE *file, const char *value) {
    fputs(TRIPLE_QUOTE, file);
    for (const char *at = value; *at != '\0'; at++) {
        if (strchr("\"\\\r\n", *at) != NULL) {
            fprintf(file, "\\x%02x", (unsigned)*at);
        } else {
            fputc(*at, file);
        }
    }
    fputs(TRIPLE_QUOTE, file);
}

void ini_write_key(FILE *file, const char *key, const char *value) {
    fprintf(file, "%s =%s", key, value[0] != '\0' ? " " : "");
    if (value[0] == '\0' || needs_no_quotes(value)) {
        fputs(value, file);
    } else if (fits_in_quotes(value, '"')) {
        fprintf(file, "\"%s\"", value);
    } else if (fits_in_quotes(value, '\'')) {
        fprintf(file, "'%s'", value);
    } else {
        write_escaped(file, value);
    }
    fputc('\n', file);
}
