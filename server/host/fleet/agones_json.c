#include "server/host/fleet/agones_json.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "config/value.h"
#include "server/host/http/json.h"

/* Far more than a server holds, and small enough that no sum overflows. */
enum { FLEET_COUNT_MAX = 1 << 20 };

static const char *text_of(const cJSON *json, const char *key) {
    const char *text = json_get_text(json, key);
    return text != NULL ? text : "";
}

/* A TCPUDP port is listed twice, as NAME-tcp and NAME-udp. The fleet may have other ports too. */
static uint32_t find_game_port(const cJSON *ports) {
    uint32_t found = 0;
    int best = 0;
    const cJSON *port;
    cJSON_ArrayForEach(port, ports) {
        const char *name = text_of(port, "name"), *suffix = strrchr(name, '-');
        int fitness = 1 + 2 * (strcmp(name, "game") == 0 || strcmp(name, "game-udp") == 0) +
                      (suffix != NULL && strcmp(suffix, "-udp") == 0);
        if (fitness > best) {
            best = fitness;
            found = json_get_count(port, "port");
        }
    }
    return found;
}

static bool write_endpoint(const char *host, uint32_t port, char endpoint[INVITE_TEXT_SIZE]) {
    Invite invite;
    snprintf(endpoint, INVITE_TEXT_SIZE, "%s:%u", host, port);
    bool fits = invite_parse(endpoint, &invite, &(Error){0}) && strcmp(invite.host, host) == 0 &&
                invite.port == port;
    endpoint[fits ? strlen(endpoint) : 0] = '\0';
    return fits;
}

/* A node's first address may be IPv6, which an invite cannot hold. */
static FleetAddress read_address(const cJSON *status) {
    FleetAddress address = {0};
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(status, "addresses")) {
        uint32_t ip;
        if (address.ip[0] == '\0' && strcmp(text_of(item, "type"), "ExternalIP") == 0 &&
            net_ip_parse(text_of(item, "address"), &ip)) {
            net_ip_format(ip, address.ip);
        }
    }
    uint32_t port = find_game_port(json_get(status, "ports"));
    if (!write_endpoint(text_of(status, "address"), port, address.endpoint)) {
        write_endpoint(address.ip, port, address.endpoint);
    }
    return address;
}

/* Protocol Buffers write a 64-bit number as a string. */
static bool read_number(const cJSON *json, const char *key, uint32_t *number) {
    uint64_t value = 0;
    bool ok = value_parse_whole(text_of(json, key), 0, UINT64_MAX, &value, &(Error){0});
    *number = value < FLEET_COUNT_MAX ? (uint32_t)value : FLEET_COUNT_MAX;
    return ok;
}

static bool read_counter(const cJSON *json, FleetCounter *counter) {
    return read_number(json, "count", &counter->count) &&
           read_number(json, "capacity", &counter->capacity);
}

static FleetState read_state(const char *name) {
    static const struct {
        const char *name;
        FleetState state;
    } STATES[] = {{"PortAllocation", FLEET_STARTING},
                  {"Creating", FLEET_STARTING},
                  {"Starting", FLEET_STARTING},
                  {"Scheduled", FLEET_STARTING},
                  {"Ready", FLEET_READY},
                  {"Allocated", FLEET_ALLOCATED}};
    for (size_t i = 0; i < sizeof STATES / sizeof STATES[0]; i++) {
        if (strcmp(name, STATES[i].name) == 0) {
            return STATES[i].state;
        }
    }
    return FLEET_OTHER;
}

bool agones_read_game_server(const char *text, GameServerRecord *record) {
    cJSON *json = cJSON_Parse(text);
    const cJSON *status = json_get(json, "status");
    const cJSON *annotations = json_get(json_get(json, "object_meta"), "annotations");
    *record = (GameServerRecord){
        .state = read_state(text_of(status, "state")),
        .address = read_address(status),
        .has_fingerprint = json_get_text(annotations, "agones.dev/sdk-fingerprint") != NULL,
    };
    text_copy(record->last_allocated, sizeof record->last_allocated,
              text_of(annotations, "agones.dev/last-allocated"));
    record->has_counter =
        read_counter(json_get(json_get(status, "counters"), "players"), &record->counter);
    bool ok = json_get_text(status, "state") != NULL;
    cJSON_Delete(json);
    return ok;
}

bool agones_read_counter(const char *text, FleetCounter *counter) {
    cJSON *json = cJSON_Parse(text);
    bool ok = read_counter(json, counter);
    cJSON_Delete(json);
    return ok;
}

bool agones_read_allocation(const char *text, FleetAllocation *allocation, Error *error) {
    cJSON *json = cJSON_Parse(text);
    const cJSON *status = json_get(json, "status");
    const char *state = json_get_text(status, "state");
    const char *reason = state != NULL ? state : json_get_text(json, "message");
    *allocation = (FleetAllocation){.address = read_address(status)};
    text_copy(allocation->name, sizeof allocation->name, text_of(status, "gameServerName"));
    bool ok = (state != NULL && strcmp(state, "Allocated") == 0) ||
              error_set(error, "%.400s", reason != NULL ? reason : text);
    cJSON_Delete(json);
    return ok;
}
