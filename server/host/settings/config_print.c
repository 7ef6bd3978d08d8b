#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "config/ini.h"
#include "server/host/settings/config.h"

static void print_rule(const RuleInfo *rule, const Rules *rules, FILE *file) {
    char text[RULE_TEXT_MAX];
    ini_write_key(file, rule->name, rule_format(rule, rule_get(rules, rule), text));
}

static void print_rules(const Rules *rules, FILE *file) {
    for (size_t i = 0; i < rule_count(); i++) {
        print_rule(rule_at(i), rules, file);
    }
}

void config_print(const HostConfig *config, FILE *file) {
    options_write(config_options(config->program), config, true, file);
    if (config->program == PROGRAM_HUB) {
        return;
    }
    fputs("\n[rules]\n", file);
    print_rules(&config->game.rules, file);
    for (uint32_t i = 0; i < config->game.room_count; i++) {
        const RoomSettings *room = &config->game.rooms[i];
        fprintf(file, "\n[room.%s]\n", room->name);
        ini_write_key(file, "password", room->password[0] != '\0' ? OPTION_MASK : "");
        char text[ROTATION_TEXT_SIZE];
        ini_write_key(file, "rotation", rotation_format(&room->terms.rotation, text));
        for (size_t k = 0; k < config_room_options().count; k++) {
            const Option *option = &config_room_options().options[k];
            ini_write_key(file, option->key, option_format(option, &room->terms, text));
        }
        print_rules(&room->rules, file);
    }
}

static void explain_options(const HostConfig *defaults, FILE *file) {
    OptionTable table = config_options(defaults->program);
    for (size_t i = 0; i < table.count; i++) {
        const Option *option = &table.options[i];
        if (i == 0 || strcmp(option->section, table.options[i - 1].section) != 0) {
            fprintf(file, "\n[%s]\n", option->section);
        }
        char text[OPTION_TEXT_SIZE];
        fprintf(file, "# %s\n;", option->help);
        ini_write_key(file, option->key, option_format(option, defaults, text));
    }
}

static void explain_rule(const RuleInfo *rule, const Rules *defaults, FILE *file) {
    char text[RULE_TEXT_MAX];
    fprintf(file, "# %s (%s", rule->help, rule_format(rule, rule->min, text));
    if (rule->type == RULE_CHOICE) {
        for (int32_t choice = rule->min + 1; choice <= rule->max; choice++) {
            fprintf(file, ", %s", rule_format(rule, choice, text));
        }
    } else {
        fprintf(file, " to %s", rule_format(rule, rule->max, text));
    }
    fputs(")\n;", file);
    print_rule(rule, defaults, file);
}

static void explain_rules(const Rules *defaults, FILE *file) {
    fputs("\n# A named room takes any key of [rules], and password or password_file.\n"
          "# Its rotation, start, chat and record are as those of [server].\n"
          ";[room.den]\n;mode = survival\n;password = open sesame\n;start = ready\n"
          ";ranked = on\n;spectators = on\n\n[rules]\n",
          file);
    for (size_t i = 0; i < rule_count(); i++) {
        explain_rule(rule_at(i), defaults, file);
    }
}

void config_print_example(Program program, FILE *file) {
    Error error;
    HostConfig *defaults = config_load(&(ConfigSources){.program = program}, &error);
    CHECK(defaults != NULL);
    fprintf(file, "# Settings for %s, each at its default. Remove the ; to change one.\n",
            program_name(program));
    explain_options(defaults, file);
    if (program == PROGRAM_SERVER) {
        explain_rules(&defaults->game.rules, file);
    }
    free(defaults);
}
