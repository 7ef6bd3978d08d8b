#include "server/link/peer_table.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"

enum { LINKS_MAX = 4 };

typedef struct PeerEntry {
    ServerLink *link; /* NULL while the number is free */
    uint32_t slot;
    bool open; /* the host knows of it */
    PeerAddress address;
} PeerEntry;

struct PeerTable {
    LinkLimits limits;
    PeerHooks hooks;
    ServerLink *links[LINKS_MAX];
    uint32_t link_count, reserved;
    PeerEntry peers[PEERS_MAX];
};

PeerTable *peer_table_create(LinkLimits limits, PeerHooks hooks) {
    PeerTable *table = memory_new(1, sizeof *table);
    table->limits = limits;
    table->hooks = hooks;
    return table;
}

/* The last goes first, since it may share an earlier one's port. */
void peer_table_destroy(PeerTable *table) {
    for (uint32_t i = table->link_count; i-- > 0;) {
        table->links[i]->kind->destroy(table->links[i]);
    }
    free(table);
}

void peer_table_add_link(PeerTable *table, ServerLink *link) {
    CHECK(table->link_count < LINKS_MAX);
    table->links[table->link_count++] = link;
}

void peer_table_set_limits(PeerTable *table, LinkLimits limits) {
    table->limits = limits;
}

LinkLimits peer_table_limits(const PeerTable *table) {
    return table->limits;
}

static const PeerEntry *find_open(const PeerTable *table, PeerId peer) {
    CHECK(peer < PEERS_MAX);
    return table->peers[peer].open ? &table->peers[peer] : NULL;
}

void peer_table_send(PeerTable *table, PeerId peer, Channel channel, const uint8_t *packet,
                     size_t size) {
    const PeerEntry *entry = find_open(table, peer);
    if (entry != NULL) {
        entry->link->packet_bytes_out += size;
        entry->link->kind->send(entry->link, entry->slot, channel, packet, size);
    }
}

void peer_table_close(PeerTable *table, PeerId peer) {
    const PeerEntry *entry = find_open(table, peer);
    if (entry != NULL) {
        table->peers[peer].open = false;
        entry->link->kind->close(entry->link, entry->slot);
    }
}

uint32_t peer_table_ping_ms(const PeerTable *table, PeerId peer) {
    const PeerEntry *entry = find_open(table, peer);
    return entry != NULL ? entry->link->kind->ping_ms(entry->link, entry->slot) : 0;
}

const char *peer_table_link_name(const PeerTable *table, PeerId peer) {
    const PeerEntry *entry = find_open(table, peer);
    return entry != NULL ? entry->link->kind->name : "";
}

Microseconds peer_table_service(PeerTable *table) {
    Microseconds soonest = UINT64_MAX;
    for (uint32_t i = 0; i < table->link_count; i++) {
        Microseconds due = table->links[i]->kind->service(table->links[i]);
        soonest = due < soonest ? due : soonest;
    }
    return soonest;
}

/* The last goes first, so that what it queues on a shared port leaves in the owner's batches. */
void peer_table_flush(PeerTable *table) {
    for (uint32_t i = table->link_count; i-- > 0;) {
        table->links[i]->kind->flush(table->links[i]);
    }
}

bool peer_table_is_idle(const PeerTable *table) {
    bool idle = true;
    for (uint32_t i = 0; i < table->link_count; i++) {
        idle = idle && table->links[i]->kind->is_idle(table->links[i]);
    }
    return idle;
}

LinkCounters peer_table_counters(const PeerTable *table, const char *link_name) {
    LinkCounters sum = {0};
    for (uint32_t i = 0; i < table->link_count; i++) {
        if (link_name == NULL || strcmp(link_name, table->links[i]->kind->name) == 0) {
            table->links[i]->kind->add_counters(table->links[i], &sum);
            sum.packet_bytes_in += table->links[i]->packet_bytes_in;
            sum.packet_bytes_out += table->links[i]->packet_bytes_out;
        }
    }
    return sum;
}

PeerVerdict peer_table_reserve(PeerTable *table, ServerLink *link, uint32_t slot,
                               PeerAddress address, PeerId *peer) {
    if (table->reserved >= table->limits.slots || table->reserved == PEERS_MAX) {
        return PEER_TABLE_FULL;
    }
    uint32_t neighbours = 0;
    for (PeerId i = PEERS_MAX; i-- > 0;) {
        if (table->peers[i].link == NULL) {
            *peer = i;
        } else {
            neighbours +=
                peer_address_limit_key(table->peers[i].address) == peer_address_limit_key(address);
        }
    }
    if (table->limits.slots_per_address > 0 && neighbours >= table->limits.slots_per_address) {
        return PEER_ADDRESS_FULL;
    }
    table->peers[*peer] = (PeerEntry){.link = link, .slot = slot, .address = address};
    table->reserved++;
    return PEER_RESERVED;
}

void peer_table_open(PeerTable *table, PeerId peer, Microseconds now) {
    CHECK(find_open(table, peer) == NULL && table->peers[peer].link != NULL);
    table->peers[peer].open = true;
    table->hooks.connected(table->hooks.context, peer, table->peers[peer].address, now);
}

void peer_table_deliver(PeerTable *table, PeerId peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds arrived_at) {
    if (find_open(table, peer) != NULL) {
        table->peers[peer].link->packet_bytes_in += size;
        table->hooks.received(table->hooks.context, peer, channel, packet, size, arrived_at);
    }
}

void peer_table_release(PeerTable *table, PeerId peer, Microseconds now) {
    bool was_open = find_open(table, peer) != NULL;
    CHECK(table->peers[peer].link != NULL);
    table->peers[peer] = (PeerEntry){0};
    table->reserved--;
    if (was_open) {
        table->hooks.lost(table->hooks.context, peer, now);
    }
}
