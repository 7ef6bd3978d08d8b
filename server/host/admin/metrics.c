#include "server/host/admin/metrics.h"

#include <inttypes.h>

#include "base/check.h"
#include "server/host/admin/prometheus.h"
#include "server/host/member/membership.h"

static void write_by_mode(FILE *out, const ServerCounters *game) {
    static const char PLAYERS[] = "ratsnake_mode_players", ROOMS[] = "ratsnake_mode_rooms",
                      ROUNDS[] = "ratsnake_mode_rounds_total";
    metric_describe(out, PLAYERS, "gauge", "People with a seat, by mode.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        metric_labelled(out, PLAYERS, "mode", mode_name(mode), game->players_by_mode[mode]);
    }
    metric_describe(out, ROOMS, "gauge", "Rooms in use, by mode.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        metric_labelled(out, ROOMS, "mode", mode_name(mode), game->rooms_by_mode[mode]);
    }
    metric_describe(out, ROUNDS, "counter", "Rounds played to their end, by mode.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        metric_labelled(out, ROUNDS, "mode", mode_name(mode), game->rounds_by_mode[mode]);
    }
}

static void write_refusals(FILE *out, const ServerCounters *game) {
    static const char NAME[] = "ratsnake_reason_refusals_total";
    const ProtobufCEnumDescriptor *reasons = &rs__farewell__reason__descriptor;
    CHECK(reasons->n_values == FAREWELL_REASON_COUNT);
    metric_describe(out, NAME, "counter", "Joins that were refused, by reason.");
    for (size_t i = 0; i < FAREWELL_REASON_COUNT; i++) {
        metric_labelled(out, NAME, "reason", reasons->values[i].name, game->refusals_by_reason[i]);
    }
}

static void write_by_link(FILE *out, const PeerTable *peers) {
    static const char *const LINKS[] = {"enet", "webrtc", "websocket"};
    static const char OPEN[] = "ratsnake_link_connections",
                      SENT[] = "ratsnake_link_sent_bytes_total",
                      RECEIVED[] = "ratsnake_link_received_bytes_total";
    metric_describe(out, OPEN, "gauge", "Connections, by the link that they use.");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        metric_labelled(out, OPEN, "link", LINKS[i],
                        peer_table_counters(peers, LINKS[i]).connections);
    }
    metric_describe(out, SENT, "counter", "Bytes out, by link, without what the link adds.");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        metric_labelled(out, SENT, "link", LINKS[i],
                        peer_table_counters(peers, LINKS[i]).packet_bytes_out);
    }
    metric_describe(out, RECEIVED, "counter", "Bytes in, likewise.");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        metric_labelled(out, RECEIVED, "link", LINKS[i],
                        peer_table_counters(peers, LINKS[i]).packet_bytes_in);
    }
}

static double in_seconds(Microseconds span) {
    return (double)span / 1e6;
}

static void write_game(FILE *out, const Host *host) {
    ServerCounters game = server_counters(host->server);
    metric_gauge(out, "ratsnake_players", game.players, "People with a seat.");
    metric_gauge(out, "ratsnake_spectators", game.spectators, "People who are watching.");
    metric_gauge(out, "ratsnake_max_players", host->config->game.max_players,
                 "The limit on people.");
    metric_gauge(out, "ratsnake_bots", game.bots, "Bots with a seat.");
    metric_gauge(out, "ratsnake_bots_withheld", game.bots_withheld,
                 "Bots that costly rooms do without.");
    metric_counter(out, "ratsnake_room_ticks_rested_total", game.room_ticks_rested,
                   "Ticks that rooms over their budget sat out.");
    metric_gauge(out, "ratsnake_rooms", game.rooms, "Rooms in use.");
    metric_gauge(out, "ratsnake_parties", game.parties, "Of those, the parties.");
    write_by_mode(out, &game);
    metric_gauge(out, "ratsnake_draining", server_is_draining(host->server), "1 during a drain.");
    metric_counter(out, "ratsnake_rounds_total", game.rounds, "Rounds played to their end.");
    metric_counter(out, "ratsnake_joins_total", game.joins, "People who joined.");
    metric_counter(out, "ratsnake_resumes_total", game.resumes, "Returns to a held seat.");
    metric_counter(out, "ratsnake_refusals_total", game.refusals, "Joins that were refused.");
    write_refusals(out, &game);
    metric_counter(out, "ratsnake_snapshots_total", game.snapshots, "Snapshots sent.");
    metric_counter(out, "ratsnake_snapshots_shed_total", game.snapshots_shed,
                   "Snapshots left out under overload.");
    metric_counter(out, "ratsnake_inputs_late_total", game.inputs_late,
                   "Inputs that missed their tick.");
}

static void write_ticks(FILE *out, const Pace *pace) {
    metric_counter(out, "ratsnake_ticks_total", pace->ticks,
                   "Ticks. An empty server does not tick.");
    metric_counter(out, "ratsnake_ticks_late_total", pace->late,
                   "Ticks begun over 8 ms after their deadline.");
    metric_counter(out, "ratsnake_ticks_skipped_total", pace->skipped,
                   "Ticks given up after a stall.");
    metric_gauge(out, "ratsnake_load_ratio", pace->load_percent / 100.0,
                 "The share of recent time spent working.");
    metric_describe(out, "ratsnake_tick_seconds", "histogram",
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
    metric_gauge(out, "ratsnake_connections", net.connections,
                 "Connections, opening and closing too.");
    write_by_link(out, host->peers);
    metric_counter(out, "ratsnake_received_datagrams_total", net.datagrams_in,
                   "Datagrams received.");
    metric_counter(out, "ratsnake_sent_datagrams_total", net.datagrams_out, "Datagrams sent.");
    metric_counter(out, "ratsnake_received_bytes_total", net.bytes_in, "Bytes in, with headers.");
    metric_counter(out, "ratsnake_sent_bytes_total", net.bytes_out, "Bytes out, with headers.");
    metric_counter(out, "ratsnake_packets_malformed_total", net.malformed + game.packets_malformed,
                   "Malformed, forged and replayed packets, all dropped.");
    metric_counter(out, "ratsnake_packets_over_limit_total",
                   net.over_limit + game.packets_over_limit, "Packets dropped by a limit.");
    metric_counter(out, "ratsnake_bad_cookies_total", net.bad_cookies,
                   "Connects without a good cookie.");
    metric_counter(out, "ratsnake_backlog_closes_total", net.backlog_closes,
                   "Connections ended for not taking what was sent.");
    metric_counter(out, "ratsnake_queries_total", net.queries, "Status queries answered.");
    metric_counter(out, "ratsnake_socket_drops_total", net.socket_drops,
                   "Datagrams lost to a full receive buffer.");
    metric_counter(out, "ratsnake_send_failures_total", net.send_failures,
                   "Datagrams that the system would not send.");
    metric_gauge(out, "ratsnake_receive_buffer_bytes", net.receive_buffer_bytes,
                 "The receive buffer that the system granted.");
}

static void write_replays(FILE *out, const Host *host) {
    ReplayFolderCounters replays =
        host->replays != NULL ? replay_folder_counters(host->replays) : (ReplayFolderCounters){0};
    metric_counter(out, "ratsnake_replays_total", replays.finished, "Replays finished.");
    metric_counter(out, "ratsnake_replays_cut_short_total", replays.cut_short,
                   "Replays cut short.");
    metric_gauge(out, "ratsnake_replays_bytes", (double)replays.disk_bytes,
                 "Disk taken by replays.");
}

static void write_hub(FILE *out, const Host *host) {
    MembershipStatus hub = membership_status(host->membership);
    metric_gauge(out, "ratsnake_hub_trouble", hub.is_in_trouble,
                 "1 while this server's hub refuses it or does not answer.");
    metric_gauge(out, "ratsnake_hub_reports_waiting", hub.reports_waiting,
                 "Results and changes of lists that the hub does not have yet.");
}

static void write_server(FILE *out, const AdminCall *call) {
    write_game(out, call->host);
    write_ticks(out, &call->host->pace);
    write_network(out, call->host);
    write_replays(out, call->host);
    write_hub(out, call->host);
}

HttpReply admin_metrics(const AdminCall *call) {
    return metrics_reply(call, write_server);
}
