#include "tools/netsim/flow.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    SEGMENT_MAX = 1200,

    /* TCP counts its window in packets. */
    TCP_FIRST_WINDOW = 10,
    THIN_PACKETS = 4,
    THIN_RETRIES = 6,

    /* SCTP counts bytes, and only a timeout takes its window below this. A game needs no more. */
    SCTP_WINDOW = 4380,

    /* This many later chunks have arrived, so an earlier one was not merely overtaken. */
    OVERTAKERS_FOR_LOSS = 3,
};

/* At windows this small CUBIC shrinks by the first on a loss, and regains the second a round trip.
 */
#define CUBIC_DECREASE 0.7
#define CUBIC_INCREASE 0.53

typedef enum ChunkState { CHUNK_UNSENT, CHUNK_FLYING, CHUNK_LOST, CHUNK_SETTLED } ChunkState;

typedef struct FlowChunk {
    struct FlowChunk *next;
    uint64_t number;
    size_t size;
    Parcel *parcel; /* in a message's last chunk, until it is handed over */
    ChunkState state;
    bool reliable, starts_segment, resent, acknowledged;
    Microseconds first_sent_at, sent_at, arrived_at;
} FlowChunk;

struct Flow {
    FlowDef def;
    FlowChunk *chunks; /* from the oldest that is not settled */
    uint64_t written, sent;
    Parcel *readable;

    double round_trip, variance, least_round_trip;
    Microseconds timeout;
    uint32_t timeouts_in_a_row;

    double window, threshold;
    Microseconds window_full_at;
    uint64_t recovery_ends; /* losses below this number belong to the same congestion */
    bool sends_regardless;  /* a probe or a fast retransmit does not wait for the window */
    bool has_probed;

    Microseconds newest_delivered; /* when that chunk was sent... */
    Microseconds its_round_trip;   /* ...and how long its acknowledgement took */
    Microseconds timeout_due, probe_due, reorder_due;
};

Flow *flow_create(FlowDef def) {
    Flow *flow = memory_new(1, sizeof *flow);
    *flow = (Flow){.def = def,
                   .timeout = def.first_timeout,
                   .window = def.is_tcp ? TCP_FIRST_WINDOW : SCTP_WINDOW,
                   .threshold = INFINITY,
                   .timeout_due = FLOW_NEVER,
                   .probe_due = FLOW_NEVER,
                   .reorder_due = FLOW_NEVER};
    return flow;
}

static void drop_oldest(Flow *flow) {
    FlowChunk *chunk = flow->chunks;
    flow->chunks = chunk->next;
    free(chunk->parcel);
    free(chunk);
}

void flow_destroy(Flow *flow) {
    while (flow->chunks != NULL) {
        drop_oldest(flow);
    }
    while (flow->readable != NULL) {
        free(flow_read(flow));
    }
    free(flow);
}

static Microseconds earlier(Microseconds a, Microseconds b) {
    return a < b ? a : b;
}

/* Sending. */

void flow_write(Flow *flow, Parcel *parcel, size_t wire_size, bool reliable) {
    FlowChunk **link = &flow->chunks;
    while (*link != NULL) {
        link = &(*link)->next;
    }
    for (size_t left = wire_size; left > 0; link = &(*link)->next) {
        size_t size = left > SEGMENT_MAX && reliable ? SEGMENT_MAX : left;
        left -= size;
        *link = memory_new(1, sizeof(FlowChunk));
        **link = (FlowChunk){.number = flow->written++,
                             .size = size,
                             .parcel = left == 0 ? parcel : NULL,
                             .reliable = reliable,
                             .arrived_at = FLOW_NEVER};
    }
}

bool flow_has_unsent(const Flow *flow) {
    return flow->sent < flow->written;
}

Microseconds flow_round_trip(const Flow *flow) {
    return (Microseconds)flow->round_trip;
}

static double window_taken_by(const Flow *flow, const FlowChunk *chunk) {
    return flow->def.is_tcp ? (double)chunk->starts_segment : (double)chunk->size;
}

static double in_flight(const Flow *flow) {
    double sum = 0;
    for (const FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        sum += chunk->state == CHUNK_FLYING ? window_taken_by(flow, chunk) : 0;
    }
    return sum;
}

static uint32_t packets_outstanding(const Flow *flow) {
    uint32_t count = 0;
    for (const FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        count += chunk->starts_segment;
    }
    return count;
}

static bool is_recovering(const Flow *flow) {
    return flow->chunks != NULL && flow->chunks->number < flow->recovery_ends;
}

/* A lone packet's acknowledgement may be delayed, so its probe waits longer. */
static void schedule_probe(Flow *flow, Microseconds now) {
    uint32_t packets = packets_outstanding(flow);
    flow->probe_due = FLOW_NEVER;
    if (flow->def.is_tcp && packets > 0 && flow->round_trip > 0 && !flow->has_probed &&
        !is_recovering(flow)) {
        Microseconds slack = packets == 1 ? flow->def.timeout_min : MILLISECONDS(2);
        flow->probe_due = earlier(now + 2 * flow_round_trip(flow) + slack, flow->timeout_due);
    }
}

/* Neighbours that wait for the same thing share a packet, also when they are sent again. */
static Segment pack_segment(Flow *flow, FlowChunk *chunk, Microseconds now) {
    Segment segment = {.first = chunk->number};
    ChunkState state = chunk->state;
    do {
        chunk->starts_segment = segment.count++ == 0;
        chunk->resent = state == CHUNK_LOST;
        chunk->state = CHUNK_FLYING;
        chunk->sent_at = now;
        chunk->first_sent_at = chunk->resent ? chunk->first_sent_at : now;
        segment.size += chunk->size;
        flow->sent += state == CHUNK_UNSENT;
        chunk = chunk->next;
    } while (chunk != NULL && chunk->state == state && segment.size + chunk->size <= SEGMENT_MAX);
    return segment;
}

bool flow_next_segment(Flow *flow, Microseconds now, Segment *segment) {
    FlowChunk *chunk = flow->chunks;
    while (chunk != NULL && chunk->state != CHUNK_LOST && chunk->state != CHUNK_UNSENT) {
        chunk = chunk->next;
    }
    bool has_room = in_flight(flow) < floor(flow->window);
    flow->window_full_at = has_room ? flow->window_full_at : now;
    bool may_send = has_room || flow->sends_regardless;
    flow->sends_regardless = false;
    if (chunk == NULL || !may_send) {
        return false;
    }
    bool resends_oldest = chunk == flow->chunks && chunk->state == CHUNK_LOST;
    *segment = pack_segment(flow, chunk, now);
    if (flow->timeout_due == FLOW_NEVER || resends_oldest) {
        flow->timeout_due = now + flow->timeout;
    }
    schedule_probe(flow, now);
    return true;
}

/* Finding losses. */

static void give_up_on(FlowChunk *chunk) {
    chunk->state = chunk->reliable ? CHUNK_LOST : CHUNK_SETTLED;
}

static void begin_recovery(Flow *flow) {
    if (!is_recovering(flow) && flow->def.is_tcp) {
        flow->threshold = fmax(floor(floor(flow->window) * CUBIC_DECREASE), 2);
        flow->window = flow->threshold;
    }
    flow->recovery_ends = flow->sent;
    flow->probe_due = FLOW_NEVER;
}

static uint32_t overtakers_of(const FlowChunk *chunk) {
    uint32_t count = 0;
    for (const FlowChunk *later = chunk->next; later != NULL; later = later->next) {
        count += later->acknowledged && later->starts_segment && later->sent_at >= chunk->sent_at;
    }
    return count;
}

/* SCTP counts the chunks that overtook one. RACK needs only one, and a little more time. */
static Microseconds lost_at(const Flow *flow, const FlowChunk *chunk) {
    uint32_t overtakers = overtakers_of(chunk);
    if (!flow->def.is_tcp) {
        return overtakers >= OVERTAKERS_FOR_LOSS ? 0 : FLOW_NEVER;
    }
    if (overtakers == 0 && chunk->sent_at >= flow->newest_delivered) {
        return FLOW_NEVER;
    }
    bool is_sure = is_recovering(flow) || overtakers >= OVERTAKERS_FOR_LOSS;
    return chunk->sent_at + flow->its_round_trip +
           (is_sure ? 0 : (Microseconds)(flow->least_round_trip / 4));
}

static void find_losses(Flow *flow, Microseconds now) {
    flow->reorder_due = FLOW_NEVER;
    for (FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        Microseconds due = chunk->state == CHUNK_FLYING ? lost_at(flow, chunk) : FLOW_NEVER;
        if (due > now) {
            flow->reorder_due = earlier(flow->reorder_due, due);
            continue;
        }
        give_up_on(chunk);
        if (!is_recovering(flow)) {
            begin_recovery(flow);
            flow->sends_regardless = true;
        }
    }
}

/* The timeout starts afresh whenever the oldest chunk is done with. */
static void forget_settled(Flow *flow, Microseconds now) {
    while (flow->chunks != NULL && flow->chunks->state == CHUNK_SETTLED) {
        drop_oldest(flow);
        bool awaits = flow->chunks != NULL && flow->chunks->state != CHUNK_UNSENT;
        flow->timeout_due = awaits ? now + flow->timeout : FLOW_NEVER;
        flow->has_probed = false;
        schedule_probe(flow, now);
    }
}

/* Acknowledgements. */

static void measure(Flow *flow, double sample) {
    if (flow->round_trip == 0) {
        flow->round_trip = flow->least_round_trip = fmax(sample, 1);
        flow->variance = sample / 2;
    }
    flow->variance += (fabs(sample - flow->round_trip) - flow->variance) / 4;
    flow->round_trip += (sample - flow->round_trip) / 8;
    flow->least_round_trip = fmin(flow->least_round_trip, sample);
}

/* Linux puts its least timeout on top of the round trip, and SCTP under the sum. */
static Microseconds fresh_timeout(const Flow *flow) {
    if (flow->round_trip == 0) {
        return flow->def.first_timeout;
    }
    double least = (double)flow->def.timeout_min;
    double timeout = flow->def.is_tcp ? flow->round_trip + fmax(4 * flow->variance, least)
                                      : fmax(flow->round_trip + 4 * flow->variance, least);
    return earlier((Microseconds)timeout, flow->def.timeout_max);
}

/* TCP's window grows only while it is what holds the sender back. */
static void grow_window(Flow *flow, double delivered, Microseconds now) {
    if (!flow->def.is_tcp) {
        flow->window = fmin(flow->window + delivered, SCTP_WINDOW);
    } else if (flow->window < flow->threshold) {
        bool is_used = flow->window < 2 * (in_flight(flow) + delivered);
        flow->window = fmin(flow->window + (is_used ? delivered : 0), flow->threshold);
    } else if (!is_recovering(flow) && now <= flow->window_full_at + flow_round_trip(flow)) {
        flow->window += CUBIC_INCREASE * delivered / flow->window;
    }
}

void flow_take_acknowledgement(Flow *flow, Microseconds left_at, Microseconds now) {
    double delivered = 0;
    const FlowChunk *newest = NULL;
    const FlowChunk *any = NULL;
    for (FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        if (chunk->state != CHUNK_SETTLED && chunk->arrived_at <= left_at) {
            chunk->state = CHUNK_SETTLED;
            chunk->acknowledged = true;
            any = chunk;
            delivered += window_taken_by(flow, chunk);
            bool answers_last_send = chunk->arrived_at >= chunk->sent_at;
            if (answers_last_send && (newest == NULL || chunk->sent_at >= newest->sent_at)) {
                newest = chunk;
            }
        }
    }
    if (newest != NULL) {
        flow->newest_delivered = newest->sent_at;
        flow->its_round_trip = now - newest->sent_at;

        /* TCP's time stamps tell which send was answered. SCTP has none. */
        if (flow->def.is_tcp || !newest->resent) {
            measure(flow, (double)flow->its_round_trip);
        }
    } else if (any != NULL && flow->def.is_tcp) {
        /* The answer to a send from before an outage makes the whole outage one round trip. */
        measure(flow, (double)(now - any->first_sent_at));
    }
    if (delivered > 0) {
        flow->timeout = fresh_timeout(flow);
        flow->timeouts_in_a_row = 0;
        grow_window(flow, delivered, now);
    }
    find_losses(flow, now);
    forget_settled(flow, now);
}

/* Timers. */

/* New data makes the best probe. Without any, the newest packet goes again. */
static void probe(Flow *flow, Microseconds now) {
    FlowChunk *newest = NULL;
    for (FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        newest = chunk->starts_segment && chunk->state == CHUNK_FLYING ? chunk : newest;
    }
    for (; !flow_has_unsent(flow) && newest != NULL && newest->state == CHUNK_FLYING;
         newest = newest->next) {
        newest->state = CHUNK_LOST;
    }
    flow->has_probed = flow->sends_regardless = true;
    flow->probe_due = FLOW_NEVER;
    flow->timeout_due = now + flow->timeout;
}

/* Linux judges whether a stream is thin after it has joined small packets for the resend. */
static bool is_thin(const Flow *flow) {
    size_t bytes = 0;
    for (const FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        bytes += chunk->state != CHUNK_UNSENT ? chunk->size : 0;
    }
    return bytes <= SEGMENT_MAX || packets_outstanding(flow) < THIN_PACKETS;
}

static void time_out(Flow *flow, Microseconds now) {
    begin_recovery(flow);
    flow->window = flow->def.is_tcp ? 1 : SEGMENT_MAX;
    for (FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        if (chunk->state == CHUNK_FLYING) {
            give_up_on(chunk);
        }
    }
    bool is_linear = flow->def.thin_linear_timeouts && is_thin(flow) &&
                     ++flow->timeouts_in_a_row <= THIN_RETRIES;
    flow->timeout = is_linear ? flow->timeout : earlier(2 * flow->timeout, flow->def.timeout_max);
    flow->timeout_due = flow->reorder_due = FLOW_NEVER;
    forget_settled(flow, now);
}

Microseconds flow_timer(const Flow *flow) {
    return earlier(flow->timeout_due, earlier(flow->probe_due, flow->reorder_due));
}

void flow_run_timer(Flow *flow, Microseconds now) {
    if (flow->reorder_due <= now) {
        find_losses(flow, now);
    } else if (flow->probe_due <= now) {
        probe(flow, now);
    } else if (flow->timeout_due <= now) {
        time_out(flow, now);
    }
}

/* Receiving. */

static void hand_over(Flow *flow, FlowChunk *chunk, Microseconds now) {
    Parcel **link = &flow->readable;
    while (*link != NULL) {
        link = &(*link)->next;
    }
    *link = chunk->parcel;
    chunk->parcel->handed_over_at = now;
    chunk->parcel = NULL;
}

/* A reliable chunk waits for every reliable one before it. Over TCP that is all of them. */
bool flow_receive(Flow *flow, Segment segment, Microseconds now) {
    bool is_new = false;
    bool is_blocked = false;
    bool has_gap = false;
    bool out_of_turn = false;
    for (FlowChunk *chunk = flow->chunks; chunk != NULL; chunk = chunk->next) {
        if (chunk->number - segment.first < segment.count && chunk->arrived_at == FLOW_NEVER) {
            chunk->arrived_at = now;
            is_new = true;
        }
        if (chunk->arrived_at == FLOW_NEVER) {
            has_gap = true;
            is_blocked |= chunk->reliable;
            continue;
        }
        out_of_turn |= has_gap || chunk->number >= segment.first + segment.count;
        if (chunk->parcel != NULL && !(chunk->reliable && is_blocked)) {
            hand_over(flow, chunk, now);
        }
    }
    return out_of_turn || !is_new;
}

Parcel *flow_read(Flow *flow) {
    Parcel *parcel = flow->readable;
    flow->readable = parcel != NULL ? parcel->next : NULL;
    return parcel;
}
