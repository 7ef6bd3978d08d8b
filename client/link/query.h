/* Asks servers for their name, players and ping. Nothing here blocks, and no socket is opened
   before the first question. A question is sent once: ask again to refresh, or after a loss. */
#pragma once

#include "proto/io/address.h"
#include "proto/link/a2s.h"

typedef struct Query Query;

typedef struct QueryAnswer {
    NetAddress address;
    ServerInfo info; /* a stranger's text: clean it with words_clean_line before showing it */
    uint32_t ping_ms;
} QueryAnswer;

Query *query_create(void);
void query_destroy(Query *query);

void query_ask(Query *query, NetAddress server);

/* Broadcasts one question to that port on each of this machine's networks. */
void query_search_lan(Query *query, uint16_t port);

/* Call every frame until it is false. A server answers each question that reaches it. */
bool query_next(Query *query, QueryAnswer *answer);
