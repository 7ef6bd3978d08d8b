/* The command line. */
#pragma once

#include "client/app/play/plans.h"

typedef enum LaunchKind { LAUNCH_MENU, LAUNCH_JOIN, LAUNCH_SOLO, LAUNCH_REPLAY } LaunchKind;

/* Strings point into argv, and are NULL if not given. */
typedef struct Launch {
    LaunchKind kind;
    JoinPlan join;
    SoloPlan solo;
    const char *replay;
    const char *name;
    bool autopilot;
    const char *screenshot;
    double screenshot_after;
} Launch;

/* False if the program should exit with `status`, having printed the help or the error. */
bool launch_parse(int argc, char **argv, Launch *launch, int *status);

/* Nobody is there to read a message or to care for the score. */
static inline bool launch_is_unattended(const Launch *launch) {
    return launch->autopilot || launch->screenshot;
}
