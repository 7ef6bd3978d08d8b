#include "client/core/client_state.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/core/point.h"

/* The server holds a target until it gets another, so one that holds is sent only this often. That
   keeps the clock and the baselines fresh, and mends a change that was lost unnoticed. */
enum { HELD_INPUT_TICKS = 2 * TICKS_PER_SNAPSHOT };

/* One lost snapshot keeps the clock's estimate above this for about ten seconds. */
#define LOSS_WORTH_REPEATING 0.001

/* An input also acknowledges a snapshot, and so shortens the next. From this size on, that saves
   about as many bytes as the input costs. */
enum { SNAPSHOT_WORTH_ACKNOWLEDGING = 200 };

Client *client_create(const ClientDef *def) {
    Client *client = memory_new(1, sizeof(Client));
    connection_init(&client->connection, def);
    client->plain_interpolation = def->plain_interpolation;
    client->decoder = snapshot_decoder_create();
    clock_reset(&client->clock, 0);
    return client;
}

void client_destroy(Client *client) {
    if (client == NULL) {
        return;
    }
    display_destroy(client->display);
    snapshot_decoder_destroy(client->decoder);
    news_free(&client->news);
    rs__server_message__free_unpacked(client->rooms, NULL);
    rs__server_message__free_unpacked(client->people, NULL);
    rs__server_message__free_unpacked(client->leaderboard, NULL);
    connection_wipe(&client->connection);
    free(client);
}

/* Only differences count, so the caller's clock may start anywhere, and wrap. */
static double seconds_at(Client *client, Microseconds now) {
    if (!client->has_time) {
        client->has_time = true;
        client->first_time = now;
    }
    return fmax((double)(int64_t)(now - client->first_time) / 1e6, client->now);
}

void client_link_opened(Client *client, Microseconds now) {
    connection_opened(&client->connection, seconds_at(client, now));
}

void client_link_lost(Client *client, const char *why, Microseconds now) {
    connection_lost(&client->connection, why, seconds_at(client, now));
}

static void count_meals(Client *client, const View *view) {
    const ViewSnake *own = view_find_snake(view, view->self.snake);
    if (own == NULL) {
        return;
    }
    if (view->self.snake == client->prediction.snake && own->meals > client->meals) {
        client->counters.meals += own->meals - client->meals;
    }
    client->meals = own->meals;
}

static bool read_snapshot(Client *client, const OpenedMessage *message, double arrived) {
    if (!client->has_round) {
        return true;
    }
    SnapshotResult result = snapshot_decode(client->decoder, message->bytes, message->size);
    if (result != SNAPSHOT_OK) {
        return result == SNAPSHOT_UNUSABLE;
    }
    if (client->display == NULL) {
        snapshot_decoder_keep_only_baselines(client->decoder);
    }
    const Snapshot *snapshot = snapshot_decoder_at(client->decoder, 0);
    client->counters.snapshots++;
    client->snapshot_arrived = arrived;
    client->owes_acknowledgement |= message->size >= SNAPSHOT_WORTH_ACKNOWLEDGING;
    clock_note_snapshot(&client->clock, snapshot, arrived);
    count_meals(client, &snapshot->view);
    news_note_view(&client->news, &snapshot->view);
    vicinity_see(&client->steering.around, &client->rules, &client->motion, &snapshot->view);
    if (prediction_rebase(&client->prediction, &client->motion, &snapshot->view)) {
        steering_begin_life(&client->steering);
    }
    return true;
}

void client_link_received(Client *client, Channel channel, const uint8_t *packet, size_t size,
                          Microseconds now) {
    double arrived = seconds_at(client, now);
    OpenedMessage message;
    Arrival arrival =
        connection_receive(&client->connection, channel, packet, size, arrived, &message);
    bool sound = arrival != ARRIVAL_MALFORMED;
    if (arrival == ARRIVAL_MESSAGE) {
        sound = channel == CHANNEL_STATE ? read_snapshot(client, &message, arrived)
                                         : client_read_message(client, &message);
    }
    client->counters.decode_errors += !sound;
}

/* The targets that are on their way may then steer the next life. A new snake holds none, so it can
   be predicted only if every tick has its own. */
static bool may_respawn_unseen(const Client *client) {
    float respawn_ticks = fixed_to_float(client->rules.respawn_seconds) * TICKS_PER_SECOND;
    return respawn_ticks < client->clock.round_trip + 2 * HELD_INPUT_TICKS;
}

/* On a link that loses packets, a change goes into two in a row. */
static bool has_urgent_input(const Client *client) {
    const Prediction *prediction = &client->prediction;
    int32_t repeated = client->clock.loss > LOSS_WORTH_REPEATING ? TICKS_PER_SNAPSHOT : 0;
    bool has_changed = tick_since(client->last_sent, prediction->changed) < repeated;
    return client->owes_acknowledgement ||
           (prediction->steered > 0 && (has_changed || may_respawn_unseen(client)));
}

static void send_input(Client *client, const Snapshot *newest) {
    int32_t unsent = tick_since(client->prediction.decided, client->last_sent);
    int32_t interval = has_urgent_input(client) ? TICKS_PER_SNAPSHOT : HELD_INPUT_TICKS;
    if (client->has_sent && unsent >= 0 && unsent < interval) {
        return;
    }
    InputPacket packet = {.has_snapshot = newest != NULL};
    packet.snapshot_tick = newest != NULL ? newest->view.tick : 0;
    prediction_fill_packet(&client->prediction, &packet);
    uint8_t bytes[INPUT_PACKET_MAX];
    size_t size = input_encode(&packet, bytes);
    connection_send(&client->connection, CHANNEL_STATE, bytes, size);
    clock_note_input_sent(&client->clock, packet.newest_tick);
    client->last_sent = packet.newest_tick;
    client->owes_acknowledgement = false;
    client->has_sent = true;
}

void client_update(Client *client, Microseconds now) {
    client->now = client->news.now = seconds_at(client, now);
    client->time = now;
    connection_update(&client->connection, client->now);
    clock_advance(&client->clock, client->now);
    if (!client->clock.running || client->connection.phase != PHASE_JOINED) {
        return;
    }
    const Snapshot *newest = client_newest_snapshot(client);
    if (client->has_autopilot && newest != NULL && newest->view.self.snake != 0) {
        client_run_autopilot(client, newest);
    }
    prediction_decide(&client->prediction, &client->motion, &client->steering,
                      clock_own_time(&client->clock).tick, now);
    send_input(client, newest);
}

Steering *client_steering(Client *client) {
    return &client->steering;
}

void client_leave(Client *client) {
    connection_leave(&client->connection);
}

const Snapshot *client_newest_snapshot(const Client *client) {
    return snapshot_decoder_at(client->decoder, 0);
}

const PlayerInfo *client_player(const Client *client, PlayerId player) {
    return roster_find(&client->news.roster, player);
}

ClientRound client_round(const Client *client) {
    const News *news = &client->news;
    bool has_results = news->results.top_count > 0;
    uint32_t score = news->has_view ? news->self.score : 0;
    return (ClientRound){.rules = client->has_round ? &client->rules : NULL,
                         .arena = client->motion.arena,
                         .own = news->own,
                         .has_results = has_results,
                         .rank = has_results ? news->results.own.rank : news->ranking.rank,
                         .score = has_results ? news->results.own.score : score,
                         .death_tick = client->latest_death.tick,
                         .death_cause = client->latest_death.cause,
                         .death_rival = client->latest_death.rival};
}

PredictedHead client_predicted_head(const Client *client) {
    const Prediction *prediction = &client->prediction;
    if (!client->same_motion || prediction->snake == 0) {
        return (PredictedHead){0};
    }
    return (PredictedHead){prediction->snake, course_last_tick(&prediction->course),
                           course_last(&prediction->course)};
}

ClientDestination client_destination(const Client *client) {
    const Connection *connection = &client->connection;
    return (ClientDestination){
        connection->room,     connection->party,  connection->opens_party,
        connection->spectate, connection->browse, connection->has_plan ? &connection->plan : NULL};
}

ClientSearch client_search(const Client *client) {
    return connection_search(&client->connection);
}

void client_move(Client *client, const GrantedSeat *seat) {
    connection_move(&client->connection, seat, client->now);
}

void client_stop_seeking(Client *client, const char *why) {
    connection_stop_seeking(&client->connection, why, client->now);
}

double client_patience_left(const Client *client) {
    return connection_patience_left(&client->connection, client->now);
}

ClientState client_state(const Client *client) {
    return connection_state(&client->connection);
}

ClientEnd client_end(const Client *client) {
    const Connection *connection = &client->connection;
    return (ClientEnd){connection->ended_by_choice, connection->end_reason, connection->end_text};
}

ClientCounters client_counters(const Client *client) {
    ClientCounters counters = client->counters;
    counters.reconnects = client->connection.reconnects;
    return counters;
}
