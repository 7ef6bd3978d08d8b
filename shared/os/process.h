/* A child process. Its standard output and its errors are read line by line. */
#pragma once

#include "base/error.h"

typedef struct ChildProcess ChildProcess;

typedef struct ChildProcessDef {
    char *const *arguments; /* the first is the program's path; ends with NULL */

    /* It inherits the environment, less the variables with this prefix, and gets one more. */
    const char *hidden_prefix;
    char *variable;
} ChildProcessDef;

/* The child ends with the caller, even if that crashes. */
ChildProcess *process_start(const ChildProcessDef *def, Error *error);

/* The next whole line, until the next call, or NULL. Never waits. A long line comes in pieces. */
const char *process_read_output_line(ChildProcess *child);
const char *process_read_error_line(ChildProcess *child);

/* Never waits. It kills a child that was asked to stop a few seconds ago and has not. */
bool process_is_running(ChildProcess *child);

void process_ask_to_stop(ChildProcess *child);

/* If it still runs, this asks it to stop and waits until it has. Takes NULL. */
void process_destroy(ChildProcess *child);
