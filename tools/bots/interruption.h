/* Puts off SIGINT, SIGTERM and SIGHUP, so that the bots are gone before the command is. */
#pragma once

#include <stdbool.h>

void interruption_defer(void);
bool interruption_is_pending(void);

/* Stops deferring. If one of them has come, this ends the process as it would have. */
void interruption_deliver(void);
