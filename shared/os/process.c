#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/clock.h"

#define STOP_TIME_MAX SECONDS(4)

enum { LINE_SIZE = 1024, STOP_POLL_MS = 5, EXEC_FAILED = 127 };

extern char **environ;

typedef struct LinePipe {
    int end;
    char line[LINE_SIZE];
    size_t length;
} LinePipe;

struct ChildProcess {
    pid_t pid;            /* 0 once it has been reaped */
    Microseconds kill_at; /* 0 until it is asked to stop */
    LinePipe output, errors;
};

/* Between fork and exec, only system calls are safe. */
static _Noreturn void become(char *const *arguments, char *const *environment, int output,
                             int errors) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(errors, STDERR_FILENO);
    dup2(output, STDOUT_FILENO);
    execve(arguments[0], arguments, environment);
    _exit(EXEC_FAILED);
}

static bool open_pipe(int ends[2]) {
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

/* For the caller to free(). The strings are not copied. */
static char **make_environment(const ChildProcessDef *def) {
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **environment = memory_new(count + 2, sizeof *environment);
    char **next = environment;
    *next++ = def->variable;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], def->hidden_prefix, strlen(def->hidden_prefix)) != 0) {
            *next++ = environ[i];
        }
    }
    return environment;
}

ChildProcess *process_start(const ChildProcessDef *def, Error *error) {
    char **environment = make_environment(def);
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    bool ready = access(def->arguments[0], X_OK) == 0 && open_pipe(output) && open_pipe(errors);
    pid_t pid = ready ? fork() : -1;
    if (pid == 0) {
        become(def->arguments, environment, output[1], errors[1]);
    }
    int failure = errno;
    free(environment);
    close(output[1]);
    close(errors[1]);
    if (pid < 0) {
        error_set(error, "Cannot start %s: %s.", def->arguments[0], strerror(failure));
        close(output[0]);
        close(errors[0]);
        return NULL;
    }
    ChildProcess *child = memory_new(1, sizeof *child);
    child->pid = pid;
    child->output.end = output[0];
    child->errors.end = errors[0];
    return child;
}

static const char *read_line(LinePipe *from) {
    char byte;
    while (read(from->end, &byte, 1) == 1) {
        if (byte != '\n') {
            from->line[from->length++] = byte;
        }
        if (byte == '\n' || from->length == LINE_SIZE - 1) {
            from->line[from->length] = '\0';
            from->length = 0;
            return from->line;
        }
    }
    return NULL;
}

const char *process_read_output_line(ChildProcess *child) {
    return read_line(&child->output);
}

const char *process_read_error_line(ChildProcess *child) {
    return read_line(&child->errors);
}

bool process_is_running(ChildProcess *child) {
    if (child->pid != 0 && waitpid(child->pid, NULL, WNOHANG) != 0) {
        child->pid = 0;
    }
    if (child->pid != 0 && child->kill_at != 0 && clock_now() > child->kill_at) {
        kill(child->pid, SIGKILL);
    }
    return child->pid != 0;
}

void process_ask_to_stop(ChildProcess *child) {
    if (child->kill_at == 0 && process_is_running(child)) {
        kill(child->pid, SIGTERM);
        child->kill_at = clock_now() + STOP_TIME_MAX;
    }
}

void process_destroy(ChildProcess *child) {
    if (!child) {
        return;
    }
    process_ask_to_stop(child);
    while (process_is_running(child)) {
        poll(NULL, 0, STOP_POLL_MS);
    }
    close(child->output.end);
    close(child->errors.end);
    free(child);
}
