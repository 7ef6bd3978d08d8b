/* One SCTP association of usrsctp's, whose two streams are the two channels. The library starts
   with the first, and has one state for the whole process, so all belong to one thread. */
#pragma once

#include "proto/io/webrtc/dtls.h"
#include "proto/wire.h"

typedef struct Association Association;

/* Both ends call this, as WebRTC has it. `window_bytes` bounds what waits to be read or put in
   order, and is over twice the longest message. NULL on failure. */
Association *association_create(Outlet outlet, uint32_t window_bytes, Microseconds now);
void association_destroy(Association *association); /* aborts it; takes NULL */

/* Runs the timers of all associations. */
void associations_advance(Microseconds now);

/* A measure of the work that a packet makes. At least 1. */
uint32_t association_count_chunks(const uint8_t *packet, size_t size);

/* False if it has ended without ever opening. Once it has ended, by this or by a read, destroy it
   before the timers next run. */
bool association_feed(Association *association, const uint8_t *bytes, size_t size);
bool association_is_open(const Association *association); /* or has been */

/* A message's size, 0 if there is none, or -1 once the association has ended. A message that is too
   long, is not binary, or has no channel ends it too. */
int association_read(Association *association, uint8_t *message, size_t capacity, Channel *channel);

/* A state message is dropped while an older one has not left. False if too much waits to be
   acknowledged, and the association should end. */
bool association_send(Association *association, Channel channel, const uint8_t *message,
                      size_t size);

/* Ends it once what was sent has been acknowledged. */
void association_close(Association *association);

uint32_t association_ping_ms(const Association *association);
