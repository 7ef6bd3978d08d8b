/* A child process whose output is read line by line. Another system needs its own child.c. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct Child Child;

typedef enum ChildStream { CHILD_OUTPUT, CHILD_ERRORS, CHILD_STREAM_COUNT } ChildStream;

typedef struct ChildDef {
    char *const *arguments; /* the first is the program's path; ends with NULL */

    /* It inherits the environment, less the variables with this prefix, and gets one more. */
    const char *hidden_prefix;
    char *variable;
} ChildDef;

/* The child ends with the caller, even if that crashes. */
Child *child_start(const ChildDef *def, Error *error);

/* The next whole line, until the next call, or NULL. Never waits. A long line comes in pieces. */
const char *child_read_line(Child *child, ChildStream which);

bool child_is_running(Child *child);

/* Asks it to stop, waits a few seconds at most, and frees it. */
void child_stop(Child *child);
