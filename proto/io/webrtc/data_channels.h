/* A WebRTC connection from its DTLS handshake on, the same at both ends: SCTP inside DTLS, with the
   two channels agreed beforehand. Its owner carries the datagrams, and watches the time. */
#pragma once

#include "proto/io/webrtc/association.h"

/* The last two are called only from data_channels_feed. They may send and close, but not stop. */
typedef struct ChannelHooks {
    void *context;
    void (*send)(void *context, const uint8_t *datagram, size_t size);
    void (*opened)(void *context);
    void (*received)(void *context, Channel channel, const uint8_t *packet, size_t size);
} ChannelHooks;

/* It may not move between its start and its stop. Its owner only reads the fields. */
typedef struct DataChannels {
    ChannelHooks hooks;
    size_t packet_max;
    Dtls *dtls;
    Association *association; /* NULL until the DTLS handshake is done */
    bool opened;
    bool ended;            /* by either end, or by a fault: stop it before the timers next run */
    bool overrun;          /* it ended because the other end let too much pile up */
    Microseconds heard_at; /* the start, or the last genuine message */
    uint64_t chunks_heard; /* in genuine messages */
} DataChannels;

/* Takes over `dtls`. A packet over `packet_max` from the other end ends the connection. */
void data_channels_start(DataChannels *channels, Dtls *dtls, size_t packet_max, ChannelHooks hooks,
                         Microseconds now);
void data_channels_stop(DataChannels *channels);

void data_channels_feed(DataChannels *channels, const uint8_t *datagram, size_t size,
                        Microseconds now);

/* These two are for once it has opened. It ends after a close, when all has been acknowledged. */
void data_channels_send(DataChannels *channels, Channel channel, const uint8_t *packet,
                        size_t size);
void data_channels_close(DataChannels *channels);

/* Does not count that span as the other end's silence. */
void data_channels_excuse(DataChannels *channels, Microseconds stall);
