#include "tools/bots/kept_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIFELINE = STDERR_FILENO + 1, EXEC_FAILED = 127, CHILD_LIST_SIZE = 4096 };

/* The keeper's side. It is a fork of a process with threads, so it makes only system calls. */

static void report(ProcessEnd end) {
    send(LIFELINE, &end, sizeof end, MSG_NOSIGNAL);
}

static _Noreturn void fail_to_start(void) {
    report((ProcessEnd){.start_errno = errno});
    _exit(EXEC_FAILED);
}

/* If we were started without a standard stream, a pipe may have its number. */
static int out_of_the_way(int descriptor) {
    return descriptor > LIFELINE ? descriptor : fcntl(descriptor, F_DUPFD, LIFELINE + 1);
}

/* Another program's pipes must not be held open here, or it would never see them end. */
static void keep_only(int input, int output, int lifeline) {
    input = out_of_the_way(input);
    output = out_of_the_way(output);
    lifeline = out_of_the_way(lifeline);
    if (dup3(lifeline, LIFELINE, O_CLOEXEC) < 0 || dup2(input, STDIN_FILENO) < 0 ||
        dup2(output, STDOUT_FILENO) < 0) {
        _exit(EXEC_FAILED);
    }
    struct rlimit limit;
    if (close_range(LIFELINE + 1, ~0U, 0) != 0 && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        for (rlim_t descriptor = LIFELINE + 1; descriptor < limit.rlim_cur; descriptor++) {
            close((int)descriptor);
        }
    }
}

static _Noreturn void become(char *const *words) {
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(words[0], words);
    fail_to_start();
}

/* Reaps the orphans that have ended. The program is left unreaped, so that its id stays its own. */
static bool has_ended(pid_t program) {
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0 ||
            child.si_pid == program) {
            return child.si_pid == program;
        }
        waitpid(child.si_pid, NULL, 0);
    }
}

static void watch(pid_t program, int signals) {
    struct pollfd watched[] = {{LIFELINE, POLLIN, 0}, {signals, POLLIN, 0}};
    while (!has_ended(program)) {
        struct signalfd_siginfo received;
        poll(watched, 2, -1);
        if (watched[0].revents != 0 ||
            (read(signals, &received, sizeof received) > 0 && received.ssi_signo != SIGCHLD)) {
            return;
        }
    }
}

/* Their children then become ours. False if there was none to kill. */
static bool kill_children(void) {
    char list[CHILD_LIST_SIZE];
    int file = open("/proc/thread-self/children", O_RDONLY);
    ssize_t size = read(file, list, sizeof list);
    close(file);
    bool killed = false;
    pid_t child = 0;
    for (ssize_t i = 0; i < size; i++) {
        if (list[i] != ' ') {
            child = 10 * child + (list[i] - '0');
            continue;
        }
        /* The /proc of another namespace has other ids, and those are not ours to kill. */
        pid_t ended = waitpid(child, NULL, WNOHANG);
        killed |= ended > 0 ||
                  (ended == 0 && kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
        child = 0;
    }
    return killed;
}

static _Noreturn void keep(char *const *words) {
    /* In a session and under a name of its own, it survives what is aimed at our group or name. */
    setsid();
    prctl(PR_SET_NAME, "bot-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    int signals = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    pid_t program = signals >= 0 ? fork() : -1;
    if (program < 0) {
        fail_to_start();
    }
    if (program == 0) {
        become(words);
    }
    watch(program, signals);
    ProcessEnd end = {0};
    kill(-program, SIGKILL);
    if (kill(program, SIGKILL) == 0) {
        waitpid(program, &end.wait_status, 0);
    }
    while (kill_children()) {
    }
    report(end);
    _exit(0);
}

/* Our side. */

bool kept_process_start(KeptProcess *process, char *const *words) {
    int input[2] = {-1, -1}, output[2] = {-1, -1}, lifeline[2] = {-1, -1};
    bool ready = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
                 socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline) == 0 &&
                 fcntl(input[1], F_SETFL, O_NONBLOCK) == 0 &&
                 fcntl(output[0], F_SETFL, O_NONBLOCK) == 0;
    pid_t keeper = ready ? fork() : -1;
    if (keeper == 0) {
        keep_only(input[0], output[1], lifeline[1]);
        keep(words);
    }
    int failure = errno;
    close(output[1]);
    close(lifeline[1]);
    *process = (KeptProcess){input[1], output[0], input[0], lifeline[0], keeper};
    errno = failure;
    return keeper > 0;
}

void kept_process_close_input(KeptProcess *process) {
    close(process->input);
    process->input = -1;
}

void kept_process_kill(const KeptProcess *process) {
    shutdown(process->lifeline, SHUT_WR);
}

ProcessEnd kept_process_end(const KeptProcess *process) {
    /* A keeper that was killed reports nothing, and takes the program with it. */
    ProcessEnd end = {.wait_status = W_EXITCODE(0, SIGKILL)};
    recv(process->lifeline, &end, sizeof end, MSG_DONTWAIT | MSG_PEEK);
    return end;
}

void kept_process_free(KeptProcess *process) {
    kept_process_kill(process);
    while (process->keeper > 0 && waitpid(process->keeper, NULL, 0) < 0 && errno == EINTR) {
    }
    close(process->input);
    close(process->output);
    close(process->input_reader);
    close(process->lifeline);
}
