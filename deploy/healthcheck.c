/* The image's health check. An image has only one, and this one has no shell to choose with, so
   this finds out which program the container runs and hands over to its --healthcheck. That need
   not be process 1, as under `docker run --init`. */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char *running_program(void) {
    static char hub[] = "ratsnake-hub", server[] = "ratsnake-server";
    char *found = NULL;
    glob_t processes = {0};
    glob("/proc/[0-9]*/comm", 0, NULL, &processes);
    for (size_t i = 0; i < processes.gl_pathc && found == NULL; i++) {
        char name[16];
        FILE *file = fopen(processes.gl_pathv[i], "r");
        if (file == NULL) {
            continue;
        }
        if (fscanf(file, "%15s", name) == 1) {
            found = strcmp(name, hub) == 0 ? hub : strcmp(name, server) == 0 ? server : NULL;
        }
        fclose(file);
    }
    globfree(&processes);
    return found != NULL ? found : server;
}

int main(void) {
    char *program = running_program();
    execlp(program, program, "--healthcheck", (char *)NULL);
    perror(program);
    return 1;
}
