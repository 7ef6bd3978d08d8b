/* The link of desktop clients: ENet behind its guards, and status queries, on the game's port. */
#pragma once

#include "server/link/enet/guard.h"
#include "server/link/peer_table.h"

typedef struct EnetLink EnetLink;

/* The link joins the table, which owns it. It reads and flushes the port, which must outlast it. */
EnetLink *enet_link_create(PeerTable *table, UdpPort *port, QueryHook query, Error *error);

/* Another protocol on the same port. It sees each datagram first, unless that is empty, and keeps
   it from ENet by returning true. It sends with udp_port_send. */
typedef struct PortGuest {
    void *context;
    bool (*claim)(void *context, const UdpDatagram *datagram);
} PortGuest;

void enet_link_share_port(EnetLink *link, PortGuest guest);

/* Whether the path's remote end has a connection here, be it opening or closing. This looks at
   every slot, so ask once for a new source and not for each datagram. */
bool enet_link_has_peer(const EnetLink *link, const UdpPath *path);
