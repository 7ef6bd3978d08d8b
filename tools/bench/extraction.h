/* How long `ratsnake-sim extract` takes for ten seconds of an hour's replay. */
#pragma once

#include "base/error.h"

/* With no `replay`, it first records an hour of a full room of bots. */
bool extraction_measure(const char *programs, const char *replay, Error *error);
