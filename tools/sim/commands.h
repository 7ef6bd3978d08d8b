/* The subcommands of ratsnake-sim, and what those that read a replay share. */
#pragma once

#include "config/flags.h"
#include "tools/sim/rerun.h"

/* Each takes its own name as argv[0], and returns an exit status. */
int run_command(int argc, char **argv);
int trace_command(int argc, char **argv);
int info_command(int argc, char **argv);
int extract_command(int argc, char **argv);
int render_command(int argc, char **argv);
int verify_command(int argc, char **argv);
int diff_command(int argc, char **argv);
int lockstep_command(int argc, char **argv);
int tournament_command(int argc, char **argv);
int bench_command(int argc, char **argv);

/* Reads a flag's value as a tick of the replay, whose range the error gives. */
bool replay_parse_tick(const ReplayInfo *info, const char *flag, const char *text, Tick *tick,
                       Error *error);

/* The same for --from and --to, which default to the replay's ends if they are NULL. */
bool replay_parse_span(const ReplayInfo *info, const char *from, const char *to, TickSpan *span,
                       Error *error);

/* The exit status for a replay that cannot be opened or read on. */
int exit_status_of(ReplayStatus status);

/* Opens a replay for the length of the call, and returns the call's exit status. If it cannot be
   opened, that is reported under the command's name. */
typedef int ReplayUser(const char *path, ReplayReader *reader, void *context);
int replay_use(const char *command, const char *path, ReplayUser *use, void *context);

/* The whole of a command whose one argument is a replay: reads its flags, and calls `use`. */
int replay_command(Usage usage, int argc, char **argv, ReplayUser *use, void *context);
