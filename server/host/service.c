#include "server/host/service.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/check.h"
#include "config/flags.h"
#include "server/host/log.h"

enum { OPEN_FILES_MIN = 48 };

/* Every WebSocket player takes a descriptor, and the usual soft limit is only 1,024. Checking first
   gives one clear error, in place of whichever call happens to run out. */
static bool claim_open_files(Error *error) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_max >= OPEN_FILES_MIN ||
           error_set(error,
                     "the limit on open files is %u, and the server needs at least %d: raise it "
                     "with ulimit -n",
                     (unsigned)limit.rlim_max, OPEN_FILES_MIN);
}

static bool open_loop(uv_loop_t *loop, Error *error) {
    int failure = uv_loop_init(loop);
    return failure == 0 ||
           error_set(error, "cannot start the event loop: %s", uv_strerror(failure));
}

/* Done first, since PID 1 loses any signal that it does not yet handle. */
static void watch_signals(uv_loop_t *loop, ServiceSignals *signals) {
    static const int NUMBERS[COUNT_OF(signals->handles)] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        CHECK(uv_signal_init(loop, &signals->handles[i]) == 0);
        signals->handles[i].data = signals->context;
        CHECK(uv_signal_start(&signals->handles[i], signals->handler, NUMBERS[i]) == 0);
    }
}

bool service_begin(uv_loop_t *loop, ServiceSignals *signals, const HostConfig *config,
                   Error *error) {
    if (!claim_open_files(error) || !open_loop(loop, error)) {
        return false;
    }
    watch_signals(loop, signals);
    log_start();
    log_configure(config->log_format, config->log_level);
    config_log(config);
    return true;
}

HttpServer *service_open_port(uv_loop_t *loop, HttpServerDef def, bool is_chosen, Error *error) {
    HttpServer *http = http_server_create(loop, &def, error);
    if (http != NULL || is_chosen) {
        return http;
    }
    Error warning;
    error_set(&warning, "taking a free port for %s instead", def.purpose);
    LOG(LOG_WARNING, warning.text, {"error", .text = error->text});
    def.port = 0;
    return http_server_create(loop, &def, error);
}

void service_announce(const char *words, const char *value) {
    char line[2 * URL_SIZE];
    snprintf(line, sizeof line, "%s%s", words, value);
    log_write(LOG_ALWAYS, line, NULL, 0);
}

static void warn_of_fixed_key(const Option *option) {
    LOG(LOG_WARNING, "this setting changes only at a restart", {"section", .text = option->section},
        {"key", .text = option->key});
}

bool service_reload(HostConfig **config, const ConfigSources *sources, Error *error) {
    HostConfig *fresh = config_load(sources, error);
    if (fresh == NULL) {
        LOG(LOG_ERROR, "reload failed; the old settings stay", {"error", .text = error->text});
        return false;
    }
    config_keep_fixed(fresh, *config, warn_of_fixed_key);
    free(*config);
    *config = fresh;
    log_configure(fresh->log_format, fresh->log_level);
    config_log(fresh);
    return true;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

void service_close_loop(uv_loop_t *loop) {
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

int service_end(Program program, const Error *failure, bool all_is_saved) {
    static const Error LOST = {"some changes could not be written to the database, and are lost"};
    log_stop();
    return failure == NULL && all_is_saved
               ? EXIT_OK
               : flags_report(program_name(program), failure != NULL ? failure : &LOST,
                              EXIT_FAILED);
}
