/* Carries a browser's WebSocket to a member, for players whose UDP is blocked. Past the two opening
   handshakes it copies bytes, and reads none of them. */
#pragma once

#include "server/host/http/http_server.h"
#include "server/hub/directory.h"

typedef struct Relays Relays;

Relays *relays_create(uv_loop_t *loop);

/* Call once the loop has closed its handles. Takes NULL. */
void relays_destroy(Relays *relays);

/* Whether that player may have one more. A limit of 0 is none. */
bool relays_allow(const Relays *relays, PeerAddress client, uint32_t per_address);

/* Takes over the browser's socket, and closes it if `member` is NULL. */
void relays_open(Relays *relays, const HttpHandover *browser, const ServerEntry *member,
                 const char *token, Microseconds now);

/* Ends those on which nothing has moved for a while. */
void relays_expire(Relays *relays, Microseconds now);

uint32_t relays_count(const Relays *relays);

/* Follows a member's answer to the opening handshake. It starts as zero. */
typedef struct RelayHead {
    uint32_t size, line_end; /* the bytes so far, and how many of the blank line's four */
    bool is_whole, is_wrong;
} RelayHead;

/* Returns how many of these bytes belong to it. */
size_t relay_head_take(RelayHead *head, const char *bytes, size_t size);
