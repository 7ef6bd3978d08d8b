#include "server/link/udp_port.h"

#include <asm/socket.h>
#include <errno.h>
#include <ifaddrs.h>
#include <linux/sock_diag.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/io/socket_address.h"
#include "proto/link/datagram.h"

#define READ_INTERVAL_MAX MILLISECONDS(50)

enum {
    BATCH_SIZE = 64,
    SOCKET_BUFFER_BYTES = 4 << 20,
    BUFFER_BYTES_PER_DATAGRAM = 1024, /* what the system charges for a small one, rounded up */
    CONTROL_SPACE = CMSG_SPACE(sizeof(struct in_pktinfo)) + CMSG_SPACE(sizeof(struct in6_pktinfo)) +
                    CMSG_SPACE(sizeof(struct timeval)),
};

/* What goes with a datagram: its two addresses, and the time at which the system received it. */
typedef struct UdpEnvelope {
    SocketAddress remote;
    struct iovec vector;
    _Alignas(struct cmsghdr) char control[CONTROL_SPACE];
} UdpEnvelope;

typedef struct UdpBatch {
    struct mmsghdr messages[BATCH_SIZE];
    UdpEnvelope envelopes[BATCH_SIZE];
    unsigned count;
    uint8_t bytes[BATCH_SIZE * UDP_DATAGRAM_MAX];
} UdpBatch;

struct UdpPort {
    int socket;
    int broadcasts; /* a socket bound to one address hears none, so this one does; or -1 */
    int either;     /* readable when one of the two is; or -1 */
    bool has_ipv6;
    NetAddress address;
    LinkCounters counters;
    Microseconds now, wall_now, read_before; /* when this round of reading began, and the last */
    uint64_t read_this_round;
    unsigned next_in;
    bool drained;     /* the last read came back short, so another would find nothing */
    size_t out_bytes; /* outgoing datagrams lie end to end, to touch few cache lines */
    UdpBatch in, out;
};

static void prepare(UdpBatch *batch) {
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        UdpEnvelope *envelope = &batch->envelopes[i];
        envelope->vector = (struct iovec){batch->bytes + i * UDP_DATAGRAM_MAX, UDP_DATAGRAM_MAX};
        batch->messages[i].msg_hdr = (struct msghdr){.msg_name = &envelope->remote,
                                                     .msg_namelen = sizeof envelope->remote,
                                                     .msg_iov = &envelope->vector,
                                                     .msg_iovlen = 1,
                                                     .msg_control = envelope->control};
    }
}

static bool set_option(int socket, int level, int name, int value) {
    return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

static int new_socket(int family) {
    return socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static bool bind_ipv4(int socket, NetAddress address) {
    const SocketAddress local = {
        .v4 = {.sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = {address.ip}}};
    return bind(socket, &local.any, sizeof local.v4) == 0;
}

/* One socket takes both families, so a tick still needs one read and one write. */
static bool bind_everywhere(UdpPort *port, uint16_t number) {
    const SocketAddress local = {.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(number)}};
    port->socket = new_socket(AF_INET6);
    if (port->socket >= 0 && set_option(port->socket, IPPROTO_IPV6, IPV6_V6ONLY, 0) &&
        set_option(port->socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1) &&
        bind(port->socket, &local.any, sizeof local.v6) == 0) {
        return true;
    }
    close(port->socket);
    return false;
}

/* Only then does a datagram need a note of its local address, which costs on the way in and out. */
static bool listens_everywhere(const UdpPort *port) {
    return port->address.ip == htonl(INADDR_ANY);
}

static bool open_socket(UdpPort *port, NetAddress address) {
    port->has_ipv6 = address.ip == htonl(INADDR_ANY) && bind_everywhere(port, address.port);
    if (!port->has_ipv6) {
        port->socket = new_socket(AF_INET);
        if (port->socket < 0 || !bind_ipv4(port->socket, address)) {
            return false;
        }
    }
    SocketAddress local = {.v6 = {0}};
    getsockname(port->socket, &local.any, &(socklen_t){sizeof local});
    port->address = (NetAddress){address.ip, ntohs(local.v4.sin_port)}; /* IPv6's is there too */
    set_option(port->socket, SOL_SOCKET, SO_TIMESTAMP, 1);

    /* The system may grant less, so the size is read back. */
    set_option(port->socket, SOL_SOCKET, SO_SNDBUF, SOCKET_BUFFER_BYTES);
    set_option(port->socket, SOL_SOCKET, SO_RCVBUF, SOCKET_BUFFER_BYTES);
    getsockopt(port->socket, SOL_SOCKET, SO_RCVBUF, &port->counters.receive_buffer_bytes,
               &(socklen_t){sizeof(int)});
    return !listens_everywhere(port) || set_option(port->socket, IPPROTO_IP, IP_PKTINFO, 1);
}

static uint32_t ipv4_of(const struct sockaddr *address) {
    struct sockaddr_in four;
    memcpy(&four, address, sizeof four);
    return four.sin_addr.s_addr;
}

/* 0 if the address is on no network that has one. A network whose cable is still out counts. */
static uint32_t broadcast_address_of(uint32_t ip) {
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0) {
        return 0;
    }
    uint32_t broadcast = ip;
    for (const struct ifaddrs *at = interfaces; at != NULL; at = at->ifa_next) {
        if (at->ifa_addr != NULL && at->ifa_addr->sa_family == AF_INET &&
            (at->ifa_flags & IFF_BROADCAST) != 0 && ipv4_of(at->ifa_addr) == ip) {
            broadcast = ip | ~ipv4_of(at->ifa_netmask);
        }
    }
    freeifaddrs(interfaces);
    return broadcast != ip ? broadcast : 0;
}

static bool watch_socket(const UdpPort *port, int socket) {
    struct epoll_event readable = {.events = EPOLLIN};
    return epoll_ctl(port->either, EPOLL_CTL_ADD, socket, &readable) == 0;
}

/* Servers on other addresses of the same network share the broadcast address, and each hears all.
   If some other program keeps it to itself, the server still serves those who know where it is. */
static bool hear_broadcasts(UdpPort *port) {
    const NetAddress everybody = {broadcast_address_of(port->address.ip), port->address.port};
    if (everybody.ip == 0) {
        return true;
    }
    port->broadcasts = new_socket(AF_INET);
    if (!set_option(port->broadcasts, SOL_SOCKET, SO_REUSEADDR, 1) ||
        !bind_ipv4(port->broadcasts, everybody)) {
        close(port->broadcasts);
        port->broadcasts = -1;
        return true;
    }
    port->either = epoll_create1(EPOLL_CLOEXEC);
    return port->either >= 0 && watch_socket(port, port->socket) &&
           watch_socket(port, port->broadcasts);
}

UdpPort *udp_port_create(NetAddress address, Error *error) {
    UdpPort *port = memory_new(1, sizeof *port);
    port->broadcasts = port->either = -1;
    if (!open_socket(port, address) || !hear_broadcasts(port)) {
        const char *reason = errno == EADDRINUSE ? "the port is already in use" : strerror(errno);
        char text[ADDRESS_TEXT_SIZE];
        error_set(error, "cannot listen on UDP %s: %s", net_address_format(address, text), reason);
        udp_port_destroy(port);
        return NULL;
    }
    prepare(&port->in);
    prepare(&port->out);
    return port;
}

void udp_port_destroy(UdpPort *port) {
    if (port != NULL) {
        close(port->either);
        close(port->broadcasts);
        close(port->socket);
        free(port);
    }
}

NetAddress udp_port_address(const UdpPort *port) {
    return port->address;
}

int udp_port_socket(const UdpPort *port) {
    return port->either >= 0 ? port->either : port->socket;
}

bool udp_port_has_ipv6(const UdpPort *port) {
    return port->has_ipv6;
}

static Microseconds from_timeval(struct timeval time) {
    return SECONDS(time.tv_sec) + (Microseconds)time.tv_usec;
}

void udp_port_begin_reading(UdpPort *port, Microseconds now) {
    struct timeval wall;
    gettimeofday(&wall, NULL);
    port->wall_now = from_timeval(wall);
    port->read_before = port->now;
    port->now = now;
    port->read_this_round = 0;
    port->drained = false;
}

static void read_batch(UdpPort *port, int socket) {
    UdpBatch *in = &port->in;
    int count = recvmmsg(socket, in->messages + in->count, BATCH_SIZE - in->count, 0, NULL);
    port->counters.system_calls++;
    in->count += count > 0 ? (unsigned)count : 0;
}

static bool refill(UdpPort *port) {
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        port->in.messages[i].msg_hdr.msg_namelen = sizeof port->in.envelopes[i].remote;
        port->in.messages[i].msg_hdr.msg_controllen = sizeof port->in.envelopes[i].control;
    }
    port->in.count = port->next_in = 0;
    read_batch(port, port->socket);
    if (port->in.count < BATCH_SIZE && port->broadcasts >= 0) {
        read_batch(port, port->broadcasts);
    }
    port->drained = port->in.count < BATCH_SIZE;
    return port->in.count > 0;
}

/* The local address is the bound one, until a control message says otherwise. */
static UdpPath path_from(const UdpPort *port, const SocketAddress *remote) {
    UdpPath path = {.local = peer_address_from_ipv4(port->address.ip),
                    .remote_port = ntohs(remote->v4.sin_port)};
    if (remote->any.sa_family == AF_INET6) {
        memcpy(path.remote.bytes, &remote->v6.sin6_addr, sizeof path.remote.bytes);
    } else {
        path.remote = peer_address_from_ipv4(remote->v4.sin_addr.s_addr);
    }
    return path;
}

static void read_control(const UdpPort *port, struct msghdr *message, UdpDatagram *datagram) {
    for (struct cmsghdr *at = CMSG_FIRSTHDR(message); at != NULL; at = CMSG_NXTHDR(message, at)) {
        if (at->cmsg_level == IPPROTO_IP) {
            /* For a broadcast, this field has the address of the interface that took it. */
            struct in_pktinfo info;
            memcpy(&info, CMSG_DATA(at), sizeof info);
            datagram->path.local = peer_address_from_ipv4(info.ipi_spec_dst.s_addr);
        } else if (at->cmsg_level == IPPROTO_IPV6) {
            if (!peer_address_is_ipv4(datagram->path.remote)) {
                memcpy(datagram->path.local.bytes, CMSG_DATA(at), sizeof(struct in6_addr));
            }
        } else {
            /* The stamp goes by the wall clock, which may jump, so the result is bounded. */
            struct timeval stamp;
            memcpy(&stamp, CMSG_DATA(at), sizeof stamp);
            Microseconds time =
                time_since(port->now, time_since(port->wall_now, from_timeval(stamp)));
            datagram->arrived_at = time > port->read_before ? time : port->read_before;
        }
    }
}

bool udp_port_receive(UdpPort *port, UdpDatagram *datagram) {
    if (port->next_in == port->in.count && (port->drained || !refill(port))) {
        return false;
    }
    const UdpEnvelope *envelope = &port->in.envelopes[port->next_in];
    struct mmsghdr *message = &port->in.messages[port->next_in++];
    *datagram =
        (UdpDatagram){.path = path_from(port, &envelope->remote),
                      .bytes = envelope->vector.iov_base,
                      .size = (message->msg_hdr.msg_flags & MSG_TRUNC) == 0 ? message->msg_len : 0,
                      .arrived_at = port->now};
    read_control(port, &message->msg_hdr, datagram);
    port->read_this_round++;
    port->counters.datagrams_in++;
    port->counters.bytes_in += message->msg_len + datagram_headers(datagram->path.remote);
    return true;
}

/* The time is that at which a quarter of the socket's buffer is full, at the rate just seen. */
Microseconds udp_port_end_reading(UdpPort *port) {
    uint64_t room = port->counters.receive_buffer_bytes / BUFFER_BYTES_PER_DATAGRAM / 4;
    Microseconds since = port->now - port->read_before;
    since = since < READ_INTERVAL_MAX ? since : READ_INTERVAL_MAX;
    uint64_t arrived = port->read_this_round;
    Microseconds span = arrived > room / 8 ? since * room / arrived : READ_INTERVAL_MAX;
    return port->now + (span < READ_INTERVAL_MAX ? span : READ_INTERVAL_MAX);
}

static void set_control(struct msghdr *message, int level, int type, const void *data,
                        size_t size) {
    struct cmsghdr *control = message->msg_control;
    *control = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(control), data, size);
    message->msg_controllen = CMSG_SPACE(size);
}

/* A socket of both families also takes IPv4's own kinds of address and control message. */
static void set_path(struct msghdr *message, const UdpPath *path) {
    SocketAddress *remote = message->msg_name;
    if (peer_address_is_ipv4(path->remote)) {
        remote->v4 = (struct sockaddr_in){.sin_family = AF_INET,
                                          .sin_port = htons(path->remote_port),
                                          .sin_addr = {peer_address_to_ipv4(path->remote)}};
        const struct in_pktinfo info = {.ipi_spec_dst = {peer_address_to_ipv4(path->local)}};
        set_control(message, IPPROTO_IP, IP_PKTINFO, &info, sizeof info);
    } else {
        remote->v6 =
            (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(path->remote_port)};
        memcpy(&remote->v6.sin6_addr, path->remote.bytes, sizeof path->remote.bytes);
        struct in6_pktinfo info = {0};
        memcpy(&info.ipi6_addr, path->local.bytes, sizeof path->local.bytes);
        set_control(message, IPPROTO_IPV6, IPV6_PKTINFO, &info, sizeof info);
    }
}

void udp_port_send(UdpPort *port, const UdpPath *path, const struct iovec *parts, size_t count) {
    if (port->out.count == BATCH_SIZE) {
        udp_port_flush(port);
    }
    uint8_t *bytes = port->out.bytes + port->out_bytes;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        CHECK(size + parts[i].iov_len <= UDP_DATAGRAM_MAX);
        memcpy(bytes + size, parts[i].iov_base, parts[i].iov_len);
        size += parts[i].iov_len;
    }
    port->out.envelopes[port->out.count].vector = (struct iovec){bytes, size};
    struct msghdr *message = &port->out.messages[port->out.count++].msg_hdr;
    set_path(message, path);
    if (!listens_everywhere(port)) {
        message->msg_controllen = 0;
    }
    port->out_bytes += size;
    port->counters.datagrams_out++;
    port->counters.bytes_out += size + datagram_headers(path->remote);
}

/* A datagram that fails is skipped, so that one bad address holds up nobody else. */
void udp_port_flush(UdpPort *port) {
    UdpBatch *out = &port->out;
    for (unsigned done = 0; done < out->count;) {
        int sent = sendmmsg(port->socket, out->messages + done, out->count - done, MSG_NOSIGNAL);
        port->counters.system_calls++;
        port->counters.send_failures += sent <= 0;
        done += sent > 0 ? (unsigned)sent : 1;
    }
    out->count = 0;
    port->out_bytes = 0;
}

void udp_port_add_counters(const UdpPort *port, LinkCounters *sum) {
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    getsockopt(port->socket, SOL_SOCKET, SO_MEMINFO, memory, &(socklen_t){sizeof memory});
    sum->socket_drops += memory[SK_MEMINFO_DROPS];
    sum->datagrams_in += port->counters.datagrams_in;
    sum->datagrams_out += port->counters.datagrams_out;
    sum->bytes_in += port->counters.bytes_in;
    sum->bytes_out += port->counters.bytes_out;
    sum->send_failures += port->counters.send_failures;
    sum->system_calls += port->counters.system_calls;
    sum->receive_buffer_bytes += port->counters.receive_buffer_bytes;
}
