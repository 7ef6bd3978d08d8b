/* The log, on standard output. A thread of its own writes it, so a stuck pipe costs lines and never
   a tick. Any thread may log. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum LogFormat { LOG_TEXT, LOG_JSON } LogFormat;

typedef enum LogLevel {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
    LOG_ALWAYS, /* shown as info, at every level: scripts wait for these lines */
} LogLevel;

extern const char *const LOG_FORMAT_NAMES[];
extern const char *const LOG_LEVEL_NAMES[];

/* Whatever a player or a file supplied goes in a field, where it is quoted, never in the message.
 */
typedef struct LogField {
    const char *key;
    const char *text; /* if NULL, the field is the number */
    int64_t number;
} LogField;

void log_start(void);
void log_configure(LogFormat format, LogLevel level);

/* Gives what is waiting a moment to be written. */
void log_stop(void);

void log_write(LogLevel level, const char *message, const LogField *fields, size_t count);

/* LOG(LOG_INFO, "joined", {"name", .text = name}, {"player", .number = id}) */
#define LOG(level, message, ...)                                                                   \
    log_write(level, message, (const LogField[]){__VA_ARGS__},                                     \
              sizeof((const LogField[]){__VA_ARGS__}) / sizeof(LogField))

uint64_t log_lines_dropped(void);
