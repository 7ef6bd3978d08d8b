#include "server/hub/allocator.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/clock.h"
#include "proto/io/http/http_client.h"
#include "server/host/fleet/agones_json.h"
#include "server/host/log.h"

#define RETRY_PAUSE SECONDS(1)

/* For an allocated server to notice that, and to say so in a heartbeat. */
#define ARRIVAL_TIMEOUT SECONDS(10)

enum { CALL_TIMEOUT_MS = 15000, ACCOUNT_TOKEN_SIZE = 8192, NAMESPACE_SIZE = 64 };

struct Allocator {
    HttpClient *http;
    char api[URL_SIZE], path[URL_SIZE];
    char token_file[PATH_SIZE], ca_file[PATH_SIZE];
    char *request;

    bool in_flight;
    Microseconds not_before;
    uint32_t members_before; /* the last allocation */
    FleetAllocation awaited;
    Microseconds awaited_until; /* 0 if none is */
    Error trouble;              /* as last logged */
    AllocatorCounters counters;
};

static char *write_allocation(const char *fleet) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "apiVersion", "allocation.agones.dev/v1");
    json_add_text(json, "kind", "GameServerAllocation");
    cJSON *selectors = cJSON_AddArrayToObject(cJSON_AddObjectToObject(json, "spec"), "selectors");
    cJSON *selector = json_append_object(selectors);
    json_add_text(cJSON_AddObjectToObject(selector, "matchLabels"), "agones.dev/fleet", fleet);
    json_add_text(selector, "gameServerState", "Ready");
    return json_finish(json);
}

static bool find_cluster(Allocator *allocator, const char *account, Error *error) {
    const char *host = getenv("KUBERNETES_SERVICE_HOST"), *port = getenv("KUBERNETES_SERVICE_PORT");
    char path[PATH_SIZE], space[NAMESPACE_SIZE];
    if (host == NULL || port == NULL) {
        return error_set(error, "this is not a pod: KUBERNETES_SERVICE_HOST or _PORT is not set");
    }
    if (!path_join(path, account, "namespace", error) ||
        !file_read_password(path, space, sizeof space, error)) {
        return false;
    }
    snprintf(allocator->api, URL_SIZE, strchr(host, ':') ? "https://[%s]:%s" : "https://%s:%s",
             host, port);
    snprintf(allocator->path, URL_SIZE,
             "/apis/allocation.agones.dev/v1/namespaces/%s/gameserverallocations", space);
    return path_join(allocator->token_file, account, "token", error) &&
           path_join(allocator->ca_file, account, "ca.crt", error);
}

bool allocator_start(const HostConfig *config, Allocator **started, Error *error) {
    if (config->agones_fleet[0] == '\0') {
        return true;
    }
    Allocator *allocator = *started = memory_new(1, sizeof *allocator);
    allocator->http = http_client_create();
    allocator->request = write_allocation(config->agones_fleet);
    return find_cluster(allocator, config->agones_account, error) ||
           error_prefix(error, "hub.agones_fleet: ");
}

void allocator_destroy(Allocator *allocator) {
    if (allocator != NULL) {
        http_client_destroy(allocator->http);
        free(allocator->request);
        free(allocator);
    }
}

static void note_failure(Allocator *allocator, const Error *trouble) {
    if (strcmp(trouble->text, allocator->trouble.text) != 0) {
        LOG(LOG_WARNING, "Agones has given no server; asking again",
            {"error", .text = trouble->text});
    }
    allocator->trouble = *trouble;
    allocator->counters.failed++;
    allocator->not_before = clock_now() + RETRY_PAUSE;
}

static void take_allocation(void *context, const HttpAnswer *answer) {
    Allocator *allocator = context;
    allocator->in_flight = false;
    Error trouble = answer->error;
    if (answer->body == NULL) {
        note_failure(allocator, &trouble);
    } else if (!agones_read_allocation(answer->body, &allocator->awaited, &trouble)) {
        if (answer->status >= HTTP_BAD_REQUEST) {
            error_prefix(&trouble, "%u: ", answer->status);
        }
        note_failure(allocator, &trouble);
    } else {
        LOG(LOG_INFO, "allocated a server", {"name", .text = allocator->awaited.name},
            {"address", .text = allocator->awaited.address.endpoint});
        allocator->trouble.text[0] = '\0';
        allocator->counters.granted++;
        allocator->awaited_until = clock_now() + ARRIVAL_TIMEOUT;
    }
}

/* Kubernetes replaces the token's file from time to time, so it is read for each call. */
static void ask_for_server(Allocator *allocator) {
    char token[ACCOUNT_TOKEN_SIZE];
    Error error;
    if (!file_read_password(allocator->token_file, token, sizeof token, &error)) {
        note_failure(allocator, &error);
        return;
    }
    allocator->in_flight = true;
    http_client_send(allocator->http,
                     &(HttpCall){.url = allocator->api,
                                 .method = "POST",
                                 .path = allocator->path,
                                 .token = token,
                                 .json = allocator->request,
                                 .timeout_ms = CALL_TIMEOUT_MS,
                                 .ca_file = allocator->ca_file},
                     take_allocation, allocator);
}

/* A server with a public address of its own is not found under its node's, so then any newcomer
   will do. */
static bool has_arrived(const Allocator *allocator, const Directory *directory, uint32_t members,
                        Microseconds now) {
    const ServerEntry *server = directory_find(directory, allocator->awaited.address.endpoint);
    return server != NULL ? server_takes_players(directory, server, now)
                          : members > allocator->members_before;
}

void allocator_update(Allocator *allocator, const Directory *directory, Microseconds now) {
    if (allocator == NULL) {
        return;
    }
    http_client_collect(allocator->http);
    Census census = directory_census(directory, now);
    if (allocator->awaited_until != 0 && !has_arrived(allocator, directory, census.members, now)) {
        if (now < allocator->awaited_until) {
            return;
        }
        LOG(LOG_WARNING, "an allocated server has not reported; check its hub.url and hub.token",
            {"name", .text = allocator->awaited.name});
    }
    allocator->awaited_until = 0;
    if (census.spare < census.margin && !allocator->in_flight && now >= allocator->not_before) {
        allocator->members_before = census.members;
        ask_for_server(allocator);
    }
}

AllocatorCounters allocator_counters(const Allocator *allocator) {
    return allocator != NULL ? allocator->counters : (AllocatorCounters){0};
}
