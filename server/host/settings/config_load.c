/* The three sources of settings: the file, the environment and flags. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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
} Loader;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* NULL if it is unset or empty. */
static const char *variable(const ConfigSources *sources, const char *name) {
    size_t length = strlen(name);
    for (char *const *entry = sources->environment; entry != NULL && *entry != NULL; entry++) {
        if (starts_with(*entry, name) && (*entry)[length] == '=' && (*entry)[length + 1] != '\0') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

static bool take_entry(void *context, const IniEntry *entry, Error *error) {
    const Loader *loader = context;
    Setting setting = {entry->section, entry->label, entry->key, entry->value};
    return config_set(loader->config, setting, loader->sources, error);
}

static bool load_file(Loader *loader, Error *error) {
    const ConfigSources *sources = loader->sources;
    const char *path = sources->path != NULL ? sources->path : variable(sources, "RATSNAKE_CONFIG");
    if (sources->text != NULL) {
        return ini_read_text(path != NULL ? path : "text", sources->text, sources->text_size,
                             take_entry, loader, error);
    }
    return path == NULL || ini_read_file(path, take_entry, loader, error);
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

/* False if the name is none of this program's. Cuts `name` into its parts. */
static bool split_variable(char *name, Setting *setting) {
    if (!starts_with(name, "server_") && !starts_with(name, "admin_") &&
        !starts_with(name, "log_") && !starts_with(name, "rules_") && !starts_with(name, "room_")) {
        return false;
    }
    char *mark = strchr(name, '_');
    *mark = '\0';
    *setting = (Setting){.section = name, .room = "", .key = mark + 1};
    char *room_mark = strcmp(name, "room") == 0 ? find_room_key(mark + 1) : NULL;
    if (room_mark != NULL) {
        *room_mark = '\0';
        setting->room = mark + 1;
        setting->key = room_mark + 1;
    }
    return true;
}

static bool take_variable(const Loader *loader, const char *entry, Error *error) {
    int length = (int)strcspn(entry, "=");
    const char *value = entry[length] == '=' ? entry + length + 1 : "";
    char name[SETTING_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s_FILE", length, entry);
    if (value[0] == '\0' || variable(loader->sources, name) != NULL) {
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
        char *list = loader->config->stray_variables;
        size_t used = strlen(list);
        snprintf(list + used, STRAY_VARIABLES_SIZE - used, "%s%.*s", used > 0 ? " " : "", length,
                 entry);
        return true;
    }
    setting.value = value;
    return config_set(loader->config, setting, loader->sources, error) ||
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
        Setting setting = {"server", "", override.key, override.value};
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

/* Stays empty for a user who has no home. */
static void set_default_data_dir(HostConfig *config, const ConfigSources *sources) {
    const char *data_home = variable(sources, "XDG_DATA_HOME");
    const char *home = variable(sources, "HOME");
    if (data_home != NULL) {
        snprintf(config->data_dir, PATH_SIZE, "%s/ratsnake/server", data_home);
    } else if (home != NULL) {
        snprintf(config->data_dir, PATH_SIZE, "%s/.local/share/ratsnake/server", home);
    }
}

HostConfig *config_load(const ConfigSources *sources, Error *error) {
    HostConfig *config = memory_new(1, sizeof *config);
    server_settings_default(&config->game);
    options_set_defaults(config_options(), config);
    Loader loader = {config, sources};
    if (!load_file(&loader, error) || !load_environment(&loader, error) ||
        !load_overrides(&loader, error) || !config_finish(config, error)) {
        free(config);
        return NULL;
    }
    if (!config->data_dir_chosen) {
        set_default_data_dir(config, sources);
    }
    return config;
}
