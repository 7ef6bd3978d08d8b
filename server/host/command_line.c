#include "server/host/command_line.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "server/host/admin/ctl.h"
#include "server/host/store/backup.h"

typedef struct Invocation {
    ConfigSources sources;
    ConfigOverride *overrides; /* with room for one an argument */
    bool check, print, example, healthcheck;
    const char *restore;
    CtlOptions ctl;
    Arguments words;
} Invocation;

/* A flag that stands for a setting. */
typedef struct Shorthand {
    Invocation *given;
    const char *flag, *key;
} Shorthand;

static bool add_override(void *context, const char *value, Error *error) {
    (void)error;
    const Shorthand *shorthand = context;
    Invocation *given = shorthand->given;
    given->overrides[given->sources.override_count++] =
        (ConfigOverride){shorthand->flag, shorthand->key, value};
    return true;
}

static bool parse(Invocation *given, int argc, char **argv, int *status) {
    Program program = given->sources.program;
    bool is_hub = program == PROGRAM_HUB;
    const Flag flags[] = {
        {"config", "FILE", "Read settings from an INI file.", .text = &given->sources.path},
        {"set", "SECTION.KEY=VALUE", "Change one setting. May be repeated.", .each = add_override,
         .context = &(Shorthand){given, "--set", NULL}},
        {"bind", "ADDR",
         is_hub ? "Listen on this address (0.0.0.0)." : "Listen on this IPv4 address (0.0.0.0).",
         .each = add_override, .context = &(Shorthand){given, "--bind", "bind"}},
        {"port", "N",
         is_hub ? "Listen on this TCP port (7289); 0 picks a free one."
                : "Listen on this UDP and TCP port (7287); 0 picks a free one.",
         .each = add_override, .context = &(Shorthand){given, "--port", "port"}},
        {"data-dir", "DIR",
         is_hub ? "Keep the token and the database here."
                : "Keep the key, the database and replays here.",
         .each = add_override, .context = &(Shorthand){given, "--data-dir", "data_dir"}},
        {"check-config", NULL, "Check the settings, and exit.", .on = &given->check},
        {"print-config", NULL, "Print the effective settings, and exit.", .on = &given->print},
        {"example-config", NULL, "Print a commented file of every key.", .on = &given->example},
        {"healthcheck", NULL,
         is_hub ? "Exit 0 only if the hub with these settings answers."
                : "Exit 0 only if the server with these settings answers.",
         .on = &given->healthcheck},
        {"restore", "FILE", "Put a backup into a data directory that is not in use.",
         .text = &given->restore},
        {"room", "ROOM", "For ctl: only in this room.", .text = &given->ctl.room},
        {"reason", "TEXT", "For ctl: what the player is told.", .text = &given->ctl.reason},
        {"seconds", "N", "For ctl ban and mute: how long it lasts.", .whole = &given->ctl.seconds},
        {"with-address", NULL, "For ctl ban and mute: the player's address too.",
         .on = &given->ctl.with_address},
        {"edition", "N", "For ctl leaderboard: of this edition of the rules.",
         .whole = &given->ctl.edition, .given = &given->ctl.has_edition},
        {"json", NULL, "For ctl: print JSON.", .on = &given->ctl.json},
        {"csv", NULL, "For ctl results: print CSV.", .on = &given->ctl.csv},
    };
    const Usage usage = {
        program_name(program),
        "[ctl COMMAND]",
        is_hub ? "Gives a community one address for many servers. It needs no settings."
               : "Hosts matches of Ratsnake. It needs no settings.",
        flags,
        COUNT_OF(flags),
        .max_arguments = INT_MAX,
        .more_help = ctl_help(program)};
    return flags_parse(&usage, argc, argv, &given->words, status);
}

static bool check_words(const Invocation *given, Error *error) {
    if (given->restore != NULL && (given->words.count > 0 || given->healthcheck || given->check ||
                                   given->print || given->example)) {
        return error_set(error, "--restore goes with no other command");
    }
    if (given->words.count == 0) {
        return ctl_check_no_options(&given->ctl, error);
    }
    const char *word = given->words.values[0];
    if (ctl_has_command(word)) {
        return error_set(error, "unexpected argument \"%s\"; did you mean ctl %s?", word, word);
    }
    return strcmp(word, "ctl") == 0 ||
           error_set(error, "unexpected argument \"%.100s\"; see --help", word);
}

static int restore(const char *path, const HostConfig *config) {
    const char *program = program_name(config->program);
    Error error;
    size_t size;
    char kept_in[PATH_SIZE];
    uint8_t *backup = strcmp(path, "-") == 0 ? file_read_input(BACKUP_BYTES_MAX, &size, &error)
                                             : file_read(path, BACKUP_BYTES_MAX, &size, &error);
    int status = EXIT_OK;
    if (backup == NULL || !backup_check(backup, size, &error)) {
        error_prefix(&error, "cannot restore %.200s: ", path);
        status = flags_report(program, &error, EXIT_BAD_INPUT);
    } else if (!backup_restore(backup, size, config, kept_in, &error)) {
        status = flags_report(program, &error, EXIT_FAILED);
    } else {
        printf("The key and the database are restored in %s.\n", config->data_dir);
        if (kept_in[0] != '\0') {
            printf("Those that were there are now in %s.\n", kept_in);
        }
        if (!backup_restore_key_file(backup, config, &error)) {
            fprintf(stderr, "%s: warning: %s\n", program, error.text);
        }
    }
    free(backup);
    return status;
}

static int run_command(const Invocation *given, const HostConfig *config) {
    if (given->words.count > 0) {
        Arguments command = {given->words.values + 1, given->words.count - 1};
        return ctl_run(config, command, &given->ctl);
    }
    if (given->restore != NULL) {
        return restore(given->restore, config);
    }
    if (given->healthcheck) {
        return ctl_check_health(config);
    }
    config_print_warnings(config, program_name(config->program), stderr);
    if (given->example) {
        config_print_example(config->program, stdout);
    } else if (given->print) {
        config_print(config, stdout);
    } else {
        puts("The settings are valid.");
    }
    return EXIT_OK;
}

/* A running server keeps its settings when its file goes bad, so it must stay within reach. */
static HostConfig *load_config(const Invocation *given, Error *error) {
    HostConfig *config = config_load(&given->sources, error);
    if (config != NULL || (given->words.count == 0 && !given->healthcheck)) {
        return config;
    }
    ConfigSources sources = given->sources;
    sources.only_to_find_server = true;
    config = config_load(&sources, &(Error){0});
    /* A reload gets the same complaint from the server. */
    bool is_reload = given->words.count == 2 && strcmp(given->words.values[1], "reload") == 0;
    if (config != NULL && !is_reload) {
        fprintf(stderr, "%s: warning: a reload or a restart would fail: %s\n",
                program_name(config->program), error->text);
    }
    return config;
}

static int run(const Invocation *given, ServiceRun serve) {
    const char *program = program_name(given->sources.program);
    Error error;
    HostConfig *config = check_words(given, &error) ? load_config(given, &error) : NULL;
    if (config == NULL) {
        return flags_report(program, &error, EXIT_BAD_INPUT);
    }
    if (given->words.count > 0 || given->healthcheck || given->example || given->print ||
        given->check || given->restore != NULL) {
        int status = run_command(given, config);
        free(config);
        return flags_finish_output(program, status);
    }
    /* A closed pipe and a limit on file sizes are errors to handle, and no reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return serve(config, &given->sources);
}

/* Otherwise a socket or the database could get a closed stream's number, and the log with it. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/", O_RDONLY);
        }
    }
}

int command_line_run(Program program, ServiceRun serve, int argc, char **argv) {
    fill_closed_streams();
    ConfigOverride *overrides = memory_new((size_t)argc, sizeof *overrides);
    Invocation given = {
        .sources = {.environment = environ, .overrides = overrides, .program = program},
        .overrides = overrides};
    int status;
    if (parse(&given, argc, argv, &status)) {
        status = run(&given, serve);
    }
    free(overrides);
    return status;
}
