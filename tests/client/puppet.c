#include "tests/client/puppet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { RULES_MAX = 256 };

static void post(Puppet *puppet, Post *to, Channel channel, const uint8_t *bytes, size_t size) {
    assert_true(to->sent - to->taken < PARCELS_MAX && size <= sizeof to->parcels[0].bytes);
    Parcel *parcel = &to->parcels[to->sent++ % PARCELS_MAX];
    parcel->due = puppet->now + puppet->delay;
    parcel->channel = channel;
    parcel->size = size;
    memcpy(parcel->bytes, bytes, size);
}

static const Parcel *collect(Post *from, Microseconds now) {
    const Parcel *parcel = &from->parcels[from->taken % PARCELS_MAX];
    if (from->taken == from->sent || parcel->due > now) {
        return NULL;
    }
    from->taken++;
    return parcel;
}

static void link_open(void *context) {
    Puppet *puppet = context;
    puppet->links_opened++;
    puppet->opening = true;
    puppet->greeted = puppet->joined = false;
    puppet->up.taken = puppet->up.sent;
    puppet->down.taken = puppet->down.sent;
}

static void link_send(void *context, Channel channel, const uint8_t *packet, size_t size) {
    Puppet *puppet = context;
    post(puppet, &puppet->up, channel, packet, size);
}

static void link_close(void *context) {
    ((Puppet *)context)->joined = false;
}

static Rules parse_rules(const char *settings) {
    Rules rules = rules_default();
    rules.arena_width = rules.arena_height = FIXED(4000);
    char name[64];
    char value[64];
    Error error;
    for (int used; sscanf(settings, " %63[^=]=%63s%n", name, value, &used) == 2; settings += used) {
        assert_true(rules_parse(&rules, name, value, &error));
    }
    return rules;
}

Puppet *puppet_create(const char *settings, ClientDef def) {
    Puppet *puppet = memory_new(1, sizeof(Puppet));
    puppet->frames_per_second = TICKS_PER_SECOND;
    puppet->version = PROTOCOL_VERSION;
    puppet->motion_revision = MOTION_REVISION;
    puppet->identity = key_pair_generate();
    puppet->encoder = snapshot_encoder_create();
    puppet->world = world_create(&(WorldDef){.rules = parse_rules(settings), .spawns_off = true});
    Error error;
    assert_true(world_place_snake(puppet->world, 0, PUPPET_PLAYER, &(SnakeDef){0}, &error));
    def.link = (ClientLink){puppet, link_open, link_send, link_close};
    def.identity = key_pair_generate();
    puppet->client = client_create(&def);
    return puppet;
}

void puppet_destroy(Puppet *puppet) {
    client_destroy(puppet->client);
    snapshot_encoder_destroy(puppet->encoder);
    world_destroy(puppet->world);
    free(puppet);
}

Puppet *puppet_playing(const char *settings, uint32_t rtt_ms) {
    Puppet *puppet = puppet_create(settings, (ClientDef){0});
    puppet->delay = MILLISECONDS(rtt_ms) / 2;
    assert_non_null(puppet_run(puppet, 1 + rtt_ms / 500.0));
    return puppet;
}

void puppet_send(Puppet *puppet, Channel channel, const uint8_t *message, size_t size) {
    uint8_t packet[SERVER_CONTROL_MAX + SEAL_OVERHEAD];
    size_t sealed = secure_seal(&puppet->secure, channel, message, size, packet);
    post(puppet, &puppet->down, channel, packet, sealed);
}

void puppet_send_control(Puppet *puppet, const Rs__ServerMessage *message) {
    uint8_t bytes[SERVER_CONTROL_MAX];
    size_t size = control_pack(&message->base, bytes, sizeof bytes);
    puppet_send(puppet, CHANNEL_CONTROL, bytes, size);
}

static void greet(Puppet *puppet, const Parcel *parcel) {
    KeyPair session = key_pair_generate();
    Rs__ServerHello hello = RS__SERVER_HELLO__INIT;
    hello.version = puppet->version;
    hello.identity_key = (ProtobufCBinaryData){KEY_SIZE, puppet->identity.public_key.bytes};
    hello.session_key = (ProtobufCBinaryData){KEY_SIZE, session.public_key.bytes};
    uint8_t bytes[128];
    Handshake handshake = {.side = SIDE_SERVER,
                           .own_identity = &puppet->identity,
                           .own_session = &session,
                           .client_hello = parcel->bytes,
                           .client_hello_size = parcel->size,
                           .server_hello = bytes,
                           .server_hello_size = control_pack(&hello.base, bytes, sizeof bytes)};
    Rs__ClientHello *theirs = rs__client_hello__unpack(NULL, parcel->size, parcel->bytes);
    memcpy(handshake.peer_identity.bytes, theirs->identity_key.data, KEY_SIZE);
    memcpy(handshake.peer_session.bytes, theirs->session_key.data, KEY_SIZE);
    rs__client_hello__free_unpacked(theirs, NULL);
    assert_true(secure_start(&puppet->secure, &handshake));
    post(puppet, &puppet->down, CHANNEL_CONTROL, bytes, handshake.server_hello_size);
    puppet->greeted = true;
}

static void start_round(Puppet *puppet) {
    const Rules *rules = world_rules(puppet->world);
    Rs__Rule values[RULES_MAX];
    Rs__Rule *list[RULES_MAX];
    Rs__RoundStart start = RS__ROUND_START__INIT;
    for (size_t i = 0; i < rule_count(); i++) {
        rs__rule__init(list[i] = &values[i]);
        values[i].name = (char *)rule_at(i)->name;
        values[i].value = rule_get(rules, rule_at(i));
    }
    start.rules = list;
    start.n_rules = rule_count();
    Arena arena = rules_arena(rules);
    start.arena_width = (uint32_t)arena.width;
    start.arena_height = (uint32_t)arena.height;
    start.arena_wraps = arena.wraps;
    Rs__ServerMessage message = RS__SERVER_MESSAGE__INIT;
    message.body_case = RS__SERVER_MESSAGE__BODY_ROUND_START;
    message.round_start = &start;
    puppet_send_control(puppet, &message);
}

static void welcome(Puppet *puppet) {
    PlayerInfo info = {.id = PUPPET_PLAYER, .name = "Ada"};
    Rs__Player you = control_from_player(&info);
    uint8_t token[RESUME_TOKEN_SIZE] = {1};
    Rs__Welcome body = RS__WELCOME__INIT;
    body.you = &you;
    body.motion_revision = puppet->motion_revision;
    body.resume_token = (ProtobufCBinaryData){sizeof token, token};
    Rs__ServerMessage message = RS__SERVER_MESSAGE__INIT;
    message.body_case = RS__SERVER_MESSAGE__BODY_WELCOME;
    message.welcome = &body;
    puppet_send_control(puppet, &message);
    start_round(puppet);
    snapshot_encoder_forget(puppet->encoder);
    puppet->joined = true;
}

static void receive(Puppet *puppet, const Parcel *parcel) {
    puppet->packets_received++;
    if (!puppet->greeted) {
        greet(puppet, parcel);
        return;
    }
    uint8_t message[CLIENT_PACKET_MAX];
    size_t size;
    assert_true(secure_open(&puppet->secure, parcel->channel, parcel->bytes, parcel->size, message,
                            &size) == OPENING_OK);
    InputPacket input;
    Tick next = world_tick(puppet->world) + 1;
    if (parcel->channel == CHANNEL_STATE) {
        assert_true(input_decode(&input, message, size, next));
        input_queue_add(&puppet->inputs, &input, next, parcel->due);
        if (input.has_snapshot) {
            snapshot_encoder_acknowledge(puppet->encoder, input.snapshot_tick);
        }
    } else if (!puppet->joined) {
        welcome(puppet);
    }
}

static void tell_death(Puppet *puppet, const Event *event) {
    Rs__Death death = RS__DEATH__INIT;
    death.player = world_standing(puppet->world, event->seat).player;
    death.cause = event->cause;
    death.tick = world_tick(puppet->world);
    death.x = fixed_round(event->position.x);
    death.y = fixed_round(event->position.y);
    Rs__ServerMessage message = RS__SERVER_MESSAGE__INIT;
    message.body_case = RS__SERVER_MESSAGE__BODY_DEATH;
    message.death = &death;
    puppet_send_control(puppet, &message);
}

static void send_snapshot(Puppet *puppet) {
    SnapshotOffer offer = {.arena = rules_arena(world_rules(puppet->world)), .has_marks = true};
    offer.snapshot.view = *world_view_all(puppet->world);
    offer.snapshot.view.self = world_self(puppet->world, 0);
    offer.snapshot.centre = world_standing(puppet->world, 0).position;
    offer.snapshot.input = input_queue_report(&puppet->inputs, puppet->next_tick);
    if (puppet->tamper != NULL) {
        puppet->tamper(&offer.snapshot);
    }
    uint8_t bytes[SNAPSHOT_MAX];
    size_t size = snapshot_encode(puppet->encoder, &offer, bytes, sizeof bytes);
    puppet_send(puppet, CHANNEL_STATE, bytes, size);
}

static void tick(Puppet *puppet) {
    for (const Parcel *parcel; (parcel = collect(&puppet->up, puppet->next_tick)) != NULL;) {
        if (!puppet->mute) {
            receive(puppet, parcel);
        }
    }
    Command steer = {.type = COMMAND_STEER};
    bool steers = input_queue_take(&puppet->inputs, world_tick(puppet->world) + 1, &steer.target);
    Events events = world_step(puppet->world, &steer, steers);
    if (!puppet->joined || puppet->mute) {
        return;
    }
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == EVENT_DEATH) {
            tell_death(puppet, &events.items[i]);
        }
    }
    if (world_tick(puppet->world) % TICKS_PER_SNAPSHOT == 0) {
        send_snapshot(puppet);
    }
}

const Scene *puppet_frame(Puppet *puppet) {
    puppet->now += SECONDS(1) / puppet->frames_per_second;
    for (; puppet->next_tick <= puppet->now; puppet->next_tick += SECONDS(1) / TICKS_PER_SECOND) {
        tick(puppet);
    }
    if (puppet->opening && !puppet->absent) {
        puppet->opening = false;
        client_link_opened(puppet->client, puppet->now);
    }
    for (const Parcel *parcel; (parcel = collect(&puppet->down, puppet->now)) != NULL;) {
        client_link_received(puppet->client, parcel->channel, parcel->bytes, parcel->size,
                             puppet->now);
    }
    client_update(puppet->client, puppet->now);
    const Scene *scene = puppet->scene = puppet->sceneless ? NULL : client_scene(puppet->client);
    for (uint32_t i = 0; scene != NULL && i < scene->cue_count; i++) {
        puppet->cues[puppet->cue_count++ % PUPPET_CUES_MAX] = scene->cues[i];
    }
    return scene;
}

const Scene *puppet_run(Puppet *puppet, double seconds) {
    for (Microseconds end = puppet->now + (Microseconds)(seconds * 1e6); puppet->now < end;) {
        puppet_frame(puppet);
    }
    return puppet->scene;
}

Cue puppet_run_until(Puppet *puppet, CueType type) {
    for (uint32_t frame = 0; frame < 10 * puppet->frames_per_second; frame++) {
        const Scene *scene = puppet_frame(puppet);
        for (uint32_t i = 0; i < scene->cue_count; i++) {
            if (scene->cues[i].type == type) {
                return scene->cues[i];
            }
        }
    }
    fail_msg("no cue of type %d came", type);
    return (Cue){0};
}

uint32_t puppet_count_cues(const Puppet *puppet, CueType type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < min_u32(puppet->cue_count, PUPPET_CUES_MAX); i++) {
        count += puppet->cues[i].type == type;
    }
    return count;
}

static Vec from_head(const Puppet *puppet, float x, float y) {
    Arena arena = rules_arena(world_rules(puppet->world));
    return vec_moved(&arena, world_standing(puppet->world, 0).position, (Point){x, y});
}

EntityId puppet_put_mouse(Puppet *puppet, float x, float y, float awareness) {
    CreatureDef def = creature_def(CREATURE_MOUSE, from_head(puppet, x, y));
    def.traits.speed = FIXED(45);
    def.traits.run_multiplier = FIXED(2);
    def.traits.awareness = fixed_from_float(awareness);
    def.traits.pause_time = FIXED(60);
    Error error;
    EntityId id = world_place_creature(puppet->world, &def, &error);
    assert_int_not_equal(id, 0);
    return id;
}

EntityId puppet_put_prop(Puppet *puppet, PropKind kind, float x, float y) {
    Error error;
    PropDef def = {.kind = kind, .position = from_head(puppet, x, y)};
    EntityId id = world_place_prop(puppet->world, &def, &error);
    assert_int_not_equal(id, 0);
    return id;
}

void puppet_put_rival(Puppet *puppet, float x, float y, int32_t angle, int32_t length) {
    SnakeDef def = {.head = {from_head(puppet, x, y), angle_from_degrees(FIXED(angle))},
                    .length = FIXED(length)};
    Error error;
    assert_true(world_place_snake(puppet->world, 1, PUPPET_RIVAL, &def, &error));
}

const SceneCreature *drawn_creature(const Scene *scene, EntityId id) {
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        if (scene->creatures[i].id == id) {
            return &scene->creatures[i];
        }
    }
    return NULL;
}

const SceneSnake *drawn_rival(const Scene *scene) {
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        if (!scene->snakes[i].is_own) {
            return &scene->snakes[i];
        }
    }
    return NULL;
}

float apart(Point a, Point b) {
    return point_norm(point_minus(a, b));
}
