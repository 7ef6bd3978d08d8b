#include "tools/netsim/web_pipe.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tools/netsim/flow.h"

#define SILENCE_MAX SECONDS(10)
#define CLOSING_MAX SECONDS(1)

/* A WebSocket server holds snapshots back while the answer to its ping is overdue by this much. */
#define PING_INTERVAL MILLISECONDS(500)
#define PONG_SLACK MILLISECONDS(500)

enum { HANDSHAKE_SIZE = 250, PING_SIZE = 8 };

typedef struct Transport {
    FlowDef flows[2]; /* by the side that sends */
    uint32_t round_trips_to_open;
    size_t packet_header, acknowledgement_size;
    Microseconds acknowledgement_delay;
} Transport;

/* A page can set no option of its socket, so only the server's timeouts are tuned. */
static const Transport WEBSOCKET = {
    .flows = {[SIDE_CLIENT] = {true, SECONDS(1), MILLISECONDS(200), SECONDS(120), false},
              [SIDE_SERVER] = {true, SECONDS(1), MILLISECONDS(200), SECONDS(120), true}},
    .round_trips_to_open = 2, /* TCP, and the upgrade */
    .packet_header = 20 + 32, /* IP, and TCP with time stamps */
    .acknowledgement_delay = MILLISECONDS(40),
};

static const Transport WEBRTC = {
    .flows = {[SIDE_CLIENT] = {false, MILLISECONDS(500), MILLISECONDS(400), SECONDS(60), false},
              [SIDE_SERVER] = {false, MILLISECONDS(300), MILLISECONDS(250), MILLISECONDS(400),
                               false}},
    .round_trips_to_open = 2 + 1 + 3 + 2, /* HTTP, ICE, DTLS with a cookie, and SCTP */
    .packet_header = 28 + 37 + 12,        /* IP and UDP, DTLS, and SCTP */
    .acknowledgement_size = 16,
    .acknowledgement_delay = MILLISECONDS(200),
};

typedef struct WebPacket {
    struct WebPacket *next;
    Microseconds left_at, arrival;
    Segment segment;
    bool acknowledges;
} WebPacket;

typedef struct WebEnd {
    NetRoute route;
    Flow *flow;          /* what this end sends */
    WebPacket *incoming; /* by arrival */
    Parcel *newest;      /* a snapshot or input that waits, until a newer one replaces it */
    Parcel *taken;

    bool open, closed;
    uint32_t handshakes;
    Microseconds closed_at, heard_at;
    uint32_t unacknowledged; /* packets that have come since the last acknowledgement left */
    Microseconds acknowledgement_due;
    bool awaits_pong;
    Microseconds pinged_at;
} WebEnd;

typedef struct WebPipe {
    Pipe base;
    const Transport *transport;
    const Conditions *conditions;
    Microseconds now;
    WebEnd ends[2];
} WebPipe;

static bool is_tcp(const WebPipe *pipe) {
    return pipe->transport == &WEBSOCKET;
}

static bool is_gone(const WebEnd *end, Microseconds now) {
    return end->closed && now > end->closed_at + CLOSING_MAX;
}

/* Sending. */

static Parcel *new_parcel(ParcelType type, Channel channel, const uint8_t *bytes, size_t size) {
    Parcel *parcel = memory_new(1, sizeof(Parcel) + size);
    *parcel = (Parcel){.type = type, .channel = channel, .size = size};
    if (bytes != NULL) {
        memcpy(parcel->bytes, bytes, size);
    }
    return parcel;
}

/* A WebSocket frame has a length, a mask from the client, and our byte for the channel. An SCTP
   chunk has 16 bytes, and is padded to a multiple of four. */
static size_t framed_size(const WebPipe *pipe, Side side, const Parcel *parcel) {
    if (!is_tcp(pipe)) {
        return 16 + (parcel->size + 3) / 4 * 4;
    }
    size_t payload = parcel->size + (parcel->type == PARCEL_PACKET);
    return payload + (payload < 126 ? 2 : 4) + (side == SIDE_CLIENT ? 4 : 0);
}

static void write_parcel(WebPipe *pipe, Side side, Parcel *parcel) {
    flow_write(pipe->ends[side].flow, parcel, framed_size(pipe, side, parcel),
               is_tcp(pipe) || parcel->channel == CHANNEL_CONTROL);
}

static void write_signal(WebPipe *pipe, Side side, ParcelType type, size_t size) {
    write_parcel(pipe, side, new_parcel(type, CHANNEL_CONTROL, NULL, size));
}

static void send_packet(WebPipe *pipe, Side side, Segment segment) {
    WebEnd *end = &pipe->ends[side];
    WebPacket packet = {.left_at = pipe->now,
                        .segment = segment,
                        .acknowledges = is_tcp(pipe) || end->unacknowledged > 0};
    pipe->base.bytes_sent[side] +=
        pipe->transport->packet_header + segment.size +
        (packet.acknowledges ? pipe->transport->acknowledgement_size : 0);
    end->unacknowledged = 0;
    end->acknowledgement_due = FLOW_NEVER;
    if (!route_carry(&end->route, pipe->conditions, pipe->now, &packet.arrival) ||
        pipe->base.severed || is_gone(end, pipe->now)) {
        return;
    }
    WebPacket **link = &pipe->ends[1 - side].incoming;
    while (*link != NULL && (*link)->arrival <= packet.arrival) {
        link = &(*link)->next;
    }
    packet.next = *link;
    *link = memory_new(1, sizeof packet);
    **link = packet;
}

static void send_what_is_due(WebPipe *pipe, Side side) {
    WebEnd *end = &pipe->ends[side];
    Segment segment;
    while (flow_next_segment(end->flow, pipe->now, &segment)) {
        send_packet(pipe, side, segment);
    }
    if (end->acknowledgement_due <= pipe->now) {
        send_packet(pipe, side, (Segment){0});
    }
}

/* The transport, which does not wait for the program to read. */

static void receive_packet(WebPipe *pipe, Side side) {
    WebEnd *end = &pipe->ends[side];
    WebPacket *packet = end->incoming;
    end->incoming = packet->next;
    end->heard_at = pipe->now;
    if (packet->segment.count > 0) {
        bool out_of_turn = flow_receive(pipe->ends[1 - side].flow, packet->segment, pipe->now);
        if (end->unacknowledged++ == 0) {
            end->acknowledgement_due = pipe->now + pipe->transport->acknowledgement_delay;
        }

        /* TCP would answer every second full packet too, but a game's are small. */
        if (out_of_turn || (!is_tcp(pipe) && end->unacknowledged > 1)) {
            end->acknowledgement_due = pipe->now;
        }
    }
    if (packet->acknowledges) {
        flow_take_acknowledgement(end->flow, packet->left_at, pipe->now);
    }
    free(packet);
}

static Microseconds next_turn_of(const WebEnd *end) {
    Microseconds due = flow_timer(end->flow);
    due = end->acknowledgement_due < due ? end->acknowledgement_due : due;
    return end->incoming != NULL && end->incoming->arrival < due ? end->incoming->arrival : due;
}

static void advance(WebPipe *pipe, Microseconds now) {
    for (;;) {
        Microseconds turns[] = {next_turn_of(&pipe->ends[0]), next_turn_of(&pipe->ends[1])};
        Side side = (Side)(turns[1] < turns[0]);
        if (turns[side] > now) {
            break;
        }
        WebEnd *end = &pipe->ends[side];
        pipe->now = turns[side] > pipe->now ? turns[side] : pipe->now;
        if (end->incoming != NULL && end->incoming->arrival <= pipe->now) {
            receive_packet(pipe, side);
        } else {
            flow_run_timer(end->flow, pipe->now);
        }
        send_what_is_due(pipe, side);
    }
    pipe->now = now;
}

/* The link, on top of it. */

static void send_message(Pipe *base, Side from, Channel channel, const uint8_t *packet,
                         size_t size) {
    WebPipe *pipe = (WebPipe *)base;
    WebEnd *end = &pipe->ends[from];
    if (!end->open || end->closed) {
        return;
    }
    Parcel *parcel = new_parcel(PARCEL_PACKET, channel, packet, size);
    if (channel == CHANNEL_STATE) {
        free(end->newest);
        end->newest = parcel;
    } else {
        write_parcel(pipe, from, parcel);
    }
}

/* A page cannot see what waits in the system's TCP buffer, so its inputs queue there. */
static bool is_keeping_up(const WebPipe *pipe, Side side) {
    const WebEnd *end = &pipe->ends[side];
    bool pong_is_overdue =
        end->awaits_pong && pipe->now > end->pinged_at + flow_round_trip(end->flow) + PONG_SLACK;
    return (is_tcp(pipe) && side == SIDE_CLIENT) ||
           (!flow_has_unsent(end->flow) && !pong_is_overdue);
}

/* As the server does: with a snapshot if it can, and otherwise later, by itself. */
static void ping_if_due(WebPipe *pipe, bool sends_snapshot) {
    WebEnd *end = &pipe->ends[SIDE_SERVER];
    if (!end->awaits_pong &&
        pipe->now >= end->pinged_at + (sends_snapshot ? PING_INTERVAL : 2 * PING_INTERVAL)) {
        end->awaits_pong = true;
        end->pinged_at = pipe->now;
        write_signal(pipe, SIDE_SERVER, PARCEL_PING, PING_SIZE);
    }
}

static void flush(Pipe *base, Side side, Microseconds now) {
    WebPipe *pipe = (WebPipe *)base;
    WebEnd *end = &pipe->ends[side];
    advance(pipe, now);
    send_what_is_due(pipe, side);
    if (!end->open || end->closed) {
        return;
    }
    bool sends_newest = end->newest != NULL && is_keeping_up(pipe, side);
    if (sends_newest) {
        write_parcel(pipe, side, end->newest);
        end->newest = NULL;
    }
    if (is_tcp(pipe) && side == SIDE_SERVER) {
        ping_if_due(pipe, sends_newest);
    }
    send_what_is_due(pipe, side);
}

static void shut(WebEnd *end, Microseconds now) {
    end->closed = true;
    end->closed_at = now;
}

static void close_side(Pipe *base, Side side, Microseconds now) {
    WebPipe *pipe = (WebPipe *)base;
    if (!pipe->ends[side].closed) {
        write_signal(pipe, side, PARCEL_CLOSE, 2);
        shut(&pipe->ends[side], now);
    }
}

/* False if the parcel is the link's own business. */
static bool describe(WebPipe *pipe, Side side, const Parcel *parcel, PipeEvent *event) {
    WebEnd *end = &pipe->ends[side];
    *event = (PipeEvent){PIPE_RECEIVED, parcel->handed_over_at, parcel->channel, parcel->bytes,
                         parcel->size};
    switch (parcel->type) {
    case PARCEL_HANDSHAKE:
        end->open = ++end->handshakes == pipe->transport->round_trips_to_open;
        if (!end->open || side == SIDE_SERVER) {
            write_signal(pipe, side, PARCEL_HANDSHAKE, HANDSHAKE_SIZE);
        }
        event->type = PIPE_OPENED;
        return end->open;
    case PARCEL_PING:
        write_signal(pipe, side, PARCEL_PONG, PING_SIZE);
        return false;
    case PARCEL_PONG:
        end->awaits_pong = false;
        return false;
    case PARCEL_CLOSE:
        event->type = PIPE_LOST;
        shut(end, pipe->now);
        return true;
    default:
        return end->open;
    }
}

static bool poll_side(Pipe *base, Side side, Microseconds now, PipeEvent *event) {
    WebPipe *pipe = (WebPipe *)base;
    WebEnd *end = &pipe->ends[side];
    advance(pipe, now);
    do {
        free(end->taken);
        end->taken = flow_read(pipe->ends[1 - side].flow);
    } while (end->taken != NULL && (end->closed || !describe(pipe, side, end->taken, event)));
    if (end->taken != NULL) {
        return true;
    }
    if (end->closed || now <= end->heard_at + SILENCE_MAX) {
        return false;
    }
    shut(end, now);
    *event = (PipeEvent){.type = PIPE_LOST, .time = now};
    return true;
}

static bool is_finished(const Pipe *base, Microseconds now) {
    const WebPipe *pipe = (const WebPipe *)base;
    return is_gone(&pipe->ends[SIDE_CLIENT], now) && is_gone(&pipe->ends[SIDE_SERVER], now);
}

static void destroy(Pipe *base) {
    WebPipe *pipe = (WebPipe *)base;
    for (WebEnd *end = pipe->ends; end < pipe->ends + 2; end++) {
        while (end->incoming != NULL) {
            WebPacket *packet = end->incoming;
            end->incoming = packet->next;
            free(packet);
        }
        flow_destroy(end->flow);
        free(end->newest);
        free(end->taken);
    }
    free(pipe);
}

static Pipe *create(const Transport *transport, const Conditions *conditions, uint64_t seed,
                    Microseconds now) {
    static const PipeKind KIND = {send_message, close_side, poll_side, flush, is_finished, destroy};
    WebPipe *pipe = memory_new(1, sizeof *pipe);
    *pipe =
        (WebPipe){.base.kind = &KIND, .transport = transport, .conditions = conditions, .now = now};
    for (uint32_t side = 0; side < 2; side++) {
        pipe->ends[side] = (WebEnd){.route = route_make(random_mix(seed) + side, now),
                                    .flow = flow_create(transport->flows[side]),
                                    .heard_at = now,
                                    .acknowledgement_due = FLOW_NEVER};
    }
    write_signal(pipe, SIDE_CLIENT, PARCEL_HANDSHAKE, HANDSHAKE_SIZE);
    return &pipe->base;
}

Pipe *webrtc_pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now) {
    return create(&WEBRTC, conditions, seed, now);
}

Pipe *websocket_pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now) {
    return create(&WEBSOCKET, conditions, seed, now);
}
