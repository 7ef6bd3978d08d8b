/* The client core, making scenes, against a server that shakes hands and then says anything. */
#include <string.h>

#include "tests/fuzz/rig.h"
#include "tests/fuzz/scenes.h"

/* The first two are the channels. */
typedef enum Action { CONTROL, SNAPSHOT, FRAME, STEER, CUT, STEP_COUNT } Action;

/* Plays the server's part of the handshake, and seals what follows. */
typedef struct Impostor {
    Client *client;
    Microseconds now;
    bool opening, wants_hello;
    uint8_t hello[CLIENT_PACKET_MAX];
    size_t hello_size;
    KeyPair key;
    Secure secure;
} Impostor;

static void on_open(void *context) {
    ((Impostor *)context)->opening = true;
}

static void on_send(void *context, Channel channel, const uint8_t *packet, size_t size) {
    Impostor *server = context;
    CHECK(channel < CHANNEL_COUNT && size <= CLIENT_PACKET_MAX);
    if (server->wants_hello) {
        memcpy(server->hello, packet, size);
        server->hello_size = size;
    }
}

static void on_close(void *context) {
    (void)context;
}

static void answer_hello(Impostor *server) {
    Rs__ServerHello reply = RS__SERVER_HELLO__INIT;
    reply.version = PROTOCOL_VERSION;
    reply.identity_key = (ProtobufCBinaryData){KEY_SIZE, server->key.public_key.bytes};
    reply.session_key = reply.identity_key;
    uint8_t bytes[PACKET_MAX];
    size_t size = control_pack(&reply.base, bytes, sizeof bytes);
    Handshake handshake = {.side = SIDE_SERVER,
                           .own_identity = &server->key,
                           .own_session = &server->key,
                           .client_hello = server->hello,
                           .client_hello_size = server->hello_size,
                           .server_hello = bytes,
                           .server_hello_size = size};
    Rs__ClientHello *hello = rs__client_hello__unpack(NULL, server->hello_size, server->hello);
    memcpy(handshake.peer_identity.bytes, hello->identity_key.data, KEY_SIZE);
    memcpy(handshake.peer_session.bytes, hello->session_key.data, KEY_SIZE);
    rs__client_hello__free_unpacked(hello, NULL);
    CHECK(secure_start(&server->secure, &handshake));
    client_link_received(server->client, CHANNEL_CONTROL, bytes, size, server->now);
}

static void make_frame(Impostor *server, uint8_t delay) {
    server->now += MILLISECONDS(delay < 200 ? delay : (delay - 199) * 200);
    client_update(server->client, server->now);
    if (server->opening) {
        server->wants_hello = true;
        client_link_opened(server->client, server->now);
        server->opening = server->wants_hello = false;
        answer_hello(server);
    }
    scene_check(client_scene(server->client));
    scene_check(client_death_scene(server->client, (float)(delay % 4)));
}

static void send_sealed(Impostor *server, Channel channel, Bytes message) {
    uint8_t packet[SERVER_CONTROL_MAX];
    if (message.size + SEAL_OVERHEAD <= sizeof packet) {
        size_t size = secure_seal(&server->secure, channel, message.data, message.size, packet);
        client_link_received(server->client, channel, packet, size, server->now);
    }
}

static void steer(Client *client, Bytes body) {
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    client_set_autopilot(client, body.size < 2 ? &bot : NULL);
    Point offset = {(float)(int8_t)bytes_at(body, 0) * 4, (float)(int8_t)bytes_at(body, 1) * 4};
    steering_pointer_down(client_steering(client), offset);
    steering_pointer_up(client_steering(client));
}

void fuzz_one(Bytes input) {
    Impostor server = {.key = key_pair_generate()};
    server.client = client_create(
        &(ClientDef){.link = {&server, on_open, on_send, on_close}, .identity = server.key});
    make_frame(&server, 0);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Action step = pieces.tag % STEP_COUNT;
        if (step == CONTROL || step == SNAPSHOT) {
            send_sealed(&server, (Channel)step, pieces.body);
        } else if (step == FRAME) {
            make_frame(&server, bytes_at(pieces.body, 0));
        } else if (step == STEER) {
            steer(server.client, pieces.body);
        } else {
            client_link_lost(server.client, NULL, server.now);
        }
    }
    make_frame(&server, 16);
    check_one_clean_line(client_end(server.client).text);
    client_destroy(server.client);
}

static void seed_overheard(Channel channel, Bytes message) {
    seed_add_piece(channel, message);
    if (channel == CHANNEL_STATE) {
        seed_add_byte_piece(FRAME, 1000 * TICKS_PER_SNAPSHOT / TICKS_PER_SECOND);
    }
}

/* What a real server says: a few snapshots, or a whole round with a death and the results. */
static void seed_match(unsigned variant, uint32_t ticks) {
    Rig *rig = rig_create(variant);
    rig->overhear = seed_overheard;
    seed_add_byte_piece(STEER, 0);
    Client *client = rig_add_client(rig, 0, (ClientDef){.name = "Ada", .spectate = variant == 3});
    Client *other = rig_add_client(rig, 1, (ClientDef){.name = "Grace"});
    client_say(other, "hello");
    client_ask_rooms(client);
    client_ask_leaderboard(client, 0, MODE_HUNT);
    rig_run(rig, ticks);
    rig_destroy(rig);
    seed_finish();
}

void fuzz_write_seeds(void) {
    for (unsigned variant = 0; variant < RIG_VARIANTS / 2; variant++) {
        seed_match(variant, 20);
        seed_match(variant, 200);
    }
}
