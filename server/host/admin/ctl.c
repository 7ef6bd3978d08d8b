#include "server/host/admin/ctl.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "base/check.h"
#include "config/value.h"
#include "os/clock.h"
#include "server/host/admin/ctl_print.h"
#include "server/host/http/http_client.h"
#include "server/host/http/json.h"
#include "server/host/store/data_dir.h"

enum {
    TIMEOUT_MS = 2500,
    SAVE_WAIT_SECONDS = 3,
    SAVE_POLL_MS = 20,
    COLUMNS_MAX = 9,
    ROUTE_SIZE = 64
};

static const char PROGRAM[] = "ratsnake-server";

const char CTL_HELP[] =
    "Commands for a running server, which is found through the same settings:\n"
    "  ctl status | rooms | players | bans\n"
    "  ctl leaderboard [--edition N]\n"
    "  ctl kick WHO [--room ROOM] [--reason TEXT]\n"
    "  ctl ban WHO [--room ROOM] [--reason TEXT] [--seconds N] [--with-address]\n"
    "  ctl unban WHO\n"
    "  ctl say TEXT [--room ROOM]\n"
    "  ctl reload | drain\n"
    "WHO is a player's id, name, identity or IP address.\n"
    "\n"
    "Flags beat the environment (RATSNAKE_SECTION_KEY), which beats the file.";

typedef enum Takes { TAKES_NOTHING, TAKES_WHO, TAKES_TEXT } Takes;

typedef struct CtlCommand {
    const char *name; /* its route is /v1/NAME */
    bool posts;
    Takes takes;
    bool is_stored;
    const char *columns[COLUMNS_MAX + 1]; /* of a list */
} CtlCommand;

static const CtlCommand COMMANDS[] = {
    {.name = "status"},
    {"rooms", .columns = {"name", "mode", "difficulty", "seats", "players", "spectators", "bots"}},
    {"players", .columns = {"id", "name", "room", "score", "ping_ms", "address", "identity"}},
    {"leaderboard",
     .columns = {"mode", "rank", "name", "best_score", "best_wave", "rounds", "wins"}},
    {"bans", .columns = {"name", "identity", "address", "expires_at", "reason"}},
    {"kick", true, .takes = TAKES_WHO},
    {"ban", true, TAKES_WHO, .is_stored = true},
    {"unban", true, TAKES_WHO, .is_stored = true},
    {"say", true, .takes = TAKES_TEXT},
    {"reload", .posts = true},
    {"drain", .posts = true},
};

static const CtlCommand *find_command(Arguments words, Error *error) {
    if (words.count == 0) {
        error_set(error, "ctl needs a command, such as status; see --help");
        return NULL;
    }
    Nearest nearest = {.typed = words.values[0]};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(COMMANDS[i].name, nearest.typed) == 0) {
            return &COMMANDS[i];
        }
        nearest_consider(&nearest, COMMANDS[i].name);
    }
    error_set(error, "unknown command %.60s; did you mean %s?", nearest.typed, nearest.best);
    return NULL;
}

/* What follows the command's name, as one text, so that a sentence needs no quotes. */
static bool join_words(const CtlCommand *command, Arguments words, char text[HTTP_BODY_MAX],
                       Error *error) {
    if ((words.count > 1) != (command->takes != TAKES_NOTHING)) {
        static const char *const needs[] = {"takes no argument", "needs WHO", "needs TEXT"};
        return error_set(error, "ctl %s %s; see --help", command->name, needs[command->takes]);
    }
    size_t length = 0;
    text[0] = '\0';
    for (int i = 1; i < words.count && length < HTTP_BODY_MAX; i++) {
        length += (size_t)snprintf(text + length, HTTP_BODY_MAX - length, "%s%s", i > 1 ? " " : "",
                                   words.values[i]);
    }
    return length < HTTP_BODY_MAX || error_set(error, "the text is too long");
}

static void add_who(cJSON *body, const CtlCommand *command, const char *who) {
    uint64_t id;
    PeerAddress address;
    char identity[FINGERPRINT_TEXT_SIZE];
    Error error;
    if (fingerprint_parse(who, identity)) {
        json_add_text(body, "identity", identity);
    } else if (strcmp(command->name, "unban") != 0 &&
               value_parse_whole(who, 1, UINT32_MAX, &id, &error)) {
        json_add_number(body, "id", (double)id);
    } else {
        json_add_text(body, peer_address_parse(who, &address) ? "address" : "name", who);
    }
}

/* The server refuses a key that the command does not take. */
static char *make_body(const CtlCommand *command, const char *text, const CtlOptions *options) {
    cJSON *body = cJSON_CreateObject();
    if (command->takes == TAKES_WHO) {
        add_who(body, command, text);
    } else if (command->takes == TAKES_TEXT) {
        json_add_text(body, "text", text);
    }
    if (options->room != NULL) {
        json_add_text(body, "room", options->room);
    }
    if (options->reason != NULL) {
        json_add_text(body, "reason", options->reason);
    }
    if (options->seconds != 0) {
        json_add_number(body, "seconds", options->seconds);
    }
    if (options->with_address) {
        json_add_bool(body, "with_address", true);
    }
    char *printed = cJSON_PrintUnformatted(body);
    cJSON_Delete(body);
    return printed;
}

static bool make_route(const CtlCommand *command, const CtlOptions *options, char route[ROUTE_SIZE],
                       Error *error) {
    if (!options->has_edition) {
        snprintf(route, ROUTE_SIZE, "/v1/%s", command->name);
        return true;
    }
    snprintf(route, ROUTE_SIZE, "/v1/%s?edition=%u", command->name, options->edition);
    return strcmp(command->name, "leaderboard") == 0 ||
           error_set(error, "--edition goes with ctl leaderboard");
}

/* NULL unless the server answered with success. */
static cJSON *fetch(HttpCall call, unsigned *status, Error *error) {
    call.timeout_ms = TIMEOUT_MS;
    *status = 0;
    char *text = http_call(&call, status, error);
    if (text == NULL) {
        return NULL;
    }
    cJSON *json = cJSON_Parse(text);
    free(text);
    if (json != NULL && *status == HTTP_OK) {
        return json;
    }
    const char *reason = json_get_text(json, "error");
    error_set(error, "%s", reason != NULL ? reason : "what answered is not a Ratsnake server");
    cJSON_Delete(json);
    return NULL;
}

/* A game port of 0 in the result stands for whichever server answers. */
static bool locate(const HostConfig *config, bool strict, AdminNote *where, Error *error) {
    if (!config->admin_enabled) {
        return error_set(error, "the server cannot be reached, since admin.enabled is off");
    }
    bool port_given = config->admin_port_chosen && config->admin_port != 0;
    if (port_given || !admin_note_read(config, where)) {
        if (!port_given && (config->admin_port == 0 || config->port == 0)) {
            return error_set(error, "no server with these settings is running");
        }
        bool port_known = config->port_chosen || (strict && !port_given);
        *where = (AdminNote){config_admin_address(config), port_known ? (uint16_t)config->port : 0};
    }
    if (where->admin.ip == htonl(INADDR_ANY)) {
        where->admin.ip = htonl(INADDR_LOOPBACK);
    }
    return true;
}

/* Another server on this machine may hold the admin port, so the game port is compared. */
static bool reach(const HostConfig *config, bool strict, NetAddress *address, Error *error) {
    AdminNote where = {0};
    if (!locate(config, strict, &where, error)) {
        return false;
    }
    *address = where.admin;
    unsigned status;
    cJSON *health = fetch((HttpCall){where.admin, "GET", .path = "/healthz"}, &status, error);
    if (health == NULL) {
        return false;
    }
    double port = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(health, "port"));
    cJSON_Delete(health);
    return (where.game_port == 0 && port > 0) || port == where.game_port ||
           error_set(error, "admin port %u belongs to something other than the server on port %u",
                     where.admin.port, where.game_port);
}

int ctl_check_health(const HostConfig *config) {
    NetAddress address;
    Error error;
    if (!reach(config, true, &address, &error)) {
        return flags_report(PROGRAM, &error, EXIT_FAILED);
    }
    puts("healthy");
    return EXIT_OK;
}

/* A route answers as soon as a change is in force, since the server never waits for its disk. So
   the waiting is done here. A server too old to say is believed. */
static bool await_saving(NetAddress server, const char *token, Error *error) {
    Microseconds deadline = clock_now() + SECONDS(SAVE_WAIT_SECONDS);
    for (;; uv_sleep(SAVE_POLL_MS)) {
        unsigned code;
        cJSON *status =
            fetch((HttpCall){server, "GET", .path = "/v1/status", .token = token}, &code, error);
        if (status == NULL) {
            return error_prefix(error, "the change is in force, but may not be on disk: ");
        }
        bool waits =
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(status, "unsaved_bans")) > 0;
        const char *cause = json_get_text(status, "unsaved_cause");
        error_set(error, "the change is in force, but not on disk, so a restart may undo it: %s",
                  cause != NULL && cause[0] != '\0' ? cause : "the disk is slow");
        cJSON_Delete(status);
        if (!waits || clock_now() > deadline) {
            return !waits;
        }
    }
}

int ctl_run(const HostConfig *config, Arguments words, const CtlOptions *options) {
    Error error;
    char text[HTTP_BODY_MAX];
    const CtlCommand *command = find_command(words, &error);
    char route[ROUTE_SIZE];
    if (command == NULL || !join_words(command, words, text, &error) ||
        !make_route(command, options, route, &error)) {
        return flags_report(PROGRAM, &error, EXIT_BAD_INPUT);
    }
    char token[TOKEN_SIZE];
    HttpCall call = {.method = command->posts ? "POST" : "GET", .path = route, .token = token};
    if (!reach(config, false, &call.server, &error) ||
        !data_dir_token(config, false, token, &error)) {
        return flags_report(PROGRAM, &error, EXIT_FAILED);
    }
    char *body = make_body(command, text, options);
    call.json = body;
    unsigned status;
    cJSON *answer = fetch(call, &status, &error);
    free(body);
    if (answer == NULL) {
        return flags_report(PROGRAM, &error,
                            status == HTTP_BAD_REQUEST ? EXIT_BAD_INPUT : EXIT_FAILED);
    }
    bool ok = !command->is_stored || await_saving(call.server, token, &error);
    if (command->is_stored && options->json) {
        json_add_bool(answer, "saved", ok);
    }
    ctl_print(answer, command->columns, options->json);
    cJSON_Delete(answer);
    fflush(stdout);
    if (command->is_stored && ok && !options->json) {
        fputs("The change is on disk.\n", stderr);
    }
    return ok ? EXIT_OK : flags_report(PROGRAM, &error, EXIT_FAILED);
}
