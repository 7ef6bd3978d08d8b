#include "proto/io/webrtc/data_channels.h"

#include "base/check.h"

enum { LONGEST_PACKET = SERVER_CONTROL_MAX + SEAL_RESERVE, WINDOW_BASE_BYTES = 32 * 1024 };

static void send_sealed(void *dtls, const uint8_t *bytes, size_t size) {
    dtls_write(dtls, bytes, size);
}

static void deliver_packets(DataChannels *channels) {
    if (!channels->opened) {
        channels->opened = true;
        channels->hooks.opened(channels->hooks.context);
    }
    uint8_t packet[LONGEST_PACKET];
    Channel channel;
    int size;
    while ((size = association_read(channels->association, packet, channels->packet_max,
                                    &channel)) > 0) {
        channels->hooks.received(channels->hooks.context, channel, packet, (size_t)size);
    }
    channels->ended |= size < 0;
}

static void read_messages(DataChannels *channels, Microseconds now) {
    while (!channels->ended) {
        uint8_t message[DTLS_MESSAGE_MAX];
        int size = dtls_read(channels->dtls, message);
        if (size >= 0 && channels->association == NULL && dtls_is_open(channels->dtls)) {
            uint32_t window = WINDOW_BASE_BYTES + 8 * (uint32_t)channels->packet_max;
            channels->association =
                association_create((Outlet){channels->dtls, send_sealed}, window, now);
            size = channels->association != NULL ? size : -1;
        }
        if (size <= 0) {
            channels->ended = size < 0;
            return;
        }
        channels->heard_at = now;
        channels->chunks_heard += association_count_chunks(message, (size_t)size);
        channels->ended = !association_feed(channels->association, message, (size_t)size);
        if (association_is_open(channels->association)) {
            deliver_packets(channels);
        }
    }
}

void data_channels_start(DataChannels *channels, Dtls *dtls, size_t packet_max, ChannelHooks hooks,
                         Microseconds now) {
    CHECK(packet_max <= LONGEST_PACKET);
    *channels =
        (DataChannels){.hooks = hooks, .packet_max = packet_max, .dtls = dtls, .heard_at = now};
    dtls_set_outlet(dtls, (Outlet){hooks.context, hooks.send});
    read_messages(channels, now);
}

void data_channels_stop(DataChannels *channels) {
    association_destroy(channels->association);
    dtls_destroy(channels->dtls);
    *channels = (DataChannels){0};
}

void data_channels_feed(DataChannels *channels, const uint8_t *datagram, size_t size,
                        Microseconds now) {
    dtls_feed(channels->dtls, datagram, size);
    read_messages(channels, now);
}

void data_channels_send(DataChannels *channels, Channel channel, const uint8_t *packet,
                        size_t size) {
    if (!channels->ended && !association_send(channels->association, channel, packet, size)) {
        channels->ended = channels->overrun = true;
    }
}

void data_channels_close(DataChannels *channels) {
    association_close(channels->association);
}

void data_channels_excuse(DataChannels *channels, Microseconds stall) {
    channels->heard_at += stall;
}
