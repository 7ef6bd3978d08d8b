#include "server/host/admin/prometheus.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/check.h"
#include "server/host/log.h"

void metric_describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metric_gauge(FILE *out, const char *name, double value, const char *help) {
    metric_describe(out, name, "gauge", help);
    fprintf(out, "%s %.15g\n", name, value);
}

void metric_counter(FILE *out, const char *name, uint64_t value, const char *help) {
    metric_describe(out, name, "counter", help);
    fprintf(out, "%s %" PRIu64 "\n", name, value);
}

void metric_labelled(FILE *out, const char *name, const char *label, const char *word,
                     uint64_t value) {
    fprintf(out, "%s{%s=\"", name, label);
    for (; *word != '\0'; word++) {
        fputc(tolower((unsigned char)*word), out);
    }
    fprintf(out, "\"} %" PRIu64 "\n", value);
}

static void write_storage(FILE *out, StoreCounters store) {
    metric_counter(out, "ratsnake_store_writes_total", store.writes,
                   "Changes written to the database.");
    metric_counter(out, "ratsnake_store_failures_total", store.failures,
                   "Attempts to write that failed.");
    metric_counter(out, "ratsnake_store_dropped_total", store.dropped,
                   "Changes that were given up.");
    metric_gauge(out, "ratsnake_store_waiting", store.waiting, "Changes not yet written.");
    metric_counter(out, "ratsnake_log_lines_dropped_total", log_lines_dropped(),
                   "Log lines that standard output did not take.");
}

static void write_process(FILE *out) {
    struct timespec cpu = {0};
    size_t resident = 0;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    uv_resident_set_memory(&resident);
    metric_describe(out, "process_cpu_seconds_total", "counter", "CPU time, user and system.");
    fprintf(out, "process_cpu_seconds_total %.6f\n",
            (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9);
    metric_gauge(out, "process_resident_memory_bytes", (double)resident, "Resident memory.");
    metric_describe(out, "ratsnake_build_info", "gauge", "1, with the version as a label.");
    fprintf(out, "ratsnake_build_info{version=\"%s\"} 1\n", RATSNAKE_VERSION);
}

HttpReply metrics_reply(const AdminCall *call,
                        void (*write_own)(FILE *out, const AdminCall *call)) {
    HttpReply reply = {HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", .body = NULL};
    size_t size;
    FILE *out = open_memstream(&reply.body, &size);
    CHECK(out != NULL);
    write_own(out, call);
    write_storage(out, store_counters(call->store));
    write_process(out);
    fclose(out);
    return reply;
}
