#include "server/host/command_line.h"
#include "server/host/run.h"

int main(int argc, char **argv) {
    return command_line_run(PROGRAM_SERVER, host_run, argc, argv);
}
