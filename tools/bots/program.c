#include "tools/bots/program.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "bot/bot.h"
#include "config/value.h"
#include "os/clock.h"
#include "tools/bots/answers.h"
#include "tools/bots/interruption.h"
#include "tools/bots/kept_process.h"

#define EXIT_TIME SECONDS(1)

/* A signal wakes only one thread, so each looks for an interruption this often. */
enum { WAKE_MS = 50, BACKLOG_MAX = 1 << 20, OPEN_FILES_WANTED = 1 << 16 };

struct BotProgram {
    char *const *words;
    Microseconds timeout;
    KeptProcess process;
    bool output_ended;

    char *backlog; /* what the pipe has not taken yet */
    uint32_t backlog_size, backlog_capacity;

    AnswerReader reader;
    bool is_asked, has_target, has_ever_answered;
    Microseconds asked_at, dismissed_at;
    Angle target;

    bool has_fault, has_quit;
    Error fault;
};

Flag bot_timeout_flag(double *seconds) {
    *seconds = BOT_TIMEOUT_SECONDS;
    return (Flag){
        "bot-timeout",
        "S",
        "Seconds for a bot's answer (2). Its first, and any on a server, gets 5 times that.",
        .decimal = seconds,
        .min = 0.01,
        .max = 86400};
}

void bot_program_allow_many(void) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    if (limit.rlim_cur < OPEN_FILES_WANTED) {
        limit.rlim_cur = limit.rlim_max < OPEN_FILES_WANTED ? limit.rlim_max : OPEN_FILES_WANTED;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void stop_for_fault(BotProgram *program) {
    program->has_fault = true;
    program->is_asked = false;
    kept_process_kill(&program->process);
}

#define FAULT(program, ...) (error_set(&(program)->fault, __VA_ARGS__), stop_for_fault(program))

static Nearest nearest_built_in(const char *name) {
    Nearest nearest = {.typed = name};
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++) {
        nearest_consider(&nearest, bot_kind_name(kind));
    }
    return nearest;
}

/* A lone word with a colon, or a letter away from a built-in bot, was probably meant for one. */
static void fault_start(BotProgram *program, int number) {
    const char *name = program->words[0];
    bool was_sought = number == ENOENT && strchr(name, '/') == NULL;
    Nearest nearest = nearest_built_in(name);
    if (was_sought && access(name, F_OK) == 0) {
        FAULT(program, "could not be started: %s is not in PATH; did you mean ./%s?", name, name);
    } else if (was_sought && (strchr(name, ':') != NULL || nearest.distance == 1)) {
        FAULT(program, "could not be started: %s is no program or built-in bot; did you mean %s?",
              name, nearest.best);
    } else {
        FAULT(program, "could not be started: %s: %s", name, strerror(number));
    }
}

static void fault_end(BotProgram *program) {
    ProcessEnd end = kept_process_end(&program->process);
    if (end.start_errno != 0) {
        fault_start(program, end.start_errno);
    } else if (WIFSIGNALED(end.wait_status)) {
        int number = WTERMSIG(end.wait_status);
        FAULT(program, "crashed with signal %d (%s)", number, strsignal(number));
    } else {
        program->has_quit = WEXITSTATUS(end.wait_status) == 0;
        FAULT(program, "exited with status %d", WEXITSTATUS(end.wait_status));
    }
}

static void fault_lateness(BotProgram *program, Microseconds limit) {
    double seconds = (double)limit / 1e6;
    if (program->has_target) {
        FAULT(program, "flooded its output with answers, and left its input unread for %g s",
              seconds);
    } else {
        FAULT(program, "timed out: it gave no answer in %g s%s", seconds,
              program->has_ever_answered ? "" : "; does it end each line, and flush it?");
    }
}

BotProgram *bot_program_start(char *const *words, double timeout_seconds) {
    BotProgram *program = memory_new(1, sizeof *program);
    program->words = words;
    program->timeout = (Microseconds)(timeout_seconds * 1e6);
    if (!kept_process_start(&program->process, words)) {
        fault_start(program, errno);
    }
    return program;
}

void bot_program_destroy(BotProgram *program) {
    if (program != NULL) {
        kept_process_free(&program->process);
        free(program->backlog);
        free(program);
    }
}

static void write_backlog(BotProgram *program) {
    ssize_t written = program->backlog_size > 0
                          ? write(program->process.input, program->backlog, program->backlog_size)
                          : 0;
    if (written > 0) {
        program->backlog_size -= (uint32_t)written;
        memmove(program->backlog, program->backlog + written, program->backlog_size);
    }
}

void bot_program_tell(BotProgram *program, cJSON *line) {
    if (!program->has_fault && program->backlog_size > BACKLOG_MAX) {
        FAULT(program, "stopped reading its input");
    }
    if (!program->has_fault) {
        char *text = cJSON_PrintUnformatted(line);
        CHECK(text != NULL);
        uint32_t size = program->backlog_size + (uint32_t)strlen(text) + 1;
        program->backlog = memory_reserve(program->backlog, &program->backlog_capacity, size, 1);
        *stpcpy(program->backlog + program->backlog_size, text) = '\n';
        program->backlog_size = size;
        cJSON_free(text);
        write_backlog(program);
    }
    cJSON_Delete(line);
}

void bot_program_ask(BotProgram *program, cJSON *view) {
    CHECK(!program->is_asked);
    bot_program_tell(program, view);
    program->is_asked = !program->has_fault;
    program->asked_at = clock_now();
}

bool bot_program_owes_answer(const BotProgram *program) {
    return program->is_asked;
}

/* False if nothing came. */
static bool read_output(BotProgram *program) {
    AnswerReader *reader = &program->reader;
    if (reader->size == ANSWER_SIZE_MAX) {
        return false;
    }
    ssize_t size =
        read(program->process.output, reader->bytes + reader->size, ANSWER_SIZE_MAX - reader->size);
    reader->size += size > 0 ? (size_t)size : 0;
    program->output_ended = size == 0;
    return size > 0;
}

static void read_target(BotProgram *program) {
    AnswerStatus status;
    do {
        status = answer_take(&program->reader, &program->target, &program->fault);
    } while (status == ANSWER_INCOMPLETE && read_output(program));
    program->has_target = status == ANSWER_TAKEN;
    if (status == ANSWER_REFUSED) {
        stop_for_fault(program);
    } else if (status == ANSWER_INCOMPLETE && program->output_ended) {
        fault_end(program);
    }
}

/* The nth line answers the nth view, however early it came, so that timing never decides a match.
   It counts only once that view has been written whole. */
static bool take_answer(BotProgram *program, Angle *target) {
    write_backlog(program);
    if (!program->has_target) {
        read_target(program);
    }
    if (!program->has_target || program->backlog_size > 0) {
        return false;
    }
    *target = program->target;
    program->has_ever_answered = true;
    program->is_asked = program->has_target = false;
    return true;
}

static void wait_for_pipes(const BotProgram *program, Microseconds left) {
    struct pollfd pipes[] = {
        {program->has_target ? -1 : program->process.output, POLLIN, 0},
        {program->backlog_size > 0 ? program->process.input : -1, POLLOUT, 0},
    };
    poll(pipes, COUNT_OF(pipes), left < MILLISECONDS(WAKE_MS) ? (int)(left / 1000) + 1 : WAKE_MS);
}

/* A wait counts for little more than was asked for, since this process may have been suspended. */
bool bot_program_await(BotProgram *program, Angle *target) {
    Microseconds limit = program->timeout * (program->has_ever_answered ? 1 : BOT_PATIENCE);
    Microseconds waited = 0;
    while (program->is_asked && !interruption_is_pending()) {
        if (take_answer(program, target)) {
            return true;
        }
        if (program->is_asked && waited >= limit) {
            fault_lateness(program, limit);
        } else if (program->is_asked) {
            Microseconds before = clock_now();
            wait_for_pipes(program, limit - waited);
            Microseconds span = clock_now() - before;
            waited += span < MILLISECONDS(2 * WAKE_MS) ? span : MILLISECONDS(2 * WAKE_MS);
        }
    }
    return false;
}

static void refuse_unasked_output(BotProgram *program) {
    char quote[ANSWER_QUOTE_SIZE];
    read_output(program);
    if (answer_quote(&program->reader, quote)[0] != '\0' ||
        program->reader.size == ANSWER_SIZE_MAX) {
        FAULT(program, "flooded its output: it printed `%s` unasked; only a view wants an answer",
              quote);
    }
}

bool bot_program_poll(BotProgram *program, Angle *target) {
    if (program->has_fault) {
        return false;
    }
    if (!program->is_asked) {
        write_backlog(program);
        refuse_unasked_output(program);
        if (!program->has_fault && program->output_ended) {
            fault_end(program);
        }
        return false;
    }
    bool answered = take_answer(program, target);
    Microseconds limit = program->timeout * BOT_PATIENCE;
    if (program->is_asked && clock_now() - program->asked_at >= limit) {
        fault_lateness(program, limit);
    }
    return answered;
}

void bot_program_dismiss(BotProgram *program) {
    program->dismissed_at = clock_now();
    if (program->is_asked && program->dismissed_at - program->asked_at >= program->timeout &&
        !interruption_is_pending()) {
        fault_lateness(program, program->timeout);
    }
    if (program->backlog_size == 0) {
        kept_process_close_input(&program->process);
    }
}

/* The match is over, so how it exits, and whether, no longer matters. */
static void follow_exit(BotProgram *program) {
    write_backlog(program);
    if (program->backlog_size == 0) {
        kept_process_close_input(&program->process);
    }
    Angle unused;
    if (program->is_asked &&
        answer_take(&program->reader, &unused, &program->fault) == ANSWER_TAKEN) {
        program->is_asked = false;
    }
    if (program->is_asked) {
        read_output(program);
    } else {
        refuse_unasked_output(program);
    }
    if (program->output_ended && kept_process_end(&program->process).start_errno != 0) {
        fault_end(program);
    }
}

void bot_program_await_exit(BotProgram *program) {
    while (!program->has_fault && !interruption_is_pending()) {
        follow_exit(program);
        Microseconds waited = clock_now() - program->dismissed_at;
        if (program->output_ended || waited >= EXIT_TIME) {
            return;
        }
        wait_for_pipes(program, EXIT_TIME - waited);
    }
}

const char *bot_program_fault(const BotProgram *program) {
    return program->has_fault ? program->fault.text : NULL;
}

bool bot_program_has_quit(const BotProgram *program) {
    return program->has_quit;
}
