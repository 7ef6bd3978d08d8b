#include "client/link/webrtc_dial.h"

#include <errno.h>
#include <netinet/in.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/clock.h"
#include "proto/io/enet_host.h"
#include "proto/io/webrtc/data_channels.h"
#include "proto/io/webrtc/stun.h"

#define FIRST_CHECKS_INTERVAL MILLISECONDS(250)
#define CONSENT_INTERVAL MILLISECONDS(2500)
#define OPENING_MAX SECONDS(6) /* as in the page: a client begins again before that */
#define CLOSING_MAX SECONDS(1)

enum { READS_PER_SERVICE_MAX = 256 };

/* One try, on a socket of its own. Its channels start when a check has been answered. */
typedef struct WebrtcCall {
    WebrtcDial *dial;
    int socket;
    uint8_t check_id[STUN_ID_SIZE];
    Microseconds check_at;
    Microseconds deadline; /* for opening, and then for closing */
    DataChannels channels;
} WebrtcCall;

struct WebrtcDial {
    PeerAddress server;
    uint16_t port;
    DialHooks hooks;
    WebrtcOffer offer;
    DialTraffic traffic;
    WebrtcCall *call;
    WebrtcCall *closing; /* the last, while what was sent on it leaves */
    Microseconds serviced_at;
    Error failure; /* set where no hook may be called, and reported by the service */
};

WebrtcDial *webrtc_dial_create(PeerAddress server, uint16_t port, DialHooks hooks) {
    WebrtcDial *dial = memory_new(1, sizeof *dial);
    *dial = (WebrtcDial){.server = server, .port = port, .hooks = hooks};
    return dial;
}

static void discard(WebrtcCall **call) {
    if (*call != NULL) {
        data_channels_stop(&(*call)->channels);
        close((*call)->socket);
        free(*call);
        *call = NULL;
    }
}

void webrtc_dial_destroy(WebrtcDial *dial) {
    if (dial != NULL) {
        discard(&dial->call);
        discard(&dial->closing);
        free(dial);
    }
}

void webrtc_dial_set_offer(WebrtcDial *dial, const WebrtcOffer *offer) {
    dial->offer = *offer;
}

static void send_datagram(void *context, const uint8_t *bytes, size_t size) {
    WebrtcCall *call = context;
    send(call->socket, bytes, size, 0);
    call->dial->traffic.bytes_up += size + datagram_headers(call->dial->server);
}

static void on_opened(void *context) {
    WebrtcDial *dial = ((WebrtcCall *)context)->dial;
    dial->hooks.opened(dial->hooks.context);
}

static void on_received(void *context, Channel channel, const uint8_t *packet, size_t size) {
    WebrtcDial *dial = ((WebrtcCall *)context)->dial;
    if (context == dial->call) {
        dial->hooks.received(dial->hooks.context, channel, packet, size);
    }
}

static void send_check(WebrtcCall *call, Microseconds now) {
    const WebrtcOffer *offer = &call->dial->offer;
    char username[STUN_USERNAME_MAX];
    snprintf(username, sizeof username, "%s:dial", offer->ufrag);
    StunPacket check;
    stun_write_request(&check, call->check_id, username, offer->password);
    send_datagram(call, check.bytes, check.size);
    call->check_at = now + (call->channels.dtls != NULL ? CONSENT_INTERVAL : FIRST_CHECKS_INTERVAL);
}

static bool connect_socket(WebrtcCall *call, PeerAddress server, uint16_t port) {
    struct sockaddr_in four = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {peer_address_to_ipv4(server)}};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    memcpy(&six.sin6_addr, server.bytes, sizeof server.bytes);
    bool is_ipv4 = peer_address_is_ipv4(server);
    struct sockaddr *address = is_ipv4 ? (struct sockaddr *)&four : (struct sockaddr *)&six;
    call->socket = socket(address->sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return call->socket >= 0 &&
           connect(call->socket, address, is_ipv4 ? sizeof four : sizeof six) == 0;
}

void webrtc_dial_open(WebrtcDial *dial) {
    webrtc_dial_close(dial);
    Microseconds now = dial->serviced_at = clock_now();
    WebrtcCall *call = dial->call = memory_new(1, sizeof *call);
    *call = (WebrtcCall){.dial = dial, .deadline = now + OPENING_MAX};
    randombytes_buf(call->check_id, sizeof call->check_id);
    if (connect_socket(call, dial->server, dial->port)) {
        send_check(call, now);
    } else {
        error_set(&dial->failure, "Cannot open a socket: %s.", strerror(errno));
    }
}

void webrtc_dial_send(WebrtcDial *dial, Channel channel, const uint8_t *packet, size_t size) {
    if (dial->call != NULL && dial->call->channels.opened) {
        data_channels_send(&dial->call->channels, channel, packet, size);
    }
}

void webrtc_dial_close(WebrtcDial *dial) {
    if (dial->call != NULL && dial->call->channels.opened) {
        discard(&dial->closing);
        dial->closing = dial->call;
        dial->call = NULL;
        dial->closing->deadline = clock_now() + CLOSING_MAX;
        data_channels_close(&dial->closing->channels);
    }
    discard(&dial->call);
    dial->failure.text[0] = '\0';
}

static void take_answer(WebrtcCall *call, const uint8_t *bytes, size_t size, Microseconds now) {
    WebrtcDial *dial = call->dial;
    StunMessage answer;
    if (!stun_read(bytes, size, &answer) || answer.kind != STUN_SUCCESS ||
        memcmp(answer.id, call->check_id, STUN_ID_SIZE) != 0 ||
        !stun_is_signed_with(&answer, dial->offer.password)) {
        return;
    }
    Dtls *dtls = dtls_connect(dial->offer.fingerprint);
    if (dtls == NULL) {
        error_set(&dial->failure, "OpenSSL does not offer DTLS.");
        return;
    }
    data_channels_start(&call->channels, dtls, SERVER_CONTROL_MAX + SEAL_RESERVE,
                        (ChannelHooks){call, send_datagram, on_opened, on_received}, now);
}

/* A hook may close or replace the call, so it is looked up anew for each datagram. */
static void read_datagrams(WebrtcCall *const *place, Microseconds now) {
    for (int i = 0; i < READS_PER_SERVICE_MAX && *place != NULL; i++) {
        WebrtcCall *call = *place;
        uint8_t bytes[DTLS_MESSAGE_MAX];
        ssize_t size = recv(call->socket, bytes, sizeof bytes, 0);
        if (size < 0) {
            return;
        }
        call->dial->traffic.bytes_down += (size_t)size + datagram_headers(call->dial->server);
        if (call->channels.dtls != NULL) {
            data_channels_feed(&call->channels, bytes, (size_t)size, now);
        } else {
            take_answer(call, bytes, (size_t)size, now);
        }
    }
}

static void watch(WebrtcDial *dial, WebrtcCall *call, Microseconds now) {
    const DataChannels *channels = &call->channels;
    if (channels->ended) {
        error_set(&dial->failure, "%s",
                  channels->opened ? "The connection to the server ended."
                                   : "The WebRTC handshake failed.");
    } else if (channels->opened && now > channels->heard_at + LINK_SILENCE_MAX) {
        error_set(&dial->failure, "The server has stopped answering.");
    } else if (!channels->opened && now > call->deadline) {
        error_set(&dial->failure, "No server answers over WebRTC.");
    } else if (now >= call->check_at) {
        send_check(call, now);
    } else if (channels->dtls != NULL) {
        dtls_resend(channels->dtls);
    }
}

void webrtc_dial_service(WebrtcDial *dial) {
    Microseconds now = clock_now();
    if (dial->call != NULL) {
        Microseconds stall = net_stall(dial->serviced_at, now);
        dial->call->deadline += stall;
        data_channels_excuse(&dial->call->channels, stall);
    }
    dial->serviced_at = now;
    associations_advance(now);
    read_datagrams(&dial->closing, now);
    if (dial->closing != NULL && (dial->closing->channels.ended || now > dial->closing->deadline)) {
        discard(&dial->closing);
    }
    read_datagrams(&dial->call, now);
    if (dial->call != NULL && dial->failure.text[0] == '\0') {
        watch(dial, dial->call, now);
    }
    if (dial->failure.text[0] != '\0') {
        Error why = dial->failure;
        discard(&dial->call);
        dial->failure.text[0] = '\0';
        dial->hooks.lost(dial->hooks.context, why.text);
    }
}

bool webrtc_dial_is_closed(const WebrtcDial *dial) {
    return dial->call == NULL && dial->closing == NULL;
}

DialTraffic webrtc_dial_traffic(const WebrtcDial *dial) {
    return dial->traffic;
}
