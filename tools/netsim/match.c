#include "tools/netsim/match.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/core/point.h"
#include "tools/netsim/draws.h"
#include "tools/netsim/enet_pipe.h"
#include "tools/netsim/web_pipe.h"
#include "tools/netsim/witness.h"

/* This stands in for the system's receive times, which only the measures of feel depend on. */
enum { READS_PER_TICK = 4 };

enum { SECONDS_BEFORE_WRAP = 3, HEALING_SECONDS_MAX = 40, AGREEING_SECONDS = 2 };

/* A snapshot is fresh while it is at most this much older than the link and the frame make it. */
enum { FRESH_SLACK_MS = 100 };

static PipeMaker *const PIPE_MAKERS[] = {[NET_LINK_ENET] = enet_pipe_create,
                                         [NET_LINK_WEBRTC] = webrtc_pipe_create,
                                         [NET_LINK_WEBSOCKET] = websocket_pipe_create};

typedef struct Player {
    NetMatch *match;
    Client *client;
    Witness *witness; /* NULL in a match with no tally */
    NetPlace place;
    Pipe *pipe;
    PlayerId id;
    Microseconds clock_origin;
    double clock_rate, frame_interval, next_frame;
    uint64_t frames;
    const Scene *scene;
    Microseconds disagreed_at; /* when a snapshot last moved its head */
    bool converged;
    bool recovering; /* it has had no fresh snapshot since the outage */
} Player;

typedef struct Peer {
    Pipe *pipe;     /* NULL for a free number */
    Player *player; /* NULL once it has been removed */
    uint32_t address;
} Peer;

struct NetMatch {
    NetMatchDef def;
    Random random;
    Server *server;
    Microseconds now; /* from 0, unlike the clocks that the cores are told */
    Microseconds clock_origin;
    uint64_t reads;
    uint32_t reads_per_tick;
    Tick tick;
    bool counting;
    Microseconds outage_ended_at;

    Player **players;
    uint32_t player_count, player_capacity;
    Peer peers[PEERS_MAX];
    uint32_t peer_limit;
};

static double draw_share(NetMatch *match) {
    return random_below(&match->random, 1000000) / 1e6;
}

/* Microseconds in 64 bits never wrap. What wraps is a count of milliseconds in 32. */
static Microseconds draw_clock_origin(NetMatch *match) {
    Microseconds anywhere = random_below(&match->random, UINT32_MAX);
    Microseconds before_wrap = MILLISECONDS(UINT32_MAX) - SECONDS(SECONDS_BEFORE_WRAP);
    return match->def.near_wrap ? before_wrap - anywhere % SECONDS(1) : anywhere;
}

/* The server's hooks. */

static void server_send(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                        size_t size) {
    pipe_send(((NetMatch *)context)->peers[peer].pipe, SIDE_SERVER, channel, packet, size);
}

static void server_close(void *context, PeerId peer) {
    NetMatch *match = context;
    pipe_close(match->peers[peer].pipe, SIDE_SERVER, match->now);
}

static void server_stepped(void *context, const char *room, Tick tick, World *world,
                           Events events) {
    (void)room;
    NetMatch *match = context;
    match->tick = tick;
    uint32_t seats = rules_seats(world_rules(world));
    for (uint32_t seat = 0; seat < seats; seat++) {
        PlayerId id = world_standing(world, (Seat)seat).player;
        for (uint32_t i = 0; i < match->player_count && id != 0; i++) {
            if (match->players[i]->id == id) {
                witness_step(match->players[i]->witness, tick, world, (Seat)seat, events);
            }
        }
    }
}

static void server_encoded(void *context, PeerId peer, const Snapshot *snapshot) {
    Player *player = ((NetMatch *)context)->peers[peer].player;
    if (player != NULL) {
        player->id = snapshot->view.self.player;
        witness_encoded(player->witness, snapshot);
    }
}

/* A client's hooks. */

static void client_open(void *context) {
    Player *player = context;
    NetMatch *match = player->match;
    uint32_t peer = 0;
    while (peer < PEERS_MAX - 1 && match->peers[peer].pipe != NULL) {
        peer++;
    }
    if (match->peers[peer].pipe == NULL) {
        player->pipe = PIPE_MAKERS[player->place.link](player->place.conditions,
                                                       random_u64(&match->random), match->now);
        match->peers[peer] = (Peer){player->pipe, player, player->place.address};
        match->peer_limit = max_u32(match->peer_limit, peer + 1);
    }
}

static void client_send(void *context, Channel channel, const uint8_t *packet, size_t size) {
    pipe_send(((Player *)context)->pipe, SIDE_CLIENT, channel, packet, size);
}

static void client_close(void *context) {
    Player *player = context;
    if (player->pipe != NULL) {
        pipe_close(player->pipe, SIDE_CLIENT, player->match->now);
    }
    player->pipe = NULL;
}

NetMatch *net_match_create(const NetMatchDef *def) {
    NetMatch *match = memory_new(1, sizeof(NetMatch));
    match->def = *def;
    match->random = random_seeded(def->seed, 1);
    match->counting = def->tally != NULL;
    match->reads_per_tick = def->tally != NULL ? READS_PER_TICK : 1;
    match->clock_origin = draw_clock_origin(match);
    ServerDef server = {
        .settings = def->settings,
        .hooks = def->hooks,
        .identity = draw_identity(&match->random),
        .seed = def->seed,
        .first_tick = def->near_wrap ? (Tick)0 - SECONDS_BEFORE_WRAP * TICKS_PER_SECOND : 0,
    };
    server.hooks.context = match;
    server.hooks.send = server_send;
    server.hooks.close = server_close;
    if (def->tally != NULL) {
        server.hooks.stepped = server_stepped;
        server.hooks.encoded = server_encoded;
    }
    match->server = server_create(&server);
    return match;
}

static void destroy_player(Player *player) {
    Tally *tally = player->match->def.tally;
    if (tally != NULL) {
        ClientCounters counters = client_counters(player->client);
        tally->decode_errors += counters.decode_errors;
        tally->reconnects += counters.reconnects;
        witness_finish(player->witness);
        witness_destroy(player->witness);
    }
    client_destroy(player->client);
    free(player);
}

void net_match_destroy(NetMatch *match) {
    server_destroy(match->server);
    for (uint32_t i = 0; i < match->player_count; i++) {
        destroy_player(match->players[i]);
    }
    for (uint32_t peer = 0; peer < match->peer_limit; peer++) {
        if (match->peers[peer].pipe != NULL) {
            pipe_destroy(match->peers[peer].pipe);
        }
    }
    free(match->players);
    free(match);
}

Client *net_match_add_client_at(NetMatch *match, ClientDef def, NetPlace place) {
    Player *player = memory_new(1, sizeof(Player));
    player->match = match;
    player->place = place;
    player->witness = match->def.tally != NULL ? witness_create(match->def.tally) : NULL;
    player->clock_origin = draw_clock_origin(match);
    player->clock_rate = 1 + (2 * draw_share(match) - 1) * match->def.drift_ppm / 1e6;
    player->frame_interval = 1e6 / match->def.frames_per_second / player->clock_rate;
    player->next_frame = (double)match->now + draw_share(match) * player->frame_interval;
    def.link = (ClientLink){player, client_open, client_send, client_close};
    def.opens_slowly = place.link != NET_LINK_ENET;
    player->client = client_create(&def);
    match->players = memory_reserve(match->players, &match->player_capacity,
                                    match->player_count + 1, sizeof(Player *));
    match->players[match->player_count++] = player;
    return player->client;
}

Client *net_match_add_client(NetMatch *match, ClientDef def) {
    def.identity = draw_identity(&match->random);
    return net_match_add_client_at(
        match, def, (NetPlace){match->def.link, &match->def.conditions, match->player_count + 1});
}

static uint32_t index_of(const NetMatch *match, const Client *client) {
    uint32_t index = 0;
    while (match->players[index]->client != client) {
        index++;
    }
    return index;
}

void net_match_remove_client(NetMatch *match, Client *client) {
    uint32_t index = index_of(match, client);
    Player *player = match->players[index];
    net_match_change_port(match, client);
    client_close(player);
    for (Peer *peer = match->peers; peer < match->peers + match->peer_limit; peer++) {
        peer->player = peer->player != player ? peer->player : NULL;
    }
    destroy_player(player);
    memmove(&match->players[index], &match->players[index + 1],
            (--match->player_count - index) * sizeof(Player *));
}

/* The server's turn. */

static void serve_peer(NetMatch *match, PeerId id) {
    Microseconds now = match->clock_origin + match->now;
    PipeEvent event;
    while (pipe_poll(match->peers[id].pipe, SIDE_SERVER, match->now, &event)) {
        if (event.type == PIPE_OPENED) {
            server_peer_connected(match->server, id,
                                  peer_address_from_ipv4(match->peers[id].address), now);
        } else if (event.type == PIPE_RECEIVED) {
            server_peer_received(match->server, id, event.channel, event.packet, event.size, now);
        } else {
            server_peer_lost(match->server, id, now);
        }
    }
}

static void flush_peer(NetMatch *match, Peer *peer) {
    pipe_flush(peer->pipe, SIDE_SERVER, match->now);
    if (peer->player == NULL || peer->pipe != peer->player->pipe) {
        /* The client has left this one, which sends its last words and is then forgotten. */
        pipe_flush(peer->pipe, SIDE_CLIENT, match->now);
    }
    if (match->counting) {
        match->def.tally->bytes_down += pipe_take_bytes_sent(peer->pipe, SIDE_SERVER);
        match->def.tally->bytes_up += pipe_take_bytes_sent(peer->pipe, SIDE_CLIENT);
    }
    if (pipe_is_finished(peer->pipe, match->now)) {
        pipe_destroy(peer->pipe);
        peer->pipe = NULL;
    }
}

static void run_server(NetMatch *match) {
    for (PeerId id = 0; id < match->peer_limit; id++) {
        if (match->peers[id].pipe != NULL) {
            serve_peer(match, id);
        }
    }
    if (match->reads++ % match->reads_per_tick == 0) {
        server_tick(match->server, match->clock_origin + match->now);
    }
    for (PeerId id = 0; id < match->peer_limit; id++) {
        if (match->peers[id].pipe != NULL) {
            flush_peer(match, &match->peers[id]);
        }
    }
}

/* A client's turn. */

static Microseconds time_of(const Player *player) {
    return player->clock_origin + (Microseconds)((double)player->match->now * player->clock_rate);
}

static void note_correction(Player *player, PredictedHead before) {
    PredictedHead after = client_predicted_head(player->client);
    if (before.snake == 0 || before.snake != after.snake) {
        return;
    }
    Arena arena = rules_arena(&player->match->def.settings->rules);
    float units = distance_between(&arena, before.pose.position, after.pose.position);
    witness_correction(player->witness, units);
    player->disagreed_at = units > 0 ? player->match->now : player->disagreed_at;
}

static void deliver(Player *player, const PipeEvent *event) {
    Client *client = player->client;
    PredictedHead before = client_predicted_head(client);
    uint64_t snapshots = client_counters(client).snapshots;
    client_link_received(client, event->channel, event->packet, event->size, time_of(player));
    if (event->channel == CHANNEL_CONTROL && player->match->def.told != NULL) {
        player->match->def.told(player->match, client);
    }
    if (player->witness != NULL && client_counters(client).snapshots != snapshots) {
        witness_decoded(player->witness, client_newest_snapshot(client));
        note_correction(player, before);
    }
}

static bool is_fresh(const Player *player) {
    const NetMatch *match = player->match;
    const Snapshot *newest = client_newest_snapshot(player->client);
    if (newest == NULL) {
        return false;
    }
    double behind_ms = tick_since(match->tick, newest->view.tick) * 1000.0 / TICKS_PER_SECOND;
    double usual_ms = match->def.conditions.rtt_ms / 2 + player->frame_interval / 1000;
    return behind_ms <= usual_ms + FRESH_SLACK_MS;
}

static void note_recovery(Player *player) {
    Tally *tally = player->match->def.tally;
    double waited_ms = (double)(player->match->now - player->match->outage_ended_at) / 1000;
    tally->outage_recovery_ms = fmax(tally->outage_recovery_ms, waited_ms);
    player->recovering = !is_fresh(player);
}

/* As the window does, it reads its socket once a frame. */
static void run_frame(Player *player) {
    NetMatch *match = player->match;
    PipeEvent event;
    while (player->pipe != NULL && pipe_poll(player->pipe, SIDE_CLIENT, match->now, &event)) {
        if (event.type == PIPE_OPENED) {
            client_link_opened(player->client, time_of(player));
        } else if (event.type == PIPE_RECEIVED) {
            deliver(player, &event);
        } else {
            player->pipe = NULL;
            client_link_lost(player->client, NULL, time_of(player));
        }
    }
    client_update(player->client, time_of(player));
    if (player->pipe != NULL) {
        pipe_flush(player->pipe, SIDE_CLIENT, match->now);
    }
    player->scene = player->witness != NULL ? client_scene(player->client) : NULL;
    if (player->scene != NULL) {
        witness_frame(player->witness, player->scene);
    }
    if (match->counting && client_state(player->client) == CLIENT_PLAYING) {
        match->def.tally->client_seconds += player->frame_interval / 1e6;
    }
    if (player->recovering) {
        note_recovery(player);
    }
    player->frames++;
    player->next_frame += player->frame_interval;
}

static void run_next_turn(NetMatch *match) {
    double due = (double)match->reads * 1e6 / (TICKS_PER_SECOND * match->reads_per_tick);
    Player *next = NULL;
    for (uint32_t i = 0; i < match->player_count; i++) {
        if (match->players[i]->next_frame < due) {
            next = match->players[i];
            due = next->next_frame;
        }
    }
    match->now = (Microseconds)due;
    if (next != NULL) {
        run_frame(next);
    } else {
        run_server(match);
    }
}

void net_match_run(NetMatch *match, double seconds) {
    net_match_run_until(match, match->now + (Microseconds)(seconds * 1e6));
}

void net_match_run_until(NetMatch *match, Microseconds end) {
    while (match->now < end) {
        run_next_turn(match);
    }
}

const Scene *net_match_next_frame(NetMatch *match, uint32_t client) {
    const Player *player = match->players[client];
    for (uint64_t frames = player->frames; player->frames == frames;) {
        run_next_turn(match);
    }
    return player->scene;
}

void *net_match_owner(const NetMatch *match) {
    return match->def.owner;
}

Server *net_match_server(NetMatch *match) {
    return match->server;
}

Microseconds net_match_server_time(const NetMatch *match) {
    return match->clock_origin + match->now;
}

Conditions *net_match_conditions(NetMatch *match) {
    return &match->def.conditions;
}

void net_match_change_port(NetMatch *match, const Client *client) {
    Pipe *pipe = match->players[index_of(match, client)]->pipe;
    if (pipe != NULL) {
        pipe_sever(pipe);
    }
}

void net_match_change_ports(NetMatch *match) {
    for (uint32_t i = 0; i < match->player_count; i++) {
        net_match_change_port(match, match->players[i]->client);
    }
}

void net_match_run_outage(NetMatch *match, double seconds) {
    match->def.conditions.cut = true;
    net_match_run(match, seconds);
    match->def.conditions.cut = false;
    match->outage_ended_at = match->now;
    for (uint32_t i = 0; i < match->player_count; i++) {
        match->players[i]->recovering = seconds > 0;
    }
}

/* Healing. */

static const char *disagreement(const NetMatch *match, const Player *player, uint32_t ticks_left) {
    const Snapshot *newest = client_newest_snapshot(player->client);
    if (client_state(player->client) == CLIENT_ENDED) {
        return client_end(player->client).text;
    }
    if (client_state(player->client) != CLIENT_PLAYING || newest == NULL || player->scene == NULL) {
        return "It is not in the match.";
    }
    if (!is_fresh(player)) {
        return "Its snapshots lag behind the server.";
    }
    if (match->now - player->disagreed_at < SECONDS(AGREEING_SECONDS)) {
        return "Snapshots keep moving its predicted head.";
    }
    const View *view = &newest->view;

    /* A client without a snake has no inputs to judge. One whose next life comes in time waits. */
    uint32_t wait = view->self.respawn_ticks;
    bool sits_out = view->self.snake == 0 && (wait == 0 || wait + TICKS_PER_SECOND > ticks_left);
    int32_t waited_ticks = (int32_t)(newest->input.waited_ms * TICKS_PER_SECOND / 1000);
    bool steers = view->self.snake != 0 && newest->input.present &&
                  tick_since(newest->input.newest_tick, view->tick) + waited_ticks >= 0;
    bool sound = view->round.phase == ROUND_PLAYING && (sits_out || steers);
    return sound ? NULL : "Its inputs do not reach the server in time.";
}

/* In a large match somebody is always between two lives, so each need only be seen to agree once.
 */
static bool all_agree(NetMatch *match, uint32_t ticks_left, Error *error) {
    bool all = true;
    for (uint32_t i = match->player_count; i-- > 0;) {
        Player *player = match->players[i];
        const char *problem = player->converged ? NULL : disagreement(match, player, ticks_left);
        player->converged = problem == NULL;
        if (problem != NULL) {
            all = error_set(error, "client %u did not converge on a healed network: %s", i + 1,
                            problem);
        }
    }
    return all;
}

bool net_match_heal(NetMatch *match, Error *error) {
    match->counting = false;
    match->def.conditions = (Conditions){.rtt_ms = match->def.conditions.rtt_ms};
    for (uint32_t i = 0; i < match->player_count; i++) {
        witness_stop_counting(match->players[i]->witness, match->tick);
        match->players[i]->disagreed_at = match->now;
        match->players[i]->converged = false;
    }
    for (uint32_t left = HEALING_SECONDS_MAX; left-- > 0;) {
        net_match_run(match, 1);
        if (all_agree(match, left * TICKS_PER_SECOND, error)) {
            return true;
        }
    }
    return false;
}
