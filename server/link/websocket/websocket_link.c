/* Like the UDP port, the sockets are read once before each tick and written once after it. wslay
   makes and reads the frames, in memory. */
#include "server/link/websocket/websocket_link.h"

#include <errno.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/sha.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#include <wslay/wslay.h>

#include "base/check.h"
#include "base/limiter.h"
#include "base/memory.h"
#include "os/clock.h"

/* Pings go through a proxy, whose buffers the system knows nothing of. While an answer is overdue
   by the second of these, the client is not keeping up and gets no snapshots. */
#define PING_INTERVAL MILLISECONDS(500)
#define PONG_SLACK MILLISECONDS(500)
#define PONG_WAIT_MAX SECONDS(10)

/* Closing at once could reset the connection before the client has read its farewell. */
#define CLOSING_TIME_MAX SECONDS(1)

enum {
    READ_BYTES_MAX = 4096, /* from one client for one tick */
    BACKLOG_BYTES_MAX = 4 * SERVER_CONTROL_MAX,
    EVENTS_PER_CALL = 256,
    TCP_HEADERS = 52, /* IPv4 and TCP with its time stamps */
};

/* Several times what a client sends, with room for the burst after the longest stall. */
static const Rate FRAME_RATE = {SECONDS(1) / 200, 1000};

typedef struct WebsocketPeer {
    WebsocketLink *link;
    int socket;
    PeerId id;
    uint32_t slot, index; /* in the link's two lists */
    wslay_event_context_ptr frames;
    Limiter frame_limit;
    bool ended;            /* it is freed at the next service */
    Microseconds close_by; /* 0 until it is closing */

    const uint8_t *unread; /* while wslay reads */
    size_t unread_size;
    Microseconds arrived_at;

    uint64_t ping; /* what the unanswered one holds, or 0 */
    Microseconds pinged_at, round_trip;

    uint8_t *output;
    uint32_t output_size, output_capacity;
    size_t snapshot_size; /* of the newest, with its channel, until it is sent */
    uint8_t snapshot[1 + PACKET_MAX];
} WebsocketPeer;

struct WebsocketLink {
    ServerLink base;
    PeerTable *table;
    int readable; /* an epoll descriptor */
    Microseconds now;
    LinkCounters counters;
    WebsocketPeer *by_slot[PEERS_MAX];
    WebsocketPeer *peers[PEERS_MAX];
    uint32_t count;
};

bool websocket_accept_key(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]) {
    enum { KEY_LENGTH = 24 };
    char salted[] = "........................258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; /* RFC 6455 */
    if (strlen(key) != KEY_LENGTH) {
        return false;
    }
    memcpy(salted, key, KEY_LENGTH); // NOLINT(bugprone-not-null-terminated-result)
    uint8_t digest[SHA_DIGEST_LENGTH];
    SHA1((const uint8_t *)salted, strlen(salted), digest);
    sodium_bin2base64(accept, WEBSOCKET_ACCEPT_SIZE, digest, sizeof digest,
                      sodium_base64_VARIANT_ORIGINAL);
    return true;
}

static void begin_closing(WebsocketPeer *peer, uint16_t code, const char *why) {
    if (peer->close_by == 0) {
        peer->close_by = clock_now() + CLOSING_TIME_MAX;
        peer->snapshot_size = 0;

        /* wslay would put the close ahead of the messages that wait. */
        wslay_event_send(peer->frames);
        wslay_event_queue_close(peer->frames, code, (const uint8_t *)why, strlen(why));
    }
}

/* Reading. */

static ssize_t give_bytes(wslay_event_context_ptr frames, uint8_t *bytes, size_t capacity,
                          int flags, void *context) {
    (void)flags;
    WebsocketPeer *peer = context;
    size_t size = capacity < peer->unread_size ? capacity : peer->unread_size;
    if (size == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(bytes, peer->unread, size);
    peer->unread += size;
    peer->unread_size -= size;
    return (ssize_t)size;
}

static void count_frame(wslay_event_context_ptr frames,
                        const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    (void)frame;
    WebsocketPeer *peer = context;
    if (!limiter_take(&peer->frame_limit, FRAME_RATE, peer->link->now)) {
        peer->link->counters.over_limit++;
        peer->ended = true;
        wslay_event_shutdown_read(frames);
    }
}

static void take_message(wslay_event_context_ptr frames,
                         const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)frames;
    WebsocketPeer *peer = context;
    const uint8_t *bytes = message->msg;
    size_t size = message->msg_length;
    if (peer->ended || peer->close_by != 0) {
        return;
    }
    if (message->opcode == WSLAY_BINARY_FRAME && size > 1 && bytes[0] < CHANNEL_COUNT) {
        peer_table_deliver(peer->link->table, peer->id, (Channel)bytes[0], bytes + 1, size - 1,
                           peer->arrived_at);
    } else if (!wslay_is_ctrl_frame(message->opcode)) {
        peer->link->counters.malformed++;
        begin_closing(peer, WSLAY_CODE_UNSUPPORTED_DATA,
                      "The server did not understand a message.");
    } else if (message->opcode == WSLAY_PONG && peer->ping != 0 && size == sizeof peer->ping &&
               memcmp(bytes, &peer->ping, size) == 0) {
        peer->round_trip = time_since(peer->arrived_at, peer->pinged_at);
        peer->ping = 0;
    }
}

static void read_frames(WebsocketPeer *peer, const uint8_t *bytes, size_t size) {
    peer->unread = bytes;
    peer->unread_size = size;
    peer->ended |= wslay_event_recv(peer->frames) != 0;

    /* After a close or a frame that breaks the rules, wslay has queued the last word itself. */
    if (!wslay_event_get_read_enabled(peer->frames) && !peer->ended && peer->close_by == 0) {
        peer->link->counters.malformed += !wslay_event_get_close_received(peer->frames);
        peer->close_by = peer->link->now + CLOSING_TIME_MAX;
    }
}

/* Clients set their clocks by when inputs arrive. The system stamps that by the wall clock, which
   may jump, so the wait is bounded. */
static Microseconds time_of_arrival(struct msghdr *message, Microseconds now) {
    const struct cmsghdr *note = CMSG_FIRSTHDR(message);
    if (note == NULL || note->cmsg_type != SCM_TIMESTAMPNS) {
        return now;
    }
    struct timespec stamp;
    struct timespec wall;
    memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
    clock_gettime(CLOCK_REALTIME, &wall);
    int64_t waited = (wall.tv_sec - stamp.tv_sec) * 1000000 + (wall.tv_nsec - stamp.tv_nsec) / 1000;
    return waited > 0 && waited < (int64_t)MILLISECONDS(250) ? clock_now() - (Microseconds)waited
                                                             : now;
}

static void read_socket(WebsocketPeer *peer) {
    LinkCounters *counters = &peer->link->counters;
    uint8_t bytes[READ_BYTES_MAX];
    _Alignas(struct cmsghdr) char notes[CMSG_SPACE(sizeof(struct timespec))];
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, sizeof bytes},
                             .msg_iovlen = 1,
                             .msg_control = notes,
                             .msg_controllen = sizeof notes};
    ssize_t size = recvmsg(peer->socket, &message, 0);
    counters->system_calls++;
    if (size <= 0) {
        peer->ended |= size == 0 || (errno != EAGAIN && errno != EINTR);
        return;
    }
    counters->datagrams_in++;
    counters->bytes_in += (size_t)size + TCP_HEADERS;
    peer->arrived_at = time_of_arrival(&message, peer->link->now);
    read_frames(peer, bytes, (size_t)size);
}

/* Writing. */

static ssize_t take_bytes(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size,
                          int flags, void *context) {
    (void)frames;
    (void)flags;
    WebsocketPeer *peer = context;
    if (peer->output_size + size > BACKLOG_BYTES_MAX) {
        peer->link->counters.backlog_closes += !peer->ended;
        peer->ended = true;
    } else {
        peer->output = memory_reserve(peer->output, &peer->output_capacity,
                                      peer->output_size + (uint32_t)size, 1);
        memcpy(peer->output + peer->output_size, bytes, size);
        peer->output_size += (uint32_t)size;
    }
    return (ssize_t)size;
}

static void queue_frame(WebsocketPeer *peer, uint8_t opcode, const void *bytes, size_t size) {
    wslay_event_queue_msg(peer->frames, &(struct wslay_event_msg){opcode, bytes, size});
}

static void send_packet(ServerLink *base, uint32_t slot, Channel channel, const uint8_t *packet,
                        size_t size) {
    WebsocketPeer *peer = ((WebsocketLink *)base)->by_slot[slot];
    uint8_t control[1 + SERVER_CONTROL_MAX];
    uint8_t *message = channel == CHANNEL_STATE ? peer->snapshot : control;
    CHECK(size <= (channel == CHANNEL_STATE ? PACKET_MAX : SERVER_CONTROL_MAX));
    message[0] = (uint8_t)channel;
    memcpy(message + 1, packet, size);
    if (channel == CHANNEL_STATE) {
        peer->snapshot_size = 1 + size;
    } else {
        queue_frame(peer, WSLAY_BINARY_FRAME, message, 1 + size);
    }
}

/* A snapshot that waited behind an older one would be stale when it came, so it waits here
   instead, where a newer one replaces it. */
static bool is_keeping_up(WebsocketPeer *peer, Microseconds now) {
    int unsent = 0;
    if (peer->output_size > 0 ||
        (peer->ping != 0 && time_since(now, peer->pinged_at) > peer->round_trip + PONG_SLACK)) {
        return false;
    }
    peer->link->counters.system_calls++;
    return ioctl(peer->socket, SIOCOUTQNSD, &unsent) != 0 || unsent == 0;
}

static void write_socket(WebsocketPeer *peer) {
    LinkCounters *counters = &peer->link->counters;
    ssize_t sent = send(peer->socket, peer->output, peer->output_size, MSG_NOSIGNAL);
    counters->system_calls++;
    if (sent < 0) {
        peer->ended |= errno != EAGAIN && errno != EINTR;
        return;
    }
    counters->datagrams_out++;
    counters->bytes_out += (size_t)sent + TCP_HEADERS;
    peer->output_size -= (uint32_t)sent;
    memmove(peer->output, peer->output + sent, peer->output_size);
    if (peer->output_size == 0 && wslay_event_get_close_sent(peer->frames)) {
        shutdown(peer->socket, SHUT_WR);
    }
}

static void flush_peer(WebsocketPeer *peer, Microseconds now) {
    if (peer->snapshot_size > 0 && is_keeping_up(peer, now)) {
        queue_frame(peer, WSLAY_BINARY_FRAME, peer->snapshot, peer->snapshot_size);
        peer->snapshot_size = 0;
    }

    /* A ping shares a segment with other data if it can. It is random, so that only a client that
       reads can answer it. */
    Microseconds interval =
        wslay_event_want_write(peer->frames) ? PING_INTERVAL : 2 * PING_INTERVAL;
    if (peer->ping == 0 && time_since(now, peer->pinged_at) >= interval) {
        randombytes_buf(&peer->ping, sizeof peer->ping);
        peer->ping |= 1;
        peer->pinged_at = now;
        queue_frame(peer, WSLAY_PING, &peer->ping, sizeof peer->ping);
    }
    wslay_event_send(peer->frames);
    if (peer->output_size > 0 && !peer->ended) {
        write_socket(peer);
    }
}

static void flush(ServerLink *base) {
    WebsocketLink *link = (WebsocketLink *)base;
    for (uint32_t i = 0; i < link->count; i++) {
        flush_peer(link->peers[i], link->now);
    }
}

/* Beginnings and ends. */

static void free_peer(WebsocketPeer *peer) {
    /* Closing alone would tell the client nothing while the HTTP server still has its copy. */
    shutdown(peer->socket, SHUT_RDWR);
    close(peer->socket);
    wslay_event_context_free(peer->frames);
    free(peer->output);
    free(peer);
}

static void remove_peer(WebsocketLink *link, WebsocketPeer *peer) {
    WebsocketPeer *last = link->peers[--link->count];
    link->peers[peer->index] = last;
    last->index = peer->index;
    PeerId id = peer->id;
    link->by_slot[peer->slot] = NULL;

    /* Closing would not do it while the HTTP server still has its copy of the socket. */
    epoll_ctl(link->readable, EPOLL_CTL_DEL, peer->socket, NULL);
    free_peer(peer);
    peer_table_release(link->table, id, link->now);
}

static Microseconds service(ServerLink *base) {
    WebsocketLink *link = (WebsocketLink *)base;
    Microseconds stall = link->count > 0 ? time_since(clock_now(), link->now + PONG_SLACK) : 0;
    link->now = clock_now();

    /* epoll goes round the ready sockets in turn, so this reads each of them about once. */
    struct epoll_event events[EVENTS_PER_CALL];
    int ready = EVENTS_PER_CALL;
    for (uint32_t seen = 0; seen < link->count && ready == EVENTS_PER_CALL;
         seen += EVENTS_PER_CALL) {
        ready = epoll_wait(link->readable, events, EVENTS_PER_CALL, 0);
        link->counters.system_calls++;
        for (int i = 0; i < ready; i++) {
            read_socket(events[i].data.ptr);
        }
    }
    for (uint32_t i = link->count; i-- > 0;) {
        WebsocketPeer *peer = link->peers[i];

        /* Nobody can answer a program that is not running. */
        peer->pinged_at += peer->ping != 0 ? stall : 0;
        bool silent = peer->ping != 0 && time_since(link->now, peer->pinged_at) > PONG_WAIT_MAX;
        if (peer->ended || silent || (peer->close_by != 0 && link->now >= peer->close_by)) {
            remove_peer(link, peer);
        }
    }
    return UINT64_MAX;
}

static void close_peer(ServerLink *base, uint32_t slot) {
    begin_closing(((WebsocketLink *)base)->by_slot[slot], WSLAY_CODE_NORMAL_CLOSURE,
                  "The server closed the connection.");
}

static void tune(int socket) {
    /* A thin stream's resends do not back off, so play resumes sooner after an outage. */
    const int yes = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    setsockopt(socket, IPPROTO_TCP, TCP_THIN_LINEAR_TIMEOUTS, &yes, sizeof yes);
    setsockopt(socket, SOL_SOCKET, SO_TIMESTAMPNS, &yes, sizeof yes);
}

static WebsocketPeer *new_peer(WebsocketLink *link, int socket) {
    static const struct wslay_event_callbacks CALLBACKS = {
        .recv_callback = give_bytes,
        .send_callback = take_bytes,
        .on_frame_recv_start_callback = count_frame,
        .on_msg_recv_callback = take_message,
    };
    WebsocketPeer *peer = memory_new(1, sizeof *peer);
    peer->link = link;
    peer->socket = socket;
    peer->arrived_at = link->now;
    CHECK(wslay_event_context_server_init(&peer->frames, &CALLBACKS, peer) == 0);
    wslay_event_config_set_max_recv_msg_length(peer->frames, 1 + CLIENT_PACKET_MAX);
    tune(socket);
    return peer;
}

void websocket_link_adopt(WebsocketLink *link, int socket, PeerAddress address,
                          const uint8_t *bytes, size_t size) {
    link->now = link->count == 0 ? clock_now() : link->now;
    WebsocketPeer *peer = new_peer(link, socket);
    while (peer->slot < PEERS_MAX - 1 && link->by_slot[peer->slot] != NULL) {
        peer->slot++;
    }
    PeerVerdict verdict =
        peer_table_reserve(link->table, &link->base, peer->slot, address, &peer->id);
    if (verdict != PEER_RESERVED) {
        link->counters.over_limit++;
        begin_closing(peer, WSLAY_CODE_POLICY_VIOLATION,
                      verdict == PEER_TABLE_FULL
                          ? "The server is full."
                          : "Too many players are already connected from your address.");
        flush_peer(peer, link->now);
        free_peer(peer);
        return;
    }
    peer->index = link->count++;
    link->peers[peer->index] = link->by_slot[peer->slot] = peer;
    peer->ended = epoll_ctl(link->readable, EPOLL_CTL_ADD, socket,
                            &(struct epoll_event){EPOLLIN, {.ptr = peer}}) != 0;
    peer_table_open(link->table, peer->id, clock_now());
    read_frames(peer, bytes, size);
}

static uint32_t ping_ms(const ServerLink *base, uint32_t slot) {
    return (uint32_t)(((const WebsocketLink *)base)->by_slot[slot]->round_trip / MILLISECONDS(1));
}

static bool is_idle(const ServerLink *base) {
    return ((const WebsocketLink *)base)->count == 0;
}

static void add_counters(const ServerLink *base, LinkCounters *sum) {
    const WebsocketLink *link = (const WebsocketLink *)base;
    sum->datagrams_in += link->counters.datagrams_in;
    sum->datagrams_out += link->counters.datagrams_out;
    sum->bytes_in += link->counters.bytes_in;
    sum->bytes_out += link->counters.bytes_out;
    sum->malformed += link->counters.malformed;
    sum->over_limit += link->counters.over_limit;
    sum->backlog_closes += link->counters.backlog_closes;
    sum->system_calls += link->counters.system_calls;
    sum->connections += link->count;
}

static void destroy(ServerLink *base) {
    WebsocketLink *link = (WebsocketLink *)base;
    for (uint32_t i = 0; i < link->count; i++) {
        free_peer(link->peers[i]);
    }
    close(link->readable);
    free(link);
}

WebsocketLink *websocket_link_create(PeerTable *table, Error *error) {
    static const ServerLinkKind KIND = {"websocket", send_packet, close_peer,   ping_ms, service,
                                        flush,       is_idle,     add_counters, destroy};
    int readable = epoll_create1(EPOLL_CLOEXEC);
    if (readable < 0) {
        error_set(error, "cannot watch WebSocket connections: %s", strerror(errno));
        return NULL;
    }
    WebsocketLink *link = memory_new(1, sizeof *link);
    link->base.kind = &KIND;
    link->table = table;
    link->readable = readable;
    peer_table_add_link(table, &link->base);
    return link;
}
