#include "client/core/client_state.h"

#include <stdlib.h>

#include "base/memory.h"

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
    input_pace_note_snapshot(&client->pace, message->size);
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

/* A bot at the controls. */

/* No legal rules give more. A new snake's body may stick out of the arena. */
enum {
    PLACE_MAX = FIXED(85000),
    LENGTH_MAX = FIXED(50000),
    SPEED_MAX = FIXED(CREATURE_SPEED_MAX),
    STRIDE_MAX = FIXED(1000),
};

void client_set_autopilot(Client *client, const Bot *bot) {
    client->has_autopilot = bot != NULL;
    if (bot != NULL) {
        client->autopilot = *bot;
    }
}

static bool is_within(Vec v, Fixed limit) {
    return abs_i32(v.x) <= limit && abs_i32(v.y) <= limit;
}

static bool is_plausible_snake(const ViewSnake *snake) {
    bool plausible = is_within(snake->head.position, PLACE_MAX) && snake->length <= LENGTH_MAX &&
                     snake->growth <= LENGTH_MAX;
    for (uint32_t back = 0; back < snake->trail.count && plausible; back++) {
        plausible = is_within(trail_point(&snake->trail, back), PLACE_MAX);
    }
    return plausible;
}

static bool is_plausible_creature(const ViewCreature *creature) {
    return is_within(creature->position, PLACE_MAX) && is_within(creature->velocity, STRIDE_MAX) &&
           creature->speed <= SPEED_MAX && creature->run_speed <= SPEED_MAX;
}

/* Bots expect a real world's views, and their arithmetic would overflow on some others. */
static bool is_plausible(const View *view) {
    bool plausible = is_within(view->self.head.position, PLACE_MAX);
    for (uint32_t i = 0; i < view->snake_count && plausible; i++) {
        plausible = is_plausible_snake(&view->snakes[i]);
    }
    for (uint32_t i = 0; i < view->creature_count && plausible; i++) {
        plausible = is_plausible_creature(&view->creatures[i]);
    }
    for (uint32_t i = 0; i < view->prop_count && plausible; i++) {
        const ViewProp *prop = &view->props[i];
        plausible = is_within(prop->position, PLACE_MAX) && prop->radius <= LENGTH_MAX;
    }
    return plausible;
}

static void steer_by(Client *client, const View *view) {
    if (is_plausible(view)) {
        steering_set_target(&client->steering, bot_steer(&client->autopilot, &client->rules, view));
    }
}

static void run_autopilot(Client *client, const Snapshot *newest) {
    Display *display = client->display;
    if (display != NULL && display->has_scene) {
        const Scene *scene = &display->scene;
        /* Just after a respawn, the last frame may still show the old life. */
        if (scene->own != NULL && scene->own->id == newest->view.self.snake &&
            bot_wants_view(&client->autopilot, scene->time.tick)) {
            steer_by(client, scene_view_make(&display->autopilot_view, scene, &client->motion));
        }
    } else if (bot_wants_view(&client->autopilot, newest->view.tick)) {
        View view = newest->view;
        view.self.head = course_last(&client->prediction.course);
        steer_by(client, &view);
    }
}

/* One update. */

static void send_input(Client *client, const Snapshot *newest) {
    InputPacket packet = {.has_snapshot = newest != NULL};
    packet.snapshot_tick = newest != NULL ? newest->view.tick : 0;
    if (input_pace_wants_guess(&client->pace)) {
        prediction_guess_next(&client->prediction, &client->motion, client->steering, client->time);
    }
    prediction_fill_packet(&client->prediction, &packet);
    uint8_t bytes[INPUT_PACKET_MAX];
    size_t size = input_encode(&packet, bytes);
    connection_send(&client->connection, CHANNEL_STATE, bytes, size);
    clock_note_input_sent(&client->clock, packet.newest_tick);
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
        run_autopilot(client, newest);
    }
    prediction_decide(&client->prediction, &client->motion, &client->steering,
                      clock_own_time(&client->clock).tick, now);
    if (input_pace_take_turn(&client->pace, &client->prediction, &client->clock, &client->rules)) {
        send_input(client, newest);
    }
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
