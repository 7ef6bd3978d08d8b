#include "tools/netsim/enet_pipe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Sizes in bytes, from ENet's protocol. */
enum {
    MTU = 1200,
    IP_AND_UDP = 28,
    DATAGRAM_HEADER = 2 + 4, /* the peer and the checksum */
    SENT_TIME = 2,           /* in a datagram that asks for an acknowledgement */
    FRAGMENT_HEADER = 24,
    FRAGMENT_MAX = MTU - DATAGRAM_HEADER - SENT_TIME - FRAGMENT_HEADER,
};

#define PING_INTERVAL SECONDS(1)
#define SILENCE_MAX SECONDS(5)
#define OPENING_MAX SECONDS(4)
#define RESEND_INTERVAL MILLISECONDS(250) /* of knocks, and as net_peer_limit_backoff has it */
#define FIRST_ROUND_TRIP MILLISECONDS(500)

static const Microseconds CLOSING_MAX[] = {[SIDE_CLIENT] = SECONDS(1), [SIDE_SERVER] = SECONDS(4)};

typedef enum Kind {
    KIND_KNOCK, /* or the cookie that answers one */
    KIND_UNRELIABLE,
    KIND_ACKNOWLEDGE,
    KIND_CONNECT, /* this and the rest are sent until they are acknowledged */
    KIND_DISCONNECT,
    KIND_PING,
    KIND_FRAGMENT, /* only its size travels: the last piece brings the whole packet */
    KIND_RELIABLE,
} Kind;

static const size_t COMMAND_HEADERS[] = {
    [KIND_UNRELIABLE] = 8, [KIND_ACKNOWLEDGE] = 8, [KIND_CONNECT] = 48,
    [KIND_DISCONNECT] = 8, [KIND_PING] = 4,        [KIND_FRAGMENT] = FRAGMENT_HEADER,
    [KIND_RELIABLE] = 6,   [KIND_KNOCK] = 8,
};

typedef struct PipeCommand {
    struct PipeCommand *next;
    Kind kind;
    uint32_t number;      /* an acknowledgement's is that of what it answers */
    Microseconds sent_at; /* likewise */
    Microseconds due;     /* to be sent again, or to arrive */
    Microseconds timeout;
    size_t wire_size, size;
    uint8_t packet[];
} PipeCommand;

typedef struct End {
    NetRoute route;
    bool connecting, open, closed;
    Microseconds knock_at, opening_ends, gone_at, heard_at, acknowledged_at;
    double round_trip, round_trip_variance;

    uint32_t reliable_sent, unreliable_sent, reliable_taken, unreliable_taken;
    PipeCommand *outgoing; /* reliable ones stay until they are acknowledged */
    PipeCommand *incoming; /* on their way, by arrival */
    PipeCommand *waiting;  /* reliable ones that have arrived, perhaps out of turn */
    PipeCommand *taken;
} End;

typedef struct EnetPipe {
    Pipe base;
    const Conditions *conditions;
    End ends[2];
} EnetPipe;

static bool is_reliable(const PipeCommand *command) {
    return command->kind >= KIND_CONNECT;
}

static void free_list(PipeCommand *command) {
    while (command != NULL) {
        PipeCommand *next = command->next;
        free(command);
        command = next;
    }
}

static PipeCommand *unlink_command(PipeCommand **link) {
    PipeCommand *command = *link;
    *link = command->next;
    command->next = NULL;
    return command;
}

static PipeCommand *queue(End *end, Kind kind, const uint8_t *packet, size_t size) {
    PipeCommand *command = memory_new(1, sizeof(PipeCommand) + size);
    command->kind = kind;
    command->size = size;
    command->wire_size = COMMAND_HEADERS[kind] + size;
    if (size > 0) {
        memcpy(command->packet, packet, size);
    }
    if (kind == KIND_UNRELIABLE) {
        command->number = ++end->unreliable_sent;
    } else if (is_reliable(command) && kind != KIND_PING) {
        command->number = ++end->reliable_sent;
    }
    PipeCommand **link = &end->outgoing;
    while (*link != NULL) {
        link = &(*link)->next;
    }
    return *link = command;
}

static void destroy(Pipe *base) {
    EnetPipe *pipe = (EnetPipe *)base;
    for (uint32_t side = 0; side < 2; side++) {
        End *end = &pipe->ends[side];
        free_list(end->outgoing);
        free_list(end->incoming);
        free_list(end->waiting);
        free_list(end->taken);
    }
    free(pipe);
}

static void send_message(Pipe *base, Side from, Channel channel, const uint8_t *packet,
                         size_t size) {
    EnetPipe *pipe = (EnetPipe *)base;
    End *end = &pipe->ends[from];
    if (!end->open || end->closed) {
        return;
    }
    if (channel == CHANNEL_STATE) {
        queue(end, KIND_UNRELIABLE, packet, size);
        return;
    }
    size_t left = size;
    for (; left > FRAGMENT_MAX; left -= FRAGMENT_MAX) {
        queue(end, KIND_FRAGMENT, NULL, 0)->wire_size += FRAGMENT_MAX;
    }
    PipeCommand *last = queue(end, KIND_RELIABLE, packet, size);
    last->wire_size = left < size ? FRAGMENT_HEADER + left : last->wire_size;
}

static void shut(End *end, Side side, Microseconds now) {
    end->closed = true;
    end->gone_at = end->open ? now + CLOSING_MAX[side] : now;
}

static void close_side(Pipe *base, Side side, Microseconds now) {
    EnetPipe *pipe = (EnetPipe *)base;
    End *end = &pipe->ends[side];
    if (!end->closed) {
        queue(end, KIND_DISCONNECT, NULL, 0);
        shut(end, side, now);
    }
}

static bool is_gone(const End *end, Microseconds now) {
    return end->closed && now >= end->gone_at;
}

static bool is_finished(const Pipe *base, Microseconds now) {
    const EnetPipe *pipe = (const EnetPipe *)base;
    return is_gone(&pipe->ends[SIDE_CLIENT], now) && is_gone(&pipe->ends[SIDE_SERVER], now);
}

/* Sending. */

typedef struct PipeDatagram {
    size_t size; /* 0 until it has a command */
    bool has_time;
    bool arrives;
    Microseconds arrival;
} PipeDatagram;

static void post(End *receiver, const PipeCommand *command, Microseconds arrival) {
    PipeCommand *copy = memory_new(1, sizeof(PipeCommand) + command->size);
    memcpy(copy, command, sizeof(PipeCommand) + command->size);
    copy->due = arrival;
    PipeCommand **link = &receiver->incoming;
    while (*link != NULL && (*link)->due <= arrival) {
        link = &(*link)->next;
    }
    copy->next = *link;
    *link = copy;
}

static void transmit(EnetPipe *pipe, Side side, PipeDatagram *datagram, const PipeCommand *command,
                     Microseconds now) {
    End *end = &pipe->ends[side];
    if (datagram->size == 0 || datagram->size + command->wire_size > MTU) {
        *datagram = (PipeDatagram){.size = DATAGRAM_HEADER + SENT_TIME};
        datagram->arrives = route_carry(&end->route, pipe->conditions, now, &datagram->arrival) &&
                            !pipe->base.severed;
        pipe->base.bytes_sent[side] += IP_AND_UDP + DATAGRAM_HEADER;
    }
    if (is_reliable(command) && !datagram->has_time) {
        datagram->has_time = true;
        pipe->base.bytes_sent[side] += SENT_TIME;
    }
    datagram->size += command->wire_size;
    pipe->base.bytes_sent[side] += command->wire_size;
    if (datagram->arrives) {
        post(&pipe->ends[1 - side], command, datagram->arrival);
    }
}

static void ping_if_quiet(End *end, Microseconds now) {
    for (const PipeCommand *command = end->outgoing; command != NULL; command = command->next) {
        if (is_reliable(command)) {
            return;
        }
    }
    if (end->open && !end->closed && now >= end->acknowledged_at + PING_INTERVAL) {
        queue(end, KIND_PING, NULL, 0);
    }
}

static void schedule_resend(const End *end, PipeCommand *command, Microseconds now) {
    Microseconds usual = (Microseconds)(end->round_trip + 4 * end->round_trip_variance) + 1;
    Microseconds limit =
        end->acknowledged_at != 0 && usual > RESEND_INTERVAL ? usual : RESEND_INTERVAL;
    Microseconds timeout = command->timeout == 0 ? usual : 2 * command->timeout;
    command->timeout = timeout < limit ? timeout : limit;
    command->sent_at = now;
    command->due = now + command->timeout;
}

static void flush(Pipe *base, Side side, Microseconds now) {
    EnetPipe *pipe = (EnetPipe *)base;
    End *end = &pipe->ends[side];
    if (is_gone(end, now)) {
        return;
    }
    if (side == SIDE_CLIENT && !end->connecting && now >= end->knock_at) {
        queue(end, KIND_KNOCK, NULL, 0);
        end->knock_at = now + RESEND_INTERVAL;
    }
    ping_if_quiet(end, now);
    PipeDatagram datagram = {0};
    for (PipeCommand **link = &end->outgoing; *link != NULL;) {
        PipeCommand *command = *link;
        if (!is_reliable(command)) {
            transmit(pipe, side, &datagram, command, now);
            free(unlink_command(link));
            continue;
        }
        if (now >= command->due) {
            schedule_resend(end, command, now);
            transmit(pipe, side, &datagram, command, now);
        }
        link = &command->next;
    }
}

/* Receiving. */

static void measure_round_trip(End *end, const PipeCommand *acknowledgement) {
    double sample = (double)(acknowledgement->due - acknowledgement->sent_at);
    if (end->acknowledged_at == 0) {
        end->round_trip = sample;
        end->round_trip_variance = sample / 2;
    }
    end->round_trip_variance += (fabs(sample - end->round_trip) - end->round_trip_variance) / 4;
    end->round_trip += (sample - end->round_trip) / 8;
    end->acknowledged_at = acknowledgement->due;
}

static PipeCommand **find_reliable(PipeCommand **link, uint32_t number) {
    while (*link != NULL && !(is_reliable(*link) && (*link)->number == number)) {
        link = &(*link)->next;
    }
    return link;
}

static void take_acknowledgement(End *end, const PipeCommand *acknowledgement) {
    measure_round_trip(end, acknowledgement);
    PipeCommand **link = find_reliable(&end->outgoing, acknowledgement->number);
    if (*link != NULL) {
        free(unlink_command(link));
    }
}

static void take_reliable(End *end, PipeCommand *command) {
    PipeCommand *acknowledgement = queue(end, KIND_ACKNOWLEDGE, NULL, 0);
    acknowledgement->number = command->number;
    acknowledgement->sent_at = command->sent_at;
    PipeCommand **link = find_reliable(&end->waiting, command->number);
    if (command->number > end->reliable_taken && *link == NULL) {
        *link = command;
    } else {
        free(command);
    }
}

static void begin_connecting(End *end) {
    queue(end, KIND_CONNECT, NULL, 0);
    end->connecting = true;
    end->opening_ends = end->heard_at + OPENING_MAX;
}

static void take_knock(End *end, Side side) {
    if (side == SIDE_SERVER) {
        queue(end, KIND_KNOCK, NULL, 0);
    } else if (!end->connecting) {
        begin_connecting(end);
    }
}

/* The next command that the channels hand over, for the caller to free. An acknowledgement is one
   only if it opens the server's end, which until then takes nothing but the connect. */
static PipeCommand *next_in_turn(End *end, Side side, Microseconds now) {
    for (;;) {
        PipeCommand **link = find_reliable(&end->waiting, end->reliable_taken + 1);
        if (*link != NULL) {
            end->reliable_taken++;
            return unlink_command(link);
        }
        if (end->incoming == NULL || end->incoming->due > now) {
            return NULL;
        }
        PipeCommand *command = unlink_command(&end->incoming);
        end->heard_at = command->due;
        if (is_reliable(command) && (end->open || command->kind == KIND_CONNECT)) {
            take_reliable(end, command);
            continue;
        }
        if (command->kind == KIND_KNOCK) {
            take_knock(end, side);
        } else if (command->kind == KIND_ACKNOWLEDGE) {
            take_acknowledgement(end, command);
            if (side == SIDE_SERVER && !end->open) {
                return command;
            }
        } else if (end->open && command->number > end->unreliable_taken) {
            end->unreliable_taken = command->number;
            return command;
        }
        free(command);
    }
}

static bool describe(End *end, Side side, const PipeCommand *command, PipeEvent *event) {
    *event =
        (PipeEvent){PIPE_RECEIVED, end->heard_at, CHANNEL_CONTROL, command->packet, command->size};
    if (command->kind == KIND_CONNECT && side == SIDE_SERVER) {
        begin_connecting(end);
        return false;
    }
    if (command->kind == KIND_CONNECT || command->kind == KIND_ACKNOWLEDGE) {
        event->type = PIPE_OPENED;
        end->open = true;
    } else if (command->kind == KIND_DISCONNECT) {
        event->type = PIPE_LOST;
        shut(end, side, event->time);
    } else if (command->kind == KIND_UNRELIABLE) {
        event->channel = CHANNEL_STATE;
    }
    return command->kind != KIND_FRAGMENT;
}

static bool poll_side(Pipe *base, Side side, Microseconds now, PipeEvent *event) {
    EnetPipe *pipe = (EnetPipe *)base;
    End *end = &pipe->ends[side];
    do {
        free(end->taken);
        end->taken = next_in_turn(end, side, now);
    } while (end->taken != NULL && (end->closed || !describe(end, side, end->taken, event)));
    if (end->taken != NULL) {
        return true;
    }
    bool is_opening = !end->open && (end->connecting || side == SIDE_CLIENT);
    if (end->closed || now <= (is_opening ? end->opening_ends : end->heard_at + SILENCE_MAX)) {
        return false;
    }
    shut(end, side, now);
    *event = (PipeEvent){.type = PIPE_LOST, .time = now};
    return true;
}

Pipe *enet_pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now) {
    static const PipeKind KIND = {send_message, close_side, poll_side, flush, is_finished, destroy};
    EnetPipe *pipe = memory_new(1, sizeof *pipe);
    pipe->base.kind = &KIND;
    pipe->conditions = conditions;
    for (uint32_t side = 0; side < 2; side++) {
        pipe->ends[side] = (End){.route = route_make(random_mix(seed) + side, now),
                                 .opening_ends = now + OPENING_MAX,
                                 .heard_at = now,
                                 .round_trip = FIRST_ROUND_TRIP};
    }
    return &pipe->base;
}
