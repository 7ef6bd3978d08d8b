#include "proto/io/webrtc/association.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <usrsctp.h>

#include "base/memory.h"

enum {
    SCTP_PORT = 5000,
    BINARY_MESSAGE = 53, /* WebRTC's payload protocol number */
    BACKLOG_BYTES_MAX = 512 * 1024,
    BACKLOG_MESSAGES_MAX = 2048,

    /* Chunks that have left and are not acknowledged: 25 s of snapshots. Asking takes a while. */
    UNACKNOWLEDGED_MAX = 768,
    SENDS_PER_QUESTION = 64,

    /* Of chunks in a packet. It holds any snapshot, and with all headers fits IPv6's 1,280. */
    CHUNK_BYTES_MAX = 1180,

    COMMON_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 4,
    DATA_HEADER_SIZE = 16,
    DATA_STREAM_OFFSET = 8,
    DATA_NUMBER_OFFSET = 10,
};

/* usrsctp knows an association by this struct's address. Withdrawing an address would wake the
   library's one thread, so a struct is never freed, and waits in a list to be used again. */
struct Association {
    struct socket *socket;
    Outlet outlet;
    bool open;
    bool state_waits; /* the last state message is still in the library's queue */
    uint16_t control_queued, control_left; /* counts of messages, which wrap as SCTP's do */
    uint32_t state_sends;
    Association *next_spare;
};

static struct {
    bool started;
    Microseconds advanced_to;
    Association *spares;
} library;

static uint16_t field_at(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

/* Past the packet's end for a chunk that claims no length. */
static size_t chunk_span(const uint8_t *chunk, size_t packet_size) {
    size_t length = field_at(chunk + 2);
    return length > 0 ? (length + 3) / 4 * 4 : packet_size;
}

uint32_t association_count_chunks(const uint8_t *packet, size_t size) {
    uint32_t count = 0;
    for (size_t at = COMMON_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size; count++) {
        at += chunk_span(packet + at, size);
    }
    return count > 0 ? count : 1;
}

/* The library neither tells nor limits how many messages it has yet to send, so its own packets
   are watched. */
static void note_departures(Association *association, const uint8_t *packet, size_t size) {
    for (size_t at = COMMON_HEADER_SIZE; at + DATA_HEADER_SIZE <= size;) {
        const uint8_t *chunk = packet + at;
        if (chunk[0] == SCTP_DATA && field_at(chunk + DATA_STREAM_OFFSET) == CHANNEL_STATE) {
            association->state_waits = false;
        } else if (chunk[0] == SCTP_DATA &&
                   field_at(chunk + DATA_NUMBER_OFFSET) == association->control_left) {
            association->control_left++;
        }
        at += chunk_span(chunk, size);
    }
}

static int send_packet(void *address, void *packet, size_t size, uint8_t tos, uint8_t whole) {
    (void)tos, (void)whole;
    Association *association = address;
    if (association->outlet.send != NULL) {
        note_departures(association, packet, size);
        association->outlet.send(association->outlet.context, packet, size);
    }
    return 0;
}

static void start_library(Microseconds now) {
    library.started = true;
    library.advanced_to = now;
    usrsctp_init_nothreads(0, send_packet, NULL);

    /* Extensions that two fixed channels do not need are not offered to strangers. */
    usrsctp_sysctl_set_sctp_auto_asconf(0);
    usrsctp_sysctl_set_sctp_asconf_enable(0);
    usrsctp_sysctl_set_sctp_auth_enable(0);
    usrsctp_sysctl_set_sctp_reconfig_enable(0);
    usrsctp_sysctl_set_sctp_ecn_enable(0);
    usrsctp_sysctl_set_sctp_max_chunks_on_queue(BACKLOG_MESSAGES_MAX);

    /* usrsctp 0.9.5 never frees a socket that is still open when its timer clears away a dead
       association. So no timer may give up on one, and one that a packet ends is destroyed before
       the timers next run. */
    usrsctp_sysctl_set_sctp_max_retran_chunk(0);
    usrsctp_sysctl_set_sctp_shutdown_guard_time_default(UINT16_MAX);
}

void associations_advance(Microseconds now) {
    Microseconds elapsed_ms = time_since(now, library.advanced_to) / MILLISECONDS(1);
    if (library.started && elapsed_ms > 0) {
        library.advanced_to += MILLISECONDS(elapsed_ms);
        usrsctp_handle_timers(elapsed_ms < UINT16_MAX ? (uint32_t)elapsed_ms : UINT16_MAX);
    }
}

#define SET_OPTION(socket, level, name, value)                                                     \
    (usrsctp_setsockopt(socket, level, name, &(value), sizeof(value)) == 0)

/* Timeouts stay short, so that an outage is over soon after the network is back. The library never
   gives up by itself: its user watches for silence. */
static bool tune_timers(struct socket *socket) {
    const struct sctp_rtoinfo timeouts = {.srto_initial = 300, .srto_max = 400, .srto_min = 250};
    const struct sctp_assocparams retries = {.sasoc_asocmaxrxt = UINT16_MAX};
    const struct sctp_paddrparams path = {.spp_flags = SPP_HB_ENABLE | SPP_PMTUD_DISABLE,
                                          .spp_hbinterval = 700,
                                          .spp_pathmtu = CHUNK_BYTES_MAX,
                                          .spp_pathmaxrxt = UINT16_MAX};

    /* An acknowledgement waits long enough to ride with the next snapshot or input. */
    const struct sctp_sack_info acknowledgements = {.sack_delay = 60, .sack_freq = 8};
    return SET_OPTION(socket, IPPROTO_SCTP, SCTP_RTOINFO, timeouts) &&
           SET_OPTION(socket, IPPROTO_SCTP, SCTP_ASSOCINFO, retries) &&
           SET_OPTION(socket, IPPROTO_SCTP, SCTP_PEER_ADDR_PARAMS, path) &&
           SET_OPTION(socket, IPPROTO_SCTP, SCTP_DELAYED_SACK, acknowledgements);
}

static bool tune(struct socket *socket, int window_bytes) {
    const int on = 1;
    const int backlog = BACKLOG_BYTES_MAX;
    const struct linger abort_at_close = {.l_onoff = 1};
    const struct sctp_initmsg opening = {.sinit_num_ostreams = CHANNEL_COUNT,
                                         .sinit_max_instreams = CHANNEL_COUNT,
                                         .sinit_max_attempts = UINT16_MAX,
                                         .sinit_max_init_timeo = 400};
    return usrsctp_set_non_blocking(socket, 1) == 0 && tune_timers(socket) &&
           SET_OPTION(socket, SOL_SOCKET, SO_LINGER, abort_at_close) &&
           SET_OPTION(socket, SOL_SOCKET, SO_SNDBUF, backlog) &&
           SET_OPTION(socket, SOL_SOCKET, SO_RCVBUF, window_bytes) &&
           SET_OPTION(socket, IPPROTO_SCTP, SCTP_INITMSG, opening) &&
           SET_OPTION(socket, IPPROTO_SCTP, SCTP_NODELAY, on) &&
           SET_OPTION(socket, IPPROTO_SCTP, SCTP_RECVRCVINFO, on);
}

static Association *take_spare(void) {
    Association *association = library.spares;
    if (association != NULL) {
        library.spares = association->next_spare;
    } else {
        association = memory_new(1, sizeof *association);
        usrsctp_register_address(association);
    }
    return association;
}

Association *association_create(Outlet outlet, uint32_t window_bytes, Microseconds now) {
    if (!library.started) {
        start_library(now);
    }
    Association *association = take_spare();
    struct socket *socket = usrsctp_socket(AF_CONN, SOCK_STREAM, IPPROTO_SCTP, NULL, NULL, 0, NULL);
    *association = (Association){.socket = socket, .outlet = outlet};
    struct sockaddr_conn address = {
        .sconn_family = AF_CONN, .sconn_port = htons(SCTP_PORT), .sconn_addr = association};
    if (socket == NULL || !tune(socket, (int)window_bytes) ||
        usrsctp_bind(socket, (struct sockaddr *)&address, sizeof address) != 0 ||
        (usrsctp_connect(socket, (struct sockaddr *)&address, sizeof address) != 0 &&
         errno != EINPROGRESS)) {
        /* It is not made a spare again, in case the library still has its address bound. */
        usrsctp_close(socket);
        *association = (Association){0};
        return NULL;
    }
    return association;
}

void association_destroy(Association *association) {
    if (association != NULL) {
        usrsctp_close(association->socket);
        *association = (Association){.next_spare = library.spares};
        library.spares = association;
    }
}

static struct sctp_status read_status(const Association *association) {
    struct sctp_status status = {0};
    usrsctp_getsockopt(association->socket, IPPROTO_SCTP, SCTP_STATUS, &status,
                       &(socklen_t){sizeof status});
    return status;
}

bool association_feed(Association *association, const uint8_t *bytes, size_t size) {
    usrsctp_conninput(association, bytes, size, 0);
    if (association->open) {
        return true;
    }
    int32_t state = read_status(association).sstat_state;
    association->open = state == SCTP_ESTABLISHED;
    return state != SCTP_CLOSED;
}

bool association_is_open(const Association *association) {
    return association->open;
}

int association_read(Association *association, uint8_t *message, size_t capacity,
                     Channel *channel) {
    struct sctp_rcvinfo info = {0};
    unsigned info_kind = 0;
    int flags = 0;
    ssize_t size = usrsctp_recvv(association->socket, message, capacity, NULL, NULL, &info,
                                 &(socklen_t){sizeof info}, &info_kind, &flags);
    if (size < 0 && errno == EWOULDBLOCK) {
        return 0;
    }
    if (size <= 0 || (flags & MSG_EOR) == 0 || info.rcv_sid >= CHANNEL_COUNT ||
        info.rcv_ppid != htonl(BINARY_MESSAGE)) {
        return -1;
    }
    *channel = (Channel)info.rcv_sid;
    return (int)size;
}

static bool queue(Association *association, const uint8_t *message, size_t size,
                  struct sctp_sendv_spa how) {
    how.sendv_flags |= SCTP_SEND_SNDINFO_VALID;
    how.sendv_sndinfo.snd_ppid = htonl(BINARY_MESSAGE);
    return usrsctp_sendv(association->socket, message, size, NULL, 0, &how, sizeof how,
                         SCTP_SENDV_SPA, 0) >= 0;
}

static void send_state(Association *association, const uint8_t *message, size_t size) {
    const struct sctp_sendv_spa once = {
        .sendv_flags = SCTP_SEND_PRINFO_VALID,
        .sendv_sndinfo = {.snd_sid = CHANNEL_STATE, .snd_flags = SCTP_UNORDERED},
        .sendv_prinfo = {.pr_policy = SCTP_PR_SCTP_RTX, .pr_value = 0}};
    if (!association->state_waits) {
        association->state_waits = true; /* before the call, within which it may leave */
        if (!queue(association, message, size, once)) {
            association->state_waits = false;
        }
    }
}

static bool send_control(Association *association, const uint8_t *message, size_t size) {
    const struct sctp_sendv_spa reliably = {.sendv_sndinfo = {.snd_sid = CHANNEL_CONTROL}};
    uint16_t waiting = (uint16_t)(association->control_queued - association->control_left);
    if (waiting >= BACKLOG_MESSAGES_MAX) {
        return false;
    }
    if (!queue(association, message, size, reliably)) {
        return errno != EWOULDBLOCK; /* any other failure means that it is closing anyway */
    }
    association->control_queued++;
    return true;
}

bool association_send(Association *association, Channel channel, const uint8_t *message,
                      size_t size) {
    if (channel == CHANNEL_CONTROL) {
        return send_control(association, message, size);
    }
    send_state(association, message, size);

    /* The library keeps a note even of a message that it has given up, until the other end
       acknowledges that, and its own limits leave those notes out. */
    return ++association->state_sends % SENDS_PER_QUESTION != 0 ||
           read_status(association).sstat_unackdata < UNACKNOWLEDGED_MAX;
}

void association_close(Association *association) {
    usrsctp_shutdown(association->socket, SHUT_WR);
}

uint32_t association_ping_ms(const Association *association) {
    return read_status(association).sstat_primary.spinfo_srtt;
}
