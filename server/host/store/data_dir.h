/* What a server keeps in its data directory. Several servers may share one. A hub keeps the same
   files, but shares with nobody, or a member's results would be there twice. */
#pragma once

#include "server/host/settings/config.h"
#include "server/host/store/store.h"

typedef struct DataDir {
    bool usable; /* if not, the key is temporary and the store is in memory */
    bool is_new; /* it had no database */
    KeyPair identity;
    Store *store;
    int lock; /* while it is usable */
} DataDir;

/* False if the directory cannot be used. Only a default one that holds nothing is done without. */
bool data_dir_open(DataDir *data, const HostConfig *config, Error *error);

/* False if changes to the database were lost. Takes one that never opened. */
bool data_dir_close(DataDir *data);

/* Makes the directory, and holds it: together with other servers, or `alone`. Returns a descriptor
   to close, or -1. */
int data_dir_lock(const HostConfig *config, bool alone, Error *error);

/* The configured admin token, or else the directory's, which only a server may `create`. */
bool data_dir_token(const HostConfig *config, bool create, char token[TOKEN_SIZE], Error *error);

/* Where a running server's admin routes are, for `ctl` and `--healthcheck`. There is one note for
   each configured game port, 0 included. */
typedef struct AdminNote {
    NetAddress admin;
    uint16_t game_port;
} AdminNote;

void admin_note_write(const HostConfig *config, AdminNote note);
bool admin_note_read(const HostConfig *config, AdminNote *note);
void admin_note_remove(const HostConfig *config, AdminNote note);
