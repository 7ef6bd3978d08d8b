/* The server's settings, from defaults, then a file, then the environment, then flags. */
#pragma once

#include <stdio.h>

#include "config/options.h"
#include "os/file.h"
#include "proto/io/address.h"
#include "server/core/settings.h"

enum { DAY_SECONDS = 86400, DEFAULT_ADMIN_PORT = 7288, TOKEN_SIZE = 256, URL_SIZE = 512 };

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
    ServerSettings game;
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
    const char *key;  /* of [server], such as "port"; NULL if `value` is SECTION.KEY=VALUE */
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

    /* For finding a running server, whose files may have been spoilt since it read them. Whatever
       is wrong in them is passed over, unless it is needed for that. */
    bool only_to_find_server;
} ConfigSources;

/* For the caller to free(). NULL on an error, which says where the bad value came from. */
HostConfig *config_load(const ConfigSources *sources, Error *error);

/* Notes that a constant `message` applies to the setting whose name the format gives. */
__attribute__((format(printf, 3, 4))) void config_warn(HostConfig *config, const char *message,
                                                       const char *format, ...);

/* Looks the final values over for any that deserve a warning. */
void config_find_doubts(HostConfig *config);

void config_print_warnings(const HostConfig *config, const char *program, FILE *file);

/* Logs the warnings, and what has a password. */
void config_log(const HostConfig *config);

/* Every key but those of [rules] and [room.NAME]. */
OptionTable config_options(void);

/* The keys of [room.NAME] that are fields of RoomTerms, but for `rotation`. */
OptionTable config_room_options(void);

/* Modes set apart by commas. */
bool rotation_parse(const char *text, Rotation *rotation, Error *error);
const char *rotation_format(const Rotation *rotation, char text[ROTATION_TEXT_SIZE]);

/* The effective values, with secrets masked. */
void config_print(const HostConfig *config, FILE *file);

/* A file that explains every key and leaves each at its default. */
void config_print_example(FILE *file);

/* Puts back into `fresh` what only a restart can change, and tells `kept` of each. */
void config_keep_fixed(HostConfig *fresh, const HostConfig *running,
                       void (*kept)(const Option *option));

NetAddress config_game_address(const HostConfig *config);
NetAddress config_admin_address(const HostConfig *config);
