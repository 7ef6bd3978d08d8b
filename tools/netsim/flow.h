/* One direction of a TCP or SCTP connection: what is sent when, what counts as lost, and what the
   receiver may hand over. Both ends live here, so a packet names its chunks and holds no bytes. */
#pragma once

#include "proto/secure.h"
#include "proto/wire.h"

#define FLOW_NEVER UINT64_MAX

typedef struct FlowDef {
    bool is_tcp; /* as in Linux, with RACK and a tail-loss probe; otherwise SCTP */
    Microseconds first_timeout, timeout_min, timeout_max;
    bool thin_linear_timeouts; /* TCP_THIN_LINEAR_TIMEOUTS */
} FlowDef;

typedef enum ParcelType {
    PARCEL_PACKET,
    PARCEL_HANDSHAKE,
    PARCEL_PING,
    PARCEL_PONG,
    PARCEL_CLOSE,
} ParcelType;

/* One message. Whoever takes it out of a flow frees it. */
typedef struct Parcel {
    struct Parcel *next;
    ParcelType type;
    Channel channel;
    Microseconds handed_over_at;
    size_t size;
    uint8_t bytes[];
} Parcel;

/* The chunks that share a packet. */
typedef struct Segment {
    uint64_t first;
    uint32_t count;
    size_t size;
} Segment;

typedef struct Flow Flow;

Flow *flow_create(FlowDef def);
void flow_destroy(Flow *flow);

/* The sender. It takes the parcel. Only SCTP has unreliable ones, which are unordered too. */
void flow_write(Flow *flow, Parcel *parcel, size_t wire_size, bool reliable);
bool flow_has_unsent(const Flow *flow);
Microseconds flow_round_trip(const Flow *flow);

/* False once there is nothing more that the congestion window lets go. */
bool flow_next_segment(Flow *flow, Microseconds now, Segment *segment);

/* An acknowledgement tells of every chunk that had arrived when it left. */
void flow_take_acknowledgement(Flow *flow, Microseconds left_at, Microseconds now);

Microseconds flow_timer(const Flow *flow);
void flow_run_timer(Flow *flow, Microseconds now);

/* The receiver. True if the segment is a repeat, or makes or fills a gap. */
bool flow_receive(Flow *flow, Segment segment, Microseconds now);

/* The next parcel that is handed over, or NULL. */
Parcel *flow_read(Flow *flow);
