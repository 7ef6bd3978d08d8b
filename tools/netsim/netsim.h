/* ratsnake-sim netsim: a whole networked match in one process. See docs/netsim.md. */
#pragma once

/* argv[0] is "netsim". Returns the exit status. */
int netsim_command(int argc, char **argv);
