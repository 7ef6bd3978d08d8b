/* What the operator is told about settings that are valid. */
#include <stdarg.h>
#include <string.h>

#include "base/check.h"
#include "server/host/log.h"
#include "server/host/settings/config.h"

void config_warn(HostConfig *config, const char *message, const char *format, ...) {
    ConfigWarning *warning = config->warnings;
    const ConfigWarning *end = warning + config->warning_count;
    while (warning < end && strcmp(warning->message, message) != 0) {
        warning++;
    }
    if (warning == end) {
        CHECK(config->warning_count < CONFIG_WARNINGS_MAX);
        config->warning_count++;
        warning->message = message;
    }
    char name[CONFIG_WARNING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    size_t used = strlen(warning->names);
    snprintf(warning->names + used, sizeof warning->names - used, "%s%s", used > 0 ? " " : "",
             name);
}

/* Word processors curl them. */
static bool starts_with_quote(const char *value) {
    static const char *const quotes[] = {"\"", "'", "“", "‘", "„"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (strncmp(value, quotes[i], strlen(quotes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_blank_end(const char *value) {
    static const char blanks[] = " \t\r\n";
    return value[0] != '\0' &&
           (strchr(blanks, value[0]) != NULL || strchr(blanks, value[strlen(value) - 1]) != NULL);
}

/* As in ${DATA}, $HOME or $STATE_DIRECTORY/den. */
static bool starts_with_variable(const char *value) {
    size_t length = value[0] == '$' ? strspn(value + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") : 0;
    return strncmp(value, "${", 2) == 0 ||
           (length > 0 && (value[1 + length] == '/' || value[1 + length] == '\0'));
}

/* NULL if there is none. An --env-file passes on quotes, blanks and carriage returns. */
static const char *warning_for_text(const char *value) {
    if (starts_with_quote(value)) {
        return "the quotes are part of the value";
    }
    if (has_blank_end(value)) {
        return "a space or a line end at the edge is part of the value";
    }
    if (starts_with_variable(value)) {
        return "a variable in a value is not expanded";
    }
    return strcmp(value, OPTION_MASK) == 0
               ? "the value is the row of stars that --print-config shows in place of a secret"
               : NULL;
}

static void check_seats(HostConfig *config, const Rules *rules, bool chosen, const char *room) {
    if (chosen && rules_seats(rules) < (uint32_t)rules->seats) {
        config_warn(config, "the mode allows fewer seats than were asked for",
                    "%s%s.seats (%u in %s)", room[0] != '\0' ? "room." : "rules", room,
                    rules_seats(rules), mode_name((Mode)rules->mode));
    }
}

static void check_rotation(HostConfig *config, const RoomTerms *terms, const char *room) {
    if (terms->start == START_LEADER && terms->rotation.count > 0) {
        config_warn(config, "a leader picks the mode, so the rotation is not used", "%s%s.rotation",
                    room[0] != '\0' ? "room." : "server", room);
    }
}

void config_find_warnings(HostConfig *config) {
    OptionTable table = config_options(config->program);
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = &table.options[i];
        char text[OPTION_TEXT_SIZE];
        const char *warning = warning_for_text(option_format(option, config, text));
        if (warning != NULL) {
            config_warn(config, warning, "%s.%s", option->section, option->key);
        }
    }
    if (config->program == PROGRAM_SERVER && config->hub_url[0] == '\0' &&
        config->hub_token[0] != '\0') {
        config_warn(config, "a hub's token does nothing without hub.url", "hub.token");
    }
    const RuleInfo *seats = rule_find("seats");
    check_seats(config, &config->game.rules, rule_changes_name(&config->game.changes, seats), "");
    check_rotation(config, &config->game.terms, "");
    for (uint32_t i = 0; i < config->game.room_count; i++) {
        const RoomSettings *room = &config->game.rooms[i];
        const char *warning = warning_for_text(room->password);
        if (warning != NULL) {
            config_warn(config, warning, "room.%s.password", room->name);
        }
        check_rotation(config, &room->terms, room->name);
        check_seats(config, &room->rules, rule_changes_name(&room->changes, seats), room->name);
    }
}

void config_print_warnings(const HostConfig *config, const char *program, FILE *file) {
    for (uint32_t i = 0; i < config->warning_count; i++) {
        const ConfigWarning *warning = &config->warnings[i];
        fprintf(file, "%s: %s: %s\n", program, warning->message, warning->names);
    }
}

void config_log(const HostConfig *config) {
    for (uint32_t i = 0; i < config->warning_count; i++) {
        const ConfigWarning *warning = &config->warnings[i];
        LOG(LOG_WARNING, warning->message, {"names", .text = warning->names});
    }
    if (config->program == PROGRAM_HUB) {
        return;
    }
    bool locked = config->game.password[0] != '\0';
    log_write(LOG_INFO, locked ? "the server has a password" : "the server has no password", NULL,
              0);
    for (uint32_t i = 0; i < config->game.room_count; i++) {
        const RoomSettings *room = &config->game.rooms[i];
        if (room->password[0] != '\0') {
            LOG(LOG_INFO, "a room has its own password", {"room", .text = room->name});
        }
    }
}
