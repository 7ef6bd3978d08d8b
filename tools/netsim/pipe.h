/* One virtual connection, with a reliable channel and one for state. Each kind of link has its
   own, whose struct begins with a Pipe. */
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

typedef struct PipeKind {
    void (*send)(Pipe *pipe, Side from, Channel channel, const uint8_t *packet, size_t size);
    void (*close)(Pipe *pipe, Side side, Microseconds now);
    bool (*poll)(Pipe *pipe, Side side, Microseconds now, PipeEvent *event);
    void (*flush)(Pipe *pipe, Side side, Microseconds now);
    bool (*is_finished)(const Pipe *pipe, Microseconds now);
    void (*destroy)(Pipe *pipe);
} PipeKind;

struct Pipe {
    const PipeKind *kind;
    bool severed;
    uint64_t bytes_sent[2]; /* by side */
};

typedef Pipe *PipeMaker(const Conditions *conditions, uint64_t seed, Microseconds now);

static inline void pipe_destroy(Pipe *pipe) {
    pipe->kind->destroy(pipe);
}

static inline void pipe_send(Pipe *pipe, Side from, Channel channel, const uint8_t *packet,
                             size_t size) {
    pipe->kind->send(pipe, from, channel, packet, size);
}

/* That side hears no more, and the other is told once all that was sent has arrived. */
static inline void pipe_close(Pipe *pipe, Side side, Microseconds now) {
    pipe->kind->close(pipe, side, now);
}

/* As when a router gives the client another port: nothing gets through, and nobody is told. */
static inline void pipe_sever(Pipe *pipe) {
    pipe->severed = true;
}

static inline bool pipe_poll(Pipe *pipe, Side side, Microseconds now, PipeEvent *event) {
    return pipe->kind->poll(pipe, side, now, event);
}

/* Sends what is queued and what is due again, in as few packets as will hold it. */
static inline void pipe_flush(Pipe *pipe, Side side, Microseconds now) {
    pipe->kind->flush(pipe, side, now);
}

/* Since the last call, lost packets included, with every header from IP up. */
static inline uint64_t pipe_take_bytes_sent(Pipe *pipe, Side side) {
    uint64_t bytes = pipe->bytes_sent[side];
    pipe->bytes_sent[side] = 0;
    return bytes;
}

static inline bool pipe_is_finished(const Pipe *pipe, Microseconds now) {
    return pipe->kind->is_finished(pipe, now);
}
