#include "tools/swarm/links.h"

#include "tools/swarm/webrtc_visit.h"
#include "tools/swarm/websocket_dial.h"

/* C has no other way to put functions of several types behind one table. */
#define DEFINE_LINK(NAME, prefix, make, needs_web_port, goes_to_site)                              \
    static void *create_##prefix(const SwarmTarget *target, DialHooks hooks) {                     \
        return make(target, hooks);                                                                \
    }                                                                                              \
    static void destroy_##prefix(void *self) {                                                     \
        prefix##_destroy(self);                                                                    \
    }                                                                                              \
    static void open_##prefix(void *self) {                                                        \
        prefix##_open(self);                                                                       \
    }                                                                                              \
    static void send_##prefix(void *self, Channel channel, const uint8_t *packet, size_t size) {   \
        prefix##_send(self, channel, packet, size);                                                \
    }                                                                                              \
    static void close_##prefix(void *self) {                                                       \
        prefix##_close(self);                                                                      \
    }                                                                                              \
    static void service_##prefix(void *self) {                                                     \
        prefix##_service(self);                                                                    \
    }                                                                                              \
    static void flush_##prefix(void *self) {                                                       \
        prefix##_flush(self);                                                                      \
    }                                                                                              \
    static bool is_closed_##prefix(const void *self) {                                             \
        return prefix##_is_closed(self);                                                           \
    }                                                                                              \
    static DialTraffic traffic_##prefix(const void *self) {                                        \
        return prefix##_traffic(self);                                                             \
    }                                                                                              \
    static const SwarmLink NAME = {needs_web_port,     goes_to_site,     create_##prefix,          \
                                   destroy_##prefix,   open_##prefix,    send_##prefix,            \
                                   close_##prefix,     service_##prefix, flush_##prefix,           \
                                   is_closed_##prefix, traffic_##prefix}

static Dial *dial_target(const SwarmTarget *target, DialHooks hooks) {
    Dial *dial = dial_create(target->address, hooks);
    dial_leave_unfiltered(dial);
    return dial;
}

DEFINE_LINK(OVER_ENET, dial, dial_target, false, false);
DEFINE_LINK(OVER_WEBRTC, webrtc_visit, webrtc_visit_create, true, false);
DEFINE_LINK(OVER_WEBSOCKET, websocket_dial, websocket_dial_create, true, true);

const char *const SWARM_LINK_NAMES[] = {"enet", "webrtc", "websocket", NULL};
const SwarmLink *const SWARM_LINKS[] = {&OVER_ENET, &OVER_WEBRTC, &OVER_WEBSOCKET};
