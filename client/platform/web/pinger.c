/* A page can ping only its hub's members, since it needs their WebRTC offers. */
#include "client/platform/pinger.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/web/browser.h"

enum { PINGS_AT_ONCE = 8 };

typedef struct PagePing {
    bool is_busy;
    uint32_t tag;
    uint32_t number; /* the page's; 0 for a guest */
} PagePing;

struct Pinger {
    PagePing pings[PINGS_AT_ONCE];
};

Pinger *pinger_create(void) {
    return memory_new(1, sizeof(Pinger));
}

void pinger_destroy(Pinger *pinger) {
    free(pinger);
}

bool pinger_ask(Pinger *pinger, const HubServer *server, uint32_t tag) {
    for (size_t i = 0; i < PINGS_AT_ONCE; i++) {
        PagePing *ping = &pinger->pings[i];
        if (!ping->is_busy) {
            char member[INVITE_TEXT_SIZE];
            invite_format_address(&server->invite, member);
            uint32_t number = server->is_member ? browser_ping_start(member) : 0;
            *ping = (PagePing){number != 0 || !server->is_member, tag, number};
            return ping->is_busy;
        }
    }
    return false;
}

bool pinger_next(Pinger *pinger, PingResult *result) {
    for (size_t i = 0; i < PINGS_AT_ONCE; i++) {
        PagePing *ping = &pinger->pings[i];
        if (!ping->is_busy) {
            continue;
        }
        int32_t ms = ping->number != 0 ? browser_ping_take(ping->number) : BROWSER_PING_NONE;
        if (ms != BROWSER_PING_PENDING) {
            *result = (PingResult){ping->tag, ms >= 0, ms >= 0 ? (uint32_t)ms : 0};
            ping->is_busy = false;
            return true;
        }
    }
    return false;
}
