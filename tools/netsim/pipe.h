/* One virtual connection that behaves, and costs bytes, as ENet's does: a reliable channel with
   acknowledgements, resends and pings, and an unreliable one on which a late packet is dropped. */
#pragma once

#include "proto/secure.h"
#include "tools/netsim/route.h"

typedef struct Pipe Pipe;

typedef enum PipeEventType { PIPE_OPENED, PIPE_RECEIVED, PIPE_LOST } PipeEventType;

typedef struct PipeEvent {
    PipeEventType type;
    Microseconds time; /* of its arrival */
    Channel channel;
    const uint8_t *packet; /* until the next poll */
    size_t size;
} PipeEvent;

/* The client starts to connect. The conditions may change, and must outlast the pipe. */
Pipe *pipe_create(const Conditions *conditions, uint64_t seed, Microseconds now);
void pipe_destroy(Pipe *pipe);

void pipe_send(Pipe *pipe, Side from, Channel channel, const uint8_t *packet, size_t size);

/* That side hears no more, and the other is told once all that was sent has arrived. */
void pipe_close(Pipe *pipe, Side side, Microseconds now);

/* As when a router gives the client another port: nothing gets through, and nobody is told. */
void pipe_sever(Pipe *pipe);

bool pipe_poll(Pipe *pipe, Side side, Microseconds now, PipeEvent *event);

/* Sends what is queued and what is due again, in as few datagrams as will hold it. */
void pipe_flush(Pipe *pipe, Side side, Microseconds now);

/* Since the last call, lost datagrams included, with IP, UDP and ENet's headers. */
uint64_t pipe_take_bytes_sent(Pipe *pipe, Side side);

bool pipe_is_finished(const Pipe *pipe, Microseconds now);
