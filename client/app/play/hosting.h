/* A game for friends: the ratsnake-server that lies beside this program, as a child process. */
#pragma once

#include "client/app/store/settings.h"

typedef struct Hosting Hosting;

typedef struct HostingDef {
    const PlayerSettings *settings;
    const char *name, *password;
    const char *data_folder;
} HostingDef;

Hosting *hosting_start(const HostingDef *def, Error *error);

/* Tells the players, and waits for the server to finish its replays. */
void hosting_stop(Hosting *hosting);

/* Reads the server's output. Call it every frame. */
void hosting_update(Hosting *hosting);

/* What to give to friends, or NULL while the server is starting. */
const Invite *hosting_invite(const Hosting *hosting);

/* Why the server has stopped, or NULL while it runs. */
const char *hosting_failure(const Hosting *hosting);
