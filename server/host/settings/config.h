/* A server's or a hub's settings, from defaults, then a file, then the environment, then flags. */
#pragma once

#include <stdio.h>

#include "config/options.h"
#include "os/file.h"
#include "proto/io/address.h"
#include "server/core/settings.h"

enum { DAY_SECONDS = 86400, TOKEN_SIZE = 256, URL_SIZE = 512, REGION_SIZE = 32, FLEET_SIZE = 64 };

/* Each has its own table of keys, for the fields that it uses. */
typedef enum Program { PROGRAM_SERVER, PROGRAM_HUB } Program;

static inline Program other_program(Program program) {
    return program == PROGRAM_HUB ? PROGRAM_SERVER : PROGRAM_HUB;
}

static inline const char *program_word(Program program) {
    return program == PROGRAM_HUB ? "hub" : "server";
}

static inline const char *program_name(Program program) {
    return program == PROGRAM_HUB ? "ratsnake-hub" : "ratsnake-server";
}

enum { CONFIG_WARNINGS_MAX = 16, CONFIG_WARNING_SIZE = 256 };

/* Settings that are valid, but may not mean what the operator thinks. */
typedef struct ConfigWarning {
    const char *message;
    char names[CONFIG_WARNING_SIZE]; /* of all that it concerns, and never a value */
} ConfigWarning;

typedef enum SigtermAction { SIGTERM_STOPS, SIGTERM_DRAINS } SigtermAction;

enum { ROTATION_TEXT_SIZE = 128 };

/* A room takes these from [server], unless it names them. */
typedef struct RoomChosen {
    bool chat, record;
} RoomChosen;

typedef struct HostConfig {
    Program program;
    ServerSettings game; /* a hub has only its name, and its limit for each address */
    char bind[HOST_NAME_SIZE];
    uint32_t port;
    char public_address[INVITE_TEXT_SIZE];
    char password_file[PATH_SIZE];
    char data_dir[PATH_SIZE];
    char key_file[PATH_SIZE];
    char rotation[ROTATION_TEXT_SIZE];
    uint32_t on_sigterm; /* a SigtermAction */
    uint32_t record_megabytes;
    uint32_t result_days, seen_days;
    uint32_t claim_seconds;
    bool query;

    bool admin_enabled;
    char admin_bind[HOST_NAME_SIZE];
    uint32_t admin_port;
    char admin_token[TOKEN_SIZE];
    char admin_token_file[PATH_SIZE];

    bool web_enabled;
    char web_bind[HOST_NAME_SIZE];
    uint32_t web_port;
    char public_url[URL_SIZE]; /* ends with a slash, unless it is empty */
    char trusted_proxies[ADDRESS_RANGES_TEXT_SIZE];

    char hub_url[URL_SIZE]; /* likewise */
    char hub_token[TOKEN_SIZE];
    char hub_token_file[PATH_SIZE];
    char region[REGION_SIZE];
    bool hub_is_open;
    char agones_fleet[FLEET_SIZE];
    char agones_account[PATH_SIZE];

    uint32_t log_format; /* a LogFormat */
    uint32_t log_level;  /* a LogLevel */

    /* What the operator chose has to work. What is only a default may give way. */
    bool port_chosen, admin_port_chosen, web_port_chosen, data_dir_chosen;
    RoomChosen room_chosen[NAMED_ROOMS_MAX];

    ConfigWarning warnings[CONFIG_WARNINGS_MAX];
    uint32_t warning_count;
} HostConfig;

typedef struct ConfigOverride {
    const char *flag; /* for errors, such as "--set" */
    const char *key;  /* bind, port or data_dir; NULL if `value` is SECTION.KEY=VALUE */
    const char *value;
} ConfigOverride;

typedef struct ConfigSources {
    const char *path; /* if NULL, RATSNAKE_CONFIG may name the file */
    const char *text; /* if not NULL, this stands for the file's contents */
    size_t text_size;
    char *const *environment; /* NAME=VALUE, ending with NULL; may be NULL */
    const ConfigOverride *overrides;
    size_t override_count;
    bool skip_secret_files; /* for callers that must not open what the text names */

    /* For finding a running server, whose files may have been broken since it read them. Whatever
       is wrong in them is passed over, unless it is needed for that. */
    bool only_to_find_server;

    Program program;
} ConfigSources;

/* For the caller to free(). NULL on an error, which says where the bad value came from. */
HostConfig *config_load(const ConfigSources *sources, Error *error);

/* Notes that a constant `message` applies to the setting whose name the format gives. */
__attribute__((format(printf, 3, 4))) void config_warn(HostConfig *config, const char *message,
                                                       const char *format, ...);

/* Looks the final values over for any that deserve a warning. */
void config_find_warnings(HostConfig *config);

void config_print_warnings(const HostConfig *config, const char *program, FILE *file);

/* Logs the warnings, and what has a password. */
void config_log(const HostConfig *config);

/* Every key but those of [rules] and [room.NAME]. */
OptionTable config_options(Program program);

/* The keys of [room.NAME] that are fields of RoomTerms, but for `rotation`. */
OptionTable config_room_options(void);

/* Modes set apart by commas. */
bool rotation_parse(const char *text, Rotation *rotation, Error *error);
const char *rotation_format(const Rotation *rotation, char text[ROTATION_TEXT_SIZE]);

/* The effective values, with secrets masked. */
void config_print(const HostConfig *config, FILE *file);

/* A file that explains every key and leaves each at its default. */
void config_print_example(Program program, FILE *file);

/* Puts back into `fresh` what only a restart can change, and tells `kept` of each. */
void config_keep_fixed(HostConfig *fresh, const HostConfig *running,
                       void (*kept)(const Option *option));

/* Whether a server is to be a member of a hub, and not its guest or alone. */
static inline bool config_is_member(const HostConfig *config) {
    return config->hub_url[0] != '\0' && config->hub_token[0] != '\0';
}

NetAddress config_game_address(const HostConfig *config);
NetAddress config_admin_address(const HostConfig *config);

/* All zero for every address. */
PeerAddress config_web_address(const HostConfig *config);
AddressRanges config_trusted_proxies(const HostConfig *config);

/* Unix time, before which rounds and visits are not kept. */
int64_t config_rounds_since(const HostConfig *config, int64_t now);
int64_t config_visits_since(const HostConfig *config, int64_t now);
