#include "tools/bench/loads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/fixed.h"
#include "os/clock.h"
#include "tools/bench/floor.h"
#include "tools/bench/rig.h"

enum { SETTLE_SECONDS = 3, JOIN_SECONDS_MAX = 30, FLOOR_SECONDS_MAX = 5 };

typedef struct Load {
    uint32_t clients;
    const char *settings[3];
    bool on_one_core; /* with all of the server's threads, and without the swarm */
} Load;

const char *const LOAD_NAMES[] = {"room", "one-view", "arena", "rooms", "one-core", "links", NULL};

static const Load LOADS[] = {
    {64, {"rules.seats=64"}, false},
    {64, {"rules.seats=64", "rules.arena_width=1600", "rules.arena_height=1000"}, false},
    {1000, {"rules.seats=1000"}, false},
    {1000, {"rules.seats=16"}, false},
    {1500, {"rules.seats=16"}, true},
};

typedef struct LoadReading {
    Microseconds time, cpu, swarm_cpu;
    double ticks, late, skipped, shed;
} LoadReading;

typedef struct Figures {
    double floor, cost, swarm_cost, down, up, late_percent, skipped, shed, megabytes;
    cJSON *swarm;
} Figures;

static LoadReading take_reading(const Rig *rig, const RigSwarm *swarm) {
    double ticks = rig_metric(rig, "ratsnake_ticks_total");
    double late = rig_metric(rig, "ratsnake_ticks_late_total");
    double skipped = rig_metric(rig, "ratsnake_ticks_skipped_total");
    double shed = rig_metric(rig, "ratsnake_snapshots_shed_total");
    return (LoadReading){clock_now(),
                         program_cpu_time(rig->server),
                         program_cpu_time(swarm->process),
                         ticks,
                         late,
                         skipped,
                         shed};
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
    LoadReading first = take_reading(rig, &swarm);
    sleep_for(SECONDS(seconds));
    LoadReading last = take_reading(rig, &swarm);
    double player_seconds = clients * (double)(last.time - first.time) / 1e6;
    figures->cost = (double)(last.cpu - first.cpu) / player_seconds;
    figures->swarm_cost = (double)(last.swarm_cpu - first.swarm_cpu) / player_seconds;
    figures->late_percent = 100 * (last.late - first.late) / (last.ticks - first.ticks);
    figures->skipped = last.skipped - first.skipped;
    figures->shed = last.shed - first.shed;
    figures->megabytes = program_megabytes(rig->server, "VmHWM:");
    figures->swarm = rig_finish_swarm(&swarm);
    figures->down = report_number(figures->swarm, "down_bytes_per_client_second");
    figures->up = report_number(figures->swarm, "up_bytes_per_client_second");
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

/* One run of one load. */
typedef struct Trial {
    const char *name;
    const char *programs;
    uint32_t load, length, seconds;
    bool is_release_1_0;
    const char *edition; /* a setting, or NULL */
} Trial;

static void print_heading(void) {
    puts("CPU, floor and swarm in microseconds a player-second; down and up in bytes a second a "
         "client.");
    puts("load     players length   CPU floor ratio swarm   down    up snapshots   late     MB "
         "lost");
}

static bool print_row(const Trial *trial, const Figures *figures) {
    const cJSON *swarm = figures->swarm;
    uint32_t clients = LOADS[trial->load].clients;
    printf("%-8s %7u %6u %5.0f %5.0f %5.2f %5.0f %6.0f %5.0f %9.1f %5.1f%% %6.1f", trial->name,
           clients, trial->length, figures->cost, figures->floor, figures->cost / figures->floor,
           figures->swarm_cost, figures->down, figures->up,
           report_number(swarm, "snapshots_per_client_second"), figures->late_percent,
           figures->megabytes);
    return print_verdict(figures, count_lost(figures, clients));
}

static bool start_server(const Trial *trial, Rig *rig, Error *error) {
    const Load *load = &LOADS[trial->load];
    char start_length[64];
    snprintf(start_length, sizeof start_length, "rules.start_length=%u", trial->length);
    const char *settings[RIG_SETTINGS_MAX + 1] = {start_length, "rules.bots=0", trial->edition};
    memcpy(&settings[trial->edition != NULL ? 3 : 2], load->settings, sizeof load->settings);
    if (load->on_one_core) {
        cores_use(CORES_FIRST);
    }
    bool started = trial->is_release_1_0 ? rig_start_1_0(rig, trial->programs, settings, error)
                                         : rig_start(rig, trial->programs, settings, error);
    cores_use(started && load->on_one_core ? CORES_OTHERS : CORES_ALL);
    return started;
}

static bool measure(const Trial *trial, Figures *figures, Error *error) {
    uint32_t clients = LOADS[trial->load].clients;
    *figures = (Figures){0};
    Rig rig;
    if (!floor_measure(clients, min_u32(trial->seconds, FLOOR_SECONDS_MAX), &figures->floor,
                       error) ||
        !start_server(trial, &rig, error)) {
        return false;
    }
    play(&rig, clients, trial->seconds, figures);
    cores_use(CORES_ALL);
    bool stopped = rig_stop(&rig) == EXIT_OK;
    rig_remove(&rig);
    bool carried = print_row(trial, figures) && stopped;
    cJSON_Delete(figures->swarm);
    return carried || error_set(error, "the load \"%s\" was not carried", LOAD_NAMES[trial->load]);
}

static const uint32_t LENGTHS[] = {120, 1000};

static bool measure_loads(const char *programs, uint32_t only, uint32_t seconds, Error *error) {
    print_heading();
    bool carried = true;
    for (uint32_t load = 0; load < COUNT_OF(LOADS); load++) {
        /* That load fills a core with new snakes. With long ones the server turns people away. */
        size_t lengths = LOADS[load].on_one_core ? 1 : COUNT_OF(LENGTHS);
        for (size_t i = 0; i < lengths && (only == EVERY_LOAD || only == load); i++) {
            const Trial trial = {.name = LOAD_NAMES[load],
                                 .programs = programs,
                                 .load = load,
                                 .length = LENGTHS[i],
                                 .seconds = seconds};
            carried &= measure(&trial, &(Figures){0}, error);
        }
    }
    return carried;
}

/* Beside release 1.0, each with its own swarm. Runs alternate, since a machine's speed drifts. */

enum { PAIRS = 5, ONE_VIEW_LOAD = 1, ROOMS_LOAD = 3 };

static int compare_ratios(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_ratios(const char *name, double ratios[PAIRS]) {
    qsort(ratios, PAIRS, sizeof *ratios, compare_ratios);
    printf("  %-5s %.2f of 1.0's (the median; from %.2f to %.2f)\n", name, ratios[PAIRS / 2],
           ratios[0], ratios[PAIRS - 1]);
}

static bool compare_load(const Trial *theirs, const Trial *ours, Error *error) {
    double cost[PAIRS], swarm[PAIRS], down[PAIRS], up[PAIRS];
    printf("\n%s:\n", LOAD_NAMES[ours->load]);
    for (uint32_t i = 0; i < PAIRS; i++) {
        Figures before, now;
        if (!measure(theirs, &before, error) || !measure(ours, &now, error)) {
            return false;
        }
        cost[i] = now.cost / before.cost;
        swarm[i] = now.swarm_cost / before.swarm_cost;
        down[i] = now.down / before.down;
        up[i] = now.up / before.up;
    }
    print_ratios("CPU", cost);
    print_ratios("swarm", swarm);
    print_ratios("down", down);
    print_ratios("up", up);
    return true;
}

bool loads_compare(const char *programs, const char *release, uint32_t only, uint32_t seconds,
                   Error *error) {
    if (only != EVERY_LOAD && only >= COUNT_OF(LOADS)) {
        return error_set(error,
                         "--only links cannot go with --against, since release 1.0 has only ENet");
    }
    print_heading();
    for (uint32_t load = 0; load < COUNT_OF(LOADS); load++) {
        const Trial theirs = {"1.0", release, load, LENGTHS[0], seconds, true, NULL};
        const Trial ours = {"this", programs, load, LENGTHS[0], seconds, false, "rules.edition=1"};
        bool wanted =
            only == EVERY_LOAD ? load == ONE_VIEW_LOAD || load == ROOMS_LOAD : load == only;
        if (wanted && !compare_load(&theirs, &ours, error)) {
            return false;
        }
    }
    return true;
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
           figures.cost, figures.cost / *enet_cost, figures.down, figures.up,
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
