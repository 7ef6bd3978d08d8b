#include "server/hub/guests.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/limiter.h"
#include "base/memory.h"
#include "base/random.h"
#include "os/clock.h"
#include "proto/link/datagram.h"
#include "server/host/log.h"

#define KNOCK_AGAIN_AFTER SECONDS(20)

enum { SOURCE_GROUPS = 4096 };

/* A guest sends one a second at most. */
static const Rate HEARTBEATS_PER_ADDRESS = {SECONDS(1) / (GUESTS_PER_ADDRESS_MAX + 1), 20};

struct Guests {
    Directory *directory;
    uv_udp_t socket;
    struct sockaddr_in own;
    bool is_open;
    char received[KNOCK_SIZE];
    uint64_t group_key;
    Limiter heartbeats[SOURCE_GROUPS];
};

Guests *guests_create(uv_loop_t *loop, Directory *directory, PeerAddress own) {
    Guests *guests = memory_new(1, sizeof *guests);
    guests->directory = directory;
    guests->own = (struct sockaddr_in){
        .sin_family = AF_INET,
        .sin_addr = {peer_address_is_ipv4(own) ? peer_address_to_ipv4(own) : 0}};
    randombytes_buf(&guests->group_key, sizeof guests->group_key);
    CHECK(uv_udp_init(loop, &guests->socket) == 0);
    guests->socket.data = guests;
    return guests;
}

void guests_destroy(Guests *guests) {
    free(guests);
}

bool guests_allow(Guests *guests, PeerAddress source, Microseconds now) {
    uint64_t hash = random_mix(peer_address_limit_key(source) ^ guests->group_key);
    return limiter_take(&guests->heartbeats[hash % SOURCE_GROUPS], HEARTBEATS_PER_ADDRESS, now);
}

static void lend_buffer(uv_handle_t *socket, size_t wanted, uv_buf_t *buffer) {
    (void)wanted;
    Guests *guests = socket->data;
    *buffer = uv_buf_init(guests->received, sizeof guests->received);
}

static void take_datagram(uv_udp_t *socket, ssize_t size, const uv_buf_t *buffer,
                          const struct sockaddr *from, unsigned flags) {
    (void)flags;
    Guests *guests = socket->data;
    Knock knock;
    if (size <= 0 || from == NULL || !knock_read((uint8_t *)buffer->base, (size_t)size, &knock) ||
        knock.kind != KNOCK_COOKIE) {
        return;
    }
    const struct sockaddr_in *sender = (const void *)from;
    char address[ADDRESS_TEXT_SIZE];
    net_address_format((NetAddress){sender->sin_addr.s_addr, ntohs(sender->sin_port)}, address);
    ServerEntry *guest = directory_find(guests->directory, address);
    if (guest == NULL || guest->is_member || guest->knock_echo != knock.echo) {
        return;
    }
    if (guest->answered_at == 0) {
        LOG(LOG_INFO, "a guest is listed", {"address", .text = address},
            {"name", .text = guest->told.name});
    }
    guest->answered_at = clock_now();
    guests->directory->version++;
}

void guests_check(Guests *guests, ServerEntry *guest, Microseconds now) {
    if (guest->answered_at != 0 && time_since(now, guest->answered_at) < KNOCK_AGAIN_AFTER) {
        return;
    }
    guests->is_open =
        guests->is_open || (uv_udp_bind(&guests->socket, (struct sockaddr *)&guests->own, 0) == 0 &&
                            uv_udp_recv_start(&guests->socket, lend_buffer, take_datagram) == 0);
    guest->knock_echo = randombytes_random();
    uint8_t bytes[KNOCK_SIZE];
    knock_write((Knock){KNOCK_ASK, LINK_VERSION, guest->knock_echo, 0}, bytes);
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons(guest->game_port),
                             .sin_addr = {peer_address_to_ipv4(guest->source)}};
    uv_buf_t buffer = uv_buf_init((char *)bytes, sizeof bytes);
    if (guests->is_open) {
        uv_udp_try_send(&guests->socket, &buffer, 1, (struct sockaddr *)&to);
    }
}
