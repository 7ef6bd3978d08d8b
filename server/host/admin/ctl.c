#include "server/host/admin/ctl.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "base/check.h"
#include "config/value.h"
#include "os/clock.h"
#include "proto/io/http/http_client.h"
#include "server/host/admin/csv.h"
#include "server/host/admin/ctl_print.h"

#include "server/host/http/json.h"
#include "server/host/store/backup.h"
#include "server/host/store/data_dir.h"

enum {
    TIMEOUT_MS = 2500,
    DATABASE_TIMEOUT_MS = 120000,
    SAVE_WAIT_SECONDS = 3,
    SAVE_POLL_MS = 20,
    COLUMNS_MAX = 9,
};

static const char NOT_A_SERVER[] = "what answered is not a Ratsnake server";

#define HELP_ENDING                                                                                \
    "A FILE of - is standard output, or for --restore standard input.\n\n"                         \
    "Flags beat the environment (RATSNAKE_SECTION_KEY), which beats the file."

static const char SERVER_HELP[] =
    "Commands for a running server, which is found through the same settings:\n"
    "  ctl status | rooms | players | bans | mutes | roles\n"
    "  ctl leaderboard [--edition N]\n"
    "  ctl seen [TEXT]\n"
    "  ctl kick WHO [--room ROOM] [--reason TEXT]\n"
    "  ctl ban | mute WHO [--room ROOM] [--reason TEXT] [--seconds N] [--with-address]\n"
    "  ctl unban | unmute | forget WHO\n"
    "  ctl role WHO moderator|member|none\n"
    "  ctl say TEXT [--room ROOM]\n"
    "  ctl start | restart ROOM\n"
    "  ctl results [--room ROOM] [--csv]\n"
    "  ctl backup FILE\n"
    "  ctl reload | drain\n"
    "WHO is a player's id, name, identity, IP address or range such as 192.0.2.0/24.\n" HELP_ENDING;

static const char HUB_HELP[] =
    "Commands for a running hub, which is found through the same settings:\n"
    "  ctl status | servers | bans | mutes | roles\n"
    "  ctl leaderboard [--edition N]\n"
    "  ctl seen [TEXT]\n"
    "  ctl ban | mute WHO [--reason TEXT] [--seconds N] [--with-address]\n"
    "  ctl unban | unmute | forget WHO\n"
    "  ctl role WHO moderator|member|none\n"
    "  ctl results [--room ROOM] [--csv]\n"
    "  ctl backup FILE\n"
    "  ctl reload\n"
    "WHO is a player's name, identity, IP address or range such as 192.0.2.0/24.\n"
    "A ban on a guest server's address also strikes it off the list.\n" HELP_ENDING;

const char *ctl_help(Program program) {
    return program == PROGRAM_HUB ? HUB_HELP : SERVER_HELP;
}

typedef enum Takes {
    TAKES_NOTHING,
    TAKES_WHO,
    TAKES_WHO_AND_ROLE,
    TAKES_TEXT,
    TAKES_ROOM,
    TAKES_FILE,
    TAKES_SEARCH, /* or nothing */
} Takes;

typedef struct CtlCommand {
    const char *name; /* its route is /v1/NAME */
    bool posts;
    Takes takes;
    const char *flags; /* those that it takes besides --json; may be NULL */
    bool is_stored;
    bool is_slow;                         /* it goes through the database */
    const char *columns[COLUMNS_MAX + 1]; /* of a list */
    bool needs_server, needs_hub;
} CtlCommand;

#define SANCTION_FLAGS "--room --reason --seconds --with-address"

static const CtlCommand COMMANDS[] = {
    {.name = "status"},
    {"rooms",
     .columns = {"name", "mode", "difficulty", "seats", "players", "spectators", "bots", "waiting",
                 "party"},
     .needs_server = true},
    {"servers",
     .columns = {"name", "invite", "players", "max_players", "promised", "mode", "region", "state"},
     .needs_hub = true},
    {"players",
     .columns = {"id", "name", "room", "score", "ping_ms", "address", "identity", "link"},
     .needs_server = true},
    {"leaderboard", .flags = "--edition",
     .columns = {"mode", "rank", "name", "best_score", "best_wave", "rounds", "wins"}},
    {"bans", .columns = {"name", "identity", "address", "expires_at", "reason"}},
    {"mutes", .columns = {"name", "identity", "address", "expires_at", "reason"}},
    {"roles", .columns = {"name", "identity", "role"}},
    {"seen", .takes = TAKES_SEARCH, .columns = {"name", "identity", "address", "last_seen"}},
    {"results", .flags = "--room --csv", .is_slow = true,
     .columns = {"round", "ended_at", "room", "mode", "rank", "name", "score", "identity"}},
    {"backup", .takes = TAKES_FILE, .is_slow = true},
    {"kick", true, TAKES_WHO, "--room --reason", .needs_server = true},
    {"ban", true, TAKES_WHO, SANCTION_FLAGS, .is_stored = true},
    {"unban", true, TAKES_WHO, .is_stored = true},
    {"mute", true, TAKES_WHO, SANCTION_FLAGS, .is_stored = true},
    {"unmute", true, TAKES_WHO, "--room", .is_stored = true},
    {"role", true, TAKES_WHO_AND_ROLE, "--room", .is_stored = true},
    {"forget", true, TAKES_WHO, "--room", .is_slow = true},
    {"start", true, TAKES_ROOM, .needs_server = true},
    {"restart", true, TAKES_ROOM, .needs_server = true},
    {"say", true, TAKES_TEXT, "--room", .needs_server = true},
    {"reload", .posts = true},
    {"drain", .posts = true, .needs_server = true},
};

static const char *const CSV_COLUMNS[] = {
    "round", "ended_at", "room", "mode",  "difficulty",  "edition", "ranked", "wave",   "rank",
    "name",  "identity", "bot",  "score", "best_length", "meals",   "deaths", "server", NULL};

static bool is_named(const CtlCommand *command, const char *name) {
    return strcmp(command->name, name) == 0;
}

bool ctl_has_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (is_named(&COMMANDS[i], name)) {
            return true;
        }
    }
    return false;
}

static const CtlCommand *find_command(Program program, Arguments words, Error *error) {
    if (words.count == 0) {
        error_set(error, "ctl needs a command, such as status; see --help");
        return NULL;
    }
    Nearest nearest = {.typed = words.values[0]};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const CtlCommand *command = &COMMANDS[i];
        bool is_ours = program == PROGRAM_HUB ? !command->needs_server : !command->needs_hub;
        if (is_named(command, nearest.typed)) {
            error_set(error, "ctl %s is a command of %s", command->name,
                      program_name(command->needs_hub ? PROGRAM_HUB : PROGRAM_SERVER));
            return is_ours ? command : NULL;
        }
        if (is_ours) {
            nearest_consider(&nearest, command->name);
        }
    }
    error_set(error, "unknown command %.60s; did you mean %s? --help lists them all", nearest.typed,
              nearest.best);
    return NULL;
}

/* What follows the command's name, as one text, so that a sentence needs no quotes. */
static bool join_words(const CtlCommand *command, Arguments words, char text[HTTP_BODY_MAX],
                       Error *error) {
    static const char *const needs[] = {
        "takes no argument", "needs WHO",  "needs WHO, and moderator, member or none",
        "needs TEXT",        "needs ROOM", "needs one FILE"};
    words.count -= command->takes == TAKES_WHO_AND_ROLE;
    if (command->takes != TAKES_SEARCH && ((words.count > 1) != (command->takes != TAKES_NOTHING) ||
                                           (command->takes == TAKES_FILE && words.count > 2))) {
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

/* Also with a bad length, so that the server says what is wrong with it. */
static bool is_meant_as_address(const char *who) {
    char first[ADDRESS_TEXT_SIZE];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(who, "/"), who);
    return peer_address_parse(first, &(PeerAddress){0}) || strncmp(who, "::/", 3) == 0;
}

static void add_who(cJSON *body, const CtlCommand *command, const char *who) {
    uint64_t id;
    char identity[FINGERPRINT_TEXT_SIZE];
    Error error;
    if (fingerprint_parse(who, identity)) {
        json_add_text(body, "identity", identity);
    } else if (!is_named(command, "unban") && value_parse_whole(who, 1, UINT32_MAX, &id, &error)) {
        json_add_number(body, "id", (double)id);
    } else {
        json_add_text(body, is_meant_as_address(who) ? "address" : "name", who);
    }
}

static char *make_body(const CtlCommand *command, const char *text, const char *last_word,
                       const CtlOptions *options) {
    cJSON *body = cJSON_CreateObject();
    if (command->takes == TAKES_WHO || command->takes == TAKES_WHO_AND_ROLE) {
        add_who(body, command, text);
    } else if (command->takes == TAKES_TEXT || command->takes == TAKES_ROOM) {
        json_add_text(body, command->takes == TAKES_TEXT ? "text" : "room", text);
    }
    if (command->takes == TAKES_WHO_AND_ROLE) {
        json_add_text(body, "role", last_word);
    }
    if (options->room != NULL && !is_named(command, "results")) {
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
    return json_finish(body);
}

/* The first flag that is given and is not among `allowed`, or NULL. */
static const char *find_stray_flag(const CtlOptions *options, const char *allowed) {
    const struct {
        const char *name;
        bool is_given;
    } flags[] = {{"--room", options->room != NULL},    {"--reason", options->reason != NULL},
                 {"--seconds", options->seconds != 0}, {"--with-address", options->with_address},
                 {"--edition", options->has_edition},  {"--csv", options->csv}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].is_given && (allowed == NULL || strstr(allowed, flags[i].name) == NULL)) {
            return flags[i].name;
        }
    }
    return NULL;
}

bool ctl_check_no_options(const CtlOptions *options, Error *error) {
    const char *flag = options->json ? "--json" : find_stray_flag(options, NULL);
    return flag == NULL || error_set(error, "%s goes with ctl; see --help", flag);
}

static bool check_options(const CtlCommand *command, const CtlOptions *options, Error *error) {
    const char *flag = find_stray_flag(options, command->flags);
    if (flag != NULL) {
        return error_set(error, "ctl %s does not take %s; see --help", command->name, flag);
    }
    return !(options->csv && options->json) || error_set(error, "give --csv or --json, not both");
}

/* For the caller to free(). */
static char *make_route(const CtlCommand *command, const char *text, const CtlOptions *options) {
    char edition[16];
    snprintf(edition, sizeof edition, "%u", options->edition);
    const char *key = "", *value = "";
    if (options->has_edition) {
        key = "?edition=", value = edition;
    } else if (command->takes == TAKES_SEARCH) {
        key = "?text=", value = text;
    } else if (is_named(command, "results")) {
        key = "?room=", value = options->room != NULL ? options->room : "";
    }
    char *escaped = http_escape(value);
    char *route;
    CHECK(asprintf(&route, "/v1/%s%s%s", command->name, key, escaped) >= 0);
    free(escaped);
    return route;
}

/* NULL unless the server answered with success. */
static char *fetch_bytes(HttpCall call, unsigned *status, Error *error) {
    call.timeout_ms = call.timeout_ms > 0 ? call.timeout_ms : TIMEOUT_MS;
    char *text = http_call(&call, status, error);
    if (text == NULL || *status == HTTP_OK) {
        return text;
    }
    cJSON *json = cJSON_Parse(text);
    const char *reason = json_get_text(json, "error");
    if (reason != NULL && strcmp(reason, NO_SUCH_ROUTE) == 0) {
        reason = "what is running does not have that command, so it may be an older version";
    }
    error_set(error, "%s", reason != NULL ? reason : NOT_A_SERVER);
    cJSON_Delete(json);
    free(text);
    return NULL;
}

static cJSON *fetch(HttpCall call, unsigned *status, Error *error) {
    char *text = fetch_bytes(call, status, error);
    cJSON *json = cJSON_Parse(text);
    if (text != NULL && json == NULL) {
        error_set(error, "%s", NOT_A_SERVER);
    }
    free(text);
    return json;
}

/* The server gives some thousands of rows at a time. */
static cJSON *fetch_all_results(HttpCall call, unsigned *status, Error *error) {
    const char *route = call.path;
    cJSON *all = cJSON_CreateArray();
    for (double after = 0;;) {
        char *path;
        CHECK(asprintf(&path, "%s&after=%.0f", route, after) >= 0);
        call.path = path;
        cJSON *page = fetch(call, status, error);
        free(path);
        if (page == NULL) {
            cJSON_Delete(all);
            return NULL;
        }
        double before = after;
        while (page->child != NULL) {
            after = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(page->child, "round"));
            cJSON_AddItemToArray(all, cJSON_DetachItemViaPointer(page, page->child));
        }
        cJSON_Delete(page);
        if (!(after > before)) {
            return all;
        }
    }
}

static int save_backup(const char *program, HttpCall call, const char *path, bool as_json) {
    Error error;
    size_t size;
    unsigned status;
    bool to_output = strcmp(path, "-") == 0;
    if (to_output && isatty(STDOUT_FILENO)) {
        error_set(&error, "a backup is not text, so send it to a file; with docker, leave out -t");
        return flags_report(program, &error, EXIT_BAD_INPUT);
    }
    call.reply_max = BACKUP_BYTES_MAX;
    call.reply_size = &size;
    uint8_t *backup = (uint8_t *)fetch_bytes(call, &status, &error);
    bool ok = backup != NULL &&
              (backup_check(backup, size, &error) || error_prefix(&error, "the backup is bad: ")) &&
              (to_output || file_write(path, backup, size, FILE_MODE_PRIVATE, &error));
    if (ok && to_output) {
        fwrite(backup, 1, size, stdout);
    } else if (ok) {
        cJSON *answer = cJSON_CreateObject();
        json_add_text(answer, "file", path);
        json_add_number(answer, "bytes", (double)size);
        ctl_print(answer, NULL, as_json);
        cJSON_Delete(answer);
    }
    free(backup);
    return ok ? EXIT_OK : flags_report(program, &error, EXIT_FAILED);
}

/* A game port of 0 in the result stands for whichever server answers. */
static bool locate(const HostConfig *config, bool strict, AdminNote *where, Error *error) {
    if (!config->admin_enabled) {
        return error_set(error, "the %s cannot be reached, since admin.enabled is off",
                         program_word(config->program));
    }
    bool port_given = config->admin_port_chosen && config->admin_port != 0;
    if (port_given || !admin_note_read(config, where)) {
        if (!port_given && (config->admin_port == 0 || config->port == 0)) {
            return error_set(error, "no %s with these settings is running",
                             program_word(config->program));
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
    if (health == NULL && status == 0) {
        return error_set(error, "%s; is the %s running, and with these settings?", error->text,
                         program_word(config->program));
    }
    if (health == NULL) {
        return false;
    }
    double port = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(health, "port"));
    cJSON_Delete(health);
    return (where.game_port == 0 && port > 0) || port == where.game_port ||
           error_set(error, "admin port %u belongs to something other than the %s on port %u",
                     where.admin.port, program_word(config->program), where.game_port);
}

int ctl_check_health(const HostConfig *config) {
    const char *program = program_name(config->program);
    NetAddress address;
    Error error;
    if (!reach(config, true, &address, &error)) {
        return flags_report(program, &error, EXIT_FAILED);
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
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(status, "unsaved_changes")) > 0;
        const char *cause = json_get_text(status, "unsaved_cause");
        error_set(error, "the change is in force, but not on disk, so a restart may undo it: %s",
                  cause != NULL && cause[0] != '\0' ? cause : "the disk is slow");
        cJSON_Delete(status);
        if (!waits || clock_now() > deadline) {
            return !waits;
        }
    }
}

static int ask_and_print(const char *program, const CtlCommand *command, HttpCall call,
                         const CtlOptions *options) {
    Error error;
    unsigned status;
    cJSON *answer = is_named(command, "results") ? fetch_all_results(call, &status, &error)
                                                 : fetch(call, &status, &error);
    if (answer == NULL) {
        return flags_report(program, &error,
                            status == HTTP_BAD_REQUEST ? EXIT_BAD_INPUT : EXIT_FAILED);
    }
    bool ok = !command->is_stored || await_saving(call.server, call.token, &error);
    if (command->is_stored && options->json) {
        json_add_bool(answer, "saved", ok);
    }
    if (options->csv) {
        csv_write(stdout, answer, CSV_COLUMNS);
    } else {
        ctl_print(answer, command->columns, options->json);
    }
    cJSON_Delete(answer);
    fflush(stdout);
    if (command->is_stored && ok && !options->json) {
        fputs("The change is on disk.\n", stderr);
    }
    return ok ? EXIT_OK : flags_report(program, &error, EXIT_FAILED);
}

int ctl_run(const HostConfig *config, Arguments words, const CtlOptions *options) {
    const char *program = program_name(config->program);
    Error error;
    char text[HTTP_BODY_MAX];
    const CtlCommand *command = find_command(config->program, words, &error);
    if (command == NULL || !join_words(command, words, text, &error) ||
        !check_options(command, options, &error)) {
        return flags_report(program, &error, EXIT_BAD_INPUT);
    }
    char token[TOKEN_SIZE];
    HttpCall call = {.method = command->posts ? "POST" : "GET",
                     .token = token,
                     .timeout_ms = command->is_slow ? DATABASE_TIMEOUT_MS : 0};
    if (!reach(config, false, &call.server, &error) ||
        !data_dir_token(config, false, token, &error)) {
        return flags_report(program, &error, EXIT_FAILED);
    }
    char *route = make_route(command, text, options);
    char *body = make_body(command, text, words.values[words.count - 1], options);
    call.path = route;
    call.json = body;
    int status = command->takes == TAKES_FILE ? save_backup(program, call, text, options->json)
                                              : ask_and_print(program, command, call, options);
    free(route);
    free(body);
    return status;
}
