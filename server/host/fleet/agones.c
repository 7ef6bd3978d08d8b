/* A timer on the host's loop decides what to say, so a stuck loop stops the health pings. The calls
   themselves go one at a time and never block, so a slow sidecar delays no tick. */
#include "server/host/fleet/agones.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "config/value.h"
#include "os/clock.h"
#include "proto/io/http/http_client.h"
#include "server/host/host.h"
#include "server/host/http/json.h"
#include "server/host/log.h"
#include "server/host/member/messages.h"

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"

/* Agones wants a ping every 5 s. A refused call is repeated at the same pace. */
#define REPEAT_INTERVAL SECONDS(2)

/* A stop drops the call in flight and waits for one more. */
enum { TIMER_MS = 50, CALL_TIMEOUT_MS = 500, BODY_SIZE = 96, STATUS_OK = 200 };

/* In the order in which they are made, so that a server is described before it is offered. */
typedef enum Errand {
    HEALTH,
    FINGERPRINT,
    COUNTER,
    READY,
    ALLOCATE,
    ASK_STATE,
    SHUTDOWN,
    ERRAND_COUNT
} Errand;

static const struct {
    const char *method, *path;
} ROUTES[ERRAND_COUNT] = {
    [HEALTH] = {"POST", "/health"},
    [FINGERPRINT] = {"PUT", "/metadata/annotation"},
    [COUNTER] = {"PATCH", "/v1beta1/counters/players"},
    [READY] = {"POST", "/ready"},
    [ALLOCATE] = {"POST", "/allocate"},
    [ASK_STATE] = {"GET", "/gameserver"},
    [SHUTDOWN] = {"POST", "/shutdown"},
};

typedef enum FleetState {
    STARTING,
    OFFERED,
    CLAIMED, /* an allocator has promised it to somebody who has not arrived */
    IN_USE,
} FleetState;

typedef struct Headcount {
    uint32_t people, capacity;
} Headcount;

struct Agones {
    Host *host;
    uv_timer_t timer;
    HttpClient *http;
    NetAddress sidecar;
    bool in_flight, silent;

    /* The latest call. */
    Errand errand;
    Headcount headcount;
    char body[BODY_SIZE];

    FleetState state;
    Microseconds claimed_at;
    Microseconds hub_holds_until;
    bool released;
    Headcount told;
    bool told_fingerprint;
    Microseconds not_before[ERRAND_COUNT];
    bool refused[ERRAND_COUNT];
};

/* A draining server shows no free places, so that allocators pass it over. */
static Headcount count_heads(const Host *host) {
    ServerCounters counters = server_counters(host->server);
    uint32_t people = counters.players + counters.spectators;
    uint32_t limit = server_is_draining(host->server) ? 0 : host->config->game.max_players;
    return (Headcount){people, max_u32(people, limit)};
}

/* Agones never scales an allocated server down, so one that nobody uses is offered again. */
static bool is_unused(const Agones *agones, Headcount now) {
    Microseconds patience = SECONDS(agones->host->config->claim_seconds);
    bool forsaken = agones->state == CLAIMED && clock_now() > agones->claimed_at + patience;
    return now.people == 0 && (agones->state == IN_USE || forsaken) &&
           !server_is_draining(agones->host->server);
}

static bool should_offer(const Agones *agones, Headcount now) {
    return agones->state == STARTING ||
           (is_unused(agones, now) && (agones->released || clock_now() > agones->hub_holds_until));
}

bool agones_is_on_standby(const Agones *agones) {
    return agones != NULL && (agones->state <= OFFERED || agones->released);
}

bool agones_is_idle(const Agones *agones) {
    return agones != NULL && is_unused(agones, count_heads(agones->host));
}

void agones_hear_from_hub(Agones *agones, bool released) {
    if (agones != NULL) {
        agones->released |= released;
        agones->hub_holds_until = clock_now() + SECONDS(MEMBER_SILENCE_SECONDS + TICKET_SECONDS);
    }
}

static bool is_needed(const Agones *agones, Errand errand, Headcount now) {
    switch (errand) {
    case HEALTH:
        return true;
    case FINGERPRINT:
        return !agones->told_fingerprint;
    case COUNTER:
        return now.people != agones->told.people || now.capacity != agones->told.capacity;
    case READY:
        return should_offer(agones, now);
    case ALLOCATE:
        return now.people > 0 && (agones->state == OFFERED || agones->state == CLAIMED);
    case ASK_STATE:
        return agones->state != STARTING;
    default:
        return false;
    }
}

static HttpCall prepare(Agones *agones, Errand errand, Headcount headcount) {
    agones->errand = errand;
    agones->headcount = headcount;
    const char *json = agones->body;
    if (errand == COUNTER) {
        snprintf(agones->body, BODY_SIZE, "{\"count\":\"%u\",\"capacity\":\"%u\"}",
                 headcount.people, headcount.capacity);
    } else if (errand == FINGERPRINT) {
        char text[FINGERPRINT_TEXT_SIZE];
        snprintf(agones->body, BODY_SIZE, "{\"key\":\"fingerprint\",\"value\":\"%s\"}",
                 key_fingerprint(&agones->host->data.identity.public_key, text));
    } else {
        json = errand == ASK_STATE ? NULL : "{}";
    }
    return (HttpCall){agones->sidecar, ROUTES[errand].method, ROUTES[errand].path, .json = json,
                      .timeout_ms = CALL_TIMEOUT_MS};
}

/* Allocators change the state too, and a change of theirs may have overtaken one of ours. */
static void take_state(Agones *agones, const char *reply) {
    cJSON *json = cJSON_Parse(reply);
    const char *state = json_get_text(cJSON_GetObjectItemCaseSensitive(json, "status"), "state");
    if (state != NULL && strcmp(state, "Ready") == 0) {
        agones->state = OFFERED;
    } else if (state != NULL && strcmp(state, "Allocated") == 0 && agones->state == OFFERED) {
        agones->state = CLAIMED;
        agones->claimed_at = clock_now();
    }
    cJSON_Delete(json);
}

static void take_success(Agones *agones, const char *reply) {
    Errand errand = agones->errand;
    if (errand == FINGERPRINT) {
        agones->told_fingerprint = true;
    } else if (errand == COUNTER) {
        agones->told = agones->headcount;
    } else if (errand == ASK_STATE) {
        take_state(agones, reply);
    } else if (errand == READY || errand == ALLOCATE) {
        agones->state = errand == READY ? OFFERED : IN_USE;
        agones->released = false;
        agones->not_before[ASK_STATE] = clock_now() + REPEAT_INTERVAL;
        LOG(LOG_INFO, "told Agones", {"state", .text = errand == READY ? "Ready" : "Allocated"});
    }
}

static void take_answer(Agones *agones, const HttpAnswer *answer) {
    Errand errand = agones->errand;
    bool refused = answer->status != STATUS_OK;
    if (refused && !agones->refused[errand]) {
        LOG(LOG_WARNING, "the Agones sidecar refused a call", {"path", .text = ROUTES[errand].path},
            {"status", .number = answer->status}, {"reply", .text = answer->body});
    }
    agones->refused[errand] = refused;
    if (refused || errand == HEALTH || errand == ASK_STATE) {
        agones->not_before[errand] = clock_now() + REPEAT_INTERVAL;
    }
    if (!refused) {
        take_success(agones, answer->body);
    }
}

static void on_call_done(void *context, const HttpAnswer *answer) {
    Agones *agones = context;
    if (answer->body == NULL && !agones->silent) {
        LOG(LOG_WARNING, "waiting for the Agones sidecar", {"error", .text = answer->error.text});
    }
    agones->in_flight = false;
    agones->silent = answer->body == NULL;
    if (!agones->silent) {
        take_answer(agones, answer);
    }
}

static void start_next_call(uv_timer_t *timer) {
    Agones *agones = timer->data;
    Host *host = agones->host;
    http_client_collect(agones->http);
    if (agones->in_flight || host->stop_at != 0) {
        return;
    }
    Headcount headcount = count_heads(host);
    for (Errand errand = 0; errand < ERRAND_COUNT && !agones->in_flight; errand++) {
        if (clock_now() >= agones->not_before[errand] && is_needed(agones, errand, headcount)) {
            HttpCall call = prepare(agones, errand, headcount);
            agones->in_flight = true;
            http_client_send(agones->http, &call, on_call_done, agones);
        }
    }
}

bool agones_start(Host *host, Agones **started, Error *error) {
    const char *text = getenv(PORT_VARIABLE);
    if (text == NULL || text[0] == '\0') {
        return true;
    }
    uint64_t port;
    if (!value_parse_whole(text, 1, UINT16_MAX, &port, error)) {
        return error_prefix(error, PORT_VARIABLE ": ");
    }
    Agones *agones = *started = memory_new(1, sizeof *agones);
    agones->host = host;
    agones->sidecar = (NetAddress){htonl(INADDR_LOOPBACK), (uint16_t)port};
    agones->http = http_client_create();
    agones->timer.data = agones;
    CHECK(uv_timer_init(&host->loop, &agones->timer) == 0);
    CHECK(uv_timer_start(&agones->timer, start_next_call, 0, TIMER_MS) == 0);
    return true;
}

void agones_finish(Agones *agones) {
    if (agones == NULL) {
        return;
    }
    http_client_destroy(agones->http);
    HttpCall call = prepare(agones, SHUTDOWN, (Headcount){0});
    unsigned status;
    Error ignored;
    free(http_call(&call, &status, &ignored));
    if (status == STATUS_OK) {
        LOG(LOG_INFO, "told Agones", {"state", .text = "Shutdown"});
    } else {
        log_write(LOG_WARNING, "the Agones sidecar did not confirm the shutdown", NULL, 0);
    }
    free(agones);
}
