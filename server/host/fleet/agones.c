/* A timer on the host's loop decides what to say, so a stuck loop stops the health pings. The calls
   themselves go one at a time and never block, so a slow sidecar delays no tick.

   Allocators change the GameServer too, and the sidecar holds each write back for half a second.
   So the server polls the GameServer, and after each poll asks for whatever is
   not as it should be. */
#include "server/host/fleet/agones.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "config/value.h"
#include "os/clock.h"
#include "proto/io/http/http_client.h"
#include "server/host/fleet/claims.h"
#include "server/host/host.h"
#include "server/host/log.h"
#include "server/host/member/messages.h"

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"

/* Agones wants a ping every 5 s. A refused call is repeated at the same pace. */
#define REPEAT_INTERVAL SECONDS(2)

/* Allocations come in batches 500 ms apart, and each should be seen by itself. */
#define POLL_INTERVAL MILLISECONDS(200)

/* After this, a change of state that has not shown is asked for again. */
#define CHANGE_TIMEOUT SECONDS(10)

enum {
    TIMER_MS = 50,
    /* Long, since a lost answer makes this server's own allocation look like a promise. A ping that
       waits behind such a call is still in time. */
    CALL_TIMEOUT_MS = 2000,
    SHUTDOWN_TIMEOUT_MS = 500, /* a stop drops the call in flight and waits for this one */
    BODY_SIZE = 96,
};

/* In the order in which they are made, so that a server is described before it is offered. */
typedef enum SidecarCall {
    HEALTH,
    FINGERPRINT,
    READ_COUNTER,
    WRITE_COUNTER,
    READY,
    ALLOCATE,
    READ_STATE,
    SHUTDOWN,
    SIDECAR_CALL_COUNT
} SidecarCall;

static const struct {
    const char *method, *path;
} ROUTES[SIDECAR_CALL_COUNT] = {
    [HEALTH] = {"POST", "/health"},
    [FINGERPRINT] = {"PUT", "/metadata/annotation"},
    [READ_COUNTER] = {"GET", "/v1beta1/counters/players"},
    [WRITE_COUNTER] = {"PATCH", "/v1beta1/counters/players"},
    [READY] = {"POST", "/ready"},
    [ALLOCATE] = {"POST", "/allocate"},
    [READ_STATE] = {"GET", "/gameserver"},
    [SHUTDOWN] = {"POST", "/shutdown"},
};

/* A poll is the GameServer and then the counter. Only a whole one is acted on. */
typedef enum PollStage { POLL_NONE, POLL_HALF, POLL_WHOLE } PollStage;

struct Agones {
    Host *host;
    FleetAddressHook on_address;
    uv_timer_t timer;
    HttpClient *http;
    NetAddress sidecar;
    bool in_flight, silent;
    Microseconds not_before[SIDECAR_CALL_COUNT];
    bool refused[SIDECAR_CALL_COUNT];

    /* The latest call. */
    SidecarCall kind;
    Microseconds sent_at;
    FleetCounter writing;
    char body[BODY_SIZE];

    PollStage stage;
    ClaimsReading reading;
    GameServerRecord seen;
    Claims claims;
    uint32_t capacity; /* the counter's, with all that this server has written */
    bool told_fingerprint, told_of_address, has_address;

    FleetState asked; /* for, but not seen yet */
    Microseconds asked_until;

    Microseconds hub_holds_until;
    bool released;
};

static Headcount count_heads(const Host *host) {
    return (Headcount){server_vacancies(host->server).people, server_counters(host->server).joins};
}

static bool awaits(const Agones *agones, FleetState state) {
    return agones->asked == state && clock_now() < agones->asked_until;
}

static bool is_allocated(const Agones *agones) {
    return agones->seen.state == FLEET_ALLOCATED && !awaits(agones, FLEET_READY);
}

bool agones_is_idle(const Agones *agones) {
    return agones != NULL && is_allocated(agones) && !awaits(agones, FLEET_ALLOCATED) &&
           claims_places_taken(&agones->claims) == 0 && !agones->reading.has_new_stamp &&
           server_vacancies(agones->host->server).people == 0 &&
           !server_is_draining(agones->host->server);
}

/* Agones never scales an allocated server down, so one that nobody uses is offered again. */
static bool is_going_back(const Agones *agones) {
    return agones_is_idle(agones) && (agones->released || clock_now() > agones->hub_holds_until);
}

bool agones_is_on_standby(const Agones *agones) {
    return agones != NULL && (!is_allocated(agones) || is_going_back(agones));
}

void agones_hear_from_hub(Agones *agones, bool released) {
    if (agones != NULL) {
        agones->released = released && agones_is_idle(agones);
        agones->hub_holds_until = clock_now() + SECONDS(MEMBER_SILENCE_SECONDS + TICKET_SECONDS);
    }
}

/* A server that refuses newcomers shows no free places, so that allocators pass it over. So does
   one that is going back, since Ready would overwrite an allocation that came just before it. */
static FleetCounter wanted_counter(const Agones *agones) {
    uint32_t taken = claims_places_taken(&agones->claims);
    uint32_t places = is_going_back(agones) ? 0 : server_vacancies(agones->host->server).places;
    return (FleetCounter){taken, max_u32(taken, places)};
}

static bool needs_counter(const Agones *agones) {
    FleetCounter wanted = wanted_counter(agones);
    return agones->reading.has_count &&
           (wanted.count != agones->claims.count || wanted.capacity != agones->capacity);
}

static bool needs_ready(const Agones *agones) {
    if (agones->seen.state == FLEET_STARTING) {
        return !awaits(agones, FLEET_READY);
    }
    bool is_closed = agones->seen.counter.capacity == 0 && agones->capacity == 0;
    bool can_close = agones->seen.has_counter && !agones->refused[READ_COUNTER] &&
                     !agones->refused[WRITE_COUNTER];
    return is_going_back(agones) && (is_closed || !can_close);
}

/* This also takes back a Ready that the sidecar still holds. */
static bool needs_allocate(const Agones *agones) {
    bool is_on_offer = agones->seen.state == FLEET_READY ||
                       (agones->seen.state == FLEET_ALLOCATED && awaits(agones, FLEET_READY));
    return is_on_offer && !awaits(agones, FLEET_ALLOCATED) &&
           claims_places_taken(&agones->claims) > 0;
}

static bool is_needed(const Agones *agones, SidecarCall kind) {
    bool has_polled = agones->stage == POLL_WHOLE;
    switch (kind) {
    case HEALTH:
    case READ_STATE:
        return true;
    case FINGERPRINT:
        return !agones->told_fingerprint;
    case READ_COUNTER:
        return agones->stage == POLL_HALF;
    case WRITE_COUNTER:
        return has_polled && needs_counter(agones);
    case READY:
        return has_polled && needs_ready(agones);
    case ALLOCATE:
        return has_polled && needs_allocate(agones);
    default:
        return false;
    }
}

static HttpCall prepare(Agones *agones, SidecarCall kind) {
    agones->kind = kind;
    agones->sent_at = clock_now();
    const char *json = agones->body;
    if (kind == WRITE_COUNTER) {
        agones->writing = wanted_counter(agones);
        snprintf(agones->body, BODY_SIZE, "{\"countDiff\":\"%d\",\"capacity\":\"%u\"}",
                 (int)agones->writing.count - (int)agones->claims.count, agones->writing.capacity);
    } else if (kind == FINGERPRINT) {
        char text[FINGERPRINT_TEXT_SIZE];
        snprintf(agones->body, BODY_SIZE, "{\"key\":\"fingerprint\",\"value\":\"%s\"}",
                 key_fingerprint(&agones->host->data.identity.public_key, text));
    } else {
        json = kind == READ_STATE || kind == READ_COUNTER ? NULL : "{}";
    }
    if (kind == READ_STATE) {
        agones->stage = POLL_NONE;
        agones->reading.began_at = clock_now();
        agones->reading.headcount = count_heads(agones->host);
        agones->not_before[READ_STATE] = clock_now() + POLL_INTERVAL;
    }
    return (HttpCall){agones->sidecar, ROUTES[kind].method, ROUTES[kind].path, .json = json,
                      .timeout_ms = kind == SHUTDOWN ? SHUTDOWN_TIMEOUT_MS : CALL_TIMEOUT_MS};
}

static void tell_of_address(Agones *agones) {
    bool is_known = agones->seen.address.endpoint[0] != '\0';
    if (!agones->told_of_address || (is_known && !agones->has_address)) {
        agones->told_of_address = true;
        agones->has_address = is_known;
        agones->on_address(agones->host, is_known ? &agones->seen.address : NULL);
    }
}

/* `counter` is NULL in a fleet that has none. */
static void finish_poll(Agones *agones, const FleetCounter *counter) {
    agones->reading.has_count = counter != NULL;
    if (counter != NULL) {
        agones->reading.count = counter->count;
        agones->capacity = counter->capacity;
    }
    claims_update(&agones->claims, &agones->reading, SECONDS(agones->host->config->claim_seconds));
    agones->reading.has_new_stamp = false;
    agones->stage = POLL_WHOLE;
}

/* Allocating a server that is Allocated already changes only its annotation. So does this server's
   own call, which promises nothing. */
static bool take_state(Agones *agones, const char *reply) {
    GameServerRecord now;
    if (!agones_read_game_server(reply, &now)) {
        return false;
    }
    bool is_stamped = strcmp(now.last_allocated, agones->seen.last_allocated) != 0 ||
                      (now.state == FLEET_ALLOCATED && agones->seen.state != FLEET_ALLOCATED);
    bool is_own = is_stamped && awaits(agones, FLEET_ALLOCATED);
    if (is_own || (now.state == FLEET_READY && awaits(agones, FLEET_READY))) {
        agones->asked_until = 0;
    }
    if (now.has_fingerprint && !agones->seen.has_fingerprint) {
        agones->not_before[READY] = 0;
    }
    agones->reading.has_new_stamp |= is_stamped && !is_own;
    agones->seen = now;
    agones->stage = POLL_HALF;
    if (clock_now() < agones->not_before[READ_COUNTER]) {
        finish_poll(agones, NULL);
    }
    return true;
}

static bool take_counter(Agones *agones, const char *reply) {
    FleetCounter counter;
    bool ok = agones_read_counter(reply, &counter);
    if (ok) {
        finish_poll(agones, &counter);
    }
    return ok;
}

/* False if the reply makes no sense. */
static bool take_success(Agones *agones, const char *reply) {
    SidecarCall kind = agones->kind;
    if (kind == READ_STATE || kind == READ_COUNTER) {
        return (kind == READ_STATE ? take_state : take_counter)(agones, reply);
    }
    if (kind == FINGERPRINT) {
        /* An allocation's answer should have the fingerprint, so Ready waits for that to show. */
        agones->told_fingerprint = true;
        agones->not_before[READY] = clock_now() + REPEAT_INTERVAL;
    } else if (kind == WRITE_COUNTER) {
        agones->claims.count = agones->writing.count;
        agones->capacity = agones->writing.capacity;
    } else if (kind == READY || kind == ALLOCATE) {
        agones->asked = kind == READY ? FLEET_READY : FLEET_ALLOCATED;
        agones->asked_until = clock_now() + CHANGE_TIMEOUT;
        LOG(LOG_INFO, "told Agones", {"state", .text = kind == READY ? "Ready" : "Allocated"});
    }
    return true;
}

static void take_answer(Agones *agones, const HttpAnswer *answer) {
    SidecarCall kind = agones->kind;
    bool refused = answer->status != HTTP_OK || !take_success(agones, answer->body);
    if (refused && !agones->refused[kind]) {
        LOG(LOG_WARNING, "the Agones sidecar refused a call", {"path", .text = ROUTES[kind].path},
            {"status", .number = answer->status}, {"reply", .text = answer->body});
    }
    agones->refused[kind] = refused;
    if (refused || kind == HEALTH) {
        agones->not_before[kind] =
            (kind == HEALTH ? agones->sent_at : clock_now()) + REPEAT_INTERVAL;
    }
    if (refused && kind == READ_COUNTER) {
        finish_poll(agones, NULL);
    }
}

static void on_call_done(void *context, const HttpAnswer *answer) {
    Agones *agones = context;
    if (answer->body == NULL && !agones->silent) {
        LOG(LOG_WARNING, "waiting for the Agones sidecar", {"error", .text = answer->error.text});
    }
    agones->in_flight = false;
    agones->silent = answer->body == NULL;
    if (agones->silent) {
        agones->stage = POLL_NONE; /* a write may have been taken, and must not be made twice */
    } else {
        take_answer(agones, answer);
    }
    if (agones->silent || agones->kind == READ_STATE) {
        tell_of_address(agones);
    }
}

static void start_next_call(uv_timer_t *timer) {
    Agones *agones = timer->data;
    http_client_collect(agones->http);
    agones->released = agones->released && agones_is_idle(agones);
    if (agones->host->stop_at != 0) {
        return;
    }
    for (SidecarCall kind = 0; kind < SIDECAR_CALL_COUNT && !agones->in_flight; kind++) {
        if (clock_now() >= agones->not_before[kind] && is_needed(agones, kind)) {
            HttpCall call = prepare(agones, kind);
            agones->in_flight = true;
            http_client_send(agones->http, &call, on_call_done, agones);
        }
    }
}

bool agones_start(Host *host, FleetAddressHook on_address, Agones **started, Error *error) {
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
    agones->on_address = on_address;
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
    HttpCall call = prepare(agones, SHUTDOWN);
    unsigned status;
    Error ignored;
    free(http_call(&call, &status, &ignored));
    if (status == HTTP_OK) {
        LOG(LOG_INFO, "told Agones", {"state", .text = "Shutdown"});
    } else {
        log_write(LOG_WARNING, "the Agones sidecar did not confirm the shutdown", NULL, 0);
    }
    claims_free(&agones->claims);
    free(agones);
}
