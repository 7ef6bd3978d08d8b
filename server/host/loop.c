/* The socket is read just before each tick, which is when inputs are used, so a busy server wakes
   60 times a second. It wakes between ticks only if the socket's buffer would fill. */
#include "server/host/loop.h"

#include "base/check.h"
#include "os/clock.h"
#include "server/host/log.h"
#include "server/host/member/membership.h"

#define FAREWELL_WAIT MILLISECONDS(600)

/* Catching up pauses after so many ticks or so long, so that packets and signals get their turn. */
enum { TICKS_PER_WAKE_MAX = 4 };
#define WAKE_MAX MILLISECONDS(50)

static void on_timer(uv_timer_t *timer);

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    Host *host = poll->data;
    peer_table_service(host->peers);
    if (!peer_table_is_idle(host->peers)) {
        host_wake(host);
    }
}

static void fall_asleep(Host *host) {
    host->awake = false;
    host->pace.load_percent = 0;
    server_report_load(host->server, 0);
    uv_poll_start(&host->poll, UV_READABLE, on_readable);
}

/* libuv's timers count whole milliseconds, so each is set anew from an absolute time. One of 0 ms
   would starve every other event. */
static void wake_at(Host *host, Microseconds time) {
    uv_update_time(&host->loop);
    Microseconds now = clock_now();
    uint64_t delay_ms = time > now ? (time - now + 999) / 1000 : 1;
    uv_timer_start(&host->timer, on_timer, delay_ms, 0);
}

/* `began` is when this wake began, so that the first tick's work includes reading its inputs. */
static void run_due_ticks(Host *host, Microseconds began) {
    Microseconds due;
    Microseconds pause_at = began + WAKE_MAX;
    for (int i = 0;
         i < TICKS_PER_WAKE_MAX && began < pause_at && pace_begin_tick(&host->pace, began, &due);
         i++) {
        server_tick(host->server, due);
        peer_table_flush(host->peers);
        Microseconds ended = clock_now();
        pace_end_tick(&host->pace, ended - began);
        began = ended;
    }
}

static void report(Host *host) {
    server_report_load(host->server, host->pace.load_percent);
    Error problem;
    if (host->replays != NULL && replay_folder_take_problem(host->replays, &problem)) {
        LOG(LOG_ERROR, "a replay was cut short", {"error", .text = problem.text});
    }
}

static void on_timer(uv_timer_t *timer) {
    Host *host = timer->data;
    Microseconds began = clock_now();
    Microseconds service_by = peer_table_service(host->peers);
    run_due_ticks(host, began);
    if (pace_add_work(&host->pace, began, clock_now())) {
        report(host);
    }
    if (server_is_draining(host->server) && server_is_idle(host->server)) {
        host_stop(host, "drained");
    }
    bool quiet = peer_table_is_idle(host->peers);
    if (host->stop_at != 0 && (quiet || began >= host->stop_at)) {
        uv_stop(&host->loop);
    } else if (quiet && server_is_idle(host->server)) {
        report(host);
        fall_asleep(host);
    } else {
        Microseconds deadline = pace_deadline(&host->pace);
        wake_at(host, service_by < deadline ? service_by : deadline);
    }
}

void host_wake(Host *host) {
    if (!host->awake) {
        host->awake = true;
        uv_poll_stop(&host->poll);
        pace_start(&host->pace, clock_now());
        wake_at(host, pace_deadline(&host->pace));
    }
}

void host_drain(Host *host) {
    if (!server_is_draining(host->server)) {
        LOG(LOG_INFO, "draining", {"seconds_at_most", .number = host->config->game.drain_seconds});
        server_drain(host->server, clock_now());
        membership_hurry(host->membership);
        host_wake(host);
    }
}

void host_stop(Host *host, const char *cause) {
    if (host->stop_at == 0) {
        LOG(LOG_INFO, "stopping", {"cause", .text = cause});
        host->stop_at = clock_now() + FAREWELL_WAIT;
        server_shut_down(host->server, "The server is shutting down.");
        membership_hurry(host->membership);
        host_wake(host);
    }
}

static void on_the_hour(uv_timer_t *timer) {
    host_forget_old_visits(timer->data);
}

void host_start_loop(Host *host) {
    enum { HOUR_MS = 3600 * 1000 };
    CHECK(uv_timer_init(&host->loop, &host->hourly) == 0);
    host->hourly.data = host;
    uv_timer_start(&host->hourly, on_the_hour, 0, HOUR_MS);
    CHECK(uv_timer_init(&host->loop, &host->timer) == 0);
    CHECK(uv_poll_init_socket(&host->loop, &host->poll, udp_port_socket(host->port)) == 0);
    host->timer.data = host->poll.data = host;
    fall_asleep(host);
}
