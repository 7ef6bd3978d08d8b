#include "config/flags.h"

#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "config/value.h"

enum { HELP_COLUMN = 26, FLAG_NAME_SIZE = 64 };

static void print_help_line(const char *term, const char *help) {
    bool fits = strlen(term) <= HELP_COLUMN;
    printf("  %-*s%s%*s %s\n", HELP_COLUMN, term, fits ? "" : "\n", fits ? 0 : HELP_COLUMN + 2, "",
           help);
}

static void print_help(const Usage *usage) {
    printf("Usage: %s [OPTIONS]%s%s\n\n%s\n\nOptions:\n", usage->name,
           usage->arguments != NULL ? " " : "", usage->arguments != NULL ? usage->arguments : "",
           usage->summary);
    for (size_t i = 0; i < usage->flag_count; i++) {
        const Flag *flag = &usage->flags[i];
        char term[2 * FLAG_NAME_SIZE];
        snprintf(term, sizeof term, "--%s %s", flag->name,
                 flag->value_name != NULL ? flag->value_name : "");
        print_help_line(term, flag->help);
    }
    print_help_line("--help", "Print this help.");
    print_help_line("--version", "Print the version.");
    if (usage->more_help != NULL) {
        printf("\n%s\n", usage->more_help);
    }
}

static void print_version(const char *name) {
    printf("%.*s %s\n", (int)strcspn(name, " "), name, RATSNAKE_VERSION);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int report_bad_usage(const char *name, const Error *error) {
    fprintf(stderr, "%s: %s\nTry `%s --help`.\n", name, error->text, name);
    return EXIT_BAD_INPUT;
}

static const Flag *find_flag(const Usage *usage, const char *word, Error *error) {
    char name[FLAG_NAME_SIZE];
    size_t dashes = strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + dashes, "="), word + dashes);
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < usage->flag_count; i++) {
        if (dashes == 2 && strcmp(usage->flags[i].name, name) == 0) {
            return &usage->flags[i];
        }
        nearest_consider(&nearest, usage->flags[i].name);
    }
    nearest_consider(&nearest, "help");
    nearest_consider(&nearest, "version");
    error_set(error, "unknown flag %.*s%s; did you mean --%s?", (int)dashes, word, name,
              nearest.best);
    return NULL;
}

static bool store_whole(const Flag *flag, const char *value, Error *error) {
    uint64_t widest = flag->whole != NULL ? UINT32_MAX : UINT64_MAX;
    uint64_t max = flag->max > 0 ? (uint64_t)flag->max : widest;
    uint64_t number;
    if (!value_parse_whole(value, (uint64_t)flag->min, max, &number, error)) {
        return false;
    }
    if (flag->whole != NULL) {
        *flag->whole = (uint32_t)number;
    } else {
        *flag->whole64 = number;
    }
    return true;
}

static bool store(const Flag *flag, const char *value, Error *error) {
    if (flag->on != NULL) {
        return value_parse_bool(value, flag->on, error);
    }
    if (flag->text != NULL) {
        *flag->text = value;
        return true;
    }
    if (flag->decimal != NULL) {
        double max = flag->max > 0 ? flag->max : DBL_MAX;
        return value_parse_decimal(value, flag->min, max, flag->decimal, error);
    }
    if (flag->choice != NULL) {
        return value_parse_choice(value, flag->choices, flag->choice, error);
    }
    if (flag->each != NULL) {
        return flag->each(flag->context, value, error);
    }
    return store_whole(flag, value, error);
}

/* Moves `at` on to the value if that is a word of its own. */
static bool take_flag(const Usage *usage, int argc, char **argv, int *at, Error *error) {
    const Flag *flag = find_flag(usage, argv[*at], error);
    if (flag == NULL) {
        return false;
    }
    const char *equals = strchr(argv[*at], '=');
    const char *value = equals != NULL ? equals + 1 : "on";
    if (equals == NULL && flag->value_name != NULL) {
        if (*at + 1 == argc) {
            return error_set(error, "--%s needs a value: %s", flag->name, flag->value_name);
        }
        value = argv[++*at];
    }
    if (flag->given != NULL) {
        *flag->given = true;
    }
    return store(flag, value, error) || error_prefix(error, "--%s: ", flag->name);
}

static bool check_count(const Usage *usage, const Arguments *arguments, Error *error) {
    if (arguments->count < usage->min_arguments) {
        return error_set(error, "expected %s", usage->arguments);
    }
    if (arguments->count > usage->max_arguments) {
        return error_set(error, "unexpected argument \"%.100s\"",
                         arguments->values[usage->max_arguments]);
    }
    return true;
}

bool flags_parse(const Usage *usage, int argc, char **argv, Arguments *arguments, int *status) {
    *arguments = (Arguments){.values = argv + 1};
    *status = EXIT_OK;
    Error error;
    bool ok = true;
    bool flags_ended = false;
    for (int at = 1; ok && at < argc; at++) {
        char *word = argv[at];
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            arguments->values[arguments->count++] = word;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (asks_for_help(word)) {
            print_help(usage);
            return false;
        } else if (strcmp(word, "--version") == 0) {
            print_version(usage->name);
            return false;
        } else {
            ok = take_flag(usage, argc, argv, &at, &error);
        }
    }
    if (!ok || !check_count(usage, arguments, &error)) {
        *status = report_bad_usage(usage->name, &error);
        return false;
    }
    return true;
}

int flags_report(const char *name, const Error *error, int status) {
    fprintf(stderr, "%s: %s\n", name, error->text);
    return status;
}

int flags_finish_output(const char *name, int status) {
    errno = EIO; /* the cause of a write that failed earlier is no longer known */
    if ((fflush(stdout) == 0 && !ferror(stdout)) || status != EXIT_OK) {
        return status;
    }
    Error error;
    error_set(&error, "cannot write the output: %s", strerror(errno));
    return flags_report(name, &error, EXIT_FAILED);
}

static void print_subcommands(const char *program, const char *summary,
                              const Subcommand *subcommands, size_t count) {
    printf("Usage: %s COMMAND [OPTIONS]\n\n%s\n\nCommands:\n", program, summary);
    for (size_t i = 0; i < count; i++) {
        printf("  %-10s %s\n", subcommands[i].name, subcommands[i].summary);
    }
    printf("\nEach command has its own --help. --version prints the version.\n");
}

int flags_run_subcommand(const char *program, const char *summary, const Subcommand *subcommands,
                         size_t count, int argc, char **argv) {
    Error error;
    if (argc < 2) {
        error_set(&error, "expected a command, such as %s", subcommands[0].name);
        return report_bad_usage(program, &error);
    }
    if (asks_for_help(argv[1])) {
        print_subcommands(program, summary, subcommands, count);
        return EXIT_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        print_version(program);
        return EXIT_OK;
    }
    Nearest nearest = {.typed = argv[1]};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(argv[1], subcommands[i].name) == 0) {
            return flags_finish_output(program, subcommands[i].run(argc - 1, argv + 1));
        }
        nearest_consider(&nearest, subcommands[i].name);
    }
    error_set(&error, "unknown command %.60s; did you mean %s?", argv[1], nearest.best);
    return report_bad_usage(program, &error);
}
