/* The game's UDP port, read and written many datagrams a system call. On 0.0.0.0 it also takes
   IPv6, where the system has it. On one address it also hears that network's broadcasts. Nothing
   here blocks. */
#pragma once

#include <sys/uio.h>

#include "proto/io/address.h"
#include "server/link/link.h"

enum { UDP_DATAGRAM_MAX = 1500 };

typedef struct UdpPort UdpPort;

/* `local` is the address that was asked. A reply must leave from it, or it is not recognised. */
typedef struct UdpPath {
    PeerAddress remote, local;
    uint16_t remote_port;
} UdpPath;

static inline bool udp_path_same_remote(const UdpPath *a, const UdpPath *b) {
    return a->remote_port == b->remote_port && peer_address_equal(a->remote, b->remote);
}

typedef struct UdpDatagram {
    UdpPath path;
    const uint8_t *bytes; /* good until the next is received */
    size_t size;          /* 0 also for one over UDP_DATAGRAM_MAX */
    Microseconds arrived_at;
} UdpDatagram;

UdpPort *udp_port_create(NetAddress address, Error *error);
void udp_port_destroy(UdpPort *port);

/* With the real port, if port 0 was asked for. */
NetAddress udp_port_address(const UdpPort *port);
bool udp_port_has_ipv6(const UdpPort *port);

/* Only to wait on: it is readable when a datagram has come. */
int udp_port_socket(const UdpPort *port);

/* A round of reading begins, receives until that is false or time is up, and ends. The end returns
   the time by which the next must begin, for the socket's buffer not to fill. */
void udp_port_begin_reading(UdpPort *port, Microseconds now);
bool udp_port_receive(UdpPort *port, UdpDatagram *datagram);
Microseconds udp_port_end_reading(UdpPort *port);

/* Queues one datagram, which leaves when the batch is full or at the next flush. */
void udp_port_send(UdpPort *port, const UdpPath *path, const struct iovec *parts, size_t count);
void udp_port_flush(UdpPort *port);

/* The traffic of every protocol on the port. */
void udp_port_add_counters(const UdpPort *port, LinkCounters *sum);
