#include "server/hub/relay.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "proto/io/socket_address.h"

/* A member pings every second or so. */
#define SILENCE_MAX SECONDS(15)

enum { RELAYS_MAX = 8192, BUFFER_SIZE = 2048, HEAD_SIZE_MAX = 1024, UNSENT_BYTES_MAX = 4096 };

typedef struct Relay Relay;

/* While the other end has not taken what was read here, nothing more is read. So a slow player
   holds up the member, which then skips snapshots, and nothing piles up in the hub. */
typedef struct RelayEnd {
    uv_tcp_t socket;
    uv_write_t forwarding;
    Relay *relay;
    struct RelayEnd *other;
    char buffer[BUFFER_SIZE];
} RelayEnd;

struct Relay {
    Relays *relays;
    uint32_t index;
    RelayEnd browser, member;
    uv_connect_t connecting;
    size_t request_size; /* in the browser's buffer, until the member has taken the connection */
    RelayHead head;
    uint64_t client; /* what limits go by */
    Microseconds moved_at;
    uint32_t closed_ends;
};

struct Relays {
    uv_loop_t *loop;
    Relay *open[RELAYS_MAX];
    uint32_t count;
};

size_t relay_head_take(RelayHead *head, const char *bytes, size_t size) {
    static const char START[] = "HTTP/1.1 101", END[] = "\r\n\r\n";
    size_t taken = 0;
    for (; taken < size && !head->is_whole && !head->is_wrong; taken++, head->size++) {
        char byte = bytes[taken];
        head->is_wrong =
            head->size < strlen(START) ? byte != START[head->size] : head->size >= HEAD_SIZE_MAX;
        head->line_end = byte == END[head->line_end] ? head->line_end + 1 : byte == END[0];
        head->is_whole = !head->is_wrong && head->line_end == strlen(END);
    }
    return taken;
}

static void on_closed(uv_handle_t *socket) {
    Relay *relay = ((RelayEnd *)socket->data)->relay;
    if (++relay->closed_ends == 2) {
        Relay *last = relay->relays->open[--relay->relays->count];
        relay->relays->open[last->index = relay->index] = last;
        free(relay);
    }
}

static void end_relay(Relay *relay) {
    uv_handle_t *browser = (uv_handle_t *)&relay->browser.socket;
    uv_handle_t *member = (uv_handle_t *)&relay->member.socket;
    if (!uv_is_closing(browser) && !uv_is_closing(member)) {
        uv_close(browser, on_closed);
        uv_close(member, on_closed);
    }
}

static void lend_own_buffer(uv_handle_t *socket, size_t wanted, uv_buf_t *buffer) {
    (void)wanted;
    *buffer = uv_buf_init(((RelayEnd *)socket->data)->buffer, BUFFER_SIZE);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *buffer);

static void start_reading(RelayEnd *end) {
    uv_read_start((uv_stream_t *)&end->socket, lend_own_buffer, on_read);
}

static void on_forwarded(uv_write_t *forwarding, int status) {
    RelayEnd *end = forwarding->data;
    if (status < 0) {
        end_relay(end->relay);
    } else {
        start_reading(end);
    }
}

static void forward(RelayEnd *from, char *bytes, size_t size) {
    uv_stream_t *to = (uv_stream_t *)&from->other->socket;
    uv_buf_t rest = uv_buf_init(bytes, (unsigned)size);
    int sent = uv_try_write(to, &rest, 1);
    sent = sent == UV_EAGAIN ? 0 : sent;
    if (sent >= 0 && (size_t)sent < size) {
        rest = uv_buf_init(bytes + sent, (unsigned)size - (unsigned)sent);
        uv_read_stop((uv_stream_t *)&from->socket);
        sent = uv_write(&from->forwarding, to, &rest, 1, on_forwarded);
    }
    if (sent < 0) {
        end_relay(from->relay);
    }
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *buffer) {
    RelayEnd *end = socket->data;
    Relay *relay = end->relay;
    size_t skipped = 0;
    if (size > 0 && end == &relay->member && !relay->head.is_whole) {
        skipped = relay_head_take(&relay->head, buffer->base, (size_t)size);
        if (relay->head.is_whole && relay->member.socket.write_queue_size == 0) {
            start_reading(&relay->browser);
        }
    }
    if (size < 0 || relay->head.is_wrong) {
        end_relay(relay);
    } else if ((size_t)size > skipped) {
        relay->moved_at = clock_now();
        forward(end, buffer->base + skipped, (size_t)size - skipped);
    }
}

static void tune(RelayEnd *end) {
    uv_os_fd_t socket;
    if (uv_fileno((uv_handle_t *)&end->socket, &socket) == 0) {
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES_MAX}, sizeof(int));
    }
}

static void on_connected(uv_connect_t *connecting, int status) {
    Relay *relay = connecting->data;
    if (status < 0) {
        end_relay(relay);
        return;
    }
    tune(&relay->browser);
    tune(&relay->member);
    start_reading(&relay->member);
    forward(&relay->browser, relay->browser.buffer, relay->request_size);
}

/* Where its heartbeats come from, unless its page is bound to an address that the hub can reach.
   From across the internet, its port is the one that players use. */
static SocketAddress web_port_of(const ServerEntry *member) {
    PeerAddress address;
    bool is_near = address_is_private(member->source);
    if (!peer_address_parse(member->told.web_address, &address) ||
        (address_is_private(address) && !is_near) ||
        (address_is_loopback(address) && !address_is_loopback(member->source))) {
        address = member->source;
    }
    return socket_address_of(
        address, (uint16_t)(is_near ? member->told.web_port : member->told.public_web_port));
}

/* The key only shows a browser that it has reached a WebSocket, so any will do here. False if what
   the browser has sent already does not fit behind it. */
static bool write_request(Relay *relay, const HttpHandover *browser, const char *voucher) {
    char *request = relay->browser.buffer;
    size_t size = (size_t)snprintf(
        request, BUFFER_SIZE,
        "GET /ws HTTP/1.1\r\nHost: member\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        "%s: %s\r\n\r\n",
        VOUCHER_HEADER, voucher);
    if (browser->size > BUFFER_SIZE - size) {
        return false;
    }
    if (browser->size > 0) {
        memcpy(request + size, browser->bytes, browser->size);
    }
    relay->request_size = size + browser->size;
    return true;
}

static void init_end(Relay *relay, RelayEnd *end, RelayEnd *other) {
    CHECK(uv_tcp_init(relay->relays->loop, &end->socket) == 0);
    end->socket.data = end->forwarding.data = end;
    end->relay = relay;
    end->other = other;
}

void relays_open(Relays *relays, const HttpHandover *browser, const ServerEntry *member,
                 const char *token, Microseconds now) {
    if (member == NULL || relays->count == RELAYS_MAX) {
        close(browser->socket);
        return;
    }
    Relay *relay = memory_new(1, sizeof *relay);
    relay->relays = relays;
    relays->open[relay->index = relays->count++] = relay;
    relay->client = peer_address_limit_key(browser->client);
    relay->moved_at = now;
    relay->connecting.data = relay;
    init_end(relay, &relay->browser, &relay->member);
    init_end(relay, &relay->member, &relay->browser);
    CHECK(uv_tcp_open(&relay->browser.socket, browser->socket) == 0);

    char voucher[VOUCHER_TEXT_SIZE];
    voucher_write((TicketKey){token, member->told.run}, browser->client, server_clock(member, now),
                  voucher);
    SocketAddress to = web_port_of(member);
    if (!write_request(relay, browser, voucher) ||
        uv_tcp_connect(&relay->connecting, &relay->member.socket, &to.any, on_connected) != 0) {
        end_relay(relay);
    }
}

bool relays_allow(const Relays *relays, PeerAddress client, uint32_t per_address) {
    uint32_t own = 0;
    for (uint32_t i = 0; per_address > 0 && i < relays->count; i++) {
        own += relays->open[i]->client == peer_address_limit_key(client);
    }
    return relays->count < RELAYS_MAX && (per_address == 0 || own < per_address);
}

void relays_expire(Relays *relays, Microseconds now) {
    for (uint32_t i = 0; i < relays->count; i++) {
        if (time_since(now, relays->open[i]->moved_at) > SILENCE_MAX) {
            end_relay(relays->open[i]);
        }
    }
}

uint32_t relays_count(const Relays *relays) {
    return relays->count;
}

Relays *relays_create(uv_loop_t *loop) {
    Relays *relays = memory_new(1, sizeof *relays);
    relays->loop = loop;
    return relays;
}

void relays_destroy(Relays *relays) {
    for (uint32_t i = 0; relays != NULL && i < relays->count; i++) {
        free(relays->open[i]);
    }
    free(relays);
}
