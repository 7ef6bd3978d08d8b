/* The little that the benchmarks need of Linux: sleeping, sockets, and watching other programs. */
#pragma once

#include <netinet/in.h>
#include <sys/types.h>
#include <time.h>

#include "base/error.h"
#include "proto/wire.h"

/* On clock_now's clock. */
void sleep_until(Microseconds time);
void sleep_for(Microseconds span);

Microseconds cpu_time(clockid_t clock);

/* Which of the cores that it began with this thread, and what it starts, may run on. With only one,
   the others are that one too. */
typedef enum Cores { CORES_ALL, CORES_FIRST, CORES_OTHERS } Cores;
void cores_use(Cores which);

/* Bound to a free port of 127.0.0.1. Negative on failure. */
int open_loopback_socket(int type, struct sockaddr_in *address);

/* `arguments` ends with NULL. Standard output goes to the file, if one is given. The child dies
 * with this program. */
pid_t program_start(const char *const *arguments, const char *output_path);

/* Returns the exit status, or -1 if a signal ended it. */
int program_wait(pid_t child);

/* It must still be waited for. */
bool program_has_ended(pid_t child);

/* Of all its threads. */
Microseconds program_cpu_time(pid_t child);

/* A line of /proc/PID/status, such as "VmHWM:", in millions of bytes. */
double program_megabytes(pid_t child, const char *key);

/* How often any of its threads has gone to sleep, and so has been awake. */
double program_wakes(pid_t child);
