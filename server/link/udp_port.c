#include "server/link/udp_port.h"

#include <asm/socket.h>
#include <errno.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/link/datagram.h"

#define READ_INTERVAL_MAX MILLISECONDS(50)

enum {
    BATCH_SIZE = 64,
    SOCKET_BUFFER_BYTES = 4 << 20,
    BUFFER_BYTES_PER_DATAGRAM = 1024, /* what the system charges for a small one, rounded up */
    LOCAL_ADDRESS_SPACE = CMSG_SPACE(sizeof(struct in_pktinfo)),
};

/* What goes with a datagram: its two addresses, and the time at which the system received it. */
typedef struct UdpEnvelope {
    struct sockaddr_in remote;
    struct iovec vector;
    _Alignas(struct cmsghdr) char control[LOCAL_ADDRESS_SPACE + CMSG_SPACE(sizeof(struct timeval))];
} UdpEnvelope;

typedef struct UdpBatch {
    struct mmsghdr messages[BATCH_SIZE];
    UdpEnvelope envelopes[BATCH_SIZE];
    unsigned count;
    uint8_t bytes[BATCH_SIZE * UDP_DATAGRAM_MAX];
} UdpBatch;

struct UdpPort {
    int socket;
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
                                                     .msg_control = envelope->control,
                                                     .msg_controllen = LOCAL_ADDRESS_SPACE};
    }
}

static bool set_option(const UdpPort *port, int level, int name, int value) {
    return setsockopt(port->socket, level, name, &value, sizeof value) == 0;
}

static bool open_socket(UdpPort *port, NetAddress address) {
    struct sockaddr_in local = {
        .sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = {address.ip}};
    port->socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (port->socket < 0 || !set_option(port, IPPROTO_IP, IP_PKTINFO, 1) ||
        bind(port->socket, (struct sockaddr *)&local, sizeof local) != 0) {
        return false;
    }
    getsockname(port->socket, (struct sockaddr *)&local, &(socklen_t){sizeof local});
    port->address = (NetAddress){address.ip, ntohs(local.sin_port)};
    set_option(port, SOL_SOCKET, SO_TIMESTAMP, 1);

    /* The system may grant less, so the size is read back. */
    set_option(port, SOL_SOCKET, SO_SNDBUF, SOCKET_BUFFER_BYTES);
    set_option(port, SOL_SOCKET, SO_RCVBUF, SOCKET_BUFFER_BYTES);
    getsockopt(port->socket, SOL_SOCKET, SO_RCVBUF, &port->counters.receive_buffer_bytes,
               &(socklen_t){sizeof(int)});
    return true;
}

UdpPort *udp_port_create(NetAddress address, Error *error) {
    UdpPort *port = memory_new(1, sizeof *port);
    if (!open_socket(port, address)) {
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
        close(port->socket);
        free(port);
    }
}

NetAddress udp_port_address(const UdpPort *port) {
    return port->address;
}

int udp_port_socket(const UdpPort *port) {
    return port->socket;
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

static bool refill(UdpPort *port) {
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        port->in.messages[i].msg_hdr.msg_controllen = sizeof port->in.envelopes[i].control;
    }
    int count = recvmmsg(port->socket, port->in.messages, BATCH_SIZE, 0, NULL);
    port->counters.system_calls++;
    port->drained = count < BATCH_SIZE;
    port->in.count = count > 0 ? (unsigned)count : 0;
    port->next_in = 0;
    return count > 0;
}

static void read_control(const UdpPort *port, struct msghdr *message, UdpDatagram *datagram) {
    for (struct cmsghdr *at = CMSG_FIRSTHDR(message); at != NULL; at = CMSG_NXTHDR(message, at)) {
        if (at->cmsg_level == IPPROTO_IP) {
            /* For a broadcast, this field has the address of the interface that took it. */
            struct in_pktinfo info;
            memcpy(&info, CMSG_DATA(at), sizeof info);
            datagram->path.local = peer_address_from_ipv4(info.ipi_spec_dst.s_addr);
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
        (UdpDatagram){.path = {.remote = peer_address_from_ipv4(envelope->remote.sin_addr.s_addr),
                               .remote_port = ntohs(envelope->remote.sin_port)},
                      .bytes = envelope->vector.iov_base,
                      .size = (message->msg_hdr.msg_flags & MSG_TRUNC) == 0 ? message->msg_len : 0,
                      .arrived_at = port->now};
    read_control(port, &message->msg_hdr, datagram);
    port->read_this_round++;
    port->counters.datagrams_in++;
    port->counters.bytes_in += message->msg_len + DATAGRAM_HEADERS;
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
    UdpEnvelope *envelope = &port->out.envelopes[port->out.count];
    envelope->vector = (struct iovec){bytes, size};
    envelope->remote = (struct sockaddr_in){.sin_family = AF_INET,
                                            .sin_port = htons(path->remote_port),
                                            .sin_addr = {peer_address_to_ipv4(path->remote)}};
    const struct in_pktinfo info = {.ipi_spec_dst = {peer_address_to_ipv4(path->local)}};
    struct cmsghdr *control = port->out.messages[port->out.count++].msg_hdr.msg_control;
    *control = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof info), .cmsg_level = IPPROTO_IP, .cmsg_type = IP_PKTINFO};
    memcpy(CMSG_DATA(control), &info, sizeof info);
    port->out_bytes += size;
    port->counters.datagrams_out++;
    port->counters.bytes_out += size + DATAGRAM_HEADERS;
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
