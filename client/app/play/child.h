/* A child process whose output is read line by line. This is the one part that needs POSIX. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct Child Child;

typedef enum ChildStream { CHILD_OUTPUT, CHILD_ERRORS, CHILD_STREAM_COUNT } ChildStream;

/* Both lists end with NULL. The environment is all that the child gets. It ends with the caller,
   even if that crashes. */
Child *child_start(char *const *arguments, char *const *environment, Error *error);

/* The next whole line, until the next call, or NULL. Never waits. A long line comes in pieces. */
const char *child_read_line(Child *child, ChildStream stream);

bool child_is_running(Child *child);

/* Asks it to stop, waits a few seconds at most, and frees it. */
void child_stop(Child *child);
