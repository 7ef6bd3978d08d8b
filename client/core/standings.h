/* The scoreboard and the results, for a replay: it has the seats' records, and no server. */
#pragma once

#include "client/core/news.h"
#include "proto/replay/replay.h"

/* Every seated player must be in the roster. The rank is that of `followed`. */
void standings_publish(News *news, const ReplayInfo *info, const ReplayFrame *frame,
                       const View *view, PlayerId followed);
