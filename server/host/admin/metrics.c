/* Prometheus's text format. No label holds anything that a player wrote. */
#include <ctype.h>
#include <inttypes.h>

#include "base/check.h"
#include "server/host/admin/routes.h"
#include "server/host/log.h"

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void gauge(FILE *out, const char *name, double value, const char *help) {
    describe(out, name, "gauge", help);
    fprintf(out, "%s %.15g\n", name, value);
}

static void counter(FILE *out, const char *name, uint64_t value, const char *help) {
    describe(out, name, "counter", help);
    fprintf(out, "%s %" PRIu64 "\n", name, value);
}

/* One line of a metric that has a label. */
static void labelled(FILE *out, const char *name, const char *label, const char *word,
                     uint64_t value) {
    fprintf(out, "%s{%s=\"", name, label);
    for (; *word != '\0'; word++) {
        fputc(tolower((unsigned char)*word), out);
    }
    fprintf(out, "\"} %" PRIu64 "\n", value);
}

static void write_by_mode(FILE *out, const ServerCounters *game) {
    static const char PLAYERS[] = "ratsnake_mode_players", ROOMS[] = "ratsnake_mode_rooms",
                      ROUNDS[] = "ratsnake_mode_rounds_total";
    describe(out, PLAYERS, "gauge", "People with a seat, by mode.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        labelled(out, PLAYERS, "mode", mode_name(mode), game->players_by_mode[mode]);
    }
    describe(out, ROOMS, "gauge", "Rooms in use, by mode.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        labelled(out, ROOMS, "mode", mode_name(mode), game->rooms_by_mode[mode]);
    }
    describe(out, ROUNDS, "counter", "Rounds played to their end, by mode.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        labelled(out, ROUNDS, "mode", mode_name(mode), game->rounds_by_mode[mode]);
    }
}

static void write_refusals(FILE *out, const ServerCounters *game) {
    static const char NAME[] = "ratsnake_reason_refusals_total";
    const ProtobufCEnumDescriptor *reasons = &rs__farewell__reason__descriptor;
    CHECK(reasons->n_values == FAREWELL_REASON_COUNT);
    describe(out, NAME, "counter", "Joins that were refused, by reason.");
    for (size_t i = 0; i < FAREWELL_REASON_COUNT; i++) {
        labelled(out, NAME, "reason", reasons->values[i].name, game->refusals_by_reason[i]);
    }
}

static void write_by_link(FILE *out, const PeerTable *peers) {
    static const char *const LINKS[] = {"enet", "webrtc", "websocket"};
    static const char OPEN[] = "ratsnake_link_connections",
                      SENT[] = "ratsnake_link_sent_bytes_total",
                      RECEIVED[] = "ratsnake_link_received_bytes_total";
    describe(out, OPEN, "gauge", "Connections, by the link that they use.");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        labelled(out, OPEN, "link", LINKS[i], peer_table_counters(peers, LINKS[i]).connections);
    }
    describe(out, SENT, "counter", "Bytes out, by link, without what the link adds.");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        labelled(out, SENT, "link", LINKS[i],
                 peer_table_counters(peers, LINKS[i]).packet_bytes_out);
    }
    describe(out, RECEIVED, "counter", "Bytes in, likewise.");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        labelled(out, RECEIVED, "link", LINKS[i],
                 peer_table_counters(peers, LINKS[i]).packet_bytes_in);
    }
}

static double in_seconds(Microseconds span) {
    return (double)span / 1e6;
}

static void write_game(FILE *out, const Host *host) {
    ServerCounters game = server_counters(host->server);
    gauge(out, "ratsnake_players", game.players, "People with a seat.");
    gauge(out, "ratsnake_spectators", game.spectators, "People who are watching.");
    gauge(out, "ratsnake_max_players", host->config->game.max_players, "The limit on people.");
    gauge(out, "ratsnake_bots", game.bots, "Bots with a seat.");
    gauge(out, "ratsnake_bots_withheld", game.bots_withheld, "Bots that costly rooms do without.");
    counter(out, "ratsnake_room_ticks_rested_total", game.room_ticks_rested,
            "Ticks that rooms over their budget sat out.");
    gauge(out, "ratsnake_rooms", game.rooms, "Rooms in use.");
    gauge(out, "ratsnake_parties", game.parties, "Of those, the parties.");
    write_by_mode(out, &game);
    gauge(out, "ratsnake_draining", server_is_draining(host->server), "1 during a drain.");
    counter(out, "ratsnake_rounds_total", game.rounds, "Rounds played to their end.");
    counter(out, "ratsnake_joins_total", game.joins, "People who joined.");
    counter(out, "ratsnake_resumes_total", game.resumes, "Returns to a held seat.");
    counter(out, "ratsnake_refusals_total", game.refusals, "Joins that were refused.");
    write_refusals(out, &game);
    counter(out, "ratsnake_snapshots_total", game.snapshots, "Snapshots sent.");
    counter(out, "ratsnake_snapshots_shed_total", game.snapshots_shed,
            "Snapshots left out under overload.");
    counter(out, "ratsnake_inputs_late_total", game.inputs_late, "Inputs that missed their tick.");
}

static void write_ticks(FILE *out, const Pace *pace) {
    counter(out, "ratsnake_ticks_total", pace->ticks, "Ticks. An empty server does not tick.");
    counter(out, "ratsnake_ticks_late_total", pace->late,
            "Ticks begun over 8 ms after their deadline.");
    counter(out, "ratsnake_ticks_skipped_total", pace->skipped, "Ticks given up after a stall.");
    gauge(out, "ratsnake_load_ratio", pace->load_percent / 100.0,
          "The share of recent time spent working.");
    describe(out, "ratsnake_tick_seconds", "histogram",
             "The work of a tick, with its reading and sending.");
    uint64_t so_far = 0;
    for (size_t i = 0; i < PACE_BUCKETS; i++) {
        so_far += pace->buckets[i];
        fprintf(out, "ratsnake_tick_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                in_seconds(PACE_BUCKET_BOUNDS[i]), so_far);
    }
    fprintf(out, "ratsnake_tick_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", pace->ticks);
    fprintf(out, "ratsnake_tick_seconds_sum %.6f\n", in_seconds(pace->tick_work));
    fprintf(out, "ratsnake_tick_seconds_count %" PRIu64 "\n", pace->ticks);
}

static void write_network(FILE *out, const Host *host) {
    LinkCounters net = peer_table_counters(host->peers, NULL);
    ServerCounters game = server_counters(host->server);
    gauge(out, "ratsnake_connections", net.connections, "Connections, opening and closing too.");
    write_by_link(out, host->peers);
    counter(out, "ratsnake_received_datagrams_total", net.datagrams_in, "Datagrams received.");
    counter(out, "ratsnake_sent_datagrams_total", net.datagrams_out, "Datagrams sent.");
    counter(out, "ratsnake_received_bytes_total", net.bytes_in, "Bytes in, with headers.");
    counter(out, "ratsnake_sent_bytes_total", net.bytes_out, "Bytes out, with headers.");
    counter(out, "ratsnake_packets_malformed_total", net.malformed + game.packets_malformed,
            "Malformed, forged and replayed packets, all dropped.");
    counter(out, "ratsnake_packets_late_total", game.packets_late,
            "Genuine inputs that a newer one had overtaken, and so were dropped.");
    counter(out, "ratsnake_packets_over_limit_total", net.over_limit + game.packets_over_limit,
            "Packets dropped by a limit.");
    counter(out, "ratsnake_bad_cookies_total", net.bad_cookies, "Connects without a good cookie.");
    counter(out, "ratsnake_backlog_closes_total", net.backlog_closes,
            "Connections ended for not taking what was sent.");
    counter(out, "ratsnake_queries_total", net.queries, "Status queries answered.");
    counter(out, "ratsnake_socket_drops_total", net.socket_drops,
            "Datagrams lost to a full receive buffer.");
    counter(out, "ratsnake_send_failures_total", net.send_failures,
            "Datagrams that the system would not send.");
    gauge(out, "ratsnake_receive_buffer_bytes", net.receive_buffer_bytes,
          "The receive buffer that the system granted.");
}

static void write_storage(FILE *out, const Host *host) {
    StoreCounters store = store_counters(host->data.store);
    ReplayFolderCounters replays =
        host->replays != NULL ? replay_folder_counters(host->replays) : (ReplayFolderCounters){0};
    counter(out, "ratsnake_store_writes_total", store.writes, "Changes written to the database.");
    counter(out, "ratsnake_store_failures_total", store.failures, "Attempts to write that failed.");
    counter(out, "ratsnake_store_dropped_total", store.dropped, "Changes that were given up.");
    gauge(out, "ratsnake_store_waiting", store.waiting, "Changes not yet written.");
    counter(out, "ratsnake_replays_total", replays.finished, "Replays finished.");
    counter(out, "ratsnake_replays_cut_short_total", replays.cut_short, "Replays cut short.");
    gauge(out, "ratsnake_replays_bytes", (double)replays.disk_bytes, "Disk taken by replays.");
    counter(out, "ratsnake_log_lines_dropped_total", log_lines_dropped(),
            "Log lines that standard output did not take.");
}

static void write_process(FILE *out) {
    struct timespec cpu = {0};
    size_t resident = 0;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    uv_resident_set_memory(&resident);
    describe(out, "process_cpu_seconds_total", "counter", "CPU time, user and system.");
    fprintf(out, "process_cpu_seconds_total %.6f\n",
            (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9);
    gauge(out, "process_resident_memory_bytes", (double)resident, "Resident memory.");
    describe(out, "ratsnake_build_info", "gauge", "1, with the version as a label.");
    fprintf(out, "ratsnake_build_info{version=\"%s\"} 1\n", RATSNAKE_VERSION);
}

HttpReply admin_metrics(const AdminCall *call) {
    HttpReply reply = {HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", .body = NULL};
    size_t size;
    FILE *out = open_memstream(&reply.body, &size);
    CHECK(out != NULL);
    write_game(out, call->host);
    write_ticks(out, &call->host->pace);
    write_network(out, call->host);
    write_storage(out, call->host);
    write_process(out);
    fclose(out);
    return reply;
}
