/* Writes an excerpt as a scenario, for people to read and edit. */
#pragma once

#include <stdio.h>

#include "tools/sim/excerpt.h"

/* `world_name` is how the scenario will find the excerpt's world file. */
void excerpt_write(FILE *file, const Excerpt *excerpt, const ReplayInfo *info,
                   const char *world_name);
