/* The life of the server's process: it opens everything, serves, and closes everything. */
#pragma once

#include "server/host/settings/config.h"

/* Takes over `config`, serves until it is stopped or drained, and returns the exit status. */
int host_run(HostConfig *config, const ConfigSources *sources);
