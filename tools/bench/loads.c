#include "tools/bench/loads.h"

#include <arpa/inet.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/check.h"
#include "base/fixed.h"
#include "base/memory.h"
#include "os/clock.h"
#include "tools/bench/rig.h"

/* The floor is the least that any server could spend: one recvfrom and one 120-byte sendto for each
   client, 30 times a second, over loopback. */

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

/* Gives the serving thread's CPU microseconds for each client and second. */
static bool floor_measure(uint32_t clients, uint32_t seconds, double *cost, Error *error) {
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

/* The server under each load. */

enum { SETTLE_SECONDS = 3, JOIN_SECONDS_MAX = 30, FLOOR_SECONDS_MAX = 5 };

typedef struct Load {
    uint32_t clients;
    const char *settings[3];
} Load;

const char *const LOAD_NAMES[] = {"room", "one-view", "arena", "rooms", "links", NULL};

static const Load LOADS[] = {
    {64, {"rules.seats=64"}},
    {64, {"rules.seats=64", "rules.arena_width=1600", "rules.arena_height=1000"}},
    {1000, {"rules.seats=1000"}},
    {1000, {"rules.seats=16"}},
};

typedef struct LoadReading {
    Microseconds time, cpu;
    double ticks, late, skipped, shed;
} LoadReading;

typedef struct Figures {
    double floor, cost, late_percent, skipped, shed, megabytes;
    cJSON *swarm;
} Figures;

static LoadReading take_reading(const Rig *rig) {
    double ticks = rig_metric(rig, "ratsnake_ticks_total");
    double late = rig_metric(rig, "ratsnake_ticks_late_total");
    double skipped = rig_metric(rig, "ratsnake_ticks_skipped_total");
    double shed = rig_metric(rig, "ratsnake_snapshots_shed_total");
    return (LoadReading){clock_now(), program_cpu_time(rig->server), ticks, late, skipped, shed};
}

static void wait_for_players(const Rig *rig, uint32_t count) {
    Microseconds deadline = clock_now() + SECONDS(JOIN_SECONDS_MAX);
    while (rig_metric(rig, "ratsnake_players") < count && clock_now() < deadline) {
        sleep_for(MILLISECONDS(100));
    }
}

/* The clock runs only while everybody is playing, and the swarm stays a little longer. */
static void play(const Rig *rig, uint32_t clients, uint32_t seconds, Figures *figures) {
    RigSwarm swarm = rig_start_swarm(rig, clients, SETTLE_SECONDS + seconds + 1, 1);
    wait_for_players(rig, clients);
    sleep_for(SECONDS(SETTLE_SECONDS));
    LoadReading first = take_reading(rig);
    sleep_for(SECONDS(seconds));
    LoadReading last = take_reading(rig);
    double player_seconds = clients * (double)(last.time - first.time) / 1e6;
    figures->cost = (double)(last.cpu - first.cpu) / player_seconds;
    figures->late_percent = 100 * (last.late - first.late) / (last.ticks - first.ticks);
    figures->skipped = last.skipped - first.skipped;
    figures->shed = last.shed - first.shed;
    figures->megabytes = program_megabytes(rig->server, "VmHWM:");
    figures->swarm = rig_finish_swarm(&swarm);
}

/* Work that was left undone would flatter the cost. A figure that is missing is NaN, and fails. */
static const char *shortfall(const Figures *figures, double lost) {
    if (lost != 0) {
        return "players did not join, or were dropped";
    }
    if (report_number(figures->swarm, "decode_errors") != 0) {
        return "snapshots could not be decoded";
    }
    if (figures->shed != 0) {
        return "the server shed snapshots";
    }
    return figures->skipped != 0 ? "the server skipped ticks" : NULL;
}

static double count_lost(const Figures *figures, uint32_t clients) {
    return clients - report_number(figures->swarm, "joined") +
           report_number(figures->swarm, "dropped");
}

/* Ends a row, and says under it why its load was not carried. */
static bool print_verdict(const Figures *figures, double lost) {
    printf(" %4.0f\n", lost);
    const char *why = shortfall(figures, lost);
    if (why != NULL) {
        printf("  not carried: %s\n", why);
    }
    fflush(stdout);
    return why == NULL;
}

static bool print_row(const char *name, uint32_t length, uint32_t clients, const Figures *figures) {
    const cJSON *swarm = figures->swarm;
    printf("%-8s %7u %6u %5.0f %5.0f %5.2f %6.0f %5.0f %9.1f %5.1f%% %6.1f", name, clients, length,
           figures->cost, figures->floor, figures->cost / figures->floor,
           report_number(swarm, "down_bytes_per_client_second"),
           report_number(swarm, "up_bytes_per_client_second"),
           report_number(swarm, "snapshots_per_client_second"), figures->late_percent,
           figures->megabytes);
    return print_verdict(figures, count_lost(figures, clients));
}

static bool measure(const char *programs, uint32_t index, uint32_t length, uint32_t seconds,
                    Error *error) {
    const Load *load = &LOADS[index];
    char start_length[64];
    snprintf(start_length, sizeof start_length, "rules.start_length=%u", length);
    const char *settings[] = {start_length,      "rules.bots=0",    load->settings[0],
                              load->settings[1], load->settings[2], NULL};
    Figures figures = {0};
    Rig rig;
    if (!floor_measure(load->clients, min_u32(seconds, FLOOR_SECONDS_MAX), &figures.floor, error) ||
        !rig_start(&rig, programs, settings, error)) {
        return false;
    }
    play(&rig, load->clients, seconds, &figures);
    bool stopped = rig_stop(&rig) == EXIT_OK;
    rig_remove(&rig);
    bool carried = print_row(LOAD_NAMES[index], length, load->clients, &figures) && stopped;
    cJSON_Delete(figures.swarm);
    return carried || error_set(error, "the load \"%s\" was not carried", LOAD_NAMES[index]);
}

static bool measure_loads(const char *programs, uint32_t only, uint32_t seconds, Error *error) {
    static const uint32_t LENGTHS[] = {120, 1000};
    puts("CPU and floor in microseconds a player-second; down and up in bytes a second a client.");
    puts("load     players length   CPU floor ratio   down    up snapshots   late     MB lost");
    bool carried = true;
    for (uint32_t load = 0; load < COUNT_OF(LOADS); load++) {
        for (size_t i = 0; i < COUNT_OF(LENGTHS) && (only == EVERY_LOAD || only == load); i++) {
            carried &= measure(programs, load, LENGTHS[i], seconds, error);
        }
    }
    return carried;
}

/* The same players over each link, ENet first, and then the server that they have left. */

enum { LINKS_LOAD = COUNT_OF(LOADS), LINK_CLIENTS = 200, IDLE_SECONDS_MAX = 5 };

static double count_idle_wakes(const Rig *rig, uint32_t seconds) {
    Microseconds deadline = clock_now() + SECONDS(JOIN_SECONDS_MAX);
    while (rig_metric(rig, "ratsnake_connections") + rig_metric(rig, "ratsnake_rooms") > 0 &&
           clock_now() < deadline) {
        sleep_for(MILLISECONDS(100));
    }
    sleep_for(SECONDS(SETTLE_SECONDS));
    double before = program_wakes(rig->server);
    sleep_for(SECONDS(seconds));
    return program_wakes(rig->server) - before;
}

/* `enet_cost` is 0 until the first link has set it. */
static bool measure_link(const char *programs, const char *link, uint32_t seconds,
                         double *enet_cost, Error *error) {
    Rig rig;
    if (!rig_start(&rig, programs, (const char *[]){"rules.bots=0", "rules.seats=16", NULL},
                   error)) {
        return false;
    }
    rig.link = link;
    Figures figures = {0};
    play(&rig, LINK_CLIENTS, seconds, &figures);
    double wakes = count_idle_wakes(&rig, min_u32(seconds, IDLE_SECONDS_MAX));
    bool stopped = rig_stop(&rig) == EXIT_OK;
    rig_remove(&rig);
    *enet_cost = *enet_cost > 0 ? *enet_cost : figures.cost;
    printf("%-9s %7d %5.0f %7.2f %6.0f %5.0f %9.1f %5.1f%% %6.1f %10.0f", link, LINK_CLIENTS,
           figures.cost, figures.cost / *enet_cost,
           report_number(figures.swarm, "down_bytes_per_client_second"),
           report_number(figures.swarm, "up_bytes_per_client_second"),
           report_number(figures.swarm, "snapshots_per_client_second"), figures.late_percent,
           figures.megabytes, wakes);
    bool carried = print_verdict(&figures, count_lost(&figures, LINK_CLIENTS)) && stopped;
    cJSON_Delete(figures.swarm);
    return carried || error_set(error, "the load over %s was not carried", link);
}

static bool measure_links(const char *programs, uint32_t seconds, Error *error) {
    static const char *const LINKS[] = {"enet", "websocket", "webrtc"};
    puts("Each link in rooms of 16. Idle wakes are those of all threads, once everybody has left.");
    puts("link      players   CPU to enet   down    up snapshots   late     MB idle wakes lost");
    double enet_cost = 0;
    bool carried = true;
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        carried &= measure_link(programs, LINKS[i], seconds, &enet_cost, error);
    }
    return carried;
}

bool loads_measure(const char *programs, uint32_t only, uint32_t seconds, Error *error) {
    if (only == LINKS_LOAD) {
        return measure_links(programs, seconds, error);
    }
    bool carried = measure_loads(programs, only, seconds, error);
    if (only == EVERY_LOAD) {
        putchar('\n');
        carried &= measure_links(programs, seconds, error);
    }
    return carried;
}
