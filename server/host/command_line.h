/* The flags and commands that ratsnake-server and ratsnake-hub have in common. */
#pragma once

#include "server/host/settings/config.h"

/* Takes over `config`, runs until it is stopped, and returns the exit status. */
typedef int (*ServiceRun)(HostConfig *config, const ConfigSources *sources);

int command_line_run(Program program, ServiceRun serve, int argc, char **argv);
