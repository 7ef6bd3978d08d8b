#include "tools/bench/system.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/check.h"
#include "os/clock.h"

void sleep_for(Microseconds span) {
    struct timespec time = {(time_t)(span / SECONDS(1)), (long)(span % SECONDS(1) * 1000)};
    nanosleep(&time, NULL);
}

void sleep_until(Microseconds time) {
    sleep_for(time_since(time, clock_now()));
}

Microseconds cpu_time(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return SECONDS(time.tv_sec) + (Microseconds)time.tv_nsec / 1000;
}

void cores_use(Cores which) {
    static cpu_set_t all;
    if (CPU_COUNT(&all) == 0) {
        CHECK(sched_getaffinity(0, sizeof all, &all) == 0);
    }
    cpu_set_t first, others;
    CPU_ZERO(&first);
    for (size_t cpu = 0; CPU_COUNT(&first) == 0; cpu++) {
        if (CPU_ISSET(cpu, &all)) {
            CPU_SET(cpu, &first);
        }
    }
    CPU_XOR(&others, &all, &first);
    bool apart = which == CORES_OTHERS && CPU_COUNT(&others) > 0;
    sched_setaffinity(0, sizeof all, which == CORES_FIRST ? &first : apart ? &others : &all);
}

int open_loopback_socket(int type, struct sockaddr_in *address) {
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof *address;
    int handle = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    if (handle >= 0 && (bind(handle, (struct sockaddr *)address, size) != 0 ||
                        getsockname(handle, (struct sockaddr *)address, &size) != 0)) {
        close(handle);
        return -1;
    }
    return handle;
}

pid_t program_start(const char *const *arguments, const char *output_path) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (output_path != NULL) {
            dup2(open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDOUT_FILENO);
        }
        execv(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(EXIT_FAILED);
    }
    return child;
}

int program_wait(pid_t child) {
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool program_has_ended(pid_t child) {
    siginfo_t news = {0};
    CHECK(waitid(P_PID, (id_t)child, &news, WEXITED | WNOHANG | WNOWAIT) == 0);
    return news.si_pid != 0;
}

Microseconds program_cpu_time(pid_t child) {
    clockid_t clock;
    return clock_getcpuclockid(child, &clock) == 0 ? cpu_time(clock) : 0;
}

static double status_number(const char *path, const char *key) {
    FILE *status = fopen(path, "r");
    if (status == NULL) {
        return 0;
    }
    char line[256];
    double number = 0;
    while (fgets(line, sizeof line, status) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            number = strtod(line + strlen(key), NULL);
        }
    }
    fclose(status);
    return number;
}

double program_megabytes(pid_t child, const char *key) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", (int)child);
    return status_number(path, key) * 1024 / 1e6;
}

double program_wakes(pid_t child) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/status", (int)child);
    glob_t threads;
    if (glob(pattern, 0, NULL, &threads) != 0) {
        return NAN;
    }
    double wakes = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        wakes += status_number(threads.gl_pathv[i], "voluntary_ctxt_switches:");
    }
    globfree(&threads);
    return wakes;
}
