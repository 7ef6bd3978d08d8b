/* Checks a request to the admin port, and hands it to its route. docs/configuration.md describes
   each. */
#pragma once

#include "server/host/admin/routes.h"

enum { ADMIN_KEYS_MAX = 8 };

typedef struct AdminRoute {
    const char *method, *path;
    HttpReply (*handle)(const AdminCall *call);
    bool open;                            /* needs no token */
    const char *keys[ADMIN_KEYS_MAX + 1]; /* that its body may have */
} AdminRoute;

/* `own_routes` ends with a NULL path. Those that a server and a hub share come on top of them. */
HttpReply admin_handle(const AdminRoute *own_routes, const char *token, AdminCall call);
