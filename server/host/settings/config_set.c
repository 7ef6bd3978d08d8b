#include "server/host/settings/config_set.h"

#include <string.h>

#include "base/text.h"
#include "config/value.h"
#include "proto/control/words.h"

static const char *const SECTIONS[] = {"server", "admin", "log", "rules", "room", NULL};

/* An empty file is refused, since it would quietly open the door. */
static bool read_secret(const char *path, char *secret, size_t size, const ConfigSources *sources,
                        Error *error) {
    if (path[0] == '\0' || sources->skip_secret_files) {
        return true;
    }
    return file_read_line(path, secret, size, error) &&
           (secret[0] != '\0' || error_set(error, "%.300s is empty", path));
}

static bool check_ip(char text[HOST_NAME_SIZE], Error *error) {
    uint32_t ip;
    if (text_equal_folded(text, "localhost")) {
        text_copy(text, HOST_NAME_SIZE, "127.0.0.1");
    }
    return net_ip_parse(text, &ip) ||
           error_set(error, "expected an IPv4 address such as 0.0.0.0, not \"%.60s\"", text);
}

/* Checks and consequences that the table cannot state. Of a secret and its file, the later wins. */
static bool follow_up(HostConfig *config, void *field, const ConfigSources *sources, Error *error) {
    config->port_chosen |= field == &config->port;
    config->admin_port_chosen |= field == &config->admin_port;
    if (field == config->data_dir) {
        config->data_dir_chosen = config->data_dir[0] != '\0';
    } else if (field == config->game.password) {
        config->password_file[0] = '\0';
    } else if (field == config->admin_token) {
        config->admin_token_file[0] = '\0';
    } else if (field == config->password_file) {
        return read_secret(field, config->game.password, PASSWORD_SIZE, sources, error);
    } else if (field == config->admin_token_file) {
        return read_secret(field, config->admin_token, TOKEN_SIZE, sources, error);
    } else if (field == config->bind || field == config->admin_bind) {
        return check_ip(field, error);
    } else if (field == config->public_address && config->public_address[0] != '\0') {
        Invite invite;
        return invite_parse(field, &invite, error);
    }
    return true;
}

static bool set_option(HostConfig *config, Setting setting, const ConfigSources *sources,
                       Error *error) {
    const Option *option = options_find(config_options(), setting.section, setting.key);
    if (option == NULL && rule_find(setting.key) != NULL) {
        return error_set(error, "unknown key %s in [%s]; it belongs under [rules]", setting.key,
                         setting.section);
    }
    if (!options_set(config_options(), config, setting.section, setting.key, setting.value,
                     error)) {
        return false;
    }
    return follow_up(config, (char *)config + option->offset, sources, error) ||
           error_prefix(error, "%s.%s: ", option->section, option->key);
}

static RoomSettings *find_or_add_room(ServerSettings *game, const char *name, Error *error) {
    for (uint32_t i = 0; i < game->room_count; i++) {
        if (text_equal_folded(game->rooms[i].name, name)) {
            return &game->rooms[i];
        }
    }
    char clean[ROOM_NAME_SIZE];
    words_clean_line(clean, sizeof clean, name);
    if (name[0] == '\0' || strcmp(clean, name) != 0 || strpbrk(name, "];") != NULL) {
        error_set(error, "a room needs a plain name of 1 to %d bytes, as in [room.den]",
                  ROOM_NAME_SIZE - 1);
        return NULL;
    }
    if (game->room_count == NAMED_ROOMS_MAX) {
        error_set(error, "there may be at most %d named rooms", NAMED_ROOMS_MAX);
        return NULL;
    }
    RoomSettings *room = &game->rooms[game->room_count++];
    *room = (RoomSettings){.rules = rules_default()};
    text_copy(room->name, sizeof room->name, name);
    return room;
}

bool config_is_room_key(const char *key) {
    return text_equal_folded(key, "password") || text_equal_folded(key, "password_file") ||
           rule_find(key) != NULL;
}

static bool refuse_room_key(Setting setting, Error *error) {
    Nearest nearest = {.typed = setting.key};
    nearest_consider(&nearest, "password");
    nearest_consider(&nearest, "password_file");
    for (size_t i = 0; i < rule_count(); i++) {
        nearest_consider(&nearest, rule_at(i)->name);
    }
    return error_set(error, "unknown key %.60s in [room.%s]; did you mean %s?", setting.key,
                     setting.room, nearest.best);
}

static size_t rule_slot(const RuleInfo *rule) {
    return rule->offset / sizeof(int32_t);
}

static bool set_room(HostConfig *config, Setting setting, const ConfigSources *sources,
                     Error *error) {
    RoomSettings *room = find_or_add_room(&config->game, setting.room, error);
    if (room == NULL || setting.key == NULL) {
        return room != NULL;
    }
    if (text_equal_folded(setting.key, "password")) {
        return text_copy(room->password, sizeof room->password, setting.value) ||
               error_set(error, "password: expected at most %d bytes", PASSWORD_SIZE - 1);
    }
    if (text_equal_folded(setting.key, "password_file")) {
        return read_secret(setting.value, room->password, sizeof room->password, sources, error);
    }
    const RuleInfo *rule = rule_find(setting.key);
    if (rule == NULL) {
        return refuse_room_key(setting, error);
    }
    config->room_sets_rule[room - config->game.rooms][rule_slot(rule)] = true;
    return rules_parse(&room->rules, setting.key, setting.value, error);
}

bool config_set(HostConfig *config, Setting setting, const ConfigSources *sources, Error *error) {
    const char *section = nearest_word(setting.section, SECTIONS);
    bool is_room = strcmp(section, "room") == 0;
    if (!text_equal_folded(section, setting.section) || (!is_room && setting.room[0] != '\0')) {
        return error_set(error, "unknown section [%.60s%s%.60s]; did you mean [%s%s]?",
                         setting.section, setting.room[0] != '\0' ? "." : "", setting.room, section,
                         is_room ? ".NAME" : "");
    }
    setting.section = section;
    if (is_room) {
        return set_room(config, setting, sources, error);
    }
    if (setting.key == NULL) {
        return true;
    }
    if (strcmp(section, "rules") == 0) {
        return rules_parse(&config->game.rules, setting.key, setting.value, error);
    }
    return set_option(config, setting, sources, error);
}

bool config_finish(HostConfig *config, Error *error) {
    ServerSettings *game = &config->game;
    if (!rules_check(&game->rules, error)) {
        return error_prefix(error, "[rules]: ");
    }
    for (uint32_t i = 0; i < game->room_count; i++) {
        RoomSettings *room = &game->rooms[i];
        for (size_t j = 0; j < rule_count(); j++) {
            const RuleInfo *rule = rule_at(j);
            if (!config->room_sets_rule[i][rule_slot(rule)]) {
                rule_set(&room->rules, rule, rule_get(&game->rules, rule));
            }
        }
        if (!rules_check(&room->rules, error)) {
            return error_prefix(error, "[room.%s]: ", room->name);
        }
    }
    return true;
}
