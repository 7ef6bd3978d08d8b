/* Servers to choose from, with what each says of itself. It asks only those that were added, until
   server_list_search_lan. */
#pragma once

#include "proto/io/address.h"
#include "proto/wire.h"

typedef struct ServerList ServerList;

typedef enum Reach { REACH_ASKING, REACH_ANSWERED, REACH_SILENT, REACH_UNKNOWN_HOST } Reach;

typedef struct ListedServer {
    Invite invite;
    char name[SERVER_NAME_SIZE];
    bool favourite, on_lan;
    Reach reach;

    /* From its latest answer. */
    uint32_t players, ping_ms;
    bool has_password;
} ListedServer;

ServerList *server_list_create(void);

/* Takes NULL. */
void server_list_destroy(ServerList *list);

/* A full list, of 100, takes no more. */
void server_list_add(ServerList *list, const ListedServer *server);
void server_list_update(ServerList *list, Microseconds now);

/* The only thing in the game that broadcasts. Servers that answer are added. */
void server_list_search_lan(ServerList *list);

uint32_t server_list_count(const ServerList *list);
ListedServer *server_list_at(ServerList *list, uint32_t index);
