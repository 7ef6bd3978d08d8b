/* A program on two pipes, which cannot outlive us, and nor can anything that it starts.

   Its parent is a keeper: a fork of this process that adopts every orphan below it, and holds one
   end of a socket. When the program ends, or our end closes as it does even on SIGKILL, the keeper
   kills them all. Any thread may start one. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct KeptProcess {
    /* Its standard input and output. Neither blocks. The output ends only once the program and all
       that it started have. Its standard error is ours. */
    int input, output;

    int input_reader; /* while we hold this too, writing never raises SIGPIPE */
    int lifeline;
    pid_t keeper;
} KeptProcess;

typedef struct ProcessEnd {
    int start_errno; /* not 0 if it never ran */
    int wait_status;
} ProcessEnd;

/* `words` ends with NULL, and the first is looked for in PATH. It does not wait, so a program that
   is missing shows in its ProcessEnd. False, with errno set, if the system has no room for it. */
bool kept_process_start(KeptProcess *process, char *const *words);

void kept_process_close_input(KeptProcess *process);

/* Does not wait. */
void kept_process_kill(const KeptProcess *process);

/* Once its output has ended. */
ProcessEnd kept_process_end(const KeptProcess *process);

/* Kills what still runs, and waits until that is gone. */
void kept_process_free(KeptProcess *process);
