/* Favourite and recent servers, in servers.ini. Passwords are never kept. */
#pragma once

#include "client/app/store/store.h"
#include "proto/io/address.h"

enum { KNOWN_SERVERS_MAX = 40, RECENT_SERVERS_MAX = 10 };

typedef struct KnownServer {
    char invite[INVITE_TEXT_SIZE];
    char name[SERVER_NAME_SIZE];
    bool favourite;
} KnownServer;

typedef struct KnownServers {
    KnownServer items[KNOWN_SERVERS_MAX]; /* the latest first */
    uint32_t count;
} KnownServers;

void servers_load(Notices *notices, KnownServers *servers);

/* Puts a server first. An empty name or fingerprint leaves the known one. */
void servers_remember(Notices *notices, const Invite *invite, const char *name);

/* Returns whether it now is one: not once favourites would crowd out the recent servers. */
bool servers_set_favourite(Notices *notices, const Invite *invite, bool favourite);
