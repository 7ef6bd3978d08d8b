/* A client's ENet connection to one server, on a socket of its own. Nothing here blocks. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "proto/io/address.h"
#include "proto/wire.h"

typedef struct Dial Dial;

/* Called only from dial_service. */
typedef struct DialHooks {
    void *context;
    void (*opened)(void *context);
    void (*received)(void *context, Channel channel, const uint8_t *packet, size_t size);
    void (*lost)(void *context, const char *why);
} DialHooks;

/* Totals over every attempt, with IP and UDP headers. */
typedef struct DialTraffic {
    uint64_t bytes_down, bytes_up;
} DialTraffic;

Dial *dial_create(NetAddress server, DialHooks hooks);

/* For load tests. Over loopback a socket's filter runs in the sender's time, and would count as the
   server's cost. */
void dial_leave_unfiltered(Dial *dial);

void dial_destroy(Dial *dial); /* takes NULL */

/* These three fit ClientLink, and may be called from inside a hook. */
void dial_open(Dial *dial);
void dial_send(Dial *dial, Channel channel, const uint8_t *packet, size_t size);
void dial_close(Dial *dial);

/* Reads what has arrived, resends what is due, and sends what is queued. */
void dial_service(Dial *dial);
void dial_flush(Dial *dial);

/* True once the server has taken what was sent before a close, or has had a second to. */
bool dial_is_closed(const Dial *dial);

DialTraffic dial_traffic(const Dial *dial);
