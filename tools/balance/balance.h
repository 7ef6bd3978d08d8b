/* `ratsnake-sim balance`: bots play real matches, and each figure is shown beside its goal. */
#pragma once

/* argv[0] is the command's name. Returns the exit status. */
int balance_command(int argc, char **argv);
