/* A stand-in server for one client, with a world that a test sets up and snapshots that it may
   change. It runs on the client's own clock. Lengths are in units, angles in degrees. */
#pragma once

#include "client/core/client.h"
#include "client/core/point.h"
#include "server/room/input_queue.h"
#include "sim/inspect.h"
#include "tests/unit.h"

enum { PUPPET_PLAYER = 7, PUPPET_RIVAL = 8, PARCELS_MAX = 256, PUPPET_CUES_MAX = 256 };

typedef struct Parcel {
    Microseconds due;
    Channel channel;
    size_t size;
    uint8_t bytes[4096];
} Parcel;

typedef struct Post {
    Parcel parcels[PARCELS_MAX];
    uint32_t sent, taken;
} Post;

typedef struct Puppet {
    /* For the test to set. */
    Microseconds delay; /* each way */
    uint32_t frames_per_second;
    uint32_t version, motion_revision;
    bool absent, mute;
    bool sceneless; /* as a swarm's client is */
    void (*tamper)(Snapshot *snapshot);

    World *world;
    Client *client;
    Microseconds now;
    const Scene *scene;
    Cue cues[PUPPET_CUES_MAX];
    uint32_t cue_count;
    uint32_t links_opened, packets_received;

    bool opening, greeted, joined;
    KeyPair identity;
    Secure secure;
    SnapshotEncoder *encoder;
    InputQueue inputs;
    Microseconds next_tick;
    Post up, down;
} Puppet;

/* `settings` changes the rules, as in "mode=waves seats=2". Nothing spawns, and the arena is 4000
   by 4000. The player's snake starts at the origin, heading right. */
Puppet *puppet_create(const char *settings, ClientDef def);
void puppet_destroy(Puppet *puppet);

/* The same with a usual client and that round trip, after its first second. */
Puppet *puppet_playing(const char *settings, uint32_t rtt_ms);

const Scene *puppet_frame(Puppet *puppet);
const Scene *puppet_run(Puppet *puppet, double seconds);

/* Fails the test if none comes within ten seconds. */
Cue puppet_run_until(Puppet *puppet, CueType type);
uint32_t puppet_count_cues(const Puppet *puppet, CueType type);

void puppet_send(Puppet *puppet, Channel channel, const uint8_t *message, size_t size);
void puppet_send_control(Puppet *puppet, const Rs__ServerMessage *message);

/* Places are given from the player's true head. */
EntityId puppet_put_mouse(Puppet *puppet, float x, float y, float awareness);
EntityId puppet_put_prop(Puppet *puppet, PropKind kind, float x, float y);
void puppet_put_rival(Puppet *puppet, float x, float y, int32_t angle, int32_t length);

/* NULL if it is not drawn. */
const SceneCreature *drawn_creature(const Scene *scene, EntityId id);
const SceneSnake *drawn_rival(const Scene *scene);

float apart(Point a, Point b);
