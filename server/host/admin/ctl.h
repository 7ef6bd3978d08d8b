/* `ctl` and `--healthcheck`: clients of a running server's or hub's admin routes. */
#pragma once

#include "config/flags.h"
#include "server/host/settings/config.h"

typedef struct CtlOptions {
    const char *room, *reason;
    uint32_t seconds, edition;
    bool has_edition;
    bool with_address, json, csv;
} CtlOptions;

const char *ctl_help(Program program);
bool ctl_has_command(const char *name);

/* For a command line without `ctl`. */
bool ctl_check_no_options(const CtlOptions *options, Error *error);

/* Both return the exit status. `words` starts with the command's name. */
int ctl_run(const HostConfig *config, Arguments words, const CtlOptions *options);
int ctl_check_health(const HostConfig *config);
