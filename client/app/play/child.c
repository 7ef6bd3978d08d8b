#include "client/app/play/child.h"

#include <SDL_timer.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum { LINE_SIZE = 1024, STOP_WAIT_MS = 4000, STOP_POLL_MS = 5, EXEC_FAILED = 127 };

typedef struct Stream {
    int descriptor;
    char line[LINE_SIZE];
    size_t length;
} Stream;

struct Child {
    pid_t pid; /* 0 once it has been reaped */
    Stream streams[CHILD_STREAM_COUNT];
};

/* Between fork and exec, only system calls are safe. */
static _Noreturn void become(char *const *arguments, char *const *environment, const int *ends) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(ends[CHILD_OUTPUT], STDOUT_FILENO);
    dup2(ends[CHILD_ERRORS], STDERR_FILENO);
    execve(arguments[0], arguments, environment);
    _exit(EXEC_FAILED);
}

static bool open_stream(Stream *stream, int *write_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    stream->descriptor = ends[0];
    *write_end = ends[1];
    return true;
}

/* For the caller to free(). The strings are not copied. */
static char **make_environment(const ChildDef *def) {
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

Child *child_start(const ChildDef *def, Error *error) {
    char *const *arguments = def->arguments;
    char **environment = make_environment(def);
    Child *child = memory_new(1, sizeof *child);
    *child = (Child){.streams = {{.descriptor = -1}, {.descriptor = -1}}};
    int ends[CHILD_STREAM_COUNT] = {-1, -1};
    bool ready = access(arguments[0], X_OK) == 0 && open_stream(&child->streams[0], &ends[0]) &&
                 open_stream(&child->streams[1], &ends[1]);
    pid_t pid = ready ? fork() : -1;
    if (pid == 0) {
        become(arguments, environment, ends);
    }
    int failure = errno;
    free(environment);
    close(ends[0]);
    close(ends[1]);
    if (pid < 0) {
        error_set(error, "Cannot start %s: %s.", arguments[0], strerror(failure));
        child_stop(child);
        return NULL;
    }
    child->pid = pid;
    return child;
}

const char *child_read_line(Child *child, ChildStream which) {
    Stream *stream = &child->streams[which];
    char byte;
    while (read(stream->descriptor, &byte, 1) == 1) {
        if (byte != '\n') {
            stream->line[stream->length++] = byte;
        }
        if (byte == '\n' || stream->length == LINE_SIZE - 1) {
            stream->line[stream->length] = '\0';
            stream->length = 0;
            return stream->line;
        }
    }
    return NULL;
}

bool child_is_running(Child *child) {
    if (child->pid != 0 && waitpid(child->pid, NULL, WNOHANG) != 0) {
        child->pid = 0;
    }
    return child->pid != 0;
}

void child_stop(Child *child) {
    if (child_is_running(child)) {
        kill(child->pid, SIGTERM);
    }
    for (int waited = 0; waited < STOP_WAIT_MS && child_is_running(child); waited += STOP_POLL_MS) {
        SDL_Delay(STOP_POLL_MS);
    }
    if (child_is_running(child)) {
        kill(child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    for (ChildStream which = 0; which < CHILD_STREAM_COUNT; which++) {
        close(child->streams[which].descriptor);
    }
    free(child);
}
