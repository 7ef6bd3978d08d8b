/* What the client's files share. client.c calls the others, and none calls it back. */
#pragma once

#include "client/core/clock.h"
#include "client/core/connection.h"
#include "client/core/death_replay.h"
#include "client/core/input_pace.h"
#include "client/core/scene_view.h"
#include "client/core/stage.h"

/* What only a client that makes scenes needs. A swarm's clients never have one. */
typedef struct Display {
    Stage *stage;
    bool stage_is_stale; /* another round has begun */
    uint64_t snapshots_seen;
    Scene scene;
    bool has_scene;
    SceneView autopilot_view;
    DeathReplay *life, *last_life;
    EntityId life_snake;
    SceneDeath last_death;

    double metered_at;
    uint64_t metered_down, metered_up;
    float down_rate, up_rate;
} Display;

/* `now` counts seconds from the first call that gave a time. */
struct Client {
    bool has_time;
    Microseconds first_time, time;
    double now;

    Connection connection;
    bool same_motion; /* the server moves snakes as this build does */
    bool plain_interpolation;
    bool spectating, idled_out, awaits_seat;
    Rs__ServerMessage *rooms, *leaderboard, *people;
    ClientCounters counters;
    DeathReport latest_death; /* the player's own */
    News news;

    bool has_round;
    uint32_t round;
    Rules rules;
    Motion motion;
    SnapshotDecoder *decoder;
    double snapshot_arrived;
    uint32_t meals; /* of this life */

    Clock clock;
    Prediction prediction;
    Steering steering;
    InputPace pace;

    bool has_autopilot;
    Bot autopilot;
    Display *display;
};

/* client_messages.c. False if it cannot be read. */
bool client_read_message(Client *client, const OpenedMessage *message);

/* client_scene.c */
void display_destroy(Display *display);
void display_begin_round(Display *display);
