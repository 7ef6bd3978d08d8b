/* The three sources of settings: the file, the environment and flags. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/ini.h"
#include "config/value.h"
#include "server/host/settings/config_set.h"

enum { SETTING_NAME_SIZE = 160 };

static const char PREFIX[] = "RATSNAKE_";

typedef struct Loader {
    HostConfig *config;
    const ConfigSources *sources;
    uint32_t lost_port_line, lost_data_dir_line; /* passed over in a broken file; else 0 */
} Loader;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_secret_key(const char *key) {
    return text_equal_folded(key, "password") || text_equal_folded(key, "password_file") ||
           text_equal_folded(key, "token") || text_equal_folded(key, "token_file");
}

/* `password = ;k3Vq9x` is an empty password and a comment, and would let everybody in. */
static bool check_comment(HostConfig *config, const IniEntry *entry, Error *error) {
    if (!entry->maybe_cut) {
        return true;
    }
    bool is_empty = entry->value[0] == '\0';
    if (is_empty && is_secret_key(entry->key)) {
        return error_set(error,
                         "%s is empty, because ; starts a comment. Put the value in quotes, or "
                         "put a space after the ; of a comment",
                         entry->key);
    }
    if (is_empty || is_secret_key(entry->key)) {
        config_warn(config, "a ; starts a comment, unless the value is in quotes", "%s (line %u)",
                    entry->key, entry->line);
    }
    return true;
}

/* Passing over one of these could send a command to another server. */
static bool helps_to_find_server(const HostConfig *config, const IniEntry *entry) {
    static const size_t FIELDS[] = {offsetof(HostConfig, port), offsetof(HostConfig, data_dir),
                                    offsetof(HostConfig, admin_enabled),
                                    offsetof(HostConfig, admin_bind),
                                    offsetof(HostConfig, admin_port)};
    const Option *option = entry->key != NULL ? options_find(config_options(config->program),
                                                             entry->section, entry->key)
                                              : NULL;
    for (size_t i = 0; option != NULL && i < COUNT_OF(FIELDS); i++) {
        if (option->offset == FIELDS[i]) {
            return true;
        }
    }
    return false;
}

static bool take_entry(void *context, const IniEntry *entry, Error *error) {
    Loader *loader = context;
    Setting setting = {entry->section, entry->label, entry->key, entry->value};
    bool ok = config_set(loader->config, setting, loader->sources, error) &&
              check_comment(loader->config, entry, error);
    if (ok || !loader->sources->only_to_find_server ||
        helps_to_find_server(loader->config, entry)) {
        return ok;
    }
    if (entry->key != NULL && text_equal_folded(entry->key, "port") &&
        strcmp(entry->section, "web") != 0) {
        loader->lost_port_line = entry->line;
    } else if (entry->key != NULL && text_equal_folded(entry->key, "data_dir")) {
        loader->lost_data_dir_line = entry->line;
    }
    return true;
}

/* A bad heading or a missing = can hide those keys too, and a default would stand in for them. */
static bool check_lost_lines(const Loader *loader, Error *error) {
    uint32_t port_line = loader->config->port_chosen ? 0 : loader->lost_port_line;
    uint32_t data_dir_line = loader->config->data_dir_chosen ? 0 : loader->lost_data_dir_line;
    return (port_line == 0 && data_dir_line == 0) ||
           error_set(error, "line %u may say which server is meant",
                     port_line != 0 ? port_line : data_dir_line);
}

static bool load_text(Loader *loader, const char *name, const char *text, size_t size,
                      Error *error) {
    return loader->sources->only_to_find_server
               ? ini_salvage_text(name, text, size, take_entry, loader, error)
               : ini_read_text(name, text, size, take_entry, loader, error);
}

static bool load_file(Loader *loader, Error *error) {
    const ConfigSources *sources = loader->sources;
    const char *typed = sources->path != NULL
                            ? sources->path
                            : environment_find(sources->environment, "RATSNAKE_CONFIG");
    if (sources->text != NULL) {
        return load_text(loader, typed != NULL ? typed : "text", sources->text, sources->text_size,
                         error);
    }
    if (typed == NULL) {
        return true;
    }
    char path[PATH_SIZE];
    size_t size;
    char *text = path_expand(path, typed, sources->environment, error)
                     ? file_read(path, INI_FILE_MAX, &size, error)
                     : NULL;
    bool ok = text != NULL && load_text(loader, path, text, size, error);
    free(text);
    return ok;
}

/* Kubernetes describes a Service called ratsnake-server in variables that look like ours. */
static bool is_service_link(const char *name, const char *value) {
    const char *port = strstr(name, "_port_");
    return starts_with(value, "tcp://") || starts_with(value, "udp://") ||
           strstr(name, "_service_host") != NULL || strstr(name, "_service_port") != NULL ||
           (port != NULL && isdigit((unsigned char)port[strlen("_port_")]));
}

/* Room names and keys may both hold underscores, so the longest real key is taken. */
static char *find_room_key(char *room_and_key) {
    char *mark = strchr(room_and_key, '_');
    while (mark != NULL && !config_is_room_key(mark + 1)) {
        mark = strchr(mark + 1, '_');
    }
    return mark != NULL ? mark : strchr(room_and_key, '_');
}

/* False if the name is of no section. Cuts `name` into its parts. */
static bool split_variable(char *name, Setting *setting) {
    char *mark = strchr(name, '_');
    if (mark == NULL) {
        return false;
    }
    *mark = '\0';
    *setting = (Setting){.section = name, .room = "", .key = mark + 1};
    char *room_mark = strcmp(name, "room") == 0 ? find_room_key(mark + 1) : NULL;
    if (room_mark != NULL) {
        *room_mark = '\0';
        setting->room = mark + 1;
        setting->key = room_mark + 1;
    }
    return config_has_section(PROGRAM_SERVER, name);
}

/* A hub and its servers may share an environment, such as the image's. */
static bool is_for_other_program(Program program, Setting setting) {
    Program other = other_program(program);
    return !config_has_section(program, setting.section) ||
           (options_find(config_options(program), setting.section, setting.key) == NULL &&
            options_find(config_options(other), setting.section, setting.key) != NULL);
}

static bool take_variable(const Loader *loader, const char *entry, Error *error) {
    int length = (int)strcspn(entry, "=");
    const char *value = entry[length] == '=' ? entry + length + 1 : "";
    char name[SETTING_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s_FILE", length, entry);
    if (value[0] == '\0' || environment_find(loader->sources->environment, name) != NULL) {
        return true;
    }
    snprintf(name, sizeof name, "%.*s", length, entry);
    for (char *at = name; *at != '\0'; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    Setting setting;
    if (is_service_link(name, value) || strcmp(name, "ratsnake_config") == 0) {
        return true;
    }
    if (!split_variable(name + strlen(PREFIX), &setting)) {
        config_warn(loader->config, "ignoring variables that are not RATSNAKE_SECTION_KEY", "%.*s",
                    length, entry);
        return true;
    }
    setting.value = value;
    return is_for_other_program(loader->config->program, setting) ||
           config_set(loader->config, setting, loader->sources, error) ||
           error_prefix(error, "%.*s: ", length, entry);
}

static bool load_environment(const Loader *loader, Error *error) {
    for (char *const *entry = loader->sources->environment; entry != NULL && *entry != NULL;
         entry++) {
        if (starts_with(*entry, PREFIX) && !take_variable(loader, *entry, error)) {
            return false;
        }
    }
    return true;
}

static bool take_override(const Loader *loader, ConfigOverride override, Error *error) {
    if (override.key != NULL) {
        Program program = loader->config->program;
        bool is_web = program == PROGRAM_HUB && strcmp(override.key, "data_dir") != 0;
        Setting setting = {is_web ? "web" : program_word(program), "", override.key,
                           override.value};
        return config_set(loader->config, setting, loader->sources, error);
    }
    Assignment parts;
    return value_parse_assignment(override.value, NULL, &parts, error) &&
           config_set(loader->config, (Setting){parts.section, parts.label, parts.key, parts.value},
                      loader->sources, error);
}

static bool load_overrides(const Loader *loader, Error *error) {
    for (size_t i = 0; i < loader->sources->override_count; i++) {
        ConfigOverride override = loader->sources->overrides[i];
        if (!take_override(loader, override, error)) {
            return error_prefix(error, "%s: ", override.flag);
        }
    }
    return true;
}

static bool holds_key(const char *folder) {
    char path[PATH_SIZE];
    return folder[0] != '\0' && path_join(path, folder, "server.key", &(Error){0}) &&
           file_exists(path);
}

/* The default stays empty for a user who has no home. Release 1.0 took ~ and a relative
   XDG_DATA_HOME literally, and a server whose key is still there must not start afresh. */
static bool settle_data_dir(HostConfig *config, const ConfigSources *sources, Error *error) {
    char literal[PATH_SIZE];
    char folder[PATH_SIZE];
    const char *data_home = environment_find(sources->environment, "XDG_DATA_HOME");
    text_copy(literal, sizeof literal, config->data_dir);
    if (!config->data_dir_chosen && data_home != NULL && config->program == PROGRAM_SERVER) {
        snprintf(literal, sizeof literal, "%s/ratsnake/server", data_home);
    }
    bool ok = true;
    if (config->data_dir_chosen) {
        ok = path_expand(config->data_dir, literal, sources->environment, error);
    } else if (path_user_folder(folder, USER_FOLDER_DATA, sources->environment, error)) {
        ok = path_join(config->data_dir, folder, program_word(config->program), error);
    }
    if (!sources->skip_secret_files && holds_key(literal) && !(ok && holds_key(config->data_dir))) {
        config_warn(config, "using the folder that an earlier version made here; move it", "./%s",
                    literal);
        return path_join(config->data_dir, ".", literal, error);
    }
    return ok || error_prefix(error, "%s.data_dir: ", program_word(config->program));
}

HostConfig *config_load(const ConfigSources *sources, Error *error) {
    HostConfig *config = memory_new(1, sizeof *config);
    server_settings_default(&config->game);
    config->program = sources->program;
    options_set_defaults(config_options(config->program), config);
    Loader loader = {.config = config, .sources = sources};
    if (!load_file(&loader, error) || !load_environment(&loader, error) ||
        !load_overrides(&loader, error) || !check_lost_lines(&loader, error) ||
        !settle_data_dir(config, sources, error) ||
        !(config_finish(config, error) || sources->only_to_find_server)) {
        free(config);
        return NULL;
    }
    if (config->web_bind[0] == '\0') {
        text_copy(config->web_bind, sizeof config->web_bind,
                  config->program == PROGRAM_HUB ? "0.0.0.0" : config->bind);
    }
    config->web_port = config->web_port_chosen ? config->web_port : config->port;
    config_find_warnings(config);
    return config;
}
