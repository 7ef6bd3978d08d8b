/* The subcommands of ratsnake-sim. Each takes its own name as argv[0], and returns an exit status.
 */
#pragma once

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
