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
#include <uv.h>

#include "base/check.h"
#include "server/host/http/json.h"

enum { BUFFER_SIZE = 256 * 1024, TIME_SIZE = 40, STOP_WAIT_NS = 250 * 1000 * 1000 };

const char *const LOG_FORMAT_NAMES[] = {"text", "json", NULL};
const char *const LOG_LEVEL_NAMES[] = {"info", "warning", "error", NULL};

/* Lines gather in one buffer while the thread writes the other. */
static struct {
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t changed;
    char buffers[2][BUFFER_SIZE];
    size_t gathering, size;
    bool started, stopping, stopped;
    _Atomic LogFormat format;
    _Atomic LogLevel level;
    _Atomic uint64_t dropped;
} output;

static void write_out(const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void keep_writing(void *unused) {
    (void)unused;
    uv_mutex_lock(&output.mutex);
    while (output.size > 0 || !output.stopping) {
        if (output.size == 0) {
            uv_cond_wait(&output.changed, &output.mutex);
            continue;
        }
        const char *bytes = output.buffers[output.gathering];
        size_t size = output.size;
        output.gathering ^= 1;
        output.size = 0;
        uv_mutex_unlock(&output.mutex);
        write_out(bytes, size);
        uv_mutex_lock(&output.mutex);
    }
    output.stopped = true;
    uv_cond_broadcast(&output.changed);
    uv_mutex_unlock(&output.mutex);
}

void log_start(void) {
    CHECK(uv_mutex_init(&output.mutex) == 0 && uv_cond_init(&output.changed) == 0);
    CHECK(uv_thread_create(&output.thread, keep_writing, NULL) == 0);
    output.started = true;
}

void log_configure(LogFormat format, LogLevel level) {
    output.format = format;
    output.level = level;
}

void log_stop(void) {
    uv_mutex_lock(&output.mutex);
    output.stopping = true;
    uv_cond_broadcast(&output.changed);
    while (!output.stopped &&
           uv_cond_timedwait(&output.changed, &output.mutex, STOP_WAIT_NS) == 0) {
    }
    bool stopped = output.stopped;
    uv_mutex_unlock(&output.mutex);
    if (stopped) {
        uv_thread_join(&output.thread);
    }
}

static void enqueue(const char *line, size_t size) {
    uv_mutex_lock(&output.mutex);
    if (output.size + size <= BUFFER_SIZE) {
        memcpy(output.buffers[output.gathering] + output.size, line, size);
        output.size += size;
    } else {
        output.dropped++;
    }
    uv_cond_broadcast(&output.changed);
    uv_mutex_unlock(&output.mutex);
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
    if (!output.started || level < output.level) {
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
    enqueue(text, size);
    free(text);
}

uint64_t log_lines_dropped(void) {
    return output.dropped;
}
