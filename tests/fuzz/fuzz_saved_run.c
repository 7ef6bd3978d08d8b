/* A saved solo run, taken up by a real client that draws it. */
#include <stdlib.h>

#include "tests/fuzz/rig.h"
#include "tests/fuzz/scenes.h"

enum { TICKS = 8 };

void fuzz_one(Bytes input) {
    Rig *rig = rig_create(0);
    Error error;
    if (server_restore_run(rig->server, input.data, input.size, &error)) {
        Client *client = rig_add_client(rig, 0, (ClientDef){.name = "Ada"});
        rig_run(rig, TICKS);
        scene_check(client_scene(client));
        size_t size;
        free(server_save_run(rig->server, &size));
    }
    rig_destroy(rig);
}

void fuzz_write_seeds(void) {
    for (unsigned variant = 0; variant < RIG_VARIANTS; variant++) {
        Rig *rig = rig_create(variant);
        rig_add_client(rig, 0, (ClientDef){.name = "Ada"});
        rig_run(rig, 30);
        size_t size;
        uint8_t *bytes = server_save_run(rig->server, &size);
        CHECK(bytes != NULL);
        seed_write((Bytes){bytes, size});
        free(bytes);
        rig_destroy(rig);
    }
}
