#include "server/host/command_line.h"
#include "server/hub/run.h"

int main(int argc, char **argv) {
    return command_line_run(PROGRAM_HUB, hub_run, argc, argv);
}
