#include "server/host/settings/config_set.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "config/value.h"
#include "proto/control/words.h"

static const char *const *config_sections(Program program) {
    static const char *const SERVER[] = {"server", "admin", "web",  "hub",
                                         "log",    "rules", "room", NULL};
    static const char *const HUB[] = {"hub", "admin", "web", "log", NULL};
    return program == PROGRAM_HUB ? HUB : SERVER;
}

bool config_has_section(Program program, const char *name) {
    return text_equal_folded(nearest_word(name, config_sections(program)), name);
}

static bool read_secret(const char *typed, char *secret, size_t size, const ConfigSources *sources,
                        Error *error) {
    if (typed[0] == '\0' || sources->skip_secret_files) {
        return true;
    }
    char path[PATH_SIZE];
    secret[0] = '\0';
    return (path_expand(path, typed, sources->environment, error) &&
            file_read_password(path, secret, size, error)) ||
           sources->only_to_find_server;
}

static bool check_ip(char text[HOST_NAME_SIZE], Error *error) {
    uint32_t ip;
    if (text_equal_folded(text, "localhost")) {
        text_copy(text, HOST_NAME_SIZE, "127.0.0.1");
    }
    return net_ip_parse(text, &ip) ||
           error_set(error, "expected an IPv4 address such as 0.0.0.0, not \"%.60s\"", text);
}

static bool check_web_bind(char text[HOST_NAME_SIZE], Error *error) {
    PeerAddress address;
    return text[0] == '\0' || strcmp(text, "::") == 0 || peer_address_parse(text, &address) ||
           check_ip(text, error) ||
           error_set(error, "expected an address such as 0.0.0.0 or ::1, not \"%.60s\"", text);
}

/* The page's files are found relative to it, so it has to name a folder. */
static bool check_public_url(char url[URL_SIZE], Error *error) {
    size_t scheme = strncmp(url, "https://", 8) == 0 ? 8 : strncmp(url, "http://", 7) == 0 ? 7 : 0;
    size_t length = strlen(url);
    bool plain = scheme > 0 && url[scheme] != '\0' && url[scheme] != '/' && length + 1 < URL_SIZE;
    for (const char *at = url; *at != '\0'; at++) {
        plain = plain && isgraph((unsigned char)*at) && strchr("?#\"<>\\", *at) == NULL;
    }
    if (plain && url[length - 1] != '/') {
        text_copy(url + length, URL_SIZE - length, "/");
    }
    return plain || length == 0 ||
           error_set(error,
                     "expected an address such as https://example.org/snakes/, not \"%.60s\"", url);
}

static bool check_label(const char *text, Error *error) {
    static const char ALLOWED[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
    return text[strspn(text, ALLOWED)] == '\0' ||
           error_set(error, "expected letters, digits and hyphens, not \"%.60s\"", text);
}

/* Checks and consequences that the table cannot state. Of a secret and its file, the later wins. */
static bool check_and_apply(HostConfig *config, void *field, const ConfigSources *sources,
                            Error *error) {
    config->port_chosen |= field == &config->port;
    config->admin_port_chosen |= field == &config->admin_port;
    config->web_port_chosen |= field == &config->web_port;
    if (field == config->data_dir) {
        config->data_dir_chosen = config->data_dir[0] != '\0';
    } else if (field == config->game.password) {
        config->password_file[0] = '\0';
    } else if (field == config->admin_token) {
        config->admin_token_file[0] = '\0';
    } else if (field == config->password_file) {
        return read_secret(field, config->game.password, PASSWORD_SIZE, sources, error);
    } else if (field == config->admin_token_file) {
        return path_expand(field, field, sources->environment, error) &&
               read_secret(field, config->admin_token, TOKEN_SIZE, sources, error);
    } else if (field == config->hub_token) {
        config->hub_token_file[0] = '\0';
    } else if (field == config->hub_token_file) {
        return read_secret(field, config->hub_token, TOKEN_SIZE, sources, error);
    } else if (field == config->region || field == config->agones_fleet) {
        return check_label(field, error);
    } else if (field == config->key_file || field == config->agones_account) {
        return path_expand(field, field, sources->environment, error);
    } else if (field == config->rotation) {
        return rotation_parse(field, &config->game.terms.rotation, error);
    } else if (field == config->bind || field == config->admin_bind) {
        return check_ip(field, error);
    } else if (field == config->web_bind) {
        return check_web_bind(field, error);
    } else if (field == config->public_url || field == config->hub_url) {
        return check_public_url(field, error);
    } else if (field == config->trusted_proxies) {
        return address_ranges_parse(field, &(AddressRanges){0}, error);
    } else if (field == config->public_address && config->public_address[0] != '\0') {
        Invite invite;
        return invite_parse(field, &invite, error);
    }
    return true;
}

static bool is_room_term(const char *key) {
    return text_equal_folded(key, "password") || text_equal_folded(key, "password_file") ||
           text_equal_folded(key, "rotation") ||
           options_find(config_room_options(), "room", key) != NULL;
}

bool config_is_room_key(const char *key) {
    return is_room_term(key) || rule_find(key) != NULL;
}

/* The section that has a key, or NULL. */
static const char *section_of(Program program, const char *key) {
    OptionTable table = config_options(program);
    for (size_t i = 0; i < table.count; i++) {
        if (text_equal_folded(table.options[i].key, key)) {
            return table.options[i].section;
        }
    }
    if (program == PROGRAM_HUB) {
        return NULL;
    }
    return rule_find(key) != NULL ? "rules" : is_room_term(key) ? "room.NAME" : NULL;
}

/* For a key that its section does not have. One that is real but misplaced gets a better error than
 * the nearest spelling. */
static bool check_not_misplaced(Program program, Setting setting, Error *error) {
    const char *dot = setting.room[0] != '\0' ? "." : "";
    if (options_find(config_options(other_program(program)), setting.section, setting.key) !=
        NULL) {
        return error_set(error, "unknown key %s in [%s]; it is a setting of %s", setting.key,
                         setting.section, program_name(other_program(program)));
    }
    const char *section = section_of(program, setting.key);
    return section == NULL || error_set(error, "unknown key %s in [%s%s%s]; it belongs under [%s]",
                                        setting.key, setting.section, dot, setting.room, section);
}

static bool set_option(HostConfig *config, Setting setting, const ConfigSources *sources,
                       Error *error) {
    const Option *option =
        options_find(config_options(config->program), setting.section, setting.key);
    if (option == NULL && !check_not_misplaced(config->program, setting, error)) {
        return false;
    }
    if (!options_set(config_options(config->program), config, setting.section, setting.key,
                     setting.value, error)) {
        return false;
    }
    return check_and_apply(config, (char *)config + option->offset, sources, error) ||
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
    *room = (RoomSettings){.terms = room_terms_default()};
    text_copy(room->name, sizeof room->name, name);
    return room;
}

static bool refuse_room_key(Setting setting, Error *error) {
    Nearest nearest = {.typed = setting.key};
    nearest_consider(&nearest, "password");
    nearest_consider(&nearest, "password_file");
    nearest_consider(&nearest, "rotation");
    for (size_t i = 0; i < config_room_options().count; i++) {
        nearest_consider(&nearest, config_room_options().options[i].key);
    }
    for (size_t i = 0; i < rule_count(); i++) {
        nearest_consider(&nearest, rule_at(i)->name);
    }
    return error_set(error, "unknown key %.60s in [room.%s]; did you mean %s?", setting.key,
                     setting.room, nearest.best);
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
    if (text_equal_folded(setting.key, "rotation")) {
        return rotation_parse(setting.value, &room->terms.rotation, error) ||
               error_prefix(error, "room.rotation: ");
    }
    const Option *option = options_find(config_room_options(), "room", setting.key);
    if (option != NULL) {
        RoomChosen *chosen = &config->room_chosen[room - config->game.rooms];
        chosen->chat |= option->offset == offsetof(RoomTerms, chat);
        chosen->record |= option->offset == offsetof(RoomTerms, record);
        return option_set(option, &room->terms, setting.value, error);
    }
    if (rule_find(setting.key) == NULL) {
        return check_not_misplaced(config->program, setting, error) &&
               refuse_room_key(setting, error);
    }
    return rule_changes_parse(&room->changes, setting.key, setting.value, error);
}

bool config_set(HostConfig *config, Setting setting, const ConfigSources *sources, Error *error) {
    const char *section = nearest_word(setting.section, config_sections(config->program));
    bool is_room = strcmp(section, "room") == 0;
    if (!config_has_section(config->program, setting.section) &&
        config_has_section(PROGRAM_SERVER, setting.section)) {
        return error_set(error, "unknown section [%s]; it is for %s", setting.section,
                         program_name(PROGRAM_SERVER));
    }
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
        return (rule_find(setting.key) != NULL ||
                check_not_misplaced(config->program, setting, error)) &&
               rule_changes_parse(&config->game.changes, setting.key, setting.value, error);
    }
    return set_option(config, setting, sources, error);
}

/* A rotation begins with its first mode, unless the room itself names one. */
static bool settle_rules(Rules *rules, const RuleChanges *changes, bool names_mode,
                         const Rotation *rotation, Error *error) {
    *rules = rule_changes_apply(changes, EDITION_NEWEST);
    if (rotation->count > 0 && !names_mode) {
        *rules = rules_in_mode(rules, changes, rotation->modes[0]);
    }
    for (uint32_t i = 0; i < rotation->count; i++) {
        Rules turned = rules_in_mode(rules, changes, rotation->modes[i]);
        if (!rules_check(&turned, error)) {
            return error_prefix(error, "in %s: ", mode_name(rotation->modes[i]));
        }
    }
    return rules_check(rules, error);
}

bool config_finish(HostConfig *config, Error *error) {
    ServerSettings *game = &config->game;
    const RuleInfo *mode = rule_find("mode");
    if (!settle_rules(&game->rules, &game->changes, rule_changes_name(&game->changes, mode),
                      &game->terms.rotation, error)) {
        return error_prefix(error, "[rules]: ");
    }
    for (uint32_t i = 0; i < game->room_count; i++) {
        RoomSettings *room = &game->rooms[i];
        bool names_mode = rule_changes_name(&room->changes, mode);
        room->terms.chat = config->room_chosen[i].chat ? room->terms.chat : game->terms.chat;
        room->terms.record =
            config->room_chosen[i].record ? room->terms.record : game->terms.record;
        rule_changes_inherit(&room->changes, &game->changes);
        if (!settle_rules(&room->rules, &room->changes, names_mode, &room->terms.rotation, error)) {
            return error_prefix(error, "[room.%s]: ", room->name);
        }
    }
    return game->reserved_seats <= game->max_players ||
           error_set(error, "server.reserved_seats: expected at most max_players, which is %u",
                     game->max_players);
}
