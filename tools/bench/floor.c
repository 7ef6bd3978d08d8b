#include "tools/bench/floor.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "tools/bench/system.h"

enum { RATE = 30, INPUT_SIZE = 40, SNAPSHOT_SIZE = 120, RECEIVE_BUFFER = 8 << 20 };

typedef struct Floor {
    int server;
    struct sockaddr_in server_address;
    int *sockets;
    uint32_t clients, rounds;
    Microseconds start;
} Floor;

static Microseconds round_time(const Floor *floor, uint32_t round) {
    return floor->start + SECONDS(round) / RATE;
}

static void *play_clients(void *context) {
    const Floor *floor = context;
    uint8_t bytes[SNAPSHOT_SIZE] = {0};
    for (uint32_t round = 0; round < floor->rounds; round++) {
        sleep_until(round_time(floor, round));
        for (uint32_t i = 0; i < floor->clients; i++) {
            recv(floor->sockets[i], bytes, sizeof bytes, MSG_DONTWAIT);
            sendto(floor->sockets[i], bytes, INPUT_SIZE, 0,
                   (const struct sockaddr *)&floor->server_address, sizeof floor->server_address);
        }
    }
    return NULL;
}

/* Returns how many clients' turns it served, so that lost datagrams cannot flatter the cost. */
static uint64_t serve(const Floor *floor) {
    uint8_t bytes[SNAPSHOT_SIZE] = {0};
    uint64_t served = 0;
    for (uint32_t round = 0; round < floor->rounds; round++) {
        sleep_until(round_time(floor, round) + SECONDS(1) / RATE / 2);
        for (uint32_t i = 0; i < floor->clients; i++) {
            struct sockaddr_in from;
            socklen_t size = sizeof from;
            if (recvfrom(floor->server, bytes, sizeof bytes, MSG_DONTWAIT, (struct sockaddr *)&from,
                         &size) < 0) {
                break;
            }
            sendto(floor->server, bytes, SNAPSHOT_SIZE, 0, (struct sockaddr *)&from, size);
            served++;
        }
    }
    return served;
}

static double run(Floor *floor) {
    int buffer = RECEIVE_BUFFER;
    if (setsockopt(floor->server, SOL_SOCKET, SO_RCVBUFFORCE, &buffer, sizeof buffer) != 0) {
        setsockopt(floor->server, SOL_SOCKET, SO_RCVBUF, &buffer, sizeof buffer);
    }
    floor->start = clock_now();
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, play_clients, floor) == 0);
    Microseconds before = cpu_time(CLOCK_THREAD_CPUTIME_ID);
    uint64_t served = serve(floor);
    Microseconds spent = cpu_time(CLOCK_THREAD_CPUTIME_ID) - before;
    pthread_join(thread, NULL);
    return (double)spent * RATE / (double)served;
}

bool floor_measure(uint32_t clients, uint32_t seconds, double *cost, Error *error) {
    Floor floor = {.sockets = memory_new(clients, sizeof(int)), .rounds = seconds * RATE};
    floor.server = open_loopback_socket(SOCK_DGRAM, &floor.server_address);
    struct sockaddr_in address;
    while (floor.server >= 0 && floor.clients < clients &&
           (floor.sockets[floor.clients] = open_loopback_socket(SOCK_DGRAM, &address)) >= 0) {
        floor.clients++;
    }
    bool ready = floor.clients == clients ||
                 error_set(error, "cannot open %u sockets: %s", clients, strerror(errno));
    if (ready) {
        *cost = run(&floor);
    }
    for (uint32_t i = 0; i < floor.clients; i++) {
        close(floor.sockets[i]);
    }
    close(floor.server);
    free(floor.sockets);
    return ready;
}
