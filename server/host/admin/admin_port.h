/* The admin port, its token, and the note by which `ctl` finds it. */
#pragma once

#include "server/host/http/http_server.h"
#include "server/host/store/data_dir.h"

typedef struct AdminPort {
    HttpServer *http;       /* NULL if it is switched off */
    char token[TOKEN_SIZE]; /* if empty, no token is accepted */
    AdminNote note;
} AdminPort;

typedef struct AdminPortDef {
    uv_loop_t *loop;
    const HostConfig *config;
    const DataDir *data;
    uint16_t main_port; /* that players use, and which tells this program from others */
    HttpHandler handler;
    void *context;
} AdminPortDef;

/* All of these do nothing if it is switched off. */
bool admin_port_open(AdminPort *port, const AdminPortDef *def, Error *error);
void admin_port_announce(const AdminPort *port);
void admin_port_load_token(AdminPort *port, const HostConfig *config);

/* Removes the note. */
void admin_port_withdraw(const AdminPort *port, const HostConfig *config);
