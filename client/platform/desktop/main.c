#include "client/app/app.h"

int main(int argc, char **argv) {
    Launch launch;
    int status;
    if (!launch_parse(argc, argv, &launch, &status)) {
        return status;
    }
    App *app = app_create(&launch, &status);
    if (app) {
        status = app_run(app);
        app_destroy(app);
    }
    return status;
}
