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

typedef struct ServerOptions {
    ConfigSources sources;
    ConfigOverride *overrides; /* with room for one an argument */
    bool check, print, example, healthcheck;
    const char *restore;
    CtlOptions ctl;
    Arguments words;
} ServerOptions;

/* A flag that stands for a setting. */
typedef struct Shorthand {
    ServerOptions *request;
    const char *flag, *key;
} Shorthand;

static bool add_override(void *context, const char *value, Error *error) {
    (void)error;
    const Shorthand *shorthand = context;
    ServerOptions *request = shorthand->request;
    request->overrides[request->sources.override_count++] =
        (ConfigOverride){shorthand->flag, shorthand->key, value};
    return true;
}

static bool parse(ServerOptions *request, int argc, char **argv, int *status) {
    Program program = request->sources.program;
    bool is_hub = program == PROGRAM_HUB;
    const Flag flags[] = {
        {"config", "FILE", "Read settings from an INI file.", .text = &request->sources.path},
        {"set", "SECTION.KEY=VALUE", "Change one setting. May be repeated.", .each = add_override,
         .context = &(Shorthand){request, "--set", NULL}},
        {"bind", "ADDR",
         is_hub ? "Listen on this address (0.0.0.0)." : "Listen on this IPv4 address (0.0.0.0).",
         .each = add_override, .context = &(Shorthand){request, "--bind", "bind"}},
        {"port", "N",
         is_hub ? "Listen on this TCP port (7289); 0 picks a free one."
                : "Listen on this UDP port (7287); 0 picks a free one.",
         .each = add_override, .context = &(Shorthand){request, "--port", "port"}},
        {"data-dir", "DIR",
         is_hub ? "Keep the token and the database here."
                : "Keep the key, the database and replays here.",
         .each = add_override, .context = &(Shorthand){request, "--data-dir", "data_dir"}},
        {"check-config", NULL, "Check the settings, and exit.", .on = &request->check},
        {"print-config", NULL, "Print the effective settings, and exit.", .on = &request->print},
        {"example-config", NULL, "Print a commented file of every key.", .on = &request->example},
        {"healthcheck", NULL, "Exit 0 only if the one with these settings is well.",
         .on = &request->healthcheck},
        {"restore", "FILE",
         "Put a backup into the data directory while it is not in use, and exit.",
         .text = &request->restore},
        {"room", "ROOM", "For ctl: only in this room.", .text = &request->ctl.room},
        {"reason", "TEXT", "For ctl: what the player is told.", .text = &request->ctl.reason},
        {"seconds", "N", "For ctl ban and mute: how long it lasts.",
         .whole = &request->ctl.seconds},
        {"with-address", NULL, "For ctl ban and mute: the player's address too.",
         .on = &request->ctl.with_address},
        {"edition", "N", "For ctl leaderboard: that edition's.", .whole = &request->ctl.edition,
         .given = &request->ctl.has_edition},
        {"json", NULL, "For ctl: print JSON.", .on = &request->ctl.json},
        {"csv", NULL, "For ctl results: print CSV.", .on = &request->ctl.csv},
    };
    const Usage usage = {program_name(program),
                         "[ctl COMMAND]",
                         is_hub
                             ? "Leads players to the matches of many servers. It needs no settings."
                             : "Hosts matches of Ratsnake. It needs no settings.",
                         flags,
                         COUNT_OF(flags),
                         .max_arguments = INT_MAX,
                         .more_help = ctl_help(program)};
    return flags_parse(&usage, argc, argv, &request->words, status);
}

static bool check_words(const ServerOptions *request, Error *error) {
    const CtlOptions *ctl = &request->ctl;
    if (request->restore != NULL && (request->words.count > 0 || request->healthcheck ||
                                     request->check || request->print || request->example)) {
        return error_set(error, "--restore goes with no other command");
    }
    if (request->words.count > 0) {
        return strcmp(request->words.values[0], "ctl") == 0 ||
               error_set(error, "unexpected argument \"%.100s\"; see --help",
                         request->words.values[0]);
    }
    bool for_ctl = ctl->room != NULL || ctl->reason != NULL || ctl->seconds != 0 ||
                   ctl->with_address || ctl->has_edition || ctl->json || ctl->csv;
    return !for_ctl || error_set(error, "--room, --reason, --seconds, --with-address, --edition, "
                                        "--json and --csv go with ctl");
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

static int inspect(const ServerOptions *request, const HostConfig *config) {
    if (request->words.count > 0) {
        Arguments command = {request->words.values + 1, request->words.count - 1};
        return ctl_run(config, command, &request->ctl);
    }
    if (request->restore != NULL) {
        return restore(request->restore, config);
    }
    if (request->healthcheck) {
        return ctl_check_health(config);
    }
    config_print_warnings(config, program_name(config->program), stderr);
    if (request->example) {
        config_print_example(config->program, stdout);
    } else if (request->print) {
        config_print(config, stdout);
    } else {
        puts("The settings are valid.");
    }
    return EXIT_OK;
}

/* A running server keeps its settings when its file goes bad, so it must stay within reach. */
static HostConfig *load_config(const ServerOptions *request, Error *error) {
    HostConfig *config = config_load(&request->sources, error);
    if (config != NULL || (request->words.count == 0 && !request->healthcheck)) {
        return config;
    }
    ConfigSources sources = request->sources;
    sources.only_to_find_server = true;
    config = config_load(&sources, &(Error){0});
    if (config != NULL) {
        fprintf(stderr, "%s: warning: a reload or a restart would fail: %s\n",
                program_name(config->program), error->text);
    }
    return config;
}

static int run(const ServerOptions *request, ServiceRun serve) {
    const char *program = program_name(request->sources.program);
    Error error;
    HostConfig *config = check_words(request, &error) ? load_config(request, &error) : NULL;
    if (config == NULL) {
        return flags_report(program, &error, EXIT_BAD_INPUT);
    }
    if (request->words.count > 0 || request->healthcheck || request->example || request->print ||
        request->check || request->restore != NULL) {
        int status = inspect(request, config);
        free(config);
        return flags_finish_output(program, status);
    }
    /* A closed pipe and a limit on file sizes are errors to handle, and no reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return serve(config, &request->sources);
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
    ServerOptions request = {
        .sources = {.environment = environ, .overrides = overrides, .program = program},
        .overrides = overrides};
    int status;
    if (parse(&request, argc, argv, &status)) {
        status = run(&request, serve);
    }
    free(overrides);
    return status;
}
