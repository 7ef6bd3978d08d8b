#include "server/host/log.h"

#include <cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/check.h"
#include "os/writer.h"
#include "server/host/http/json.h"

enum { WAITING_BYTES_MAX = 512 * 1024, TIME_SIZE = 40 };

const char *const LOG_FORMAT_NAMES[] = {"text", "json", NULL};
const char *const LOG_LEVEL_NAMES[] = {"info", "warning", "error", NULL};

static struct {
    Writer *writer;
    _Atomic LogFormat format;
    _Atomic LogLevel level;
} output;

/* A line that standard output refuses is not tried again. */
static bool write_line(void *unused, const void *line, size_t size) {
    (void)unused;
    for (const char *bytes = line; size > 0;) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            break;
        }
    }
    return true;
}

void log_start(void) {
    output.writer = writer_create(&(WriterDef){write_line, .waiting_bytes_max = WAITING_BYTES_MAX});
}

void log_configure(LogFormat format, LogLevel level) {
    output.format = format;
    output.level = level;
}

/* A thread that is stuck on a full pipe cannot be joined, so it ends with the process. */
void log_stop(void) {
    if (writer_flush(output.writer, MILLISECONDS(250))) {
        writer_destroy(output.writer);
        output.writer = NULL;
    }
}

static const char *format_time(char text[TIME_SIZE]) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(text, TIME_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + length, TIME_SIZE - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
    return text;
}

/* Both formats quote text as JSON does, so that it cannot end a line or pass for another field. */
static void print_quoted(FILE *line, const char *text) {
    cJSON *string = json_text(text);
    char *quoted = cJSON_PrintUnformatted(string);
    fputs(quoted, line);
    free(quoted);
    cJSON_Delete(string);
}

static void print_start(FILE *line, bool json, LogLevel level, const char *message) {
    char time[TIME_SIZE];
    const char *level_name = LOG_LEVEL_NAMES[level == LOG_ALWAYS ? LOG_INFO : level];
    if (json) {
        fprintf(line, "{\"time\":\"%s\",\"level\":\"%s\",\"message\":", format_time(time),
                level_name);
        print_quoted(line, message);
    } else {
        fprintf(line, "%s %s %s", format_time(time), level_name, message);
    }
}

void log_write(LogLevel level, const char *message, const LogField *fields, size_t count) {
    if (output.writer == NULL || level < output.level) {
        return;
    }
    char *text;
    size_t size;
    FILE *line = open_memstream(&text, &size);
    CHECK(line != NULL);
    bool json = output.format == LOG_JSON;
    print_start(line, json, level, message);
    for (size_t i = 0; i < count; i++) {
        fprintf(line, json ? ",\"%s\":" : " %s=", fields[i].key);
        if (fields[i].text != NULL) {
            print_quoted(line, fields[i].text);
        } else {
            fprintf(line, "%" PRId64, fields[i].number);
        }
    }
    fputs(json ? "}\n" : "\n", line);
    fclose(line);
    writer_submit(output.writer, text, size);
    free(text);
}

uint64_t log_lines_dropped(void) {
    return writer_counters(output.writer).dropped;
}
