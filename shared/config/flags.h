/* The command line, from a table. --help and --version come with it.

       bool json = false;
       const Flag flags[] = {{"json", NULL, "Print JSON.", .on = &json}};
       const Usage usage = {"ratsnake-sim run", "SCENARIO", "Runs a scenario.", flags,
                            COUNT_OF(flags), .min_arguments = 1, .max_arguments = 1};
       Arguments arguments;
       int status;
       if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
           return status;
       } */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Takes `--name VALUE` or `--name=VALUE`. A flag that is left out leaves its target alone. */
typedef struct Flag {
    const char *name;       /* without the dashes */
    const char *value_name; /* for the help; NULL if the flag takes no value */
    const char *help;

    /* Set exactly one of these targets. */
    bool *on;
    const char **text;
    uint32_t *whole;
    uint64_t *whole64;
    double *decimal;
    uint32_t *choice;                                             /* an index into `choices` */
    bool (*each)(void *context, const char *value, Error *error); /* for a repeatable flag */

    double min, max;            /* for numbers; a max of 0 stands for the type's own */
    const char *const *choices; /* ends with NULL */
    void *context;
    bool *given; /* may be NULL */
} Flag;

typedef struct Usage {
    const char *name;      /* "ratsnake", or "ratsnake-sim run" */
    const char *arguments; /* for the help, such as "A B"; may be NULL */
    const char *summary;
    const Flag *flags;
    size_t flag_count;
    int min_arguments, max_arguments;
    const char *more_help; /* printed last; may be NULL */
} Usage;

/* What was not a flag, in order. It points into argv, which is rearranged. */
typedef struct Arguments {
    char **values;
    int count;
} Arguments;

/* argv[0] is skipped. False if the program should exit with `status`: the help, the version or
   the error has then been printed. */
bool flags_parse(const Usage *usage, int argc, char **argv, Arguments *arguments, int *status);

/* Prints "NAME: TEXT" to standard error and returns `status`. */
int flags_report(const char *name, const Error *error, int status);

/* For a program's last step. Output that a full disk cut short must not pass for whole, so that
   is reported, and turns success into EXIT_FAILED. */
int flags_finish_output(const char *name, int status);

typedef struct Subcommand {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); /* argv[0] is the subcommand's name */
} Subcommand;

/* Runs the subcommand that argv[1] names, and returns the exit status. */
int flags_run_subcommand(const char *program, const char *summary, const Subcommand *subcommands,
                         size_t count, int argc, char **argv);
