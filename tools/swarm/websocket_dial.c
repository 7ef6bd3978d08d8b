#include "tools/swarm/websocket_dial.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wslay/wslay.h>

#include "base/check.h"
#include "base/memory.h"
#include "tools/swarm/stream.h"

enum { TCP_HEADERS = 52, HEAD_SIZE = 2048 };

typedef enum WebsocketPhase { WS_CLOSED, WS_CONNECTING, WS_ASKED, WS_OPEN } WebsocketPhase;

struct WebsocketDial {
    NetAddress server;
    DialHooks hooks;
    WebsocketPhase phase;
    bool closing;
    SiteParts site;
    TcpStream *stream;
    char head[HEAD_SIZE]; /* of the request, and then of the reply */
    size_t head_size;
    wslay_event_context_ptr frames;
    Error why; /* it ended */
    DialTraffic traffic;
};

static ssize_t note_result(WebsocketDial *dial, ssize_t size, uint64_t *total) {
    if (size > 0) {
        *total += (size_t)size + TCP_HEADERS;
        return size;
    }
    bool waits = size < 0 && errno == EAGAIN;
    wslay_event_set_error(dial->frames, waits ? WSLAY_ERR_WOULDBLOCK : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t read_bytes(wslay_event_context_ptr frames, uint8_t *bytes, size_t size, int flags,
                          void *context) {
    (void)frames, (void)flags;
    WebsocketDial *dial = context;
    return note_result(dial, tcp_stream_read(dial->stream, bytes, size), &dial->traffic.bytes_down);
}

/* wslay writes a frame's header by itself, and that shares a segment with what follows. */
static ssize_t write_bytes(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size,
                           int flags, void *context) {
    (void)frames;
    WebsocketDial *dial = context;
    bool more = (flags & WSLAY_MSG_MORE) != 0;
    ssize_t sent = tcp_stream_write(dial->stream, bytes, size, more);
    sent = note_result(dial, sent, &dial->traffic.bytes_up);
    dial->traffic.bytes_up -= more && sent > 0 ? TCP_HEADERS : 0;
    return sent;
}

static int make_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *context) {
    (void)frames, (void)context;
    randombytes_buf(mask, size);
    return 0;
}

static void take_frame(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)frames;
    WebsocketDial *dial = context;
    const uint8_t *bytes = message->msg;
    size_t size = message->msg_length;
    if (message->opcode == WSLAY_BINARY_FRAME && size > 1 && bytes[0] < CHANNEL_COUNT &&
        !dial->closing) {
        dial->hooks.received(dial->hooks.context, (Channel)bytes[0], bytes + 1, size - 1);
    } else if (message->opcode == WSLAY_CONNECTION_CLOSE && size > 2) {
        error_set(&dial->why, "%.*s", (int)size - 2, bytes + 2);
    }
}

static void write_request(WebsocketDial *dial, const char *query) {
    uint8_t nonce[16];
    char key[sodium_base64_ENCODED_LEN(sizeof nonce, sodium_base64_VARIANT_ORIGINAL)];
    randombytes_buf(nonce, sizeof nonce);
    sodium_bin2base64(key, sizeof key, nonce, sizeof nonce, sodium_base64_VARIANT_ORIGINAL);
    char address[INVITE_TEXT_SIZE];
    const SiteParts *site = &dial->site;
    dial->head_size = (size_t)snprintf(
        dial->head, sizeof dial->head,
        "GET %sws%s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
        site->path, query,
        site->has_port ? invite_format_address(&site->server, address) : site->server.host, key);
}

WebsocketDial *websocket_dial_create(const SwarmTarget *target, DialHooks hooks) {
    static const struct wslay_event_callbacks CALLBACKS = {read_bytes, write_bytes, make_mask,
                                                           .on_msg_recv_callback = take_frame};
    WebsocketDial *dial = memory_new(1, sizeof *dial);
    *dial = (WebsocketDial){target->address, hooks, .site = site_url_split(target->site),
                            .why = {"The connection was lost."}};
    write_request(dial, target->query);
    CHECK(wslay_event_context_client_init(&dial->frames, &CALLBACKS, dial) == 0);
    wslay_event_config_set_max_recv_msg_length(dial->frames, 1 + SERVER_CONTROL_MAX);
    return dial;
}

void websocket_dial_destroy(WebsocketDial *dial) {
    tcp_stream_destroy(dial->stream);
    wslay_event_context_free(dial->frames);
    free(dial);
}

/* A failure shows when the request is sent. */
void websocket_dial_open(WebsocketDial *dial) {
    dial->stream =
        tcp_stream_open(dial->server, dial->site.is_secure ? dial->site.server.host : NULL);
    dial->phase = WS_CONNECTING;
}

void websocket_dial_send(WebsocketDial *dial, Channel channel, const uint8_t *packet, size_t size) {
    uint8_t message[1 + CLIENT_PACKET_MAX] = {(uint8_t)channel};
    CHECK(size <= CLIENT_PACKET_MAX);
    memcpy(message + 1, packet, size);
    if (channel == CHANNEL_CONTROL || !wslay_event_want_write(dial->frames)) {
        wslay_event_queue_msg(dial->frames,
                              &(struct wslay_event_msg){WSLAY_BINARY_FRAME, message, 1 + size});
    }
}

/* The server ends the connection once it has read the goodbye. */
void websocket_dial_close(WebsocketDial *dial) {
    dial->closing = true;
    dial->phase = dial->phase == WS_OPEN ? WS_OPEN : WS_CLOSED;
}

static bool send_request(WebsocketDial *dial) {
    char address[ADDRESS_TEXT_SIZE];
    net_address_format(dial->server, address);
    if (tcp_stream_write(dial->stream, dial->head, dial->head_size, false) ==
        (ssize_t)dial->head_size) {
        dial->phase = WS_ASKED;
        dial->head_size = 0;
        memset(dial->head, 0, sizeof dial->head);
        return true;
    }
    return errno == EAGAIN || error_set(&dial->why, "No server answers at %s: %s.", address,
                                        tcp_stream_failure(dial->stream));
}

/* A byte at a time, so that the frames behind the head stay for wslay. */
static bool read_reply(WebsocketDial *dial) {
    const char *head = dial->head;
    while (dial->head_size < 4 || strcmp(head + dial->head_size - 4, "\r\n\r\n") != 0) {
        ssize_t size = dial->head_size + 1 < HEAD_SIZE
                           ? tcp_stream_read(dial->stream, &dial->head[dial->head_size], 1)
                           : 0;
        if (size <= 0) {
            return size < 0 && errno == EAGAIN;
        }
        dial->head_size++;
    }
    if (strncmp(head, "HTTP/1.1 101", strlen("HTTP/1.1 101")) != 0) {
        return error_set(&dial->why, "There is no WebSocket there: %.*s", (int)strcspn(head, "\r"),
                         head);
    }
    dial->phase = WS_OPEN;
    dial->hooks.opened(dial->hooks.context);
    return true;
}

void websocket_dial_service(WebsocketDial *dial) {
    bool lasts = dial->phase == WS_CONNECTING ? send_request(dial)
                 : dial->phase == WS_ASKED    ? read_reply(dial)
                 : dial->phase == WS_OPEN
                     ? wslay_event_recv(dial->frames) == 0 && wslay_event_want_read(dial->frames)
                     : true;
    websocket_dial_flush(dial);
    if (!lasts) {
        dial->phase = WS_CLOSED;
        tcp_stream_shut_down(dial->stream);
        if (!dial->closing) {
            dial->hooks.lost(dial->hooks.context, dial->why.text);
        }
    }
}

void websocket_dial_flush(WebsocketDial *dial) {
    if (dial->phase == WS_OPEN) {
        wslay_event_send(dial->frames);
    }
}

bool websocket_dial_is_closed(const WebsocketDial *dial) {
    return dial->phase == WS_CLOSED;
}

DialTraffic websocket_dial_traffic(const WebsocketDial *dial) {
    return dial->traffic;
}
