/* inih tells headings from keys. It is fed one trimmed line at a time, and a value is taken from
   the whole line, because inih cuts lines at 200 bytes and knows nothing of quotes. */
#include "config/ini.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/file.h"

typedef struct Reader {
    const char *next, *end;
    char *line; /* the current one, trimmed */
    uint32_t line_number;
    bool heading_due;   /* inih reports no headings, so an empty key is fed after each */
    bool awaiting_call; /* if inih asks for another line first, it could not read this one */
    bool failed;
    bool takes_statements;
    IniVisit visit;
    void *context;
    Error *error;
} Reader;

static const char BLANKS[] = " \t\f\v";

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

static bool is_statement(const Reader *reader) {
    return reader->takes_statements && reader->line[0] != '[' &&
           strcspn(reader->line, "=:") >= length_before_comment(reader->line);
}

static char *without_comment(char *text) {
    text[length_before_comment(text)] = '\0';
    return trim(text);
}

static char *bare_value(char *text) {
    char *value = text + strspn(text, BLANKS);
    char *quote = closing_quote(value);
    if (quote != NULL) {
        *quote = '\0';
        return value + 1;
    }
    return without_comment(text);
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
        bool no_break = from[0] == '\xC2' && from[1] == '\xA0';
        *to++ = no_break ? ' ' : *from;
        from += no_break ? 2 : 1;
    }
    memmove(to, from, strlen(from) + 1);
}

static bool take_line(Reader *reader) {
    const char *stop = reader->next;
    while (stop < reader->end && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    size_t length = (size_t)(stop - reader->next);
    reader->line_number++;
    if (length > INI_LINE_MAX) {
        return error_set(reader->error, "the line is longer than %d bytes", INI_LINE_MAX);
    }
    if (memchr(reader->next, '\0', length) != NULL) {
        return error_set(reader->error, "this is not UTF-8 text; save the file as UTF-8");
    }
    memcpy(reader->line, reader->next, length);
    reader->line[length] = '\0';
    use_plain_spaces(reader->line);
    const char *trimmed = trim(reader->line);
    memmove(reader->line, trimmed, strlen(trimmed) + 1);

    bool crlf = reader->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    reader->next = stop == reader->end ? stop : stop + 1 + crlf;
    return true;
}

static bool check_heading(const char *line, Error *error) {
    size_t length = strcspn(line + 1, "];");
    if (line[1 + length] != ']' || !is_only_comment(line + length + 2)) {
        return error_set(error, "expected a heading such as [name], not \"%.60s\"", line);
    }
    if (length > INI_SECTION_MAX) {
        return error_set(error, "the heading is longer than %d bytes", INI_SECTION_MAX);
    }
    return true;
}

/* False at the end of the text and, with `failed` set, on an error. */
static bool advance(Reader *reader) {
    if (reader->awaiting_call) {
        reader->failed = true;

        /* What follows the first word may be a secret. */
        int length = (int)strcspn(reader->line, " \t");
        return error_set(reader->error, "expected `key = value`, not \"%.*s%s\"",
                         length < 60 ? length : 60, reader->line,
                         reader->line[length] != '\0' ? " ..." : "");
    }
    while (!reader->failed && reader->next < reader->end) {
        reader->failed = !take_line(reader);
        if (!reader->failed && !is_only_comment(reader->line)) {
            reader->heading_due = reader->line[0] == '[';
            reader->failed = reader->heading_due && !check_heading(reader->line, reader->error);
            return !reader->failed;
        }
    }
    return false;
}

static char *feed_line(char *buffer, int size, void *stream) {
    Reader *reader = stream;
    if (reader->heading_due) {
        reader->heading_due = false;
        text_copy(buffer, (size_t)size, "=");
        return buffer;
    }
    if (!advance(reader)) {
        return NULL;
    }
    reader->awaiting_call = true;
    text_copy(buffer, (size_t)size, is_statement(reader) ? "statement =" : reader->line);
    return buffer;
}

static void split_heading(char *heading, IniEntry *entry) {
    char *dot = strchr(heading, '.');
    entry->label = "";
    if (dot != NULL) {
        *dot = '\0';
        entry->label = trim(dot + 1);
    }
    for (char *at = heading; *at != '\0'; at++) {
        *at = *at >= 'A' && *at <= 'Z' ? (char)(*at - 'A' + 'a') : *at;
    }
    entry->section = trim(heading);
}

static bool deliver(Reader *reader, const char *section, const char *key) {
    if (!is_utf8(reader->line)) {
        return error_set(reader->error, "this is not UTF-8 text; save the file as UTF-8");
    }
    char heading[INI_SECTION_MAX + 1];
    text_copy(heading, sizeof heading, section);
    IniEntry entry = {.line = reader->line_number};
    split_heading(heading, &entry);
    if (is_statement(reader)) {
        entry.key = without_comment(reader->line);
    } else if (reader->line[0] != '[') {
        if (key[0] == '\0') {
            return error_set(reader->error, "a key is missing before the value");
        }
        entry.key = key;
        entry.value = bare_value(reader->line + strcspn(reader->line, "=:") + 1);
    }
    if (entry.key != NULL && section[0] == '\0') {
        return error_set(reader->error, "%.60s needs a [section] heading above it", entry.key);
    }
    return reader->visit(reader->context, &entry, reader->error);
}

static int handle_key(void *user, const char *section, const char *key, const char *cut_value) {
    (void)cut_value;
    Reader *reader = user;
    reader->awaiting_call = false;
    reader->failed = !deliver(reader, section, key);
    return !reader->failed;
}

static bool read_all(Reader reader, const char *name, const char *text, size_t size) {
    if (size > INI_FILE_MAX) {
        return error_set(reader.error, "%s is larger than %d bytes", name, INI_FILE_MAX);
    }
    reader.next = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    reader.end = text + size;
    reader.line = memory_new(INI_LINE_MAX + 1, 1);
    ini_parse_stream(feed_line, &reader, handle_key, &reader);
    free(reader.line);
    return !reader.failed || error_prefix(reader.error, "%s:%u: ", name, reader.line_number);
}

bool ini_read_text(const char *name, const char *text, size_t size, IniVisit visit, void *context,
                   Error *error) {
    return read_all((Reader){.visit = visit, .context = context, .error = error}, name, text, size);
}

bool ini_read_statements(const char *name, const char *text, size_t size, IniVisit visit,
                         void *context, Error *error) {
    Reader reader = {.takes_statements = true, .visit = visit, .context = context, .error = error};
    return read_all(reader, name, text, size);
}

bool ini_read_file(const char *path, IniVisit visit, void *context, Error *error) {
    size_t size;
    char *text = file_read(path, INI_FILE_MAX, &size, error);
    bool ok = text != NULL && ini_read_text(path, text, size, visit, context, error);
    free(text);
    return ok;
}

void ini_write_key(FILE *file, const char *key, const char *value) {
    size_t length = strlen(value);
    bool plain =
        length == 0 || (strpbrk(value, ";#") == NULL && strchr("\"' \t", value[0]) == NULL &&
                        !is_blank(value[length - 1]));
    const char *quote = strchr(value, '"') == NULL ? "\"" : "'";
    quote = plain ? "" : quote;
    fprintf(file, "%s =%s%s", key, length > 0 ? " " : "", quote);
    for (const char *at = value; *at != '\0'; at++) {
        fputc(*at == '\n' || *at == '\r' ? ' ' : *at, file);
    }
    fprintf(file, "%s\n", quote);
}
