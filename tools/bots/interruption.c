#include "tools/bots/interruption.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/check.h"

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static atomic_int pending;

static void note(int number) {
    pending = number;
}

/* One that is ignored, as under nohup, stays so. */
static void handle_with(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction before;
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = handler}, NULL);
        }
    }
}

void interruption_defer(void) {
    handle_with(note);
}

bool interruption_is_pending(void) {
    return pending != 0;
}

void interruption_deliver(void) {
    handle_with(SIG_DFL);
    if (pending != 0) {
        fflush(stdout);
        raise(pending);
    }
}
