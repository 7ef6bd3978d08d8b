#pragma once

#include "server/host/settings/config.h"

/* A ServiceRun. */
int hub_run(HostConfig *config, const ConfigSources *sources);
